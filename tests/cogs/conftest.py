import pytest

from tests.evening import edited_rules, mob


@pytest.fixture
async def cult(table):
    """The table, with three cultists of two boxes."""
    await mob(table.gm, 3)
    return table


@pytest.fixture
async def played(table):
    """A campaign with one of everything."""
    await table.gm.press(await table.gm("campaign rules", file=await edited_rules(table)), "Apply")
    await table.gm("campaign settings", name="The Well")
    await table.gm("gm downtime")
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm npc", name="Bandit")
    await table.ben("character create", name="Shade")
    await table.ben("character retire")
    await table.gm("gm harm", character="Mira", type="physical", amount=7, wound="torn “shoulder”", approach="force")
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Flight")
    await table.gm("gm restrain", character="Mira", level=2)
    await table.gm("gm condition add", character="Mira", name="Soaked", turns=3, remind_after=2)
    await table.gm("gm condition add", character="Mira", name="Cursed", penalty="mental", track=5, lasts="cleared")
    await table.gm("gm condition add", character="Mira", name="Exposed", tier="major")
    await table.gm("gm condition tick", character="Mira", name="Wound")
    await table.ana("turn start")
    await table.ana("turn end")
    return table
