"""Turns the engine's events into lines of plain text, for summaries and the history."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.engine import events as ev
from bot.engine.names import counted, listed
from bot.engine.rules import Rules
from bot.engine.sheet import Clock
from bot.engine.terms import Action, Spend
from bot.text import changes, questions, wording
from bot.text.deeds import GAINS, Deed
from bot.text.wording import DOT

_RESTORED = (ev.BoxIsBack, ev.BoxesAreBack, ev.ConditionIsBack, ev.ClockIsBack)
_ON_THE_TRACK = (ev.Marked, ev.Cleared, ev.Spilled)


class Role(StrEnum):
    """What a line of text is for. Cards use it to style, move or omit the line."""

    PLAIN = auto()
    VERDICT = auto()
    WORKING = auto()  # Dice, and where they came from.
    MEANING = auto()  # What /rules would say.
    BALANCE = auto()  # A count of what remains, such as Stress to place. It is soon out of date.


class Line(NamedTuple):
    text: str
    role: Role = Role.PLAIN


@dataclass(frozen=True)
class Told:
    """An action as text: its headline (empty if it has no `Deed`), and the lines that describe its events."""

    headline: str
    lines: list[Line]

    @property
    def kept_lines(self) -> list[Line]:
        """The lines worth showing later. Explanations of rules are left out, and so are counts that go out of date."""
        return [line for line in self.lines if line.role not in (Role.MEANING, Role.BALANCE)]

    @property
    def verdict(self) -> str | None:
        return next((line.text for line in self.lines if line.role is Role.VERDICT), None)


def tell(deed: Deed | None, name: str, about: str, events: Sequence[ev.Event], rules: Rules) -> Told:
    """Describe a deed and its events, with all Harm track changes on one line. `name` and `about` fill the headline."""
    lines: list[Line] = []
    moves = DOT.join(_track_piece(event, rules) for event in _merged(events))
    if struggles := ev.only(ev.Struggled, events):  # Breaking free has its own verdict, in place of the roll's.
        lines += _struggle(struggles[0], name, ev.roll_in(events), rules)
        events = [event for event in events if not isinstance(event, ev.Struggled | ev.Rolled | ev.RolledUnseen)]
    lines += _what_is_back(name, events, rules)
    for event in events:
        if deed is GAINS and isinstance(event, ev.Gained | ev.Renewed):
            lines += _as_lines(_held(event, rules, in_headline=about))
        elif not isinstance(event, _ON_THE_TRACK):
            lines += _as_lines(line for area in _AREAS for line in area(event, rules))
        elif moves:
            lines.append(Line(moves[0].upper() + moves[1:]))
            moves = ""
    if made := ev.roll_in(events):  # Reword the verdict to name the character who rolled.
        resisted = ev.only(ev.Resisted, events)
        verdict = (
            f"{made.result.label}: {name} takes {_share(resisted[0])}"
            if resisted
            else wording.verdict(made.result, made.attempt.action, rules, name)
        )
        lines = [Line(verdict, Role.VERDICT) if line.role is Role.VERDICT and not struggles else line for line in lines]
    for asks in ev.only(ev.NeedsApproval, events):
        lines = [
            Line(f"{asks.text}: needs the GM's approval{DOT}{text}", role) if role is Role.VERDICT else Line(text, role)
            for text, role in lines
        ]
    if deed and deed.footnote:
        lines.append(Line(deed.footnote))
    return Told(deed.told(name, about) if deed else "", lines)


def _share(resisted: ev.Resisted) -> str:
    given, taken = resisted.given, resisted.taken
    return f"all {given}" if taken == given else f"{taken} of {given}" if 0 < taken < given else str(taken or "none")


def _what_is_back(name: str, events: Sequence[ev.Event], rules: Rules) -> list[Line]:
    """Describe in one sentence the state that Undo or Redo restored."""
    if not any(isinstance(event, _RESTORED) for event in events):
        return []
    single = [each for each in ev.only(ev.BoxIsBack, events) if rules.boxes[each.box].size == 1]
    states = {
        "back at {}": ", ".join(filter(None, (_back(event, rules) for event in events if event not in single))),
        "{} again": listed(each.box.label for each in single if each.marks),
        "no longer {}": listed((each.box.label for each in single if not each.marks), "or"),
    }
    said = ", and ".join(words.format(what) for words, what in states.items() if what)
    return [Line(f"{name} is {said}." if name else wording.sentence(said))] if said else []


def _back(event: ev.Event, rules: Rules) -> str:
    match event:
        case ev.BoxIsBack(box, marks):
            return f"{box.label} {marks}"
        case ev.BoxesAreBack(extra):
            return f"{extra.marked} of {extra.boxes} boxes"
        case ev.ConditionIsBack(held):
            facts = [held.note, *wording.facts(held, rules)]
            return f"{wording.name(held, rules)} ({', '.join(filter(None, facts))})"
        case ev.ClockIsBack(clock):
            return f"{clock.name} {clock.ticks}/{clock.size}"
    return ""


def _merged(events: Sequence[ev.Event]) -> Iterator[ev.Marked | ev.Cleared | ev.Spilled]:
    """Yield the Harm track events, combining consecutive marks of the same box into one, as in `Fog 0 → 3`."""
    moves = (
        event
        for previous, event in pairwise((None, *events))
        # Skip the mark that a spill causes, because the `Spilled` event already describes it.
        if isinstance(event, _ON_THE_TRACK) and not (isinstance(previous, ev.Spilled) and previous.room)
    )
    for _, run in groupby(moves, lambda event: event.box if isinstance(event, ev.Marked) else id(event)):
        first, *rest = run
        yield replace(first, after=first.after + len(rest)) if isinstance(first, ev.Marked) else first


def _track_piece(event: ev.Marked | ev.Cleared | ev.Spilled, rules: Rules) -> str:
    if isinstance(event, ev.Spilled):
        return f"one {event.into.label} spills over" if event.room else f"{event.into.label} is already full"
    return wording.box_change(event.box, event.before, event.after, rules)


def _as_lines(lines: Iterable[str | Line]) -> list[Line]:
    return [line if isinstance(line, Line) else Line(line) for line in lines]


def _harm(event: ev.Event, _rules: Rules) -> Iterator[str | Line]:
    match event:
        case ev.LeftOver(points):
            yield f"{counted(points, 'point')} left over past the last box: the GM decides what happens."
        case ev.StressDropped(points):
            yield f"{counted(points, 'point')} dropped: Fatigue and Fog are both full."
        case ev.StressWaiting(points):
            yield Line(f"{points} Stress to place.", Role.BALANCE)
        case ev.Overkill(points):
            yield f"{counted(points, 'point')} left over."


def _sheet(event: ev.Event, _rules: Rules) -> Iterator[str | Line]:
    match event:
        case ev.NeedsApproval():
            pass  # `tell` adds this to the start of the verdict.
        case ev.Said(text):
            yield text
        case ev.BoxesMoved(before, extra):
            moved = f"Boxes {before} → {extra.marked} of {extra.boxes}"
            if extra.is_down:
                yield f"{moved}{DOT}down"
            else:
                yield f"{moved}{DOT}up again" if before == extra.boxes else moved
        case ev.ActionsLeft(actions):
            yield Line(f"{counted(actions, 'Downtime action')} left.", Role.BALANCE)
        case ev.Looks(look):
            yield f"Now {look}."


def _answers(event: ev.Event, rules: Rules) -> Iterator[str | Line]:
    match event:
        case ev.Responded(late=True):
            yield "That scene is over, so it changes no roll."
        case ev.Responded(response, repeated=True):
            yield f"{response.label} has already set in, and does not stack."
        case ev.Responded(response):
            yield Line(rules.responses[response].rule, Role.MEANING)
        case ev.ResponseEnded(response):
            yield f"{response.label} is over."
        case ev.Dropped(question, about):
            yield questions.lapsed(question, about)


def _conditions(event: ev.Event, rules: Rules) -> Iterator[str | Line]:
    match event:
        case ev.Gained() | ev.Renewed() | ev.Edited():
            yield from _held(event, rules)
        case ev.Ticked(held) if track := held.track:
            yield f"{held.label()}: track {track.ticks}/{track.length}"
        case ev.Lost(held) if (track := held.track) and 0 < track.ticks < track.length:
            yield f"{held.label()} clears, at track {track.ticks}/{track.length}."
        case ev.Lost(held):
            yield f"{held.label()} clears."
        case ev.Ignored(held):
            yield f"{held.name} was ignored, so it may escalate."
        case ev.ReminderDue(held):
            yield f"{held.label()} is still on, and its reminder is due."
        case ev.NeedsAttention(held):
            yield f"Needs attention · {wording.reminder(held, rules)}"
        case ev.NeedsCare(held):
            until = wording.meaning(held, rules).partition(" until ")[2] or "it is treated"
            yield f"{held.label()} lasts until {until}."
        case ev.Stripped(held, note, penalty, ticks):
            lost = [
                note and f"the note “{note}”",
                penalty and (f"-1d {wording.approaches(penalty)}" if rules.has_track else "its -1d"),
                ticks and counted(ticks, "tick"),
            ]
            yield f"{held.name} loses {listed(str(each) for each in lost if each) or 'its note'}."


def _held(event: ev.Gained | ev.Renewed | ev.Edited, rules: Rules, in_headline: str = "") -> Iterator[str | Line]:
    """Describe a new, renewed or edited condition. Omit the condition's name if the headline already gives it."""
    held, name = event.condition, wording.name(event.condition, rules)
    verb = {ev.Gained: "New", ev.Renewed: "Starts again", ev.Edited: "Now"}[type(event)]
    yield (verb if name == in_headline else f"{verb}: {name}") + wording.details(held, rules)
    if meaning := wording.meaning(held, rules):
        yield Line(wording.sentence(meaning), Role.MEANING)


