"""The /gm group, which several areas add to. Who is a GM is checked in `play`, not by Discord."""

from discord import app_commands

group = app_commands.Group(name="gm", description="Run the game")

WHO = "A name, names with commas, or party"
