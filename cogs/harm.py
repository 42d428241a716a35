"""/harm, and the buttons that give or heal harm."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, redraws, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import answers, sheet
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AHarm, OwnList, Points, described
from bot.dispatch.router import on_press
from bot.play import harm, harm_offers
from bot.play.state.kinds import HARM_OFFER
from bot.play.state.listing import Listing
from bot.play.state.records import key_of
from bot.play.state.table import Table
from bot.ui import controls
from bot.ui import harm_offers as offer_card
from bot.ui.cards import Card


def _offer_holds(control: controls.DismissHarm, _: Interaction, table: Table) -> bool:
    offer = table.subjects(HARM_OFFER).get(control.offer)
    return offer is not None and control.shown == controls.of_offer(offer)


def _condition_holds(control: controls.Attend, _: Interaction, table: Table) -> bool:
    character = table.characters.get(control.character)
    held = character and character.condition(control.condition)
    return held is not None and control.shown == key_of(held.name)


class HarmTrack(commands.Cog):
    @app_commands.command(name="harm")
    @described(amount="Points of harm (1)")
    async def take(
        self, interaction: Interaction, type: AHarm, amount: Points = 1, character: OwnList | None = None
    ) -> None:
        """Mark harm on your own character."""
        await serving.act(interaction, lambda table: harm.take(table, character, type, amount))

    @on_press(redraws.offer, _offer_holds)
    async def _apply(self, control: controls.ApplyHarm, exchange: Exchange) -> None:
        def foes_to_pick(table: Table) -> list[Listing] | None:
            return harm_offers.foes(table, control.offer) if harm_offers.needs_target(table, control.offer) else None

        picked = presses.picked(exchange.interaction)
        if picked is None and (foes := await exchange.view(foes_to_pick)) is not None:
            await exchange.ask(offer_card.pick_target(control, foes), control)
        else:
            done = None if picked is None else Card("Done.")  # On /pending, the list replaces the picker.
            await exchange.act(lambda table: harm_offers.apply(table, control.offer, picked), done)

    @on_press(redraws.offer, _offer_holds)
    async def _change(self, control: controls.ChangeHarm, exchange: Exchange) -> None:
        await exchange.form(partial(answers.change_harm, control), control)

    @on_press(redraws.offer, _offer_holds)
    async def _dismiss(self, control: controls.DismissHarm, exchange: Exchange) -> None:
        await exchange.act(lambda table: harm_offers.dismiss(table, control.offer))

    @on_press(holds=_condition_holds)
    async def _attend(self, control: controls.Attend, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.attend, control), control)

    @on_press(redraws.sheet)
    async def _harm_from_sheet(self, control: controls.SheetHarm, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.take_harm, control), control)

    @on_press(redraws.sheet)
    async def _heal_from_sheet(self, control: controls.SheetHeal, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.heal, control), control)
