"""The text that describes the game, shared by cards, the history and /rules."""
