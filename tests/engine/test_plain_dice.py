import random
import re
import sys
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from icepool import d

from bot.engine import limits, plain_dice
from bot.engine.errors import InputError, LimitError, RefusedError
from tests.sheets import LoadedDice

PIECES = [
    *"0123456789dddd+-!%#khlFrt<>=.(*_ '",
    "kh",
    "dl",
    "d6",
    "d66",
    "999",
    " word",
    "\N{MINUS SIGN}",
    *"\n²٣\uff16\u017fİ\0",
]


class OutOfFacesError(Exception):
    """A roll wants one more die, of so many sides."""


def chances(text, most_throws=9):
    """Throw a sum in every way that it can fall."""
    parsed, found, ways = plain_dice.parse(text), Counter(), [((), Fraction(1))]
    while ways:
        faces, chance = ways.pop()
        left = list(faces)

        def die(sides, left=left):
            if not left:
                raise OutOfFacesError(sides)
            return left.pop(0)

        try:
            found[plain_dice.roll(parsed, die).total] += chance
        except OutOfFacesError as wanted:
            [sides] = wanted.args
            ways += [((*faces, face), chance / sides) for face in range(1, sides + 1) if len(faces) < most_throws]
    return found


@pytest.mark.parametrize(
    ("text", "exact"),
    {
        "2d8+1": 2 @ d(8) + 1,
        "1d8 + -1": d(8) - 1,
        "d6 \N{MINUS SIGN} 1": d(6) - 1,
        "-d4+2D6--2": 2 @ d(6) - d(4) + 2,
        "4d6kh3": d(6).highest(4, 3),
        "3d4k2": d(4).highest(3, 2),
        "2d20kh": d(20).highest(2),
        "2d20kl1": d(20).lowest(2),
        "4d6dl1": d(6).highest(4, 3),
        "4d6dh1": d(6).lowest(4, 3),
        "d%": d(100),
        "4dF": 4 @ icepool.Die([-1, 0, 1]),
        "d66": 10 * d(6) + d(6),
        "1d66": d(66),
        "3d2": 3 @ d(2),
        "1d20+5 stealth": d(20) + 5,
        "1d8 slashing + 2d6 fire": d(8) + 2 @ d(6),
        "1d20 + 3 str + 2 prof": d(20) + 5,
        "2d6+3 (fire)": 2 @ d(6) + 3,
        "1d20+5, stealth": d(20) + 5,
        "1d20+4 adv": d(20).highest(2) + 4,
        "1d20 adv +4": d(20).highest(2) + 4,
        "d20 disadvantage +4": d(20).lowest(2) + 4,
        "d20 take advantage of him": d(20),
        "4d6 dl1": d(6).highest(4, 3),
        "4d6 kh 3": d(6).highest(4, 3),
        "1d20+2 DC14": d(20) + 2,
        "4dF+2 vs +3": 4 @ icepool.Die([-1, 0, 1]) + 2,
        "1d20+4 (adv)": d(20).highest(2) + 4,
        "1d20+4 at advantage": d(20).highest(2) + 4,
        "1d20+4 no adv": d(20) + 4,
        "2d6 vs 7": 2 @ d(6),
        "3d10cs>=7": 3 @ icepool.Die([0] * 6 + [1] * 4),
    }.items(),
)
def test_each_form_has_the_exact_distribution(text, exact):
    assert chances(text) == {total: exact.probability(total) for total in exact}


@pytest.mark.parametrize(
    ("text", "exact", "below"),
    [("3d6!", 3 @ d(6).explode(depth=4), 21), ("2d4!kh1", d(4).explode(depth=4).highest(2), 12)],
)
def test_exploding_dice_have_the_exact_distribution_as_far_as_six_throws_reach(text, exact, below):
    found = chances(text, most_throws=6)
    assert [found[total] for total in range(below)] == [exact.probability(total) for total in range(below)]


