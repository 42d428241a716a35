"""Plain dice: a sum of numbers and dice, such as `2d8+1` or `4d6kh3`, with any words after it as a note."""

import re
import unicodedata
from dataclasses import dataclass

from bot.engine import limits
from bot.engine.dice import Die
from bot.engine.errors import InputError, LimitError, RefusedError
from bot.engine.names import quote, tidy

_TERM = re.compile(
    r"""(?P<signs>(?:[ ]?[-+])*)[ ]?
    (?: (?P<count>[0-9]*) (?: [ ]?d[ ]?(?P<sides>[0-9]+) | d(?P<odd>[%f]) )
        (?P<explodes>!)? (?: (?P<rule>[kd][hl]|k) (?P<many>[0-9]*) )?
      | (?P<number>[0-9]+) )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# A note starts with a word or a quotation mark. What starts as dice or as another bot's rule for them is never one.
_NOTE = re.compile(
    r"""$|[ ]?\#[ ]?|[ ](?![a-z]{1,3}[<>=]?[0-9]|[krx][ ][0-9]|(?:[kd][hl]|d[%f])(?!\w))(?=[^\W\d_]|["“'‘])""",
    re.IGNORECASE,
)
_A_POOL = re.compile(r"0*([0-9]{1,2})d6")
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑", "-"))  # noqa: RUF001
_LONGEST, _MOST = 60, 1_000_000
_FATE, _D66 = "F", "66"
_HOW = "Write dice as in 2d8+1, 4d6kh3, 3d6! or d%, and put # before a note."


@dataclass(frozen=True, slots=True)
class Dice:
    """Some dice of one kind. `sides` is a number, or a Fate die's or a d66's name."""

    sign: int
    count: int
    sides: int | str
    explodes: bool
    keeps: slice  # Of the dice, lowest first.


@dataclass(frozen=True, slots=True)
class Sum:
    """A roll as it was read."""

    written: str
    dice: tuple[Dice, ...]
    fixed: int
    note: str


@dataclass(frozen=True, slots=True)
class Fell:
    """One die as it fell: its face, and those of the further throws if it exploded."""

    faces: tuple[int, ...]
    is_kept: bool = True


@dataclass(frozen=True, slots=True)
class Total:
    """A sum as it was written, what each of its kinds of dice showed, and what it came to."""

    written: str
    faces: tuple[tuple[int, ...], ...]
    total: int
    fell: tuple[tuple[Fell, ...], ...] = ()  # The same dice in full, with those that were dropped.


def parse(text: str) -> Sum:
    """Read a roll, or refuse it with the part that was not understood."""
    if len(text) > _LONGEST + limits.NOTE:
        raise LimitError(f"A roll can be {_LONGEST} characters long at most, and its note {limits.NOTE}.")
    if not (typed := tidy(text)):
        raise InputError(f"Give some dice. {_HOW}")
    plain = "".join(_plain(each) for each in typed)  # Letter for letter, so that the note can be cut from `typed`.
    terms: list[re.Match[str]] = []
    at = 0
    while (term := _TERM.match(plain, at)) and (term["signs"] or not terms):
        terms.append(term)
        at = term.end()
    if not terms or not (note := _NOTE.match(plain, at)):
        raise InputError(f"{quote(typed[at:].strip())} was not understood. {_HOW}")
    if len(written := "".join(map(_written, terms)).removeprefix("+")) > _LONGEST:
        raise LimitError(f"A sum of dice can be {_LONGEST} characters long at most.")
    dice = tuple(_dice(term) for term in terms if not term["number"])
    if not dice:
        raise InputError(f"{quote(written)} has no dice. {_HOW}")
    limits.within("The number of plain dice", sum(each.count for each in dice), 1, limits.PLAIN_DICE)
    numbers = (
        _sign(term) * limits.within("A number", int(term["number"]), 0, _MOST) for term in terms if term["number"]
    )
    return Sum(written, dice, sum(numbers), typed[note.end() :])


