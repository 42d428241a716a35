"""Queues and downloads the files that users attach to commands."""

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
"""How many files a Line holds in memory at once. More than one, so that a slow download does not block the rest."""


class Line:
    """A queue that lets one file at a time be parsed and saved. Each server has one slot in it."""

    def __init__(self) -> None:
        self._places: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._room = asyncio.Semaphore(DOWNLOADS_AHEAD)
        self.front = asyncio.Lock()

    @asynccontextmanager
    async def place(self, server: int | None) -> AsyncIterator[None]:
        """Wait for the server's slot, and hold it. To parse or save a file, also acquire the `front` lock."""
        async with self._places.setdefault(server, asyncio.Lock()), self._room:
            if command := asyncio.current_task():  # The task references the file's data until it ends.
                command.add_done_callback(_give_memory_back)
            yield

    @asynccontextmanager
    async def upload(self, server: int | None, attachment: discord.Attachment) -> AsyncIterator[Upload]:
        """Yield an Upload, which can be rejected before it is downloaded. Acquire `front` only after the download."""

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
    """Make glibc return the memory freed by an import to the OS. It would otherwise keep it forever."""
    if platform.libc_ver()[0] == "glibc":
        command.get_loop().run_in_executor(None, ctypes.CDLL(None).malloc_trim, 0)
