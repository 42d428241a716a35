"""How one character differs between the start of a scene and its end, for the recap."""

from collections import Counter

from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Condition, Extra, Since
from bot.engine.terms import Box
from bot.text import wording


def label(condition: Condition) -> str:
    """Name a condition with its level, so that a change of level counts as a difference."""
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def between(was: Since, now: Since, extra: Extra | None, rules: Rules) -> list[str]:
    """List what differs, and how the character answered any panic in between."""
    found, chosen = [], listed(response.label for response in was.panics)
    for box in Box:
        before, after = was.marks.get(box, 0), now.marks.get(box, 0)
        if box is Box.PANICKED and after > before and chosen:
            found.append(f"now {box.label}, and chose {chosen}")
            chosen = ""
        elif before != after:
            found.append(wording.box_change(box, before, after, rules))
    if extra and was.boxes != now.boxes:
        found.append("down" if extra.is_down else f"boxes {was.boxes} → {now.boxes} of {extra.boxes}")
    had, has = Counter(was.conditions), Counter(now.conditions)
    found += [f"{verb} {listed(which)}" for verb, which in (("gained", has - had), ("lost", had - has)) if which]
    if chosen:
        found.append(f"panicked, and chose {chosen}")
    return found
