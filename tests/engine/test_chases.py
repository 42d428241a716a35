"""The arithmetic of Chases and clocks."""

import pytest

from bot.engine import chases, clocks
from bot.engine.chases import Chase, End
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.sheet import Clock
from bot.engine.terms import Result
from tests.sheets import RULES


def chase(length=4, runners=(1,), **fields):
    return Chase(1, 1, length, runners, **fields)


def rolled(before, runner=1, result=Result.MESSY, able=None):
    return chases.roll(before, runner, result, able or before.runners, RULES)


@pytest.mark.parametrize(
    ("length", "before", "result", "after", "ended", "tied"),
    [
        (4, (0, 0), Result.MESSY, (1, 1), None, False),
        (4, (1, 1), Result.PERFECT, (4, 1), End.RUNNERS, False),
        (4, (3, 3), Result.MESSY, (4, 4), None, True),
        (6, (2, 5), Result.DIRE, (2, 6), End.OPPOSITION, False),
        (6, (0, 0), Result.GOOD, (2, 0), None, False),
        (6, (0, 0), Result.BOTCHED, (0, 2), None, False),
        (6, (0, 0), Result.DIRE, (0, 3), None, False),
    ],
)
def test_a_roll_ticks_the_tracks(length, before, result, after, ended, tied):
    moved = rolled(chase(length, ours=before[0], theirs=before[1]), result=result)
    assert ((moved.ours, moved.theirs), moved.ended, moved.is_tied) == (after, ended, tied)


def test_a_chase_is_4_long_and_2_more_for_each_other_runner_up_to_24():
    assert [chases.usual_length(runners) for runners in (1, 2, 4, 11, 12)] == [4, 6, 10, 24, 24]


@pytest.mark.parametrize(("length", "was_set", "after"), [(4, False, 6), (4, True, 4), (24, False, 24)])
def test_a_late_joiner_adds_2_to_a_length_that_the_gm_did_not_set(length, was_set, after):
    joined = chases.join(chase(length, length_was_set=was_set), 2)
    assert (joined.length, joined.runners) == (after, (1, 2))


def test_a_round_waits_for_each_runner_who_is_able():
    first = rolled(chase(10, (1, 2, 3)))
    assert (chases.due(first, (1, 2, 3)), chases.due(first, (1, 2)), chases.due(first, (1,))) == ([2, 3], [2], [1])
    assert chases.due(rolled(rolled(first, 2), 3), (1, 2, 3)) == [1, 2, 3]


def test_a_tick_by_hand_can_win_and_cannot_go_below_empty():
    assert chases.tick(chase(theirs=3), 0, 1).ended is End.OPPOSITION
    with pytest.raises(RuleError):
        chases.tick(chase(), -1, 0)


def test_a_chase_ends_when_its_last_runner_leaves():
    left = chases.leave(chase(6, (1, 2)), [1])
    assert (left.runners, left.length, left.ended) == ((2,), 6, None)
    assert chases.leave(left, [2]).ended is End.STOPPED


@pytest.mark.parametrize(("ticks", "amount", "after"), [(0, 1, 1), (3, 9, 4), (1, -9, 0)])
def test_a_clocks_ticks_stop_at_empty_and_at_full(ticks, amount, after):
    assert clocks.tick(Clock(1, "Alarm", 4, ticks), amount).clock.ticks == after


@pytest.mark.parametrize(("ticks", "amount"), [(0, -1), (4, 1), (2, 0)])
def test_a_tick_that_moves_nothing_is_refused(ticks, amount):
    with pytest.raises(RuleError):
        clocks.tick(Clock(1, "Alarm", 4, ticks), amount)


def test_a_clock_has_2_to_24_segments_and_a_name_of_its_own():
    assert [clocks.make("Alarm", size, [], 1).size for size in (2, 24)] == [2, 24]
    for size in (1, 25):
        with pytest.raises(LimitError):
            clocks.make("Alarm", size, [], 1)
    with pytest.raises(InputError):
        clocks.make("ALARM", 4, [Clock(1, "Alarm", 4)], 2)
