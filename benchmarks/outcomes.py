"""What became of a command, and the count of those that went wrong. A miss is a figure, and never stops a run."""

from collections import Counter, defaultdict
from collections.abc import Callable
from enum import Enum, auto

from benchmarks.loopback import Reply
from benchmarks.payloads import EPHEMERAL, Json

_DEFERRAL_ENDED = "Done."  # The private message that comes before a deferred command's public answer.


class Outcome(Enum):
    """How a command ended."""

    ANSWERED = auto()
    REFUSED = auto()
    LATE = auto()
    """It was not acknowledged in Discord's 3 seconds, or its answer never followed."""


async def of(reply: Reply, says: str = "", *, past: Json | None = None) -> Outcome:
    """Wait for an answer, past any redrawing of a pressed message.

    A proper one holds the words given. With none given, it is a public message or some suggestions.
    """
    answer = await message(
        reply, lambda each: each.get("content") != _DEFERRAL_ENDED and not (past and each["id"] == past["id"])
    )
    if answer is None:
        return Outcome.LATE
    proper = says in str(answer) if says else not answer["flags"] & EPHEMERAL and answer.get("choices") != []
    return Outcome.ANSWERED if proper else Outcome.REFUSED


async def message(reply: Reply, wanted: Callable[[Json], bool]) -> Json | None:
    """Wait for one of a reply's messages, and give None if it does not come."""
    try:
        return await reply.first(wanted)
    except TimeoutError:
        return None


class Tally:
    """The outcomes of one part's commands, by what was being measured."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[Outcome]] = defaultdict(Counter)

    def add(self, measure: str, outcome: Outcome) -> bool:
        """Count an outcome, and tell whether it was an answer."""
        self._counts[measure][outcome] += 1
        return outcome is Outcome.ANSWERED

    def report(self) -> str:
        """Give the totals, and a line for each measure that had a miss."""
        missed = (
            f"- {measure}: {_in_words(counts)}"
            for measure, counts in self._counts.items()
            if counts[Outcome.ANSWERED] < counts.total()
        )
        return "\n".join([f"In all: {_in_words(sum(self._counts.values(), Counter()))}", *missed])


def _in_words(counts: Counter[Outcome]) -> str:
    return f"{counts[Outcome.REFUSED]:,} refused and {counts[Outcome.LATE]:,} late, of {counts.total():,} commands."
