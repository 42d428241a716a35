"""The rules in force, by topic, from the same data that the engine runs on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bot.engine import names
from bot.engine.names import counted, listed
from bot.engine.rules import EVERY_ROLL, RESTRAINED, Entry, Passage, Rules
from bot.engine.terms import Action, Result
from bot.text import wording


class Section(NamedTuple):
    """One thing that goes by a topic's name. Exhausted has two: a box and a condition."""

    kind: str
    rule: str
    ruling: str = ""


def look_up(rules: Rules, typed: str) -> tuple[str, list[Section]]:
    """Find a topic."""
    known = index(rules)
    topic = names.pick(typed, known, "rules topic", " /rules with no topic lists them all.")
    return topic, known[topic]


def index(rules: Rules) -> dict[str, list[Section]]:
    """Gather every topic."""
    found = defaultdict(list)
    for name, section in _sections(rules):
        found[name].append(section)
    return dict(found)


def _sections(rules: Rules) -> Iterator[tuple[str, Section]]:
    numbers = {key: ruling.value for key, ruling in rules.rulings.items()}

    def told(kind: str, passage: Passage) -> Section:
        return Section(kind, *(_agreed(text.format_map(numbers)) for text in (passage.rule, passage.ruling)))

    yield from ((name, told("Procedure", passage)) for name, passage in rules.procedures.items())
    for box, rule in rules.boxes.items():
        yield from ((name, told("Box", rule)) for name in (box.label, rule.lasting) if name)
    yield from ((response.label, told("Response", rule)) for response, rule in rules.responses.items())
    yield from ((entry.name, _condition(entry)) for entry in rules.conditions)
    for level, hold in enumerate(rules.holds, 1):
        section = Section("Level of Restrained", f"Level {level}, {hold.name}: {hold.limits}.")
        yield from ((hold.name, section), (RESTRAINED, section))
    for action in Action:
        meanings = (f"{wording.verdict(result, action, rules)}." for result in reversed(Result))
        yield action.label, Section("Action type", "\n".join(meanings))


def _agreed(text: str) -> str:
    """Turn `2 action(s)` into `2 actions`."""
    return re.sub(r"(\d+) ([\w ]+)\(s\)", lambda found: counted(int(found[1]), found[2]), text)


def _condition(entry: Entry) -> Section:
    meaning = wording.entry_meaning(entry)
    rule = [wording.sentence(meaning)] if meaning else []
    if entry.turns:
        rule.append(f"It clears after {counted(entry.turns, 'turn')} of the character's own.")
    rolls = listed(word.capitalize() for word in entry.shown_on) or "no"
    ruling = ["Shown on every roll." if EVERY_ROLL in entry.shown_on else f"Shown on {rolls} rolls."]
    if entry.each_turn:
        ruling.append("Pointed out on each turn.")
    if entry.penalty:
        ruling.append(f"It gives -1d on {wording.approaches(entry.penalty)}.")
    if entry.upgrade:
        ruling.append(f"It upgrades to {entry.upgrade}.")
    return Section(f"{entry.tier.label} condition", " ".join(rule), " ".join(ruling))
