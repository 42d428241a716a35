"""When turns, responses, calls and offers start to count, and when they stop."""

import pytest

from bot.dispatch.keeper import GAP
from tests.sheets import asks, names
from tests.simulated import told

MIRA = {"character": "Mira"}


async def freeze(table):
    await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze")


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


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("gm condition upgrade", {"name": "Winded"}),
        ("gm condition combine", {"name": "Winded, Singed", "into": "Injured"}),
        ("gm condition edit", {"name": "Winded", "tier": "major"}),
        ("gm condition edit", {"name": "Winded", "penalty": "force"}),
    ],
)
async def test_a_worsened_condition_ends_a_freeze(table, command, options):
    await table.ana("condition", name="Winded")
    await table.ana("condition", name="Singed")
    await freeze(table)
    await table.gm("gm condition edit", **MIRA, name="Winded", note="only words")
    assert asks(await table.character("Mira")) == ["freeze"]
    await table.gm(command, **MIRA, **options)
    assert asks(await table.character("Mira")) == []


async def test_taking_waiting_harm_ends_a_freeze(table):
    harm = await table.gm("gm harm", **MIRA, type="fog", resistible=True)
    await freeze(table)
    await table.ana.press(harm, "Take it")
    assert asks(await table.character("Mira")) == []


async def test_a_freeze_never_botches_fights_clash(table, simulation):
    fight = told(await table.ana.press(await table.gm("gm panic", **MIRA), "Fight"))
    await freeze(table)
    simulation.dice.load(6, 1)
    assert "Good" in await table.gm.press(fight, "Roll")
    assert asks(await table.character("Mira")) == ["freeze"]


async def test_a_typed_roll_answers_the_oldest_call_that_it_fits_at_the_greater_threat(table):
    await table.gm("gm call", **MIRA, approach="guile")
    await table.gm("gm call", **MIRA, approach="force", threat=2, note="first")
    await table.gm("gm call", **MIRA, approach="force", note="second")
    await table.ana("roll", approach="force", private=True)
    await table.ana("roll", approach="force", action="chase")
    assert len((await table.character("Mira")).questions) == 3
    assert "2d2t" in await table.ana("roll", approach="force", threat=1)
    assert [question.note for question in (await table.character("Mira")).questions] == ["", "second"]


async def test_a_freeze_botches_a_typed_roll_that_answers_a_call(table, simulation):
    await freeze(table)
    await table.gm("gm call", **MIRA, approach="force")
    assert "Botched" in await table.ana("roll", approach="force")
    assert (simulation.dice.thrown, asks(await table.character("Mira"))) == (0, [])


async def test_a_call_lapses_with_the_scene_and_undo_brings_it_back(table):
    call = await table.gm("gm call", **MIRA, approach="force", note="the gate")
    assert "Force" in await table.gm("gm scene end")
    assert asks(await table.character("Mira")) == []
    await table.gm("undo")
    await table.env.advance_time(GAP)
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


@pytest.mark.parametrize(("circumstances", "left"), [("0", ["Injured", "Restrained"]), ("2", ["Injured"])])
async def test_the_break_free_form_can_set_an_injury_aside_and_takes_an_impact_beside_threat(
    table, circumstances, left
):
    await table.ana("condition", name="Injured")
    form = await table.ana.press(await table.gm("gm restrain", **MIRA, level=1), "Break free")
    assert "no bearing" in str(form.result.modal)
    assert "struggles" in await table.ana.fill(form, impact="2", threat="2", assisted=circumstances)
    assert names(await table.character("Mira")) == left


async def test_escalate_is_no_longer_needed_once_the_gm_has_removed_the_minor(table):
    await table.gm("gm condition add", **MIRA, name="Winded")
    offer = await table.gm("gm condition add", **MIRA, name="Winded")
    await table.gm("gm condition remove", **MIRA, name="Winded")
    assert told(await table.gm.press(offer, "Escalate")).refuses("no longer needed")
    assert names(await table.character("Mira")) == []


@pytest.mark.parametrize(("command", "options"), [("party", {}), ("gm harm", MIRA | {"type": "fog"})])
async def test_a_hidden_npcs_reminder_reaches_the_gm_with_their_next_command(table, command, options):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm condition add", character="Shade", name="Winded", remind_after=1)
    await table.gm("turn start", character="Shade")
    assert "Shade" not in (await table.ana("turn start")).everything
    reply = await table.gm(command, **options)
    assert ("Shade" in reply, "Keep" in reply.labels, "Shade" in reply.public) == (True, True, False)
    assert "Keep" not in (await table.gm(command, **options)).labels
