"""Marks the posted copies of live cards that an action may have made stale, in the action's own transaction."""

from bot.engine.terms import Ask
from bot.play.finish import card_lines
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.store import copies

# Question and offer cards pile up, so they are marked by key. Other kinds have few open cards, so all are marked.
_FEW = [kind for kind in CardKind if kind is not CardKind.OFFER]


def mark(table: Table) -> bool:
    """Mark the copies that may be stale, and return True if there were any."""
    kinds = [*CardKind, *Ask] if table.house_changed else _FEW
    named = card_lines.touched(table) | _questions_of_those_changed(table)
    return copies.mark_open(table.db, table.id, kinds) | copies.mark(table.db, table.id, named)


def _questions_of_those_changed(table: Table) -> set[str]:
    """Return the question card keys of changed characters, since those cards preview each answer's effect."""
    asked = {(q.ask, q.cause) for _, was, now in table.characters.changes() if was and now for q in now.questions}
    return {str(Key(ask, cause, for_gm)) for ask, cause in asked for for_gm in (False, True)}
