"""Keeps one user's flood of commands from slowing everyone else."""

import time
from collections import OrderedDict

from bot.engine.errors import LimitError

MOST = 30
MOST_SUGGESTIONS = 60
"""Discord asks for suggestions at each pause in typing, so they are counted apart."""
SECONDS = 10


class Flood:
    """Remembers each user's last few seconds, and nobody for longer."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user: int) -> None:
        """Count a request, or refuse it."""
        now = time.monotonic()
        while self._recent and next(iter(self._recent.values()))[-1] <= now - SECONDS:
            self._recent.popitem(last=False)
        times = [then for then in self._recent.get(user, ()) if then > now - SECONDS]
        if len(times) >= self._most:
            raise LimitError(
                f"Slow down: the limit is {self._most} commands and presses in {SECONDS} seconds. Nothing changed."
            )
        self._recent[user] = [*times, now]
        self._recent.move_to_end(user)
