"""Compares a sheet before and after an undo or redo, to report what came back. `losses.py` reports what went."""

from collections.abc import Iterator

from bot.engine import events as ev
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Approach, Box


def between(before: Character, after: Character) -> Iterator[ev.Event]:
    """Yield an event for each thing on a sheet that an undo or redo restored, such as a box or a condition."""
    yield from (ev.BoxIsBack(box, after.marked(box)) for box in Box if before.marked(box) != after.marked(box))
    if after.extra and before.extra != after.extra:
        yield ev.BoxesAreBack(after.extra)
    had = set(map(_as_shown, before.conditions))
    yield from (ev.ConditionIsBack(held) for held in after.conditions if _as_shown(held) not in had)
    yield from (ev.ClockIsBack(clock) for clock in after.clocks if clock not in before.clocks)
    yield from rerated(before, after)
    if after.actions != before.actions:
        yield ev.ActionsLeft(after.actions)


def rerated(before: Character, after: Character) -> tuple[ev.Event, ...]:
    changed = (each for each in Approach if before.ratings[each] != after.ratings[each])
    return tuple(ev.Said(f"{each.label} {before.ratings[each]} → {after.ratings[each]}") for each in changed)


def _as_shown(held: Condition) -> object:
    terms = (held.tier, held.note, held.penalty, held.lasts, held.turns_left, held.remind_in, held.track, held.level)
    return held.id, held.name, terms
