"""Checks for the optional buttons under a summary, which stop working if the summary's action is undone."""

from bot.play.errors import StaleError
from bot.play.state.table import Table
from bot.store import history


def require_standing(table: Table, origin: int) -> None:
    """Raise if the action `origin` was undone. Otherwise let this press affect the same scenes as that action."""
    if history.was_undone(table.db, table.id, origin):
        raise StaleError("That was undone, so its buttons are no longer needed.")
    table.permit.follows(origin)


def spend(table: Table, origin: int, token: str) -> None:
    """Use up a one-time button, so that a double tap counts once."""
    require_standing(table, origin)
    require_unspent(table, token)
    table.log.uses_up(token)


def require_unspent(table: Table, token: str) -> None:
    """Raise if a one-time button was already used. The error says how, if the caller may know."""
    if row := history.spender(table.db, table.id, token):
        raise (StaleError(f"That was already answered: {row.headline}.") if table.viewer.reads(row) else StaleError())


def note_of(table: Table, origin: int) -> str:
    """Return the note of the roll made in the action `origin`, or an empty string."""
    return next((row.note for row in history.standing(table.db, table.id, [origin]) if row.note), "")
