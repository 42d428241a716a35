"""Undo and Redo: which actions go together, who may do it, and whether the rules allow the result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from bot.engine import events as ev
from bot.engine import limits, returns
from bot.engine.audience import GMS
from bot.engine.errors import LimitError, NotAllowedError, NotFoundError, RuleError
from bot.engine.names import clip, fold, listed
from bot.engine.sheet import Character
from bot.play import chases, house_rules, secret_rows, turns
from bot.play.errors import OLDER_VERSION, OtherUndo, StaleError, UndoRefusedError
from bot.play.lookup import casts, reach, roster
from bot.play.state.listing import Someone
from bot.play.state.records import CardKind, Key
from bot.play.state.subjects import BESTIARY, CHARACTER, CHASE, CLOCK, KINDS, RECAP_OF_SCENE, SCENE
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import UNDOABLE, AudienceCode, Kind, Row
from bot.text import deeds
from bot.text.deeds import Deed
from bot.text.wording import DOT

MOST_IN_THE_WAY = 100

PRIVATE = "something private"
ASK_THE_GM = "Nothing changed. Ask the GM to undo that."


@dataclass(frozen=True)
class _Plan:
    """The history rows to undo together: an action, its answers, and later actions that changed the same subjects."""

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
    """Undo `action` and the later actions on the same subjects, once the caller has confirmed the list of them.

    `through` is the last action on the list that they saw. Raise if the list would now end in a different action.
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
        _take_back(table, plan.rows)
    except RuleError as error:
        raise UndoRefusedError(str(error), OtherUndo(table.id, action, through, "Try again")) from error
    history.pass_set_up(table.db, table.campaigns, table.caller.user, after=own[0].id or 0)


def redo(table: Table, undone_by: int) -> None:
    """Redo everything that the action `undone_by` undid. This needs the same permission as undoing it."""
    rows = history.undone_by(table.db, table.id, undone_by)
    if not rows:
        raise StaleError("That cannot be redone: it was redone already, or a character in it has been deleted.")
    plan = _Plan(rows[0].action, rows)
    _require_allowed(table, plan, "redo", with_others=bool(plan.in_the_way))
    _bring_back(table, rows)
    table.log.answers(plan.action)
    table.permit.follows(undone_by)


def _action_of(row: Row) -> int:
    """Return the row's action id. For a row that records a redo, return the id of the action that was redone."""
    return row.cause if row.kind is Kind.REDO and row.cause else row.action


def _require_no_set_up_since(table: Table, last: Row | None) -> None:
    """Raise if the caller's last action was setup, which cannot be undone, rather than undo an older action."""
    set_up = history.last(table.db, table.campaigns, user=table.caller.user, character=None, kinds=[Kind.SETUP])
    if set_up and (last is None or (set_up.id or 0) > (last.id or 0)):
        told = _readable(table, last) if table.is_gm or (last and last.kind is not Kind.ROLL) else None
        raise UndoRefusedError(
            f"Nothing changed: your last action, “{set_up.headline}”, cannot be undone. "
            "Deleting and setting up are final." + (f" The one before it is “{told.headline}”." if told else ""),
            _instead(table, told),
        )


def _readable(table: Table, row: Row | None) -> Row | None:
    """Return a history row from the same action as `row` that the caller may read, or None."""
    rows = history.standing(table.db, table.id, [_action_of(row)]) if row else []
    return next(filter(table.viewer.reads, _worded(rows)), None)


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


def _plan(table: Table, own: list[Row]) -> _Plan:
    rows, found = list(own), own
    while found := history.answers_to(table.db, table.id, {row.action for row in found}):
        rows += found
    actions = {row.action for row in rows}
    unblocked = set() if table.is_gm else secret_rows.step_over(table, sorted(rows, key=lambda row: row.id or 0))
    if unblocked:  # Their patches were rewritten.
        rows = history.standing(table.db, table.id, actions)
    found = [row for row in rows if row.id not in unblocked]
    most = len(actions) + MOST_IN_THE_WAY
    while later := _later_changes(table, found) - actions:
        actions |= later
        if len(actions) > most:
            raise LimitError(
                f"Nothing changed: that is too far back, with over {MOST_IN_THE_WAY} later actions in its way."
            )
        found = history.standing(table.db, table.id, later)
        rows = rows + found
    return _Plan(own[0].action, sorted(rows, key=lambda row: row.id or 0))


