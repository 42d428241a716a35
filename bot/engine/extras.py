"""Extras: NPCs with a few plain boxes in place of the Harm track."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.events import Outcome
from bot.engine.names import counted
from bot.engine.sheet import Blow, Character, Extra
from bot.engine.terms import Harm


def take_blow(character: Character, extra: Extra, blow: Blow) -> Outcome:
    """Mark one of an extra's boxes for each point of `blow`. Stress never marks the last box."""
    is_harm = blow.harm in (Harm.PHYSICAL, Harm.MENTAL)
    most = extra.boxes if is_harm else max(extra.marked, extra.boxes - 1)
    marked = min(most, extra.marked + blow.points)
    left = blow.points - (marked - extra.marked)
    outcome = set_marks(character, extra, marked)
    spared = ev.Said(f"{counted(left, 'point')} dropped: Stress never marks an extra's last box.")
    return outcome.noting(ev.Overkill(left) if is_harm else spared) if left else outcome


def heal(character: Character, extra: Extra, marks: int | None) -> Outcome:
    """Clear `marks` boxes, or all if None. An extra that was down gets back up."""
    return set_marks(character, extra, 0 if marks is None else max(0, extra.marked - marks))


def set_marks(character: Character, extra: Extra, marked: int) -> Outcome:
    if marked == extra.marked:
        return Outcome(character)
    after = replace(extra, marked=marked)
    return Outcome(replace(character, extra=after), (ev.BoxesMoved(extra.marked, after),))
