"""Builds Discord messages from game state and action results. Nothing here changes or sends anything."""
