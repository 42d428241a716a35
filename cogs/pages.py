"""The pages that several Cogs draw or redraw. The drawing runs on the database's reader thread."""

from dataclasses import replace
from functools import partial

from bot.dispatch import presses, replies
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Draw, Redraw
from bot.keeper import follower
from bot.play import bestiary as kinds
from bot.play.finish import remarks
from bot.play.lookup import casts
from bot.play.lookup.roster import Named
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.table import Table
from bot.play.views import recap as recap_view
from bot.play.views import sheets, waiting
from bot.store import copies
from bot.text.markdown import escape
from bot.ui import controls
from bot.ui import recap as recap_card
from bot.ui import sheets as sheet_cards
from bot.ui.cards import Card
from cogs.screen_forms import SCREEN_FORMS

_OnSheet = controls.SheetHarm | controls.SheetHeal | controls.SheetRoll | controls.EditSheet | controls.PlayerNotes


def scene_checksum(table: Table) -> int:
    """Return a checksum that changes with the channel's scene or a new Downtime. Buttons use it to detect staleness."""
    return controls.scene_checksum(casts.scene_state(table), (each.downtime for each in table.index.values()))


def sheet(table: Table, named: Named, number: int = 0, *, private: bool, own: bool = False) -> Card:
    """Draw a sheet. If it is `private`, so are its rolls, unless `own` says that a "Sheet" button opened it."""
    shown = sheets.sheet(table, named, private=private)
    return sheet_cards.sheet(shown, number, own=own, rolls_in_private=private and not own)


def party(table: Table, number: int = 0) -> Card:
    return sheet_cards.party(sheets.lineup(table, table.public), number)


def bestiary(table: Table, number: int = 0, menu_page: int = 0) -> Card:
    table.require_gm()
    page, forget = controls.Page(table.id, "bestiary", 0, number), controls.Forget(table.id, page=menu_page)
    return sheet_cards.bestiary(kinds.sheets(table), table.rules, page, forget)


def page(table: Table, control: controls.Page, *, private: bool) -> Card:
    who, number = control.character or None, control.number
    match control.view:
        case "history":
            return recap_card.history_page(recap_view.history_page(table, who, number))
        case "recap":
            story = recap_view.story(table, control.character, table.reader(private=private))
            return recap_card.draw(story, number, private=private)
        case "sheet" | "own":
            return sheet(table, who, number, private=private, own=control.view == "own")
        case "party":
            return party(table, number)
        case "screen":
            return screen(table, number)
        case "list":
            return own_characters(table, number)
        case "bestiary":
            return bestiary(table, number)


def own_characters(table: Table, number: int = 0) -> Card:
    return sheet_cards.listing(sheets.own(table, number))


def screen(table: Table, number: int = 0, group: str = "") -> Card:
    table.require_gm()
    forms = {name: form.label for name, form in SCREEN_FORMS.items() if table.rules.has_track or not form.needs_track}
    here, counts = waiting.split(table, waiting.items(table, Shortlist()))
    elsewhere = dict.fromkeys(casts.other_scenes(table).values(), 0) | counts
    card = sheet_cards.screen(sheets.screen(table), len(here), elsewhere, forms, scene_checksum(table), number, group)
    return replace(card, content=escape(remarks.other_campaign(table)) or None)


def redraw_live_card(key: Key, interaction: Interaction) -> Redraw:
    """Redraw a live card, privately if the pressed message is private."""
    return partial(follower.draw_live_card, key=key, private=presses.is_private(interaction))


def redraw_if_public(key: Key, interaction: Interaction) -> Redraw | None:
    """Redraw a live card, unless the press was on a private message, such as a picker or the /pending list."""
    return None if presses.is_private(interaction) else redraw_live_card(key, interaction)


def redraw_pressed_card(interaction: Interaction) -> Redraw | None:
    """Redraw the live card on the pressed message. Use this when the control does not carry the card's key."""
    if (message := interaction.message) is None or presses.is_private(interaction):
        return None

    def draw(table: Table) -> Card | None:
        copy = copies.find(table.db, message.id)
        return follower.draw_live_card(table, Key.parse(copy.card)) if copy else None

    return draw


def redraw_shared_card(control: controls.CardPress | controls.ChasePress, interaction: Interaction) -> Redraw | None:
    key = Key.parse(control.card) if isinstance(control, controls.CardPress) else Key(CardKind.CHASE, control.chase)
    return redraw_if_public(key, interaction)


def waiting_list(shortlist: str, chosen: int, number: int = 0) -> Draw:
    """Return a function that draws /pending at item `chosen` or page `number`. `shortlist` is the encoded filter."""
    return partial(replies.what_waits, shortlist=Shortlist.parse(shortlist), chosen=chosen, number=number)


def redraw_sheet(control: _OnSheet | controls.BreakFree | controls.Away, interaction: Interaction) -> Redraw | None:
    """Return a function that redraws a sheet after a form or an "Away" or "Back" press on it. Otherwise None."""
    if isinstance(control, controls.BreakFree) and (control.origin or not interaction.message):
        return None
    if not (presses.is_form(interaction) or isinstance(control, controls.Away)):
        return None
    return partial(sheet, named=control.character, private=presses.is_private(interaction), own=control.own)
