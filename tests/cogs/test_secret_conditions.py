"""Conditions that only the GM knows of, or the GM and one player."""

import re

import pytest

from tests.evening import choices, copy_of, held, on_screen, readable
from tests.sheets import asks
from tests.simulated import told

MIRA = {"character": "Mira"}
HEXED = MIRA | {"name": "Hexed"}
either = pytest.mark.parametrize("secret", ["gm", "player"])


async def pool(person, **options):
    return re.search(r"\dd\dt", (await person("roll", approach="finesse", **options)).text)[0]


async def take_a_turn(player):
    await player("turn start")
    return await player("turn end")


async def test_a_secret_for_the_gm_changes_nothing_that_its_player_reads(table):
    before = await readable(table.ana, "Mira")
    assert (await table.gm("gm condition add", **HEXED, secret="gm")).is_private
    assert await readable(table.ana, "Mira") == before
    for seen in (await table.gm("gm screen"), await table.gm("sheet", **MIRA, private=True)):
        assert re.search("Hexed.*secret", seen.text)


async def test_a_shared_secret_comes_once_with_its_players_next_action_and_the_gm_sees_when(table):
    await table.gm("gm condition add", **HEXED, secret="player")
    assert "told" in await table.gm("gm screen")
    assert "Hexed" not in await readable(table.ben, "Mira")
    rolled = await table.ana("roll", approach="force")
    assert ("Hexed" in rolled, "Hexed" in rolled.public) == (True, False)
    assert "told" not in await table.gm("gm screen")
    assert "Hexed" not in await table.ana("party")
    assert "Hexed" in await table.ana("sheet", private=True)
    assert "Hexed" not in table.shown_to(table.ben).everything


@either
async def test_a_secret_costs_a_player_no_dice_until_it_is_revealed(table, secret):
    added = await table.gm("gm condition add", **HEXED, penalty="finesse", secret=secret)
    assert await pool(table.ana) == "3d0t"
    await table.gm.press(added, "Reveal")
    assert await pool(table.ana) == "2d0t"


async def test_a_secret_costs_an_npc_as_usual_and_is_not_named(table):
    await table.gm("gm npc", name="Ogre", finesse=3)
    await table.gm("gm condition add", character="Ogre", name="Hexed", penalty="finesse", secret="gm")
    assert await pool(table.gm, character="Ogre") == "2d0t"
    assert "Hexed" not in table.shown_to(table.ana).everything + await readable(table.ana, "Ogre")


async def test_a_secret_counts_turns_and_runs_out_unannounced(table):
    await table.gm("gm condition add", **HEXED, turns=1, secret="gm")
    await take_a_turn(table.ana)
    assert await held(table, "Mira") == []
    assert "Hexed" not in table.shown_to(table.ana).everything + await readable(table.ana, "Mira")


async def test_a_secret_minor_clears_with_the_scene(table):
    await table.gm("gm condition add", **MIRA, name="Winded", secret="gm")
    ended = await table.gm("gm scene end")
    assert ("Winded" in ended, "Winded" in ended.public.everything, await held(table, "Mira")) == (True, False, [])


async def test_a_secrets_reminder_comes_with_the_gms_next_action_and_waits_in_pending(table):
    await table.gm("gm condition add", **HEXED, tier="minor", remind_after=1, secret="gm")
    await take_a_turn(table.ana)
    assert "Keep" in (await table.gm("clock add", name="Alarm", size=4)).labels
    assert "Waiting (2)" in (await table.gm("gm screen")).labels  # The next turn waits too.
    assert "Hexed" in await table.gm("pending")
    assert "Hexed" not in table.shown_to(table.ana).everything + await readable(table.ana, "Mira")


async def test_a_rest_ticks_a_secrets_track_unannounced(table):
    await table.gm("gm condition add", **HEXED, track=3, secret="gm")
    await table.gm("gm harm", **MIRA, type="fog")
    await table.ana.press(await table.gm("gm downtime"), "Rest")
    assert (await table.character("Mira")).conditions[0].track.ticks == 1
    assert "Hexed" not in table.shown_to(table.ana).everything


async def test_a_secret_is_no_bar_to_an_open_one_and_revealing_makes_them_one(table):
    added = await table.gm("gm condition add", **MIRA, name="Winded", secret="gm")
    assert "New" in (await table.ana("condition", name="Winded")).public
    assert await held(table, "Mira") == ["Winded", "Winded"]
    await table.gm.press(added, "Reveal")
    assert [each.is_secret for each in (await table.character("Mira")).conditions] == [False]


