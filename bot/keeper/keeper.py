"""Keeps the posted copies of live cards up to date, with a background Follower for each channel."""

import asyncio
import logging
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from bot.engine.errors import RefusedError
from bot.keeper.editing import Editor, Sent
from bot.keeper.follower import Backoff, Follower, PressLocks, Tools
from bot.keeper.http import DiscordClock
from bot.play.game import Game
from bot.store import copies, upkeep
from bot.store.database import Connection

GAP = 2.0
"""The minimum seconds between two rounds of edits in a channel."""

log = logging.getLogger(__name__)


class Keeper:
    """Runs a Follower for each channel with out-of-date copies, pausing `gap` seconds between its rounds of edits."""

    def __init__(self, client: commands.AutoShardedBot, game: Game, clock: DiscordClock, gap: float) -> None:
        self.editor = Editor(client)
        self._tools = Tools(game, self.editor, PressLocks(), clock)
        self._database = game.database
        self._gap = gap
        self._followers: dict[int, Follower] = {}  # By channel id. Only running or blocked followers are kept.
        self._at_work: set[int] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_started = False
        client.add_listener(self._on_thread_update, "on_raw_thread_update")
        client.add_listener(self._on_thread_join, "on_thread_join")
        for event in ("guild_channel_update", "guild_role_update", "member_update"):
            client.add_listener(self._on_permissions_update, f"on_{event}")

    def turn_at(self, message: int) -> asyncio.Lock:
        """Return the lock that makes presses on a message run one at a time. Background edits do not hold it."""
        return self._tools.locks.at(message)

    def changed(self, server: int, campaign: int) -> None:
        """Start redrawing the campaign's out-of-date copies, in the background."""

        async def wake_its_channels() -> None:
            with suppress(RefusedError):  # The copies stay out of date until the next change.
                for channel in await self._database.read(lambda db: copies.channels_behind(db, campaign), server):
                    self._wake(server, channel)

        self._start(wake_its_channels())

    def reached(self, channel: int, *, surely: bool = False) -> None:
        """Retry a channel's blocked edits, as the bot may have access again. `surely=True` skips the backoff."""
        if follower := self._followers.get(channel):
            follower.access.has_sign = True
            if surely:
                follower.access.wait = Backoff()
            if follower.access.barrier:
                self._wake(follower.server, channel)

    async def record(self, server: int, campaign: int, drawn_after: int | None, sent: Sequence[Sent]) -> None:
        """Track the live cards that a reply posted, as copies to keep up to date.

        `drawn_after` is the newest action's id when they were drawn. If that has changed, they are redrawn.
        """

        def save(db: Connection) -> set[int]:
            late = int(upkeep.newest_action(db, campaign) != drawn_after)
            noted = (copy._replace(behind=late or copy.behind) for copy, _ in sent)
            return {copy.channel_id for copy in noted if copies.record(db, campaign, copy)}

        for each in sent:
            self.editor.remember(each.copy.message_id, each.token)
        with suppress(RefusedError):  # An untracked copy is still redrawn when it is pressed.
            for channel in await self._database.write_unsynced(save, server):
                self._wake(server, channel)

    async def catch_up(self) -> None:
        """Redraw the copies that went out of date while the bot was stopped or disconnected."""
        if not self._has_started:
            self._has_started = True
            with suppress(RefusedError):
                await self._database.write(copies.doubt_those_behind)
        for server, channel in await self._database.read(copies.all_behind):
            self.reached(channel)
            self._wake(server, channel)

    async def stop(self) -> None:
        """Cancel the pending edits. The next start catches up on them."""
        running = list(self._tasks)
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)

    async def _on_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if not event.data["thread_metadata"]["archived"]:
            self.reached(event.thread_id, surely=True)

    async def _on_thread_join(self, thread: discord.Thread) -> None:
        self.reached(thread.id, surely=True)

    async def _on_permissions_update(self, before: "_HasPermissions", after: "_HasPermissions") -> None:
        if _permissions(before) != _permissions(after):
            for follower in [each for each in self._followers.values() if each.server == after.guild.id]:
                self.reached(follower.channel, surely=True)

    def _wake(self, server: int, channel: int) -> None:
        if channel not in self._followers:
            self._followers[channel] = Follower(self._tools, server, channel)
        self._followers[channel].come_back()
        if channel not in self._at_work:
            self._at_work.add(channel)
            self._start(self._follow(self._followers[channel]))

    async def _follow(self, follower: Follower) -> None:
        try:
            while follower.next_round is not None:
                if follower.next_round > time.monotonic():
                    await _pause(GAP)
                    continue
                try:
                    await follower.do_round()
                except RefusedError:  # The database has logged why.
                    follower.come_back(time.monotonic() + 5 * GAP)
                if self._gap:  # Even a zero-second pause would make the demo's cards lag by one action.
                    await _pause(self._gap)
        except Exception:
            log.exception("A channel's live cards could not be followed.")
        finally:
            self._at_work.discard(follower.channel)
            if not follower.access.barrier:
                del self._followers[follower.channel]

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)


_HasPermissions = discord.abc.GuildChannel | discord.Role | discord.Member


def _permissions(of: _HasPermissions) -> object:
    if isinstance(of, discord.Role):
        return of.permissions
    if isinstance(of, discord.Member):
        return of.roles
    return {whom.id: overwrite for whom, overwrite in of.overwrites.items()}


async def _pause(seconds: float) -> None:
    """Sleep using `tasks.loop`. The Discord simulator (simcord) can fast-forward that, but not `asyncio.sleep`."""

    @tasks.loop(seconds=seconds, count=1)
    async def once() -> None:
        pass

    await once.start()
