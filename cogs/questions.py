"""/pending, and the buttons that answer a question."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving, tasks
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import OwnList, described
from bot.dispatch.router import on_press
from bot.engine.errors import RefusedError
from bot.engine.sheet import Character
from bot.engine.terms import Approach, Ask
from bot.play import answers, gathered, waiting
from bot.play.card_keys import Key
from bot.play.errors import StaleError, WhichError
from bot.play.kinds import Selection
from bot.play.live import key_of_question
from bot.play.table import Table
from bot.ui import controls, forms, live, pickers, replies
from bot.ui import waiting as waiting_card
from bot.ui.cards import Card
from bot.ui.tasks import PickFirst, of_a_freeze


class Questions(commands.Cog):
    """What waits for a player or a GM."""

    @app_commands.command()
    @described(character="Who, if not everyone that you can answer for")
    async def pending(self, interaction: Interaction, character: OwnList | None = None) -> None:
        """See what is waiting. A GM can answer, dismiss or nudge any of it."""

        def draw(table: Table) -> tuple[int, list[Card], Selection | None]:
            found = waiting.items(table, named=character)
            keys = dict.fromkeys(item.key for item in found)
            if table.is_gm or not 0 < len(keys) <= replies.MOST_PUBLIC:
                scope, selection = waiting.scope_of(table, character if found else None)
                return table.id, [waiting_card.draw(waiting.page(table, found, scope))], selection
            cards = [live.draw(table, key) for key in keys]
            own = [replace(card, pings=[who for who in card.pings if who.id == table.caller.user]) for card in cards]
            return table.id, own, None

        def unkept(table: Table) -> Card:
            """Draw the list where nothing can be saved. It shows everyone after a press."""
            return waiting_card.draw(waiting.page(table, waiting.items(table, named=character), waiting.EVERYTHING))

        async def work(exchange: Exchange) -> None:
            campaign, cards, selection = await exchange.draw(draw)
            if selection:
                try:
                    await exchange.client.game.tend(lambda db: waiting.keep(db, campaign, selection))
                except RefusedError:
                    cards = [await exchange.draw(unkept)]
            await exchange.send(cards)

        await serving.serve(interaction, work)

    @on_press
    async def _answer(self, control: controls.Answer, exchange: Exchange) -> None:
        key = await _locate(control, exchange)
        await exchange.report(
            lambda table: answers.answer(table, control.question, control.step, control.choice), shown_on=key
        )

    @on_press
    async def _describe(self, control: controls.Describe, exchange: Exchange) -> None:
        key = await _locate(control, exchange)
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
        await exchange.report(
            lambda table: answers.describe(table, control.question, control.step, description), shown_on=key
        )

    @on_press
    async def _gm_action(self, control: controls.GmAction, exchange: Exchange) -> None:
        if control.task not in answers.GM_ACTIONS:
            raise StaleError
        key = await _locate(control, exchange)
        if not presses.is_form(exchange.interaction):
            await _ask_gm_action(control, exchange, presses.picked_value(exchange.interaction))
            return
        values = presses.filled_in(exchange.interaction)

        def use_case(table: Table) -> None:
            def act(character: Character) -> None:
                tasks.DO[control.task](table, {**values, "who": str(character.id)})

            answers.gm_action(table, control.question, answers.GM_ACTIONS[control.task], act)

        await exchange.report(use_case, shown_on=key)

    @on_press
    async def _on_a_shared_card(self, control: controls.CardPress, exchange: Exchange) -> None:
        await _press(control, exchange)

    @on_press
    async def _on_an_old_call(self, control: controls.CallRoll, exchange: Exchange) -> None:
        await _press(controls.CardPress(control.campaign, str(Key(Ask.CALL, control.call)), control.approach), exchange)

    @on_press
    async def _more_of_a_card(self, control: controls.CardPage, exchange: Exchange) -> None:
        card = await exchange.view(
            lambda table: live.draw(table, Key.parse(control.card), private=True, number=control.number)
        )
        await exchange.send([replace(card, pings=())])

    @on_press
    async def _turn_the_list(self, control: controls.WaitingPage, exchange: Exchange) -> None:
        await exchange.draw(lambda _table: None)  # Refuses an outsider, which a redraw would do in silence.
        exchange.is_on_list(control.scope, chosen=presses.picked(exchange.interaction) or 0, number=control.number)
        await exchange.send([])

    @on_press
    async def _nudge(self, control: controls.Nudge, exchange: Exchange) -> None:
        exchange.is_on_list(control.scope, chosen=control.item)
        await exchange.send(
            [await exchange.draw(lambda table: live.draw(table, waiting.to_nudge(table, control.item)))]
        )

    @on_press
    async def _cancel(self, control: controls.Cancel, exchange: Exchange) -> None:
        await exchange.send([], Card("Cancelled. Nothing changed.", items=[]))


async def _ask_gm_action(control: controls.GmAction, exchange: Exchange, picked: str | None = None) -> None:
    prompt, opening = await exchange.view(
        lambda table: (answers.open_question(table, control.question, 0), of_a_freeze(table, control.task, picked))
    )
    if isinstance(opening, PickFirst):
        await exchange.ask(pickers.ask(opening.question, control, opening.options), control)
        return
    title = f"{answers.GM_ACTIONS[control.task]}: {prompt.character.name}'s Freeze"
    await exchange.replier.open_form(forms.form(title, control, opening))


async def _locate(control: controls.Answer | controls.Describe | controls.GmAction, exchange: Exchange) -> Key | None:
    """Find the card that a question is on, and say what was pressed: that card, or a private list."""
    key = await exchange.view(lambda table: key_of_question(table, control.question))
    if exchange.on_private_message:
        exchange.is_on_list(control.scope or waiting.EVERYTHING, chosen=control.question)
    elif key:
        exchange.is_on(key)
    return key


async def _press(control: controls.CardPress, exchange: Exchange) -> None:
    key, picked = Key.parse(control.card), presses.picked(exchange.interaction)
    if not exchange.on_private_message:
        exchange.is_on(key)
    try:
        if control.choice == answers.DESCRIBE:
            prompt, is_gm = await exchange.view(lambda table: (gathered.prompt_for(table, key, picked), table.is_gm))
            opens = controls.Describe(control.campaign, prompt.question.id, prompt.question.step)
            await exchange.replier.open_form(forms.describe(prompt, opens, is_gm=is_gm))
        elif control.choice in answers.GM_ACTIONS:
            prompt = await exchange.view(lambda table: gathered.prompt_for(table, key, picked))
            await _ask_gm_action(controls.GmAction(control.campaign, prompt.question.id, control.choice), exchange)
        else:
            done = Card("Done.", whole=True) if exchange.on_private_message else None
            await exchange.report(lambda table: gathered.press(table, key, control.choice, picked), done, shown_on=key)
    except WhichError as which:
        await exchange.ask(
            pickers.ask(str(which), control, [pickers.option_for(each) for each in which.among]), control
        )
