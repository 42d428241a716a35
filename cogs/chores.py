"""What the bot does between commands: backups, and erasing the data of servers that removed it."""

import asyncio
import logging

import discord
from discord.ext import commands, tasks

from bot.engine.errors import RefusedError
from bot.play import servers
from bot.store import backups
from bot.store.errors import DatabaseFileError
from bot.ui.desk import GameClient

log = logging.getLogger(__name__)


class Chores(commands.Cog):
    """Runs the chores, and notes each server that adds or removes the bot."""

    def __init__(self, bot: GameClient) -> None:
        self._bot = bot

    async def cog_unload(self) -> None:
        """Stop the chores."""
        self._daily.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Start the chores, once the list of servers is known."""
        if not self._daily.is_running():
            self._daily.start()

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Keep the data of a server that took the bot back."""
        await servers.joined(self._bot.game, guild.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Start the 30 days. An outage is another event, and starts nothing."""
        await servers.left(self._bot.game, guild.id, discord.utils.utcnow())

    @tasks.loop(hours=24)
    async def _daily(self) -> None:
        game, now = self._bot.game, discord.utils.utcnow()
        try:
            # A server in an outage is still in this list, as unavailable.
            if erased := await servers.sweep(game, [guild.id for guild in self._bot.guilds], now):
                log.info(
                    "Erased %d campaign(s) of servers that removed the bot %d days ago.", erased, servers.GRACE.days
                )
            if made := await asyncio.to_thread(backups.make_daily, game.database.path, now.date()):
                log.info("Backed up to %s", made)
        except (RefusedError, DatabaseFileError) as error:
            log.warning("The daily chores failed, and will be tried again tomorrow: %s", error)


async def setup(bot: GameClient) -> None:
    """Load the extension."""
    await bot.add_cog(Chores(bot))
