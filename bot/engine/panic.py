"""Fight, Flight and Freeze."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.sheet import Character, Question
from bot.engine.terms import Approach, Ask, Response, Side


def ask(character: Character) -> Outcome:
    """Ask for a response because the story calls for one, with no box marked."""
    if character.extra:
        raise RuleError(f"{character.name} is an extra, and does not panic.")
    return Outcome(character.asked(Question(Ask.PANIC)))


def respond(character: Character, question: Question, response: Response) -> Outcome:
    """Answer a panic. The response then waits to be used, unless its scene is over or it already waits."""
    character = character.without_question(question)
    waiting = character.waiting(Ask(response))
    repeated = waiting is not None
    if not question.late and not repeated:
        character = character.with_question(Question(Ask(response)))
    elif waiting and waiting.step and not question.late:  # That Flight had its Chase, and this one is offered its own.
        character = character.without_question(waiting).with_question(replace(waiting, step=0))
    return Outcome(character, (ev.Responded(response, question.late, repeated),))


def end(character: Character, response: Response) -> Outcome:
    """End a response, if it is waiting."""
    waiting = character.waiting(Ask(response))
    if waiting is None:
        return Outcome(character)
    return Outcome(character.without_question(waiting), (ev.ResponseEnded(response),))


def worst_physical(character: Character) -> list[Approach]:
    """List the approaches that Fight may use: the lowest rated, and all of them on a tie."""
    lowest = min(character.ratings[approach] for approach in Side.PHYSICAL.approaches)
    return [approach for approach in Side.PHYSICAL.approaches if character.ratings[approach] == lowest]
