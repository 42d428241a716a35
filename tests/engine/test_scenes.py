import pytest

from bot.engine import downtime, scenes
from bot.engine import events as ev
from bot.engine.errors import LimitError, RuleError
from bot.engine.terms import Ask, Box, Lasts
from tests.sheets import RULES, asks, give, held, mira, names, parse_marks


def start(character):
    return scenes.start_turn(character, 1, RULES).character


def end(character):
    return scenes.end_turn(character, RULES).character


def resting(marks="", actions=2):
    return downtime.grant(mira(marks), actions).character


def test_exposed_clears_at_the_end_of_the_characters_next_turn():
    character = start(mira("", "Exposed"))
    assert (names(character), names(end(character))) == (["Exposed"], [])


def test_only_a_turn_that_starts_after_a_condition_counts_for_it():
    character = end(give(start(mira()), "Exposed"))
    assert (names(character), names(end(start(character)))) == (["Exposed"], [])


def test_a_condition_given_again_starts_its_duration_again():
    character = end(start(give(mira(), "Blinded", turns=2)))
    assert held(character, "Blinded").turns_left == 1
    assert held(end(give(start(character), "Blinded")), "Blinded").turns_left == 2


def test_a_reminder_comes_due_after_its_turns_and_the_bot_escalates_nothing_by_itself():
    character = end(start(give(mira(), "Singed", remind_after=2)))
    assert asks(character) == []
    character = end(start(character))
    assert (asks(character), names(character)) == ([Ask.REMINDER], ["Singed"])


def test_bleeding_and_poisoned_are_pointed_out_at_the_start_of_each_turn():
    events = scenes.start_turn(mira("", "Bleeding", "Poisoned", "Blinded"), 1, RULES).events
    assert [event.condition.name for event in ev.only(ev.NeedsAttention, events)] == ["Bleeding", "Poisoned"]


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        pytest.param(scenes.breather, ["Bleeding", "Shaken", "Blinded"], id="a brief rest clears only passing Minors"),
        pytest.param(scenes.end_scene, ["Bleeding", "Shaken"], id="a scene's end also clears what lasted for it"),
    ],
)
def test_time_passing_leaves_the_track_alone(rule, left):
    character = give(
        give(mira("F2", "Winded", "Exposed", "Bleeding"), "Shaken", lasts=Lasts.CLEARED), "Blinded", lasts=Lasts.SCENE
    )
    after = rule(character, RULES).character
    assert (names(after), after.marks) == (left, parse_marks("F2"))


def test_a_minor_with_an_upgrade_counts_as_ignored_when_the_scene_ends():
    events = scenes.end_scene(mira("", "Winded", "Distracted"), RULES).events
    assert [event.condition.name for event in ev.only(ev.Ignored, events)] == ["Winded"]


def test_the_scenes_end_closes_the_turn_and_downtime():
    outcome = scenes.end_scene(start(resting()), RULES)
    assert (outcome.character.turn_in, outcome.character.actions) == (None, 0)
    assert ev.SaidOpenly("Downtime closes with 2 actions unspent.") in outcome.events


def test_new_downtime_actions_replace_those_left_over():
    assert downtime.grant(resting(actions=3), 2).character.actions == 2


@pytest.mark.parametrize(
    ("before", "share", "after"),
    [
        pytest.param("F4 G1", None, "F1 G1", id="from the fuller side"),
        pytest.param("F2 G2", None, "G1", id="Fatigue on a tie"),
        pytest.param("F1 G4", None, "F1 G1", id="Fog when it is fuller"),
        pytest.param("F1", None, "", id="up to three"),
        pytest.param("F4 G4", 1, "F3 G2", id="split as the player likes"),
        pytest.param("F4 G4", 0, "F4 G1", id="all from Fog"),
        pytest.param("F1 G4", 3, "G2", id="a share that Fatigue cannot use goes to Fog"),
    ],
)
def test_rest_clears_three_fatigue_and_fog(before, share, after):
    assert downtime.rest(resting(before), share, RULES).character.marks == parse_marks(after)


def test_rest_costs_one_action_and_ticks_every_project_track():
    character = downtime.rest(give(resting("Wounded Unstable"), "Cursed", track=3), None, RULES).character
    assert ([condition.track.ticks for condition in character.conditions], character.actions) == ([1, 1, 1], 1)


def test_rest_cannot_clear_more_than_its_three():
    with pytest.raises(LimitError):
        downtime.rest(resting("F4"), 4, RULES)


@pytest.mark.parametrize(("box", "left"), [(Box.EXHAUSTED, 1), (Box.PANICKED, 0)])
def test_recover_clears_exhausted_for_one_action_and_panicked_for_two(box, left):
    character = downtime.recover(resting("Exhausted Panicked"), box, RULES).character
    assert (character.marked(box), len(character.marks), character.actions) == (0, 1, left)


@pytest.mark.parametrize(
    ("marks", "actions", "box", "reason"),
    [
        ("Panicked", 1, Box.PANICKED, "takes 2 actions"),
        ("", 2, Box.EXHAUSTED, "not marked"),
        ("Wounded", 2, Box.WOUNDED, "takes Rest"),
    ],
)
def test_recover_is_refused(marks, actions, box, reason):
    with pytest.raises(RuleError, match=reason):
        downtime.recover(resting(marks, actions), box, RULES)
