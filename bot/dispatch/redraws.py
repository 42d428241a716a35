"""The `redraw` functions for `on_press`. Each returns a function that redraws the pressed message, or None to skip."""

from functools import partial

from bot.dispatch import pages, presses
from bot.dispatch.exchange import Draw, Redraw
from bot.dispatch.game_client import Interaction
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.table import Table
from bot.play.views import live
from bot.ui import controls
from bot.ui.cards import Card

_OnASheet = (
    controls.SheetRoll
    | controls.SheetHarm
    | controls.SheetHeal
    | controls.BreakFree
    | controls.Away
    | controls.EditSheet
)


def live_card(key: Key, interaction: Interaction) -> Redraw:
    """Redraw a live card, privately if the pressed message is private."""
    return partial(pages.live_card_of, key=key, private=presses.is_private(interaction))


def menu_on(key: Key, interaction: Interaction) -> Redraw | None:
    """Redraw a live card when something is picked from its menu, but not for the button that lists more choices."""
    return live_card(key, interaction) if presses.picked(interaction) else None


def shared_card(control: controls.CardPress | controls.ChasePress, interaction: Interaction) -> Redraw | None:
    """Redraw a card that several characters answer, but not the private picker that asks which character acts."""
    key = Key.parse(control.card) if isinstance(control, controls.CardPress) else Key(CardKind.CHASE, control.chase)
    return None if presses.is_private(interaction) else live_card(key, interaction)


def waiting_list(shortlist: str, chosen: int, number: int = 0) -> Draw:
    """Redraw the private /pending list, at the item with id `chosen` or at page `number`."""
    return partial(pages.what_waits, shortlist=Shortlist.parse(shortlist), chosen=chosen, number=number)


def question(control: controls.Answer | controls.Describe | controls.GmAction, interaction: Interaction) -> Redraw:
    """Redraw a question's card, or the /pending list if it was answered there."""

    def card(table: Table) -> Card | None:
        key = live.key_of_question(table, control.question)
        return key and pages.live_card_of(table, key)

    return waiting_list(control.shortlist, control.question) if presses.is_private(interaction) else card


def offer(
    control: controls.ApplyHarm | controls.ChangeHarm | controls.DismissHarm, interaction: Interaction
) -> Redraw | None:
    """Redraw a harm offer's card, or the /pending list that it is on, but not its target picker."""
    if on_list := controls.list_of(control):
        return waiting_list(on_list, control.offer)
    return None if presses.picked_value(interaction) else live_card(Key(CardKind.OFFER, control.offer), interaction)


def sheet(control: _OnASheet, interaction: Interaction) -> Redraw | None:
    """Redraw a sheet, unless the press only opens a form, or is a Break free from /breakfree or a summary."""
    if isinstance(control, controls.BreakFree) and (control.origin or not interaction.message):
        return None
    if not (presses.is_form(interaction) or isinstance(control, controls.Away)):
        return None
    return partial(pages.sheet, named=control.character, private=presses.is_private(interaction), own=control.own)
