"""The sentences that describe the game, for cards, the history and /rules alike."""
