"""How long to wait before trying Discord again."""

import asyncio
import math
import random
import time
from collections.abc import Callable

LONGEST_PAUSE = 30.0
IDENTIFY_GAP = 5.0
"""Discord allows one identify, the message that starts a new session, in this many seconds."""

_IDENTIFY_REFILL = 180.0  # 480 a day. At 1,000 Discord resets the token.
_SPARE_IDENTIFIES = 10


def pause(failures: int) -> float:
    """Give the seconds to wait after some failures in a row: none after the first, then from one to half a minute."""
    if failures <= 1:
        return 0.0
    return min(2.0 ** min(failures - 2, 10), LONGEST_PAUSE) * random.uniform(0.75, 1)  # noqa: S311


class Identifies:
    """Rations new sessions among the shards: one each and a few to spare, then one every three minutes."""

    def __init__(self, shards: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.turn = asyncio.Lock()  # Held by the shard that identifies next.
        self._clock = clock
        self._credit = (shards + _SPARE_IDENTIFIES - 1) * _IDENTIFY_REFILL
        self._last = self._refilled_at = -math.inf

    def wait(self) -> float:
        """Give the seconds until the next identify may be sent."""
        return max(0.0, max(self._last + IDENTIFY_GAP, self._refilled_at - self._credit) - self._clock())

    def spend(self) -> None:
        """Count an identify."""
        self._last = self._clock()
        self._refilled_at = max(self._refilled_at, self._last) + _IDENTIFY_REFILL
