"""Downtime: granting actions, and spending them on Rest, Recover or "Something else"."""

from dataclasses import replace

from bot.engine import conditions, limits, secrecy, track, veils
from bot.engine import events as ev
from bot.engine.audience import GMS
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.names import counted
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Box, Tier

REST, ELSE, DONE = "rest", "else", "done"
RECOVERABLE = (Box.EXHAUSTED, Box.PANICKED)


def grant(character: Character, actions: int) -> Outcome:
    """Set the character's Downtime actions, replacing any left over."""
    return Outcome(replace(character, actions=actions), (ev.ActionsLeft(actions),))


def close(character: Character) -> Outcome:
    """End the character's Downtime, discarding unspent actions."""
    said = ev.SaidOpenly(f"Downtime closes with {counted(character.actions, 'action')} unspent.")
    lost = (said,) if character.actions else ()
    return Outcome(replace(character, actions=0, rested=False), lost)


def lapse(character: Character) -> Outcome:
    """Discard unspent actions early, as on joining a Chase. Unlike `close`, leave the `rested` flag as it is."""
    said = ev.SaidOpenly(f"{counted(character.actions, 'Downtime action')} unspent, and now gone.")
    return Outcome(replace(character, actions=0), (said,)) if character.actions else Outcome(character)


def rest(character: Character, fatigue: int | None, rules: Rules) -> Outcome:
    """Spend actions on a Rest, which ticks every project track and clears some marks of Fatigue and Fog.

    `fatigue` is how many of those marks come off Fatigue. If it is None, each comes off whichever box has more.
    """
    left = _actions_after(character, "Rest", rules.number("rest_cost"))
    played = veils.as_played(character, rules)
    from_fatigue, from_fog = _split(played, fatigue, rules.number("rest_clears")) if played.marks else (0, 0)
    outcome = track.clear(character, Box.FATIGUE, from_fatigue).then(track.clear, Box.FOG, from_fog)
    for held in played.conditions:
        if held.track:
            outcome = outcome.then(conditions.tick, held, rules.number("rest_ticks"))
    outcome = outcome.noting(*map(ev.NeedsCare, needing_rest(outcome.character)))
    is_unseen = character.hidden or character.veiled  # For anyone else, a Rest that only ticks a secret would leak it.
    known = (event for event in outcome.events if is_unseen or secrecy.of_event(character, event) != GMS)
    if not any(known):
        raise RuleError(f"A Rest would clear nothing and tick nothing for {character.name}, so no action was spent.")
    return Outcome(replace(outcome.character, rested=True), outcome.events).then(grant, left)


def needing_rest(character: Character) -> list[Condition]:
    """Return the conditions that the GM may clear after a Rest: every Major that is not secret, except Restrained."""
    return [held for held in character.conditions if held.tier is Tier.MAJOR and not (held.level or held.is_secret)]


def something_else(character: Character) -> Outcome:
    return grant(character, _actions_after(character, "That", 1))


def spend(character: Character, choice: str, rules: Rules) -> Outcome:
    return rest(character, None, rules) if choice == REST else recover(character, Box(choice), rules)


def recover(character: Character, box: Box, rules: Rules) -> Outcome:
    """Spend actions to clear Exhausted or Panicked."""
    if box not in RECOVERABLE:
        raise RuleError(f"Recover clears Exhausted or Panicked. {box.label} takes Rest.")
    if not character.marked(box):
        raise RuleError(f"{character.name}'s {box.label} box is not marked, so there is nothing to recover from.")
    left = _actions_after(character, f"Recovering from {box.label}", rules.number(f"recover_{box}"))
    return track.clear(character, box).then(grant, left)


def _actions_after(character: Character, what: str, cost: int) -> int:
    if not character.actions:
        raise RuleError(f"{character.name} has no Downtime actions left. The GM gives them with /gm downtime.")
    if character.actions < cost:
        raise RuleError(f"{what} takes {counted(cost, 'action')}, and {character.name} has {character.actions}.")
    return character.actions - cost


def _split(character: Character, share: int | None, points: int) -> tuple[int, int]:
    fatigue, fog = character.marked(Box.FATIGUE), character.marked(Box.FOG)
    if share is not None:
        share = min(limits.within("The Fatigue that a Rest clears", share, 0, points), fatigue)
        return share, points - share
    from_fatigue = from_fog = 0
    for _ in range(points):
        if fatigue - from_fatigue >= fog - from_fog:
            from_fatigue += 1
        else:
            from_fog += 1
    return from_fatigue, from_fog
