"""A public message tells what happened to the characters, and its words are true."""

import re

import pytest

from tests.evening import GOOD, clash, mob, on_screen, settled, volley
from tests.simulated import told

MIRA = {"character": "Mira"}


@pytest.mark.parametrize(
    ("choice", "words"), [("Fight", "Panic strikes. Mira fights."), ("Flight", "Panic strikes. Mira flees.")]
)
async def test_a_panic_is_told_as_what_the_character_does(table, choice, words):
    card = await table.gm("gm panic", **MIRA)
    await table.ana.press(card, choice)
    assert words in card


async def test_a_closed_call_keeps_its_note(table):
    call = await table.gm("gm call", character="party", approach="finesse", note="Slip past the watch")
    for player in (table.ana, table.ben):
        await player.press(call, "Roll")
    assert (call.text.splitlines()[0], call.labels) == ("*“Slip past the watch”*", [])


async def test_a_question_that_was_undone_leaves_no_card(table):
    await table.gm("gm panic", **MIRA)
    await table.gm("undo")
    await settled(table)
    assert "Undone" in table.shown_to(table.ana).public[-1]
    assert "Tobin joins" in table.shown_to(table.ana).public[-2]


async def test_a_resistance_that_fails_is_told_as_the_harm_that_was_taken(table):
    card = await volley(table, "Tobin")
    table.simulation.dice.load(1)
    await table.ben.press(card, "Resist: Finesse")
    assert "Botched: Tobin takes all 2" in table.shown_to(table.ben)


async def test_a_group_says_how_many_stand_and_who_is_down(table):
    await mob(table.gm)
    await table.gm("gm harm", character="Cultist 4", type="physical", amount=2)
    party = await table.ana("party")
    assert ("4 of 5 standing" in party, "Cultist 4 is down" in party) == (True, True)


async def test_a_scenes_heading_stays_when_it_ends(table):
    card = await table.gm("gm scene start", name="The docks")
    await table.gm("gm scene end")
    await settled(table)
    assert (card.text, card.labels) == ("The docks · Mira, Tobin", [])


async def test_one_undo_is_one_sentence_and_the_state_that_is_back(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=2)
    await table.gm("gm harm", **MIRA, type="physical", note="the fall")
    assert (await table.gm("undo")).text == "Undone: Mira takes 1 Physical harm\nMira is back at Fatigue 2."


async def test_an_undo_that_unmarks_a_box_says_no_longer(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=5)
    assert "Mira is back at Fatigue 0, Fog 0, and no longer Exhausted." in await table.gm("undo")
    await table.gm("gm mark", **MIRA, box="exhausted")
    assert (await table.gm("undo")).text.endswith("\nMira is no longer Exhausted.")


async def test_an_undo_that_unmarks_two_boxes_says_that_neither_is_marked(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=6)
    assert "no longer Exhausted or Wounded." in await table.gm("undo")


@pytest.mark.parametrize(
    ("command", "options", "words"),
    [
        ("gm panic", {}, "The choice of Fight, Flight or Freeze is dropped."),
        ("gm call", {"approach": "finesse"}, "The call for a roll (Finesse) is dropped."),
        ("gm harm", {"type": "stress", "amount": 2}, "2 Stress is dropped before it is placed."),
        ("gm harm", {"type": "mental", "resistible": True}, "1 Mental harm is dropped before it is resisted or taken."),
        ("gm harm", {"type": "physical", "amount": 6}, "The Wound needs no description now."),
    ],
)
async def test_a_question_that_goes_unanswered_is_told_as_the_characters_news(table, command, options, words):
    await table.gm(command, **MIRA, **options)
    reply = await table.gm("undo")
    assert (words in reply, "waiting" in reply) == (True, False)


async def back(person):
    """Undo, and give what is said of the state, without the title that names the action."""
    return (await person("undo")).text.partition("\n")[2]


async def test_undo_of_tighten_gives_the_level_that_is_back(table):
    await table.gm.press(await table.gm("gm restrain", **MIRA), "Tighten")
    said = await back(table.gm)
    assert ("Controlled" in said, "Bound" in said) == (True, False)


async def test_undo_of_an_edit_gives_the_note_that_is_back(table):
    await table.gm("gm condition add", **MIRA, name="Cursed", note="by the well")
    await table.gm("gm condition edit", **MIRA, name="Cursed", note="by the priest")
    assert (await back(table.gm)).startswith("Mira is back at Cursed (by the well")


async def test_undo_of_a_break_free_gives_the_hold_that_is_back(table):
    await table.gm("gm restrain", **MIRA, level=2)
    await table.ana("breakfree", impact=3)
    said = await back(table.ana)
    assert ("Bound" in said, "Controlled" in said) == (True, False)


async def test_undo_of_a_rest_gives_the_marks_and_the_track_that_are_back(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=6, wound="a cut", approach="force")
    await table.ana.press(await table.gm("gm downtime"), "Rest")
    said = await back(table.ana)
    assert [words in said for words in ("Fatigue 4", "0/2", "2 Downtime actions left", "1/2")] == [
        True,
        True,
        True,
        False,
    ]


async def test_undo_of_clear_away_counts_them_all(cult):
    await on_screen(cult.gm, "Clear away", which="all")
    assert "3 extras cleared away" in await cult.gm("undo")


async def test_two_conditions_that_worsen_at_once_are_both_in_the_headline(table):
    await table.gm("gm condition add", **MIRA, name="Winded, Shaken")
    reply = await table.gm("gm condition add", **MIRA, name="Winded, Shaken", tier="major")
    assert re.search("Winded.*Shaken", reply.text.splitlines()[0])


async def test_a_minor_that_is_made_major_is_no_minor_disadvantage(table):
    reply = await table.gm("gm condition add", **MIRA, name="Distracted", tier="major")
    for seen in (reply, await table.ana("sheet"), await table.ana("roll", approach="intuition")):
        assert "minor disadvantage" not in seen.text.lower()
    assert "major disadvantage" in reply.text.lower()


async def test_an_offer_that_is_changed_to_no_harm_says_that_none_was_given(cult):
    roll = await clash(cult.ana, GOOD)
    await cult.gm.fill(await cult.gm.press(roll, "Change"), deals_amount="0")
    assert ("no harm" in roll.text.lower(), "applied" in roll, "Cultist 2 takes" in roll) == (True, False, False)


async def test_describe_requires_all_that_closes_it(table):
    asked = await table.gm("gm harm", **MIRA, type="physical", amount=6)
    form = await table.gm.press(asked, "Describe")
    fields = {row["component"]["custom_id"]: row["component"] for row in form.result.modal["components"]}
    assert [fields[name].get("required", True) for name in ("note", "approach")] == [True, True]
    await table.gm.fill(form, note="a cut", approach="none")
    assert (await table.character("Mira")).questions == ()


async def test_the_condition_form_left_empty_asks_for_one(table):
    reply = await on_screen(table.gm, "Condition", who=str((await table.character("Mira")).id))
    assert ("Pick a condition" in reply, "not both" in reply) == (True, False)


async def test_anothers_redo_is_for_that_player_or_a_gm(table):
    await table.ana("harm", type="physical")
    refusal = told(await table.ben.press(await table.ana("undo"), "Redo"))
    assert refusal.refuses("or a GM")
