"""Things to look at, which change nothing."""

from dataclasses import dataclass

from bot.engine.sheet import Character
from bot.play import buttons, roster
from bot.play.errors import StaleError
from bot.play.roster import Named
from bot.play.table import Table
from bot.store import history
from bot.store.history import Row

HISTORY_PAGE = 8


@dataclass(frozen=True)
class HistoryPage:
    """Some of the history, newest first."""

    campaign: int
    character: Character | None
    number: int
    rows: list[Row]
    more: bool


def sheet(table: Table, named: Named) -> Character:
    """Find a character whose sheet the caller may read, which is anyone who exists for them."""
    return roster.find(table, named, retired=True)


def screen(table: Table) -> list[Character]:
    """List everyone in play, for a GM."""
    table.require_gm()
    return roster.sheets(table, roster.in_play(table))


def own(table: Table) -> list[Character]:
    """List the caller's characters, retired ones too. A GM's list has everyone."""
    return roster.sheets(table, (each for each in roster.in_order(table) if table.is_gm or table.owns(each)))


def foes(table: Table, of: int) -> list[Character]:
    """List who might take the harm that a character dealt, the other side first."""
    dealer = roster.find(table, of)
    others = roster.sheets(table, (listing for listing in roster.in_play(table) if listing.id != dealer.id))
    return sorted(others, key=lambda other: (other.player is None) == (dealer.player is None))


def foes_to_harm(table: Table, of: int, origin: int, token: str) -> list[Character]:
    """List the foes for a GM to pick from, while the harm that was dealt has not been given."""
    table.require_gm("give harm")
    buttons.require_standing(table, origin)
    buttons.require_unspent(table, token)
    return foes(table, of)


def action(table: Table, action_id: int) -> list[Row]:
    """List all that the caller may read of one action."""
    rows = [row for row in history.standing(table.db, table.id, [action_id]) if row.summary and table.can_read(row)]
    if not rows:
        raise StaleError("That was undone, so there is no more of it to read.")
    return rows


def history_page(table: Table, named: Named, number: int) -> HistoryPage:
    """Give a page of what the caller may read: of the campaign's history, or of one character's."""
    character = None if named is None else roster.find(table, named, retired=True)
    rows = history.page(
        table.db,
        table.id,
        character=character.id if character else None,
        player=None if table.is_gm else table.caller.user,
        hidden=[each.id for each in table.index.values() if not table.can_see(each)],
        skip=number * HISTORY_PAGE,
        count=HISTORY_PAGE + 1,
    )
    return HistoryPage(table.id, character, number, rows[:HISTORY_PAGE], len(rows) > HISTORY_PAGE)
