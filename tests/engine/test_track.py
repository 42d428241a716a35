import itertools

import pytest

from bot.engine import events as ev
from bot.engine import track
from bot.engine.sheet import Blow
from bot.engine.terms import Approach, Ask, Box, Harm, Side, Tier
from tests.sheets import RULES, asks, held, mira, names, parse_marks, threats


def hit(marks, points, harm):
    return track.take_blow(mira(marks), Blow(Harm(harm), points), RULES)


@pytest.mark.parametrize(
    ("before", "points", "harm", "after", "threat"),
    [
        pytest.param("", 3, "physical", "F3", (0, 0), id="three physical on a clear track"),
        pytest.param("F3", 1, "physical", "F4 G1", (1, 0), id="the fourth Fatigue spills one Fog"),
        pytest.param("F4", 1, "physical", "F4 Exhausted", (2, 0), id="the text's own example"),
        pytest.param("F3 G3", 1, "physical", "F4 G4", (1, 1), id="the spill back finds no room"),
        pytest.param("F3 G4", 1, "physical", "F4 G4", (1, 1), id="a spill never panics"),
        pytest.param("F4 G2", 3, "stress", "F4 G4", (1, 1), id="Stress with one side full"),
        pytest.param("G4 F1", 2, "mental", "G4 F1 Panicked Unstable", (0, 3), id="two mental past Fog"),
        pytest.param("F1 Wounded", 1, "physical", "F2 Wounded", (1, 0), id="next is the first unmarked box"),
        pytest.param("", 9, "physical", "F4 G1 Exhausted Wounded Maimed", (4, 0), id="nine physical"),
    ],
)
def test_worked_example(before, points, harm, after, threat):
    character = hit(before, points, harm).character
    assert character.marks == parse_marks(after)
    assert threats(character) == threat


def test_stress_with_one_side_full_asks_nothing_and_drops_what_is_left():
    outcome = hit("F4 G2", 3, "stress")
    assert not outcome.character.questions
    assert ev.StressDropped(1) in outcome.events


def test_one_hit_that_marks_panicked_and_unstable_asks_twice_and_leaves_one_instability():
    character = hit("G4 F1", 2, "mental").character
    assert asks(character) == [Ask.PANIC, Ask.PANIC, Ask.DESCRIBE]
    assert names(character) == ["Instability"]


def test_harm_past_the_last_box_is_left_over_after_a_wound_a_scar_and_a_permanent_mark():
    outcome = hit("", 9, "physical")
    assert names(outcome.character) == ["Wound", "Scar", "Permanent mark"]
    assert ev.LeftOver(2) in outcome.events


def test_three_approaches_are_physical_and_three_mental():
    assert Side.PHYSICAL.approaches == (Approach.FORCE, Approach.DISCIPLINE, Approach.FINESSE)
    assert Side.MENTAL.approaches == (Approach.GUILE, Approach.INTUITION, Approach.EMPATHY)


def test_the_fourth_box_spills_again_each_time_it_is_marked():
    character = track.clear(hit("F3", 1, "physical").character, Box.FATIGUE, 1).character
    assert track.take_harm(character, Side.PHYSICAL, 1, RULES).character.marks == parse_marks("F4 G2")


def test_stress_may_be_split_a_point_at_a_time():
    character = hit("", 2, "stress").character
    for box in (Box.FOG, Box.FATIGUE):
        character = track.place_stress(character, character.waiting(Ask.STRESS), box, RULES).character
    assert (character.marks, character.questions) == (parse_marks("F1 G1"), ())


def test_stress_spills_and_the_rest_goes_to_the_other_side_without_asking():
    character = hit("F3", 3, "stress").character
    character = track.place_stress(character, character.waiting(Ask.STRESS), Box.FATIGUE, RULES).character
    assert (character.marks, character.questions) == (parse_marks("F4 G3"), ())


def test_room_for_stress_is_judged_when_the_choice_is_made():
    character = track.set_by_hand(hit("", 2, "stress").character, Box.FOG, 4, RULES).character
    outcome = track.place_stress(character, character.waiting(Ask.STRESS), Box.FOG, RULES)
    assert outcome.character.marks == parse_marks("F2 G4")
    assert ev.Said("Fog is full, so the rest goes to Fatigue.") in outcome.events


def test_fatigue_by_name_is_stress_with_the_side_chosen():
    character = hit("F3", 3, "fatigue").character
    assert (character.marks, character.questions) == (parse_marks("F4 G3"), ())


@pytest.mark.parametrize(
    ("box", "name", "length"), [("Wounded", "Wound", 2), ("Maimed", "Scar", 4), ("Unstable", "Instability", 4)]
)
def test_a_lasting_condition_exists_once_its_box_is_marked_and_costs_no_dice_yet(box, name, length):
    lasting = held(mira(box), name)
    assert (lasting.track.length, lasting.penalty_in(RULES)) == (length, ())


def test_a_description_that_comes_with_the_harm_goes_on_the_first_lasting_condition():
    blow = Blow(Harm.PHYSICAL, 2, wound="torn shoulder", approach=Approach.FORCE)
    character = track.take_blow(mira("F4 Exhausted"), blow, RULES).character
    assert (held(character, "Wound").note, held(character, "Wound").penalty) == ("torn shoulder", (Approach.FORCE,))
    assert [question.box for question in character.questions] == [Box.MAIMED]


def test_clearing_a_box_clears_its_condition_and_its_questions_but_not_the_permanent_mark():
    character = track.clear_all(
        hit("F4 G4", 3, "physical").then(track.take_harm, Side.MENTAL, 2, RULES).character
    ).character
    assert (character.marks, character.questions) == ({}, ())
    assert [condition.tier for condition in character.conditions] == [Tier.PERMANENT]


def test_setting_the_track_by_hand_neither_spills_nor_panics():
    character = mira("F4 Panicked Unstable")
    assert character.marked(Box.FOG) == 0
    assert Ask.PANIC not in asks(character)


@pytest.mark.parametrize("harm", Harm)
def test_every_state_keeps_the_invariants_under_every_amount(harm):
    singles = ["Exhausted", "Wounded", "Maimed", "Panicked", "Unstable"]
    for fatigue, fog, *marked in itertools.product(range(5), range(5), *[(False, True)] * 5):
        before = mira(f"F{fatigue} G{fog} " + " ".join(itertools.compress(singles, marked)))
        for points in (1, 2, 3, 5, 9):
            outcome = track.take_blow(before, Blow(harm, points), RULES)
            while question := outcome.character.waiting(Ask.STRESS):
                outcome = outcome.then(track.place_stress, question, track.STRESS_BOXES[question.points % 2], RULES)
            after = outcome.character
            new = after.marks.keys() - before.marks.keys() - set(track.STRESS_BOXES)
            assert all(before.marked(box) <= after.marked(box) <= RULES.boxes[box].size for box in Box)
            assert all(RULES.boxes[box].side == harm for box in new), "Stress and spills never pass the fourth box"
            assert {q.box for q in after.questions if q.ask is Ask.PANIC} == new & {Box.PANICKED, Box.UNSTABLE}
            assert asks(after).count(Ask.PANIC) == len(new & {Box.PANICKED, Box.UNSTABLE})
            spills = sum(spill.room for spill in ev.only(ev.Spilled, outcome.events))
            lost = sum(e.points for e in outcome.events if isinstance(e, ev.LeftOver | ev.StressDropped))
            assert sum(after.marks.values()) - sum(before.marks.values()) == points + spills - lost
