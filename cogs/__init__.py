"""The Cogs, one for each area of the game. A command reads its options and passes a use case or view to `serving`."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.dispatch.client import GameClient
from bot.dispatch.serving import Router
from cogs.campaigns import Campaigns
from cogs.characters import Characters
from cogs.chores import Chores, Reminders
from cogs.clocks import Clocks
from cogs.conditions import Conditions, Restraint
from cogs.gm import GameMaster
from cogs.harm import HarmTrack
from cogs.history import History
from cogs.questions import Questions
from cogs.reference import Reference
from cogs.rolls import Rolls
from cogs.scenes import Chases, Scenes
from cogs.screen import Screen, Secrets
from cogs.sheets import Sheets
from cogs.welcome import Greeter, Welcome

AREAS = (
    Welcome,
    Characters,
    Sheets,
    HarmTrack,
    Conditions,
    Rolls,
    Restraint,
    Scenes,
    Chases,
    Clocks,
    Questions,
    History,
    Reference,
    GameMaster,
    Screen,
    Secrets,
    Campaigns,
)


async def load(bot: GameClient) -> None:
    areas = [area() for area in AREAS]
    for cog in (*areas, Router(areas), Greeter(bot), Chores(bot), Reminders(bot)):
        await bot.add_cog(cog)


async def command_tree() -> app_commands.CommandTree[Any]:
    """Return the bot's command tree, built without a game or a Discord connection."""
    bot = commands.Bot(command_prefix=(), intents=discord.Intents(guilds=True))
    for area in AREAS:
        await bot.add_cog(area())
    return bot.tree
