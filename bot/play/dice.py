"""Rolls typed as a pool or plain dice, not built from a sheet. A character's roll lists the relevant conditions."""

import re

from bot.engine import dice, plain_dice, rolls
from bot.engine import events as ev
from bot.engine.errors import InputError, LimitError
from bot.engine.names import tidy, valid_note
from bot.engine.sheet import Character
from bot.engine.terms import Side
from bot.play import buttons
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import AudienceCode
from bot.text import deeds

_POOL_AND_NOTE = re.compile(r"(.*?)(?: ?# ?(.*)| ((?![dt]\b|[a-z]{1,3}[0-9])[^\W\d_].*))?", re.IGNORECASE)
_LONGEST_POOL = 1000
_MAY_MEAN_THREAT = re.compile(r"([0-9]|1[0-9]|20)d([23579])")


def roll(
    table: Table, text: str, named: Named = None, *, side: Side | None = None, note: str = "", private: bool = False
) -> None:
    """Roll the typed dice for the named character. With the Harm track off, default to the caller's active one."""
    is_theirs = named is not None or (not table.rules.has_track and roster.active(table, table.caller.user))
    character = roster.controlled(table, named) if is_theirs else None
    if side and not character:
        raise InputError("The side option picks which of a character's conditions to list. Name a character too.")
    written, typed_note, made = _throw(table, text)
    table.report.note = valid_note(" ".join(filter(None, [typed_note, note])))
    table.log.roll(f"{side or ''} {written}")
    table.keep_private(private)
    is_veiled = character is not None and character.veiled and not character.hidden
    if table.rules.has_track and _MAY_MEAN_THREAT.fullmatch(written):
        (table.whisper if is_veiled else table.say)(f"These are plain dice. The pool is written {written}t.")
    if character is None:
        table.announce(deeds.POOL_IS_ROLLED, written, [made])
        return
    bearing = ev.Bearing(rolls.bearing_on(character, side, table.rules), side)
    outcome = ev.Outcome(character, (made, bearing) if bearing.conditions else (made,))
    table.apply(outcome, deeds.ROLLS_DICE, "a roll" if is_veiled else written)


def roll_again(table: Table, origin: int) -> None:
    """Repeat the roll made in the action `origin`, with the same character and note."""
    buttons.require_standing(table, origin)
    if not (row := next((each for each in history.standing(table.db, table.id, [origin]) if each.dice), None)):
        raise StaleError
    side, written = _read(row)
    is_private = row.audience is AudienceCode.ACTOR and not table.in_private_thread
    roll(table, written, row.subject_id, side=side, note=row.note or "", private=is_private)


def last(table: Table, character: Character) -> tuple[Side | None, str]:
    """Return the side and dice text of the character's last roll that the caller may see, or (None, "")."""
    row = next(filter(table.viewer.reads, history.last_dice(table.db, table.id, character.id)), None)
    return _read(row) if row else (None, "")


def _read(row: history.Row) -> tuple[Side | None, str]:
    side, _, written = (row.dice or "").partition(" ")
    return Side(side) if side else None, written


def _throw(table: Table, text: str) -> tuple[str, str, ev.PoolRolled | ev.SumRolled]:
    """Roll `text`, and return (dice text, note, event). With the Harm track on, an ambiguous roll is a pool."""
    try:
        parsed = plain_dice.parse(text)
    except (InputError, LimitError) as error:
        if not (found := _as_pool(text, is_sum=isinstance(error, LimitError) or not table.rules.has_track)):
            raise
        table.require_track("A pool")
        return str(found[0]), found[1], ev.PoolRolled(dice.throw(found[0], table.die))
    if table.rules.has_track and plain_dice.counts_as_both(parsed.written):
        throw = dice.throw(dice.parse_pool(parsed.written), table.die)
        return parsed.written, parsed.note, ev.PoolRolled(throw, with_total=True)
    return parsed.written, parsed.note, ev.SumRolled(plain_dice.roll(parsed, table.die))


def _as_pool(text: str, *, is_sum: bool) -> tuple[dice.Pool, str] | None:
    """Parse `text` as a pool and a note, or return None. A pool over the limits raises, unless `is_sum` is set."""
    found = _POOL_AND_NOTE.fullmatch(tidy(text)) if len(text) < _LONGEST_POOL else None
    try:
        return (dice.parse_pool(found[1]), found[2] or found[3] or "") if found else None
    except (InputError, LimitError) as error:
        if isinstance(error, LimitError) and not is_sum:
            raise
        return None
