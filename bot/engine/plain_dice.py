"""Plain dice with a total, such as `2d8+1`, for whatever the game's own pools do not cover."""

import re
import unicodedata
from dataclasses import dataclass

from bot.engine import limits
from bot.engine.dice import Die
from bot.engine.errors import LimitError

_TERM = r"(?:[0-9]*d[0-9]+|[0-9]+)"
_SUM = re.compile(rf"(?=.*d){_TERM}(?:[-+]{_TERM})*")
_A_POOL = re.compile(r"0*([0-9]{1,2})d6")
_LONGEST = 60


@dataclass(frozen=True, slots=True)
class Total:
    """A sum as it was written, the faces of each of its kinds of dice, and what it came to."""

    written: str
    faces: tuple[tuple[int, ...], ...]
    total: int


def compact(text: str) -> str:
    """Drop the spaces around signs, and the letter case."""
    return re.sub(r" ?([-+d]) ?", r"\1", " ".join(unicodedata.normalize("NFKC", text).lower().split()))


def is_sum(text: str) -> bool:
    """Tell plain dice from a pool. `3d6` is a pool, and `30d6` is too many for one."""
    return bool(_SUM.fullmatch(compact(text))) and not counts_as_both(text)


def counts_as_both(text: str) -> bool:
    """Tell whether a pool is written as plain dice are, so that its total may be wanted too."""
    found = _A_POOL.fullmatch(compact(text))
    return found is not None and int(found[1]) <= limits.DICE


def throw(text: str, die: Die) -> Total:
    """Throw a sum that `is_sum` has passed."""
    written = compact(text)
    if len(written) > _LONGEST:
        raise LimitError(f"A sum of dice can be {_LONGEST} characters long at most.")
    terms = [
        (-1 if sign == "-" else 1, *term.partition("d")) for sign, term in re.findall(rf"([-+]?)({_TERM})", written)
    ]
    dice = [(sign, int(count or 1), int(sides)) for sign, count, is_die, sides in terms if is_die]
    limits.within("The number of plain dice", sum(count for _, count, _ in dice), 1, limits.PLAIN_DICE)
    for _, count, sides in dice:
        limits.within("The number of plain dice", count, 1, limits.PLAIN_DICE)
        limits.within("A die's sides", sides, 2, limits.SIDES)
    faces = tuple(tuple(die(sides) for _ in range(count)) for _, count, sides in dice)
    fixed = sum(sign * int(number) for sign, number, is_die, _ in terms if not is_die)
    return Total(written, faces, fixed + sum(sign * sum(each) for (sign, _, _), each in zip(dice, faces, strict=True)))
