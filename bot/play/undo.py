"""Undo and redo: choosing which actions to include, and checking who may do it."""

from collections.abc import Container
from dataclasses import dataclass

from bot.engine.errors import LimitError, NotAllowedError, NotFoundError, RuleError
from bot.engine.names import clip, listed
from bot.play import restoring
from bot.play.errors import OtherUndo, StaleError, UndoRefusedError
from bot.play.lookup import reach, roster
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import UNDOABLE, Kind, Row

MOST_IN_THE_WAY = 100


@dataclass(frozen=True)
class _Plan:
    """The history rows to undo together: an action, the answers to its questions, and later actions that block it."""

    action: int
    rows: list[Row]

    @property
    def family(self) -> set[int]:
        found = {self.action}
        for row in self.rows:
            if row.cause in found:
                found.add(row.action)
        return found

    @property
    def in_the_way(self) -> list[int]:
        family = self.family
        return list(dict.fromkeys(row.action for row in self.rows if row.action not in family))

    @property
    def through(self) -> int:
        return self.in_the_way[-1] if self.in_the_way else self.action


def undo(table: Table, named: str | None, *, ask_first: bool = False) -> None:
    """Undo the caller's last action. If a GM names a character, undo anyone's last action on that character.

    With `ask_first`, a GM who names nobody must confirm an undo that affects another scene.
    """
    character = None if named is None else roster.controlled(table, named, retired=True)
    whose = None if character and table.is_gm else table.caller.user
    on = character.id if character else None
    last = history.last(table.db, [table.id], user=whose, character=on, kinds=[*UNDOABLE, Kind.REDO])
    if not character:
        _require_no_set_up_since(table, last)
    if last is None:
        raise NotFoundError(
            f"There is nothing{' of yours' if whose else ''} to undo{f' on {character.name}' if character else ''}."
        )
    if last.kind is Kind.ROLL and not table.is_gm:
        earlier = history.last(table.db, [table.id], user=whose, character=on, kinds=[Kind.PLAY])
        fit = earlier and not earlier.by_gm and not earlier.made_its_subject and not _is_overtaken(table, earlier)
        offer = _instead(table, _readable(table, earlier)) if fit else None
        raise UndoRefusedError("Your last action was a roll, which only the GM can take back.", offer)
    action = _action_of(last)
    if not table.caller.pressed:
        table.permit.follows(action)
    if ask_first and table.is_gm and not character:
        table.permit.asks_first(
            _instead(table, _readable(table, last)) or OtherUndo(table.id, action, action, "Undo it")
        )
    _undo(table, action, action)


def undo_through(table: Table, action: int, through: int) -> None:
    """Undo an action and the later ones that block it, provided that `through` is still the last of those.

    The caller has confirmed a prompt that listed the actions, so a GM's undo may affect another scene.
    """
    reach.allow(table)
    table.permit.follows(action)
    _undo(table, action, through)


def _undo(table: Table, action: int, through: int) -> None:
    own = history.standing(table.db, table.id, [action])
    if not own or own[0].kind not in UNDOABLE:
        raise StaleError("That was already undone.")
    plan = _plan(table, own)
    _require_allowed(table, plan, "undo", with_others=through != action)
    if plan.in_the_way and plan.through != through:
        raise _blocked(table, plan)
    try:
        restoring.take_back(table, plan.rows)
    except RuleError as error:
        raise UndoRefusedError(str(error), OtherUndo(table.id, action, through, "Try again")) from error
    history.pass_set_up(table.db, table.campaigns, table.caller.user, after=own[0].id or 0)


def redo(table: Table, undone_by: int) -> None:
    """Redo everything that the action `undone_by` undid. The caller must have been allowed to make that undo."""
    rows = history.undone_by(table.db, table.id, undone_by)
    if not rows:
        raise StaleError("That cannot be redone: it was redone already, or a character in it has been deleted.")
    plan = _Plan(rows[0].action, rows)
    _require_allowed(table, plan, "redo", with_others=bool(plan.in_the_way))
    restoring.bring_back(table, rows)
    table.log.answers(plan.action)
    table.permit.follows(undone_by)


def _action_of(row: Row) -> int:
    """Return the id of the action to undo for a row. For a redo's row, that is the action that was redone."""
    return row.cause if row.kind is Kind.REDO and row.cause else row.action


