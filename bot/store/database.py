"""The open database: one writer thread that runs transactions in order, and one reader thread."""

import asyncio
import logging
import sqlite3
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import aiosqlite

from bot.store import files, inventory, schema
from bot.store.files import UnavailableError, cause_of

T = TypeVar("T")
Connection = sqlite3.Connection

BUSY_SECONDS = 4.0
"""How long a write waits for another program's lock."""
QUEUE_SECONDS = 10.0
"""A write that has waited in the queue for longer than this is rejected."""
WRITES_AHEAD = 4
"""The most writes queued on the writer thread. A short queue lets the event loop get the GIL during a burst."""
SCRUB_SECONDS = 2.0
"""The delay before `Database.scrub` tries again to empty the write-ahead log."""

# secure_delete overwrites deleted rows, so that erased data cannot be recovered from the file.
_WRITER_SETTINGS = (*files.DURABLE, "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON")

log = logging.getLogger(__name__)


class _Worker(aiosqlite.Connection):
    """An aiosqlite connection that runs a whole function on its thread, instead of switching for each statement.

    The thread's queue acts as the lock: jobs run in order, and a queued job finishes even if its caller is cancelled.
    Each server can have only one job in the queue, so a busy server delays another by at most one job.
    """

    def __init__(self, address: str, room: int = sys.maxsize) -> None:
        super().__init__(lambda: sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True), 1)
        self._places: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._room = asyncio.Semaphore(room)

    async def run(self, work: Callable[[Connection], T], server: int | None = None) -> T:
        async with self._places.setdefault(server, asyncio.Lock()), self._room:
            result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    """Runs reads and transactions off the event loop. Get one from `open_database`."""

    def __init__(self, path: Path, reader: _Worker, writer: _Worker) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer
        self._synchronous = "FULL"  # The writer's setting. Only its thread touches this.
        self._scrubbing: asyncio.Task[None] | None = None

    async def read(self, work: Callable[[Connection], T], server: int | None = None) -> T:
        """Run `work` in one read transaction. Reads for one `server` run in order. Omit `server` for housekeeping."""

        def at_one_instant(db: Connection) -> T:
            db.execute("BEGIN")
            with db:
                return work(db)

        return await _run(self._reader, at_one_instant, server)

    async def write(self, work: Callable[[Connection], T], server: int | None = None) -> T:
        """Run `work` in a transaction, and return once the commit is on disk. Any exception rolls it back."""
        return await self._transact(work, server, "FULL")

    async def write_unsynced(self, work: Callable[[Connection], T], server: int) -> T:
        """Like `write`, but without fsync. A power cut before the next `write` may lose the whole transaction."""
        return await self._transact(work, server, "NORMAL")

    async def _transact(self, work: Callable[[Connection], T], server: int | None, synchronous: str) -> T:
        deadline = time.perf_counter() + QUEUE_SECONDS

        def transact(db: Connection) -> T:
            if time.perf_counter() > deadline:
                raise UnavailableError("is too busy")
            if synchronous != self._synchronous:
                db.execute(f"PRAGMA synchronous = {synchronous}")
                self._synchronous = synchronous
            db.execute("BEGIN IMMEDIATE")
            with db:
                return work(db)

        return await _run(self._writer, transact, server)

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still contains deleted data.

        This never waits for a reader and never raises. If it cannot finish now, it retries in the background.
        """
        if not await self._writer.run(_empty_log) and (self._scrubbing is None or self._scrubbing.done()):
            self._scrubbing = asyncio.create_task(self._scrub_later())

    def stop_scrubbing(self) -> None:
        if self._scrubbing:
            self._scrubbing.cancel()

    async def _scrub_later(self) -> None:
        while True:
            await asyncio.sleep(SCRUB_SECONDS)
            if await self._writer.run(_empty_log):
                return


def first_value(rows: sqlite3.Cursor, kind: type[T]) -> T | None:
    return next((value for (value,) in rows.fetchall() if isinstance(value, kind)), None)


def _empty_log(db: Connection) -> bool:
    db.execute("PRAGMA busy_timeout = 0")  # Waiting for a reader here would block every write.
    try:
        busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        log.debug("Could not empty the write-ahead log: %s", error)
        return False
    finally:
        db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
    return not busy


async def _run(worker: _Worker, work: Callable[[Connection], T], server: int | None) -> T:
    try:
        return await worker.run(work, server)
    except sqlite3.Error as error:
        if cause := cause_of(error):
            log.warning("The database %s (%s).", cause, error)
            raise UnavailableError(cause) from error
        raise


def _prepare(path: Path) -> None:
    inventory.require_not_lost(path)
    with inventory.advised(path):
        schema.prepare(path)


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Lock, check, migrate and open a database file. On exit, wait for queued work to finish."""
    async with AsyncExitStack() as stack:
        stack.enter_context(files.owned(path))
        await asyncio.to_thread(_prepare, path)
        writer, reader = _Worker(files.address(path), WRITES_AHEAD), _Worker(files.address(path, read_only=True))
        with files.translate_errors(path):
            await stack.enter_async_context(writer)
            for setting in _WRITER_SETTINGS:
                await writer.execute_fetchall(f"PRAGMA {setting}")
            await stack.enter_async_context(reader)
        database = Database(path, reader, writer)
        stack.callback(database.stop_scrubbing)
        yield database