def _later_changes(table: Table, rows: list[Row]) -> set[int]:
    """For each row, find the next action that changed the same subject. Return those actions' ids."""
    return {action for row in rows if row.before for action in history.changes_after(table.db, row, 1)}


def _is_overtaken(table: Table, row: Row) -> bool:
    """Return True if a later action changed the row's subject. Actions that the caller may not see are ignored."""
    later = history.changes_after(table.db, row, MOST_IN_THE_WAY) if row.before else []
    return any(map(table.viewer.reads, _worded(history.standing(table.db, table.id, later))))


def _blocked(table: Table, plan: _Plan) -> UndoRefusedError:
    worded = _worded(plan.rows)

    def told(action: int) -> str | None:
        readable = [row for row in worded if row.action == action and table.viewer.reads(row)]
        return f"“{clip(readable[0].headline, 150)}”" if readable else None

    later = [told(action) or PRIVATE for action in plan.in_the_way]
    message = f"Nothing changed: {told(plan.action) or PRIVATE} cannot be undone alone, because of what came after it"
    if not table.is_gm:  # Name only actions they saw on the same characters. Any other could reveal a secret.
        same = {row.subject_id for row in worded if row.action == plan.action}
        seen = {row.action for row in worded if row.subject_id in same and table.viewer.reads(row)}
        named = listed(each for action, each in zip(plan.in_the_way, later, strict=True) if action in seen)
        advice = "The GM can undo them with /undo and the character's name."
        return UndoRefusedError(f"{message}: {named}. {advice}" if named else ASK_THE_GM)
    label = "Undo both" if len(later) == 1 else f"Undo all {len(later) + 1}"
    return UndoRefusedError(f"{message}: {listed(later)}.", OtherUndo(table.id, plan.action, plan.through, label))


def _take_back(table: Table, rows: list[Row]) -> None:
    """Undo `rows`, and store with each row the patch that would redo it."""
    _read_characters(table, rows)
    struck = []
    for row in reversed(rows):
        after = left_as = None
        if row.before is not None and row.subject_id is not None:
            subjects = table.subjects(KINDS[row.subject_kind])
            was = subjects.get(row.subject_id)
            subjects.revert(row.subject_id, row.before)
            now = subjects.get(row.subject_id)
            after, left_as = history.reverse_patch(was, now), history.fingerprint(now)
        struck.append(row._replace(after=after, left_as=left_as))
    _require_fit(table)
    history.mark_undone(table.db, struck, table.caller.action)
    turns.vacate(table)  # A vacant turn's characters may have been restored.
    table.log.file_as(Kind.UNDO)
    table.announce(deeds.UNDONE)
    if not table.campaign.is_default and len(table.characters.changes()) > 1 and not table.index:
        table.whisper(f"This channel still plays {table.name}, now empty. /campaign delete removes it.")
    _report(table, rows)


def _bring_back(table: Table, rows: list[Row]) -> None:
    """Redo `rows`. Raise if any subject has changed since the undo."""
    _read_characters(table, rows)
    for row in rows:
        if row.after is not None and row.subject_id is not None:
            subjects = table.subjects(KINDS[row.subject_kind])
            if row.left_as is None:
                raise StaleError(OLDER_VERSION)
            if history.fingerprint(subjects.get(row.subject_id)) != row.left_as:
                if not table.is_gm:  # The cause may be a secret, so every cause gets the same reply.
                    raise RuleError(
                        "Nothing changed. If another undo came after this one, redo that one first. "
                        "If you did something else since, /undo it first. Ask the GM to redo this if neither helps."
                    )
                what = _name(table, table.index.get(row.subject_id)) if row.subject_id in table.index else "part of it"
                raise RuleError(
                    f"Nothing changed: {what} has changed since that undo. If that was another undo, redo that one "
                    "first. Otherwise take the change back with /undo, and press Redo again."
                )
            subjects.revert(row.subject_id, row.after)
    _require_fit(table)
    history.repeat(table.db, rows, table.caller.at)
    turns.vacate(table, *(old for _, old, new in table.characters.changes() if old and not new))
    table.log.file_as(Kind.REDO)
    table.announce(deeds.REDONE)
    _report(table, rows)


def _worded(rows: list[Row]) -> list[Row]:
    """Return the rows that have text. Add a placeholder for any action whose text was deleted with a character."""
    found = []
    for _, group in groupby(rows, lambda row: row.action):
        own = list(group)
        found += [row for row in own if row.audience is not AudienceCode.NOBODY] or [_stand_in(own)]
    return found


