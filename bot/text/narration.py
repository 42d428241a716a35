"""Tells the engine's events as lines of plain text, for summaries and the history alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import singledispatch
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.engine import events as ev
from bot.engine.names import counted, listed
from bot.engine.rules import Rules
from bot.engine.terms import Action, Spend, Tier
from bot.text import house_rules, questions, wording
from bot.text.deeds import GAINS, Deed
from bot.text.wording import DOT

_ON_THE_TRACK = (ev.Marked, ev.Cleared, ev.Spilled)


class Role(StrEnum):
    """What a line is there for, so that a card can set it off."""

    PLAIN = auto()
    VERDICT = auto()
    WORKING = auto()  # Dice, and where they came from.
    MEANING = auto()  # What /rules would say.
    BALANCE = auto()  # What is left, which the next step makes untrue.


class Line(NamedTuple):
    """A line of plain text."""

    text: str
    role: Role = Role.PLAIN


@dataclass(frozen=True)
class Told:
    """Something that happened, in words. The headline is empty where it is one part of a larger deed."""

    headline: str
    lines: list[Line]

    @property
    def kept_lines(self) -> list[Line]:
        """The lines that are still worth reading after the next step."""
        return [line for line in self.lines if line.role not in (Role.MEANING, Role.BALANCE)]

    @property
    def verdict(self) -> str | None:
        """How the roll went, if there was one."""
        return next((line.text for line in self.lines if line.role is Role.VERDICT), None)


def tell(deed: Deed | None, name: str, about: str, events: Sequence[ev.Event], rules: Rules) -> Told:
    """Tell a deed and its events in order, with all that moved on the track in one line."""
    lines: list[Line] = []
    moves = DOT.join(_track_piece(event, rules) for event in _merged(events))
    if struggles := ev.only(ev.Struggled, events):  # Its verdict is on the hold, and the roll is only the working.
        lines += _struggle(struggles[0], ev.roll_in(events), rules)
        events = [event for event in events if not isinstance(event, ev.Struggled | ev.Rolled)]
    for event in events:
        if (
            deed is GAINS
            and isinstance(event, ev.Gained | ev.Renewed)
            and wording.name(event.condition, rules) == about
        ):
            first, *rest = map(_as_line, _lines(event, rules))  # The headline has its name.
            lines += [Line(first.text.replace(f": {about}", "", 1)), *rest]
        elif not isinstance(event, _ON_THE_TRACK):
            lines += map(_as_line, _lines(event, rules))
        elif moves:
            lines.append(Line(moves[0].upper() + moves[1:]))
            moves = ""
    if deed and deed.footnote:
        lines.append(Line(deed.footnote))
    return Told(deed.told(name, about) if deed else "", lines)


def _merged(events: Sequence[ev.Event]) -> Iterator[ev.Marked | ev.Cleared | ev.Spilled]:
    """Join marks that follow each other in one box into `Fog 0 → 3`. A spill tells of its own mark."""
    moves = (
        event
        for previous, event in pairwise((None, *events))
        if isinstance(event, _ON_THE_TRACK) and not (isinstance(previous, ev.Spilled) and previous.room)
    )
    for _, run in groupby(moves, lambda event: event.box if isinstance(event, ev.Marked) else id(event)):
        first, *rest = run
        yield replace(first, after=first.after + len(rest)) if isinstance(first, ev.Marked) else first


def _track_piece(event: ev.Marked | ev.Cleared | ev.Spilled, rules: Rules) -> str:
    if isinstance(event, ev.Spilled):
        return f"one {event.into.label} spills over" if event.room else f"no room for {event.into.label} to spill"
    if rules.boxes[event.box].size > 1:
        return f"{event.box.label} {event.before} → {event.after}"
    return f"{'now' if event.after else 'no longer'} {event.box.label}"


@singledispatch
def _lines(event: ev.Event, _rules: Rules) -> Sequence[str | Line]:
    raise NotImplementedError(f"{type(event).__name__} has no narration")


@_lines.register
def _(event: ev.LeftOver, _rules: Rules) -> list[str]:
    return [f"{counted(event.points, 'point')} left over past the last box: the GM decides what happens."]


@_lines.register
def _(event: ev.Diverted, _rules: Rules) -> list[str]:
    return [f"{event.full.label} is full, so the rest goes to {event.into.label}."]


@_lines.register
def _(event: ev.StressDropped, _rules: Rules) -> list[str]:
    return [f"{counted(event.points, 'point')} dropped: Fatigue and Fog are both full."]


@_lines.register
def _(event: ev.StressWaiting, _rules: Rules) -> list[Line]:
    return [Line(f"{event.points} Stress to place.", Role.BALANCE)]


@_lines.register
def _(_event: ev.DescriptionUnused, _rules: Rules) -> list[str]:
    return ["This left no lasting condition, so its description was not used."]


@_lines.register
def _(event: ev.Responded, rules: Rules) -> list[str | Line]:
    if event.late:
        return ["That scene is over, so this is recorded and changes no roll."]
    if event.repeated:
        return [f"{event.response.label} was already waiting, and does not stack."]
    return [Line(rules.responses[event.response].rule, Role.MEANING)]


@_lines.register
def _(event: ev.ResponseEnded, _rules: Rules) -> list[str]:
    return [f"{event.response.label} is over."]


@_lines.register
def _(event: ev.Resisted, _rules: Rules) -> list[str]:
    return [f"Resisting turns {event.given} harm into {event.taken or 'none'}."]


@_lines.register
def _(_event: ev.Unresisted, _rules: Rules) -> list[str]:
    return ["Frozen, so it cannot be resisted."]


@_lines.register
def _(event: ev.Gained | ev.Renewed | ev.Edited, rules: Rules) -> list[str | Line]:
    held = event.condition
    verb = {ev.Gained: "New", ev.Renewed: "Starts again", ev.Edited: "Now"}[type(event)]
    line = DOT.join([f"{verb}: {wording.name_and_note(held, rules)}", *wording.facts(held, rules)])
    meaning = wording.meaning(held, rules)
    if isinstance(event, ev.Gained) and not (held.entry_in(rules) or held.box or held.tier is Tier.PERMANENT):
        return [line, "It is made up, not from the catalogue."]
    return [line, Line(wording.sentence(meaning), Role.MEANING)] if meaning else [line]


@_lines.register
def _(event: ev.Ticked, _rules: Rules) -> list[str]:
    track = event.condition.track
    return [f"{event.condition.label()}: track {track.ticks}/{track.length}"] if track else []


@_lines.register
def _(event: ev.Lost, _rules: Rules) -> list[str]:
    track = event.condition.track
    progress = f", at track {track.ticks}/{track.length}" if track and 0 < track.ticks < track.length else ""
    return [f"{event.condition.label()} clears{progress}."]


@_lines.register
def _(event: ev.Ignored, _rules: Rules) -> list[str]:
    return [f"{event.condition.name} was ignored, so the GM may escalate it."]


@_lines.register
def _(event: ev.ReminderDue, _rules: Rules) -> list[str]:
    return [f"{event.condition.label()} is still on, and its reminder is due."]


@_lines.register
def _(event: ev.NeedsAttention, rules: Rules) -> list[str]:
    return [f"Needs attention · {wording.reminder(event.condition, rules)}"]


@_lines.register
def _(event: ev.Rolled, rules: Rules) -> list[Line]:
    return [
        Line(wording.verdict(event.result, event.attempt.action, rules), Role.VERDICT),
        Line(wording.thrown(event.throw), Role.WORKING),
        Line(wording.sources(event.built), Role.WORKING),
        *([Line(wording.bearing(event.reminders, rules))] if event.reminders else []),
    ]


@_lines.register
def _(event: ev.BotchedByFreeze, rules: Rules) -> list[Line]:
    return [
        Line(wording.verdict(event.result, event.attempt.action, rules), Role.VERDICT),
        Line("Frozen, so no dice are thrown.", Role.WORKING),
    ]


@_lines.register
def _(event: ev.PoolRolled, rules: Rules) -> list[Line]:
    return [
        Line(wording.verdict(event.throw.result, Action.BASIC, rules), Role.VERDICT),
        Line(wording.thrown(event.throw), Role.WORKING),
        *([Line(f"Total {sum(event.throw.dice)}")] if event.with_total else []),
    ]


@_lines.register
def _(event: ev.SumRolled, _rules: Rules) -> list[Line]:
    faces = DOT.join(", ".join(map(str, kind)) for kind in event.total.faces)
    return [Line(f"Total {event.total.total}", Role.VERDICT), Line(f"Dice {faces}", Role.WORKING)]


def _struggle(event: ev.Struggled, roll: ev.Rolled | ev.BotchedByFreeze | None, rules: Rules) -> list[Line]:
    (impact, _), *others = event.terms
    working = " ".join([f"Impact {impact}", *(f"{'-' if n < 0 else '+'} {abs(n)} {name}" for n, name in others)])
    if not event.left:
        verdict = "It fails, though it is still a struggle."
    elif event.spend is Spend.REPOSITION:
        verdict = "Changes position, where the story allows, and stays Restrained."
    elif event.level == 1:
        verdict = "Breaks free, but is still in any Engagement."
    else:
        verdict = "The hold loosens by one level, the most that one action can do."
    if not isinstance(roll, ev.Rolled):
        return [Line(verdict, Role.VERDICT), Line(f"{working} leaves {event.left}", Role.WORKING)]
    _, *dice = _lines(roll, rules)
    gives = Line(f"{working} leaves {event.left} ({roll.result.label} gives {impact})", Role.WORKING)
    return [Line(verdict, Role.VERDICT), gives, *map(_as_line, dice)]


def _as_line(line: str | Line) -> Line:
    return line if isinstance(line, Line) else Line(line)


@_lines.register
def _(event: ev.ActionsLeft, _rules: Rules) -> list[Line]:
    return [Line(f"{counted(event.actions, 'Downtime action')} left.", Role.BALANCE)]


@_lines.register
def _(event: ev.ActionsLost, _rules: Rules) -> list[str]:
    return [f"Downtime closes with {counted(event.actions, 'action')} unspent."]


@_lines.register
def _(event: ev.Rerated, _rules: Rules) -> list[str]:
    return [f"{event.approach.label} {event.before} → {event.after}"]


@_lines.register
def _(event: ev.RulesChanged, _rules: Rules) -> list[str]:
    return house_rules.changes(event.before, event.after)


@_lines.register
def _(_event: ev.RulesAdopted, _rules: Rules) -> list[str]:
    return ["Its house rules are now in force."]


@_lines.register
def _(event: ev.TookBack, _rules: Rules) -> list[str]:
    return [f"Took back: {event.what}"]


@_lines.register
def _(event: ev.BroughtBack, _rules: Rules) -> list[str]:
    return [f"Brought back: {event.what}", *event.details]


@_lines.register
def _(event: ev.Removed, _rules: Rules) -> list[str]:
    return [f"{event.name} is removed from the campaign. Redo brings them back."]


@_lines.register
def _(event: ev.Dropped, _rules: Rules) -> list[str]:
    return [f"No longer waiting: {questions.waiting(event.question, event.about)}."]


@_lines.register
def _(event: ev.CallMet, _rules: Rules) -> list[str]:
    return [f"This answers the GM's call{f' ({event.call.note})' if event.call.note else ''}."]


@_lines.register
def _(event: ev.Stripped, _rules: Rules) -> list[str]:
    lost = [
        event.note and f"the note “{event.note}”",
        event.penalty and f"-1d {wording.approaches(event.penalty)}",
        event.ticks and counted(event.ticks, "tick"),
    ]
    return [f"{event.condition.name} loses {listed(str(each) for each in lost if each)}."]


@_lines.register
def _(event: ev.OfferDropped, _rules: Rules) -> list[str]:
    sides = ((event.takes, "to take"), (event.deals, "to deal"))
    return [
        f"No longer on offer: {listed(f'{wording.amount(blow)} {how}' for blow, how in sides if blow) or 'no harm'}."
    ]


@_lines.register
def _(event: ev.BoxesMoved, _rules: Rules) -> list[str]:
    moved = f"Boxes {event.before} → {event.extra.marked} of {event.extra.boxes}"
    if event.extra.is_down:
        return [f"{moved}{DOT}down: the GM says what that means."]
    return [f"{moved}{DOT}up again" if event.before == event.extra.boxes else moved]


@_lines.register
def _(event: ev.Overkill, _rules: Rules) -> list[str]:
    return [f"{counted(event.points, 'point')} left over."]


@_lines.register
def _(event: ev.StressSpares, _rules: Rules) -> list[str]:
    return [f"{counted(event.points, 'point')} dropped: Stress never marks an extra's last box."]


@_lines.register
def _(event: ev.ClockStarted, _rules: Rules) -> list[str]:
    clock = event.clock
    return [", ".join([f"{clock.name}: {clock.ticks}/{clock.size}", *clock.audience.tag("hidden from the players")])]


@_lines.register
def _(event: ev.ClockTicked, _rules: Rules) -> list[str]:
    return [f"{event.clock.name}: {event.before} → {event.clock.ticks}/{event.clock.size}"]


@_lines.register
def _(event: ev.ClockRemoved, _rules: Rules) -> list[str]:
    return [f"{event.clock.name} is gone, at {event.clock.ticks}/{event.clock.size}."]


@_lines.register
def _(event: ev.ChaseMoved, _rules: Rules) -> list[str]:
    return [f"Chase: {wording.chase_standing(event.chase)}."]


@_lines.register
def _(event: ev.ChaseEnded, _rules: Rules) -> list[str]:
    return [wording.chase_result(event.chase)]


@_lines.register
def _(_event: ev.LeftChase, _rules: Rules) -> list[str]:
    return ["No longer in the Chase."]


@_lines.register
def _(event: ev.PortraitSet, _rules: Rules) -> list[str]:
    return ["Has a new portrait." if event.link else "No longer has a portrait."]
