"""What each kind of question says, and the buttons that answer it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from discord import ButtonStyle

from bot.engine import conditions, panic, track
from bot.engine.sheet import Question
from bot.engine.terms import Approach, Ask, Box, Response, Tier
from bot.play import answers
from bot.play.report import Prompt
from bot.text import wording
from bot.ui import cards, controls
from bot.ui.cards import Card, Item
from bot.ui.markdown import bold, escape


class _Choice(NamedTuple):
    label: str
    value: str
    style: ButtonStyle = ButtonStyle.primary
    row: int | None = None


def draw(prompt: Prompt, *, scope: int = 0) -> Card:
    """Draw one character's question, not yet addressed to anyone. On a list, `scope` is that list's."""
    question = prompt.question

    def control(choice: str) -> controls.Control:
        if choice == answers.DESCRIBE:
            return controls.Describe(prompt.campaign, question.id, question.step, scope)
        if choice in answers.GM_ACTIONS:
            return controls.GmAction(prompt.campaign, question.id, choice, scope)
        return controls.Answer(prompt.campaign, question.id, question.step, choice, scope)

    card = Card(_sentence(prompt), items=buttons([prompt], control), private=prompt.character.hidden)
    if question.ask is Ask.PANIC:
        lines = [f"**{response.label}:** {escape(rule.rule)}" for response, rule in prompt.rules.responses.items()]
        late = "That scene is over, so the answer will only be recorded." if question.late else None
        card.embed = cards.embed("", "\n".join(lines), cards.WARNING, late)
    return card


def buttons(asked: Sequence[Prompt], control: Callable[[str], controls.Control]) -> list[Item]:
    """Make a button for each answer that any of some characters could give."""
    choices = {choice.value: choice for prompt in asked for choice in _choices(prompt)}
    return [cards.button(label, control(value), style, row) for label, value, style, row in choices.values()]


def to_all(asked: Sequence[Prompt]) -> str:
    """Put the same question to several characters."""
    question = asked[0].question
    match question.ask:
        case Ask.PANIC:
            return "Fight, Flight or Freeze?"
        case Ask.STRESS:
            return "place your Stress. Fatigue and Fog each place one point, and All places the rest."
        case Ask.RESIST:
            return f"you face {_harm(question)}"
        case Ask.CALL:
            return f"the GM calls for a roll: {_called_for(question)}"
        case Ask.DESCRIBE:
            return "describe what that has left."
        case _:
            return "these wait for an answer."


def _sentence(prompt: Prompt) -> str:
    question, character, name = prompt.question, prompt.character, bold(prompt.character.name)
    held = character.condition(question.condition)
    match question.ask:
        case Ask.PANIC:
            return f"{name} {f'is {question.box.label}' if question.box else 'panics'}. Fight, Flight or Freeze?"
        case Ask.STRESS:
            return f"{name} has {question.points} Stress to place. {_where_stress_can_go(prompt)}"
        case Ask.DESCRIBE:
            mark = ", and the permanent mark" if question.mark else ""
            return f"describe {name}'s {held.name if held else 'condition'}{mark}."
        case Ask.RESIST:
            return f"{name} faces {_harm(question)}"
        case Ask.REMINDER:
            return f"{name} still has {bold(held.label() if held else 'a condition')}. What becomes of it?"
        case Ask.CALL:
            return f"the GM calls for a roll from {name}: {_called_for(question)}"
        case _:
            return _after_panic(prompt, name)


def _after_panic(prompt: Prompt, name: str) -> str:
    if prompt.question.ask is Ask.FIGHT:
        tied = len(panic.worst_physical(prompt.character)) > 1
        return f"{name} fights.{' Their worst physical approaches tie, so pick one.' if tied else ''}"
    if prompt.question.ask is Ask.FLIGHT:
        return f"{name} is in Flight: their next Chase roll is at +{prompt.rules.responses[Response.FLIGHT].threat}t."
    return f"{name} freezes, so make a GM Action, which ends the Freeze. If it calls for a roll, Roll botches it."


def _choices(prompt: Prompt) -> Iterator[_Choice]:
    question = prompt.question
    match question.ask:
        case Ask.PANIC:
            yield from (_Choice(response.label, response) for response in Response)
        case Ask.STRESS:
            yield from _stress_choices(prompt)
        case Ask.DESCRIBE:
            yield _Choice("Describe", answers.DESCRIBE)
        case Ask.RESIST:
            yield from _by_approach("Resist: ", question.resist_with or tuple(Approach))
            yield _Choice("Take it", answers.TAKE, ButtonStyle.danger, 2)
        case Ask.REMINDER:
            held = prompt.character.condition(question.condition)
            if held and held.tier is not Tier.MAJOR and conditions.has_tiers(held):
                yield _Choice("Escalate", answers.ESCALATE)
            yield from (_Choice("Keep", answers.KEEP), _Choice("Clear", answers.CLEAR))
        case Ask.CALL:
            yield from (
                [_Choice("Roll", question.approach)] if question.approach else _by_approach("Roll ", tuple(Approach))
            )
        case Ask.FIGHT:
            yield from (
                _Choice(f"Roll Clash with {each.label}", each) for each in panic.worst_physical(prompt.character)
            )
        case _:
            yield from _for_the_gm(question)


def _for_the_gm(question: Question) -> Iterator[_Choice]:
    match question.ask:
        case Ask.FLIGHT if not question.step:
            yield from (_Choice("Chase", answers.CHASE), _Choice("No Chase", answers.NO_CHASE, ButtonStyle.secondary))
        case Ask.FREEZE:
            yield from (_Choice(label, task, row=0) for task, label in answers.GM_ACTIONS.items())
            yield from (_Choice("Roll", answers.ROLL, row=1), _Choice("Done", answers.DONE, ButtonStyle.secondary, 1))


def _by_approach(verb: str, approaches: tuple[Approach, ...]) -> Iterator[_Choice]:
    """Give a choice for each approach, two to a row, which is what fits a phone."""
    return (_Choice(verb + approach.label, approach, row=index // 2) for index, approach in enumerate(approaches))


def _stress_choices(prompt: Prompt) -> Iterator[_Choice]:
    room = track.room_for_stress(prompt.character, prompt.rules)
    yield from (_Choice(box.label, box, row=0) for box in room)
    if not room:
        yield _Choice("Drop it", answers.DROP, ButtonStyle.secondary, 0)
    if prompt.question.points > 1:
        yield from (_Choice(f"All {box.label}", answers.ALL + box, ButtonStyle.secondary, 1) for box in room)


def _where_stress_can_go(prompt: Prompt) -> str:
    room: list[Box] = track.room_for_stress(prompt.character, prompt.rules)
    if len(room) > 1:
        return "Fatigue or Fog?" + (" Each places one, and All the rest." if prompt.question.points > 1 else "")
    return f"Only {room[0].label} has room." if room else "Fatigue and Fog are both full."


def _harm(question: Question) -> str:
    blow, threat = question.blow, question.attempt.threat
    amount, note = (wording.amount(blow), blow.note) if blow else ("harm", "")
    return f"{amount}.{_quoted(note)} Resist with a Reaction{f' at +{threat}t' if threat else ''}, or take it?"


def _called_for(question: Question) -> str:
    attempt = question.attempt
    terms = [bold(wording.asked(question.approach, attempt))]
    if not question.approach:
        terms.append("with any approach")
    if added := [f"{number:+}{unit}" for number, unit in ((attempt.bonus, "d"), (attempt.threat, "t")) if number]:
        terms.append(f"at {' '.join(added)}")
    return f"{', '.join(terms)}.{_quoted(question.note)}"


def _quoted(note: str) -> str:
    return f" *“{escape(note)}”*" if note else ""
