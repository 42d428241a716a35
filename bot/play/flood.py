"""Keeps one user's flood of commands from slowing everyone else."""

import time
from collections import OrderedDict

from bot.engine.errors import LimitError

MOST = 30
SECONDS = 10


class Flood:
    """Remembers each user's last few seconds, and nobody for longer."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user: int) -> None:
        """Count a command or a press, or refuse it."""
        now = time.monotonic()
        while self._recent and next(iter(self._recent.values()))[-1] <= now - SECONDS:
            self._recent.popitem(last=False)
        times = [then for then in self._recent.get(user, ()) if then > now - SECONDS]
        if len(times) >= MOST:
            raise LimitError(
                f"Slow down: the limit is {MOST} commands and presses in {SECONDS} seconds. Nothing changed."
            )
        self._recent[user] = [*times, now]
        self._recent.move_to_end(user)
