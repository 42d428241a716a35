"""Dice pools: parsing, rolling and exact odds."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from bot.engine import limits
from bot.engine.errors import InputError, LimitError
from bot.engine.names import quote, tidy
from bot.engine.terms import Result

Die = Callable[[int], int]
"""A function that takes a number of sides and rolls one die."""

_LADDER = (Result.DIRE, Result.BOTCHED, Result.MESSY, Result.GOOD)
_CUTS_FROM = 7
_GAP = r" ?\+? ?"
_THREAT = r"(?P<threat>[0-9]+) ?t"
_POOLS = [
    re.compile(r"(?P<dice>[0-9]+)(?: ?d6?)?"),
    re.compile(rf"(?P<dice>[0-9]+)(?: ?d|(?: ?d6)?(?=[ +])){_GAP}{_THREAT}"),
    re.compile(rf"{_THREAT}{_GAP}(?P<dice>[0-9]+) ?d6?"),
]
_TOO_MANY = f"A pool can have {limits.DICE} dice and {limits.DICE} threat dice at most."


@dataclass(frozen=True, slots=True)
class Pool:
    """How many d6s and how many threat dice (d8s) to roll."""

    dice: int
    threat: int = 0

    def __str__(self) -> str:
        return f"{self.dice}d{self.threat}t"


@dataclass(frozen=True, slots=True)
class Throw:
    """A rolled pool, with the faces sorted highest first."""

    pool: Pool
    dice: tuple[int, ...]
    threat: tuple[int, ...]

    @property
    def uncut(self) -> Result:
        """The result before the threat dice lower it."""
        if self.pool.dice and self.dice.count(6) > 1:
            return Result.PERFECT
        face = self.dice[0] if self.pool.dice else self.dice[-1]
        return Result.GOOD if face == 6 else Result.MESSY if face >= 4 else Result.BOTCHED

    @property
    def cuts(self) -> tuple[int, ...]:
        """The threat dice that rolled 7 or 8. Each lowers the result by one step."""
        return tuple(face for face in self.threat if face >= _CUTS_FROM)

    @property
    def result(self) -> Result:
        return cut(self.uncut, len(self.cuts))


def parse_pool(text: str) -> Pool:
    """Parse a pool such as `3d2t`, `3d` or `3`. Raise `InputError` for other text, or `LimitError` if it is too big."""
    typed = tidy(unicodedata.normalize("NFKC", text)).lower()
    match = next(filter(None, (pattern.fullmatch(typed) for pattern in _POOLS)), None)
    if match is None:
        raise InputError(f"{quote(text)} is not a pool. Write 3d2t for three dice and two threat dice, or just 3d.")
    counts = [match.groupdict().get(part, "").lstrip("0") or "0" for part in ("dice", "threat")]
    if any(len(count) > 2 or int(count) > limits.DICE for count in counts):
        raise LimitError(_TOO_MANY)
    return Pool(*map(int, counts))


def cut(result: Result, steps: int) -> Result:
    """Lower a result by `steps`, down to Dire at worst. Perfect is never lowered."""
    if result is Result.PERFECT:
        return result
    return _LADDER[max(0, _LADDER.index(result) - steps)]


def throw(pool: Pool, die: Die) -> Throw:
    """Roll a pool. A pool of zero dice rolls two, and the lower one counts."""
    if max(pool.dice, pool.threat) > limits.DICE:
        raise LimitError(f"That makes {pool}. {_TOO_MANY}")

    def faces(count: int, sides: int) -> tuple[int, ...]:
        return tuple(sorted((die(sides) for _ in range(count)), reverse=True))

    return Throw(pool, faces(pool.dice or 2, 6), faces(pool.threat, 8))


def odds(pool: Pool) -> dict[Result, Fraction]:
    chances = dict.fromkeys(Result, Fraction(0))
    for result, chance in _uncut_odds(pool.dice).items():
        for cuts in range(pool.threat + 1):
            chances[cut(result, cuts)] += chance * _exactly(cuts, pool.threat, Fraction(2, 8))
    return chances


def _uncut_odds(dice: int) -> dict[Result, Fraction]:
    six, half = Fraction(1, 6), Fraction(1, 2)
    if dice == 0:
        return {Result.BOTCHED: 1 - half**2, Result.MESSY: half**2 - six**2, Result.GOOD: six**2}
    no_six, one_six = _exactly(0, dice, six), _exactly(1, dice, six)
    return {
        Result.BOTCHED: half**dice,
        Result.MESSY: no_six - half**dice,
        Result.GOOD: one_six,
        Result.PERFECT: 1 - no_six - one_six,
    }


def _exactly(hits: int, tries: int, chance: Fraction) -> Fraction:
    return comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)
