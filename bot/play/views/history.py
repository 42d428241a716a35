"""Reads the history rows that the caller is allowed to see."""

from dataclasses import dataclass

from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import Row

__all__ = ["HistoryPage", "Row", "action", "page"]

PAGE = 8


@dataclass(frozen=True)
class HistoryPage:
    """A page of history, newest first. `character` is 0 if the page covers the whole campaign."""

    campaign: int
    character: int
    name: str
    number: int
    rows: list[Row]
    more: bool


def page(table: Table, named: roster.Named, number: int) -> HistoryPage:
    """Return a page of history. The query applies the viewer's filters too, so that pages come back full."""
    character, viewer = None if named is None else roster.find(table, named, retired=True), table.viewer
    rows = history.page(
        table.db,
        table.id,
        character=character.id if character else None,
        player=None if viewer.is_gm else viewer.user,
        hidden=[each.id for each in table.index.values() if not viewer.sees(each)],
        skip=number * PAGE,
        count=PAGE + 1,
        unseen_scenes=() if viewer.is_gm else viewer.unseen_scenes(),
    )
    whose = (character.id, character.name) if character else (0, "")
    return HistoryPage(table.id, *whose, number, list(filter(viewer.reads, rows[:PAGE])), len(rows) > PAGE)


def action(table: Table, action_id: int) -> list[tuple[str, list[str]]]:
    """Return an action's (headline, detail lines) pairs. Raise StaleError if the caller can read none."""
    rows = [row for row in history.standing(table.db, table.id, [action_id]) if row.summary and table.viewer.reads(row)]
    if not rows:
        raise StaleError("That was undone, so there is no more of it to read.")
    return [(row.headline, row.details) for row in rows]
