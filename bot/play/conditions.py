"""Putting conditions on characters, changing them and taking them off."""

import zlib
from collections.abc import Callable
from dataclasses import replace

from bot.engine import conditions, limits, names, panic
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, NotFoundError
from bot.engine.events import Outcome
from bot.engine.names import fold
from bot.engine.rules import EVERY_ROLL, approaches_in
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Approach, Response, Side, Tier
from bot.play import roster
from bot.play.errors import StaleError
from bot.play.roster import Named
from bot.play.table import Table
from bot.text import deeds
from bot.text.deeds import Deed

NO_PENALTY = "none"
PENALTY_WORDS = (*Approach, *Side, EVERY_ROLL, NO_PENALTY)
NO_NOTE = "-"
_NOTE_IN_LABEL = 28  # With the longest name and a number, a label still fits a menu's 100 characters.


def take(table: Table, named: Named, name: str, note: str | None) -> None:
    """Put a condition from the catalogue on one's own character."""
    catalogue = [entry.name for entry in table.rules.conditions]
    characters = roster.all_controlled(table, named)
    name = names.pick(names.unlabel(name), catalogue, "condition", " Only the GM can make one up.")
    for character in characters:
        _give(table, character, name, _tidied(Terms(note=note)), from_gm=not table.owns(character))


def add(table: Table, named: Named, name: str, terms: Terms) -> None:
    """Give a condition as the GM: the catalogue's if it has that name, or else a made-up one."""
    characters, name = roster.for_gm(table, named), _new_name(table, name)
    for character in characters:
        _give(table, character, name, _tidied(terms), from_gm=True)
    if not table.rules.entry(name) and (near := names.hint(name, (entry.name for entry in table.rules.conditions))):
        table.report.notices.append(f"{name} is not in the catalogue, so it was made up.{near} /undo takes it back.")


def remove(table: Table, named: Named, name: str) -> None:
    """Clear a condition."""
    _change(table, named, name, deeds.LOSES, conditions.remove)


def edit(table: Table, named: Named, name: str, terms: Terms) -> None:
    """Change a condition's terms."""
    table.require_gm()
    if terms == Terms():
        raise InputError("Say what to change: a note, a penalty, a duration, a track or a reminder.")
    _change(
        table,
        named,
        name,
        deeds.CONDITION_CHANGES,
        lambda c, held: conditions.edit(c, held, _tidied(terms), table.rules),
    )


def tick(table: Table, named: Named, name: str, ticks: int) -> None:
    """Move a condition's project track."""
    _change(table, named, name, deeds.CONDITION_TICKS, lambda character, held: conditions.tick(character, held, ticks))


def upgrade(table: Table, named: Named, name: str, target: str | None) -> None:
    """Make a condition Major."""
    new = target and _new_name(table, target)
    _change(table, named, name, deeds.CONDITION_WORSENS, lambda c, held: conditions.upgrade(c, held, new, table.rules))


def downgrade(table: Table, named: Named, name: str, target: str | None) -> None:
    """Make a condition Minor."""
    new = target and _new_name(table, target)
    _change(table, named, name, deeds.CONDITION_EASES, lambda c, held: conditions.downgrade(c, held, new, table.rules))


def combine(table: Table, named: Named, minors: str, name: str, note: str | None) -> None:
    """Turn several Minors into one Major."""
    for character in roster.for_gm(table, named):
        held = list(dict.fromkeys(held_by(character, each) for each in names.split(minors)))
        outcome = conditions.combine(character, held, _new_name(table, name), _tidied(Terms(note=note)), table.rules)
        table.apply(outcome, deeds.CONDITIONS_COMBINE)


def escalate(table: Table, named: Named, minor: int) -> None:
    """Upgrade a Minor that was ignored or given twice, whether or not the scene has since cleared it."""
    [character] = roster.for_gm(table, named)
    entry = next((entry for entry in table.rules.conditions if key_of(entry.name) == minor), None)
    held = next((held for held in character.conditions if key_of(held.name) == minor), None)
    if held:
        outcome, name = conditions.upgrade(character, held, None, table.rules), held.name
    elif entry and entry.upgrade:
        outcome, name = (
            conditions.give(character, entry.upgrade, Terms(tier=Tier.MAJOR), table.rules),
            entry.name,
        )
    else:
        raise StaleError
    table.apply(outcome, deeds.CONDITION_ESCALATES, name)


def key_of(name: str) -> int:
    """Stand for a condition's name in a button, where the name itself might not fit."""
    return zlib.crc32(fold(name).encode())


def penalty(text: str | None) -> tuple[Approach, ...] | None:
    """Read the approaches that lose a die, as in `force, finesse`, `physical` or `none`."""
    if text is None:
        return None
    typed = [word for word in text.lower().replace(",", " ").split() if word not in ("and", "on", "-1d")]
    advice = " Name approaches, or physical, mental, all or none."
    return approaches_in([names.pick(word, PENALTY_WORDS, "approach", advice) for word in typed or [text]])


def labels(character: Character) -> dict[str, Condition]:
    """Give each of a character's conditions a label of its own that can stand in a list."""
    found: dict[str, Condition] = {}
    taken = set()
    for held in character.conditions:
        label = held.label(_NOTE_IN_LABEL).replace(",", "").replace(names.LABEL_MARK, "")
        if fold(label) in taken:
            label += f" #{held.id}"
        found[label] = held
        taken.add(fold(label))
    return found


def held_by(character: Character, typed: str) -> Condition:
    """Find one of a character's conditions by its name, its note, or both."""
    known, name = labels(character), names.unlabel(typed)
    key = fold(name)
    by_name = [held for held in character.conditions if fold(held.name) == key]
    in_full = [
        held for held in character.conditions if key in (fold(held.name + held.note), fold(held.label(limits.NOTE)))
    ]
    for matches in (by_name, in_full):
        if len(matches) == 1:
            return matches[0]
    has = f" They have {names.listed(known)}." if known else " They have none."
    return known[names.pick(name, known, f"condition on {character.name} called", has)]


def _new_name(table: Table, typed: str) -> str:
    name = names.valid_name(names.unlabel(typed))
    return entry.name if (entry := table.rules.entry(name)) else name


def _tidied(terms: Terms) -> Terms:
    if terms.note is None:
        return terms
    note = names.valid_note(terms.note)
    return replace(terms, note="" if note == NO_NOTE else note)


def _give(table: Table, character: Character, name: str, terms: Terms, *, from_gm: bool) -> None:
    outcome = conditions.give(character, name, terms, table.rules)
    table.apply(outcome.then(panic.end, Response.FREEZE) if from_gm else outcome, deeds.GAINS, name)


def _change(table: Table, named: Named, name: str, deed: Deed, rule: Callable[[Character, Condition], Outcome]) -> None:
    """Apply a rule to a condition on each character who has it, and refuse only if none does."""
    missing = []
    for character in roster.for_gm(table, named):
        try:
            held = held_by(character, name)
        except NotFoundError as error:
            missing.append(error)
        else:
            table.apply(rule(character, held), deed, held.name)
    if not table.report.parts:
        raise missing[0]
