"""An extra's plain boxes."""

from dataclasses import replace

import pytest

from bot.engine import events as ev
from bot.engine import extras, panic, resisting, track
from bot.engine.errors import RuleError
from bot.engine.sheet import Blow, Extra
from bot.engine.terms import Harm, Side
from tests.sheets import RULES, mira


def cultist(boxes, marked=0):
    return replace(mira(), name="Cultist", player=None, extra=Extra(boxes, marked))


@pytest.mark.parametrize(
    ("boxes", "marked", "harm", "points", "after", "down"),
    [
        (2, 0, Harm.PHYSICAL, 1, 1, False),
        (2, 1, Harm.MENTAL, 3, 2, True),
        (3, 0, Harm.STRESS, 5, 2, False),
        (1, 0, Harm.STRESS, 1, 0, False),
        (2, 2, Harm.STRESS, 1, 2, True),
        (20, 0, Harm.PHYSICAL, 19, 19, False),
    ],
)
def test_harm_marks_boxes_and_does_nothing_else(boxes, marked, harm, points, after, down):
    struck = track.take_blow(cultist(boxes, marked), Blow(harm, points), RULES).character
    assert struck == cultist(boxes, after)
    assert struck.down is down
    assert not any(track.threat(struck, side, RULES) for side in Side)


@pytest.mark.parametrize(("harm", "left"), [(Harm.PHYSICAL, [ev.Overkill(3)]), (Harm.STRESS, [])])
def test_only_harm_is_left_over(harm, left):
    assert ev.only(ev.Overkill, track.take_blow(cultist(2), Blow(harm, 5), RULES).events) == left


def test_resistible_harm_just_lands():
    assert resisting.offer(cultist(2), Blow(Harm.PHYSICAL, 1), 0, RULES).character == cultist(2, 1)


def test_an_extra_does_not_panic():
    with pytest.raises(RuleError, match="does not panic"):
        panic.ask(cultist(2))


@pytest.mark.parametrize(("marks", "after"), [(None, 0), (1, 2), (9, 0)])
def test_healing_stands_an_extra_up(marks, after):
    down = cultist(3, 3)
    assert extras.heal(down, down.extra, marks).character == cultist(3, after)
