"""The bot: its commands, its connection, and the chores that it does between commands."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable

import discord
from discord import app_commands
from discord.ext import tasks

import cogs
from bot.engine.errors import RefusedError
from bot.play import servers
from bot.play.game import Game
from bot.store import backups, upkeep
from bot.store.errors import DatabaseFileError
from bot.ui import board, desk
from bot.ui.desk import Exchange, GameClient, Interaction
from cogs import presses

DRAIN_SECONDS = 20.0
"""How long a stop waits for replies: more than a write can wait for its turn and for a lock."""

log = logging.getLogger(__name__)

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no use for voice.


def invite_link(application_id: int) -> str:
    """Give the link that adds the bot to a server, with only the permissions that it uses."""
    return discord.utils.oauth_url(application_id, permissions=board.PERMISSIONS)


class Tree(app_commands.CommandTree[GameClient]):
    """Sends the errors that come before a command's own code to the same handler as all others."""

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
        for command in cogs.COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Sync the commands if they changed, and say how to add the bot to a server."""
        await self._sync_if_changed()
        self._announce(f"Add the bot to a server with this link:\n{invite_link(self.application_id or 0)}")

    async def on_ready(self) -> None:
        """Start the chores, once the list of servers is known."""
        log.info("Ready, in %d server(s). Ctrl-C stops the bot.", len(self.guilds))
        if not self._chores.is_running():
            self._chores.start()
            await self.boards.catch_up()

    async def on_interaction(self, interaction: Interaction) -> None:
        """Take every button, menu and form."""
        await presses.route(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Keep the data of a server that took the bot back."""
        await servers.joined(self.game, guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Start the 30 days. An outage is another event, and starts nothing."""
        await servers.left(self.game, guild.id, discord.utils.utcnow())

    async def close(self) -> None:
        """Take no new work, finish the writes and replies under way, and disconnect."""
        self.stopping = True
        if self.serving:
            await asyncio.wait(self.serving, timeout=DRAIN_SECONDS)
        self._chores.cancel()
        await self.boards.stop()
        await super().close()

    @tasks.loop(hours=24)
    async def _chores(self) -> None:
        now = discord.utils.utcnow()
        try:
            # A server in an outage is still in this list, as unavailable.
            if erased := await servers.sweep(self.game, [guild.id for guild in self.guilds], now):
                log.info(
                    "Erased %d campaign(s) of servers that removed the bot %d days ago.",
                    erased,
                    servers.GRACE.days,
                )
            if made := await asyncio.to_thread(backups.make_daily, self.game.database.path, now.date()):
                log.info("Backed up to %s", made)
        except (RefusedError, DatabaseFileError) as error:
            log.warning("The daily chores failed, and will be tried again tomorrow: %s", error)

    async def _sync_if_changed(self) -> None:
        """Sync unless Discord has these very commands. Their names are checked too, in case something else synced."""
        commands = self.tree.get_commands()
        payload = json.dumps(
            [self.application_id, [command.to_dict(self.tree) for command in commands]], sort_keys=True
        )
        digest = hashlib.sha256(payload.encode()).hexdigest()
        unchanged = digest == await self.game.database.read(lambda db: upkeep.fact(db, "commands"))
        if unchanged and {each.name for each in await self.tree.fetch_commands()} == {each.name for each in commands}:
            return
        await self.tree.sync()
        await self.game.database.write(lambda db: upkeep.save_fact(db, "commands", digest))
        log.info("Sent Discord the commands.")
