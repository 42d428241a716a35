"""What has gone wrong with the edits in one channel, and so which of them may be tried now."""

import time

from bot.dispatch.editing import Barrier

_FIRST_WAIT, _LONGEST_WAIT = 4.0, 300.0
_OUTAGE = 3  # With this many messages failing, the fault is taken for the whole channel's.


class Backoff:
    """A wait that doubles each time."""

    def __init__(self) -> None:
        self.until = 0.0
        self._last = 0.0

    @property
    def is_over(self) -> bool:
        """Whether it is time to try again."""
        return time.monotonic() >= self.until

    def start(self) -> None:
        """Start the next wait, unless one is running."""
        if self.is_over:
            self._last = min(max(2 * self._last, _FIRST_WAIT), _LONGEST_WAIT)
            self.until = time.monotonic() + self._last


class Faults:
    """Edits that failed for a reason that may pass. The others go on, and these are tried one to a wait."""

    def __init__(self) -> None:
        self._failing: list[int] = []
        self._wait = Backoff()
        self._paused_until = 0.0

    def ready_at(self, message: int) -> float:
        """Give the time from which a message may be edited."""
        waits = message in self._failing or len(self._failing) >= _OUTAGE
        return max(self._paused_until, self._wait.until if waits else 0)

    def place_of(self, message: int) -> int:
        """Sort the messages that failed after the rest, and the last to fail last."""
        return self._failing.index(message) if message in self._failing else -1

    def failed(self, message: int, pause: float) -> None:
        """Note a failure, and any pause that Discord asked for."""
        self._failing = [*(each for each in self._failing if each != message), message]
        self._paused_until = time.monotonic() + pause
        self._wait.start()

    def keep_to(self, behind: set[int]) -> None:
        """Forget the messages that have caught up."""
        self._failing = [each for each in self._failing if each in behind]
        if not self._failing:
            self._wait = Backoff()


class Access:
    """A barrier is met once, and tried again only after a sign that it has gone."""

    def __init__(self) -> None:
        self.barrier: Barrier | None = None
        self.has_sign = False
        self.gm_was_told = False
        self.wait = Backoff()  # Between tries on a sign, which can mislead: every command in a private thread is one.

    def allows(self, *, has_token: bool, is_board: bool) -> bool:
        """Tell whether an edit is worth trying. A board that is shut out is tried, and then given up."""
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
        """Lift the barrier, if there has been a sign and it is time to try."""
        if not self.barrier:
            self.has_sign = False
        elif self.has_sign and self.wait.is_over:
            self.barrier, self.has_sign = None, False
            self.wait.start()
