"""Resolves what a user typed or picked to characters and conditions, and checks which scenes an action may touch."""