def roll(parsed: Sum, die: Die) -> Total:
    """Throw a sum's dice. Those that explode count toward the limit too."""
    left = limits.PLAIN_DICE - sum(each.count for each in parsed.dice)
    kinds = []
    for dice in parsed.dice:
        thrown = [[_face(dice.sides, die)] for _ in range(dice.count)]
        for faces in thrown:
            while dice.explodes and faces[-1] == dice.sides:
                if (left := left - 1) < 0:
                    raise LimitError(f"Those dice exploded past the limit of {limits.PLAIN_DICE} in a roll.")
                faces.append(_face(dice.sides, die))
        kept = sorted(range(dice.count), key=[sum(faces) for faces in thrown].__getitem__)[dice.keeps]
        kinds.append(tuple(Fell(tuple(faces), at in kept) for at, faces in enumerate(thrown)))
    counted = tuple(tuple(sum(each.faces) for each in kind if each.is_kept) for kind in kinds)
    total = parsed.fixed + sum(dice.sign * sum(faces) for dice, faces in zip(parsed.dice, counted, strict=True))
    return Total(parsed.written, counted, total, tuple(kinds))


def throw(text: str, die: Die) -> Total:
    """Read a sum and throw it."""
    return roll(parse(text), die)


def compact(text: str) -> str:
    """Drop the spaces around signs, and the letter case."""
    return re.sub(r" ?([-+d]) ?", r"\1", " ".join(unicodedata.normalize("NFKC", text).lower().split()))


def is_sum(text: str) -> bool:
    """Tell plain dice from a pool. `3d6` is a pool, and `30d6` is too many for one."""
    try:
        return not counts_as_both(parse(text).written)
    except RefusedError as error:
        return isinstance(error, LimitError)


def counts_as_both(text: str) -> bool:
    """Tell whether a pool is written as plain dice are, so that its total may be wanted too."""
    found = _A_POOL.fullmatch(compact(text))
    return found is not None and int(found[1]) <= limits.DICE


def _plain(letter: str) -> str:
    """Give the ASCII form of a wide digit or a typeset sign."""
    return usual if len(usual := unicodedata.normalize("NFKC", letter.translate(_SIGNS))) == 1 else letter


def _sign(term: re.Match[str]) -> int:
    return -1 if term["signs"].count("-") % 2 else 1


def _written(term: re.Match[str]) -> str:
    body = term[0][term.end("signs") - term.start() :].replace(" ", "").lower().replace("df", "dF")
    return ("-" if _sign(term) < 0 else "+") + body


def _dice(term: re.Match[str]) -> Dice:
    written, count = _written(term)[1:], int(term["count"] or 1)
    limits.within(f"The number of dice in {written}", count, 1, limits.PLAIN_DICE)
    sides: int | str
    if term["odd"]:
        sides = 100 if term["odd"] == "%" else _FATE
    elif (term["count"], term["sides"]) == ("", _D66):
        sides = _D66
    else:
        sides = limits.within(f"A die's sides in {written}", int(term["sides"]), 2, limits.SIDES)
    if term["explodes"] and isinstance(sides, str):
        raise InputError(f"{quote(written)} cannot explode: only dice that count up from 1 can.")
    rule, many = (term["rule"] or "").lower(), int(term["many"] or 1)
    if rule and not 0 < many <= count - rule.startswith("d"):
        raise InputError(f"{quote(written)} must keep from 1 to all {count} of its dice.")
    keeps = {
        "k": slice(-many, None),
        "kh": slice(-many, None),
        "kl": slice(many),
        "dh": slice(-many),
        "dl": slice(many, None),
    }
    return Dice(_sign(term), count, sides, bool(term["explodes"]), keeps.get(rule, slice(None)))


def _face(sides: int | str, die: Die) -> int:
    if isinstance(sides, int):
        return die(sides)
    return die(3) - 2 if sides == _FATE else 10 * die(6) + die(6)
