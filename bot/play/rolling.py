"""Rolls: from a sheet, or of a bare pool."""

from bot.engine import dice, limits, rolls
from bot.engine import events as ev
from bot.engine.sheet import Attempt
from bot.engine.terms import Action, Approach
from bot.play import roster, wording
from bot.play.report import Part
from bot.play.roster import Named
from bot.play.table import Table
from bot.store.history import Kind


def roll(table: Table, named: Named, approach: Approach, attempt: Attempt, *, private: bool = False) -> None:
    """Roll from the sheet. A GM who rolls for a player's character has called for that roll."""
    check(attempt)
    for character in roster.all_controlled(table, named):
        rule = rolls.called_roll if character.player and not table.owns(character) else rolls.roll
        record(table, rule(character, approach, attempt, table.rules, table.die))
    table.report.private, table.report.repeatable = private, True


def roll_pool(table: Table, text: str) -> None:
    """Roll a pool as typed."""
    throw, report = dice.throw(dice.parse_pool(text), table.die), table.report
    report.kind, report.title, report.pool = Kind.ROLL, f"Roll of {throw.pool}", throw.pool
    report.lines += [wording.verdict(throw.result, Action.BASIC, table.rules), wording.thrown(throw)]


def check(attempt: Attempt) -> None:
    """Refuse a bonus or a threat that is past the limits."""
    limits.within("The bonus", attempt.bonus, -limits.DICE, limits.DICE)
    limits.within("Threat", attempt.threat, 0, limits.DICE)


def record(table: Table, outcome: ev.Outcome) -> Part:
    """Report an outcome that starts with a roll, headed by whose it is and what was asked."""
    made = next(event for event in outcome.events if isinstance(event, ev.Rolled | ev.BotchedByFreeze))
    pool = str(made.throw.pool) if isinstance(made, ev.Rolled) else "frozen"
    table.report.kind = Kind.ROLL
    return table.apply(
        outcome, wording.DOT.join([outcome.character.name, wording.asked(made.approach, made.attempt), pool])
    )
