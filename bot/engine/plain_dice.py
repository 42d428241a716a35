"""Parses and rolls typed dice: a sum such as `1d8 slashing + 2d6 fire` or `4d6kh3`, or a pool. Either can have a note.

Words that look like unsupported dice syntax, such as `reroll 1`, are refused rather than read as a label or a note.
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from bot.engine import limits
from bot.engine.dice import Die, Pool, parse_pool
from bot.engine.errors import InputError, LimitError
from bot.engine.names import quote, tidy

_TERM = re.compile(
    r"""(?P<signs>(?:[ ]?[-+])*)[ ]?
    (?: (?P<count>[0-9]*) (?: [ ]?d[ ]?(?P<sides>[0-9]+) | d(?P<odd>[%f]) )
        (?P<explodes>!)? (?: (?P<rule>[ ]?[kd][hl]|k) (?![a-z]) (?P<many>(?:[ ]?[0-9]+)?) )?
        (?: [ ]?cs[ ]?>=[ ]?(?P<at_least>[0-9]+) )?
      | (?P<number>[0-9]+) )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NEXT_TERM = re.compile(  # A sign in a number to beat starts no term.
    r"(?P<target>\b(?:dc|vs\.?) ?[-+]?[0-9]+(?: ?[-+] ?[0-9])?)| ?[-+][-+ ]*(?:[0-9]|d[0-9%]|df\b)|$", re.IGNORECASE
)
_STARTS_AS_WORDS = re.compile(r"""[ ,;:(\[]+(?:[^\W\d_]|["“'‘])""")
_RULE_FOR_DICE = re.compile(
    r"""^(?: [a-z]{1,3}[<>=]?[0-9] | [krx][ ][0-9]
           | (?:i?e|[kd][hl]|explod(?:e|es|ing)|re-?rolls?|plus|minus|times)(?![\w'’-])
           | (?:keep|drop)[ ](?:the[ ])?(?:high|low|best|worst|[0-9]) )
      | (?<!\w)[0-9]*d(?:[0-9]+|%|f)(?![a-z]{4}) | (?:\b(?:x|plus|minus|times)|[-+*×]|[ ]/)[ ]?[0-9] | [-+]$""",
    re.VERBOSE | re.IGNORECASE,
)
_EDGE = re.compile(
    r"""^(?:(?:with|w/|at)[ ]?)?(adv|disadv)antage(?=,|$) | ^(adv|dis|disadv)\b(?!-) | \((adv|dis|disadv)(?:antage)?\)$
      | (?<!\bno[ ])(?<!\bnot[ ])(?<!\bwithout[ ])\b(adv|dis|disadv)$""",
    re.VERBOSE | re.IGNORECASE,
)
_TARGET = re.compile(r"^(?:dc|vs\.?) ?([-+]?[0-9]{1,7})\b|\b(?:dc|vs\.?) ?([-+]?[0-9]{1,7})$", re.IGNORECASE)
_REPEATED = re.compile(r"[0-9]+ ?# ?[0-9]*d[0-9%f]", re.IGNORECASE)
_COMPARED = re.compile(r" ?[<>=]+ ?([0-9]{1,7})")
_A_POOL = re.compile(r"0*([0-9]{1,2})d6")
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑", "-"))  # noqa: RUF001
_LONGEST, _MOST, _PIECES_OF_A_POOL = 60, 1_000_000, 5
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
    at_least: int = 0  # If set, count the dice that show this or more, and do not add them up.


@dataclass(frozen=True, slots=True)
class Sum:
    """A parsed dice expression, such as `2d8+1`. `written` is its normalized text, and can be parsed again."""

    written: str
    terms: tuple[Dice | int, ...]
    labels: tuple[str, ...]  # Each term with its label. Empty if no term before the last has a label.
    target: int | None
    note: str

    @property
    def dice(self) -> list[Dice]:
        return [each for each in self.terms if isinstance(each, Dice)]


@dataclass(frozen=True, slots=True)
class Fell:
    """One rolled die. `faces` has several entries if it exploded (showed its maximum and was rolled again)."""

    faces: tuple[int, ...]
    is_kept: bool = True


