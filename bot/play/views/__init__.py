"""Reads what a card has to show, as one reader may see it. Nothing here changes anything."""
