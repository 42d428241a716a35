"""Presses that answer a question."""

from dataclasses import replace

from bot.engine.terms import Approach
from bot.play import answers, calls
from bot.play.report import Report
from bot.store.history import Kind
from bot.ui import calls as call_cards
from bot.ui import controls, forms, offers, presses, prompts, summaries
from bot.ui.cards import Card
from bot.ui.desk import Exchange
from bot.ui.text import escape
from cogs.presses.router import handle


@handle.register
async def _answer(control: controls.Answer, exchange: Exchange) -> None:
    report = await exchange.act(lambda table: answers.answer(table, control.question, control.step, control.choice))
    await _show_answer(exchange, report, control.question)


@handle.register
async def _describe(control: controls.Describe, exchange: Exchange) -> None:
    if not presses.is_form(exchange.interaction):
        prompt, is_gm = await exchange.read(
            lambda table: (answers.open_question(table, control.question, control.step), table.is_gm)
        )
        await exchange.replier.open_form(forms.describe(prompt, control, is_gm=is_gm))
        return
    values = presses.filled_in(exchange.interaction)
    description = answers.Description(
        values.get("note", ""),
        forms.term(values, "approach", Approach),
        forms.number(values, "track"),
        values.get("mark"),
    )
    report = await exchange.act(lambda table: answers.describe(table, control.question, control.step, description))
    await _show_answer(exchange, report, control.question)


@handle.register
async def _roll_when_called(control: controls.CallRoll, exchange: Exchange) -> None:
    report = await exchange.act(lambda table: calls.roll(table, control.call, control.group, control.approach))
    cards = [
        Card(escape(f"{part.character.name} · {part.lines[0]}"), items=items)
        for part in report.parts.values()
        if (items := list(offers.harm(report, part, "")))
    ]
    await exchange.send(cards, call_cards.redraw(report.gatherings[0]))


async def _show_answer(exchange: Exchange, report: Report, question: int) -> None:
    """Turn the prompt into its answer, or into its next step. A roll goes to the bottom of the channel."""
    cards = summaries.draw(report)
    edit = Card(prompts.answered(report, exchange.interaction.user.display_name), items=[])
    if cards[0].private and not exchange.on_private_message:  # The character has been hidden since.
        edit = Card(items=[])
    elif report.kind is not Kind.ROLL and cards[0].private == exchange.on_private_message:
        first = cards.pop(0)
        edit = replace(edit, embed=first.embed, items=first.items or [])
    for prompt in report.prompts:
        card = exchange.prompt(prompt)
        if prompt.question.id == question and edit.content:
            edit = replace(edit, content=card.content, items=card.items)
        else:
            cards.append(card)
    await exchange.send(cards, edit)
