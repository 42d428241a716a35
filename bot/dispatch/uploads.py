"""Files that people attach to a command."""

import asyncio
import ctypes
import platform
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

import discord

from bot.dispatch.replier import DELIVERY_FAULTS
from bot.engine.errors import InputError
from bot.play.transfer import Upload

DOWNLOADS_AHEAD = 4
"""How many files a line holds at once. Each waits in memory, and one that is slow to arrive leaves the rest room."""


class Line:
    """Lets one file at a time be parsed and saved. Each server has one place in the line."""

    def __init__(self) -> None:
        self._places: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._room = asyncio.Semaphore(DOWNLOADS_AHEAD)
        self.front = asyncio.Lock()

    @asynccontextmanager
    async def place(self, server: int | None) -> AsyncIterator[None]:
        """Wait for a server's place, and hold it. Work on a file needs the `front` as well."""
        async with self._places.setdefault(server, asyncio.Lock()), self._room:
            if command := asyncio.current_task():  # Until it ends, it holds all that was read.
                command.add_done_callback(_give_memory_back)
            yield

    @asynccontextmanager
    async def upload(self, server: int | None, attachment: discord.Attachment) -> AsyncIterator[Upload]:
        """Give a file that can be refused before it is downloaded. It takes the front only once it has arrived."""

        async def download() -> bytes:
            try:
                data = await attachment.read()
            except DELIVERY_FAULTS as error:
                raise InputError("The file could not be downloaded from Discord. Attach it again.") from error
            await held.enter_async_context(self.front)
            return data

        async with self.place(server), AsyncExitStack() as held:
            yield Upload(attachment.size, download)


def _give_memory_back(command: asyncio.Task[object]) -> None:
    """Have glibc return the memory that an import has freed, which it would otherwise keep for good."""
    if platform.libc_ver()[0] == "glibc":
        command.get_loop().run_in_executor(None, ctypes.CDLL(None).malloc_trim, 0)
