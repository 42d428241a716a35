"""Reads what has happened, for one viewer: the history, and the recap of scenes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock
from bot.play import clocks
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.state.table import Table
from bot.play.state.viewer import Viewer
from bot.play.story import Chapter, chapters
from bot.store import history
from bot.store.history import Row

MOST = 10


PAGE = 8


@dataclass(frozen=True)
class Story:
    """A whole recap: its scenes in the order that they began, then the current characters and clocks."""

    campaign: int
    name: str
    scenes: int
    chapters: list[Chapter]
    characters: list[Character]
    clocks: list[Clock]
    rules: Rules


def story(table: Table, scenes: int, viewer: Viewer) -> Story:
    """Return the recap of all open scenes and the latest `scenes` ended ones. If `scenes` is 0, include them all."""
    shown, seen = viewer.sheets(viewer.in_play()), clocks.of_campaign(table, viewer)
    return Story(table.id, table.name, scenes, chapters(table, viewer, scenes), shown, seen, table.rules)


@dataclass(frozen=True)
class HistoryPage:
    """A page of history, newest first. `character` is 0 if the page covers the whole campaign."""

    campaign: int
    character: int
    name: str
    number: int
    rows: list[Row]
    more: bool


def history_page(table: Table, named: roster.Named, number: int) -> HistoryPage:
    character, viewer = None if named is None else roster.find(table, named, retired=True), table.viewer
    whose = (character.id, character.name) if character else (0, "")

    def every() -> Iterator[Row]:
        skip, count = 0, (number + 1) * PAGE + 1
        player = None if viewer.is_gm else viewer.user
        while rows := history.page(
            table.db, table.id, character=whose[0] or None, player=player, skip=skip, count=count
        ):
            yield from rows
            skip, count = skip + count, 4 * count  # Read more each time, as many rows in a run may be private.

    rows = list(islice(filter(viewer.reads, every()), number * PAGE, (number + 1) * PAGE + 1))
    shown = [row if viewer.is_gm or not row.undone else _without_words(row) for row in rows[:PAGE]]
    return HistoryPage(table.id, *whose, number, shown, len(rows) > PAGE)


def _without_words(row: Row) -> Row:
    """Cut an undone row down to its headline and roll result, since the rest may be a secret told by mistake."""
    return row._replace(summary="\n".join([row.bare_headline, *row.roll_result]))


def read_action(table: Table, action_id: int) -> list[tuple[str, list[str]]]:
    """Return an action's (headline, detail lines) pairs. Raise StaleError if the caller can read none."""
    rows = [row for row in history.standing(table.db, table.id, [action_id]) if row.summary and table.viewer.reads(row)]
    if not rows:
        raise StaleError("That was undone, so there is no more of it to read.")
    return [(row.headline, row.details) for row in rows]
