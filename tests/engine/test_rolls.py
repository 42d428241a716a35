import pytest

from bot.engine import conditions, panic, resisting, rolls, scenes, track
from bot.engine import events as ev
from bot.engine.errors import LimitError, RuleError
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Ask, Box, Harm, Response, Result, Side
from tests.sheets import RULES, LoadedDice, asks, give, held, mira, parse_marks

CLASH, CHASE, REACTION = (Attempt(action) for action in (Action.CLASH, Action.CHASE, Action.REACTION))


def pool(character, approach, attempt=Attempt()):  # noqa: B008
    return str(rolls.build_pool(character, Approach(approach), attempt, RULES).pool)


def roll(character, approach, attempt):
    return rolls.roll(character, Approach(approach), attempt, RULES, LoadedDice())


def choose(character, response):
    asked = panic.ask(character).character
    return panic.respond(asked, asked.questions[-1], Response(response)).character


def test_a_sides_threat_falls_on_its_three_approaches_and_no_others():
    assert [pool(mira("F4 Exhausted"), approach)[2:] for approach in Approach] == ["2t"] * 3 + ["0t"] * 3


def test_dice_are_rating_plus_bonus_less_one_for_each_penalty():
    character = give(give(mira(), "Cursed", penalty=(Approach.FINESSE,)), "Drunk", penalty=tuple(Approach))
    assert pool(character, "finesse", Attempt(bonus=2, threat=1)) == "3d1t"


def test_dice_never_fall_below_none():
    assert pool(mira(), "guile", Attempt(bonus=-5)) == "0d0t"


def test_a_pool_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="22d0t"):
        roll(mira(), "force", Attempt(bonus=20))


def test_fight_is_a_clash_with_the_worst_physical_approach_at_one_more_threat():
    outcome = roll(choose(mira(), "fight"), "discipline", CLASH)
    assert (str(outcome.events[0].throw.pool), outcome.character.questions) == ("1d1t", ())


def test_until_fight_is_rolled_another_clash_is_refused_with_the_right_approach_named():
    with pytest.raises(RuleError, match="Discipline"):
        roll(choose(mira(), "fight"), "force", CLASH)


def test_on_a_tie_fight_lets_the_player_pick():
    assert panic.worst_physical(mira(force=1)) == [Approach.FORCE, Approach.DISCIPLINE]


@pytest.mark.parametrize("response", Response)
def test_other_rolls_leave_a_waiting_response_alone(response):
    outcome = roll(choose(mira(), response), "discipline", Attempt())
    assert (str(outcome.events[0].throw.pool), asks(outcome.character)) == ("1d0t", [response])


def test_flight_adds_threat_to_the_next_chase_roll_and_is_used_up():
    outcome = roll(choose(mira(), "flight"), "finesse", CHASE)
    assert (str(outcome.events[0].throw.pool), pool(outcome.character, "finesse", CHASE)) == ("3d1t", "3d0t")


def test_freeze_refuses_a_reaction():
    with pytest.raises(RuleError, match="no Reaction"):
        roll(choose(mira(), "freeze"), "force", REACTION)


def test_a_roll_that_the_gm_calls_for_is_botched_with_no_dice_and_ends_freeze():
    dice = LoadedDice()
    outcome = rolls.called_roll(choose(mira(), "freeze"), Approach.FORCE, REACTION, RULES, dice)
    assert (outcome.events[0].result, dice.thrown, outcome.character.questions) == (Result.BOTCHED, 0, ())


def test_a_frozen_character_cannot_resist_and_the_harm_ends_freeze():
    character = resisting.offer(choose(mira(), "freeze"), Blow(Harm.PHYSICAL, 2), 0, RULES).character
    assert (character.marks, character.questions) == (parse_marks("F2"), ())


def test_a_response_that_is_already_waiting_does_not_stack():
    assert pool(choose(choose(mira(), "flight"), "flight"), "force", CHASE) == "2d1t"
    assert asks(choose(choose(mira(), "flight"), "flight")) == [Ask.FLIGHT]


