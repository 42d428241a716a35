"""Finds the characters that someone means, among those that exist for them. Only those found have their sheet read."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.engine import names
from bot.engine.errors import InputError, NotFoundError, RuleError
from bot.engine.names import fold
from bot.engine.sheet import Character
from bot.play.errors import StaleError
from bot.play.listing import Listing
from bot.play.table import Table

Named = str | int | None
"""A character as typed, or the id in a button, or None for the caller's active one."""

HIDDEN, VISIBLE = "hidden", "visible"
_NUMBER = re.compile(r"\d+")


def sheets(table: Table, listings: Iterable[Listing]) -> list[Character]:
    """Read some characters' sheets."""
    return table.characters.many(listing.id for listing in listings)


def in_order(table: Table) -> list[Listing]:
    """List all who exist for the caller: player characters first, and Bandit 2 before Bandit 10."""
    return sorted(filter(table.can_see, table.index.values()), key=lambda c: (not c.player, _order(c.name), c.hidden))


def in_play(table: Table) -> list[Listing]:
    """List those who exist for the caller and are not retired."""
    return [listing for listing in in_order(table) if not listing.retired]


def party(table: Table) -> list[Listing]:
    """List the player characters in play."""
    found = [listing for listing in in_play(table) if listing.player]
    if not found:
        raise NotFoundError("Nobody is in the party yet. Each player joins with /character create.")
    return found


def active(table: Table, player: int) -> Listing | None:
    """Give the character in play that a player made or chose last."""
    theirs = (each for each in table.index.values() if each.player == player and not each.retired)
    return max(theirs, key=lambda listing: (listing.chosen, fold(listing.name)), default=None)


def find(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Find one character, whoever plays them."""
    return table.characters[_one(table, named, retired=retired).id]


def listed(table: Table, named: Named) -> list[Listing]:
    """Find one character, a list of them, or the party. Each comes once."""
    if not isinstance(named, str):
        return [_one(table, named)]
    found: dict[int, Listing] = {}
    for name in dict.fromkeys(names.split(named)):
        meant = party(table) if fold(names.unlabel(name)) == names.PARTY else [_one(table, name)]
        found |= {listing.id: listing for listing in meant}
    return list(found.values())


def several(table: Table, named: Named) -> list[Character]:
    """Do as `listed`, and read their sheets."""
    return sheets(table, listed(table, named))


def controlled(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Find one character whom the caller may act for."""
    character = find(table, named, retired=retired)
    table.require_control(character)
    return character


def all_controlled(table: Table, named: Named) -> list[Character]:
    """Find some characters, all of whom the caller may act for."""
    found = listed(table, named)
    for listing in found:
        table.require_control(listing)
    return sheets(table, found)


def for_gm(table: Table, named: Named) -> list[Character]:
    """Find the characters of a command that only a GM may use."""
    table.require_gm()
    return several(table, named)


def require_free(table: Table, name: str, *, for_id: int | None = None, hidden: bool = False) -> None:
    """Refuse a name that is taken. A hidden NPC's is taken only for another hidden one, or nobody could be told."""
    key = fold(name)
    for other in table.index.values():
        if other.id != for_id and other.hidden == hidden and fold(other.name) == key:
            state = "a retired character" if other.retired else "a character"
            raise InputError(f"This campaign already has {state} named {other.name}. Pick another name.")


@lru_cache(maxsize=names.REMEMBERED)
def _order(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(4), fold(name))


def _one(table: Table, named: Named, *, retired: bool = False) -> Listing:
    if named is None:
        found = active(table, table.caller.user)
        if found is None:
            otherwise = ", or name one with the character option" if table.is_gm else ""
            raise NotFoundError(f"You have no character here yet. Make one with /character create{otherwise}.")
    elif isinstance(named, int):
        found = table.index.get(named)
        if found is None or not table.can_see(found):
            raise StaleError
    else:
        found = _by_name(table, named, retired=retired)
    if found.retired and not retired:
        raise RuleError(f"{found.name} is retired. Bring them back with /character use.")
    table.report.discreet |= found.hidden
    return found


def _by_name(table: Table, typed: str, *, retired: bool) -> Listing:
    name, _, label = typed.partition(names.LABEL_MARK)
    if not (matches := _called(table, name)):
        if fold(name) == names.PARTY or "," in name:
            raise InputError("This command takes one character at a time.")
        choices = {fold(c.name): c.name for c in in_order(table) if retired or not c.retired}
        matches = _called(table, names.pick(name.strip(), choices.values(), "character", _where_to_look(table)))
    if len(matches) > 1 and not label:
        shared = matches[0].name
        raise InputError(f'A hidden NPC shares that name. Write "{shared} · {HIDDEN}" or "{shared} · {VISIBLE}".')
    return next((listing for listing in matches if listing.hidden == (HIDDEN in label)), matches[0])


def _called(table: Table, name: str) -> list[Listing]:
    key = fold(name)
    return [listing for listing in table.index.values() if fold(listing.name) == key and table.can_see(listing)]


def _where_to_look(table: Table) -> str:
    where = f" This channel plays the campaign {table.campaign.name}." if len(table.campaigns) > 1 else ""
    return f"{where} /party shows who is here, and /character create makes someone new."
