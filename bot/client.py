"""The Discord client: startup, command sync and shutdown."""

import asyncio
import logging
from collections.abc import Callable

import aiohttp
import discord
from discord import app_commands

import cogs
from bot.dispatch import command_list
from bot.dispatch.client import GameClient
from bot.dispatch.serving import Tree
from bot.keeper import keeper
from bot.play.game import Game
from bot.ui import boards

DRAIN_SECONDS = 20.0
"""How long shutdown waits for replies. It is longer than a write can wait in the queue and for a lock."""
SYNC_SECONDS = 10.0
"""How long startup waits for the command sync. After that, the sync continues in the background."""

log = logging.getLogger(__name__)

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no use for voice.


class Harmtrack(GameClient):
    """The bot's Discord client. `game` must already have an open database."""

    def __init__(
        self,
        game: Game,
        *,
        announce: Callable[[str], object] = log.info,
        shard_count: int | None = None,
        board_gap: float = keeper.GAP,
        connector: aiohttp.BaseConnector | None = None,
    ) -> None:
        super().__init__(
            game,
            board_gap,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=shard_count,
            connector=connector,
            tree_cls=Tree,
        )
        self._announce = announce
        self._syncing: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        await cogs.load(self)
        self._syncing = asyncio.create_task(command_list.keep_sending(self))
        await asyncio.wait([self._syncing], timeout=SYNC_SECONDS)
        if not self.told.invite:
            self.told.invite = True
            self._announce(f"Add the bot to a server with this link:\n{boards.invite_link(self.application_id or 0)}")

    async def on_ready(self) -> None:
        """Log "Ready" only once, although every new gateway session fires this event."""
        if not self.told.ready:
            self.told.ready = True
            log.info("Ready, in %d server(s). Ctrl-C stops the bot.", len(self.guilds))

    async def on_shard_ready(self, _shard: int) -> None:
        """Redraw the live cards that went out of date while the bot was disconnected."""
        await self.keeper.catch_up()

    async def drain(self) -> None:
        """Refuse new interactions, and wait a limited time for those in progress. A second call does not wait."""
        drained, self.stopping = self.stopping, True
        if self.serving and not drained:
            await asyncio.wait(self.serving, timeout=DRAIN_SECONDS)

    async def close(self) -> None:
        if self._syncing:
            self._syncing.cancel()
        await self.drain()
        await self.keeper.stop()
        await super().close()
