"""A reply says what happened, and its advice can be followed."""

import json

import pytest

from scripts import fill_docs
from tests.sheets import parse_marks
from tests.simulated import remember, told

MIRA = {"character": "Mira"}
COMMANDS = {command.qualified_name: command for command in fill_docs.commands()}


async def adopt(table, text):
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")


async def test_a_roll_to_break_free_has_one_verdict(table, simulation):
    await table.gm("gm restrain", **MIRA, level=3)
    simulation.dice.load(6, 1)
    reply = await table.ana("breakfree", approach="force")
    assert "success" not in reply
    assert reply.text.index("fails") < reply.text.index("Good")


async def test_a_full_side_is_not_offered_for_stress_and_the_headline_is_what_was_marked(table):
    fatigue = remember(await table.ana("harm", type="stress"), "Fatigue")
    await table.gm("gm mark", **MIRA, box="fatigue", amount=4)
    assert "Fatigue" not in (await table.ana("pending")).labels
    reply = await table.ana.press_as_it_was(fatigue)
    assert "as Fatigue" not in reply
    assert ("as Fog" in reply) == ((await table.character("Mira")).marks == parse_marks("F4 G1"))


async def test_a_scene_that_ends_for_one_says_for_whom(table):
    assert "The scene ends for Mira" in await table.gm("gm scene end", **MIRA)


async def test_a_scene_that_ends_in_a_turn_tells_each_thing_once(table):
    await table.gm("gm condition add", **MIRA, name="Bleeding")
    await table.gm("gm condition add", **MIRA, name="Winded", remind_after=1)
    await table.ana("turn start")
    reply = await table.gm("gm scene end")
    assert reply.text.count("Bleeding") == 1
    assert ("Winded clears" in reply, "still" in reply) == (True, False)


async def test_a_player_with_no_character_left_is_told_why_and_the_way_back(table):
    await table.ana("character retire")
    retired = await table.ana("sheet")
    assert (retired.refuses("Mira retired"), "/character use" in retired) == (True, True)
    await table.gm("gm assign", character="Tobin", player=table.ana.actor)
    assigned = await table.ben("roll", approach="force")
    assert (assigned.refuses("gave Tobin"), "/gm assign" in assigned) == (True, True)


async def test_the_advice_on_a_clash_of_names_in_an_import_works(table):
    file = ("c.json", json.dumps({"name": "Ice", "characters": [{"name": "Mira"}]}).encode())
    refusal = await table.gm("campaign import", file=file, into="This campaign")
    assert (refusal.refuses("/character edit"), "into:A new campaign" in refusal) == (True, True)
    await table.gm("character edit", **MIRA, name="Sable")
    assert "Mira is imported" in await table.gm("campaign import", file=file, into="This campaign")
    assert "Mira is imported" in await table.gm("campaign import", file=file, into="A new campaign")


async def test_rules_with_only_a_new_condition_say_where_to_put_it(table):
    block = '\n[[conditions]]\nname = "Soaked"\ntier = "minor"\n'
    assert (await table.gm("campaign rules", file=("r.toml", block.encode()))).refuses("/campaign rules")
    await adopt(table, (await (await table.gm("campaign rules")).file()).decode() + block)
    assert (await table.stored()).rules.entry("Soaked")


async def test_the_advice_on_an_undo_that_a_name_blocks_works(table):
    await table.ana("character edit", name="Sable")
    await table.ben("character create", name="Mira")
    refusal = await table.ana("undo")
    assert refusal.refuses("/character edit")
    await table.ben("character edit", name="Wren")
    await table.ana.press(refusal, "Try again")
    assert (await table.character("Mira")).player == table.ana.id


async def test_the_advice_on_an_undo_that_a_rating_blocks_works(table):
    await adopt(table, "[rulings]\nmax_rating = 8")
    await table.ana("character edit", force=7)
    refusal = await table.gm("undo")
    assert refusal.refuses("/undo character:Mira")
    await table.gm("undo", **MIRA)
    await table.gm.press(refusal, "Try again")
    assert (await table.stored()).rules.number("max_rating") == 5


async def test_an_export_says_which_house_rules_it_needs(table, simulation):
    await adopt(table, "[rulings]\nmax_rating = 8")
    await table.ana("character edit", force=7)
    exported = await table.ana("character export")
    assert ("max_rating of 7" in exported, "any campaign" in exported) == (True, False)
    other = await simulation.add_server("Elsewhere")
    assert (await other.ana("character import", file=("m.json", await exported.file()))).refuses("max_rating")


def test_a_ratings_description_gives_the_standard_range():
    for name in ("character create", "character edit", "gm npc"):
        assert "0 to 5" in COMMANDS[name].get_parameter("force").description


async def test_the_history_says_who_and_which(table):
    await table.gm("gm assign", **MIRA, player=table.ben.actor)
    assert f"<@{table.ben.id}>" in await table.gm("history", **MIRA)
    friend = table.person("Finn")
    await table.gm("campaign gm add", who=friend.actor)
    changed = {"harm": 4, "heavy_harm": 5, "rest_clears": 4, "wound_track": 3}
    await adopt(table, "[rulings]\n" + "".join(f"{key} = {value}\n" for key, value in changed.items()))
    history = await table.gm("history")
    assert f"<@{friend.id}>" in history
    assert all(f"{key}: " in history for key in changed)


async def test_looking_at_the_settings_writes_no_history(table):
    before = (await table.gm("history")).text
    await table.gm("campaign settings")
    assert (await table.gm("history")).text == before


async def test_a_gm_who_imports_a_players_character_is_told_how_to_hand_them_over(table):
    reply = await table.gm("character import", file=("w.json", b'{"name": "Wren"}'))
    assert ("You are now Wren's player" in reply, "/gm assign" in told(reply)) == (True, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"name": "Wren",\n}', "comma"), ('// mine\n{"name": "Wren"}', "comments"), ("```json\n{}\n```", "code fences")],
)
async def test_a_slip_in_a_file_that_was_edited_by_hand_is_named(table, text, cause):
    assert (await table.ana("character import", file=("w.json", text.encode()))).refuses(cause)
