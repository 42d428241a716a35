"""Taking actions back, from the before-images in the history."""

from dataclasses import dataclass
from itertools import groupby

import msgspec

from bot.engine.errors import NotFoundError
from bot.engine.events import Outcome
from bot.engine.names import clip, listed
from bot.engine.rules import HouseRules
from bot.engine.sheet import Character
from bot.play import house_rules, roster
from bot.play.errors import StaleError, UndoOffer, UndoRefusedError
from bot.play.table import Table
from bot.store import history
from bot.store.history import Audience, Kind, Row


@dataclass(frozen=True)
class _Plan:
    """An action with the answers to its questions, and the later actions that must go if it does."""

    action: int
    family: list[int]
    in_the_way: list[int]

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
        earlier = history.last(table.db, table.id, user=whose, character=on, changing=True)
        offer = None
        if earlier and earlier.kind is Kind.PLAY and not earlier.by_gm and table.can_read(earlier):
            offer = UndoOffer(table.id, earlier.action, earlier.action, f"Undo: {earlier.headline}")
        raise UndoRefusedError("Your last action was a roll, which only the GM can take back.", offer)
    undo_through(table, last.action, last.action)


def undo_through(table: Table, action: int, through: int) -> None:
    """Take back an action, with the later ones in its way if `through` is still the last of those."""
    plan = _plan(table, action)
    rows = history.standing(table.db, table.id, plan.family + plan.in_the_way)
    own = [row for row in rows if row.action == action]
    if not own or own[0].kind not in (Kind.PLAY, Kind.ROLL):
        raise StaleError("That was already undone.")
    if through != action or own[0].by_gm or own[0].user_id != table.caller.user:
        table.require_gm("undo that")
    if any(row.kind is Kind.ROLL and row.action in plan.family for row in rows):
        table.require_gm("undo that, because a roll would go with it")
    if plan.in_the_way and plan.through != through:
        raise _blocked(table, plan, rows)
    history.mark_undone(table.db, table.id, plan.family + plan.in_the_way)
    _restore(table, rows)


def _plan(table: Table, action: int) -> _Plan:
    plan, changed = _Plan(action, [action], []), set[int | None]()
    for later, group in groupby(history.changes_since(table.db, table.id, action), lambda touch: touch.action):
        touches = list(group)
        theirs = {touch.character_id for touch in touches}
        if touches[0].cause in plan.family:
            plan.family.append(later)
        elif later != action:
            if changed.isdisjoint(theirs):
                continue
            plan.in_the_way.append(later)
        changed |= theirs
    return plan


def _blocked(table: Table, plan: _Plan, rows: list[Row]) -> UndoRefusedError:
    def told(action: int) -> str:
        readable = [row for row in rows if row.action == action and table.can_read(row)]
        return f"“{clip(readable[0].headline, 150)}”" if readable else "something private"

    later = listed(map(told, plan.in_the_way))
    message = f"Nothing changed: {told(plan.action)} cannot be undone alone, because of what came after it: {later}."
    if not table.is_gm:
        return UndoRefusedError(f"{message} The GM can undo them with /undo and the character's name.")
    label = "Undo both" if len(plan.in_the_way) == 1 else f"Undo all {len(plan.in_the_way) + 1}"
    return UndoRefusedError(message, UndoOffer(table.id, plan.action, plan.through, label))


def _restore(table: Table, rows: list[Row]) -> None:
    report = table.report
    report.kind, report.title = Kind.UNDO, "Undone"
    shown = dict(table.characters)
    for row in reversed(rows):
        if row.before is None:
            continue
        if row.character_id is None:
            table.house = msgspec.json.decode(row.before, type=HouseRules)
        elif before := msgspec.json.decode(row.before, type=Character | None):
            table.characters[before.id] = shown[before.id] = before
        else:
            del table.characters[row.character_id]
    report.private = all(row.audience is Audience.ACTOR for row in rows)
    for row in rows:
        character = shown.get(row.character_id or 0)
        told = row.audience is Audience.ALL or report.private or (character and character.hidden)
        line = f"Took back: {' · '.join(row.summary.splitlines()[:2]) if told else 'something private'}"
        if character is None:
            report.lines.append(line)
            continue
        exists = character.id in table.characters
        part = table.apply(Outcome(character))
        part.lines.append(line)
        part.with_track = exists and character.marks != table.snapshot.characters[character.id].marks
        if not exists:
            del table.characters[character.id]
    hidden = {character.id for character in shown.values() if character.hidden}
    report.discreet |= all(row.audience is Audience.GM or row.character_id in hidden for row in rows)
    house_rules.check_fit(table, table.standard.under(table.house))
    for character in filter(None, map(table.characters.get, report.parts)):
        roster.require_free(table, character.name, for_id=character.id, hidden=character.hidden)
