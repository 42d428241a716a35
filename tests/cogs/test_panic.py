"""What Freeze does, and what ends it."""

import pytest

from bot.engine.terms import Ask
from tests.evening import GOOD, clash, settled
from tests.sheets import asks, parse_marks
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


async def test_taking_harm_that_came_before_a_freeze_does_not_end_it(table):
    harm = await table.gm("gm harm", **MIRA, type="fog", resistible=True)
    await freeze(table)
    await table.ana.press(harm, "Take it")
    mira = await table.character("Mira")
    assert (asks(mira), mira.marks) == (["freeze"], parse_marks("G1"))


@pytest.mark.parametrize("typed", [False, True])
async def test_a_call_that_came_before_a_freeze_is_rolled_and_does_not_end_it(table, simulation, typed):
    call = await table.gm("gm call", **MIRA, approach="finesse")
    await freeze(table)
    simulation.dice.load(*GOOD)
    assert "Good" in await (table.ana("roll", approach="finesse") if typed else table.ana.press(call, "Roll"))
    assert asks(await table.character("Mira")) == ["freeze"]


async def test_a_reaction_called_for_before_a_freeze_waits_until_it_is_over(table):
    call = await table.gm("gm call", **MIRA, approach="force", action="reaction")
    await freeze(table)
    assert "no Reaction until the GM has acted" in await table.ana.press(call, "Roll")
    assert (await table.ana("roll", approach="force")).public.messages
    assert asks(await table.character("Mira")) == ["call", "freeze"]


async def test_a_freezes_card_says_that_the_screens_harm_ended_it(table):
    card = told(await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze"))
    form = await table.gm.press(await table.gm("gm screen"), "Harm")
    await table.gm.fill(form, who=str((await table.character("Mira")).id), type="physical", amount="2")
    await settled(table)
    assert card.text == "Mira comes out of the Freeze · Mira takes 2 Physical harm"
    await table.gm("undo")
    await settled(table)
    assert "Done" in card.labels


@pytest.mark.parametrize(
    ("command", "options", "how"),
    [
        ("gm condition add", MIRA | {"name": "Winded"}, "Mira: Winded"),
        ("roll", MIRA | {"approach": "force"}, "Botched"),
        ("roll", MIRA | {"approach": "force", "private": True}, "Mira comes out of the Freeze."),
        ("gm scene end", {}, "The scene ends"),
    ],
)
async def test_a_freezes_card_says_what_else_ended_it_unless_that_was_private(table, command, options, how):
    card = told(await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze"))
    await table.gm(command, **options)
    await settled(table)
    assert ("comes out of the Freeze" in card, how in card, card.labels) == (True, True, [])
    assert ("Botched" in card) == (how == "Botched")


async def test_a_roll_says_that_a_panic_waits_until_it_is_answered(table):
    panic = await table.gm("gm panic", **MIRA)
    assert "Mira's panic still waits" in (await table.ana("roll", approach="force")).public
    assert "Mira's panic still waits" in await clash(table.ana, GOOD, target=None)
    assert "panic" not in await table.ben("roll", approach="force")
    await table.ana.press(panic, "Flight")
    assert "panic" not in await table.ana("roll", approach="force")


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


async def test_applying_harm_that_was_offered_before_a_freeze_does_not_end_it(cult):
    offer = await clash(cult.ana, (1, 1, 1))
    await cult.ana.press(await cult.gm("gm panic", character="Mira"), "Freeze")
    await cult.gm.press(offer, "Apply")
    assert (await cult.character("Mira")).questions
