"""Per-message locks. Presses on a message wait for each other, but never for the keeper."""

import asyncio
from weakref import WeakValueDictionary


class PressLock(asyncio.Lock):
    """A message's lock. The keeper edits without it, and compares `presses` to detect a press during its edit."""

    presses = 0

    async def __aenter__(self) -> None:
        self.presses += 1
        await self.acquire()

    async def wait_until_free(self) -> None:
        await self.acquire()
        self.release()


class PressLocks:
    """Locks by message id. A lock is dropped once nothing references it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, PressLock] = WeakValueDictionary()

    def at(self, message: int) -> PressLock:
        return self._locks.setdefault(message, PressLock())