def _require_no_set_up_since(table: Table, last: Row | None) -> None:
    """Raise if the caller's last action cannot be undone, since they would not expect an older one to be undone."""
    set_up = history.last(table.db, table.campaigns, user=table.caller.user, character=None, kinds=[Kind.SETUP])
    if set_up and (last is None or (set_up.id or 0) > (last.id or 0)):
        told = _readable(table, last) if table.is_gm or (last and last.kind is not Kind.ROLL) else None
        raise UndoRefusedError(
            f"Nothing changed: your last action, “{set_up.headline}”, cannot be undone, as no deletion or set-up can."
            + (f" The one before it is “{told.headline}”." if told else ""),
            _instead(table, told),
        )


def _readable(table: Table, row: Row | None) -> Row | None:
    """Return the first row that the caller may read from the action that undoing `row` would undo, or None."""
    rows = history.standing(table.db, table.id, [_action_of(row)]) if row else []
    return next(filter(table.viewer.reads, restoring.worded(rows)), None)


def _instead(table: Table, row: Row | None) -> OtherUndo | None:
    return row and OtherUndo(table.id, row.action, row.action, f"Undo: {row.headline}")


def _require_allowed(table: Table, plan: _Plan, verb: str, *, with_others: bool) -> None:
    own, family = plan.rows[0], plan.family
    if not (with_others or own.by_gm or table.is_gm or own.user_id == table.caller.user):
        raise NotAllowedError(f"That was another player's action. Only that player or a GM can {verb} it.")
    if with_others or own.by_gm or own.user_id != table.caller.user:
        table.require_gm(f"{verb} that")
    if any(row.kind is Kind.ROLL and row.action in family for row in plan.rows):
        table.require_gm(f"{verb} that, because a roll would go with it")


def _plan(table: Table, own: list[Row], unseen: Container[int | None] = ()) -> _Plan:
    """Collect all that must be undone with an action, ignoring later changes to the `unseen` characters."""
    rows, found = list(own), own
    while found := history.answers_to(table.db, table.id, {row.action for row in found}):
        rows += found
    actions, found = {row.action for row in rows}, rows
    most = len(actions) + MOST_IN_THE_WAY
    while later := _later_changes(table, [row for row in found if row.subject_id not in unseen]) - actions:
        actions |= later
        if len(actions) > most:
            raise LimitError(
                f"Nothing changed: that is too far back, with over {MOST_IN_THE_WAY} later actions in its way."
            )
        found = history.standing(table.db, table.id, later)
        rows = rows + found
    return _Plan(own[0].action, sorted(rows, key=lambda row: row.id or 0))


def _later_changes(table: Table, rows: list[Row]) -> set[int]:
    """Return the id of the next action that changed each row's subject."""
    return {action for row in rows if row.before for action in history.changes_after(table.db, row, 1)}


def _is_overtaken(table: Table, row: Row) -> bool:
    """Return True if a later action changed the row's subject. Actions that the caller may not see are ignored."""
    later = history.changes_after(table.db, row, MOST_IN_THE_WAY) if row.before else []
    return any(map(table.viewer.reads, restoring.worded(history.standing(table.db, table.id, later))))


def _blocked(table: Table, plan: _Plan) -> UndoRefusedError:
    worded = restoring.worded(plan.rows)

    def told(action: int) -> str | None:
        readable = [row for row in worded if row.action == action and table.viewer.reads(row)]
        return f"“{clip(readable[0].headline, 150)}”" if readable else None

    later = [told(action) or restoring.PRIVATE for action in plan.in_the_way]
    if not table.is_gm:  # Do not reveal how many secret actions block this, or what blocks it only through them.
        unseen = {each.id for each in table.index.values() if not table.viewer.sees(each)}
        in_sight = _plan(table, [row for row in plan.rows if row.action == plan.action], unseen)
        later = [*filter(None, map(told, in_sight.in_the_way))] or [restoring.PRIVATE]
    first = told(plan.action) or restoring.PRIVATE
    message = f"Nothing changed: {first} cannot be undone alone, because of what came after it"
    if not table.is_gm:
        return UndoRefusedError(
            f"{message}: {listed(later)}. The GM can undo them with /undo and the character's name."
        )
    label = "Undo both" if len(later) == 1 else f"Undo all {len(later) + 1}"
    return UndoRefusedError(f"{message}: {listed(later)}.", OtherUndo(table.id, plan.action, plan.through, label))
