"""A table with the Harm track off."""

import pytest

from bot.engine.rules import TRACK_IS_OFF
from bot.text import topics
from bot.ui import reference
from tests.laws.controls import fields
from tests.laws.no_track import check_silent, words_on


async def switch(table, value):
    return await table.gm("campaign rules", ruling="harm_track", value=value)


@pytest.fixture
async def plain(table):
    await switch(table, 0)
    return table


@pytest.mark.parametrize("game", [0, 1])
async def test_start_here_asks_which_game_and_join_asks_only_what_it_needs(simulation, game):
    server = await simulation.add_server()
    form = await server.gm.press(await server.gm("help"), "Start here")
    await server.gm.fill(form, channel=[server.channel], game=str(game))
    assert (await server.stored()).rules.has_track == game
    assert ("physical" in fields(await server.ana.press(server.shown_to(server.ana), "Join"))) == game


async def test_no_topic_of_help_or_rules_speaks_of_the_track(plain):
    rules = (await plain.stored()).rules
    commands = [each for each in plain.env.bot.tree.walk_commands() if hasattr(each, "parameters")]
    for command, known in {"help": reference.help_topics(commands, rules), "rules": topics.index(rules)}.items():
        assert len(known) > 20
        for seen in [await plain.gm(command), await plain.ana(command)]:
            check_silent(seen.everything)
        for topic in known:
            check_silent((await plain.gm(command, topic=topic)).everything)


async def test_what_needs_the_track_says_how_to_turn_it_on(plain):
    mira = {"character": "Mira"}
    for command, options in [
        ("roll", mira | {"approach": "force"}),
        ("breakfree", mira | {"approach": "force"}),
        ("dice", {"pool": "3d2t"}),
        ("odds", {"pool": "3d2t"}),
        ("gm mark", mira | {"box": "fog"}),
        ("recover", mira | {"box": "exhausted"}),
        ("character edit", mira | {"force": 3}),
        ("gm condition add", mira | {"name": "Soaked", "penalty": "force"}),
        *((command, mira) for command in ("gm panic", "gm chase")),
        ("help", {"topic": "gm chase"}),
    ]:
        await plain.gm("gm restrain", **mira, level=1)
        assert (await plain.gm(command, **options)).refuses(TRACK_IS_OFF), command


@pytest.mark.parametrize("command", ["harm", "gm harm", "gm heal"])
async def test_harm_and_healing_point_to_conditions(plain, command):
    options = {"box": "all"} if command == "gm heal" else {"type": "physical"}
    assert (await plain.gm(command, character="Mira", **options)).refuses("Use a condition instead")


async def test_a_sheet_that_was_posted_before_the_switch_opens_no_form_for_harm(table):
    sheet = await table.ana("sheet")
    await switch(table, 0)
    assert TRACK_IS_OFF in await table.ana.press(sheet, "Harm")


async def test_harm_is_for_extras_and_its_form_asks_no_type(plain):
    await plain.gm("gm npc", name="Rat", boxes=2)
    form = await plain.gm.press(await plain.gm("gm screen"), "Harm")
    assert "type" not in fields(form)
    assert [word for word in words_on(fields(form)["who"]) if "Mira" in word] == []
    assert "Rat takes 1 harm" in await plain.gm.fill(form, who=fields(form)["who"]["options"][0]["value"], amount="1")


async def test_a_veiled_npc_with_no_boxes_has_no_word_for_how_hurt_it_is(table):
    await table.gm("gm npc", name="Ogre", veiled=True)
    await table.gm("gm harm", character="Ogre", type="physical", amount=2)
    assert "hurt" in await table.ana("party")
    await switch(table, 0)
    assert "hurt" not in await table.ana("party")


async def test_breaking_free_takes_the_impact_that_was_rolled_at_the_table(plain):
    await plain.gm("gm restrain", character="Mira", level=1)
    form = await plain.ana("breakfree")
    assert not {"approach", "threat"} & fields(form).keys()
    assert "Restrained clears" in await plain.ana.fill(form, impact="9")


async def test_the_gm_ticks_a_project_track(plain):
    await plain.gm("gm condition add", character="Mira", name="Injured", track=4)
    assert "1/4" in await plain.gm("gm condition tick", character="Mira", name="Injured")


