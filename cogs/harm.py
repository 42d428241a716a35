"""/harm, and the buttons that give or heal harm."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AHarm, OwnList, Points, described
from bot.dispatch.router import on_press
from bot.engine.sheet import Blow
from bot.engine.terms import Box, Harm
from bot.play import harm, harm_offers, roster, views
from bot.play.card_keys import OFFER, HarmOffer, Key
from bot.play.errors import StaleError
from bot.play.listing import Listing
from bot.play.table import Table
from bot.ui import (
    controls,
    forms,
    summary_buttons,
)
from bot.ui import harm_offers as offer_card
from bot.ui.cards import Card


class HarmTrack(commands.Cog):
    """Marking and clearing the Harm track."""

    @app_commands.command(name="harm")
    @described(amount="Points of harm (1)")
    async def take(
        self, interaction: Interaction, type: AHarm, amount: Points = 1, character: OwnList | None = None
    ) -> None:
        """Mark harm on your own character."""
        await serving.act(interaction, lambda table: harm.take(table, character, type, amount))

    @on_press
    async def _apply(self, control: controls.ApplyHarm, exchange: Exchange) -> None:
        key, picked = Key(OFFER, control.offer), presses.picked(exchange.interaction)
        if picked is None:
            _locate(control, exchange)
            asks, foes = await exchange.view(
                lambda table: (harm_offers.needs_target(table, control.offer), harm_offers.foes(table, control.offer))
            )
            if asks:
                await exchange.ask(offer_card.pick_target(control, foes), control)
                return
        done = None if picked is None else Card("Done.", whole=True)
        await exchange.report(lambda table: harm_offers.apply(table, control.offer, picked), done, shown_on=key)

    @on_press
    async def _change(self, control: controls.ChangeHarm, exchange: Exchange) -> None:
        _locate(control, exchange)

        def ask(table: Table) -> tuple[HarmOffer, Listing, list[Listing]]:
            offer = harm_offers.opened(table, control.offer)
            return offer, table.index[offer.roller], harm_offers.foes(table, control.offer)

        def change(table: Table) -> None:
            offer = harm_offers.opened(table, control.offer)
            harm_offers.change(table, offer.id, *offer_card.changed(offer, presses.filled_in(exchange.interaction)))

        if presses.is_form(exchange.interaction):
            await exchange.act(change)
            await exchange.send([])
        else:
            await exchange.replier.open_form(offer_card.form(*await exchange.view(ask), control))

    @on_press
    async def _dismiss(self, control: controls.DismissHarm, exchange: Exchange) -> None:
        _locate(control, exchange)
        key = Key(OFFER, control.offer)
        await exchange.report(lambda table: harm_offers.dismiss(table, control.offer), shown_on=key)

    @on_press
    async def _attend(self, control: controls.Attend, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            [character] = await exchange.view(lambda table: roster.for_gm(table, control.character))
            if character.condition(control.condition) is None:
                raise StaleError
            await exchange.replier.open_form(forms.harm(character, control))
            return
        values = presses.filled_in(exchange.interaction)
        blow = Blow(forms.term(values, "type", Harm) or Harm.PHYSICAL, forms.number(values, "amount") or 1)
        await exchange.report(lambda table: harm.give(table, control.character, blow))

    @on_press
    async def _harm_roller(self, control: controls.HarmRoller, exchange: Exchange) -> None:
        blow = Blow(control.harm, control.points)
        await exchange.use_up(control, lambda table: harm.give(table, control.character, blow))

    @on_press
    async def _harm_foe(self, control: controls.HarmFoe, exchange: Exchange) -> None:
        if foe := presses.picked(exchange.interaction):
            await exchange.use_up(control, lambda table: harm.give(table, foe, Blow(control.harm, control.points)))
            return
        foes = await exchange.view(
            lambda table: views.foes_to_harm(table, control.character, control.origin, control.token)
        )
        await exchange.send([summary_buttons.foe_menu(control, foes)])

    @on_press
    async def _harm_from_sheet(self, control: controls.SheetHarm, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            character = await exchange.view(lambda table: roster.controlled(table, control.character))
            await exchange.replier.open_form(forms.harm(character, control))
            return
        values = presses.filled_in(exchange.interaction)
        kind, points = forms.term(values, "type", Harm) or Harm.PHYSICAL, forms.number(values, "amount") or 1
        exchange.is_on_sheet(control.character, own=control.own)
        await exchange.report(lambda table: harm.take(table, control.character, kind, points))

    @on_press
    async def _heal_from_sheet(self, control: controls.SheetHeal, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            [character] = await exchange.view(lambda table: roster.for_gm(table, control.character))
            await exchange.replier.open_form(forms.heal(character, control))
            return
        values = presses.filled_in(exchange.interaction)
        box, marks = forms.term(values, "box", Box), forms.number(values, "amount")
        exchange.is_on_sheet(control.character, own=control.own)
        await exchange.report(lambda table: harm.heal(table, control.character, box, marks))


def _locate(control: controls.ApplyHarm | controls.ChangeHarm | controls.DismissHarm, exchange: Exchange) -> None:
    """Say what was pressed: the roll's own card, or a list of what waits."""
    if control.scope:
        exchange.is_on_list(control.scope, chosen=control.offer)
    else:
        exchange.is_on(Key(OFFER, control.offer))