@dataclass(frozen=True, slots=True)
class Total:
    """The result of rolling a `Sum`. `sums` has one subtotal for each term."""

    parsed: Sum
    sums: tuple[int, ...]
    fell: tuple[tuple[Fell, ...], ...]  # Every die of each dice term, including the dropped ones.

    @property
    def total(self) -> int:
        return sum(self.sums)


def parse(text: str) -> Sum:
    """Parse an expression and its note. A syntax error quotes the part that was not understood."""
    body, note = _without_note(text)
    terms, words = _terms(body)
    edges = _take(_EDGE, words)
    targets = _take(_TARGET, words)
    edges += _take(_EDGE, words)  # Cutting out a target can uncover one.
    for each in words:
        _require_words(each)
    written = _with_edge(list(map(_written, terms)), edges)
    if len(bare := "".join(written).removeprefix("+")) > _LONGEST:
        raise LimitError(f"A sum of dice can be {_LONGEST} characters long at most.")
    if targets[1:]:
        raise InputError(f"{quote(body)} has two numbers to beat. Give one.")
    parsed = tuple(map(_term, written))
    if not (dice := [each for each in parsed if isinstance(each, Dice)]):
        raise InputError(f"{quote(bare)} has no dice. {_HOW}")
    limits.within("The number of plain dice", sum(each.count for each in dice), 1, limits.PLAIN_DICE)
    labelled = (
        [f"{term} {label}".strip() for term, label in zip(written, words, strict=True)] if any(words[:-1]) else []
    )
    whole = " ".join([" ".join(labelled).removeprefix("+") or bare, *(f"vs {each}" for each in targets)])
    note = " ".join(filter(None, ["" if labelled else words[-1], note]))
    labels = tuple(each.removeprefix("+") for each in labelled)
    return Sum(whole, parsed, labels, int(targets[0]) if targets else None, note)


def as_pool(text: str) -> tuple[Pool, str] | None:
    """Parse `text` as a pool and an optional note, or return None if it is not a pool. Raise if it is too large."""
    body, note = _without_note(text)
    pieces = body.split(" ")
    for end in range(min(len(pieces), _PIECES_OF_A_POOL), 0, -1):
        with suppress(InputError):
            pool, rest = parse_pool(" ".join(pieces[:end]).removesuffix(",")), " ".join(["", *pieces[end:]])
            if rest and (not _STARTS_AS_WORDS.match(rest) or _next_term(rest, 0) < len(rest)):
                return None
            if _EDGE.search(words := _tidied(rest)) or _TARGET.search(words) or _RULE_FOR_DICE.search(words):
                return None
            return pool, " ".join(filter(None, [words, note]))
    return None


def roll(parsed: Sum, die: Die) -> Total:
    """Roll an expression. Raise `LimitError` if rerolls of exploding dice (`3d6!`) exceed the limit on dice."""
    left = limits.PLAIN_DICE - sum(each.count for each in parsed.dice)
    sums, fell = [], []
    for dice in parsed.terms:
        if isinstance(dice, int):
            sums.append(dice)
            continue
        thrown = [[_face(dice.sides, die)] for _ in range(dice.count)]
        for faces in thrown:
            while dice.explodes and faces[-1] == dice.sides:
                if (left := left - 1) < 0:
                    raise LimitError(f"Those dice exploded past the limit of {limits.PLAIN_DICE} in a roll.")
                faces.append(_face(dice.sides, die))
        kept = sorted(range(dice.count), key=[sum(faces) for faces in thrown].__getitem__)[dice.keeps]
        fell.append(tuple(Fell(tuple(faces), at in kept) for at, faces in enumerate(thrown)))
        shown = [face for at in kept for face in thrown[at]]
        sums.append(dice.sign * sum(face >= dice.at_least if dice.at_least else face for face in shown))
    return Total(parsed, tuple(sums), tuple(fell))


def counts_as_both(text: str) -> bool:
    """Return True if `text`, such as `3d6`, can be read both as a sum of plain dice and as a pool."""
    found = _A_POOL.fullmatch(text)
    return found is not None and int(found[1]) <= limits.DICE


def _without_note(text: str) -> tuple[str, str]:
    if len(text) > _LONGEST + limits.NOTE:
        raise LimitError(f"A roll can be {_LONGEST} characters long at most, and its note {limits.NOTE}.")
    body, _, note = (typed := tidy(text)).partition("#")
    if not body:
        raise InputError(f"Give some dice. {_HOW}")
    if _REPEATED.match(typed):
        raise _not_understood(f"{body}#")
    return body.strip(), note.strip()


