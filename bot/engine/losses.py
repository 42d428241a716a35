"""Compares a character before and after an action, to report what was removed without an event, such as a mark."""

from collections.abc import Container, Iterator, Sequence

from bot.engine import events as ev
from bot.engine import notes, secrecy
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition, Question


def untold(
    before: Character, after: Character, told: Sequence[ev.Event], answered: Container[int], rules: Rules
) -> Iterator[ev.Event]:
    """Yield an event for each mark, condition or other thing that `before` has and `after` lacks.

    Skip the losses that the events in `told` already report, and the questions whose ids are in `answered`.
    """
    cleared = {event.box for event in told if isinstance(event, ev.Cleared | ev.BoxIsBack)}
    for box, marks in before.marks.items():
        if after.marked(box) < marks and box not in cleared:
            yield ev.Cleared(box, marks, after.marked(box))
    are_told = any(isinstance(event, ev.BoxesMoved | ev.BoxesAreBack) for event in told)
    if before.extra and after.extra and after.extra.marked < before.extra.marked and not are_told:
        yield ev.BoxesMoved(before.extra.marked, after.extra)
    yield from _clocks(before, after, told)
    if not ev.only(ev.NotesChanged, told):
        if before.notes != after.notes:
            yield notes.change(before.notes, after.notes)
        if before.player_notes != after.player_notes:
            yield notes.change(before.player_notes, after.player_notes, secrecy.of_player_notes(after))
    if before.conditions != after.conditions:
        yield from _conditions(before, after, told, rules)
    still_asked = {question.id for question in after.questions}
    for question in before.questions:
        if question.id not in still_asked and question.id not in answered and not _is_told(question, told):
            yield ev.Dropped(question, before.condition(question.condition))


def _conditions(before: Character, after: Character, told: Sequence[ev.Event], rules: Rules) -> Iterator[ev.Event]:
    lost = {event.condition.id for event in told if isinstance(event, ev.Lost | ev.Disclosed)}
    lost |= {event.was for event in ev.only(ev.Concealed, told)}
    now = {held.id: held for held in after.conditions}
    for old in before.conditions:
        new = now.get(old.id)
        if old.id in lost or new is old or new == old:
            continue
        if new is None or new.name != old.name:
            yield ev.Lost(old)
        elif (stripped := _stripped(old, new, rules)) != ev.Stripped(new):
            yield stripped


def _clocks(before: Character, after: Character, told: Sequence[ev.Event]) -> Iterator[ev.Event]:
    now, spoken_of = {clock.id: clock for clock in after.clocks}, {e.clock.id for e in ev.only(ev.ClockEvent, told)}
    for old in before.clocks:
        if old.id in spoken_of:
            continue
        if old.id not in now:
            yield ev.ClockRemoved(old)
        elif now[old.id].ticks < old.ticks:
            yield ev.ClockTicked(now[old.id], old.ticks)


def _stripped(old: Condition, new: Condition, rules: Rules) -> ev.Stripped:
    ticks = (old.track.ticks if old.track else 0) - (new.track.ticks if new.track else 0)
    return ev.Stripped(
        new,
        note="" if old.note in new.note else old.note,
        penalty=tuple(approach for approach in old.penalty_in(rules) if approach not in new.penalty_in(rules)),
        ticks=max(0, ticks),
    )


def _is_told(question: Question, told: Sequence[ev.Event]) -> bool:
    """Return True if an event in `told` shows why the question is gone, such as a roll that took its threat."""
    ended = [event.response.label for event in ev.only(ev.ResponseEnded, told)]
    used = [source.name for event in ev.only(ev.Rolled, told) for source in event.built.threat]
    return question.ask.label in ended + used or any(each.question == question for each in ev.only(ev.Dropped, told))
