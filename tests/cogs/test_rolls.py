"""A character's roll: what it shows, its note, and what a disadvantage adds to it."""

import re

import pytest

from tests.evening import MESSY, clash, copy_of, settled, volley
from tests.simulated import remember


async def threat(table, approach="force", **options):
    """Give the threat of Mira's roll, and all that it says."""
    seen = await table.ana("roll", approach=approach, **options)
    found = re.search(r"\dd(\d)t", seen.text)
    return int(found[1]) if found else 0, seen.text


async def priced(table):
    await table.gm("campaign rules", ruling="minor_threat", value=1)
    await table.gm("campaign rules", ruling="major threat", value=2)


async def test_a_disadvantage_costs_nothing_under_the_standard_rules(table):
    await table.gm("gm condition add", character="Mira", name="Off-Balance, Injured")
    assert (await threat(table))[0] == 0


async def test_only_the_worst_disadvantage_that_a_roll_shows_adds_threat(table):
    await priced(table)
    await table.gm("gm condition add", character="Mira", name="Off-Balance, Distracted, Winded")
    assert [(await threat(table, each))[0] for each in ("force", "intuition", "guile")] == [1, 1, 0]
    assert (await threat(table, action="reaction"))[0] == 1
    await table.gm("gm condition add", character="Mira", name="Injured")
    dice, text = await threat(table)
    assert (dice, "Injured" in text.splitlines()[-1], "Off-Balance" in text.splitlines()[-1]) == (2, True, False)
    assert "Force 2d2t" in await table.ana("sheet")


async def test_a_disadvantage_is_of_the_tier_that_it_is_held_at(table):
    await priced(table)
    await table.gm("gm condition add", character="Mira", name="Off-Balance", tier="major")
    assert (await threat(table))[0] == 2


@pytest.mark.parametrize(
    ("name", "key", "dice"),
    [("Winded", "disadvantage = true", 1), ("Off-Balance", "disadvantage = false", 0), ("Off-Balance", "", 1)],
)
async def test_a_rules_file_says_which_conditions_are_a_disadvantage(table, name, key, dice):
    text = (await (await table.gm("campaign rules")).file()).decode().replace("\ndisadvantage = true", "")
    text = text.replace("minor_threat = 0", "minor_threat = 1").replace(f'name = "{name}"', f'name = "{name}"\n{key}')
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")
    await table.gm("gm condition add", character="Mira", name=name)
    assert (await threat(table))[0] == dice
    other = await copy_of(table)
    assert (f"2d{dice}t" if dice else "2d") in await other.gm("roll", approach="force", character="Mira")


@pytest.mark.parametrize("action", ["basic", "clash"])
async def test_a_rolls_note_is_shown_and_kept(table, action):
    note = f"*pick* the lock <@{table.ben.id}>"
    seen = await table.ana("roll", approach="finesse", action=action, note=note)
    assert (note in seen, note in seen.raw, table.ben.id in seen.pinged) == (True, False, False)
    assert note in await table.ben("history")


async def test_a_private_rolls_note_stays_private_and_a_long_one_is_refused(table):
    assert (await table.ana("roll", approach="guile", private=True, note="to lie")).is_private
    assert "to lie" not in await table.ben("history")
    assert (await table.ana("roll", approach="guile", note="x" * 301)).refuses("300")


async def test_a_late_roll_again_on_a_roll_that_was_undone_brings_no_buttons_back(table):
    roll = await clash(table.ana, MESSY, target=None)
    again = remember(roll, "Roll again")
    await table.gm("undo", character="Mira")
    await settled(table)
    await table.ana.press_as_it_was(again)
    assert ("taken back" in roll, roll.labels) == (True, [])


async def test_a_roll_shows_whose_it_is_its_sorted_dice_and_every_source(table, simulation):
    await table.gm("gm mark", character="Mira", box="fatigue", amount=4)
    await table.gm("gm condition add", character="Mira", name="off balance")
    simulation.dice.load(2, 5, 1, 3, 8)
    assert (await table.ana("roll", approach="force", action="clash", bonus=1, threat=1)).text.splitlines() == [
        "Botched: Mira takes harm",
        "Mira · Clash with Force · 3d2t",
        "Off-Balance",
        "*Dice 5, 2, 1 · Threat 8, 3 · the 8 cuts Messy to Botched*",
        "*2d Force, +1d bonus · +1t Fatigue, +1t added*",
        "",
        "For the GM: 2 Physical harm to Mira.",
    ]


async def test_a_reaction_that_resisted_harm_has_no_roll_again(table):
    await volley(table, "Mira")
    table.simulation.dice.load(*MESSY)
    assert "Roll again" not in (await table.ana("roll", approach="finesse", action="reaction")).labels
