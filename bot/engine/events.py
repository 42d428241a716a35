"""The events that the rules return. Summaries, the history and buttons are all built from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from bot.engine.audience import PUBLIC, Audience
from bot.engine.chases import Chase
from bot.engine.dice import Pool, Throw
from bot.engine.plain_dice import Total
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Clock, Condition, Extra, Question
from bot.engine.terms import Approach, Box, Look, Response, Result, Side, Spend

P = ParamSpec("P")
T = TypeVar("T")


class Event:
    @property
    def audience(self) -> Audience:
        """Who may see this event, before `secrecy.of_event` narrows that for veiled NPCs and secret conditions."""
        return PUBLIC


@dataclass(frozen=True)
class Outcome:
    """A character's new state, and the events that led to it."""

    character: Character
    events: tuple[Event, ...] = ()

    def then(
        self, step: Callable[Concatenate[Character, P], "Outcome"], /, *args: P.args, **kwargs: P.kwargs
    ) -> "Outcome":
        """Call `step` on this outcome's character. Return an outcome with the new character and all events so far."""
        after = step(self.character, *args, **kwargs)
        return Outcome(after.character, self.events + after.events)

    def noting(self, *events: Event) -> "Outcome":
        return Outcome(self.character, self.events + events)


def only(kind: type[T], events: Iterable[Event]) -> list[T]:
    return [event for event in events if isinstance(event, kind)]


@dataclass(frozen=True)
class Said(Event):
    """A sentence for the summary and the history. Use it for any event that no code needs to recognise."""

    text: str


class SaidOpenly(Said):
    """A sentence that reveals none of a character's numbers, so players see it even for a veiled NPC."""


class NeedsApproval(SaidOpenly):
    """A player's roll needs the GM's approval. `text` names the conditions that require it, such as Catatonic."""


@dataclass(frozen=True)
class Marked(Event):
    box: Box
    before: int
    after: int


@dataclass(frozen=True)
class Cleared(Event):
    box: Box
    before: int
    after: int


@dataclass(frozen=True)
class Spilled(Event):
    """Fatigue or Fog filled up, which also marks the other one, `into`. `room` is False if `into` was already full."""

    into: Box
    room: bool


@dataclass(frozen=True)
class LeftOver(Event):
    """The last Harm box on a side was full, with `points` of harm still to mark. The GM decides what happens."""

    points: int


@dataclass(frozen=True)
class StressDropped(Event):
    """Stress was discarded because Fatigue and Fog were both full."""

    points: int


@dataclass(frozen=True)
class StressWaiting(Event):
    """The player has yet to split these points of Stress between Fatigue and Fog."""

    points: int


@dataclass(frozen=True)
class Responded(Event):
    """The player answered a panic with Fight, Flight or Freeze."""

    response: Response
    late: bool = False  # The panic's scene had already ended.
    repeated: bool = False  # That response was already in effect.


@dataclass(frozen=True)
class ResponseEnded(Event):
    response: Response


@dataclass(frozen=True)
class Resisted(Event):
    """A Reaction changed the harm from `given` points to `taken`."""

    given: int
    taken: int


@dataclass(frozen=True)
class ConditionEvent(Event):
    condition: Condition


class Gained(ConditionEvent):
    """A condition was added. Also used when a secret one is revealed, since it looks new to those who learn of it."""


class Renewed(ConditionEvent):
    """The character was given a condition that they already had, so its duration restarts."""


class Edited(ConditionEvent):
    """A condition's settings changed, such as its note, its duration or the level of Restrained."""


class Ticked(ConditionEvent):
    """A condition's project track gained or lost ticks."""


class Lost(ConditionEvent):
    """A condition left the sheet, because it ended or because an upgrade or downgrade replaced it."""


@dataclass(frozen=True)
class Stripped(ConditionEvent):
    """A condition lost some details but still exists. `note`, `penalty` and `ticks` hold what was removed."""

    note: str = ""
    penalty: tuple[Approach, ...] = ()
    ticks: int = 0


@dataclass(frozen=True)
class Concealed(ConditionEvent):
    """A condition became more secret, and got a new id. `was` is its old id."""

    was: int


class Disclosed(ConditionEvent):
    """A secret condition was revealed to more people. `condition` is the old, secret version."""


class Ignored(ConditionEvent):
    """A Minor lasted until its scene ended. The GM may now give the Major that it upgrades to."""


class ReminderDue(ConditionEvent):
    """The turns that the GM set for a reminder about a condition have passed. The GM picks Escalate, Keep or Clear."""


class NeedsCare(ConditionEvent):
    """The character rested with a Major, which the GM may now clear."""


class NeedsAttention(ConditionEvent):
    """The character has a condition that is pointed out on each of their turns, such as Bleeding."""


@dataclass(frozen=True)
class Source:
    """A number of dice in a pool and the reason for them, such as a rating. A penalty is negative."""

    dice: int
    name: str


