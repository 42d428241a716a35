"""Panic and its responses: Fight, Flight and Freeze."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition, Question
from bot.engine.terms import Approach, Ask, Response, Side, Tier


def ask(character: Character) -> Outcome:
    """Ask the player to pick Fight, Flight or Freeze, without marking a box."""
    if character.extra:
        raise RuleError(f"{character.name} is an extra, and does not panic.")
    return Outcome(character.asked(Question(Ask.PANIC)))


def respond(character: Character, question: Question, response: Response) -> Outcome:
    """Answer a panic. The response waits on the sheet until it is used, unless the panic's scene is already over."""
    character = character.without_question(question)
    waiting = character.waiting(Ask(response))
    repeated = waiting is not None
    if not question.late and not repeated:
        character = character.with_question(Question(Ask(response)))
    elif waiting and waiting.step and not question.late:  # The earlier Flight had a Chase. Offer a new one.
        character = character.without_question(waiting).with_question(replace(waiting, step=0))
    return Outcome(character, (ev.Responded(response, question.late, repeated),))


def end(character: Character, response: Response) -> Outcome:
    waiting = character.waiting(Ask(response))
    if waiting is None:
        return Outcome(character)
    return Outcome(character.without_question(waiting), (ev.ResponseEnded(response),))


def came_before_freeze(character: Character, question: Question) -> bool:
    """Return True if the character is frozen, and the question was asked before they froze."""
    freeze = character.waiting(Ask.FREEZE)
    return freeze is not None and question in character.questions[: character.questions.index(freeze)]


def after_gm_action(outcome: Outcome) -> Outcome:
    """Return `outcome` with the character's Freeze ended, if they had one."""
    return outcome.then(end, Response.FREEZE)


def after_gm_change(before: Character, outcome: Outcome, rules: Rules) -> Outcome:
    """End a Freeze if the GM's change counts as a GM Action: a new mark, or a new or worse condition.

    Adding or changing a secret condition does not count.
    """
    if any(event.condition.is_secret for event in ev.only(ev.ConditionEvent, outcome.events)):
        return outcome
    added = [event.condition for event in outcome.events if isinstance(event, ev.Gained | ev.Renewed)]
    is_eased = ev.only(ev.Lost, outcome.events) and all(new.tier is Tier.MINOR for new in added)
    edits = ((before.condition(each.condition.id), each.condition) for each in ev.only(ev.Edited, outcome.events))
    is_worse = any(old and _is_worse(old, new, rules) for old, new in edits)
    is_action = bool(added and not is_eased) or is_worse or any(isinstance(e, ev.Marked) for e in outcome.events)
    return after_gm_action(outcome) if is_action else outcome


def _is_worse(old: Condition, new: Condition, rules: Rules) -> bool:
    costs_more = not set(new.penalty_in(rules)) <= set(old.penalty_in(rules))
    return costs_more or new.level > old.level or (new.tier is Tier.MAJOR and old.tier is not Tier.MAJOR)


def worst_physical(character: Character) -> list[Approach]:
    """Return the lowest-rated physical approaches (several on a tie), one of which Fight must use."""
    lowest = min(character.ratings[approach] for approach in Side.PHYSICAL.approaches)
    return [approach for approach in Side.PHYSICAL.approaches if character.ratings[approach] == lowest]
