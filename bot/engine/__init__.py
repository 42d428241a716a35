"""The rules: pure functions on frozen dataclasses, with the dice passed in."""
