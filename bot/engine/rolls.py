"""A character's roll: the pool that the sheet makes, and what a waiting response does to it."""

from bot.engine import events as ev
from bot.engine import panic, track
from bot.engine.dice import Die, throw
from bot.engine.errors import RuleError
from bot.engine.events import BuiltPool, Outcome, Source
from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Condition
from bot.engine.terms import Action, Approach, Ask, Response, Tier

_USED_BY = {Action.CLASH: Response.FIGHT, Action.CHASE: Response.FLIGHT}


def build_pool(character: Character, approach: Approach, attempt: Attempt, rules: Rules) -> BuiltPool:
    """Work out the dice and the threat dice, and where each comes from."""
    dice = [Source(character.ratings[approach], approach.label)]
    if attempt.bonus:
        dice.append(Source(attempt.bonus, "bonus"))
    dice += [Source(-1, held.label()) for held in character.conditions if approach in held.penalty_in(rules)]
    threat = [Source(count, box.label) for box, count in track.threat(character, approach.side, rules).items()]
    if attempt.threat:
        threat.append(Source(attempt.threat, "added"))
    if response := _response_used(character, attempt.action):
        threat.append(Source(rules.responses[response].threat, response.label))
    return BuiltPool(tuple(dice), tuple(threat))


def roll(character: Character, approach: Approach, attempt: Attempt, rules: Rules, die: Die) -> Outcome:
    """Make a roll of the character's own. It uses up a waiting Fight or Flight that applies to it."""
    if attempt.action is Action.REACTION and character.waiting(Ask.FREEZE):
        raise RuleError(f"{character.name} froze, and gets no Reaction until the GM has acted.")
    response = _response_used(character, attempt.action)
    if response is Response.FIGHT and approach not in (worst := panic.worst_physical(character)):
        raise RuleError(
            f"{character.name} chose Fight, so this Clash must use their worst physical approach: "
            f"{listed((each.label for each in worst), 'or')}."
        )
    built = build_pool(character, approach, attempt, rules)
    reminders = tuple(held for held in character.conditions if _bears_on(held, approach, attempt.action, rules))
    if response:
        character = panic.end(character, response).character
    return Outcome(character, (ev.Rolled(approach, attempt, built, throw(built.pool, die), reminders),))


def called_roll(character: Character, approach: Approach, attempt: Attempt, rules: Rules, die: Die) -> Outcome:
    """Make a roll that the GM called for, which a frozen character botches."""
    if character.waiting(Ask.FREEZE):
        return botch(character, approach, attempt)
    return roll(character, approach, attempt, rules, die)


def botch(character: Character, approach: Approach | None, attempt: Attempt) -> Outcome:
    """Botch a frozen character's roll with no dice thrown, which ends the Freeze."""
    return Outcome(character, (ev.BotchedByFreeze(approach, attempt),)).then(panic.end, Response.FREEZE)


def _response_used(character: Character, action: Action) -> Response | None:
    response = _USED_BY.get(action)
    return response if response and character.waiting(Ask(response)) else None


def _bears_on(condition: Condition, approach: Approach, action: Action, rules: Rules) -> bool:
    if entry := condition.entry_in(rules):
        return entry.bears_on(approach, action)
    # A penalty already shows among the dice. A made-up condition with none might bear on anything.
    return not condition.penalty and not condition.box and condition.tier is not Tier.PERMANENT
