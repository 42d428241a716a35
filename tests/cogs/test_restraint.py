"""Being restrained, and breaking free."""

import pytest

from tests.sheets import names
from tests.simulated import remember, told

MIRA = {"character": "Mira"}


async def test_a_roll_to_break_free_has_one_verdict(table, simulation):
    await table.gm("gm restrain", **MIRA, level=3)
    simulation.dice.load(6, 1)
    reply = await table.ana("breakfree", approach="force")
    assert "success" not in reply
    assert reply.text.index("still held") < reply.text.index("Good")


@pytest.mark.parametrize("own", [False, True])
async def test_a_sheet_redraws_after_break_free(table, own):
    await table.gm("gm restrain", character="Mira")
    sheet = await (table.ana.press(await table.ana("turn start"), "Sheet") if own else table.ana("sheet"))
    assert "Restrained" in sheet
    await table.ana.fill(await table.ana.press(sheet, "Break free"), impact="5")
    assert ("Restrained" in sheet, "Break free" in sheet.labels) == (False, False)
    assert (await table.ana.press(sheet, "Roll")).result.modal["title"] == "Roll: Mira"


async def test_break_free_on_a_summary_does_not_turn_it_into_a_sheet(table):
    summary = await table.gm("gm restrain", character="Mira")
    before = summary.text
    await table.ana.fill(await table.ana.press(summary, "Break free"), impact="5")
    assert summary.text == before


@pytest.mark.parametrize(("circumstances", "left"), [("0", ["Injured", "Restrained"]), ("2", ["Injured"])])
async def test_the_break_free_form_can_set_an_injury_aside_and_takes_an_impact_beside_threat(
    table, circumstances, left
):
    await table.ana("condition", name="Injured")
    form = await table.ana.press(await table.gm("gm restrain", **MIRA, level=1), "Break free")
    assert "no bearing" in str(form.result.modal)
    assert "struggles" in await table.ana.fill(form, impact="2", threat="2", assisted=circumstances)
    assert names(await table.character("Mira")) == left


async def test_bound_and_injured_impact_3_fails_and_impact_9_loosens_one_level(table, simulation):
    assert "No changing band" in await table.gm("gm restrain", character="Mira", level=2)
    await table.gm("gm condition add", character="Mira", name="Injured")
    failed = await table.ana("breakfree", impact=3)
    assert "is still held.\nMira struggles\n*Impact 3 - 1 Injured - 2 Bound leaves 0" in failed
    await simulation.restart()
    assert "Restrained 1, Controlled" in await table.ana.fill(await table.ana.press(failed, "Break free"), impact="9")
    assert (await table.character("Mira")).restraint.level == 1


async def test_breakfree_asks_then_rolls_and_getting_free_does_not_end_an_engagement(table, simulation):
    await table.gm("gm restrain", character="Mira")
    form = await table.ana("breakfree", threat=1, assisted=True)
    simulation.dice.load(1, 1, 1)
    freed = await table.ana.fill(form, approach="force")
    assert "2d1t" in freed
    assert "Impact 1 + 1 help - 1 Controlled leaves 1" in freed
    assert "still in any Engagement" in freed


async def test_tighten_and_loosen_count_once(table):
    summary = await table.gm("gm restrain", character="Mira", note="a net")
    tighten = remember(summary, "Tighten")
    tighter = told(await table.gm.press(summary, "Tighten"))
    assert told(await table.gm.press_as_it_was(tighten)).refuses("already answered")
    assert ((await table.character("Mira")).restraint.level, summary.labels) == (2, ["Break free", "Help"])
    assert "Controlled (a net)" in await table.gm.press(tighter, "Loosen")
