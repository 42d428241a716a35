"""Starting and ending turns, and the conditions that count them."""

from tests.laws.evening import state_of
from tests.sheets import names
from tests.simulated import told

MIRA = {"character": "Mira"}


async def test_a_group_of_extras_starts_and_ends_its_turn_in_the_order_of_their_names(table):
    await table.gm("gm npc", name="Thug", count=8, boxes=1)
    for command, options in (("turn start", {"character": "Thug 1"}), ("turn end", {})):
        await table.gm(command, **options)
        state = await state_of(table)
        rows = [row for row in reversed(state.history) if row.action == state.history[0].action]
        names = [state.characters[row.subject_id].name for row in rows if row.subject_id in state.characters]
        assert names == [f"Thug {number}" for number in range(1, 9)]


async def test_a_reminder_does_not_lengthen_a_condition_in_its_last_turn(table):
    await table.ana("condition", name="Exposed")
    await table.ana("turn start")
    await table.gm("gm condition edit", **MIRA, name="Exposed", remind_after=2)
    await table.ana("turn end")
    assert names(await table.character("Mira")) == []


async def test_starting_a_turn_twice_changes_nothing(table):
    await table.ana("condition", name="Exposed")
    await table.ana("turn start")
    before = await table.characters()
    assert (await table.ana("turn start")).refuses("already Mira's turn")
    assert await table.characters() == before


async def test_the_turn_menu_works_after_its_npc_is_deleted(table):
    await table.gm("gm npc", name="Rat")
    turn = await table.gm("turn start", character="Rat")
    await table.gm.press(await table.gm("character delete", character="Rat"), "Delete")
    await table.gm.pick(turn, "Mira")
    assert (await table.character("Mira")).turn_in == table.channel.id


async def test_exposed_given_in_her_own_turn_clears_only_when_her_next_one_ends(table, simulation):
    await table.ana("turn start")
    await table.gm("gm condition add", character="Mira", name="Exposed")
    ended = await table.ana("turn end")
    await simulation.restart()
    bens = await table.ben.pick(ended, "Tobin")
    assert "Tobin's turn" in bens
    turn = told(bens)
    assert told(await table.person("Cal").pick(turn, "Mira")).refuses("another player's")
    assert "Mira's turn" in await table.ben.pick(turn, "Mira")
    assert names(await table.character("Mira")) == ["Exposed"]
    assert "Exposed clears" in await table.gm("turn end")
    assert names(await table.character("Mira")) == []


async def test_starting_a_turn_ends_only_the_one_open_in_that_channel(table):
    await table.ana("turn start")
    await table.ben.in_channel(table.guild.create_text_channel("elsewhere"))("turn start")
    assert (await table.character("Mira")).turn_in == table.channel.id
