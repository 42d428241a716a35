"""Faults that a random evening found, each cut down to the few steps that show it."""

import re

from tests.evening import MESSY, clash, settled, thread
from tests.laws.evening import state_of
from tests.sheets import held
from tests.simulated import Seen, remember

ONLY_RESTRAINED = '[[conditions]]\nname = "Restrained"\ntier = "major"\n'


async def test_deleting_a_hidden_npc_does_not_edit_the_board(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm board")
    await table.env.advance_time(3)
    [board] = [each for each in table.shown_to(table.ana).messages if "keeps itself up to date" in Seen([each])]
    edited = board._message.edited_timestamp
    await table.gm.press(await table.gm("character delete", character="Shade"), "Delete for good")
    await table.env.advance_time(3)
    assert board._message.edited_timestamp == edited
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete for good")
    await table.env.advance_time(3)
    assert "Tobin" not in Seen([board])


async def test_a_player_is_not_told_of_what_is_in_the_way_only_through_a_hidden_npc(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.ana("harm", type="fog")
    await table.gm("gm harm", character="Mira, Shade", type="physical")
    await table.gm("gm harm", character="Tobin, Shade", type="physical")
    refusal = await table.ana("undo")
    assert refusal.refuses("Mira takes 1 Physical harm")
    assert "Tobin" not in refusal


async def test_a_name_tagged_as_hidden_never_means_the_visible_character(table):
    assert (await table.gm("gm harm", character="Mira · hidden", type="fog")).is_private
    assert (await table.character("Mira")).marks == {}


async def apply_rules(table, text):
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")


async def mira_elsewhere(table):
    other = await table.simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=("campaign.json", await (await table.gm("campaign export")).file()))
    return await other.character("Mira")


async def test_an_import_gives_no_condition_a_duration_that_it_did_not_have(table):
    await table.gm("gm condition add", character="Mira", name="Restrained")
    await apply_rules(table, ONLY_RESTRAINED + "turns = 1")
    assert held(await mira_elsewhere(table), "Restrained").turns == 0


async def test_a_made_up_condition_stays_made_up_though_the_standard_rules_have_its_name(table):
    await apply_rules(table, ONLY_RESTRAINED)
    await table.gm("gm condition add", character="Mira", name="Shaken")
    assert held(await mira_elsewhere(table), "Shaken").entry is None


async def test_the_card_of_a_chase_that_is_over_warns_of_nobody(table):
    await table.gm("gm restrain", character="Mira")
    card = await table.gm("gm chase", character="party")
    assert "Mira is Restrained" in card
    await table.gm("gm scene end")
    await table.env.advance_time(3)
    assert "Restrained" not in card


async def test_the_card_of_a_chase_that_is_over_follows_its_runners_names(table):
    card = await table.gm("gm chase", character="party")
    await table.gm("gm scene end")
    await table.env.advance_time(3)
    await table.ana("character edit", name="Vesna")
    await table.env.advance_time(3)
    assert "Tobin and Vesna ○" in card
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete for good")
    await table.env.advance_time(3)
    assert "Tobin" not in card


async def test_a_group_of_extras_starts_and_ends_its_turn_in_the_order_of_their_names(table):
    await table.gm("gm npc", name="Thug", count=8, boxes=1)
    for command, options in (("turn start", {"character": "Thug 1"}), ("turn end", {})):
        await table.gm(command, **options)
        state = await state_of(table)
        rows = [row for row in reversed(state.history) if row.action == state.history[0].action]
        names = [state.characters[row.subject_id].name for row in rows if row.subject_id in state.characters]
        assert names == [f"Thug {number}" for number in range(1, 9)]


async def test_the_board_lists_scenes_in_the_order_that_they_started(table):
    names = ["Well", "Docks", "Tower", "Crypt", "Mill", "Attic"]
    for name in names:
        await table.gm("gm npc", name=f"{name} guard")
        await table.gm.in_channel(thread(table, name))("gm scene start", name=name, character=f"{name} guard")
        await table.env.advance_time(1)
    assert sorted(names, key=(await table.ana("party")).text.index) == names


async def test_a_closed_card_follows_an_extra_who_is_cleared_away_and_brought_back(table):
    await table.gm("gm npc", name="Thug", boxes=2)
    card = await table.gm("gm call", character="Thug")
    end = await table.gm("gm scene end")
    await table.env.advance_time(3)
    await table.gm.press(end, "Clear away 1")
    await table.env.advance_time(3)
    assert "Thug" not in card
    await table.gm("undo")
    await table.env.advance_time(3)
    assert "Thug" in card


async def test_a_character_who_is_away_is_still_away_when_their_player_imports_them(table):
    await table.ana.press(await table.ana("sheet"), "Away")
    other = await table.simulation.add_server("Elsewhere")
    await other.ana("character import", file=("mira.json", await (await table.ana("character export")).file()))
    assert (await other.character("Mira")).away


async def test_a_recap_tells_its_chases_in_the_order_that_they_started(table):
    rivals = [f"rival {letter}" for letter in "abcdef"]
    for against in rivals:
        await table.gm.press(await table.gm("gm chase", character="Mira", against=against), "End it")
    assert re.findall(r"rival \w", (await table.ana("recap")).text) == rivals


async def test_a_late_roll_again_on_a_roll_that_was_undone_brings_no_buttons_back(table):
    roll = await clash(table.ana, MESSY, target=None)
    again = remember(roll, "Roll again")
    await table.gm("undo", character="Mira")
    await settled(table)
    await table.ana.press_as_it_was(again)
    assert ("taken back" in roll, roll.labels) == (True, [])
