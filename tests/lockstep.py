"""Runs a simulated bot on one thread and one clock, so that it does the same on a fast machine and on a busy one.

simcord has no setting for this, so these classes override its protected methods, and its version is pinned. The real
threads are tested in tests/play, and real time in tests/faults.
"""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from unittest import mock

import simcord

from bot.store import database

_HUNG = 600
"""Real seconds after which a bot that has not settled is taken to be stuck."""
_AT_ONCE = 0.001
"""A timer that is shorter than this only lets others run first."""


class Env(simcord.Env):
    """An environment whose clock moves only when the test moves it."""

    def __init__(self, bot):
        super().__init__(bot, settle_timeout=_HUNG)

    def _schedule_timer(self, record, *rest):
        # simcord would also start a real timer, sit through it, and then move its clock on by that much.
        if self._is_due(record):
            super()._schedule_timer(record, *rest)

    async def _settle_internal(self, **options):
        # simcord inspects every task at every turn of the loop, which costs more than the bot's own work. So it is
        # called last, and only after someone acted, or while a thread or a timer has more to do.
        while self._loop._ready:
            await asyncio.sleep(0)
        timers = (each for each in self._work.callbacks if each.when is not None and not each.handle.cancelled())
        if options.get("dispatch") or self._work.executors or any(map(self._is_due, timers)):
            await super()._settle_internal(**options | {"idle": _AT_ONCE, "timeout": _HUNG})

    def _is_due(self, timer):
        return timer.when - self._virtual_time < _AT_ONCE


class _Worker:
    """Stands in for a connection's thread. Other tasks run before each piece of work, as they would beside it."""

    def __init__(self, address, *_):
        self._db = sqlite3.connect(address, timeout=0, isolation_level=None, uri=True)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        self._db.set_progress_handler(None, 0)
        self._db.close()

    async def execute_fetchall(self, statement):
        return await self.run(lambda db: db.execute(statement).fetchall())

    async def run(self, work, server=None):
        await asyncio.sleep(0)
        self._db.set_progress_handler(None, 0)
        try:
            return work(self._db)
        finally:  # Any query made outside a piece of work is interrupted, as the real thread's would be refused.
            self._db.set_progress_handler(lambda: True, 1)


@asynccontextmanager
async def open_database(path):
    """Open a database whose work runs on the event loop, and never waits for the disk."""
    async with AsyncExitStack() as stack:
        with mock.patch.object(database, "_Worker", _Worker):
            opened = await stack.enter_async_context(database.open_database(path))
        opened._transact = partial(_unsynced, opened._transact)
        yield opened


def _unsynced(transact, work, server, _):
    return transact(work, server, "OFF")