@pytest.mark.parametrize(
    ("text", "written", "note"),
    [
        ("1d20+5 stealth", "1d20+5", "stealth"),
        ("2d6 # the trap", "2d6", "the trap"),
        ("2d6#3 orcs", "2d6", "3 orcs"),
        ("1d8 + 2 damage", "1d8+2", "damage"),
        ("1d20+5 search room 3", "1d20+5", "search room 3"),
        ("1d20 keep watch", "1d20", "keep watch"),
        ("1d20+4 adv stealth DC 14", "2d20kh1+4 vs 14", "stealth"),
        ("d20 Dex save", "d20", "Dex save"),
        ("2d6 é fogo", "2d6", "é fogo"),
    ],
)
def test_words_after_the_dice_are_the_note(text, written, note):
    parsed = plain_dice.parse(text)
    assert (parsed.written, parsed.note) == (written, note)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("4d6r1", "r1"),
        ("4d6 r1", "r1"),
        ("5d10>7", ">7"),
        ("5d10 >= 7", ">= 7"),
        ("3d6!!", "!"),
        ("2d6*2", "*2"),
        ("2d6 x 2", "x 2"),
        ("2d6 d8", "d8"),
        ("2d6+", "+"),
        ("2d20 keep highest", "keep highest"),
        ("4d6 drop lowest", "drop lowest"),
        ("2d20 keep best", "keep best"),
        ("1d20 DC 10+3", "+3"),
        ("3d6 e", "e"),
        ("3#1d20+2", "3#"),
        ("1d20 plus 5", "plus 5"),
        ("2d6 adv", "adv"),
        ("1d8 and then 1d4", "1d4"),
        ("1d20 in room-3", "in room-3"),
        ("4d6kh5", "4d6kh5"),
        ("4d6dl4", "4d6dl4"),
        ("4dF!", "4dF!"),
        ("d6+d1", "d1"),
        ("d6+0d4", "0d4"),
        ("12", "12"),
    ],
)
def test_a_refusal_names_the_part_at_fault(text, part):
    with pytest.raises((InputError, LimitError)) as refusal:
        plain_dice.parse(text)
    assert f'"{part}"' in str(refusal.value) or f" in {part} " in str(refusal.value)


def test_a_die_that_never_stops_exploding_is_stopped():
    die = LoadedDice(*[6] * 500)
    with pytest.raises(LimitError, match="exploded"):
        plain_dice.roll(plain_dice.parse("d6!"), die)
    assert die.thrown == limits.PLAIN_DICE


def calls_made_by(text, die):
    """Roll, and give the number of calls that it took, and the refusal if there was one."""
    calls, before = [], sys.getprofile()
    sys.setprofile(lambda *_: calls.append(1))
    try:
        plain_dice.roll(plain_dice.parse(text), die)
    except RefusedError as refusal:
        return len(calls), str(refusal)
    finally:
        sys.setprofile(before)
    return len(calls), None


def test_any_input_of_any_length_is_rolled_or_refused_with_little_work():
    rng, rolled = random.Random(21), 0
    for _ in range(4000):
        tail = "".join(rng.choices(PIECES, k=rng.randint(0, 5))) * rng.choice([1, 1, 1, 1, 20, 100, 50_000])
        text, die = rng.choice(["", "2d6", "100d2", "d%+"]) + tail, LoadedDice()
        calls, refusal = calls_made_by(text, die)
        assert calls < 20_000, text[:100]
        assert die.thrown <= 2 * limits.PLAIN_DICE
        if refusal is None:
            rolled += 1
            assert plain_dice.parse(plain_dice.parse(text).written).dice == plain_dice.parse(text).dice
        else:
            assert '""' not in refusal, f"no part of {text[:100]!r} is named"
            assert any(words in refusal for words in ('"', "must be from", "at most", "limit of", "Give some dice"))
    assert rolled > 400


def test_a_roll_as_people_type_it_is_refused_or_uses_every_die_and_number():
    rng, rolled = random.Random(29), 0
    words = ["", "", "", " fire", " (cold)", ", stealth", " Dex save", " keep watch", " e", " x", " plus", " times"]
    words += [" drop lowest", " keep highest", " reroll", " explode", " and", " then"]
    for _ in range(3000):
        terms = [
            (rng.choice([1, 2, 4]), rng.choice([4, 6, 20])),
            *((rng.randint(1, 9), rng.choice([0, 0, 8])) for _ in range(rng.randint(0, 3))),
        ]
        joins = ["", *(rng.choice(["+", " + ", " +", "+ ", " - ", " " if sides else "+"]) for _, sides in terms[1:])]
        said = [rng.choice(words) for _ in terms]
        text = "".join(
            f"{join}{count}{f'd{sides}' if sides else ''}{word}"
            for join, (count, sides), word in zip(joins, terms, said, strict=True)
        )
        try:
            total = plain_dice.roll(plain_dice.parse(text), lambda sides: sides).total
        except InputError:
            assert plain_dice.as_pool(text) is None, text
            continue
        rolled += 1
        assert not re.search(r"\b(e|plus|times|drop|highest|reroll|explode)\b", text), text
        assert total == sum(
            count * (sides or 1) * (-1 if "-" in join else 1) for join, (count, sides) in zip(joins, terms, strict=True)
        ), text
    assert rolled > 500
