"""Reads the pending items for one reader, as a page of /pending or as a channel's reminder."""

from collections import Counter
from dataclasses import dataclass

from bot.play import harm_offers, waiting
from bot.play.errors import ElsewhereError, OtherScene, StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.state.records import HarmOffer, Key, Shortlist
from bot.play.state.report import Who
from bot.play.state.subjects import SELECTION, Selection, Subjects
from bot.play.state.table import Table
from bot.play.views import live
from bot.play.waiting import Item
from bot.store import copies, history
from bot.store.database import Connection

PAGE = 10
_DATED = 2**48  # An id below this is from an import or an early release, and holds no time.


@dataclass(frozen=True)
class Entry:
    """An item on the /pending list. `link` is the URL of the item's card, or None if no link can be shown."""

    item: Item
    link: str | None

    @property
    def since(self) -> int | None:
        return self.item.since if self.item.since > _DATED else None


@dataclass(frozen=True)
class Waiting:
    """A page of /pending. `card` is the selected item's live card, whose buttons the page shows."""

    campaign: int
    shortlist: Shortlist
    for_gm: bool
    total: int
    start: int
    entries: list[Entry]
    chosen: Item | None
    card: live.LiveCard | None
    rolled_together: list[HarmOffer]  # All the offers from the chosen offer's action, if there are several.
    can_nudge: bool
    elsewhere: dict[OtherScene, int]
    has_news: bool  # News for the GM comes in the same reply.


@dataclass(frozen=True)
class Reminder:
    """The overdue items in one channel. If `channel` is None they are secret, and the GM gets a direct message."""

    campaign: int
    name: str
    channel: int | None
    entries: list[Entry]
    gm: Who | None
    outsiders: frozenset[int]  # Players whom a ping would pull into a private scene.


def items(table: Table, shortlist: Shortlist) -> list[Item]:
    """List what the caller may answer, in any scene."""
    selection = table.subjects(SELECTION).get(shortlist.id) if shortlist.of == "selection" else None
    whose = set(selection.characters if selection else [shortlist.id] if shortlist.of == "character" else [])

    def is_wanted(item: Item) -> bool:
        if shortlist.of == "action":
            is_for_gm = item.key.for_gm if item.prompt and item.key else item.player is None
            return item.since == shortlist.id and (is_for_gm or not table.public.sees(item))
        return not whose or not whose.isdisjoint(item.about)

    known = (item for item in table.viewer.only(waiting.everything(table)) if not item.until_shown)
    return [item for item in known if (table.is_gm or item.player == table.caller.user) and is_wanted(item)]


def split(table: Table, found: list[Item]) -> tuple[list[Item], dict[OtherScene, int]]:
    """Return (the items that can be answered in this channel, a count of the other items by scene)."""
    others = casts.other_scenes(table)
    away = {
        item.id: others[item.scene]
        for item in found
        if item.scene in others and item.scene not in reach.opened_by(table, item.since)
    }
    return [item for item in found if item.id not in away], Counter(away.values())


def page(table: Table, found: list[Item], shortlist: Shortlist, chosen: int = 0, number: int = 0) -> Waiting:
    """Return the /pending page that has the item with id `chosen`. If there is no such item, return page `number`."""
    found, counts = split(table, found)
    at = next((at for at, item in enumerate(found) if item.id == chosen), min(number * PAGE, max(0, len(found) - 1)))
    start, first = at - at % PAGE, found[at] if found else None
    card = live.read(table, first.key, table.viewer) if first and first.key and not first.prompt else None
    together = harm_offers.rolled_in(table, card.offer.cause) if isinstance(card, live.OfferCard) and card.offer else []
    return Waiting(
        table.id,
        shortlist,
        table.is_gm,
        len(found),
        start,
        [_entry(table, item) for item in found[start : start + PAGE]],
        first,
        card,
        together if together[1:] else [],
        can_nudge=bool(table.is_gm and first and first.key and first.needs_answer and table.public.sees(first)),
        elsewhere=counts,
        has_news=bool(table.is_gm and table.campaign.unseen),
    )


def shortlist_of(table: Table, named: str | None) -> tuple[Shortlist, Selection | None]:
    """Return a /pending filter for the character names in `named`, and a `Selection` to save, or None.

    A filter on several characters reads their ids from that `Selection`, so save it with `keep` first.
    """
    ids = sorted(each.id for each in roster.resolve(table, named)) if named else []
    if len(ids) <= 1:
        return Shortlist("character", ids[0]) if ids else Shortlist(), None
    selection = Selection(tuple(ids))
    id_ = history.fingerprint(selection)
    return Shortlist("selection", id_), None if id_ in table.subjects(SELECTION) else selection


def keep(db: Connection, campaign: int, selection: Selection) -> None:
    """Save the character ids of a /pending filter. This is not an action, so it writes no history."""
    kept = Subjects(SELECTION, db, campaign)
    kept[history.fingerprint(selection)] = selection
    kept.save()


def to_nudge(table: Table, item_id: int) -> Key:
    """Return the key of the card that a GM's Nudge reposts. Raise if it is closed or waits on another scene."""
    table.require_gm("nudge")
    known = [item for item in table.public.only(items(table, Shortlist())) if item.needs_answer]
    if (key := next((item.key for item in known if item.id == item_id), None)) is None:
        raise StaleError("That has closed, so there is nothing to nudge.")
    _, elsewhere = split(table, [item for item in known if item.key == key])  # Its card asks everyone on it again.
    if elsewhere:
        raise ElsewhereError(next(iter(elsewhere)))
    return key


def reminders_due(table: Table, before: int) -> tuple[list[Reminder], set[int]]:
    """Return (the reminders to send, the ids of all pending items).

    Each item gets one reminder, if it began before `before`: a time, given as a Discord snowflake.
    """
    everything, found = waiting.everything(table), dict[int | None, list[Entry]]()
    for item in everything:
        is_away = any(each.away for each in map(table.index.get, item.about) if each)
        if 0 < item.since < before and item.needs_answer and item.id not in table.campaign.reminded and not is_away:
            copy = copies.newest(table.db, table.id, str(item.key))
            channel = copy.channel_id if copy else _channel_without_a_card(table, item)
            if channel and table.public.at(channel).sees(item):
                found.setdefault(channel, []).append(Entry(item, copy and copy.link(table.caller.server)))
            elif item.player is None and not table.everyone.sees(item):
                found.setdefault(None, []).append(Entry(item, None))
    reminders = []
    for channel, entries in found.items():
        players = (each.item.player for each in entries if each.item.player)
        outsiders = table.privacy.outsiders(channel or 0, players)
        keeper = None if channel else history.last_secret_keeper(table.db, table.id)
        gm = Who(keeper) if keeper and keeper in (table.campaign.gm_users or [keeper]) else table.gm_to_ping()
        reminders.append(Reminder(table.id, table.name, channel, entries, gm, outsiders))
    return reminders, {item.id for item in everything}


def _channel_without_a_card(table: Table, item: Item) -> int | None:
    scene, board = casts.scenes(table).get(item.scene), table.campaign.board
    return item.channel or (scene.channel if scene else board.channel if board else None)


def _entry(table: Table, item: Item) -> Entry:
    copy = copies.newest(table.db, table.id, str(item.key)) if table.public.sees(item) else None
    return Entry(item, copy and copy.link(table.caller.server))
