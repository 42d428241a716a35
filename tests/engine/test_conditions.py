import pytest

from bot.engine import conditions, track
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.terms import Approach, Box, Lasts, Side, Tier
from tests.sheets import RULES, give, held, mira, names

UPGRADES = {"Shaken": "Dissociated", "Singed": "Injured", "Withdrawn": "Catatonic", "Winded": "Exhausted"}


def test_the_catalogue_has_seven_minors_and_nine_majors():
    assert [entry.tier for entry in RULES.conditions] == [Tier.MINOR] * 7 + [Tier.MAJOR] * 9


def test_shaken_and_winded_cost_effort_and_injured_costs_impact():
    figures = {entry.name: (entry.effort, entry.impact) for entry in RULES.conditions if entry.effort or entry.impact}
    assert figures == {"Shaken": (1, 0), "Winded": (1, 0), "Injured": (0, -1)}


@pytest.mark.parametrize("minor", [entry.name for entry in RULES.conditions if entry.tier is Tier.MINOR])
def test_upgrading_reads_the_catalogue_or_keeps_the_name_and_downgrading_reads_it_backwards(minor):
    character = give(mira(), minor, note="kept")
    worse = conditions.upgrade(character, character.conditions[0], None, RULES).character
    assert [(c.name, c.tier, c.note, c.lasts) for c in worse.conditions] == [
        (UPGRADES.get(minor, minor), "major", "kept", None)
    ]
    assert conditions.downgrade(worse, worse.conditions[0], None, RULES).character == character


def test_a_condition_that_changes_tier_lasts_as_its_new_tier_does():
    character = give(mira(), "Blinded", lasts=Lasts.CLEARED)
    [eased] = conditions.downgrade(character, character.conditions[0], None, RULES).character.conditions
    assert (eased.name, eased.tier, eased.lasts) == ("Blinded", Tier.MINOR, None)


def test_upgrading_to_a_named_target_keeps_the_penalty_and_the_track():
    character = give(mira(), "Shaken", penalty=(Approach.GUILE,), track=3)
    [worse] = conditions.upgrade(character, character.conditions[0], "Haunted", RULES).character.conditions
    assert (worse.name, worse.tier, worse.penalty, worse.track.length) == ("Haunted", Tier.MAJOR, (Approach.GUILE,), 3)


def test_several_minors_combine_into_one_major():
    character = mira("", "Winded", "Singed", "Shaken")
    outcome = conditions.combine(character, list(character.conditions[:2]), "Injured", Terms(), RULES)
    assert names(outcome.character) == ["Shaken", "Injured"]


@pytest.mark.parametrize(("held_now", "reason"), [(["Winded"], "at least two"), (["Winded", "Bleeding"], "Only Minor")])
def test_combining_takes_two_minors(held_now, reason):
    character = mira("", *held_now)
    with pytest.raises(RuleError, match=reason):
        conditions.combine(character, list(character.conditions), "Injured", Terms(), RULES)


def test_a_condition_is_not_added_twice():
    assert names(give(give(mira("", "Winded", "Bleeding"), "winded", note="again"), "Bleeding")) == [
        "Winded",
        "Bleeding",
    ]


def test_a_major_with_a_different_note_is_a_second_one():
    character = give(give(give(mira(), "Broken", note="arm"), "Broken", note="sword"), "Broken", note="Arm")
    assert names(character) == ["Broken", "Broken"]


def test_the_exhausted_condition_and_the_exhausted_box_are_different_things():
    both = mira("Exhausted", "Exhausted")
    assert mira("", "Exhausted").marks == {}
    assert names(track.clear(both, Box.EXHAUSTED).character) == ["Exhausted"]
    assert conditions.remove(both, held(both, "Exhausted")).character.marked(Box.EXHAUSTED)


def test_the_story_can_impose_any_condition_until_it_is_cleared():
    [made_up] = give(mira(), "Cursed", penalty=(Approach.GUILE, Approach.FORCE), track=6).conditions
    assert (made_up.tier, made_up.track.length) == (Tier.LASTING, 6)


@pytest.mark.parametrize("clear", [conditions.remove, lambda character, wound: conditions.tick(character, wound, 2)])
def test_a_box_clears_with_its_condition(clear):
    character = mira("Wounded")
    cleared = clear(character, held(character, "Wound")).character
    assert (cleared.marks, cleared.conditions, cleared.questions) == ({}, (), ())


@pytest.mark.parametrize(
    ("name", "terms", "error"),
    [
        pytest.param("Wound", Terms(track=13), LimitError, id="a track is at most 12"),
        pytest.param("Wound", Terms(track=0), LimitError, id="a Wound keeps its track"),
        pytest.param("Wound", Terms(tier=Tier.MINOR), RuleError, id="a Wound has no tier"),
        pytest.param("Wound", Terms(lasts=Lasts.SCENE), RuleError, id="a Wound has no duration"),
        pytest.param("Restrained", Terms(tier=Tier.MINOR), RuleError, id="Restrained stays Major"),
        pytest.param("Permanent mark", Terms(track=2), RuleError, id="a permanent mark is only a description"),
        pytest.param("Winded", Terms(lasts=Lasts.TURNS), InputError, id="turns need a number"),
        pytest.param("Winded", Terms(lasts=Lasts.SCENE, turns=2), InputError, id="two durations at once"),
    ],
)
def test_terms_that_a_condition_cannot_have(name, terms, error):
    character = mira("Wounded Maimed", "Restrained", "Winded")
    with pytest.raises(error):
        conditions.edit(character, held(character, name), terms, RULES)


def test_the_limit_refuses_a_41st_condition_but_never_harm():
    character = mira("F4 Exhausted", *(f"Curse {number}" for number in range(40)))
    with pytest.raises(LimitError, match="40"):
        give(character, "Winded")
    assert "Wound" in names(track.take_harm(character, Side.PHYSICAL, 1, RULES).character)


def test_a_lost_conditions_id_is_never_given_to_another():
    bleeding = mira("", "Bleeding")
    [old] = bleeding.conditions
    [new] = give(conditions.remove(bleeding, old).character, "Shaken").conditions
    assert new.id != old.id
