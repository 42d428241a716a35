"""What release 1 allowed or offered, and later rules would not have."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.simulated import Simulation

FOLDER = Path(__file__).parent / "release-1"
ABOUT = json.loads((FOLDER / "table.json").read_bytes())


@pytest.fixture
async def upgraded(tmp_path, no_logged_errors):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript((FOLDER / "dump.sql").read_text("utf-8"))
    # Ids come from the clock. With no delay, commands and interactions would take the server's and the history's.
    async with Simulation.running(tmp_path / "old.db", seconds_later=30) as simulation:
        yield await simulation.add_server(id=ABOUT["server"])


async def harm_each_by_its_suggestion(server):
    for choice in await server.gm.suggestions("sheet", "character"):
        await server.gm("gm harm", character=choice["value"], type="fog")
    assert [each.marks for each in (await server.characters()).values()] == [{"fog": 1}] * 6


async def test_names_that_now_compare_alike_can_each_be_named(upgraded):
    await harm_each_by_its_suggestion(upgraded)
    assert (await upgraded.gm("sheet", character="ka'ala")).refuses("share that name")


async def test_one_of_two_alike_can_be_changed_and_renamed(upgraded):
    before = await upgraded.characters()
    await upgraded.gm("character edit", character="Kaala", force=3)
    await upgraded.gm("character edit", character="Kaala", name="Wren")
    assert (await upgraded.character("Wren")).ratings["force"] == 3
    assert len(await upgraded.characters()) == len(before)


@pytest.mark.parametrize("exported_by", ["release 1", "this release"])
async def test_they_are_numbered_on_import_and_the_gm_is_told(upgraded, exported_by):
    old = json.dumps(ABOUT["export"]).encode()
    file = old if exported_by == "release 1" else await (await upgraded.gm("campaign export")).file()
    other = await upgraded.simulation.add_server("Elsewhere")
    reply = await other.gm("campaign import", file=("old.json", file))
    assert ("too alike to tell apart" in reply, "Tobin is now Tobin 2" in reply) == (True, True)
    await harm_each_by_its_suggestion(other)
