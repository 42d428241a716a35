"""A Chase: a race between the runners' track and the opposition's."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from bot.engine import limits
from bot.engine.audience import Audience
from bot.engine.errors import RuleError
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Action, Result

FIRST_RUNNER, EACH_RUNNER = 4, 2
_BOUND = 2


class End(StrEnum):
    RUNNERS = auto()
    OPPOSITION = auto()
    STOPPED = auto()


@dataclass(frozen=True, slots=True)
class Chase:
    """A race between the runners and the opposition, in which each side tries to fill its track first."""

    id: int
    channel: int
    length: int
    runners: tuple[int, ...]
    against: str = ""
    note: str = ""
    threat: int = 0
    length_was_set: bool = False
    ours: int = 0  # The runners' ticks.
    theirs: int = 0  # The opposition's ticks.
    rolled: tuple[int, ...] = ()  # The runners who have rolled this round.
    ended: End | None = None
    cause: int = 0  # The action that started it.
    round_began: int = 0  # The action that began this round. 0 in the first round.
    recapped: bool = False  # True once a scene's recap has included it.
    left_in: int | None = None  # The scene whose recap should include it, set when a runner leaves that scene.
    scene: int = 0  # The named scene that it started in.

    @property
    def audience(self) -> Audience:
        return Audience.inside(self.scene)

    @property
    def is_tied(self) -> bool:
        """Whether both tracks are full, and the GM has yet to decide."""
        return self.ended is None and self.ours == self.theirs == self.length


def usual_length(runners: int) -> int:
    return min(FIRST_RUNNER + EACH_RUNNER * (runners - 1), limits.TRACK)


def join(chase: Chase, runner: int) -> Chase:
    """Add a late runner. This lengthens the Chase, unless the GM set its length."""
    length = chase.length if chase.length_was_set else min(chase.length + EACH_RUNNER, limits.TRACK)
    return replace(chase, runners=(*chase.runners, runner), length=length)


def leave(chase: Chase, gone: Collection[int]) -> Chase:
    """Remove runners. The Chase stops if none would be left."""
    runners = tuple(runner for runner in chase.runners if runner not in gone)
    return replace(chase, runners=runners) if runners else replace(chase, ended=End.STOPPED)


def can_run(character: Character) -> bool:
    """Return True unless the character is Bound, Pinned or Catatonic."""
    return not character.is_catatonic and (character.restraint is None or character.restraint.level < _BOUND)


def due(chase: Chase, able: Collection[int]) -> list[int]:
    """Return the runners in `able` (those who can roll) who have not rolled this round, or all if none is left."""
    running = [runner for runner in chase.runners if runner in able]
    return [runner for runner in running if runner not in chase.rolled] or running


def roll(chase: Chase, runner: int, result: Result, able: Collection[int], rules: Rules) -> Chase:
    """Advance the tracks by a runner's result. The round ends once every runner in `able` has rolled."""
    meaning = rules.meaning(result, Action.CHASE)
    rolled = (runner,) if runner in chase.rolled else (*chase.rolled, runner)
    everyone_has = all(each in rolled for each in chase.runners if each in able)
    return _moved(replace(chase, rolled=() if everyone_has else rolled), meaning.gains, meaning.concedes)


def tick(chase: Chase, ours: int, theirs: int) -> Chase:
    """Add or remove ticks manually. Raise `RuleError` if nothing changes."""
    moved = _moved(chase, ours, theirs)
    if moved == chase:
        raise RuleError("That leaves the Chase as it is.")
    return moved


def _moved(chase: Chase, ours: int, theirs: int) -> Chase:
    ours, theirs = (min(max(ticks, 0), chase.length) for ticks in (chase.ours + ours, chase.theirs + theirs))
    full = (ours == chase.length, theirs == chase.length)
    ended = {(True, False): End.RUNNERS, (False, True): End.OPPOSITION}.get(full)
    return replace(chase, ours=ours, theirs=theirs, ended=ended)
