"""View as player: shows a GM the cards that a player would get, with only navigation buttons."""

from dataclasses import replace

from bot.dispatch import pages
from bot.play.errors import StaleError
from bot.play.state.records import Shortlist
from bot.play.state.table import Table
from bot.text.markdown import bold
from bot.ui import controls, pickers
from bot.ui.cards import Card, Item, button

_SCENES = 10
_ROOM = 1700  # A longer message has no room for the heading.
_VIEWS: dict[controls.PlayersView, str] = {
    "sheet": "Their sheet",
    "party": "Party",
    "history": "History",
    "recap": "Recap",
    "waiting": "Waiting",
}


def ask(table: Table, control: controls.ViewAs) -> Card:
    """Draw the picker that asks the GM which character's player to view as."""
    table.require_gm()
    options = [pickers.option_for(each) for each in table.viewer.in_play() if each.player]
    return pickers.ask("View as whose player?" if options else "Nobody has a character yet.", control, options)


def draw(table: Table, control: controls.ViewAs) -> Card:
    """Draw a view as the chosen character's player would see it."""
    table.require_gm()
    whose = table.viewer.listing(control.character)
    if whose is None or whose.player is None:
        raise StaleError
    theirs, campaign = table.as_player(whose.player), control.campaign
    if control.view == "waiting":
        card = pages.what_waits(theirs, Shortlist(), number=control.number)
    else:
        about = {"sheet": whose.id, "recap": _SCENES}.get(control.view, 0)
        card = pages.page(theirs, controls.Page(campaign, control.view, about, control.number), private=True, own=True)
    items = [
        button(label, controls.ViewAs(campaign, whose.id, view))
        for view, label in _VIEWS.items()
        if view != control.view
    ]
    items += filter(None, (_turner(item, control) for item in card.items))
    heading = f"This is what {bold(whose.name)}'s player gets."
    is_short = len(card.content or "") < _ROOM
    return replace(
        card, content=f"{heading}\n{card.content or ''}" if is_short else card.content, items=items, private=True
    )


def _turner(item: Item, control: controls.ViewAs) -> Item | None:
    """Convert a paging button on the player's card to a ViewAs button. Return None for any other control."""
    page = controls.parse(item.custom_id or "")
    if isinstance(page, controls.Page | controls.WaitingPage) and (label := getattr(item, "label", None)):
        return button(label, controls.ViewAs(control.campaign, control.character, control.view, page.number))
    return None
