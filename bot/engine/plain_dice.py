"""Plain dice: expressions such as `2d8+1` or `4d6kh3`, optionally followed by a note."""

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
# A note starts with a word or a quotation mark. Text that looks like dice or another bot's modifier is not a note.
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
    """One dice term, such as `4d6kh3`. `sides` is a number, "F" for Fate dice, or "66" for a d66."""

    sign: int
    count: int
    sides: int | str
    explodes: bool
    keeps: slice  # Which dice count, as a slice of the dice sorted lowest first.


@dataclass(frozen=True, slots=True)
class Sum:
    """A parsed expression. `written` is its normalized text, and `fixed` is the sum of its constants."""

    written: str
    dice: tuple[Dice, ...]
    fixed: int
    note: str


@dataclass(frozen=True, slots=True)
class Fell:
    """One rolled die. `faces` has more than one entry if the die exploded."""

    faces: tuple[int, ...]
    is_kept: bool = True


@dataclass(frozen=True, slots=True)
class Total:
    """A rolled expression. `faces` holds the values of the kept dice, one tuple per dice term."""

    written: str
    faces: tuple[tuple[int, ...], ...]
    total: int
    fell: tuple[tuple[Fell, ...], ...] = ()  # Every die rolled, including the dropped ones.


def parse(text: str) -> Sum:
    """Parse an expression and its note. A syntax error quotes the part that was not understood."""
    if len(text) > _LONGEST + limits.NOTE:
        raise LimitError(f"A roll can be {_LONGEST} characters long at most, and its note {limits.NOTE}.")
    if not (typed := tidy(text)):
        raise InputError(f"Give some dice. {_HOW}")
    plain = "".join(_plain(each) for each in typed)  # Same length as `typed`, so the note can be sliced from it.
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
    """Roll an expression. The extra rolls of exploding dice count toward `limits.PLAIN_DICE`."""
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
    return roll(parse(text), die)


def compact(text: str) -> str:
    """Normalize to lower case, and remove the spaces around `+`, `-` and `d`."""
    return re.sub(r" ?([-+d]) ?", r"\1", " ".join(unicodedata.normalize("NFKC", text).lower().split()))


def is_sum(text: str) -> bool:
    """Return True if the text is plain dice, not a pool. `3d6` is a pool, but `30d6` is too large to be one."""
    try:
        return not counts_as_both(parse(text).written)
    except RefusedError as error:
        return isinstance(error, LimitError)


def counts_as_both(text: str) -> bool:
    """Return True for text such as `3d6`, which is valid both as a pool and as plain dice."""
    found = _A_POOL.fullmatch(compact(text))
    return found is not None and int(found[1]) <= limits.DICE


def _plain(letter: str) -> str:
    """Convert a full-width digit or a typographic sign to ASCII."""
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
