"""What can happen to a character. Summaries, history and buttons are all drawn from these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from bot.engine.audience import GMS, PUBLIC, Audience
from bot.engine.chases import Chase
from bot.engine.dice import Pool, Throw
from bot.engine.plain_dice import Total
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Blow, Character, Clock, Condition, Extra, Question
from bot.engine.terms import Approach, Box, Look, Response, Result, Side, Spend

P = ParamSpec("P")
T = TypeVar("T")


class Event:
    """Something that happened."""

    @property
    def audience(self) -> Audience:
        """Who may be told. `secrecy.of_event` adds what depends on the character."""
        return PUBLIC


@dataclass(frozen=True)
class Outcome:
    """A character's new state, and what happened on the way."""

    character: Character
    events: tuple[Event, ...] = ()

    def then(
        self, step: Callable[Concatenate[Character, P], "Outcome"], /, *args: P.args, **kwargs: P.kwargs
    ) -> "Outcome":
        """Apply another rule, and keep the events of both."""
        after = step(self.character, *args, **kwargs)
        return Outcome(after.character, self.events + after.events)

    def noting(self, *events: Event) -> "Outcome":
        """Add events that change nothing."""
        return Outcome(self.character, self.events + events)


def only(kind: type[T], events: Iterable[Event]) -> list[T]:
    """Pick out the events of one kind."""
    return [event for event in events if isinstance(event, kind)]


@dataclass(frozen=True)
class Marked(Event):
    """A box has more marks."""

    box: Box
    before: int
    after: int


@dataclass(frozen=True)
class Cleared(Event):
    """A box has fewer marks."""

    box: Box
    before: int
    after: int


@dataclass(frozen=True)
class Spilled(Event):
    """A fourth box spilled toward the other side, where there may have been no room."""

    into: Box
    room: bool


@dataclass(frozen=True)
class LeftOver(Event):
    """Harm went past the last box."""

    points: int


@dataclass(frozen=True)
class Diverted(Event):
    """Stress went to one side because the other was full."""

    full: Box
    into: Box


@dataclass(frozen=True)
class StressDropped(Event):
    """Stress found both sides full."""

    points: int


@dataclass(frozen=True)
class StressWaiting(Event):
    """Stress waits for the player to place it."""

    points: int


@dataclass(frozen=True)
class DescriptionUnused(Event):
    """Harm came with a description, but brought no lasting condition to put it on."""


@dataclass(frozen=True)
class Responded(Event):
    """The player answered a panic. A late answer is only recorded, and a repeated one does not stack."""

    response: Response
    late: bool = False
    repeated: bool = False


@dataclass(frozen=True)
class ResponseEnded(Event):
    """A waiting response is over."""

    response: Response


@dataclass(frozen=True)
class Resisted(Event):
    """A Reaction set how much harm lands."""

    given: int
    taken: int


@dataclass(frozen=True)
class Unresisted(Event):
    """Resistible harm landed whole on a frozen character."""


@dataclass(frozen=True)
class ConditionEvent(Event):
    """Something that happened to a condition."""

    condition: Condition


class Gained(ConditionEvent):
    """The character has a new condition."""


class Renewed(ConditionEvent):
    """They were given one that they had, so its duration starts again."""


class Edited(ConditionEvent):
    """Its terms, or its level of Restrained, changed."""


class Ticked(ConditionEvent):
    """Its project track moved."""


class Lost(ConditionEvent):
    """It is gone."""


@dataclass(frozen=True)
class Stripped(ConditionEvent):
    """It is still held, but has lost these."""

    note: str = ""
    penalty: tuple[Approach, ...] = ()
    ticks: int = 0


@dataclass(frozen=True)
class Concealed(ConditionEvent):
    """Fewer people know of it now. It `was` the condition with another id."""

    was: int


class Disclosed(ConditionEvent):
    """It was this secret, and goes on as a condition that more people know of."""


class Ignored(ConditionEvent):
    """The scene ended on this Minor, and it has an upgrade."""


class ReminderDue(ConditionEvent):
    """The GM asked to be reminded of it now."""


class NeedsAttention(ConditionEvent):
    """It gets worse by the turn."""


@dataclass(frozen=True)
class Source:
    """Where some of a pool's dice came from."""

    dice: int
    name: str


@dataclass(frozen=True)
class BuiltPool:
    """A pool with the source of each die."""

    dice: tuple[Source, ...]
    threat: tuple[Source, ...]

    @property
    def pool(self) -> Pool:
        """The sums. Dice never fall below none."""
        return Pool(max(0, sum(s.dice for s in self.dice)), sum(s.dice for s in self.threat))


@dataclass(frozen=True)
class Rolled(Event):
    """The character rolled."""

    approach: Approach
    attempt: Attempt
    built: BuiltPool
    throw: Throw
    reminders: tuple[Condition, ...]

    @property
    def result(self) -> Result:
        """How it went."""
        return self.throw.result


@dataclass(frozen=True)
class BotchedByFreeze(Event):
    """The GM called for a roll from a frozen character, so no dice were thrown."""

    approach: Approach | None
    attempt: Attempt

    @property
    def result(self) -> Result:
        """How it went."""
        return Result.BOTCHED


