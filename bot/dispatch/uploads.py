"""Files that people attach to a command."""

import asyncio
import ctypes
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import discord

from bot.dispatch.replier import DELIVERY_FAULTS
from bot.engine.errors import InputError
from bot.play.transfer import Upload


class Line:
    """Lets one file at a time be downloaded, parsed and saved. Each server has one place in the line."""

    def __init__(self) -> None:
        self._places: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._front = asyncio.Lock()

    @asynccontextmanager
    async def turn(self, server: int | None) -> AsyncIterator[None]:
        """Wait for a server's turn, and hold it."""
        async with self._places.setdefault(server, asyncio.Lock()), self._front:
            if command := asyncio.current_task():  # Until it ends, it holds all that was read.
                command.add_done_callback(_give_memory_back)
            yield


def _give_memory_back(command: asyncio.Task[object]) -> None:
    """Have glibc return the memory that an import has freed, which it would otherwise keep for good."""
    if platform.libc_ver()[0] == "glibc":
        command.get_loop().run_in_executor(None, ctypes.CDLL(None).malloc_trim, 0)


def upload_of(attachment: discord.Attachment) -> Upload:
    """Describe an attachment, so that its size can be checked before it is downloaded."""

    async def download() -> bytes:
        try:
            return await attachment.read()
        except DELIVERY_FAULTS as error:
            raise InputError("The file could not be downloaded from Discord. Attach it again.") from error

    return Upload(attachment.size, download)
