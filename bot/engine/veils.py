"""Veiled NPCs: players see who they are and how hurt they look, but none of their numbers."""

from dataclasses import dataclass, fields, replace

from bot.engine import conditions
from bot.engine import events as ev
from bot.engine.events import Outcome
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Extra
from bot.engine.terms import Look, Secret, Tier
from bot.engine.track import STRESS_BOXES


@dataclass(frozen=True, slots=True)
class Glimpse(Character):
    """A veiled NPC's sheet as players see it, with no ratings or marks."""

    look: Look | None = None  # How hurt the NPC looks. None if the Harm track is off.


def look_of(character: Character) -> Look:
    if extra := character.extra:
        is_hurt, is_bad = extra.marked > 0, 2 * extra.marked >= extra.boxes
    else:
        is_hurt, is_bad = bool(character.marks), any(box not in STRESS_BOXES for box in character.marks)
    return Look.DOWN if character.down else Look.BADLY_HURT if is_bad else Look.HURT if is_hurt else Look.UNHURT


def glimpse(character: Character) -> Glimpse:
    extra = character.extra and Extra(1, int(character.down))
    return _as_glimpse(replace(character, ratings={}, marks={}, extra=extra), look_of(character))


def as_played(character: Character, rules: Rules) -> Character:
    """Return the sheet, with the Harm track removed if the campaign does not use it. Never save the result."""
    return character if rules.has_track else without_track(character)


def without_track(character: Character) -> Character:
    """Return the sheet without ratings, marks or Harm track conditions. An extra's plain boxes stay."""
    held = tuple(each for each in character.conditions if not (each.box or each.tier is Tier.PERMANENT))
    bare = replace(character, ratings={}, marks={}, conditions=held)
    return bare if character.extra else _as_glimpse(bare, None)


def _as_glimpse(character: Character, look: Look | None) -> Glimpse:
    return Glimpse(**{each.name: getattr(character, each.name) for each in fields(Character)}, look=look)


def with_result_apart(outcome: Outcome) -> Outcome:
    """For each roll by a veiled NPC who is not hidden, add a public event that gives the result but not the dice."""
    if outcome.character.hidden or not outcome.character.veiled:
        return outcome
    return Outcome(outcome.character, (*filter(None, map(_as_told, outcome.events)), *outcome.events))


def _as_told(event: ev.Event) -> ev.Event | None:
    match event:
        case ev.Rolled():
            shown = tuple(held for held in event.reminders if not held.box)
            return ev.RolledUnseen(event.approach, event.attempt, event.result, shown)
        case ev.BotchedByFreeze():
            return ev.RolledUnseen(event.approach, event.attempt, event.result, ())
        case ev.PoolRolled(throw):
            return ev.RolledUnseen(None, Attempt(), throw.result, ())
        case ev.SumRolled(rolled):
            return ev.TotalUnseen(rolled.total)
    return None


def keep_back(character: Character, rules: Rules) -> Outcome:
    """Hide an NPC's clocks, and make its conditions secret where allowed. Used when a hidden NPC becomes veiled."""
    outcome = Outcome(replace(character, clocks=tuple(replace(each, hidden=True) for each in character.clocks)))
    for held in character.conditions:
        if conditions.can_be_secret(held) and not held.is_secret:
            outcome = outcome.then(conditions.set_secrecy, held, Secret.GM, rules)
    return outcome
