"""Exports and imports house rules as commented TOML."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from bot.engine import limits
from bot.engine.conditions import comes_with_a_box
from bot.engine.names import fold, hint, quote, valid_name, valid_note
from bot.engine.rules import EVERY_ROLL, RESTRAINED, Entry, HouseRules, Rules, approaches_in
from bot.engine.terms import Action, Approach, Side, Tier
from bot.store.formats import decoding, shape

FORMAT = "harmtrack.rules"
VERSION = 1

if TYPE_CHECKING:
    Bearing = str
    Penalised = str
else:  # These types are built from enums at run time, which a type checker cannot follow.
    Penalised = Literal[tuple(map(str, (EVERY_ROLL, *Side, *Approach)))]
    Bearing = Literal[tuple(map(str, (EVERY_ROLL, *Side, *Approach, *Action)))]


class EntryFile(Struct, omit_defaults=True):
    """The definition of a condition, such as what Bleeding means and does. It belongs to no character."""

    name: str
    tier: Literal["minor", "major", "lasting"]
    meaning: str = ""
    shown_on: Annotated[list[Bearing], Meta(max_length=20)] | None = None
    penalty: Annotated[list[Penalised], Meta(max_length=20)] = []
    effort: Annotated[int, Meta(ge=-9, le=9)] = 0
    impact: Annotated[int, Meta(ge=-9, le=9)] = 0
    turns: Annotated[int, Meta(ge=0, le=limits.TURNS)] = 0
    each_turn: bool = False
    upgrade: str = ""
    disadvantage: bool | None = None


Catalogue = Annotated[list[EntryFile], Meta(max_length=limits.CATALOGUE)]


class RulesFile(Struct):
    """The top level of a rules file. If `conditions` is missing, the standard conditions are kept."""

    format: str = FORMAT
    version: Annotated[int, Meta(ge=1, le=VERSION)] = VERSION
    rulings: dict[str, object] = {}
    conditions: Catalogue | None = None


_HEAD = f"""\
# Harmtrack's rules as this campaign plays them. Edit this file and upload it with /campaign rules.
# The bot shows what will change before it applies anything.

format = "{FORMAT}"
version = {VERSION}

[rulings]"""
_CONDITIONS_HEAD = """
# Conditions. Change a block, add one, or delete one to drop it. A character keeps one that is dropped.
#   name, tier   Required. The tier is "minor", "major" or "lasting".
#   meaning      The one-line reminder.
#   shown_on     The rolls that show it: approaches, action types, "physical", "mental" or "all".
#   penalty      The approaches that lose a die: by name, "physical", "mental" or "all".
#   effort       Extra Effort, shown in the reminder.
#   impact       Impact gained or lost, shown in the reminder and counted when breaking free.
#   turns        It clears after this many of the character's turns.
#   each_turn    true to point it out on every turn.
#   upgrade      The condition that it turns into.
#   disadvantage true if minor_threat or major_threat adds threat to the rolls that show it."""
_WHOLE_CATALOGUE = (
    f"{RESTRAINED} must stay, and a file with any conditions must list all that the campaign keeps. "
    "To add one, run /campaign rules with no file, and put your block at the end of the file that it gives you."
)


def write(rules: Rules) -> bytes:
    lines = [_HEAD]
    for key, ruling in rules.rulings.items():
        lines += [f"# {ruling.about} From {ruling.least} to {ruling.most}.", f"{key} = {ruling.value}"]
    lines.append(_CONDITIONS_HEAD)
    for entry in rules.conditions:
        lines.append("\n[[conditions]]")
        # JSON's strings, numbers, booleans and lists are all valid TOML.
        keys = msgspec.to_builtins(entry_to_file(entry))
        lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    return "\n".join([*lines, ""]).encode()


def read(data: bytes, standard: Rules) -> HouseRules:
    """Parse and validate a rules file, and return how it differs from the standard rules."""
    file = shape.fit(decoding.read_toml(data), RulesFile, format_name=FORMAT, version=VERSION)
    rules = standard.under(HouseRules(rulings_from_file(file.rulings, standard, "rulings")))
    if file.conditions is not None:
        if not any(fold(entry.name) == fold(RESTRAINED) for entry in file.conditions):
            shape.refuse("conditions", _WHOLE_CATALOGUE)
        rules = replace(rules, conditions=catalogue_from_file(file.conditions, "conditions"))
    for entry in rules.conditions:
        if fold(entry.upgrade) == fold(entry.name):
            shape.refuse(
                f"conditions ({entry.name}).upgrade", "it cannot turn into itself. Name another, or leave it out."
            )
    house = standard.departures(rules)
    check(standard.under(house), "")
    return house


def check(rules: Rules, place: str) -> None:
    """Raise `InputError` if the rules are inconsistent, such as a default rating above the maximum."""
    rulings, conditions = shape.inside(place, "rulings"), shape.inside(place, "conditions")
    tracks = [f"{rule.lasting.lower()}_track" for rule in rules.boxes.values() if rule.lasting]
    for key, ceiling in [("default_rating", "max_rating"), *((key, "longest_track") for key in tracks)]:
        if rules.number(key) > rules.number(ceiling):
            shape.refuse(shape.inside(rulings, key), f"it cannot be more than {ceiling}, {rules.number(ceiling)}.")
    restrained = rules.entry(RESTRAINED)
    if restrained is None or restrained.tier is not Tier.MAJOR:
        shape.refuse(conditions, f"{RESTRAINED} must stay, as a major condition: /gm restrain needs it.")
    if len(rules.conditions) > limits.CATALOGUE:
        shape.refuse(conditions, f"a catalogue can hold {limits.CATALOGUE} conditions at most.")
    for entry in rules.conditions:
        here = f"{conditions} ({entry.name})"
        if comes_with_a_box(entry.name, rules):
            shape.refuse(here, "that name belongs to the Harm track.")
        if entry.upgrade and not rules.entry(entry.upgrade):
            near = hint(entry.upgrade, (other.name for other in rules.conditions))
            shape.refuse(f"{here}.upgrade", f"there is no condition {quote(entry.upgrade)}.{near}")


def rulings_from_file(given: dict[str, object], standard: Rules, place: str) -> dict[str, int]:
    return shape.fit_numbers(given, {key: (each.least, each.most) for key, each in standard.rulings.items()}, place)


def catalogue_from_file(files: list[EntryFile], place: str) -> tuple[Entry, ...]:
    """Validate and convert a file's condition definitions. Raise `InputError` on a duplicate name."""
    entries: dict[str, Entry] = {}
    for index, file in enumerate(files):
        here = shape.item_at(place, index, file.name)
        if fold(file.name) in entries:
            shape.refuse(here, "this name is given twice.")
        entries[fold(file.name)] = entry_from_file(file, here)
    return tuple(entries.values())


def entry_from_file(file: EntryFile, place: str) -> Entry:
    with shape.at(place):
        return Entry(
            valid_name(file.name),
            Tier(file.tier),
            valid_note(file.meaning),
            (EVERY_ROLL,) if file.shown_on is None else tuple(dict.fromkeys(file.shown_on)),
            approaches_in(file.penalty),
            file.effort,
            file.impact,
            file.turns,
            file.each_turn,
            file.upgrade and valid_name(file.upgrade),
            file.disadvantage,
        )


def entry_to_file(entry: Entry) -> EntryFile:
    return msgspec.convert(msgspec.to_builtins(entry), EntryFile)
