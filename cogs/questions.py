"""/pending, and the buttons that answer a question."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import once, pages, presses, redraws, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import answers as answer_forms
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import OwnList, described
from bot.dispatch.router import on_press
from bot.engine.errors import RefusedError
from bot.play import answers, gathered, transfer
from bot.play.gathered import WhichError
from bot.play.lookup import roster
from bot.play.state.records import Key, Shortlist
from bot.play.state.table import Table
from bot.play.views import waiting
from bot.text import questions
from bot.ui import controls
from bot.ui import waiting as waiting_card
from bot.ui.cards import Buttons, Card


def _card_holds(control: controls.CardPress, interaction: Interaction, table: Table) -> bool:
    return not gathered.has_answered_since(table, Key.parse(control.card), control.shown, presses.picked(interaction))


class Questions(commands.Cog):
    @app_commands.command()
    @described(character="Who, if not everyone that you can answer for")
    async def pending(self, interaction: Interaction, character: OwnList | None = None) -> None:
        """See privately what is waiting. A GM can answer, dismiss or nudge any of it."""

        def draw(shortlist: Shortlist, table: Table) -> Card:
            return waiting_card.draw(waiting.page(table, waiting.items(table, Shortlist(), character), shortlist))

        async def work(exchange: Exchange) -> None:
            shortlist = await _shortlist(exchange, character) if character else Shortlist()
            await exchange.show(partial(draw, shortlist), lists_waiting=True)

        await serving.serve(interaction, work)

    @on_press(redraws.question)
    async def _answer(self, control: controls.Answer, exchange: Exchange) -> None:
        await exchange.act(lambda table: answers.answer(table, control.question, control.step, control.choice))

    @on_press(redraws.question)
    async def _describe(self, control: controls.Describe, exchange: Exchange) -> None:
        await exchange.form(partial(answer_forms.describe, control), control)

    @on_press(redraws.question)
    async def _gm_action(self, control: controls.GmAction, exchange: Exchange) -> None:
        await exchange.form(partial(answer_forms.gm_action, control), control)

    @on_press(redraws.shared_card, _card_holds)
    async def _on_a_shared_card(self, control: controls.CardPress, exchange: Exchange) -> None:
        key, picked = Key.parse(control.card), presses.picked(exchange.interaction)
        if control.choice not in (questions.DESCRIBE, *questions.GM_ACTIONS):
            await exchange.act_for_whom(lambda table: gathered.press(table, key, control.choice, picked), control)
            return
        try:
            question = (await exchange.view(lambda table: gathered.prompt_for(table, key, picked))).question
        except WhichError as which:
            await exchange.ask_which(which, control)
            return
        if control.choice == questions.DESCRIBE:
            describe = controls.Describe(control.campaign, question.id, question.step)
            await exchange.open_form(partial(answer_forms.describe, describe), describe)
        else:
            act = controls.GmAction(control.campaign, question.id, control.choice)
            await exchange.open_form(partial(answer_forms.gm_action, act), act)

    @on_press()
    async def _more_of_a_card(self, control: controls.CardPage, exchange: Exchange) -> None:
        key = Key.parse(control.card)
        await exchange.show(lambda table: pages.live_card_of(table, key, private=True, number=control.number))

    @on_press()
    async def _waiting_for(self, control: controls.WaitingFor, exchange: Exchange) -> None:
        def draw(table: Table) -> Card:
            return pages.what_waits(table, Shortlist("character", roster.controlled(table, control.character).id))

        await exchange.show(draw, lists_waiting=True)

    @on_press()
    async def _turn_the_list(self, control: controls.WaitingPage, exchange: Exchange) -> None:
        draw = redraws.waiting_list(control.shortlist, presses.picked(exchange.interaction) or 0, control.number)
        await exchange.send([], await exchange.view(draw))

    @on_press(lambda control, _: redraws.waiting_list(control.shortlist, control.item))
    async def _nudge(self, control: controls.Nudge, exchange: Exchange) -> None:
        await exchange.post(lambda table: [pages.live_card_of(table, waiting.to_nudge(table, control.item))])

    @on_press()
    async def _cancel(self, control: controls.Cancel, exchange: Exchange) -> None:
        if message := exchange.interaction.message:
            beside = presses.custom_ids(exchange.interaction)
            await exchange.view(lambda table: once.require_unconfirmed(table, message.id, beside))
            exchange.interaction.client.cancelled.append(message.id)
        if control.upload:
            await exchange.interaction.client.game.tend(
                lambda db: transfer.let_go(db, control.campaign, control.upload)
            )
        await exchange.send([], Buttons(content="Cancelled. Nothing changed."))


async def _shortlist(exchange: Exchange, named: str) -> Shortlist:
    """Return a Shortlist of the named characters, or an unfiltered Shortlist if the selection cannot be saved."""
    campaign, (shortlist, selection) = await exchange.view(lambda table: (table.id, waiting.shortlist_of(table, named)))
    try:
        if selection:
            await exchange.interaction.client.game.tend(lambda db: waiting.keep(db, campaign, selection))
    except RefusedError:
        return Shortlist()
    return shortlist
