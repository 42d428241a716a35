import pytest

from bot.engine import events as ev
from bot.engine import restrained
from bot.engine.errors import RuleError
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt
from bot.engine.terms import Approach, Spend
from tests.sheets import RULES, LoadedDice, mira

REPOSITION = Struggle(Spend.REPOSITION)


def at_level(level, *held):
    return restrained.set_level(mira("", *held), level, None, RULES).character


@pytest.mark.parametrize(
    ("level", "impact", "held", "struggle", "after", "left"),
    [
        pytest.param(2, 2, [], Struggle(), 2, 0, id="Impact 2 against Bound fails"),
        pytest.param(2, 3, [], Struggle(), 1, 1, id="Impact 3 loosens Bound to Controlled"),
        pytest.param(2, 9, [], Struggle(), 1, 7, id="Impact 9 loosens one level only"),
        pytest.param(2, 3, ["Injured"], Struggle(), 2, 0, id="Injured takes its Impact off first"),
        pytest.param(1, 2, [], Struggle(), 0, 1, id="Impact 2 frees from Controlled"),
        pytest.param(2, 3, [], REPOSITION, 2, 1, id="repositioning stays Bound"),
        pytest.param(2, 3, ["Injured"], Struggle(ignore_injury=True), 1, 1, id="an injury with no bearing"),
        pytest.param(2, 2, [], Struggle(assisted=True), 1, 1, id="an ally's help adds one"),
        pytest.param(3, 4, [], Struggle(Spend.REPOSITION, assisted=True), 3, 2, id="Pinned repositions with help"),
    ],
)
def test_worked_example(level, impact, held, struggle, after, left):
    outcome = restrained.break_free(at_level(level, *held), impact, struggle, RULES)
    assert (restrained.level_of(outcome.character), outcome.events[0].left) == (after, left)


def test_pinned_cannot_reposition_unaided_and_nothing_is_rolled():
    dice = LoadedDice()
    with pytest.raises(RuleError, match="Pinned, and needs an ally"):
        restrained.roll_to_break_free(at_level(3), Approach.FORCE, Attempt(), REPOSITION, RULES, dice)
    assert dice.thrown == 0


@pytest.mark.parametrize(
    ("faces", "impact"), [([1, 1, 8], 0), ([1, 1, 1], 1), ([4, 1, 1], 2), ([6, 1, 1], 3), ([6, 6, 1], 5)]
)
def test_a_roll_gives_its_impact_with_the_opposition_as_threat(faces, impact):
    outcome = restrained.roll_to_break_free(
        at_level(3), Approach.FORCE, Attempt(threat=1), Struggle(), RULES, LoadedDice(*faces)
    )
    assert ev.only(ev.Struggled, outcome.events)[0].terms[0] == (impact, "Impact")


def test_levels_rise_through_controlled_and_bound_to_pinned_at_most():
    character = mira()
    for name in ("Controlled", "Bound", "Pinned"):
        character = restrained.tighten(character, None, RULES).character
        assert RULES.holds[restrained.level_of(character) - 1].name == name
    with pytest.raises(RuleError, match="no higher"):
        restrained.tighten(character, None, RULES)
