"""Tracks a channel's failed edits, and decides when to retry them."""

import time

from bot.dispatch.editing import Barrier

_FIRST_WAIT, _LONGEST_WAIT = 4.0, 300.0
_OUTAGE = 3  # When this many messages are failing, every edit in the channel backs off.


class Backoff:
    """Exponential backoff."""

    def __init__(self) -> None:
        self.until = 0.0
        self._last = 0.0

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self.until

    def start(self) -> None:
        """Start the next wait, unless one is running."""
        if self.is_over:
            self._last = min(max(2 * self._last, _FIRST_WAIT), _LONGEST_WAIT)
            self.until = time.monotonic() + self._last


class Faults:
    """Messages whose edits failed with a temporary error. They share one backoff, while other edits continue."""

    def __init__(self) -> None:
        self._failing: list[int] = []
        self._wait = Backoff()
        self._paused_until = 0.0

    def ready_at(self, message: int) -> float:
        """Return the `time.monotonic()` value from which the message may be edited."""
        waits = message in self._failing or len(self._failing) >= _OUTAGE
        return max(self._paused_until, self._wait.until if waits else 0)

    def place_of(self, message: int) -> int:
        """Return a sort key that puts failed messages after the others, with the latest failure last."""
        return self._failing.index(message) if message in self._failing else -1

    def failed(self, message: int, pause: float) -> None:
        """Record a failed edit. `pause` is the seconds that Discord asked the bot to wait, or 0."""
        self._failing = [*(each for each in self._failing if each != message), message]
        self._paused_until = time.monotonic() + pause
        self._wait.start()

    def keep_to(self, behind: set[int]) -> None:
        """Forget the failures of messages that are not in `behind`."""
        self._failing = [each for each in self._failing if each in behind]
        if not self._failing:
            self._wait = Backoff()


class Access:
    """The barrier that blocks a channel's edits, if any. They are retried only after a sign that it has gone."""

    def __init__(self) -> None:
        self.barrier: Barrier | None = None
        self.has_sign = False
        self.gm_was_told = False
        self.wait = Backoff()  # Spaces out retries. Signs can be false: any command in a private thread is one.

    def allows(self, *, has_token: bool, is_board: bool) -> bool:
        """Return True if an edit is worth trying. With NO_ACCESS a board is still tried, and given up if that fails."""
        match self.barrier:
            case None:
                return True
            case Barrier.NO_ACCESS:
                return has_token or is_board
            case Barrier.NO_EMBEDS:
                return has_token
            case Barrier.ARCHIVED:
                return is_board
            case Barrier.LOCKED | Barrier.CLOSED:
                return False

    def heed_sign(self) -> None:
        """Clear the barrier if there has been a sign that it has gone, and the backoff is over."""
        if not self.barrier:
            self.has_sign = False
        elif self.has_sign and self.wait.is_over:
            self.barrier, self.has_sign = None, False
            self.wait.start()
