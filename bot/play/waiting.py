"""Everything that waits for someone, as one list."""

from dataclasses import dataclass

from bot.engine.rules import Rules
from bot.play import answers, harm_offers, live, roster
from bot.play.card_keys import OFFER, Key
from bot.play.errors import StaleError
from bot.play.kinds import SELECTION, Selection
from bot.play.live import Offered
from bot.play.report import Prompt
from bot.play.subjects import Subjects
from bot.play.table import Table
from bot.store import copies, patches
from bot.store.copies import Copy
from bot.store.database import Connection

EVERYTHING = 1
"""The scope of a whole list. Any other is a character's id, a selection's, or an action's for what it asked of a GM."""
PAGE = 10


@dataclass(frozen=True)
class Item:
    """A question, or a roll's offer of harm."""

    id: int
    cause: int
    key: Key
    what: Prompt | Offered
    secret: bool


@dataclass(frozen=True)
class Waiting:
    """A page of the list, with the item that its buttons are for."""

    campaign: int
    server: int
    scope: int
    for_gm: bool
    total: int
    start: int
    items: list[tuple[Item, Copy | None]]
    chosen: Item | None
    rules: Rules


def items(table: Table, scope: int = EVERYTHING, named: str | None = None) -> list[Item]:
    """List what the caller may answer, oldest first."""
    selection = None if scope == EVERYTHING or scope in table.index else table.subjects(SELECTION).get(scope)
    whose = set(selection.characters if selection else table.index if scope == EVERYTHING else [scope])
    found = [
        Item(each.question.id, each.question.cause, each.key, each, each.character.hidden)
        for each in answers.pending(table, named)
        if each.character.id in whose or (scope == each.question.cause and each.key.for_gm)
    ]
    rollers = roster.ordered(roster.listed(table, named)) if named else roster.in_play(table)
    place = {each.id: at for at, each in enumerate(rollers)}
    offers = [offer for offer in harm_offers.waiting(table) if offer.roller in place] if table.is_gm else []
    for offer in sorted(offers, key=lambda offer: place[offer.roller]):
        if offer.roller in whose or scope == offer.cause:
            key = Key(OFFER, offer.id)
            found.append(Item(offer.id, offer.cause, key, live.offered(table, key, for_gm=True), offer.private))
    return sorted(found, key=lambda item: item.cause)


def page(table: Table, found: list[Item], scope: int, chosen: int = 0, number: int = 0) -> Waiting:
    """Give the page that has an item, or else a page by its number with its first item chosen."""
    at = next((at for at, item in enumerate(found) if item.id == chosen), min(number * PAGE, max(0, len(found) - 1)))
    start = at - at % PAGE
    shown = [(item, copies.newest(table.db, table.id, str(item.key))) for item in found[start : start + PAGE]]
    first = found[at] if found else None
    return Waiting(table.id, table.caller.server, scope, table.is_gm, len(found), start, shown, first, table.rules)


def scope_of(table: Table, named: str | None) -> tuple[int, Selection | None]:
    """Give the scope of the list for some characters, and any selection to `keep` before the list is shown."""
    ids = sorted(each.id for each in roster.listed(table, named)) if named else [EVERYTHING]
    if len(ids) == 1:
        return ids[0], None
    selection = Selection(tuple(ids))
    scope = patches.fingerprint(selection)
    return scope, None if scope in table.subjects(SELECTION) else selection


def keep(db: Connection, campaign: int, selection: Selection) -> None:
    """Store a selection under its scope. That is no action, so it has no history."""
    kept = Subjects(SELECTION, db, campaign)
    kept[patches.fingerprint(selection)] = selection
    kept.save()


def to_nudge(table: Table, item_id: int) -> Key:
    """Find the card that a GM wants posted again."""
    table.require_gm("nudge")
    item = next((item for item in items(table) if item.id == item_id and not item.secret), None)
    if item is None:
        raise StaleError
    return item.key
