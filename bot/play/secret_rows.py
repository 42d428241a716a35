"""Lets a player undo an action even if a GM has since changed the notes or secret conditions on the same sheet."""

from dataclasses import replace
from itertools import pairwise

from bot.engine import words
from bot.engine.sheet import Character, Condition, Question
from bot.play.state.subjects import CHARACTER
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import Row

_MOST = 100


def step_over(table: Table, row: Row) -> bool:
    """Make `row` undoable and return True, if every later change to its sheet was to notes or secret conditions.

    Undo patches find conditions by list index, so later patches are rewritten too, to keep the GM's undo working.
    The history rows are not reordered, since a new order would give the secret away.
    """
    sheet = table.characters.get(row.subject_id or 0) if row.subject_kind == CHARACTER.name and row.before else None
    actions = history.changes_after(table.db, row, _MOST) if sheet else []
    rows = history.standing(table.db, table.id, actions)
    later = [
        each
        for each in rows
        if each.before and (each.subject_kind, each.subject_id) == (CHARACTER.name, row.subject_id)
    ]
    if not sheet or not 0 < len(later) < _MOST or any(each.cause == row.action for each in later):
        return False
    states = [sheet]
    for each in reversed([row, *later]):
        if (earlier := history.apply_patch(each.before or "", states[0], Character)) is None:
            return False
        states.insert(0, earlier)
    before, after, *since = states
    if any(_moved(each, after) != _moved(after, after) for each in since):
        return False
    if _secrets(before) == _secrets(after):
        moved = [before, *(_moved(before, each) for each in since)]
    elif all(_secrets(each) == _secrets(after) for each in since):
        moved = [before, *(replace(before, notes=each.notes) for each in since)]
    else:
        return False
    for each, (old, new) in zip(later, pairwise(moved), strict=True):
        history.set_patch(table.db, each, history.reverse_patch(old, new))
    history.set_patch(table.db, row, history.reverse_patch(moved[-1], sheet))
    return True


def _secrets(sheet: Character) -> tuple[tuple[Condition, ...], tuple[Question, ...]]:
    held = tuple(each for each in sheet.conditions if each.is_secret)
    return held, tuple(each for each in sheet.questions if any(each.condition == one.id for one in held))


def _moved(sheet: Character, source: Character) -> Character:
    """Return `sheet` with the notes and the secret conditions of `source` in place of its own."""
    (own, own_questions), (held, questions) = _secrets(sheet), _secrets(source)
    moved = replace(
        sheet,
        conditions=(*(each for each in sheet.conditions if each not in own), *held),
        questions=(*(each for each in sheet.questions if each not in own_questions), *questions),
        notes=source.notes,
        last_secret_lost=source.last_secret_lost,
        words=(*sheet.words, *source.words),
    )
    return words.pruned(moved)
