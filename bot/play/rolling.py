"""Rolls: from a sheet, or of a bare pool."""

from bot.engine import dice, limits, rolls
from bot.engine import events as ev
from bot.engine.sheet import Attempt
from bot.engine.terms import Approach
from bot.play import roster
from bot.play.roster import Named
from bot.play.table import Table
from bot.store.history import Kind
from bot.text import deeds, wording
from bot.text.deeds import Deed


def roll(table: Table, named: Named, approach: Approach, attempt: Attempt, *, private: bool = False) -> None:
    """Roll from the sheet. A GM who rolls for a player's character has called for that roll."""
    check(attempt)
    for character in roster.all_controlled(table, named):
        rule = rolls.called_roll if character.player and not table.owns(character) else rolls.roll
        record(table, rule(character, approach, attempt, table.rules, table.die), deeds.ROLLS)
    table.report.private = private


def roll_pool(table: Table, text: str) -> None:
    """Roll a pool as typed."""
    throw = dice.throw(dice.parse_pool(text), table.die)
    table.log.kind = Kind.ROLL
    table.announce(deeds.POOL_IS_ROLLED, str(throw.pool), [ev.PoolRolled(throw)])


def check(attempt: Attempt) -> None:
    """Refuse a bonus or a threat that is past the limits."""
    limits.within("The bonus", attempt.bonus, -limits.DICE, limits.DICE)
    limits.within("Threat", attempt.threat, 0, limits.DICE)


def record(table: Table, outcome: ev.Outcome, deed: Deed = deeds.ROLLS_WHEN_ASKED) -> None:
    """Report an outcome that starts with a roll, headed by whose it is and what was asked."""
    [made] = filter(None, [ev.roll_in(outcome.events)])
    table.log.kind = Kind.ROLL
    table.apply(outcome, deed, wording.roll(made))
