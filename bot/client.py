"""The bot: its commands and its connection."""

import asyncio
import logging
from collections.abc import Callable

import discord
from discord import app_commands

import cogs
from bot.engine.errors import RefusedError
from bot.play.game import Game
from bot.ui import board, command_list, desk
from bot.ui.desk import Exchange, GameClient, Interaction
from cogs import presses

DRAIN_SECONDS = 20.0
"""How long a stop waits for replies: more than a write can wait for its turn and for a lock."""
_EXPIRED_SECONDS = 3.0

log = logging.getLogger(__name__)

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no use for voice.


class Tree(app_commands.CommandTree[GameClient]):
    """Deals with what goes wrong before a command's own code is reached."""

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Drop a replayed request for suggestions, whose answer Discord would refuse."""
        asks_suggestions = interaction.type is discord.InteractionType.autocomplete
        return not asks_suggestions or interaction.client.clock.age(interaction) < _EXPIRED_SECONDS

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Answer privately."""

        async def fail(_exchange: Exchange) -> None:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise RefusedError(
                    "Your Discord has an old list of this bot's commands. Restart Discord, and try again."
                )
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await desk.serve(interaction, fail)


class Harmtrack(GameClient):
    """The whole bot, on an open database."""

    def __init__(
        self,
        game: Game,
        *,
        announce: Callable[[str], object] = log.info,
        shard_count: int | None = None,
        board_gap: float = board.GAP,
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
            tree_cls=Tree,
        )
        self._announce = announce
        self._was_ready = False
        for command in cogs.COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Sync the commands if they changed, and say how to add the bot to a server."""
        # This is first, since a network fault in it has the whole hook run again.
        await command_list.sync_if_changed(self.tree, self.game.database)
        await self.load_extension("cogs.chores")
        self._announce(f"Add the bot to a server with this link:\n{board.invite_link(self.application_id or 0)}")

    async def on_ready(self) -> None:
        """Redraw the boards that fell behind."""
        if not self._was_ready:  # Every new session ends up here.
            self._was_ready = True
            log.info("Ready, in %d server(s). Ctrl-C stops the bot.", len(self.guilds))
        await self.boards.catch_up()

    async def on_interaction(self, interaction: Interaction) -> None:
        """Take every button, menu and form."""
        await presses.route(interaction)

    async def drain(self) -> None:
        """Take no new work, and finish the writes and replies under way. Only the first call waits."""
        drained, self.stopping = self.stopping, True
        if self.serving and not drained:
            await asyncio.wait(self.serving, timeout=DRAIN_SECONDS)

    async def close(self) -> None:
        """Finish what is under way, and disconnect."""
        await self.drain()
        await self.boards.stop()
        await super().close()
