"""Veiled NPCs, and revealing and hiding an NPC."""

import re

import pytest

from tests.evening import (
    GOOD,
    choices,
    copy_of,
    on_screen,
    put_up_the_board,
    readable,
    reveal_first,
    reveal_form,
    settled,
)

OGRE = {"character": "Ogre"}
NUMBERS = re.compile(r"Fatigue|Fog|Exhausted|Wound|Boxes|Ratings|Force 4|Dice|\dd\b")


async def look(table):
    return re.search("unhurt|badly hurt|hurt|down", (await table.ana("sheet", **OGRE)).text.lower())[0]


async def all_that_ana_knows(table):
    await settled(table)
    views = [await table.ana(command, **OGRE) for command in ("sheet", "history")] + [await table.ana("recap")]
    return " ".join(each.everything for each in (table.shown_to(table.ana), *views))


@pytest.fixture
async def prepared(table):
    """A hidden Ogre with one of each thing that can be prepared."""
    await table.gm("gm npc", name="Ogre", force=4, hidden=True, notes="bribable")
    await table.gm("gm condition add", **OGRE, name="Limping")
    await table.gm("gm condition add", **OGRE, name="Hexed", secret="gm")
    await table.gm("gm restrain", **OGRE)
    await table.gm("clock add", **OGRE, name="Hunger", size=4)
    await table.gm("clock add", **OGRE, name="Treason", size=4, hidden=True)
    return table


def learned(text):
    return [word for word in ("bribable", "Limping", "Hexed", "Restrained", "Hunger", "Treason") if word in text]


@pytest.mark.parametrize(
    ("boxes", "harm", "word"),
    [(5, 0, "unhurt"), (5, 2, "hurt"), (5, 3, "badly hurt"), (4, 2, "badly hurt"), (5, 5, "down"), (0, 0, "unhurt")],
)
async def test_one_word_says_how_hurt_it_is(table, boxes, harm, word):
    await table.gm("gm npc", name="Ogre", boxes=boxes, veiled=True)
    if harm:
        assert f"{harm} Physical harm" in (await table.gm("gm harm", **OGRE, type="physical", amount=harm)).public
    assert await look(table) == word
    assert NUMBERS.findall(await all_that_ana_knows(table)) == []


async def test_the_whole_track_is_badly_hurt_only_past_fatigue_and_fog(table):
    await table.gm("gm npc", name="Ogre", veiled=True)
    await table.gm("gm harm", **OGRE, type="physical", amount=4)
    await table.gm("gm harm", **OGRE, type="fog")
    assert await look(table) == "hurt"
    await table.gm("gm mark", **OGRE, box="exhausted")
    assert await look(table) == "badly hurt"
    await table.gm("gm harm", **OGRE, type="physical")
    assert NUMBERS.findall((await all_that_ana_knows(table)).replace("1 Fog", "")) == []


async def test_the_table_gets_a_rolls_result_and_the_gm_its_dice(table):
    await table.gm("gm npc", name="Ogre", finesse=3, veiled=True)
    table.simulation.dice.load(*GOOD)
    rolled = await table.gm("roll", **OGRE, approach="finesse")
    assert ("Good" in rolled.public, "Dice 6, 1, 1" in rolled) == (True, True)
    assert NUMBERS.findall(await all_that_ana_knows(table)) == []


async def test_revealing_leaves_notes_secret_conditions_and_hidden_clocks(prepared):
    revealed = await prepared.gm("gm reveal", **OGRE)
    assert learned(revealed[0].text) == ["Limping", "Restrained", "Hunger"]
    assert revealed[0].is_private
    assert learned(await all_that_ana_knows(prepared)) == ["Limping", "Restrained", "Hunger"]


async def test_veiling_a_hidden_npc_keeps_back_all_but_restrained_even_once_it_is_unveiled(prepared):
    await prepared.gm("gm reveal", **OGRE, veiled=True)
    assert NUMBERS.findall(await all_that_ana_knows(prepared)) == []
    await prepared.gm("gm reveal", **OGRE)
    assert "Force 4" in await prepared.ana("sheet", **OGRE)
    assert learned(await all_that_ana_knows(prepared)) == ["Restrained"]


