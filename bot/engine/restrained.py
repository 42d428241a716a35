"""Restrained: its levels, and breaking free."""

from dataclasses import dataclass, replace

from bot.engine import conditions, limits, rolls
from bot.engine import events as ev
from bot.engine.dice import Die
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.rules import CATATONIC, RESTRAINED, Rules
from bot.engine.sheet import Attempt, Character, Condition
from bot.engine.terms import Approach, Spend


@dataclass(frozen=True)
class Struggle:
    spend: Spend = Spend.LOOSEN
    assisted: bool = False
    ignore_injury: bool = False


def level_of(character: Character) -> int:
    return character.restraint.level if character.restraint else 0


def set_level(character: Character, level: int, note: str | None, rules: Rules, threat: int | None = None) -> Outcome:
    """Set the level of Restrained. Level 0 frees the character. Pass None to keep the current `note` or `threat`."""
    limits.within("A level of Restrained", level, 0, len(rules.holds))
    if level == 0:
        return conditions.remove(character, _restraint(character))
    held = character.restraint or _restraint(
        conditions.give(character, RESTRAINED, conditions.Terms(), rules).character
    )
    threat = held.threat if threat is None else limits.within("A hold's threat", threat, 0, limits.DICE)
    held = replace(held, level=level, note=note or held.note, threat=threat)
    return Outcome(character.with_condition(held), (ev.Edited(held) if character.restraint else ev.Gained(held),))


def tighten(character: Character, note: str | None, rules: Rules, threat: int | None = None) -> Outcome:
    if level_of(character) == len(rules.holds):
        raise RuleError(f"{character.name} is already {rules.holds[-1].name}, and Restrained goes no higher.")
    return set_level(character, level_of(character) + 1, note, rules, threat)


def loosen(character: Character, rules: Rules) -> Outcome:
    return set_level(character, _restraint(character).level - 1, None, rules)


def helpless(character: Character, rules: Rules) -> list[str]:
    """Name what keeps a character from acting without the GM's approval: Catatonic, Pinned, or nothing."""
    hold = rules.holds[level - 1] if (level := level_of(character)) else None
    return [CATATONIC] * character.is_catatonic + ([hold.name] if hold and hold.needs_help else [])


def check_struggle(character: Character, struggle: Struggle, rules: Rules) -> None:
    """Raise `RuleError` if the attempt cannot work. Call this before anything is rolled or spent."""
    hold = rules.holds[_restraint(character).level - 1]
    if struggle.spend is Spend.REPOSITION and hold.needs_help and not struggle.assisted:
        raise RuleError(f"{character.name} is {hold.name}, and needs an ally's help to change position.")


def break_free(
    character: Character, impact: int, struggle: Struggle, rules: Rules, by: Character | None = None
) -> Outcome:
    """Subtract the Restrained level from the Impact, and spend any that is left as `struggle.spend` says.

    If an ally makes the attempt, pass them as `by`. Their conditions then adjust the Impact, not the held character's.
    """
    check_struggle(character, struggle, rules)
    level, by = level_of(character), by or character
    terms = [(impact, "Impact")]
    if struggle.assisted:
        terms.append((rules.number("impact_assisted"), "help"))
    if not struggle.ignore_injury:
        named = {held.entry_in(rules) for held in by.conditions if not held.is_secret}
        entries = dict.fromkeys(held.entry_in(rules) for held in by.in_force)
        terms += [(entry.impact, entry.name if entry in named else "") for entry in entries if entry and entry.impact]
    terms.append((-level, rules.holds[level - 1].name))
    left = max(0, sum(amount for amount, _ in terms))
    outcome = Outcome(
        character, (ev.Struggled(tuple(terms), left, struggle.spend, level, _restraint(character).threat),)
    )
    return outcome.then(loosen, rules) if left and struggle.spend is Spend.LOOSEN else outcome


def roll_to_break_free(
    character: Character, approach: Approach, attempt: Attempt, struggle: Struggle, rules: Rules, die: Die
) -> Outcome:
    check_struggle(character, struggle, rules)
    outcome, impact = roll_against(character, character, approach, attempt, rules, die)
    return outcome.then(break_free, impact, struggle, rules)


def roll_against(
    held: Character, roller: Character, approach: Approach, attempt: Attempt, rules: Rules, die: Die
) -> tuple[Outcome, int]:
    """Roll to free the character `held`, with at least the hold's threat. Return the outcome and the roll's Impact."""
    outcome = rolls.roll(
        roller, approach, replace(attempt, threat=max(attempt.threat, _restraint(held).threat)), rules, die
    )
    return outcome, rules.number(f"impact_{ev.only(ev.Rolled, outcome.events)[0].result}")


def _restraint(character: Character) -> Condition:
    if character.restraint is None:
        raise RuleError(f"{character.name} is not Restrained.")
    return character.restraint
