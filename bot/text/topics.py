"""The topics of /rules, built from the same data that the engine uses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bot.engine import names
from bot.engine.names import counted, listed
from bot.engine.rules import EVERY_ROLL, RESTRAINED, Entry, Passage, Rules
from bot.engine.terms import Action, Approach, Result, Side, Tier
from bot.text import wording

_NOTATION = "3d2t"
_IN_NOTATION = re.compile(r"[+-]?\d+(d|t|d\d+t)")
_ALSO_CALLED = {"flee": "Flight", "dying": "Death", "dead": "Death", "retire": "Death"}
_MAIN = {
    "Rolling": ("Rolls", "Approaches", "Threat", "Action type", "Dice", "Call"),
    "Harm": ("Harm track", "Stress", "Panic", "Resisting", "Healing", "Death"),
    "Conditions": ("Minor conditions", "Major conditions", "Lasting conditions", RESTRAINED, "Breaking free"),
    "Scenes": ("Scenes", "Turns", "Clash", "Chase", "Clocks", "Downtime"),
    "For the GM": ("Extras", "Groups", "Veiled", "Secret", "Bestiary", "Clear away"),
}
_WHAT_FOR = {
    Action.BASIC: "Any roll that is of no other type.",
    Action.CLASH: "A roll to fight a foe, in which either side can be harmed.",
    Action.CHASE: "A roll to get away, or to catch up.",
    Action.COMPEL: "A roll to make someone do as you want.",
    Action.CONTACT: "A roll to reach someone who can help.",
    Action.GAMBIT: "A roll for a ploy.",
    Action.REACTION: "A roll to avoid or resist what is done to you, such as harm from the GM.",
}
_HOW_ROLLED = {
    Result.PERFECT: "It takes two or more 6s, and threat never cuts it.",
    Result.GOOD: "It takes one 6, and no threat die that cuts it.",
    Result.MESSY: "The highest die is 4 or 5, or threat cut a Good.",
    Result.BOTCHED: "The highest die is 1 to 3, or threat cut a better result.",
    Result.DIRE: "It comes only when threat cuts a result below Botched.",
}


class Section(NamedTuple):
    """One meaning of a /rules topic. "Exhausted" has two sections, because it is both a box and a condition."""

    kind: str
    rule: str
    ruling: str = ""


def look_up(rules: Rules, typed: str) -> tuple[str, list[Section]]:
    """Return the name and sections of the topic that matches `typed`. Any dice pool matches the topic "3d2t"."""
    known = index(rules)
    wanted = _NOTATION if is_notation(typed) and rules.has_track and not rules.entry(typed) else typed
    topic = names.pick(usual_name(wanted, known), known, "rules topic", " /rules with no topic lists the main ones.")
    return topic, known[topic]


def usual_name(typed: str, known: Iterable[str], others: Mapping[str, str] = _ALSO_CALLED) -> str:
    """Translate a synonym, such as `flee`, to the name of a known topic. Return any other text unchanged."""
    key, topics = names.fold(typed), set(map(names.fold, known))
    meant = {**_ALSO_CALLED, **others}.get(key, "")
    return meant if key not in topics and names.fold(meant) in topics else typed


def main_topics(rules: Rules) -> dict[str, list[str]]:
    known = index(rules)
    return {group: [each for each in topics if each in known] for group, topics in _MAIN.items()}


def is_notation(typed: str) -> bool:
    """Return True for a pool or a pool modifier, such as `3d2t` or `+1t`."""
    return bool(_IN_NOTATION.fullmatch(names.fold(typed)))


def index(rules: Rules) -> dict[str, list[Section]]:
    found = defaultdict(list)
    for name, section in _sections(rules):
        found[name].append(section)
    return dict(found)


def _sections(rules: Rules) -> Iterator[tuple[str, Section]]:
    numbers = {key: ruling.value for key, ruling in rules.rulings.items()}

    def told(kind: str, passage: Passage) -> Section:
        return Section(kind, *(_agreed(text.format_map(numbers)) for text in (passage.rule, passage.ruling)))

    for name, passage in rules.procedures.items():
        if rules.has_track or not (passage.needs_track or passage.without_track):
            yield name, told("General", passage)
        elif passage.without_track:
            yield name, told("General", Passage(rule=passage.without_track))
    if rules.has_track:
        for side in Side:
            yield from ((name, _side(side, rules)) for name in ("Harm track", side.label))
        for box, rule in rules.boxes.items():
            yield from ((name, told("Box", rule)) for name in (box.label, rule.lasting) if name)
        yield from ((response.label, told("Response", rule)) for response, rule in rules.responses.items())
    yield from _conditions(rules)
    yield from _rolls(rules) if rules.has_track else ()


def _conditions(rules: Rules) -> Iterator[tuple[str, Section]]:
    yield from ((entry.name, _condition(entry, rules)) for entry in rules.conditions)
    for level, hold in enumerate(rules.holds, 1):
        section = Section("Level of Restrained", f"Level {level}, {hold.name}: {hold.limits}.")
        yield from ((hold.name, section), (RESTRAINED, section))


def _rolls(rules: Rules) -> Iterator[tuple[str, Section]]:
    yield from ((approach.label, _approach(approach, rules)) for approach in Approach)
    yield from ((result.label, _result(result, rules)) for result in reversed(Result))
    yield from ((action.label, _action(action, rules)) for action in Action)


def _side(side: Side, rules: Rules) -> Section:
    rolls = listed(approach.label for approach in side.approaches)
    lines = [f"{side.label} harm marks these in order, and their threat is added to {rolls} rolls."]
    for box in rules.side(side):
        rule = rules.boxes[box]
        brings = [f"+{rule.threat}t"]
        if rule.spills:
            brings.append(f"one {rule.spills.label} spills over")
        if rule.lasting:
            brings.append(f"the {rule.lasting} condition")
        if rule.permanent:
            brings.append("a permanent mark")
        if rule.panic:
            brings.append("Fight, Flight or Freeze")
        name = f"{box.label}, once all {rule.size} boxes are marked" if rule.size > 1 else box.label
        lines.append(f"{name}: {'; '.join(brings)}.")
    return Section("Harm track", "\n".join(lines))


def _approach(approach: Approach, rules: Rules) -> Section:
    side = approach.side
    return Section(
        "Approach",
        f"One of the three {side} approaches. A roll with it has a die for each point of its rating, and the threat of "
        f"the track's {side} side. Your table says which deeds it covers.",
        f"It is rated 0 to {rules.number('max_rating')}. The bot rolls whichever approach the table picks.",
    )


def _result(result: Result, rules: Rules) -> Section:
    rule = rules.results[result]
    lines = [f"{wording.sentence(rule.meaning)} {_HOW_ROLLED[result]}"]
    lines += [f"In a {action.label}: {meaning.meaning}." for action, meaning in rule.actions.items()]
    return Section("Result", "\n".join(lines))


def _action(action: Action, rules: Rules) -> Section:
    meanings = "\n".join(f"{wording.verdict(result, action, rules)}." for result in reversed(Result))
    is_plain = not any(action in rule.actions for rule in rules.results.values())
    ruling = "The bot has no special rule for it: each result has its general meaning." if is_plain else ""
    return Section("Action type", f"{_WHAT_FOR[action]}\n{meanings}", ruling)


def _agreed(text: str) -> str:
    """Turn `2 action(s)` into `2 actions`."""
    return re.sub(r"(\d+) ([\w ]+)\(s\)", lambda found: counted(int(found[1]), found[2]), text)


def _condition(entry: Entry, rules: Rules) -> Section:
    meaning = wording.entry_meaning(entry)
    rule = [wording.sentence(meaning)] if meaning else []
    if entry.turns:
        rule.append(f"It clears after {counted(entry.turns, 'turn')} of the character's own.")
    rolls = listed(word.capitalize() for word in (entry.shown_on if rules.has_track else entry.sides)) or "no"
    ruling = ["Shown on every roll." if EVERY_ROLL in entry.shown_on else f"Shown on {rolls} rolls."]
    if entry.each_turn:
        ruling.append("Pointed out on each turn.")
    if entry.penalty and rules.has_track:
        ruling.append(f"It gives -1d on {wording.approaches(entry.penalty)}.")
    is_priced = rules.has_track and entry.disadvantage and entry.tier in (Tier.MINOR, Tier.MAJOR)
    if is_priced and (threat := rules.number(f"{entry.tier}_threat")):
        ruling.append(f"Its disadvantage is +{threat}t on the rolls that show it.")
    if entry.upgrade:
        ruling.append(f"It upgrades to {entry.upgrade}.")
    return Section(f"{entry.tier.label} condition", " ".join(rule), " ".join(ruling))
