"""Keeps the posted copies of live cards up to date, in the background."""
