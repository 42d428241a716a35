"""discord.py extensions, a Cog to an area. A command reads its options, and hands one use case to `serving`."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

AREAS = (
    "characters",
    "sheets",
    "harm",
    "conditions",
    "rolls",
    "restraint",
    "scenes",
    "chases",
    "clocks",
    "questions",
    "history",
    "reference",
    "gm",
    "screen",
    "campaigns",
)
_SERVICES = ("router", "chores")  # The router takes its handlers from the Cogs that were loaded before it.


async def load(bot: commands.Bot | commands.AutoShardedBot, names: tuple[str, ...] = AREAS + _SERVICES) -> None:
    """Load some extensions, or all."""
    for name in names:
        await bot.load_extension(f"cogs.{name}")


async def command_tree() -> app_commands.CommandTree[Any]:
    """Give the bot's commands, with no game and no connection behind them."""
    bot = commands.Bot(command_prefix=(), intents=discord.Intents(guilds=True))
    await load(bot, AREAS)
    return bot.tree
