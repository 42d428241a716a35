"""Closes whatever needs the Harm track when the track is off, such as after a rules change or an import."""

from dataclasses import replace

from bot.engine import downtime
from bot.engine import events as ev
from bot.engine.chases import End
from bot.engine.errors import RuleError
from bot.engine.rules import TRACK_IS_OFF
from bot.engine.sheet import Character, Question
from bot.engine.terms import Ask
from bot.play import chases, harm_offers
from bot.play.state.kinds import CHASE, HARM_OFFER
from bot.play.state.records import DISMISSED
from bot.play.state.table import Table
from bot.store.history import UNDOABLE, Kind


def settle(table: Table) -> None:
    """Close questions, Chases, harm offers and Downtime. Keep marks and ratings, in case the track is turned on."""
    if table.rules_now.has_track or (table.log.kind is Kind.SETUP and not table.house_changed):
        return
    changes = table.characters.changes()
    changed = [*table.characters.values()] if table.house_changed else [new for _, _, new in changes if new]
    is_stirred = table.house_changed or table.subjects(CHASE).changes() or table.subjects(HARM_OFFER).changes()
    running, offered = (chases.under_way(table), harm_offers.waiting(table)) if is_stirred else ([], [])
    is_marked = any(old and new and (old.marks, old.ratings) != (new.marks, new.ratings) for _, old, new in changes)
    is_open = running or offered or any(map(_has_open, changed))
    may_lapse = table.log.kind in UNDOABLE  # An undo or a Redo must leave things exactly as they were.
    if (is_marked and not table.house_changed) or (is_open and not may_lapse):
        raise RuleError(f"Nothing changed, as that needs the Harm track. {TRACK_IS_OFF}")
    for character in filter(_has_open, changed):
        table.apply(downtime.close(replace(character, questions=_kept(character))))
    for chase in running:
        table.subjects(CHASE)[chase.id] = stopped = replace(chase, ended=End.STOPPED)
        table.confide(chase.audience, None, events=[ev.ChaseEnded(stopped)])
    if offered:
        harm_offers.lapse(table, table.index, DISMISSED)


def _kept(character: Character) -> tuple[Question, ...]:
    return tuple(each for each in character.questions if each.ask is Ask.REMINDER)


def _has_open(character: Character) -> bool:
    return bool(character.actions or character.rested) or _kept(character) != character.questions
