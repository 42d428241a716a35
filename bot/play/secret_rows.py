"""Lets a player undo an action even if a GM has since changed the notes or secret conditions on the same sheet."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from bot.engine import words
from bot.engine.sheet import Character, Condition, Question
from bot.play.state.subjects import CHARACTER
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import Row

_MOST = 100


def step_over(table: Table, rows: list[Row]) -> set[int | None]:
    """Make `rows` undoable despite later edits to a sheet's secrets. Return the ids of the rows where this worked.

    Undo patches find conditions by list index, so they are rewritten as if `rows` came last. The later edits can still
    be undone. The rows keep their order in the history, since a new order would reveal that a secret changed.
    """
    by_sheet = defaultdict(list)
    for row in rows:
        if row.before and row.subject_kind == CHARACTER.name:
            by_sheet[row.subject_id].append(row)
    return {row.id for own in by_sheet.values() if _rewrite_as_newest(table, own) for row in own}


def _rewrite_as_newest(table: Table, own: list[Row]) -> bool:
    first, sheet = own[0], table.characters.get(own[0].subject_id or 0)
    later = history.standing(table.db, table.id, history.changes_after(table.db, first, _MOST))
    rows = [
        first,
        *(
            row
            for row in later
            if row.before and (row.subject_kind, row.subject_id) == (CHARACTER.name, first.subject_id)
        ),
    ]
    if not sheet or not len(own) < len(rows) < _MOST:
        return False
    states = [sheet]
    for row in reversed(rows):
        if (earlier := history.apply_patch(row.before or "", states[0], Character)) is None:
            return False
        states.insert(0, earlier)
    changes = list(zip(rows, pairwise(states), strict=True))
    ours, theirs = [pair for row, pair in changes if row in own], [pair for row, pair in changes if row not in own]
    if any(_moved(new, old) != _moved(old, old) for old, new in theirs):
        return False
    if all(_secrets(old) == _secrets(new) for old, new in ours):
        move = _moved
    elif all(_secrets(old) == _secrets(new) for old, new in theirs):
        move = _with_notes_of
    else:
        return False
    start = states[0]
    moved = [start, *(move(start, new) for _, new in theirs), *(move(new, sheet) for _, new in ours[:-1]), sheet]
    for row, (old, new) in zip([*(row for row in rows if row not in own), *own], pairwise(moved), strict=True):
        history.set_patch(table.db, row, history.reverse_patch(old, new))
    return True


def _with_notes_of(sheet: Character, source: Character) -> Character:
    return replace(sheet, notes=source.notes)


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