def _stand_in(rows: list[Row]) -> Row:
    """Return a row to show for an action whose text was erased. It is GM-only unless it changed a scene or Chase."""
    kinds = {row.subject_kind for row in rows}
    if kinds & {SCENE.name, RECAP_OF_SCENE.name}:
        return rows[0]._replace(subject_id=None, summary="A change of scene", audience=AudienceCode.ALL)
    if CHASE.name in kinds:
        deed = (
            Deed("A Chase roll by a runner who has since been deleted")
            if rows[0].kind is Kind.ROLL
            else Deed("A change to the Chase for a runner who has since been deleted")
        )
        return rows[0]._replace(subject_id=None, summary=deed.headline, audience=AudienceCode.ALL)
    return rows[0]._replace(
        subject_id=None, summary="An action on a character who has since been deleted", audience=AudienceCode.GM
    )


def _read_characters(table: Table, rows: list[Row]) -> None:
    about = {row.subject_id for row in rows if row.subject_kind == CHARACTER.name}
    table.characters.many(id_ for id_ in table.index if id_ in about)


def _report(table: Table, rows: list[Row]) -> None:
    report, rows = table.report, _worded(rows)
    is_open = [table.public.reads(row) for row in rows]
    apart = [row for row in rows if row.audience is AudienceCode.ACTOR or table.privacy.is_private(row.scene or 0)]
    table.keep_private(bool(apart) and not any(is_open))
    rolls = {row.action for row in rows if row.kind is Kind.ROLL and row.subject_id}
    for row in (each for each in rows if each.subject_id or each.action not in rolls):  # Skip a roll's extra rows.
        event = _event(table, row)
        if character := _character_of(table, row):
            table.part_for(character, row.known_to).events.append(event)
        else:
            table.confide(row.known_to, None, events=[event])
    for id_, part in report.parts.items():
        if id_ not in table.index and table.log.kind is Kind.UNDO:
            part.events.append(ev.SaidOpenly(f"{part.character.name} is gone."))
    _say_what_is_back(table)
    if table.house_changed:
        report.whole.events.append(ev.RulesChanged(table.rules, table.rules_now))
    if not (report.whole.events or any(part.events for part in table.public.only(report.parts.values()))):
        report.whole.audience = GMS


def _say_what_is_back(table: Table) -> None:
    """Add the restored state to the report. Repost the card of a restored turn, since the old one was deleted."""
    for _, before, after in table.characters.changes():
        if before and after:
            table.add_events(replace(after, veiled=before.veiled or after.veiled), returns.between(before, after))
        if after and after.turn and after.turn != (before and before.turn) and after.turn_in == table.caller.channel:
            table.report.cards.opens[Key(CardKind.TURN, after.turn)] = after.audience
    for _, _, clock in table.subjects(CLOCK).changes():
        if clock:
            table.confide(clock.audience, None, events=[ev.ClockIsBack(clock)])
    for _, was, chase in table.subjects(CHASE).changes():
        if chase and not (chase.ended and was and was.ended):
            table.confide(chase.audience, None, events=[ev.ChaseEnded(chase) if chase.ended else ev.ChaseMoved(chase)])


def _character_of(table: Table, row: Row) -> Character | None:
    """Return the row's character, even if this action has just removed them. Return None for any other subject."""
    if row.subject_kind != CHARACTER.name or row.subject_id is None:
        return None
    return table.characters.get(row.subject_id) or table.characters.stored(row.subject_id)


def _event(table: Table, row: Row) -> ev.Event:
    """Return the undo or redo event for a row. Omit the user's note, since it may be what they wanted to retract."""
    character = _character_of(table, row)
    what = row.bare_headline.removesuffix(DOT + character.name if character else "")
    details = row.roll_result  # Restored state does not show a roll's result.
    return (
        ev.BroughtBack(what, tuple(details)) if table.log.kind is Kind.REDO else ev.TookBack(DOT.join([what, *details]))
    )


