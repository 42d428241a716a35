"""The GM calls for a roll, and the players answer."""

from tests.sheets import asks
from tests.simulated import told

MIRA = {"character": "Mira"}


async def test_a_calls_bonus_counts_unless_the_player_gives_one(table):
    async def called():
        return await table.gm("gm call", character="Mira", approach="force", bonus=2)

    call = await called()
    assert "at +2d" in call
    await table.ana.press(call, "Roll")
    assert "Force · 4d" in call
    for options, dice in (({}, 4), ({"bonus": 1}, 3), ({"bonus": 0}, 2)):
        await called()
        assert f"Force · {dice}d" in await table.ana("roll", approach="force", **options)


async def test_a_call_gives_each_player_their_own_pool_and_gathers_the_results(table, simulation):
    await table.gm("gm npc", name="Bandit", count=2)
    call = await table.gm(
        "gm call", character="party, Bandit 1, Bandit 2", approach="finesse", threat=1, note="the rope"
    )
    assert (len(call.messages), call.labels, call.pinged) == (1, ["Roll"], [table.ana.id, table.ben.id])
    await table.ana.press(call, "Roll")
    assert (await table.ana.press(call, "Roll")).refuses("No character of yours")
    await simulation.restart()
    await table.gm.press(call, "Roll")
    assert "Tobin has yet to roll" in call
    await table.ben.press(call, "Roll")
    assert all(
        f"{who} · Finesse · {pool}" in call for who, pool in [("Mira", "3d1t"), ("Tobin", "1d1t"), ("Bandit 2", "1d1t")]
    )
    assert call.labels == []


async def test_a_call_with_no_approach_lets_the_player_pick_and_botches_for_the_frozen(table):
    await table.ben.press(await table.gm("gm panic", character="Tobin"), "Freeze")
    call = await table.gm("gm call", character="party", action="reaction")
    picked = await table.ana.press(call, "Roll Guile")
    botched = await table.ben.press(call, "Roll Force")
    assert "Mira · Reaction with Guile" in told(picked)
    assert ("Tobin · Reaction with Force · frozen" in told(botched), "Botched" in told(botched)) == (True, True)
    assert "For the GM: 2 Physical harm to Tobin." in told(botched)
    assert told(botched).labels == ["Apply (GM)", "Change (GM)"]


async def test_the_gm_rolls_a_call_for_an_absent_player_from_pending(table):
    call = await table.gm("gm call", character="party", approach="force")
    await table.gm.press(await table.gm("pending", character="Mira"), "Roll")
    assert ("Mira · Force · 2d0t" in call, "Tobin has yet to roll" in call) == (True, True)


async def test_a_typed_roll_answers_the_oldest_call_that_it_fits_at_the_greater_threat(table):
    await table.gm("gm call", **MIRA, approach="guile")
    await table.gm("gm call", **MIRA, approach="force", threat=2, note="first")
    await table.gm("gm call", **MIRA, approach="force", note="second")
    await table.ana("roll", approach="force", private=True)
    await table.ana("roll", approach="force", action="chase")
    assert len((await table.character("Mira")).questions) == 3
    assert "2d2t" in await table.ana("roll", approach="force", threat=1)
    assert [question.note for question in (await table.character("Mira")).questions] == ["", "second"]


async def test_a_call_lapses_with_the_scene_and_undo_brings_it_back(table):
    await table.gm("gm call", **MIRA, approach="force", note="the gate")
    assert "Force" in await table.gm("gm scene end")
    assert asks(await table.character("Mira")) == []
    call = (await table.gm("undo")).public[-1]
    assert "2d0t" in await table.ana.press(call, "Roll")


async def test_the_ninth_in_a_call_can_roll_after_another_is_deleted(table):
    await table.gm("gm npc", name="Rat", count=8)
    call = await table.gm(
        "gm call", character=", ".join([*(f"Rat {n}" for n in range(1, 9)), "Mira"]), approach="force"
    )
    await table.gm.press(await table.gm("character delete", character="Rat 3"), "Delete")
    await table.ana.press(call[-1], "Roll")
    assert asks(await table.character("Mira")) == []


async def test_one_who_cannot_roll_a_call_does_not_block_the_others(table):
    await table.gm("gm npc", name="Rat", count=2, force=3)
    await table.gm.press(await table.gm("gm panic", character="Rat 1"), "Fight")
    call = await table.gm("gm call", character="Rat 1, Rat 2", approach="force", action="clash")
    await table.gm.press(call, "Roll")
    assert asks(await table.character("Rat 2")) == []


async def test_a_call_that_fight_forbids_can_be_rolled_in_the_end(table):
    await table.ana.press(await table.gm("gm panic", **MIRA), "Fight")
    call = await table.gm("gm call", **MIRA, approach="finesse", action="clash")
    assert told(await table.ana.press(call, "Roll")).refuses("Discipline")
    await table.ana("roll", approach="discipline", action="clash")
    await table.ana.press(call, "Roll")
    assert asks(await table.character("Mira")) == []


async def test_a_call_that_the_track_takes_past_the_limit_is_rolled_at_the_limit(table):
    await table.gm("gm harm", **MIRA, type="physical", amount=5)
    call = await table.gm("gm call", **MIRA, approach="force", threat=20)
    assert "2d20t" in await table.ana.press(call, "Roll")


async def test_a_call_for_no_roll_in_particular_asks_for_any_approach(table):
    assert "calls for a roll: any approach." in await table.gm("gm call", character="party")


async def test_the_history_tells_a_call_with_no_approach_as_one_for_any_roll(table):
    await table.gm("gm call", character="Mira")
    assert "Mira is called on: any roll" in await table.ana("history")
