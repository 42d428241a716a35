"""Finds what is waiting, for the private /pending list and for reminders."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine.audience import Audience
from bot.engine.sheet import Character
from bot.play import answers, chases, harm_offers
from bot.play.errors import ElsewhereError, OtherScene, StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.state.listing import Listing, ordered
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.report import Prompt, Who
from bot.play.state.subjects import SELECTION, Selection, Subjects
from bot.play.state.table import Table
from bot.play.views import live
from bot.play.views.live import ChaseCard, OfferCard, TurnCard
from bot.store import copies, history
from bot.store.database import Connection

PAGE = 10


@dataclass(frozen=True)
class Item:
    """An entry in the pending list: a question, a harm offer, a tied Chase or an open turn."""

    id: int
    cause: int  # The id of the action that created it, or 0 for a turn.
    key: Key
    what: Prompt | OfferCard | ChaseCard | TurnCard
    audience: Audience
    elsewhere: OtherScene | None  # Set if the item belongs to another channel's scene.

    @property
    def is_asked(self) -> bool:
        """Whether the item still needs an answer. Flight stays listed during a Chase until its roll, but needs none."""
        return not isinstance(self.what, Prompt) or self.what.question.needs_answer


@dataclass(frozen=True)
class Waiting:
    """A page of the pending list. Its buttons act on the `chosen` item."""

    campaign: int
    shortlist: Shortlist
    for_gm: bool
    total: int
    start: int
    items: list[tuple[Item, str | None]]  # Each with the link to its card.
    chosen: Item | None
    can_nudge: bool
    elsewhere: dict[OtherScene, int]


def items(table: Table, shortlist: Shortlist, named: str | None = None) -> list[Item]:
    """List what the caller may answer in any scene, oldest first. Turns go last, since one is nearly always open."""
    selection = table.subjects(SELECTION).get(shortlist.id) if shortlist.of == "selection" else None
    is_for_all = shortlist.of in ("everyone", "selection")  # A selection may have been pruned.
    whose = set(selection.characters if selection else table.index if is_for_all else ())
    whose |= {shortlist.id} if shortlist.of == "character" else set()
    cause = shortlist.id if shortlist.of == "action" else None
    known = ordered(roster.resolve(table, named)) if named else table.viewer.in_play()
    listed, others = [each for each in known if each.id in whose], casts.other_scenes(table)
    found = [*_questions(table, named, whose, cause, others)]
    if table.is_gm:
        found += [*_offers(table, known, whose, cause, others), *_dead_heats(table, listed, others)]
    return [*sorted(found, key=lambda item: item.cause), *_turns(table, listed, others)]


def here(found: list[Item]) -> list[Item]:
    return [item for item in found if item.elsewhere is None]


def elsewhere(found: list[Item]) -> dict[OtherScene, int]:
    return Counter(item.elsewhere for item in found if item.elsewhere)


def page(table: Table, found: list[Item], shortlist: Shortlist, chosen: int = 0, number: int = 0) -> Waiting:
    """Return the page with the item whose id is `chosen`, or else page `number` with its first item chosen."""
    found, counts = here(found), elsewhere(found)
    at = next((at for at, item in enumerate(found) if item.id == chosen), min(number * PAGE, max(0, len(found) - 1)))
    start, first = at - at % PAGE, found[at] if found else None
    shown = [(item, _link(table, item)) for item in found[start : start + PAGE]]
    can_nudge = table.is_gm and first is not None and first.is_asked and table.public.sees(first)
    return Waiting(table.id, shortlist, table.is_gm, len(found), start, shown, first, can_nudge, counts)


def shortlist_of(table: Table, named: str | None) -> tuple[Shortlist, Selection | None]:
    """Return a filter for the named characters, and any new `Selection` to save with `keep` before showing it."""
    ids = sorted(each.id for each in roster.resolve(table, named)) if named else []
    if len(ids) <= 1:
        return Shortlist("character", ids[0]) if ids else Shortlist(), None
    selection = Selection(tuple(ids))
    id_ = history.fingerprint(selection)
    return Shortlist("selection", id_), None if id_ in table.subjects(SELECTION) else selection


def keep(db: Connection, campaign: int, selection: Selection) -> None:
    """Save a selection. This is not an action, so it writes no history."""
    kept = Subjects(SELECTION, db, campaign)
    kept[history.fingerprint(selection)] = selection
    kept.save()


def to_nudge(table: Table, item_id: int) -> Key:
    """Return the key of the card that a GM wants reposted. Raise if it has closed or also waits in another scene."""
    table.require_gm("nudge")
    known = table.public.only(items(table, Shortlist()))
    item = next((item for item in known if item.id == item_id), None)
    if item is None or not item.is_asked:
        raise StaleError("That has closed, so there is nothing to nudge.")
    for sharer in known:  # Reposting a card asks everyone on it again.
        if sharer.key == item.key and sharer.is_asked and sharer.elsewhere:
            raise ElsewhereError(sharer.elsewhere)
    return item.key


def _questions(
    table: Table, named: str | None, whose: set[int], cause: int | None, others: dict[int, OtherScene]
) -> Iterator[Item]:
    for prompt in answers.pending(table, named):
        character, question = prompt.character, prompt.question
        if character.id in whose or (question.cause == cause and (prompt.key.for_gm or not table.public.sees(prompt))):
            away = _unless_opened(table, character.scene, question.cause, others)
            yield Item(question.id, question.cause, prompt.key, prompt, prompt.audience, away)


def _offers(
    table: Table, rollers: list[Listing], whose: set[int], cause: int | None, others: dict[int, OtherScene]
) -> Iterator[Item]:
    place = {each.id: at for at, each in enumerate(rollers)}
    offers = [offer for offer in harm_offers.waiting(table) if offer.roller in place]
    for offer in sorted(offers, key=lambda offer: place[offer.roller]):
        if offer.roller in whose or offer.cause == cause:
            card = live.offer(table, offer.id, table.viewer)
            away = _unless_opened(table, table.index[offer.roller].scene, offer.cause, others)
            yield Item(offer.id, offer.cause, Key(CardKind.OFFER, offer.id), card, offer.audience, away)


def _dead_heats(table: Table, runners: list[Listing], others: dict[int, OtherScene]) -> Iterator[Item]:
    for chase in chases.under_way(table):
        if chase.is_tied and any(each.id in chase.runners for each in runners):
            key = Key(CardKind.CHASE, chase.id)
            yield Item(
                chase.id, chase.cause, key, live.chase(table, key), chase.audience, _played_in(chase.channel, others)
            )


def _turns(table: Table, among: list[Listing], others: dict[int, OtherScene]) -> Iterator[Item]:
    taking = {each.turn: each for each in among if each.turn and (table.is_gm or table.owns(each))}
    for id_, each in taking.items():
        card = live.turn(table, id_, table.viewer)
        yield Item(id_, 0, Key(CardKind.TURN, id_), card, each.audience, _played_in(each.turn_in, others))


def _unless_opened(table: Table, scene: int, cause: int, others: dict[int, OtherScene]) -> OtherScene | None:
    return others[scene] if scene in others and scene not in reach.opened_by(table, cause) else None


def _played_in(channel: int | None, among: dict[int, OtherScene]) -> OtherScene | None:
    return next((scene for scene in among.values() if scene.channel == channel), None)


def _link(table: Table, item: Item) -> str | None:
    copy = copies.newest(table.db, table.id, str(item.key)) if table.public.sees(item) else None
    return copy and copy.link(table.caller.server)


@dataclass(frozen=True)
class Overdue:
    """An overdue question, or a turn if `prompt` is None. `player` is None if it waits for the GM."""

    id: int
    character: Character
    prompt: Prompt | None
    player: int | None
    link: str | None  # The URL of its card.


@dataclass(frozen=True)
class Reminder:
    campaign: int
    channel: int
    overdue: list[Overdue]
    gm: Who | None
    outsiders: frozenset[int]  # Players whom a ping would pull into a private scene.


def open_ids(table: Table) -> set[int]:
    """Return the ids of all open questions and turns."""
    return {id_ for each in table.index.values() for id_ in (*each.questions, each.turn) if id_}


def reminders_due(table: Table, before: int) -> list[Reminder]:
    """Return one reminder per channel, for items that predate the action id `before` and have had no reminder."""
    reminded, found = set(table.campaign.reminded), dict[int, dict[int, Overdue]]()
    present = (each for each in table.index.values() if not (each.away or each.retired or each.hidden))
    for character in table.characters.many(
        each.id for each in present if {*each.questions, each.turn} - {0} - reminded
    ):
        for channel, each in _overdue_of(table, character, before):
            if each.id not in reminded:
                found.setdefault(channel, {}).setdefault(each.id, each)
    return [_reminder(table, channel, list(overdue.values())) for channel, overdue in found.items()]


def _overdue_of(table: Table, character: Character, before: int) -> Iterator[tuple[int, Overdue]]:
    scene, board = casts.scenes(table).get(character.scene), table.campaign.board
    home = scene.channel if scene else board.channel if board else None
    for question in character.questions:
        if not question.needs_answer or question.cause >= before:
            continue
        prompt = table.prompt(character, question)
        copy = copies.newest(table.db, table.id, str(prompt.key))
        channel = copy.channel_id if copy else home
        if channel and table.public.at(channel).sees(prompt):
            player = None if table.is_for_gm(character, question) else character.player
            yield channel, Overdue(question.id, character, prompt, player, copy and copy.link(table.caller.server))
    if character.turn_in and 0 < character.turn < before and table.public.at(character.turn_in).sees(character):
        copy = copies.newest(table.db, table.id, str(Key(CardKind.TURN, character.turn)))
        link = copy and copy.link(table.caller.server)
        yield character.turn_in, Overdue(character.turn, character, None, character.player, link)


def _reminder(table: Table, channel: int, overdue: list[Overdue]) -> Reminder:
    players = (each.player for each in overdue if each.player)
    outsiders = table.privacy.outsiders(table.scene_in(channel), players)
    return Reminder(table.id, channel, overdue, table.gm_to_ping(), outsiders)
