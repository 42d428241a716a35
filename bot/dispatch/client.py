"""The Discord client class that the Cogs use, with its flood limits and upload queues."""

import asyncio
import ctypes
import platform
import time
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.dispatch.forms import Draft
from bot.engine.errors import InputError, LimitError
from bot.keeper import http
from bot.keeper.http import DiscordClock
from bot.keeper.keeper import Keeper
from bot.play.game import Game
from bot.play.transfer import Upload
from bot.ui.posts import DELIVERY_FAULTS

MOST_COMMANDS = 30
MOST_SUGGESTIONS = 60
"""Autocomplete has its own limit, because Discord sends a request at each pause in typing."""
FLOOD_SECONDS = 10

DOWNLOADS_AHEAD = 4
"""How many files are held in memory at once. More than one, so that a slow download does not block the rest."""


class Flood:
    """A rate limiter. `most` is the number of requests that each user may make in any `FLOOD_SECONDS` seconds."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user: int) -> None:
        """Count a request, or raise LimitError if the user is at the limit."""
        now = time.monotonic()
        while self._recent and next(iter(self._recent.values()))[-1] <= now - FLOOD_SECONDS:
            self._recent.popitem(last=False)
        times = [then for then in self._recent.get(user, ()) if then > now - FLOOD_SECONDS]
        if len(times) >= self._most:
            raise LimitError(
                f"Slow down: the limit is {self._most} commands and presses in {FLOOD_SECONDS} seconds. "
                "Nothing changed."
            )
        self._recent[user] = [*times, now]
        self._recent.move_to_end(user)


class UploadQueue:
    """Limits the memory that uploads use. A few files may download at once, but only one is processed at a time."""

    def __init__(self) -> None:
        self._places: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._room = asyncio.Semaphore(DOWNLOADS_AHEAD)
        self.front = asyncio.Lock()

    @asynccontextmanager
    async def place(self, server: int | None) -> AsyncIterator[None]:
        """Wait until there is room in memory for another uploaded file. Each server may hold only one at a time."""
        async with self._places.setdefault(server, asyncio.Lock()), self._room:
            if command := asyncio.current_task():  # The task references the file's data until it ends.
                command.add_done_callback(_give_memory_back)
            yield

    @asynccontextmanager
    async def upload(self, server: int | None, attachment: discord.Attachment) -> AsyncIterator[Upload]:
        """Yield an Upload that is not downloaded yet, so that the caller can reject the file without fetching it."""

        async def download() -> bytes:
            try:
                data = await attachment.read()
            except DELIVERY_FAULTS as error:
                raise InputError("The file could not be downloaded from Discord. Attach it again.") from error
            # Hold this lock until the caller's `async with` ends, so that only one file is parsed at a time.
            await held.enter_async_context(self.front)
            return data

        async with self.place(server), AsyncExitStack() as held:
            yield Upload(attachment.size, download)


def _give_memory_back(command: asyncio.Task[object]) -> None:
    """Make glibc return the memory that an upload used to the OS. Otherwise glibc keeps that memory forever."""
    if platform.libc_ver()[0] == "glibc":
        command.get_loop().run_in_executor(None, ctypes.CDLL(None).malloc_trim, 0)


@dataclass
class Told:
    """Records which messages were already logged for the bot's operator, so that reconnecting does not repeat them."""

    invite: bool = False
    ready: bool = False
    failure_at: datetime | None = None


class GameClient(commands.AutoShardedBot):
    def __init__(self, game: Game, board_gap: float, **options: Any) -> None:  # noqa: ANN401
        self.clock = DiscordClock()
        super().__init__(command_prefix=(), help_command=None, http_trace=http.watching(self.clock.trace()), **options)
        self.game = game
        self.keeper = Keeper(self, game, self.clock, board_gap)
        self.flood = Flood(MOST_COMMANDS)
        self.suggestion_flood = Flood(MOST_SUGGESTIONS)
        self.small_files, self.campaign_files = UploadQueue(), UploadQueue()
        self.serving: set[asyncio.Task[Any]] = set()
        self.reposted: deque[Hashable] = deque(maxlen=1000)  # Recent presses that only reposted a card.
        self.cancelled: deque[int] = deque(maxlen=1000)  # Message ids of recently cancelled confirmations.
        self.drafts: deque[tuple[int, Draft]] = deque(maxlen=500)  # Recently refused forms, by interaction id.
        self.command_ids: dict[str, int] = {}
        self.told = Told()
        self.stopping = False
        self.invited: set[tuple[int, int]] = set()  # (server id, user id) of those already sent the invite link.


Interaction = discord.Interaction[GameClient]
