"""Functions that read a view from the table and draw it as a card. They run on the database's reader thread."""

from dataclasses import replace

from bot.dispatch import once
from bot.dispatch.forms.screen import SCREEN_FORMS
from bot.play import bestiary as kinds
from bot.play.finish import remarks
from bot.play.lookup import casts
from bot.play.lookup.roster import Named
from bot.play.state.records import Key, Shortlist
from bot.play.state.table import Table
from bot.play.views import history, live, recap, sheets, waiting
from bot.text.markdown import escape
from bot.ui import bestiary as bestiary_card
from bot.ui import controls
from bot.ui import history as history_card
from bot.ui import live as live_card
from bot.ui import recap as recap_card
from bot.ui import screen as screen_card
from bot.ui import sheets as sheet_cards
from bot.ui import waiting as waiting_card
from bot.ui.cards import Card, Live


def live_card_of(table: Table, key: Key, *, private: bool = False, number: int = 0) -> Card:
    """Draw page `number` of the live card for `key`."""
    shown = live.read(table, key, table.reader(private=private))
    card, is_open = live_card.draw(shown, number)
    if card.to and (outsiders := table.privacy.outsiders(table.scene, card.to.players)):
        card = replace(card, to=card.to._replace(unpinged=outsiders))
    return replace(card, live=Live(key, is_open, not is_open and live_card.is_spent(shown)), private=private)


def sheet(table: Table, named: Named, number: int = 0, *, private: bool, own: bool = False) -> Card:
    """Draw a sheet. `own` means that it is private only because a Sheet button opened it, so its rolls stay public."""
    shown = sheets.sheet(table, named, private=private)
    return sheet_cards.sheet(shown, number, own=own, rolls_in_private=private and not own)


def party(table: Table, number: int = 0) -> Card:
    return sheet_cards.party(sheets.lineup(table, table.public), number)


def bestiary(table: Table, number: int = 0, menu_page: int = 0) -> Card:
    table.require_gm()
    page, forget = controls.Page(table.id, "bestiary", 0, number), controls.Forget(table.id, page=menu_page)
    return bestiary_card.draw(kinds.sheets(table), table.rules, page, forget)


def page(table: Table, control: controls.Page, *, private: bool, own: bool = False) -> Card:
    """Draw the view and page that a Page control names."""
    who, number = control.character or None, control.number
    match control.view:
        case "history":
            return history_card.page(history.page(table, who, number))
        case "recap":
            story = recap.story(table, control.character, table.reader(private=private))
            return recap_card.draw(story, number, private=private)
        case "sheet" | "own":
            return sheet(table, who, number, private=private, own=own or control.view == "own")
        case "party":
            return party(table, number)
        case "screen":
            return screen(table, number)
        case "list":
            return own_characters(table, number)
        case "bestiary":
            return bestiary(table, number)


def own_characters(table: Table, number: int = 0) -> Card:
    return sheet_cards.listing(sheets.own(table), number)


def screen(table: Table, number: int = 0) -> Card:
    table.require_gm()
    forms = {name: form.label for name, form in SCREEN_FORMS.items() if table.rules.has_track or not form.needs_track}
    found = waiting.items(table, Shortlist())
    elsewhere = dict.fromkeys(casts.other_scenes(table).values(), 0) | waiting.elsewhere(found)
    card = screen_card.draw(
        sheets.screen(table), len(waiting.here(found)), elsewhere, forms, once.moment(table), number
    )
    return replace(card, content=escape(remarks.other_campaign(table)) or None)


def what_waits(table: Table, shortlist: Shortlist, chosen: int = 0, number: int = 0) -> Card:
    """Draw the private /pending list, opened at the item with id `chosen` or at page `number`."""
    return waiting_card.draw(waiting.page(table, waiting.items(table, shortlist), shortlist, chosen, number))
