import itertools
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from bot.engine.dice import Pool, odds, parse_pool, throw
from bot.engine.errors import InputError, LimitError
from bot.engine.terms import Result
from bot.play.game import system_die
from tests.sheets import LoadedDice


@pytest.mark.parametrize(
    ("pool", "faces", "result"),
    [
        pytest.param("2d", [3, 1], "botched", id="highest 1 to 3 is Botched"),
        pytest.param("2d", [1, 4], "messy", id="highest 4 is Messy"),
        pytest.param("2d", [5, 5], "messy", id="highest 5 is Messy"),
        pytest.param("2d", [2, 6], "good", id="one 6 is Good"),
        pytest.param("3d", [6, 1, 6], "perfect", id="two 6s are Perfect"),
        pytest.param("0d", [6, 2], "botched", id="no dice reads the lower of two"),
        pytest.param("0d", [6, 6], "good", id="no dice is never Perfect"),
        pytest.param("1d1t", [6, 6], "good", id="a threat die under 7 cuts nothing"),
        pytest.param("1d2t", [6, 7, 8], "botched", id="each 7 or 8 cuts one step"),
        pytest.param("1d3t", [1, 8, 8, 8], "dire", id="nothing is worse than Dire"),
        pytest.param("2d2t", [6, 6, 8, 8], "perfect", id="Perfect is never cut"),
    ],
)
def test_reading_a_roll(pool, faces, result):
    assert throw(parse_pool(pool), LoadedDice(*faces)).result == result


@pytest.mark.parametrize(
    ("pool", "percent"),
    [
        ("0d0t", [0, 75.0, 22.2, 2.8, 0]),
        ("1d1t", [12.5, 45.8, 29.2, 12.5, 0]),
        ("2d2t", [13.7, 32.5, 35.4, 15.6, 2.8]),
        ("3d2t", [8.3, 26.2, 38.5, 19.5, 7.4]),
        ("4d4t", [17.2, 27.8, 29.6, 12.2, 13.2]),
    ],
)
def test_worked_odds(pool, percent):
    assert [round(float(chance) * 100, 1) for chance in odds(parse_pool(pool)).values()] == percent


@pytest.mark.parametrize("dice", range(11))
def test_odds_equal_icepools_up_to_10d8t(dice):
    def step(face):
        return 1 if face <= 3 else 2 if face <= 5 else 3

    if dice == 0:
        uncut = icepool.lowest(icepool.d6, icepool.d6).map(step)
    else:
        kept = icepool.d6.pool(dice).highest(2).expand()
        uncut = kept.map(lambda faces: 4 if tuple(faces) == (6, 6) else step(max(faces)), star=False)
    for threat in range(9):
        final = icepool.map(
            lambda steps, cuts: 4 if steps == 4 else max(0, steps - cuts),
            uncut,
            threat @ icepool.d8.map(lambda face: int(face >= 7)),
        )
        expected = [Fraction(final.quantity(steps), final.denominator()) for steps in range(5)]
        assert list(odds(Pool(dice, threat)).values()) == expected


@pytest.mark.parametrize("pool", [Pool(0, 1), Pool(2, 2), Pool(3, 1)], ids=str)
def test_the_odds_are_those_of_the_dice_that_are_thrown(pool):
    every = list(itertools.product(*[range(1, 7)] * (pool.dice or 2), *[range(1, 9)] * pool.threat))
    counts = Counter(throw(pool, LoadedDice(*faces)).result for faces in every)
    assert odds(pool) == {result: Fraction(counts[result], len(every)) for result in Result}


@pytest.mark.parametrize("sides", [6, 8])
def test_the_systems_die_shows_every_face_and_no_other(sides):
    assert {system_die(sides) for _ in range(2000)} == set(range(1, sides + 1))


@pytest.mark.parametrize(
    ("typed", "pool"),
    [
        *(
            (typed, Pool(3, 2))
            for typed in ["3d2t", "3D2T", "3d 2t", "3d+2t", "2t 3d", " 3d6 + 2t ", "2t+3d6", "\uff13d2t"]
        ),
        *((typed, Pool(3)) for typed in ["3", "3d", "3d6", "03d0t"]),
        ("0d", Pool(0)),
        ("0d1t", Pool(0, 1)),
        ("3d6t", Pool(3, 6)),
        ("20d20t", Pool(20, 20)),
    ],
)
def test_a_pool_as_people_type_it(typed, pool):
    assert parse_pool(typed) == pool


@pytest.mark.parametrize("typed", ["3d20", "3d2t banana", "-1d", "2t", "32t", "", "d", "3d2", "3d 2d", "1.5d", "3d-1t"])
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match="3d2t"):
        parse_pool(typed)


@pytest.mark.parametrize("typed", ["99999999d", "21", "1d21t", "9" * 5000], ids=lambda typed: typed[:10])
def test_too_many_dice_are_refused_with_the_limit(typed):
    with pytest.raises(LimitError, match="20 dice"):
        parse_pool(typed)
