"""Marks the copies that an action may have put out of date, in the action's own transaction."""

from bot.engine.terms import Ask
from bot.play.finish import card_lines
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.store import copies

# Questions and offers of harm pile up, so their cards are marked only by name. Of the rest, few are open at once.
_FEW = [kind for kind in CardKind if kind is not CardKind.OFFER]


def mark(table: Table) -> bool:
    """Mark them, and tell whether there were any."""
    kinds = [*CardKind, *Ask] if table.house_changed else _FEW
    named = card_lines.touched(table) | _questions_of_those_changed(table)
    return copies.mark_open(table.db, table.id, kinds) | copies.mark(table.db, table.id, named)


def _questions_of_those_changed(table: Table) -> set[str]:
    """Name the cards that ask something of a changed sheet, since they show what each answer would do to it."""
    asked = {(q.ask, q.cause) for _, was, now in table.characters.changes() if was and now for q in now.questions}
    return {str(Key(ask, cause, for_gm)) for ask, cause in asked for for_gm in (False, True)}