def _require_fit(table: Table) -> None:
    changed = [(old, new) for _, old, new in table.characters.changes() if new]
    rules = table.rules_now
    for character in table.characters.values() if table.house_changed else [new for _, new in changed]:
        if misfit := house_rules.misfit(character, rules):
            if not table.viewer.sees(character):
                raise RuleError(ASK_THE_GM)
            raise RuleError(
                f"Nothing changed: {character.name} would have {misfit}. First raise that limit with /campaign rules, "
                f"or take back what raised theirs with /undo character:{character.name}."
            )
    if len(table.index) > limits.CHARACTERS and any(old is None for old, _ in changed):
        raise RuleError(f"A campaign can hold {limits.CHARACTERS} characters. Make room with /character delete.")
    for old, new in changed:
        _require_alone(table, old, new)
    _require_apart(table)
    _require_runners(table)
    name = table.name
    if name != table.campaign.name and any(fold(c.name) == fold(name) for c in table.other_campaigns):
        raise RuleError(f"Nothing changed: another campaign is called {name} now. Rename it with /campaign settings.")


def _require_apart(table: Table) -> None:
    """Raise if a restored scene, Chase, clock or bestiary entry conflicts with another, or there are too many."""
    if table.subjects(SCENE).changes():
        scenes = casts.scenes(table).values()
        if _repeats(scene.channel for scene in scenes) or len(scenes) > limits.SCENES:
            raise RuleError(
                "Nothing changed: another scene has taken its place. End that with /gm scene end, and try again."
            )
    if table.subjects(CHASE).changes():
        open_ = chases.under_way(table)
        if _repeats(chase.channel for chase in open_) or _repeats(each for chase in open_ for each in chase.runners):
            raise RuleError(
                "Nothing changed: another Chase has taken its place. End that from its card, and try again."
            )
    if table.subjects(CLOCK).changes():
        clocks = table.subjects(CLOCK).values()
        if _repeats(fold(clock.name) for clock in clocks) or len(clocks) > limits.CLOCKS:
            raise RuleError("Nothing changed: another clock has taken its place. Use /clock remove, and try again.")
    if table.subjects(BESTIARY).changes():
        kinds = table.subjects(BESTIARY).index.values()
        if _repeats(fold(kind.name) for kind in kinds) or len(kinds) > limits.BESTIARY:
            raise RuleError(
                "Nothing changed: another kind has taken its place in the bestiary. Forget that one, and try again."
            )


def _require_runners(table: Table) -> None:
    """Raise if an open Chase would have no runners, or a runner who is removed, hidden, retired or down."""
    changed = {id_: new for id_, _, new in table.characters.changes()}
    if not table.subjects(CHASE).changes() and all(
        new and not (new.hidden or new.retired or new.down) for new in changed.values()
    ):
        return
    for chase in chases.under_way(table):
        for id_ in chase.runners:
            runner = table.index.get(id_)
            if (runner.hidden or runner.retired or runner.down) if runner else id_ in changed:
                name = _name(table, runner or table.characters.stored(id_))
                raise RuleError(
                    f"Nothing changed: {name} would be in a Chase, and unable to run. "
                    "The GM can end a Chase from its card, and start one with /gm chase."
                )
        if not any(id_ in table.index for id_ in chase.runners):
            raise RuleError("Nothing changed: that Chase has no runner left. Start another with /gm chase.")


def _repeats(things: Iterable[object]) -> bool:
    return any(count > 1 for count in Counter(things).values())


def _require_alone(table: Table, old: Character | None, new: Character) -> None:
    """Raise if restoring `new` would give two characters the same name, or one channel two open turns."""
    renamed = old is None or (old.name, old.audience) != (new.name, new.audience)
    has_turn_again = new.turn_in is not None and new.turn_in != (old and old.turn_in)
    for other in table.index.values() if renamed or has_turn_again else ():
        if other.id == new.id:
            continue
        if (
            renamed
            and roster.tag_of(table, other) == roster.tag_of(table, new)
            and roster.clashes(table, other, new.name, hidden=new.hidden)
        ):
            raise RuleError(
                f"Nothing changed: this campaign already has a character named {other.name}. "
                "Rename that one with /character edit, and try again."
            )
        if has_turn_again and other.turn_in == new.turn_in and not (new.turn and other.turn == new.turn):
            if not (table.viewer.sees(other) and table.viewer.sees(new)):
                raise RuleError(ASK_THE_GM)
            raise RuleError(
                f"Nothing changed: that would open {new.name}'s turn while {other.name}'s is open. "
                "Try again once that has ended, with /turn end."
            )


def _name(table: Table, character: Someone | None) -> str:
    return character.name if character and table.viewer.sees(character) else PRIVATE
