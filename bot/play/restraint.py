"""Restraining characters, and their attempts to break free."""

from bot.engine import limits, restrained
from bot.engine.errors import InputError
from bot.engine.events import Outcome
from bot.engine.names import valid_note
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Approach
from bot.play import rolling
from bot.play.lookup import groups, roster
from bot.play.lookup.roster import Named
from bot.play.state.table import Table
from bot.text import deeds


def restrain(table: Table, named: Named, level: int | None = None, note: str | None = None) -> None:
    """Set characters' Restrained level, or raise it by one if `level` is None. Level 0 frees them."""
    characters, note = roster.for_gm(table, named), note and valid_note(note)

    def hold(character: Character) -> None:
        if level is None:
            outcome = restrained.tighten(character, note, table.rules)
        else:
            outcome = restrained.set_level(character, level, note, table.rules)
        _apply(table, outcome)

    groups.each(table, characters, hold)


def loosen(table: Table, named: Named) -> None:
    """Lower characters' Restrained level by one."""
    groups.each(table, roster.for_gm(table, named), lambda each: _apply(table, restrained.loosen(each, table.rules)))


def struggler(table: Table, named: Named, struggle: Struggle) -> Character:
    """Return the named character. Raise if they may not try to break free in this way."""
    character = roster.controlled(table, named)
    restrained.check_struggle(character, struggle, table.rules)
    return character


def break_free(
    table: Table,
    named: Named,
    impact: int | None,
    approach: Approach | None,
    attempt: Attempt,
    struggle: Struggle,
) -> None:
    """Try to break free, with either an Impact that the player rolled or an approach for the bot to roll."""
    character = struggler(table, named, struggle)
    rolling.check(attempt)
    if approach:
        table.require_track("A roll with an approach", "Give the Impact that you rolled.")
    if approach and impact is None:
        outcome = restrained.roll_to_break_free(character, approach, attempt, struggle, table.rules, table.die)
        rolling.record(table, outcome, deeds.ROLLS_TO_BREAK_FREE)
    elif impact is None or approach:
        either = ", or an approach for the bot to roll: one of the two" if table.rules.has_track else ""
        raise InputError(f"Give the Impact that you rolled{either}.")
    elif attempt != Attempt():
        raise InputError("With an Impact of your own, leave out the options that are for the bot's roll.")
    else:
        limits.within("Impact", impact, 0, limits.IMPACT)
        table.apply(restrained.break_free(character, impact, struggle, table.rules), deeds.STRUGGLES)


def _apply(table: Table, outcome: Outcome) -> None:
    if level := restrained.level_of(outcome.character):
        table.impose(outcome, deeds.IS_HELD, table.rules.holds[level - 1].name)
    else:
        table.apply(outcome, deeds.IS_FREE)
