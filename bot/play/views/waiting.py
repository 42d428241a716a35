"""Everything that waits for someone, as one private list."""

from dataclasses import dataclass

from bot.engine.audience import Audience
from bot.play import answers, harm_offers
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.state.kinds import SELECTION, Selection
from bot.play.state.listing import ordered
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.report import Prompt
from bot.play.state.subjects import Subjects
from bot.play.state.table import Table
from bot.play.views import live
from bot.play.views.live import OfferCard
from bot.store import copies, patches
from bot.store.database import Connection

PAGE = 10


@dataclass(frozen=True)
class Item:
    """A question, or a roll's offer of harm."""

    id: int
    cause: int
    key: Key
    what: Prompt | OfferCard
    audience: Audience


@dataclass(frozen=True)
class Waiting:
    """A page of the list, with the item that its buttons are for."""

    campaign: int
    shortlist: Shortlist
    for_gm: bool
    total: int
    start: int
    items: list[tuple[Item, str | None]]  # Each with the link to its card.
    chosen: Item | None
    can_nudge: bool


def items(table: Table, shortlist: Shortlist, named: str | None = None) -> list[Item]:
    """List what the caller may answer, oldest first."""
    selection = table.subjects(SELECTION).get(shortlist.id) if shortlist.of in ("selection", "old") else None
    whose = set(selection.characters if selection else table.index if shortlist.of == "everyone" else ())
    whose |= {shortlist.id} if shortlist.of in ("character", "old") else set()
    cause = shortlist.id if shortlist.of in ("action", "old") else None
    found = [
        Item(each.question.id, each.question.cause, each.key, each, each.character.audience)
        for each in answers.pending(table, named)
        if each.character.id in whose or (each.question.cause == cause and each.key.for_gm)
    ]
    rollers = ordered(roster.listed(table, named)) if named else table.viewer.in_play()
    place = {each.id: at for at, each in enumerate(rollers)}
    offers = [offer for offer in harm_offers.waiting(table) if offer.roller in place] if table.is_gm else []
    for offer in sorted(offers, key=lambda offer: place[offer.roller]):
        if offer.roller in whose or offer.cause == cause:
            card = live.offer(table, offer.id, table.viewer)
            found.append(Item(offer.id, offer.cause, Key(CardKind.OFFER, offer.id), card, offer.audience))
    return sorted(found, key=lambda item: item.cause)


def page(table: Table, found: list[Item], shortlist: Shortlist, chosen: int = 0, number: int = 0) -> Waiting:
    """Give the page that has an item, or else a page by its number with its first item chosen."""
    at = next((at for at, item in enumerate(found) if item.id == chosen), min(number * PAGE, max(0, len(found) - 1)))
    start, first = at - at % PAGE, found[at] if found else None
    shown = [(item, _link(table, item)) for item in found[start : start + PAGE]]
    can_nudge = table.is_gm and first is not None and table.public.sees(first)
    return Waiting(table.id, shortlist, table.is_gm, len(found), start, shown, first, can_nudge)


def shortlist_of(table: Table, named: str | None) -> tuple[Shortlist, Selection | None]:
    """Give the shortlist of some characters, and any selection to `keep` before it is shown."""
    ids = sorted(each.id for each in roster.listed(table, named)) if named else []
    if len(ids) <= 1:
        return Shortlist("character", ids[0]) if ids else Shortlist(), None
    selection = Selection(tuple(ids))
    id_ = patches.fingerprint(selection)
    return Shortlist("selection", id_), None if id_ in table.subjects(SELECTION) else selection


def keep(db: Connection, campaign: int, selection: Selection) -> None:
    """Store a selection. That is no action, so it has no history."""
    kept = Subjects(SELECTION, db, campaign)
    kept[patches.fingerprint(selection)] = selection
    kept.save()


def to_nudge(table: Table, item_id: int) -> Key:
    """Find the card that a GM wants posted again."""
    table.require_gm("nudge")
    item = next((item for item in table.public.only(items(table, Shortlist())) if item.id == item_id), None)
    if item is None:
        raise StaleError
    return item.key


def _link(table: Table, item: Item) -> str | None:
    copy = copies.newest(table.db, table.id, str(item.key)) if table.public.sees(item) else None
    return copy and f"https://discord.com/channels/{table.caller.server}/{copy.channel_id}/{copy.message_id}"
