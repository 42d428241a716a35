"""Which of a GM's changes to a sheet are the GM Action that ends a Freeze."""

import pytest

from bot.engine import conditions, panic, restrained, track
from bot.engine.conditions import Terms
from bot.engine.events import Outcome, ResponseEnded
from bot.engine.sheet import Question
from bot.engine.terms import Approach, Ask, Box, Response, Side
from tests.sheets import RULES, asks, give, held, mira

FORCE, FINESSE = Approach.FORCE, Approach.FINESSE


def hurt():
    character = give(mira("F2", "Shaken", "Bleeding"), "Soaked", penalty=(FORCE,))
    return restrained.set_level(character, 2, None, RULES).character


def edit(character, name, **terms):
    return conditions.edit(character, held(character, name), Terms(**terms), RULES)


WORSE = {
    "a mark": lambda c: track.take_harm(c, Side.PHYSICAL, 1, RULES),
    "a new condition": lambda c: conditions.give(c, "Distracted", Terms(), RULES),
    "a condition given again": lambda c: conditions.give(c, "Shaken", Terms(), RULES),
    "an upgrade": lambda c: conditions.upgrade(c, held(c, "Soaked"), None, RULES),
    "a wider penalty": lambda c: edit(c, "Soaked", penalty=(FORCE, FINESSE)),
    "another penalty": lambda c: edit(c, "Soaked", penalty=(FINESSE,)),
    "a tighter hold": lambda c: restrained.tighten(c, None, RULES),
}
NO_WORSE = {
    "nothing": Outcome,
    "healing": lambda c: track.clear(c, Box.FATIGUE),
    "a condition removed": lambda c: conditions.remove(c, held(c, "Shaken")),
    "a downgrade": lambda c: conditions.downgrade(c, held(c, "Bleeding"), "Winded", RULES),
    "a new note": lambda c: edit(c, "Soaked", note="to the skin"),
    "a penalty lifted": lambda c: edit(c, "Soaked", penalty=()),
    "a looser hold": lambda c: restrained.loosen(c, RULES),
}


@pytest.mark.parametrize("change", WORSE.values(), ids=WORSE)
def test_a_change_for_the_worse_ends_a_freeze(change):
    frozen = hurt().with_question(Question(Ask.FREEZE))
    changed = change(frozen)
    outcome = panic.after_gm_change(frozen, changed, RULES)
    assert Ask.FREEZE in asks(changed.character)
    assert Ask.FREEZE not in asks(outcome.character)
    assert outcome.events == (*changed.events, ResponseEnded(Response.FREEZE))


@pytest.mark.parametrize("change", NO_WORSE.values(), ids=NO_WORSE)
def test_any_other_change_leaves_them_frozen(change):
    frozen = hurt().with_question(Question(Ask.FREEZE))
    outcome = panic.after_gm_change(frozen, change(frozen), RULES)
    assert outcome == change(frozen)
    assert Ask.FREEZE in asks(outcome.character)


def test_a_gm_action_ends_no_other_response():
    fighting = hurt().with_question(Question(Ask.FIGHT))
    changed = WORSE["a mark"](fighting)
    assert panic.after_gm_change(fighting, changed, RULES) == changed
