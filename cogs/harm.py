"""/harm, and the buttons that give or heal harm."""

from collections.abc import Callable
from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import Form
from bot.dispatch.serving import on_press
from bot.engine import limits
from bot.engine.sheet import Blow
from bot.engine.terms import Box, Harm
from bot.play import harm, harm_offers
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import reach, roster
from bot.play.state.listing import Listing
from bot.play.state.records import NO_ONE, CardKind, Key, name_checksum
from bot.play.state.subjects import HARM_OFFER
from bot.play.state.table import Table
from bot.ui import controls, live
from bot.ui.cards import Card
from bot.ui.pickers import option_for
from cogs import fields, pages
from cogs.options import AHarm, OwnList, Points, described

_UNDECIDED = "later"


def _offer_card(
    control: controls.ApplyHarm | controls.ChangeHarm | controls.DismissHarm, interaction: Interaction
) -> Redraw | None:
    """Redraw the /pending list that the control is on. If it is not on a list, redraw the offer's card."""
    if on_list := controls.list_of(control):
        return pages.waiting_list(on_list, control.offer)
    return (
        None  # The press picked a target from a menu.
        if presses.picked_value(interaction)
        else pages.redraw_live_card(Key(CardKind.OFFER, control.offer), interaction)
    )


def _change_form(control: controls.ChangeHarm, form: Form) -> UseCase:
    """Ask for the type and amount of harm taken and dealt, and the target. Empty fields keep their old values."""
    offer, form.title = harm_offers.require_open(form.table, control.offer), "Change the harm"

    def side(name: str, who: str, was: Blow | None) -> Blow | None:
        kind = form.term(f"{name}_type", f"{who} takes", Harm, was.harm if was else Harm(offer.approach.side))
        points = form.number(f"{name}_amount", "How much", 0, limits.HARM, was.points if was else 0)
        return Blow(kind, points) if points else None

    takes = side("takes", harm_offers.roller_name(form.table, offer), offer.takes)
    deals = side("deals", "The target", offer.deals)
    likely = sorted(harm_offers.foes(form.table, offer.id), key=lambda foe: foe.id != offer.target)
    options = [*map(option_for, likely), (str(NO_ONE), "No one"), (_UNDECIDED, "Ask me at Apply")]
    was = _UNDECIDED if offer.target is None else str(offer.target)
    target = form.menu("target", "Target", options, was) or was
    return lambda table: harm_offers.change(
        table, offer.id, takes, deals, None if target == _UNDECIDED else int(target)
    )


def _harm_form(control: controls.SheetHarm, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character)
    reach.require_here(form.table, character)
    if not character.extra:
        form.table.require_track("Harming anyone but an extra")
    form.title = f"Harm: {character.name}"
    kind, points = fields.type_and_amount(form)
    return lambda table: harm.take(table, control.character, kind, points)


def _attend_form(control: controls.Attend, form: Form) -> UseCase:
    """Ask the GM how much harm an untreated condition, such as Bleeding, does."""
    [character] = roster.for_gm(form.table, control.character)
    if character.condition(control.condition) is None:
        raise StaleError
    form.title, blow = f"Harm: {character.name}", Blow(*fields.type_and_amount(form))
    return lambda table: harm.give(table, character.id, blow)


def _heal_form(control: controls.SheetHeal, form: Form) -> UseCase:
    [character] = roster.for_gm(form.table, control.character)
    form.title = f"Heal: {character.name}"
    form.acts_on(dict(character.marks), character.extra)
    if character.extra:
        box, marks = None, fields.boxes_to_clear(form, character.extra.marked)
    else:
        form.table.require_track("Healing anyone but an extra")
        box, marks = fields.box_and_marks(form, filter(character.marked, Box))
    return lambda table: harm.heal(table, character.id, box, marks)


def _offer_holds(control: controls.DismissHarm, _: Interaction, table: Table) -> bool:
    offer = table.subjects(HARM_OFFER).get(control.offer)
    return offer is not None and control.shown == controls.offer_checksum(offer)


def _condition_holds(control: controls.Attend, _: Interaction, table: Table) -> bool:
    character = table.characters.get(control.character)
    held = character and character.condition(control.condition)
    return held is not None and control.shown == name_checksum(held.name)


def _all_hold(control: controls.ApplyAll, _: Interaction, table: Table) -> bool:
    return control.shown == controls.offer_checksum(*harm_offers.rolled_in(table, control.rolled_in))


def _mobs_card(control: controls.ApplyAll, interaction: Interaction) -> Redraw | None:
    on_list = controls.list_of(control)
    return pages.waiting_list(on_list, 0) if on_list else pages.redraw_pressed_card(interaction)


async def _apply_to_a_target(
    exchange: Exchange,
    control: controls.Paged,
    offers: Callable[[Table], list[int]],
    apply: Callable[[Table, int | None], None],
) -> None:
    """Call `apply` with the picked target's id, or None. If an offer still needs a target, ask the GM instead."""

    def foes_to_pick(table: Table) -> list[Listing] | None:
        table.require_gm("give that harm")
        ids = offers(table)
        return harm_offers.foes(table, *ids) if any(harm_offers.needs_target(table, id_) for id_ in ids) else None

    picked = presses.picked(exchange.interaction)
    if picked is None and (foes := await exchange.view(foes_to_pick)) is not None:
        await exchange.ask(live.pick_target(control, foes), control)
    else:
        done = None if picked is None else Card("Done.")  # On /pending, the list replaces the picker.
        await exchange.act(lambda table: apply(table, picked), done)


class HarmTrack(commands.Cog):
    @app_commands.command(name="harm")
    @described(amount="Points of harm (1)")
    async def take(
        self, interaction: Interaction, type: AHarm, amount: Points = 1, character: OwnList | None = None
    ) -> None:
        """Mark harm on your own character."""
        await serving.act(interaction, lambda table: harm.take(table, character, type, amount))

    @on_press(_offer_card, _offer_holds)
    async def _apply(self, control: controls.ApplyHarm, exchange: Exchange) -> None:
        await _apply_to_a_target(
            exchange,
            control,
            lambda _: [control.offer],
            lambda table, foe: harm_offers.apply(table, control.offer, foe),
        )

    @on_press(_mobs_card, _all_hold)
    async def _apply_all(self, control: controls.ApplyAll, exchange: Exchange) -> None:
        await _apply_to_a_target(
            exchange,
            control,
            lambda table: [offer.id for offer in harm_offers.rolled_in(table, control.rolled_in)],
            lambda table, foe: harm_offers.apply_all(table, control.rolled_in, foe),
        )

    @on_press(_offer_card, _offer_holds)
    async def _change(self, control: controls.ChangeHarm, exchange: Exchange) -> None:
        await exchange.form(partial(_change_form, control), control)

    @on_press(_offer_card, _offer_holds)
    async def _dismiss(self, control: controls.DismissHarm, exchange: Exchange) -> None:
        await exchange.act(lambda table: harm_offers.dismiss(table, control.offer))

    @on_press(holds=_condition_holds)
    async def _attend(self, control: controls.Attend, exchange: Exchange) -> None:
        await exchange.form(partial(_attend_form, control), control)

    @on_press(pages.redraw_sheet)
    async def _harm_from_sheet(self, control: controls.SheetHarm, exchange: Exchange) -> None:
        await exchange.form(partial(_harm_form, control), control)

    @on_press(pages.redraw_sheet)
    async def _heal_from_sheet(self, control: controls.SheetHeal, exchange: Exchange) -> None:
        await exchange.form(partial(_heal_form, control), control)
