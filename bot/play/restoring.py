"""Applies history rows for undo and redo, and refuses a result that the rules would not allow."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from bot.engine import events as ev
from bot.engine import limits, returns
from bot.engine.audience import GMS
from bot.engine.errors import RuleError
from bot.engine.names import fold
from bot.engine.sheet import Character
from bot.play import chases, house_rules, turns
from bot.play.errors import OLDER_VERSION, StaleError
from bot.play.lookup import casts, roster
from bot.play.state.kinds import BESTIARY, CHARACTER, CHASE, CLOCK, RECAP_OF_SCENE, SCENE
from bot.play.state.listing import Someone
from bot.play.state.records import CardKind, Key
from bot.play.state.subjects import KINDS
from bot.play.state.table import Table
from bot.store import history, patches
from bot.store.history import AudienceCode, Kind, Row
from bot.text import deeds
from bot.text.deeds import Deed
from bot.text.wording import DOT

PRIVATE = "something private"


def take_back(table: Table, rows: list[Row]) -> None:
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
            after, left_as = patches.back_to(was, now), patches.fingerprint(now)
        struck.append(row._replace(after=after, left_as=left_as))
    _require_fit(table)
    history.strike(table.db, struck, table.caller.action)
    turns.vacate(table)  # A vacant turn's characters may have been restored.
    table.log.file_as(Kind.UNDO)
    table.announce(deeds.UNDONE)
    if not table.campaign.is_default and len(table.characters.changes()) > 1 and not table.index:
        table.whisper(f"This channel still plays {table.name}, now empty. /campaign delete removes it.")
    _report(table, rows)


def bring_back(table: Table, rows: list[Row]) -> None:
    """Redo `rows`. Raise if any subject has changed since the undo."""
    _read_characters(table, rows)
    for row in rows:
        if row.after is not None and row.subject_id is not None:
            subjects = table.subjects(KINDS[row.subject_kind])
            if row.left_as is None:
                raise StaleError(OLDER_VERSION)
            if patches.fingerprint(subjects.get(row.subject_id)) != row.left_as:
                if _changed_in_secret(table, row.subject_id):
                    raise RuleError(f"Nothing changed, because of {PRIVATE}. The GM can see what it is.")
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


def _changed_in_secret(table: Table, character: int) -> bool:
    last = history.last(table.db, [table.id], user=None, character=character)
    rows = history.standing(table.db, table.id, [last.action]) if last else []
    return bool(rows) and not any(row.summary and table.viewer.reads(row) for row in rows)


def worded(rows: list[Row]) -> list[Row]:
    """Return the rows that have text, with a placeholder for each action whose text was erased with its character."""
    found = []
    for _, group in groupby(rows, lambda row: row.action):
        own = list(group)
        found += [row for row in own if row.audience is not AudienceCode.NOBODY] or [_stand_in(own)]
    return found


def _stand_in(rows: list[Row]) -> Row:
    """Return a placeholder row for a deleted character's action. It is GM-only if they may have been hidden."""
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
    """Report each undone or redone row to those who may read it."""
    report, rows = table.report, worded(rows)
    is_open = [table.public.reads(row) for row in rows]
    table.keep_private(not any(is_open) and any(row.audience is AudienceCode.ACTOR for row in rows))
    for row in rows:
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
    """Report the restored state. Post a restored turn's card again, since its old card was deleted."""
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
    """Return the character that a row is about, or None. If they were just removed, return their stored sheet."""
    if row.subject_kind != CHARACTER.name or row.subject_id is None:
        return None
    return table.characters.get(row.subject_id) or table.characters.stored(row.subject_id)


def _event(table: Table, row: Row) -> ev.Event:
    """Return the undo or redo event for a row, labelled with its note or else its headline."""
    what = row.note or row.headline
    details = row.details[:1] if row.kind is Kind.ROLL else []  # Restored state does not show a roll's result.
    return (
        ev.BroughtBack(what, tuple(details)) if table.log.kind is Kind.REDO else ev.TookBack(DOT.join([what, *details]))
    )


def _require_fit(table: Table) -> None:
    changed = [(old, new) for _, old, new in table.characters.changes() if new]
    rules = table.rules_now
    for character in table.characters.values() if table.house_changed else [new for _, new in changed]:
        if misfit := house_rules.misfit(character, rules):
            if not table.viewer.sees(character):
                raise RuleError(f"Nothing changed, because of {PRIVATE}. The GM can see what it is.")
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
    """Raise on two scenes or Chases in a channel, a runner in two Chases, duplicate clocks or kinds, or too many."""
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
    """Raise if an open Chase would have no runners, or a runner who is removed, hidden or retired."""
    changed = {id_: new for id_, _, new in table.characters.changes()}
    if not table.subjects(CHASE).changes() and all(new and not (new.hidden or new.retired) for new in changed.values()):
        return
    for chase in chases.under_way(table):
        for id_ in chase.runners:
            runner = table.index.get(id_)
            if (runner.hidden or runner.retired) if runner else id_ in changed:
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
    """Raise if another character has since taken the restored character's name, or the turn in their channel."""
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
                raise RuleError(f"Nothing changed, because of {PRIVATE}. The GM can see what it is.")
            raise RuleError(
                f"Nothing changed: that would open {new.name}'s turn while {other.name}'s is open. "
                "Try again once that has ended, with /turn end."
            )


def _name(table: Table, character: Someone | None) -> str:
    return character.name if character and table.viewer.sees(character) else PRIVATE
