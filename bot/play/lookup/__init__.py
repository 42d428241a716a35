"""Finds the characters and conditions that someone means."""