async def test_the_screen_makes_a_foe_who_comes_out_veiled_and_hides_it_again(table):
    await on_screen(table.gm, "Foes", name="Ogre", ratings="4 1 1 1 1 1", hidden="both")
    form = await table.gm.press(await table.gm("gm screen"), "Reveal")
    assert "state of health" in str(form.result.modal["components"][0])
    [ogre] = choices(form, "who").values()
    await table.gm.fill(form, who=ogre)
    assert await look(table) == "unhurt"
    await on_screen(table.gm, "Hide", who=str((await table.character("Ogre")).id))
    assert (await table.ana("sheet", **OGRE)).refuses("No character")
    form = await reveal_form(table.gm)
    await table.gm.fill(form, who=next(iter(choices(form, "who").values())), veiled="no")
    assert "Force 4" in await table.ana("sheet", **OGRE)


async def test_hiding_takes_an_npc_off_the_board_and_is_undone_and_redone(table):
    await table.gm("gm npc", name="Ogre")
    board = await put_up_the_board(table)
    assert "Ogre" in board
    assert (await table.gm("gm hide", **OGRE)).is_private
    await settled(table)
    assert "Ogre" not in board.text + await readable(table.ana)
    undone = await table.gm("undo")
    assert "Ogre" in await table.ana("party")
    await table.gm.press(undone, "Redo")
    assert "Ogre" not in await table.ana("party")


async def test_unveiling_is_undone_and_redone(table):
    await table.gm("gm npc", name="Ogre", force=4, veiled=True)
    await table.gm("gm reveal", **OGRE)
    undone = await table.gm("undo")
    assert await look(table) == "unhurt"
    await table.gm.press(undone, "Redo")
    assert "Force 4" in await table.ana("sheet", **OGRE)


async def test_a_players_character_cannot_be_hidden(table):
    assert (await table.gm("gm hide", character="Mira")).refuses("player character")


async def test_a_veil_and_what_is_behind_it_travel_in_a_file(prepared):
    await prepared.gm("gm reveal", **OGRE, veiled=True)
    other = await copy_of(prepared)
    assert (await look(other), learned(await all_that_ana_knows(other))) == ("unhurt", ["Restrained"])
    assert len(learned((await other.gm("sheet", **OGRE, private=True)).text)) == 6


async def test_a_late_reveal_form_does_not_unveil_a_foe_that_was_revealed_meanwhile(table):
    await table.gm("gm npc", name="Ogre", hidden=True, veiled=True, force=5)
    late = await reveal_form(table.gm)
    assert "Ogre" in (await reveal_first(table.gm, await reveal_form(table.gm))).public
    assert (await reveal_first(table.gm, late)).refuses("changed while the form was open")
    assert (await table.character("Ogre")).veiled
    assert "Force 5" in (await reveal_first(table.gm, await reveal_form(table.gm))).public


async def test_reveal_offers_an_npcs_clock_only_once_the_table_knows_the_npc(table):
    await table.gm("gm npc", name="Ogre", hidden=True, veiled=True)
    await table.gm("clock add", name="Rage", size=4, character="Ogre", hidden=True)
    form = await reveal_form(table.gm)
    assert "Rage" not in str(choices(form, "who"))
    await reveal_first(table.gm, form)
    form = await reveal_form(table.gm)
    [clock] = [value for label, value in choices(form, "who").items() if "Rage" in label]
    assert "Rage" in (await table.gm.fill(form, who=clock)).public


async def test_a_redo_says_once_how_hurt_a_veiled_foe_is(table):
    await table.gm("gm npc", name="Ogre", veiled=True)
    await table.gm("gm harm", character="Ogre", type="physical", amount=6)
    redone = await table.gm.press(await table.gm("undo"), "Redo")
    assert redone.public[-1].text.count("badly hurt") == 1


async def test_a_reveal_tells_only_the_gm_that_a_condition_has_joined_a_secret_of_its_name(table):
    await table.gm("gm npc", name="Wight", hidden=True)
    await table.gm("gm condition add", character="Wight", name="Cursed", note="by the well")
    await table.gm("gm condition add", character="Wight", name="Cursed", note="by the priest", secret="gm")
    reply = await table.gm("gm reveal", character="Wight", veiled=True)
    assert "Cursed (by the priest; by the well)" in reply
    assert ("Cursed" in table.shown_to(table.ana), "Cursed" in await table.ana("history")) == (False, False)
