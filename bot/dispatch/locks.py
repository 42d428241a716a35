"""Who is redrawing a message. Presses take turns with each other, and never wait for the keeper."""

import asyncio
from weakref import WeakValueDictionary


class PressLock(asyncio.Lock):
    """A message's lock. The keeper does not hold it, but counts the `presses` that came during its edit."""

    presses = 0

    async def __aenter__(self) -> None:
        self.presses += 1
        await self.acquire()

    async def wait_until_free(self) -> None:
        """Let the presses that are under way finish."""
        await self.acquire()
        self.release()


class PressLocks:
    """Keeps a message's lock for as long as anyone has it in hand."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, PressLock] = WeakValueDictionary()

    def at(self, message: int) -> PressLock:
        """Give a message's lock."""
        return self._locks.setdefault(message, PressLock())
