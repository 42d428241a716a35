"""Veiled NPCs: the table sees who they are and how hurt they look, and none of their numbers."""

from dataclasses import dataclass, fields, replace

from bot.engine import conditions
from bot.engine import events as ev
from bot.engine.events import Outcome
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Extra
from bot.engine.terms import Look, Secret
from bot.engine.track import STRESS_BOXES


@dataclass(frozen=True, slots=True)
class Glimpse(Character):
    """A sheet with no ratings, track or count of boxes, and in their place one word for how hurt it is."""

    look: Look = Look.UNHURT


def look_of(character: Character) -> Look:
    """Say in a word how hurt a character is."""
    if extra := character.extra:
        is_hurt, is_bad = extra.marked > 0, 2 * extra.marked >= extra.boxes
    else:
        is_hurt, is_bad = bool(character.marks), any(box not in STRESS_BOXES for box in character.marks)
    return Look.DOWN if character.down else Look.BADLY_HURT if is_bad else Look.HURT if is_hurt else Look.UNHURT


def glimpse(character: Character) -> Glimpse:
    """Take the numbers off a sheet."""
    extra = character.extra and Extra(1, int(character.down))
    bare = replace(character, ratings={}, marks={}, extra=extra)
    return Glimpse(**{each.name: getattr(bare, each.name) for each in fields(bare)}, look=look_of(character))


def with_result_apart(outcome: Outcome) -> Outcome:
    """Put before a veiled character's roll what the table is told of it."""
    made = ev.roll_in(outcome.events) if outcome.character.veiled and not outcome.character.hidden else None
    if made is None:
        return outcome
    reminders = made.reminders if isinstance(made, ev.Rolled) else ()
    shown = tuple(held for held in reminders if not held.box)
    return Outcome(
        outcome.character, (ev.RolledUnseen(made.approach, made.attempt, made.result, shown), *outcome.events)
    )


def keep_back(character: Character, rules: Rules) -> Outcome:
    """Make secret what was prepared for a hidden NPC who comes out veiled: its conditions and its clocks."""
    outcome = Outcome(replace(character, clocks=tuple(replace(each, hidden=True) for each in character.clocks)))
    for held in character.conditions:
        if conditions.can_be_secret(held) and not held.is_secret:
            outcome = outcome.then(conditions.set_secrecy, held, Secret.GM, rules)
    return outcome
