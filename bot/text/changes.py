"""What a scene did to one character, for the recap. Fatigue and Fog come and go, so they are left out."""

from collections import Counter

from bot.engine.names import listed
from bot.engine.sheet import Character, Condition, Since
from bot.engine.terms import Box, Fate, Response
from bot.engine.track import STRESS_BOXES

_DID = {Response.FIGHT: "fought", Response.FLIGHT: "fled", Response.FREEZE: "froze"}
FATES = {Fate.RETIRES: "retired", Fate.DIES: "died"}


def label(condition: Condition) -> str:
    """Return a condition's name with its level, so that a change of level counts as a difference."""
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def between(was: Since, now: Since, character: Character) -> list[str]:
    """List the lasting differences between two snapshots, and the character's panic responses in between."""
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
