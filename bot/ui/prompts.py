"""Draws questions, and what they turn into once they are answered."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.engine import conditions, panic, track
from bot.engine.sheet import Question
from bot.engine.terms import Approach, Ask, Box, Response, Tier
from bot.play import answers
from bot.play.report import Prompt, Report, Who
from bot.text import wording
from bot.ui import cards, controls
from bot.ui.cards import Card, Item
from bot.ui.markdown import bold, escape, mention


def draw(prompt: Prompt, who: Who | None, *, dismissible: bool = False) -> Card:
    """Draw a question. It pings the one who has to answer, and is private if it is about a hidden NPC."""
    card = _DRAW[prompt.question.ask](prompt, bold(prompt.character.name))
    card.content = f"{mention(who) if who else 'GM'}, {card.content}"
    card.pings = [who] if who else []
    card.private = prompt.character.hidden
    if dismissible:
        card.items = [*(card.items or ()), _choice(prompt, "Dismiss", answers.DISMISS, ButtonStyle.secondary)]
    return card


def answered(report: Report, choice: str, actor: str) -> str:
    """Say who chose what."""
    [part] = report.parts.values()
    return f"{escape(actor)} chose {bold(choice)} for {bold(part.character.name)}."


def called_for(question: Question) -> str:
    """Say what roll the GM wants."""
    asked = wording.asked(question.approach, question.attempt)
    terms = f"{bold(asked)}{'' if question.approach else ', with any approach'}"
    threat = f", at +{question.attempt.threat}t" if question.attempt.threat else ""
    return f"{terms}{threat}.{_quoted(question.note)}"


def roll_buttons(question: Question, make: Callable[[str, Approach, int | None], Item]) -> list[Item]:
    """Make a called roll's one button, or one for each approach if the player picks."""
    if question.approach:
        return [make("Roll", question.approach, None)]
    return _by_approach(lambda approach, row: make(f"Roll {approach.label}", approach, row))


def _by_approach(make: Callable[[Approach, int], Item]) -> list[Item]:
    """Make a button for each approach, two to a row, which is what fits a phone."""
    return [make(approach, index // 2) for index, approach in enumerate(Approach)]


def _choice(
    prompt: Prompt, label: str, choice: str, style: ButtonStyle = ButtonStyle.primary, row: int | None = None
) -> Item:
    question = prompt.question
    return cards.button(label, controls.Answer(prompt.campaign, question.id, question.step, choice), style, row)


def _quoted(note: str) -> str:
    return f" *“{escape(note)}”*" if note else ""


def _panic(prompt: Prompt, name: str) -> Card:
    question = prompt.question
    happens = f"is {question.box.label}" if question.box else "panics"
    lines = [f"**{response.label}:** {escape(rule.rule)}" for response, rule in prompt.rules.responses.items()]
    late = "That scene is over, so the answer will only be recorded." if question.late else None
    return Card(
        f"{name} {happens}. Fight, Flight or Freeze?",
        cards.embed("", "\n".join(lines), cards.WARNING, late),
        [_choice(prompt, response.label, response) for response in Response],
    )


def _stress(prompt: Prompt, name: str) -> Card:
    points, room = prompt.question.points, track.room_for_stress(prompt.character, prompt.rules)
    waiting = f"{name} has {points} Stress to place."
    if not room:
        return Card(f"{waiting} Fatigue and Fog are both full.", items=[_choice(prompt, "Drop it", Box.FATIGUE)])
    asked = "Fatigue or Fog?" if len(room) > 1 else f"Only {room[0].label} has room."
    each = " Each press places one." if points > 1 and len(room) > 1 else ""
    return Card(f"{waiting} {asked}{each}", items=[_choice(prompt, box.label, box) for box in room])


def _describe(prompt: Prompt, name: str) -> Card:
    question = prompt.question
    lasting = prompt.character.condition(question.condition)
    mark = ", and the permanent mark" if question.mark else ""
    control = controls.Describe(prompt.campaign, question.id, question.step)
    return Card(
        f"describe {name}'s {lasting.name if lasting else 'condition'}{mark}.",
        items=[cards.button("Describe", control, ButtonStyle.primary)],
    )


def _resist(prompt: Prompt, name: str) -> Card:
    blow, threat = prompt.question.blow, prompt.question.attempt.threat
    amount, note = (wording.amount(blow), blow.note) if blow else ("harm", "")
    at = f" at +{threat}t" if threat else ""
    return Card(
        f"{name} faces {amount}.{_quoted(note)} Resist with a Reaction{at}, or take it?",
        items=[
            *_by_approach(lambda approach, row: _choice(prompt, f"Resist: {approach.label}", approach, row=row)),
            _choice(prompt, "Take it", answers.TAKE, ButtonStyle.danger, row=3),
        ],
    )


def _reminder(prompt: Prompt, name: str) -> Card:
    held = prompt.character.condition(prompt.question.condition)
    can_worsen = held is not None and held.tier is not Tier.MAJOR and conditions.has_tiers(held)
    choices = [answers.ESCALATE] * can_worsen + [answers.KEEP, answers.CLEAR]
    return Card(
        f"{name} still has {bold(held.label() if held else 'a condition')}. What becomes of it?",
        items=[_choice(prompt, choice.capitalize(), choice) for choice in choices],
    )


def _call(prompt: Prompt, name: str) -> Card:
    question = prompt.question
    items = roll_buttons(question, lambda label, approach, row: _choice(prompt, label, approach, row=row))
    return Card(f"the GM calls for a roll from {name}: {called_for(question)}", items=items)


def _fight(prompt: Prompt, name: str) -> Card:
    worst = panic.worst_physical(prompt.character)
    return Card(
        f"{name} fights.{' Their worst physical approaches tie, so pick one.' if len(worst) > 1 else ''}",
        items=[_choice(prompt, f"Roll Clash with {approach.label}", approach) for approach in worst],
    )


def _flight(prompt: Prompt, name: str) -> Card:
    return Card(f"{name} is in Flight: their next Chase roll is at +{prompt.rules.responses[Response.FLIGHT].threat}t.")


def _freeze(prompt: Prompt, name: str) -> Card:
    return Card(
        f"{name} freezes, so make a GM Action. If it calls for a roll, Roll botches it. "
        "Harm, a condition or Done also ends the Freeze.",
        items=[
            _choice(prompt, "Roll", answers.ROLL),
            _choice(prompt, "Done", answers.DONE, ButtonStyle.secondary),
        ],
    )


_DRAW: dict[Ask, Callable[[Prompt, str], Card]] = {
    Ask.PANIC: _panic,
    Ask.STRESS: _stress,
    Ask.DESCRIBE: _describe,
    Ask.RESIST: _resist,
    Ask.REMINDER: _reminder,
    Ask.CALL: _call,
    Ask.FIGHT: _fight,
    Ask.FLIGHT: _flight,
    Ask.FREEZE: _freeze,
}
