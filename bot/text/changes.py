"""What a scene came to for one character: only the difference between its start and its end."""

from collections import Counter

from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Condition, Extra, Since
from bot.engine.terms import Box


def label(condition: Condition) -> str:
    """Name a condition so that it can be told from the same one earlier."""
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def between(was: Since, now: Since, extra: Extra | None, rules: Rules) -> list[str]:
    """List what differs, and the panics on the way."""
    found, chosen = [], listed(response.label for response in was.panics)
    for box in Box:
        before, after = was.marks.get(box, 0), now.marks.get(box, 0)
        if before != after and rules.boxes[box].size > 1:
            found.append(f"{box.label} {before} → {after}")
        elif box is Box.PANICKED and after > before and chosen:
            found.append(f"now {box.label}, and chose {chosen}")
            chosen = ""
        elif before != after:
            found.append(f"{'now' if after else 'no longer'} {box.label}")
    if extra and was.boxes != now.boxes:
        found.append("down" if extra.is_down else f"boxes {was.boxes} → {now.boxes} of {extra.boxes}")
    had, has = Counter(was.conditions), Counter(now.conditions)
    found += [f"{verb} {listed(which)}" for verb, which in (("gained", has - had), ("lost", had - has)) if which]
    if chosen:
        found.append(f"panicked, and chose {chosen}")
    return found
