"""/pending, and the buttons that answer a question."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import (
    OwnList,
    described,
)
from bot.dispatch.router import on_press
from bot.engine import events as ev
from bot.engine.terms import Approach
from bot.play import (
    answers,
)
from bot.play.report import Answered, Report
from bot.ui import (
    controls,
    forms,
    prompts,
    summaries,
)
from bot.ui.cards import Card, notice

MOST_REPOSTED = 25


class Questions(commands.Cog):
    """What waits for a player or a GM."""

    @app_commands.command()
    @described(character="Who, if not everyone that you can answer for")
    async def pending(self, interaction: Interaction, character: OwnList | None = None) -> None:
        """Post unanswered questions again. A GM can answer or dismiss any of them."""

        async def work(exchange: Exchange) -> None:
            waiting, report = await exchange.view(lambda table: (answers.pending(table, character), table.report))
            cards = [exchange.prompt(prompt, dismissible=report.for_gm) for prompt in waiting[:MOST_REPOSTED]]
            if len(waiting) > MOST_REPOSTED:
                cards.append(
                    notice(f"{len(waiting) - MOST_REPOSTED} more wait behind these. Answer some, or name a character.")
                )
            await exchange.send(cards or [notice("Nothing is waiting for you.")])

        await serving.serve(interaction, work)

    @on_press
    async def _answer(self, control: controls.Answer, exchange: Exchange) -> None:
        report = await exchange.act(lambda table: answers.answer(table, control.question, control.step, control.choice))
        await _show_answer(exchange, report, control.question)

    @on_press
    async def _describe(self, control: controls.Describe, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            prompt, is_gm = await exchange.view(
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
            no_penalty=values.get("approach") == forms.NO_APPROACH,
        )
        report = await exchange.act(lambda table: answers.describe(table, control.question, control.step, description))
        await _show_answer(exchange, report, control.question)

    @on_press
    async def _cancel(self, control: controls.Cancel, exchange: Exchange) -> None:
        await exchange.send([], Card("Cancelled. Nothing changed.", items=[]))


async def _show_answer(exchange: Exchange, report: Report, question: int) -> None:
    """Turn the prompt into its answer, or into its next step. A roll goes to the bottom of the channel."""
    cards = summaries.draw(report)
    choice = report.result.choice if isinstance(report.result, Answered) else ""
    rolled = any(ev.roll_in(part.events) for part in report.parts.values())
    edit = Card(prompts.answered(report, choice, exchange.interaction.user.display_name), items=[])
    if cards[0].private and not exchange.on_private_message:  # The character has been hidden since.
        edit = Card(items=[])
    elif not rolled and cards[0].private == exchange.on_private_message:
        first = cards.pop(0)
        edit = replace(edit, embed=first.embed, items=first.items or [])
    for prompt in report.prompts:
        card = exchange.prompt(prompt)
        if prompt.question.id == question and edit.content:
            edit = replace(edit, content=card.content, items=card.items)
        else:
            cards.append(card)
    await exchange.send(cards, edit)


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(Questions())