def test_the_scenes_end_drops_unused_responses_but_not_the_question():
    character = panic.ask(choose(choose(mira(), "fight"), "freeze")).character
    assert asks(scenes.end_scene(character, RULES).character) == [Ask.PANIC]


def test_a_panic_answered_after_its_scene_has_no_effect_on_later_rolls():
    character = scenes.end_scene(panic.ask(mira()).character, RULES).character
    outcome = panic.respond(character, character.questions[0], Response.FIGHT)
    assert (outcome.character.questions, outcome.events) == ((), (ev.Responded(Response.FIGHT, late=True),))


def test_clearing_the_box_voids_its_question_and_no_other():
    character = track.take_harm(mira("G4"), Side.MENTAL, 2, RULES).character
    assert [q.box for q in track.clear(character, Box.PANICKED).character.questions] == [Box.UNSTABLE] * 2


@pytest.mark.parametrize(
    ("faces", "taken"),
    [
        pytest.param([6, 6, 1], 0, id="Perfect takes none"),
        pytest.param([6, 1, 1], 0, id="Good takes none"),
        pytest.param([4, 1, 1], 1, id="Messy takes one less"),
        pytest.param([1, 1, 1], 2, id="Botched takes all"),
        pytest.param([1, 1, 8], 3, id="Dire takes one more"),
    ],
)
def test_resisting_two_harm(faces, taken):
    attempt = Attempt(Action.REACTION, threat=1)
    outcome = resisting.resist(mira(), Blow(Harm.MENTAL, 2), Approach.FORCE, attempt, RULES, LoadedDice(*faces))
    assert outcome.character.marked(Box.FOG) == taken


def test_resistible_harm_marks_nothing_until_it_is_answered():
    character = resisting.offer(mira(), Blow(Harm.PHYSICAL, 2), 0, RULES).character
    assert (character.marks, asks(character)) == ({}, [Ask.RESIST])


@pytest.mark.parametrize(
    ("action", "meanings"),
    [
        (
            "clash",
            [
                "you take heavy harm",
                "you take harm",
                "both sides take light harm",
                "you deal harm",
                "you deal heavy harm",
            ],
        ),
        (
            "chase",
            [
                "they gain three ticks",
                "they gain two ticks",
                "one tick each",
                "you gain two ticks",
                "you gain three ticks",
            ],
        ),
        ("reaction", ["you take it all and more", "you take it all", "you take less", "you avoid it", "you avoid it"]),
        ("gambit", ["failure, made worse", "failure", "success at a price", "success", "success, and more"]),
    ],
)
def test_what_each_result_means(action, meanings):
    assert [RULES.meaning(result, Action(action)).meaning for result in Result] == meanings


PHYSICAL, MENTAL, EVERY = set(Side.PHYSICAL.approaches), set(Side.MENTAL.approaches), set(Approach)
SHOWN_ON = {
    "Distracted": {"intuition", "reaction"},
    "Exposed": {"clash", "reaction"},
    "Off-Balance": PHYSICAL,
    "Shaken": MENTAL,
    "Singed": {"reaction"},
    "Withdrawn": {"empathy", "guile", "clash"},
    "Winded": PHYSICAL,
    "Dissociated": MENTAL,
    "Injured": PHYSICAL,
} | dict.fromkeys(["Bleeding", "Blinded", "Broken", "Catatonic", "Exhausted", "Poisoned", "Restrained"], EVERY)


@pytest.mark.parametrize("name", [entry.name for entry in RULES.conditions])
def test_a_condition_is_a_reminder_on_exactly_its_rolls_and_changes_no_dice(name):
    character = mira("", name)
    for approach in Approach:
        for action in Action:
            [rolled] = roll(character, approach, Attempt(action)).events
            assert bool(rolled.reminders) == bool({approach, action} & SHOWN_ON[name])
            assert str(rolled.throw.pool) == pool(mira(), approach)


def test_a_catalogue_condition_changes_the_dice_where_the_gm_attaches_a_penalty():
    character = mira("", "Winded")
    terms = conditions.Terms(penalty=(Approach.FORCE,))
    assert pool(conditions.edit(character, held(character, "Winded"), terms, RULES).character, "force") == "1d0t"
