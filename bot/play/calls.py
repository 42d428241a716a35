"""The GM's call for rolls, whose results are collected on one card."""

from bot.engine.events import Outcome
from bot.engine.names import valid_note
from bot.engine.sheet import Attempt, Question
from bot.engine.terms import Approach, Ask
from bot.play import rolling
from bot.play.lookup import groups, roster
from bot.play.lookup.roster import Named
from bot.play.state.table import Table
from bot.text import questions, wording
from bot.text.deeds import Deed


def call(table: Table, named: Named, approach: Approach | None, attempt: Attempt, note: str) -> None:
    """Ask characters for a roll. Hidden NPCs are asked on a separate, private card."""
    characters = roster.for_gm(table, named)
    table.require_track("A call for a roll")
    rolling.check(attempt)
    table.report.note = valid_note(note)
    question = Question(Ask.CALL, attempt=attempt, approach=approach, note=table.report.note)
    asked = "any roll" if questions.is_any_roll(question) else wording.asked(approach, attempt)
    groups.each(
        table,
        characters,
        lambda each: table.ask(Outcome(each.asked(question)), Deed("{name} is called on: {about}"), asked),
    )