@dataclass(frozen=True)
class BuiltPool:
    """A pool broken down by where its dice came from, so that a roll can show how it was worked out."""

    dice: tuple[Source, ...]
    threat: tuple[Source, ...]

    @property
    def pool(self) -> Pool:
        return Pool(max(0, sum(s.dice for s in self.dice)), sum(s.dice for s in self.threat))


@dataclass(frozen=True)
class Rolled(Event):
    approach: Approach
    attempt: Attempt
    built: BuiltPool
    throw: Throw
    reminders: tuple[Condition, ...]

    @property
    def result(self) -> Result:
        return self.throw.result


@dataclass(frozen=True)
class BotchedByFreeze(Event):
    """The GM called for a roll from a frozen character, so no dice were thrown."""

    approach: Approach | None
    attempt: Attempt

    @property
    def result(self) -> Result:
        return Result.BOTCHED


@dataclass(frozen=True)
class RolledUnseen(Event):
    """The public version of a veiled character's roll: the result without the dice."""

    approach: Approach | None
    attempt: Attempt
    result: Result
    reminders: tuple[Condition, ...]


@dataclass(frozen=True)
class Looks(Event):
    """How hurt a veiled character now looks to the players."""

    look: Look


@dataclass(frozen=True)
class NotesChanged(Event):
    added: tuple[str, ...]
    removed: tuple[str, ...]
    readers: Audience

    @property
    def audience(self) -> Audience:
        return self.readers


@dataclass(frozen=True)
class KindWritten(Event):
    """A kind of NPC was saved to the bestiary. `before` is the version that it replaced, if any."""

    kind: Character
    before: Character | None


@dataclass(frozen=True)
class Struggled(Event):
    """A character or their ally tried to break a hold."""

    terms: tuple[tuple[int, str], ...]  # The Impact and each of its modifiers, as (amount, label).
    left: int  # The sum of `terms`, or 0 if that is negative.
    spend: Spend
    level: int
    threat: int = 0


@dataclass(frozen=True)
class ActionsLeft(Event):
    actions: int


@dataclass(frozen=True)
class PoolRolled(Event):
    """A roll of a pool that was typed in, rather than built from a sheet."""

    throw: Throw
    with_total: bool = False  # Also show the sum of the dice, for input like `3d6`.


@dataclass(frozen=True)
class SumRolled(Event):
    total: Total


@dataclass(frozen=True)
class TotalUnseen(Event):
    """The public version of a veiled character's roll of ordinary dice, such as 2d6+1: only the total."""

    total: int


@dataclass(frozen=True)
class Bearing(Event):
    """The conditions to list beside a /dice roll. If `side` (physical or mental) is set, only those that affect it."""

    conditions: tuple[Condition, ...]
    side: Side | None


@dataclass(frozen=True)
class BoxesMoved(Event):
    """The number of marked boxes on an extra changed."""

    before: int
    extra: Extra


@dataclass(frozen=True)
class Overkill(Event):
    """An extra took `points` more harm than it had boxes left to mark."""

    points: int


@dataclass(frozen=True)
class ClockEvent(Event):
    clock: Clock

    @property
    def audience(self) -> Audience:
        return self.clock.audience


@dataclass(frozen=True)
class ClockEdited(ClockEvent):
    """A clock was renamed, resized or hidden. Revealing one is a `ClockStarted` instead."""

    before: Clock


class ClockStarted(ClockEvent):
    """A clock was created, or a hidden one was revealed."""


class ClockRemoved(ClockEvent):
    """A clock was deleted. `clock` is its last state."""


@dataclass(frozen=True)
class ClockTicked(ClockEvent):
    before: int


@dataclass(frozen=True)
class ChaseMoved(Event):
    chase: Chase

    @property
    def audience(self) -> Audience:
        return self.chase.audience


class ChaseEnded(ChaseMoved):
    """A Chase is over, or is tied and waits for the GM to decide."""


@dataclass(frozen=True)
class RulesChanged(Event):
    before: Rules
    after: Rules


@dataclass(frozen=True)
class Dropped(Event):
    """A question was removed without an answer. `about` is its condition, if it had one."""

    question: Question
    about: Condition | None


@dataclass(frozen=True)
class TookBack(Event):
    """An action was undone. `what` is its description in the history."""

    what: str


@dataclass(frozen=True)
class BroughtBack(Event):
    """An action was redone. `what` is its description in the history."""

    what: str
    details: tuple[str, ...]


@dataclass(frozen=True)
class BoxIsBack(Event):
    """Undo or Redo restored a box to this many marks."""

    box: Box
    marks: int


@dataclass(frozen=True)
class BoxesAreBack(Event):
    """Undo or Redo restored an extra's boxes to this state."""

    extra: Extra


class ConditionIsBack(ConditionEvent):
    """Undo or Redo restored a condition to this state."""


class ClockIsBack(ClockEvent):
    """Undo or Redo restored a clock to this state."""


Roll = Rolled | BotchedByFreeze | RolledUnseen


def roll_in(events: Iterable[Event]) -> Roll | None:
    return next((event for event in events if isinstance(event, Roll)), None)