async def test_what_was_open_lapses_by_name_and_undo_brings_it_back(table):
    await table.gm("gm downtime")
    for command in ("chase", "panic", "call"):
        await table.gm(f"gm {command}", character="Tobin")
    before = dict(await table.characters())
    off = await switch(table, 0)
    for words in ("The Chase ends", "Fight, Flight or Freeze", "The call for a roll"):
        assert words in off
    for _ in range(5):
        await table.env.advance_time(3)
    assert table.shown_to(table.ben).public.labels == ["Something else", "Done"]
    assert "Nothing is waiting" in await table.ben("pending")
    undone = await table.gm("undo")
    assert dict(await table.characters()) == before
    await table.gm.press(undone, "Redo")
    assert not (await table.stored()).rules.has_track


async def test_no_mark_or_rating_shows_or_can_be_lost_while_the_track_is_off(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=6, wound="torn arm", approach="force")
    before = await table.character("Mira")
    await switch(table, 0)
    for command in ("sheet", "party", "recap"):
        check_silent((seen := await table.ana(command)).everything)
        assert "torn arm" not in seen
    assert (await table.gm("gm condition remove", character="Mira", name="Wound")).refuses("No condition")
    assert (await table.gm("gm condition remove", character="Mira", name="torn")).refuses("They have none.")
    await switch(table, 1)
    after = await table.character("Mira")
    assert (after.marks, after.ratings, after.conditions) == (before.marks, before.ratings, before.conditions)
    assert "torn arm" in await table.ana("sheet")


async def test_harm_from_before_the_switch_is_not_undone_out_of_sight(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=1)
    await switch(table, 0)
    assert (await table.gm("undo", character="Mira")).refuses(TRACK_IS_OFF)


async def test_an_export_carries_the_ruling_and_the_marks_that_are_out_of_sight(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=2)
    await switch(table, 0)
    mira, there = await table.character("Mira"), await table.simulation.add_server("Elsewhere")
    await there.gm("campaign import", file=("all.json", await (await table.gm("campaign export")).file()))
    arrived = await there.character("Mira")
    assert not (await there.stored()).rules.has_track
    assert (arrived.marks, arrived.ratings) == (mira.marks, mira.ratings) != ({}, {})


async def test_a_character_who_is_imported_in_a_panic_keeps_their_marks_and_is_asked_nothing(plain):
    there = await plain.simulation.add_server("Elsewhere")
    await there.ana("character create", name="Vesna")
    await there.gm("gm harm", character="Vesna", type="mental", amount=5)
    sent = await there.character("Vesna")
    await plain.ana("character import", file=("vesna.json", await (await there.ana("character export")).file()))
    arrived = await plain.character("Vesna")
    assert sent.questions
    assert (arrived.marks, arrived.questions) == (sent.marks, ())


async def test_a_roll_is_a_sum_and_adds_up_each_sides_conditions_apart(plain):
    await plain.gm("gm condition add", character="Mira", name="Winded, Shaken, Injured")
    await plain.gm("gm condition add", character="Mira", name="Poisoned", secret="gm")
    plain.simulation.dice.load(4, 4, 1, 1)
    either, physical = await plain.ana("dice", pool="4d6"), await plain.ana("dice", pool="4d6", side="physical")
    assert either.text.startswith("Total 10\nMira · 4d6\nWinded · Shaken · Injured\n")
    assert "Physical: +1 Effort, -1 Impact\nMental: +1 Effort\n" in either
    assert "\nWinded · Injured · +1 Effort, -1 Impact in all\n" in physical


@pytest.mark.parametrize("command", ["sheet", "turn start"])
async def test_roll_on_a_card_asks_for_the_dice_and_the_side_and_remembers_the_last(plain, command):
    card = await plain.ana(command)
    assert "Mira · 2d8+1" in await plain.ana.fill(await plain.ana.press(card, "Roll"), dice="2d8 + 1", side="mental")
    asked = fields(await plain.ana.press(card, "Roll"))
    assert asked["dice"]["value"] == "2d8+1"
    assert [each["value"] for each in asked["side"]["options"] if each.get("default")] == ["mental"]
