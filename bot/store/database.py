"""The open database: one writer that takes turns, and one reader beside it."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar

import aiosqlite

from bot.store import files, schema
from bot.store.errors import UnavailableError, cause_of

T = TypeVar("T")
Connection = aiosqlite.Connection

BUSY_SECONDS = 4.0
"""How long a write waits for another program's lock."""
QUEUE_SECONDS = 10.0
"""How long a write waits for its turn."""

# Overwriting deleted rows makes an erasure real.
_WRITER_SETTINGS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")

log = logging.getLogger(__name__)


class Database:
    """Runs reads and transactions. Get one from `open_database`."""

    def __init__(self, path: Path, reader: Connection, writer: Connection) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer
        self._turn = asyncio.Lock()
        self._writing: asyncio.Task[object] | None = None

    async def read(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """Run queries that see only what is committed."""
        return await _explained(work(self._reader))

    async def write(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """Run one transaction, and return once it is on disk. Any exception rolls it back.

        Only the wait for a turn may time out. A cancelled aiosqlite call still runs, so the rest is shielded.
        """
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                await self._turn.acquire()
        except TimeoutError:
            raise UnavailableError("is too busy") from None
        self._writing = writing = asyncio.create_task(_explained(self._transact(work)))
        return await asyncio.shield(writing)

    async def drain(self) -> None:
        """Wait for the writes that are under way or in line."""
        async with self._turn:
            self._writing = None

    async def _transact(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        try:
            try:
                await self._writer.execute_fetchall("BEGIN IMMEDIATE")
                result = await work(self._writer)
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise
        finally:
            self._turn.release()
        return result


async def _explained(work: Awaitable[T]) -> T:
    try:
        return await work
    except sqlite3.Error as error:
        if cause := cause_of(error):
            log.warning("The database %s (%s).", cause, error)
            raise UnavailableError(cause) from error
        raise


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Own, check, migrate and open a database file, and close it afterwards."""
    async with AsyncExitStack() as stack:
        stack.enter_context(files.owned(path))
        await asyncio.to_thread(schema.prepare, path)
        with files.explained(path):
            writer = await stack.enter_async_context(
                aiosqlite.connect(path, isolation_level=None, timeout=BUSY_SECONDS)
            )
            for setting in _WRITER_SETTINGS:
                await writer.execute_fetchall(f"PRAGMA {setting}")
            reader = await stack.enter_async_context(
                aiosqlite.connect(files.read_only(path), uri=True, timeout=BUSY_SECONDS)
            )
        database = Database(path, reader, writer)
        stack.push_async_callback(database.drain)
        yield database