@dataclass(frozen=True)
class RolledUnseen(Event):
    """A roll as the table is told it, where it may not see the dice."""

    approach: Approach | None
    attempt: Attempt
    result: Result
    reminders: tuple[Condition, ...]


@dataclass(frozen=True)
class Looks(Event):
    """How hurt a character seems, where the table may not see their track."""

    look: Look


@dataclass(frozen=True)
class NotesChanged(Event):
    """The GM's notes have gained some lines, and lost others."""

    added: tuple[str, ...]
    removed: tuple[str, ...]

    @property
    def audience(self) -> Audience:
        """Only the GMs."""
        return GMS


@dataclass(frozen=True)
class KindWritten(Event):
    """The bestiary has a new kind, or one in place of what it was `before`."""

    kind: Character
    before: Character | None


@dataclass(frozen=True)
class Struggled(Event):
    """The character tried to break free. `terms` is the sum, and `left` what it comes to."""

    terms: tuple[tuple[int, str], ...]
    left: int
    spend: Spend
    level: int


@dataclass(frozen=True)
class ActionsLeft(Event):
    """The character has this many Downtime actions."""

    actions: int


@dataclass(frozen=True)
class ActionsLost(Event):
    """Downtime closed on unspent actions."""

    actions: int


@dataclass(frozen=True)
class Rerated(Event):
    """An approach has a new rating."""

    approach: Approach
    before: int
    after: int


@dataclass(frozen=True)
class PoolRolled(Event):
    """Someone rolled a bare pool. One that was written as plain dice are shows its total too."""

    throw: Throw
    with_total: bool = False


@dataclass(frozen=True)
class SumRolled(Event):
    """Someone rolled plain dice."""

    total: Total


@dataclass(frozen=True)
class TotalUnseen(Event):
    """What plain dice came to, where the table may not see them."""

    total: int


@dataclass(frozen=True)
class Bearing(Event):
    """The conditions that bear on a roll of typed dice: on one side, or with None on either."""

    conditions: tuple[Condition, ...]
    side: Side | None


@dataclass(frozen=True)
class BoxesMoved(Event):
    """An extra has more boxes marked, or fewer."""

    before: int
    extra: Extra


@dataclass(frozen=True)
class Overkill(Event):
    """Harm went past an extra's last box."""

    points: int


@dataclass(frozen=True)
class StressSpares(Event):
    """Stress stopped short of an extra's last box."""

    points: int


@dataclass(frozen=True)
class ClockEvent(Event):
    """Something that happened to a clock."""

    clock: Clock

    @property
    def audience(self) -> Audience:
        """Whoever may know of the clock."""
        return self.clock.audience


@dataclass(frozen=True)
class ClockEdited(ClockEvent):
    """It has a new name or size, or is hidden again."""

    before: Clock


class ClockStarted(ClockEvent):
    """It is new."""


class ClockRemoved(ClockEvent):
    """It is gone."""


@dataclass(frozen=True)
class ClockTicked(ClockEvent):
    """It moved."""

    before: int


@dataclass(frozen=True)
class ChaseMoved(Event):
    """A Chase's tracks now stand so."""

    chase: Chase

    @property
    def audience(self) -> Audience:
        """Whoever may know of the Chase."""
        return self.chase.audience


class ChaseEnded(ChaseMoved):
    """It is over, or for the GM to decide."""


@dataclass(frozen=True)
class LeftChase(Event):
    """The character no longer runs in a Chase."""


@dataclass(frozen=True)
class PortraitSet(Event):
    """The character has a new portrait, or none."""

    link: str


@dataclass(frozen=True)
class RulesChanged(Event):
    """House rules turn one set of rules into another."""

    before: Rules
    after: Rules


@dataclass(frozen=True)
class RulesAdopted(Event):
    """An imported campaign's house rules came into force."""


@dataclass(frozen=True)
class Dropped(Event):
    """A question went unanswered. `about` is its condition, if it had one."""

    question: Question
    about: Condition | None


@dataclass(frozen=True)
class OfferDropped(Event):
    """Harm that a roll offered will not be applied."""

    takes: Blow | None
    deals: Blow | None


@dataclass(frozen=True)
class CallMet(Event):
    """A roll that a player made unasked is the one that the GM had called for."""

    call: Question


@dataclass(frozen=True)
class TookBack(Event):
    """An undo took back what the history tells this way."""

    what: str


@dataclass(frozen=True)
class BroughtBack(Event):
    """A redo brought back what the history tells this way."""

    what: str
    details: tuple[str, ...]


@dataclass(frozen=True)
class BoxIsBack(Event):
    """An undo or a Redo left a box with this many marks."""

    box: Box
    marks: int


@dataclass(frozen=True)
class BoxesAreBack(Event):
    """It left an extra's boxes so."""

    extra: Extra


class ConditionIsBack(ConditionEvent):
    """It left a condition so."""


class ClockIsBack(ClockEvent):
    """It left a clock so."""


@dataclass(frozen=True)
class Removed(Event):
    """An undo took back a character's arrival."""

    name: str


Roll = Rolled | BotchedByFreeze | RolledUnseen


def roll_in(events: Iterable[Event]) -> Roll | None:
    """Find a character's roll among some events."""
    return next((event for event in events if isinstance(event, Roll)), None)
