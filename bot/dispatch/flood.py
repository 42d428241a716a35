"""A per-user rate limit, so that one user's flood of commands cannot slow everyone else."""

import time
from collections import OrderedDict

from bot.engine.errors import LimitError

MOST = 30
MOST_SUGGESTIONS = 60
"""Autocomplete has its own limit, because Discord sends a request at each pause in typing."""
SECONDS = 10


class Flood:
    """Allows each user `most` requests in a sliding window of `SECONDS`, and forgets idle users."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user: int) -> None:
        """Count a request, or raise LimitError if the user is at the limit."""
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
