"""Rolls: from a sheet, or of a bare pool."""

from bot.engine import dice, limits, rolls
from bot.engine import events as ev
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach, Ask
from bot.play import groups, harm_offers, roster
from bot.play.roster import Named
from bot.play.table import Table
from bot.store.history import Kind
from bot.text import deeds, wording
from bot.text.deeds import Deed


def roll(
    table: Table, named: Named, approach: Approach, attempt: Attempt, *, private: bool = False, basic: bool = False
) -> None:
    """Roll from the sheet. In public it answers a call that it fits, of any type unless one, or `basic`, was named."""
    check(attempt)
    action = attempt.action if basic or attempt.action is not Action.BASIC else None

    def roll_for(character: Character) -> None:
        if not private and (call := rolls.call_met(character, approach, action)):
            record(table, rolls.meet_call(character, call, approach, attempt, table.rules, table.die), deeds.ROLLS)
            table.answered.add(call.id)
            table.log.cause, table.log.spends = call.cause, str(call.id)
        else:  # A GM who rolls for a player's character has called for that roll.
            rule = rolls.called_roll if character.player and not table.owns(character) else rolls.roll
            record(table, rule(character, approach, attempt, table.rules, table.die), deeds.ROLLS)
        if fight := character.waiting(Ask.FIGHT):  # However its Clash was rolled, its card is to show it.
            table.answered |= {fight.id} - set(table.index[character.id].questions)

    table.report.private = private
    groups.each(table, roster.all_controlled(table, named), roll_for)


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
    harm_offers.make(table, table.apply(outcome, deed, wording.roll(made)))
