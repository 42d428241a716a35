"""The GM's notes, on a character and on the campaign."""

import pytest

from tests.evening import copy_of, on_screen, readable, upload
from tests.simulated import told

LINE = "The priest is lying"
either = pytest.mark.parametrize("whose", [{}, {"character": "Mira"}], ids=["campaign", "character"])


async def notes(gm, **whose):
    [row] = (await gm("gm notes", **whose)).result.modal["components"]
    return row["component"].get("value") or ""


@either
async def test_a_line_is_added_in_private_and_players_learn_nothing(table, whose):
    before = await readable(table.ana, "Mira")
    assert (await table.gm("gm notes", **whose, text=LINE)).is_private
    await table.gm("gm notes", **whose, text="and so is the cook")
    assert await notes(table.gm, **whose) == f"{LINE}\nand so is the cook"
    assert await readable(table.ana, "Mira") == before
    assert LINE not in await table.gm("sheet", character="Mira")


async def test_the_screen_edits_and_shows_the_campaigns_notes(table):
    screen = await table.gm("gm screen")
    await table.gm.fill(await table.gm.press(screen, "Notes"), notes=LINE)
    assert LINE in screen
    await table.gm.fill(await table.gm.press(screen, "Notes"), notes="")
    assert LINE not in screen


async def test_a_private_sheet_from_the_screen_edits_and_shows_a_characters_notes(table):
    sheet = await table.gm.pick(await on_screen(table.gm, "Sheet"), "Mira")
    await table.gm.fill(await table.gm.press(sheet, "Notes"), notes=LINE)
    assert (sheet.is_private, LINE in sheet) == (True, True)
    assert "Notes" not in (await table.ana("sheet", private=True)).labels


@either
async def test_a_form_does_not_overwrite_what_was_added_while_it_was_open(table, whose):
    form = await table.gm("gm notes", **whose)
    await table.gm("gm notes", **whose, text=LINE)
    assert told(await table.gm.fill(form, notes="my draft")).refuses("my draft")
    assert await notes(table.gm, **whose) == LINE


@either
async def test_notes_hold_4000_characters(table, whose):
    await table.gm.fill(await table.gm("gm notes", **whose), notes="*" * 4000)
    assert (await table.gm("gm notes", **whose, text="x")).refuses("4,000")
    assert await notes(table.gm, **whose) == "*" * 4000
    assert "Mira" in await table.gm("gm screen")
    assert "Mira" in await table.gm("sheet", character="Mira", private=True)


@either
async def test_notes_are_undone_and_redone_in_private(table, whose):
    await table.gm("gm notes", **whose, text=LINE)
    undone = await table.gm("undo")
    assert (undone.is_private, await notes(table.gm, **whose)) == (True, "")
    assert (await table.gm.press(undone, "Redo")).is_private
    assert await notes(table.gm, **whose) == LINE


@either
async def test_the_longest_notes_travel_in_a_campaigns_file(table, whose):
    text = f"{LINE}\n\n".ljust(4000, "x")
    await table.gm.fill(await table.gm("gm notes", **whose), notes=text)
    assert await notes((await copy_of(table)).gm, **whose) == text


async def test_only_a_gms_export_of_a_character_has_the_notes(table):
    await table.gm("gm notes", character="Mira", text=LINE)
    assert "notes" not in await (await table.ana("character export")).json()
    exported = await table.gm("character export", character="Mira")
    assert (exported.is_private, (await exported.json())["notes"]) == (True, LINE)


@pytest.mark.parametrize(
    "kept",
    [{"notes": LINE}, {"conditions": [{"name": "Hexed", "tier": "major", "secret": "gm"}]}],
    ids=["notes", "secret"],
)
async def test_only_a_gm_imports_what_only_a_gm_may_write(table, kept):
    file, before = upload({"name": "Wren"} | kept), await table.characters()
    assert (await table.ana("character import", file=file)).refuses("only a GM may write")
    assert await table.characters() == before
    await table.gm("character import", file=file)
    wren = await table.character("Wren")
    assert (wren.notes, len(wren.conditions)) == (kept.get("notes", ""), len(kept.get("conditions", [])))


async def test_a_merge_adds_to_the_campaigns_notes(table):
    await table.gm("gm notes", text=LINE)
    await table.gm("campaign import", file=upload({"notes": "more"}))
    assert await notes(table.gm) == f"{LINE}\nmore"


async def test_a_file_with_too_long_notes_is_refused(table):
    assert (await table.gm("campaign import", file=upload({"notes": "x" * 4001}))).refuses("4,000")
