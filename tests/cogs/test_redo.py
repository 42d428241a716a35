"""Where undo stops, and Redo."""

import pytest

from tests.evening import new
from tests.sheets import asks, parse_marks
from tests.simulated import remember, told

MIRA = {"character": "Mira"}


async def delete_tobin(table):
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete")


@pytest.mark.parametrize(
    "set_up",
    [delete_tobin, lambda table: table.gm("gm board"), lambda table: table.gm("campaign create", name="Ice")],
    ids=["deletion", "board", "campaign"],
)
async def test_undo_does_not_reach_past_what_cannot_be_undone(table, set_up):
    await table.gm("gm harm", **MIRA, type="fog")
    await set_up(table)
    before = await table.characters()
    refusal = await table.gm("undo")
    assert refusal.refuses("cannot be undone")
    assert await table.characters() == before
    await table.gm.press(refusal, "Undo: Mira takes 1 Fog")
    assert (await table.character("Mira")).marks == {}


async def test_a_new_characters_first_roll_does_not_lead_to_their_removal(table):
    await table.ana("roll", approach="force")
    refusal = await table.ana("undo")
    assert (refusal.refuses("only the GM"), refusal.labels) == (True, [])


async def test_an_undo_that_removes_a_character_says_so_and_redo_brings_them_back(table):
    before = await table.characters()
    undone = await table.ana("undo")
    assert len(await table.characters()) == 1
    assert ("Mira is gone" in undone, undone.labels) == (True, ["Redo"])
    await table.ana.press(undone, "Redo")
    assert await table.characters() == before


async def test_undo_never_opens_a_second_turn_in_a_channel(table):
    await table.ana("turn start")
    await table.ana("turn end")
    await table.ben("turn start")
    assert (await table.ana("undo")).refuses("Tobin's is open")
    assert [each.name for each in (await table.characters()).values() if each.turn_in] == ["Tobin"]


async def test_undoing_an_import_gives_the_campaign_its_name_back_and_redo_renames_it(simulation):
    server = await simulation.add_server()
    await server.gm("campaign import", file=("c.json", b'{"name": "Ice", "characters": [{"name": "Wren"}]}'))
    undone = await server.gm("undo")
    assert (await server.stored()).campaign.name == "Main"
    await server.gm.press(undone, "Redo")
    assert ((await server.stored()).campaign.name, len(await server.characters())) == ("Ice", 1)


async def test_redo_restores_an_action_whole_with_its_answers_its_questions_and_its_dice(table, simulation):
    asked = await table.gm("gm harm", character="party", type="mental", amount=6, resistible=True)
    simulation.dice.load(2, 3)
    await table.ana.press(asked, "Resist: Force")
    before, thrown = await table.characters(), simulation.dice.thrown
    redone = await table.gm.press(await table.gm("undo"), "Redo")
    assert (await table.characters(), simulation.dice.thrown) == (before, thrown)
    assert "Botched" in redone
    await table.ana.press(told(redone), "Flight")
    assert "flight" in asks(await table.character("Mira"))


async def test_redo_works_once_and_across_a_restart(table, simulation):
    await table.ana("harm", type="fog")
    redo = remember(await table.ana("undo"), "Redo")
    await simulation.restart()
    await table.ana.press_as_it_was(redo)
    assert told(await table.ana.press_as_it_was(redo)).refuses("redone already")
    assert (await table.character("Mira")).marks == parse_marks("G1")


async def test_redo_is_for_whoever_could_have_made_the_undo(table):
    await table.gm("gm harm", **MIRA, type="fog")
    assert told(await table.ana.press(await table.gm("undo"), "Redo")).refuses("Only a GM")
    await table.ana("roll", approach="force")
    assert told(await table.ana.press(await table.gm("undo", **MIRA), "Redo")).refuses("Only a GM")
    await table.ana("harm", type="fatigue")
    undone = await table.ana("undo")
    assert told(await table.ben.press(undone, "Redo")).refuses("Only that player or a GM")
    await table.gm.press(undone, "Redo")
    assert (await table.character("Mira")).marks == parse_marks("F1")


async def test_several_undos_redo_in_reverse_order_and_can_be_undone_again(table):
    states, undos = [await table.characters()], []
    for harm in ("fog", "fatigue", "stress"):
        await table.ana("harm", type=harm)
        states.append(await table.characters())
    for _ in range(3):
        undos.insert(0, await table.ana("undo"))
    assert told(await table.ana.press(undos[1], "Redo")).refuses("redo that one first")
    for undone, state in zip(undos, states[1:], strict=True):
        await table.ana.press(undone, "Redo")
        assert await table.characters() == state
    for state in reversed(states[:-1]):
        await table.ana("undo")
        assert await table.characters() == state


async def test_redo_waits_until_the_character_is_as_the_undo_left_them(table):
    await table.ana("harm", type="fog")
    undone = await table.ana("undo")
    await table.ana("condition", name="Winded")
    assert told(await table.ana.press(undone, "Redo")).refuses("/undo it first")
    await table.ana("undo")
    await table.ana.press(undone, "Redo")
    assert (await table.character("Mira")).marks == parse_marks("G1")


async def test_redo_refuses_a_name_that_was_taken(table):
    undone = await table.ana("undo")
    await table.ben("character create", name="Mira")
    assert told(await table.ana.press(undone, "Redo")).refuses("already has a character named Mira")


async def test_redo_refuses_a_turn_that_was_taken(table):
    await table.ana("turn start")
    undone = await table.ana("undo")
    await table.ben("turn start")
    assert told(await table.ana.press(undone, "Redo")).refuses("Tobin's is open")


async def test_redo_refuses_a_rating_that_the_rules_no_longer_allow(table):
    await table.ana("character edit", force=5)
    undone = await table.ana("undo")
    await table.gm.press(await table.gm("campaign rules", file=("r.toml", b"[rulings]\nmax_rating = 4")), "Apply")
    assert told(await table.ana.press(undone, "Redo")).refuses("max_rating")


async def test_redo_does_not_bring_back_someone_who_was_deleted(table):
    await table.gm("gm harm", character="Tobin", type="fog")
    undone = await table.gm("undo")
    await delete_tobin(table)
    assert told(await table.gm.press(undone, "Redo")).refuses("deleted")
    assert len(await table.characters()) == 1


async def test_a_redo_tells_each_loss_once(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=6)
    await table.gm("gm heal", **MIRA, box="all")
    redone = new(await table.gm.press(await table.gm("undo"), "Redo"))
    assert [redone.text.count(loss) for loss in ("Fatigue 0", "Wound clears", "no description")] == [1, 1, 1]