def _rolls(event: ev.Event, rules: Rules) -> Iterator[Line]:
    match event:
        case ev.Rolled():
            yield Line(wording.verdict(event.result, event.attempt.action, rules), Role.VERDICT)
            yield Line(wording.thrown(event.throw), Role.WORKING)
            if len(event.built.dice) > 1 or event.built.threat:  # A bare rating is in the headline.
                yield Line(wording.sources(event.built), Role.WORKING)
            if event.reminders:
                yield Line(wording.bearing(event.reminders, rules))
        case ev.BotchedByFreeze():
            yield Line(wording.verdict(event.result, event.attempt.action, rules), Role.VERDICT)
            yield Line("Frozen, so no dice are thrown.", Role.WORKING)
        case ev.RolledUnseen():
            yield Line(wording.verdict(event.result, event.attempt.action, rules), Role.VERDICT)
            if event.reminders:
                yield Line(wording.bearing(event.reminders, rules))


def _typed_dice(event: ev.Event, rules: Rules) -> Iterator[Line]:
    match event:
        case ev.PoolRolled(throw, with_total):
            yield Line(wording.verdict(throw.result, Action.BASIC, rules), Role.VERDICT)
            yield Line(wording.thrown(throw), Role.WORKING)
            if with_total:
                yield Line(f"Total {sum(throw.dice)}")
        case ev.SumRolled(rolled):
            yield Line(f"Total {rolled.total}", Role.VERDICT)
            yield from map(Line, wording.sums(rolled))
            yield Line(wording.fell(rolled), Role.WORKING)
        case ev.TotalUnseen(total):
            yield Line(f"Total {total}", Role.VERDICT)
        case ev.Bearing(held, side):
            yield from map(Line, [wording.bearing(held, rules)] if side else wording.bearing_by_side(held, rules))


