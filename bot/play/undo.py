"""Taking actions back, by the patches in the history."""

from dataclasses import dataclass

from bot.engine.errors import LimitError, NotFoundError
from bot.engine.events import TookBack
from bot.engine.names import clip, listed
from bot.engine.sheet import Character
from bot.play import house_rules, roster
from bot.play.errors import StaleError, UndoOffer, UndoRefusedError
from bot.play.kinds import CHARACTER
from bot.play.report import Part
from bot.play.subjects import KINDS
from bot.play.table import Table
from bot.store import history
from bot.store.history import UNDOABLE, Audience, Kind, Row
from bot.text import deeds
from bot.text.wording import DOT

MOST_IN_THE_WAY = 100


@dataclass(frozen=True)
class _Plan:
    """An action with the answers to its questions, and the later actions that must go if it does."""

    action: int
    family: set[int]
    rows: list[Row]

    @property
    def in_the_way(self) -> list[int]:
        return list(dict.fromkeys(row.action for row in self.rows if row.action not in self.family))

    @property
    def through(self) -> int:
        return self.in_the_way[-1] if self.in_the_way else self.action


def undo(table: Table, named: str | None) -> None:
    """Take back the caller's last action. A GM who names a character takes back anyone's last on them."""
    character = None if named is None else roster.controlled(table, named, retired=True)
    whose = None if character and table.is_gm else table.caller.user
    on = character.id if character else None
    last = history.last(table.db, table.id, user=whose, character=on)
    if last is None:
        raise NotFoundError(
            f"There is nothing{' of yours' if whose else ''} to undo{f' on {character.name}' if character else ''}."
        )
    if last.kind is Kind.ROLL and not table.is_gm:
        earlier = history.last(table.db, table.id, user=whose, character=on, kinds=[Kind.PLAY])
        offer = None
        if earlier and not earlier.by_gm and table.can_read(earlier) and not _changed_since(table, earlier):
            offer = UndoOffer(table.id, earlier.action, earlier.action, f"Undo: {earlier.headline}")
        raise UndoRefusedError("Your last action was a roll, which only the GM can take back.", offer)
    undo_through(table, last.action, last.action)


def undo_through(table: Table, action: int, through: int) -> None:
    """Take back an action, with the later ones in its way if `through` is still the last of those."""
    own = history.standing(table.db, table.id, [action])
    if not own or own[0].kind not in UNDOABLE:
        raise StaleError("That was already undone.")
    if through != action or own[0].by_gm or own[0].user_id != table.caller.user:
        table.require_gm("undo that")
    plan = _plan(table, own)
    if any(row.kind is Kind.ROLL and row.action in plan.family for row in plan.rows):
        table.require_gm("undo that, because a roll would go with it")
    if plan.in_the_way and plan.through != through:
        raise _blocked(table, plan)
    history.mark_undone(table.db, table.id, {row.action for row in plan.rows})
    _restore(table, plan.rows)


def _changed_since(table: Table, row: Row) -> bool:
    return bool(history.changes_after(table.db, row, 1))


def _plan(table: Table, own: list[Row]) -> _Plan:
    rows, found = list(own), own
    while found := history.answers_to(table.db, table.id, {row.action for row in found}):
        rows += found
    family = {row.action for row in rows}
    actions, found = set(family), rows
    while later := _later_changes(table, found) - actions:
        actions |= later
        if len(actions) - len(family) > MOST_IN_THE_WAY:
            raise LimitError(
                f"Nothing changed: that is too far back, with over {MOST_IN_THE_WAY} later actions in its way."
            )
        found = history.standing(table.db, table.id, later)
        rows = rows + found
    return _Plan(own[0].action, family, sorted(rows, key=lambda row: row.id or 0))


def _later_changes(table: Table, rows: list[Row]) -> set[int]:
    """Find the next action that changed each subject of some rows."""
    return {action for row in rows if row.before for action in history.changes_after(table.db, row, 1)}


def _blocked(table: Table, plan: _Plan) -> UndoRefusedError:
    def told(action: int) -> str:
        readable = [row for row in plan.rows if row.action == action and row.summary and table.can_read(row)]
        return f"“{clip(readable[0].headline, 150)}”" if readable else "something private"

    later = listed(map(told, plan.in_the_way))
    message = f"Nothing changed: {told(plan.action)} cannot be undone alone, because of what came after it: {later}."
    if not table.is_gm:
        return UndoRefusedError(f"{message} The GM can undo them with /undo and the character's name.")
    label = "Undo both" if len(plan.in_the_way) == 1 else f"Undo all {len(plan.in_the_way) + 1}"
    return UndoRefusedError(message, UndoOffer(table.id, plan.action, plan.through, label))


def _restore(table: Table, rows: list[Row]) -> None:
    about = {row.subject_id for row in rows if row.subject_kind == CHARACTER.name}
    were = table.characters.many(id_ for id_ in table.index if id_ in about)
    for row in reversed(rows):
        if row.before is not None and row.subject_id is not None:
            table.subjects(KINDS[row.subject_kind]).revert(row.subject_id, row.before)
    shown = {each.id: table.characters.get(each.id, each) for each in were}
    _report(table, [row for row in rows if row.audience is not Audience.NOBODY], shown)
    _require_fit(table, [each for each in shown.values() if each.id in table.index])


def _report(table: Table, rows: list[Row], shown: dict[int, Character]) -> None:
    report = table.report
    table.log.kind = Kind.UNDO
    table.announce(deeds.UNDONE)
    report.private = all(row.audience is Audience.ACTOR for row in rows)
    for row in rows:
        character = shown.get(row.subject_id or 0)
        told = row.audience is Audience.ALL or report.private or (character and character.hidden)
        event = TookBack(DOT.join([row.headline, *row.details[:1]]) if told else None)
        if character is None:
            report.events.append(event)
        else:
            part = report.parts.setdefault(character.id, Part(character, table.characters.stored(character.id)))
            part.events.append(event)
    hidden = {character.id for character in shown.values() if character.hidden}
    report.discreet |= all(row.audience is Audience.GM or row.subject_id in hidden for row in rows)


def _require_fit(table: Table, restored: list[Character]) -> None:
    """Refuse a state that the rules would not have allowed anyone to reach."""
    rules = table.standard.under(table.house)
    house_rules.check_fit(table, rules, restored if rules == table.rules else None)
    for character in restored:
        roster.require_free(table, character.name, for_id=character.id, hidden=character.hidden)
