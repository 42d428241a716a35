"""What Freeze does, and what ends it."""

import pytest

from bot.engine.terms import Ask
from tests.sheets import asks
from tests.simulated import told

MIRA = {"character": "Mira"}


async def freeze(table):
    await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze")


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


async def test_a_freeze_botches_a_typed_roll_that_answers_a_call(table, simulation):
    await freeze(table)
    await table.gm("gm call", **MIRA, approach="force")
    assert "Botched" in await table.ana("roll", approach="force")
    assert (simulation.dice.thrown, asks(await table.character("Mira"))) == (0, [])


async def test_freeze_pings_the_gm_whose_roll_button_botches(table, simulation):
    ping = told(await table.ana.press(await table.gm("gm panic", character="Mira"), "Freeze"))
    assert (ping.pinged, ping.labels) == ([table.gm.id], ["Harm", "Condition", "Clock", "Roll", "Done"])
    assert (await table.ana("roll", approach="force", action="reaction")).refuses("no Reaction")
    assert (await table.ana.press(ping, "Done")).refuses("Only a GM")
    assert "Botched" in await table.gm.press(ping, "Roll")
    assert (simulation.dice.thrown, asks(await table.character("Mira"))) == (0, [])


@pytest.mark.parametrize(
    ("who", "command", "options", "ends"),
    [
        ("gm", "gm harm", {"type": "physical"}, True),
        ("gm", "gm harm", {"type": "physical", "resistible": True}, True),
        ("gm", "gm condition add", {"name": "Winded"}, True),
        ("gm", "gm restrain", {}, True),
        ("gm", "roll", {"approach": "force"}, True),
        ("ana", "roll", {"approach": "force"}, False),
        ("ana", "harm", {"type": "physical"}, False),
        ("ana", "condition", {"name": "Winded"}, False),
    ],
)
async def test_freeze_ends_when_the_gm_acts_and_not_when_the_player_does(table, who, command, options, ends):
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Freeze")
    await getattr(table, who)(command, character="Mira", **options)
    assert asks(await table.character("Mira")) == ([] if ends else [Ask.FREEZE])
