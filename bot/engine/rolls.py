"""A character's rolls: building the pool from the sheet, and applying Fight, Flight and Freeze."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine import limits, panic, secrecy, track
from bot.engine.dice import Die, throw
from bot.engine.errors import RuleError
from bot.engine.events import BuiltPool, Outcome, Source
from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Condition, Question
from bot.engine.terms import Action, Approach, Ask, Response, Side, Tier

_USED_BY = {Action.CLASH: Response.FIGHT, Action.CHASE: Response.FLIGHT}


def build_pool(character: Character, approach: Approach, attempt: Attempt, rules: Rules) -> BuiltPool:
    """Return the dice and threat dice for a roll, each with its source."""
    dice = [Source(character.ratings[approach], approach.label)]
    if attempt.bonus:
        dice.append(Source(attempt.bonus, "bonus"))
    dice += [
        Source(-1, "" if held.is_secret else held.name)
        for held in character.in_force
        if approach in held.penalty_in(rules)
    ]
    threat = [Source(count, box.label) for box, count in track.threat(character, approach.side, rules).items()]
    if attempt.threat:
        threat.append(Source(attempt.threat, "added"))
    if attempt.pursuit:
        threat.append(Source(attempt.pursuit, "the Chase"))
    threat += _disadvantage(character, approach, attempt.action, rules)
    if response := _response_used(character, attempt.action):
        threat.append(Source(rules.responses[response].threat, response.label))
    return BuiltPool(tuple(dice), tuple(threat))


def roll(
    character: Character, approach: Approach, attempt: Attempt, rules: Rules, die: Die, *, capped: bool = False
) -> Outcome:
    """Roll for a character, using up any pending Fight or Flight that applies.

    A pool with too many dice raises `LimitError`. For a roll that nobody can adjust, pass `capped` to trim the pool.
    """
    if attempt.action is Action.REACTION and character.waiting(Ask.FREEZE):
        raise RuleError(f"{character.name} froze, and gets no Reaction until the GM has acted.")
    response = _response_used(character, attempt.action)
    if response is Response.FIGHT and approach not in (worst := panic.worst_physical(character)):
        raise RuleError(
            f"{character.name} chose Fight, so this Clash must use their worst physical approach: "
            f"{listed((each.label for each in worst), 'or')}."
        )
    built = build_pool(character, approach, attempt, rules)
    if capped:
        built = BuiltPool(_within_limit(built.dice), _within_limit(built.threat))
    open_ = (held for held in character.conditions if not held.is_secret)
    reminders = tuple(held for held in open_ if _bears_on(held, approach, attempt.action, rules))
    if response:
        character = panic.end(character, response).character
    return Outcome(character, (ev.Rolled(approach, attempt, built, throw(built.pool, die), reminders),))


def bearing_on(character: Character, side: Side | None, rules: Rules) -> tuple[Condition, ...]:
    """Return the public conditions to show beside a /dice roll. If `side` is given, return only those affecting it."""
    seen = (each for each in character.conditions if secrecy.of_condition(character, each).is_public)
    in_play = (each for each in seen if each.tier is not Tier.PERMANENT and (rules.has_track or not each.box))
    return tuple(each for each in in_play if side is None or side in each.sides_in(rules))


def called_roll(character: Character, approach: Approach, attempt: Attempt, rules: Rules, die: Die) -> Outcome:
    """Make a roll that the GM called for. Freeze botches it, unless it is a Clash and a Fight is also pending."""
    if character.waiting(Ask.FREEZE) and _response_used(character, attempt.action) is not Response.FIGHT:
        return botch(character, approach, attempt)
    return roll(character, approach, attempt, rules, die, capped=True)


def answer_call(
    character: Character, call: Question, approach: Approach, attempt: Attempt, rules: Rules, die: Die
) -> Outcome:
    """Roll to answer a GM's call. If the character froze after the call, roll normally and leave them frozen."""
    if panic.came_before_freeze(character, call):
        return roll(character.without_question(call), approach, attempt, rules, die, capped=True)
    return called_roll(character.without_question(call), approach, attempt, rules, die)


def call_met(character: Character, approach: Approach, action: Action | None) -> Question | None:
    """Return the oldest pending call that this roll would answer. An `action` of None matches any action type."""
    calls = (q for q in character.questions if q.ask is Ask.CALL and not _must_wait(character, q))
    return next((q for q in calls if q.approach in (None, approach) and action in (None, q.attempt.action)), None)


def meet_call(
    character: Character, call: Question, approach: Approach, attempt: Attempt, rules: Rules, die: Die
) -> Outcome:
    """Answer a call with a roll that the player started themselves, using the higher of the two threats."""
    asked = call.attempt
    joined = replace(attempt, action=asked.action, threat=max(attempt.threat, asked.threat))
    said = ev.SaidOpenly(f"It answers the call{f' “{call.note}”' if call.note else ''}.")
    return answer_call(character, call, approach, joined, rules, die).noting(said)


def botch(character: Character, approach: Approach | None, attempt: Attempt) -> Outcome:
    """Botch a frozen character's roll without rolling dice, and end the Freeze."""
    return panic.after_gm_action(Outcome(character, (ev.BotchedByFreeze(approach, attempt),)))


def _must_wait(character: Character, call: Question) -> bool:
    """Return True if the call is for a Reaction and the character froze after it. It waits until the Freeze ends."""
    return call.attempt.action is Action.REACTION and panic.came_before_freeze(character, call)


def _disadvantage(character: Character, approach: Approach, action: Action, rules: Rules) -> list[Source]:
    """Return the threat from the roll's worst disadvantage, if house rules make disadvantages add threat."""
    if not (rules.number("minor_threat") or rules.number("major_threat")):
        return []
    priced = (
        Source(rules.number(f"{held.tier}_threat"), "" if held.is_secret else held.name)
        for held in character.in_force
        if held.tier in (Tier.MINOR, Tier.MAJOR)
        and (entry := held.entry_in(rules))
        and entry.disadvantage
        and entry.bears_on(approach, action)
    )
    worst = max(priced, key=lambda source: source.dice, default=None)
    return [worst] if worst and worst.dice else []


def _within_limit(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    over = sum(source.dice for source in sources) - limits.DICE
    return (*sources, Source(-over, "past the limit")) if over > 0 else sources


def _response_used(character: Character, action: Action) -> Response | None:
    response = _USED_BY.get(action)
    return response if response and character.waiting(Ask(response)) else None


def _bears_on(condition: Condition, approach: Approach, action: Action, rules: Rules) -> bool:
    if entry := condition.entry_in(rules):
        return entry.bears_on(approach, action)
    # A penalty is already listed with the dice. A custom condition without one could affect any roll.
    return not condition.penalty and not condition.box and condition.tier is not Tier.PERMANENT