def _terms(body: str) -> tuple[list[re.Match[str]], list[str]]:
    """Return a regex match for each term, and each term's label: `1d8 fire + 2` has the labels "fire" and ""."""
    plain = "".join(map(_plain, body))  # Same length as `body`, so the words can be sliced from that.
    terms, words, at = [], [], 0
    while at < len(plain):
        if not (term := _TERM.match(plain, at)):
            raise _not_understood(body[at:])
        at = _next_term(plain, term.end())
        if compared := _COMPARED.match(plain, term.end()):
            dice, number = _written(term)[1:], compared[1]
            raise InputError(
                f"{quote(compared[0].strip())} means different things to different bots. Write {dice} vs {number} to "
                f"compare the total, or {dice}cs>={number} to count the dice that show {number} or more."
            )
        if (after := body[term.end() : at]).strip(" ,") and not _STARTS_AS_WORDS.match(after):
            raise _not_understood(body[term.end() :])
        if after[-1:].isalpha() and plain[at : at + 1] == "-":  # As in "room-3", which may not be a subtraction.
            raise _not_understood(body[term.end() :])
        terms.append(term)
        words.append(_tidied(after))
    return terms, words


def _next_term(text: str, start: int) -> int:
    return next(found.start() for found in _NEXT_TERM.finditer(text, start) if not found["target"])


def _tidied(words: str) -> str:
    words = words.strip(" ,;:")
    return words[1:-1].strip() if re.fullmatch(r"\([^()]*\)|\[[^][]*]", words) else words


def _take(rule: re.Pattern[str], words: list[str]) -> list[str]:
    """Cut the first match of `rule` out of each of `words`, and return the captured texts in lower case."""
    taken = []
    for at, each in enumerate(words):
        if found := rule.search(each):
            words[at] = _tidied(each[: found.start()] + each[found.end() :])
            taken.append(found[found.lastindex or 0].lower())
    return taken


def _require_words(words: str) -> None:
    if found := _RULE_FOR_DICE.search("".join(map(_plain, words))) or _EDGE.search(words) or _TARGET.search(words):
        raise _not_understood(words[found.start() :])


def _not_understood(part: str) -> InputError:
    return InputError(f"{quote(part.strip())} was not understood. {_HOW}")


def _with_edge(written: list[str], edges: list[str]) -> list[str]:
    """Return the terms `written`, with `1d20` changed to `2d20kh1` if `edges` is ["adv"], or `2d20kl1` if ["dis"]."""
    dice = [each for each in written if "d" in each]
    if edges and (edges[1:] or len(dice) != 1 or not re.fullmatch(r"\+(1d[0-9]+|1?d(?!66)[0-9%]+)", dice[0])):
        raise InputError(f"{quote(edges[0])} is for a single die, as in 1d20+4 adv. Or write 4d6kh3 or 4d6kl3.")
    keep = "kh1" if edges == ["adv"] else "kl1"
    return [f"+2d{each.partition('d')[2]}{keep}" if edges and each in dice else each for each in written]


def _plain(letter: str) -> str:
    return usual if len(usual := unicodedata.normalize("NFKC", letter.translate(_SIGNS))) == 1 else letter


def _written(term: re.Match[str]) -> str:
    body = term[0][term.end("signs") - term.start() :].replace(" ", "").lower().replace("df", "dF")
    return ("-" if term["signs"].count("-") % 2 else "+") + body


def _term(signed: str) -> Dice | int:
    [term] = _TERM.finditer(signed)
    sign, written, count = int(f"{signed[0]}1"), signed[1:], int(term["count"] or 1)
    if term["number"]:
        return sign * limits.within("A number", int(term["number"]), 0, _MOST)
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
    at_least = (
        limits.within(f"The face to reach in {written}", int(term["at_least"]), 1, limits.SIDES)
        if term["at_least"]
        else 0
    )
    return Dice(sign, count, sides, bool(term["explodes"]), keeps.get(rule, slice(None)), at_least)


def _face(sides: int | str, die: Die) -> int:
    if isinstance(sides, int):
        return die(sides)
    return die(3) - 2 if sides == _FATE else 10 * die(6) + die(6)