def _struggle(event: ev.Struggled, who: str, roll: ev.Roll | None, rules: Rules) -> list[Line]:
    (impact, _), *others = event.terms
    working = " ".join(
        [f"Impact {impact}", *(f"{'-' if n < 0 else '+'} {abs(n)} {name}".strip() for n, name in others)]
    )
    if not event.left:
        verdict = f"{who} is still held."
    elif event.spend is Spend.REPOSITION:
        verdict = f"{who} changes position, and stays Restrained."
    elif event.level == 1:
        verdict = f"{who} breaks free, but is still in any Engagement."
    else:
        verdict = f"{who} loosens the hold by one level, the most that one action can do."
    if not isinstance(roll, ev.Rolled):
        against = f"{DOT}against a hold of strength {event.threat}" * bool(event.threat)
        return [Line(verdict, Role.VERDICT), Line(f"{working} leaves {event.left}{against}", Role.WORKING)]
    _, *dice = _rolls(roll, rules)
    gives = Line(f"{working} leaves {event.left} ({roll.result.label} gives {impact})", Role.WORKING)
    return [Line(verdict, Role.VERDICT), gives, *dice]


def _clocks_and_chases(event: ev.Event, _rules: Rules) -> Iterator[str]:
    match event:
        case ev.ClockStarted(clock):
            yield _clock(clock)
        case ev.ClockTicked(clock, before):
            yield f"{clock.name}: {before} → {clock.ticks}/{clock.size}"
        case ev.ClockEdited(clock, before):
            yield f"{before.name}: {before.ticks}/{before.size} → {_clock(clock)}"
        case ev.ClockRemoved(clock):
            yield f"{clock.name} is gone, at {clock.ticks}/{clock.size}."
        case ev.ChaseEnded(chase):  # A subclass of ChaseMoved, so it must come first.
            yield wording.chase_result(chase)
        case ev.ChaseMoved(chase):
            yield f"Chase: {wording.chase_standing(chase)}."


def _clock(clock: Clock) -> str:
    return ", ".join([f"{clock.name}: {clock.ticks}/{clock.size}", *clock.audience.tag("hidden from the players")])


def _campaign(event: ev.Event, _rules: Rules) -> Iterator[str]:
    match event:
        case ev.RulesChanged(before, after):
            yield from changes.of_rules(before, after)
        case ev.TookBack(what):
            yield f"Took back: {what}"
        case ev.BroughtBack(what, details):
            yield from (f"Brought back: {what}", *details)


def _preparation(event: ev.Event, rules: Rules) -> Iterator[str]:
    match event:
        case ev.Concealed(held):
            yield f"Now: {wording.name(held, rules)}{wording.details(held, rules)}"
        case ev.Disclosed(held):
            yield f"{held.label()} is no longer secret." + " Its reminder is off." * bool(held.remind_after)
        case ev.NotesChanged(added, removed):
            yield from (f"Added: {line}" for line in added)
            yield from (f"Taken out: {line}" for line in removed)
        case ev.KindWritten(kind, before):
            yield wording.kind(kind, rules)
            now = wording.kind(kind, rules).split(DOT)
            if gone := [each for each in wording.kind(before, rules).split(DOT) if each not in now] if before else []:
                yield f"It had: {DOT.join(gone)}"


_AREAS = (_harm, _sheet, _answers, _conditions, _rolls, _typed_dice, _clocks_and_chases, _campaign, _preparation)
"""Each function yields lines for its own event types only. A test checks that every event type is covered."""