@pytest.mark.parametrize(("verb", "name"), [("add", "Restrained"), ("edit", "Restrained"), ("edit", "Wound")])
async def test_restrained_and_what_comes_with_a_box_cannot_be_secret(table, verb, name):
    await table.gm("gm harm", **MIRA, type="physical", amount=6, wound="cut", approach="force")
    if verb == "edit":
        await table.gm("gm restrain", **MIRA)
    assert (await table.gm(f"gm condition {verb}", **MIRA, name=name, secret="gm")).refuses("secret")
    assert not any(each.is_secret for each in (await table.character("Mira")).conditions)


async def test_giving_changing_or_revealing_a_secret_ends_no_freeze(table):
    await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze")
    await table.gm("gm condition add", **HEXED, tier="minor", secret="gm")
    await table.gm("gm condition upgrade", **HEXED)
    await table.gm("gm condition edit", **HEXED, secret="no")
    assert asks(await table.character("Mira")) == ["freeze"]


async def test_a_revealed_secret_is_told_as_a_new_condition_is(table):
    await table.gm("gm condition add", **MIRA, name="Dazed", note="a blow", secret="gm")
    sheet = await table.gm("sheet", **MIRA, private=True)
    revealed = told(await table.gm.press(sheet, "Reveal Dazed")).public
    as_new = await table.gm("gm condition add", character="Tobin", name="Dazed", note="a blow")
    assert revealed.text == as_new.public.text.replace("Tobin", "Mira")
    assert "Reveal Dazed" not in sheet.labels


async def test_making_an_open_condition_secret_is_silent(table):
    await table.gm("gm condition add", **HEXED)
    assert (await table.gm("gm condition edit", **HEXED, secret="gm")).is_private
    assert "Hexed" not in await table.ana("sheet")


@pytest.mark.parametrize(("radio", "knows"), [({}, False), ({"secret": "gm"}, False), ({"secret": "player"}, True)])
async def test_the_screen_gives_a_secret_as_its_radio_group_says_and_reveals_it(table, radio, knows):
    mira = str((await table.character("Mira")).id)
    assert (await on_screen(table.gm, "Secret condition", who=mira, name="Hexed", **radio)).is_private
    assert ("Hexed" in await readable(table.ana, "Mira"), "Hexed" in await readable(table.ben)) == (knows, False)
    form = await table.gm.press(await table.gm("gm screen"), "Reveal")
    assert "Hexed" in (await table.gm.fill(form, who=choices(form, "who")["Mira: Hexed"])).public


async def test_a_secret_and_its_revealing_are_undone_and_redone(table):
    await table.gm("gm condition add", **HEXED, secret="gm")
    undone = await table.gm("undo")
    assert await held(table, "Mira") == []
    await table.gm.press(undone, "Redo")
    assert "Hexed" not in table.shown_to(table.ana).everything
    await table.gm("gm condition edit", **HEXED, secret="no")
    undone = await table.gm("undo")
    assert "Hexed" not in await table.ana("sheet")
    await table.gm.press(undone, "Redo")
    assert "Hexed" in await table.ana("sheet")


@either
async def test_a_secret_is_exported_for_whoever_may_see_it(table, secret):
    await table.gm("gm condition add", **HEXED, secret=secret)
    own = await (await table.ana("character export")).json()
    assert [each["secret"] for each in own["conditions"]] == ["player"] * (secret == "player")
    assert [each.secret for each in (await (await copy_of(table)).character("Mira")).conditions] == [secret]


async def test_a_shared_secret_follows_its_character_to_a_new_player(table):
    await table.gm("gm condition add", **HEXED, secret="player")
    await table.ana("party")
    await table.gm("gm assign", **MIRA, player=table.ben.actor)
    assert "Hexed" in await table.ben("party")
    assert "Hexed" not in await table.ana("sheet", **MIRA, private=True)


async def test_an_npc_whom_all_see_is_not_let_rest_for_a_secret_alone(table):
    await table.gm("gm npc", name="Guard")
    await table.gm("gm condition add", character="Guard", name="Hexed", track=3, secret="gm")
    await table.gm("gm downtime", character="Guard")
    assert (await table.gm("rest", character="Guard")).refuses("clear nothing")


async def test_a_later_secret_does_not_take_away_the_offer_to_undo_an_earlier_action(table):
    await table.ana("condition", name="Winded")
    await table.gm("gm condition add", **HEXED, secret="gm")
    await table.ana("roll", approach="force")
    offered = await table.ana("undo")
    assert offered.labels == ["Undo: Mira: Winded"]
    assert "Undone: Mira: Winded" in told(await table.ana.press(offered, "Undo"))
