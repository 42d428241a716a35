"""Describes differences: what a scene did to a character, and what new house rules change."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields

from bot.engine.names import listed
from bot.engine.rules import HARM_TRACK, Entry, Rules
from bot.engine.sheet import Character, Condition, Since
from bot.engine.terms import Box, Fate, Response
from bot.engine.track import STRESS_BOXES

_DID = {Response.FIGHT: "fought", Response.FLIGHT: "fled", Response.FREEZE: "froze"}
FATES = {Fate.RETIRES: "retired", Fate.DIES: "died", Fate.OFFSTAGE: "offstage"}


def label(condition: Condition) -> str:
    """Return the name and any level, as in "Restrained 2". The recap compares labels to notice a change of level."""
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def between(was: Since, now: Since, character: Character) -> list[str]:
    """List a character's changes between two snapshots, as in "gained Bleeding". Fatigue and Fog are left out."""
    lasting = [box for box in Box if box not in STRESS_BOXES]
    marked = [box for box in lasting if box in now.marks and box not in was.marks]
    cleared = [box.label for box in lasting if box in was.marks and box not in now.marks]
    had, has = Counter(was.conditions), Counter(now.conditions)
    gained = [held for held in character.conditions if label(held) in has - had]
    notes = {held.box: f" ({held.note})" for held in gained if held.box and held.note}
    found = [f"panicked and {listed(dict.fromkeys(_DID[each] for each in was.panics))}"] if was.panics else []
    if left := [box.label + notes.get(box, "") for box in marked if not (box is Box.PANICKED and was.panics)]:
        found.append(f"ended {listed(left)}")
    if others := [held.label() for held in gained if not held.box]:
        found.append(f"gained {listed(others)}")
    if over := [*cleared, *(name for name in had - has if not name.startswith(tuple(each.name for each in gained)))]:
        found.append(f"got over {listed(dict.fromkeys(over))}")
    return found + ["went down"] * (character.down and now.boxes > was.boxes)


def of_rules(old: Rules, new: Rules) -> list[str]:
    """Return one line for each changed ruling, changed condition field, and added or dropped condition."""
    difference = old.departures(new)
    return [
        *(_ruling(key, old.number(key), value) for key, value in difference.rulings.items()),
        *(line for entry in difference.conditions for line in _entry_changes(old.entry(entry.name), entry)),
        *(f"Drops {name}. Anyone who has it keeps it." for name in difference.dropped),
    ]


def _ruling(key: str, old: int, new: int) -> str:
    if key == HARM_TRACK:
        return f"The table now plays {'the Harm track' if new else 'conditions alone'}."
    return f"{key}: {old} → {new}"


def _entry_changes(old: Entry | None, new: Entry) -> Iterator[str]:
    if old is None:
        yield f"Adds {new.name} ({new.tier.label}). {new.meaning}".strip()
        old = Entry(new.name, new.tier, new.meaning)
    for field in fields(Entry):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if before != after:
            yield f"{new.name}, {field.name}: {_shown(before)} → {_shown(after)}"


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"
