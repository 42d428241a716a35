"""Buttons on a summary. Nobody has to press one, and it works only while its action stands."""

from bot.play.errors import StaleError
from bot.play.state.table import Table
from bot.store import history


def require_standing(table: Table, origin: int) -> None:
    """Refuse a button whose action was undone. Any other may reach the scenes that its action did."""
    if history.was_undone(table.db, table.id, origin):
        raise StaleError("That was undone, so its buttons are no longer needed.")
    table.log.follows = origin


def spend(table: Table, origin: int, token: str) -> None:
    """Use up a one-time button, so that a double tap counts once."""
    require_standing(table, origin)
    require_unspent(table, token)
    table.log.spends = token


def require_unspent(table: Table, token: str) -> None:
    """Refuse a button that was already used, and say for what if the caller may know."""
    if row := history.spender(table.db, table.id, token):
        raise (StaleError(f"That was already answered: {row.headline}.") if table.viewer.reads(row) else StaleError())


def note_of(table: Table, origin: int) -> str:
    """Give the note of the roll that a button is under."""
    return next((row.note for row in history.standing(table.db, table.id, [origin]) if row.note), "")
