"""Draws a question with the buttons that answer it."""

from collections.abc import Callable, Sequence

from discord import ButtonStyle

from bot.play.state.report import Prompt
from bot.text import questions
from bot.ui import cards, controls
from bot.ui.cards import Card, Item


def draw(campaign: int, prompt: Prompt, shortlist: str = controls.NO_LIST) -> Card:
    """Draw one character's question, for its own card or a /pending list. The card's `to` is left unset."""
    question, guide = prompt.question, prompt.kind.guide(prompt)

    def control(choice: str) -> controls.Control:
        if choice == questions.DESCRIBE:
            return controls.Describe(campaign, question.id, question.step, shortlist)
        if choice in questions.GM_ACTIONS:
            return controls.GmAction(campaign, question.id, choice, shortlist)
        return controls.Answer(campaign, question.id, question.step, choice, shortlist)

    late = "That scene is over, so the answer changes no roll." if question.late else None
    embed = cards.embed("", guide, cards.WARNING, late) if guide else None
    return Card(prompt.kind.to_one(prompt), embed, buttons([prompt], control))


def buttons(asked: Sequence[Prompt], control: Callable[[str], controls.Control]) -> list[Item]:
    """Make one button for each distinct choice in the prompts. `control` makes the control for a choice's value."""
    choices = {choice.value: choice for prompt in asked for choice in prompt.kind.choices(prompt)}
    return [
        cards.button(label, control(value), ButtonStyle[style], row) for label, value, style, row in choices.values()
    ]
