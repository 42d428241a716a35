"""What each release stored and posted still opens whole. A release's folder is never edited."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from bot.engine.errors import NotFoundError
from bot.engine.rules import HouseRules
from bot.play import transfer, undo
from bot.play.caller import Caller
from bot.play.errors import OLDER_VERSION, StaleError, UndoRefusedError
from bot.play.game import Game
from bot.play.state.listing import listing_of
from bot.store import schema
from bot.store.database import open_database
from bot.store.formats import rules_file
from tests.direct import look
from tests.sheets import RULES
from tests.simulated import Simulation, just_started, unfolded

RELEASES = sorted((Path(__file__).parent / "fixtures").iterdir())


def read(release, name):
    return json.loads((release / name).read_bytes())


def holds_all_of(new, old):
    """Fields may be added, but none may go or change."""
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


KILLED_MIGRATING = """
import os, pathlib, sys
from bot.store import schema

def half(script, whole=schema._statements):
    yield "PRAGMA cache_size = 1"  # So that the half that is done reaches the disk.
    yield "CREATE TABLE ballast AS SELECT zeroblob(100000)"  # A migration may have few rows to change.
    statements = list(whole(script))
    yield from statements[: len(statements) // 2]
    print("half way", flush=True)
    sys.stdin.read()

schema._statements = half
schema.prepare(pathlib.Path(sys.argv[1]))
"""


def version_of(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture(params=["as it was left", "killed while migrating"])
def old_database(request, release, tmp_path):
    path = Path(shutil.copy(release / "harmtrack.db", tmp_path))
    if request.param == "killed while migrating" and version_of(path) < schema.VERSION:
        command, pipe = [sys.executable, "-c", KILLED_MIGRATING, path], subprocess.PIPE
        with subprocess.Popen(command, cwd=release.parents[2], stdin=pipe, stdout=pipe, text=True) as process:
            said = process.stdout.readline()
            process.kill()
        assert said == "half way\n"
        assert any(left.stat().st_size for left in tmp_path.glob("harmtrack.db-*"))
    return path


def gm_of(release):
    about = read(release, "table.json")
    return Caller(action=1, at=0, server=about["server"], channel=1, parent=1, user=about["gm"])


async def test_the_database_opens_whole(release, old_database):
    async with open_database(old_database) as database:
        table = await look(Game(database, RULES), gm_of(release))
    assert holds_all_of(json.loads(transfer.export_campaign(table)[1]), read(release, "campaign.json"))
    assert len(table.campaigns) == 2
    waiting = {question.ask for character in table.characters.values() for question in character.questions}
    assert waiting >= {"panic", "stress", "describe", "resist", "reminder", "call", "flight"}
    assert table.index == {id_: listing_of(character) for id_, character in table.characters.items()}


async def test_its_history_undoes_back_to_before_the_house_rules(release, old_database):
    gm = gm_of(release)
    async with open_database(old_database) as database:
        game = Game(database, RULES)
        states = [await look(game, gm)]
        for action in range(2, 100):
            try:
                await game.act(replace(gm, action=action), lambda table: undo.undo(table, None))
            except UndoRefusedError as refusal:  # Set-up stands in the way, and the action before it is offered.
                if refusal.offer is None:
                    break
                older = refusal.offer.action
                await game.act(replace(gm, action=action), partial(undo.undo_through, action=older, through=older))
            except NotFoundError:
                break
            states.append(await look(game, gm))
    marks = [sum(len(each.marks) for each in state.characters.values()) for state in states]
    assert marks[1] == marks[0] - 1
    assert all(state.index == {id_: listing_of(each) for id_, each in state.characters.items()} for state in states)
    assert states[0].rules.number("rest_clears") == 4
    unruled = next(state for state in states if state.house == HouseRules())
    assert (unruled.rules, len(unruled.characters)) == (RULES, 4)
    assert {each.name: (each.marks, each.conditions, each.questions) for each in states[-1].characters.values()} == {
        "Mira": ({}, (), ()),
        "Tobin": ({}, (), ()),
    }


async def test_a_redo_from_before_the_upgrade_says_so(tmp_path):
    path = Path(shutil.copy(RELEASES[2] / "harmtrack.db", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:  # As if the last change to a character had been undone.
        db.execute(
            """UPDATE history SET undone = 1, undone_by = 7, after = '[[["away"], true]]', left_as = 1
            WHERE id = (SELECT max(id) FROM history WHERE subject_kind = 'character' AND before IS NOT NULL)"""
        )
    async with open_database(path) as database:
        with pytest.raises(StaleError, match=r"older version.*/pending"):
            await Game(database, RULES).act(gm_of(RELEASES[2]), lambda table: undo.redo(table, 7))


def pytest_generate_tests(metafunc):
    if "posted" in metafunc.fixturenames:
        found = [
            pytest.param(release, (rows, control), id=f"{release.name}-{control.get('label', 'menu')}")
            for release in RELEASES
            for rows in read(release, "table.json")["posted"]
            for row in rows
            for component in row["components"]
            for control in unfolded(component)
        ]
        metafunc.parametrize(("release", "posted"), found)
    elif "release" in metafunc.fixturenames:
        metafunc.parametrize("release", RELEASES, ids=lambda path: path.name)


async def test_every_button_works_or_if_older_than_release_3_says_so(
    release, posted, tmp_path, monkeypatch, no_logged_errors
):
    about, (rows, control) = read(release, "table.json"), posted
    async with Simulation.after(just_started, tmp_path, database=release / "harmtrack.db") as simulation:
        server = await simulation.add_server(id=about["server"])
        user = (await server.character("Mira")).player if "own-sheet" in control["custom_id"] else about["gm"]
        with monkeypatch.context() as patch:
            patch.setattr(simulation.env.backend, "snowflake", lambda: user)
            person = server.person("Returning")
        carrier = await (person("history") if "screen" in control["custom_id"] else person("dice", pool="1"))
        carrier.messages[0]._message.components = rows
        if "options" in control:
            seen = await person.pick(carrier, control["options"][0]["label"])
        else:
            seen = await person.press_as_it_was((carrier.messages[0], control, rows))
        assert seen.result.modal or seen.messages
        if release in RELEASES[2:] or OLDER_VERSION not in seen:
            assert not re.search("nothing changed|Only a GM", seen.text)


@pytest.mark.parametrize("kind", ["character", "campaign"])
async def test_an_export_imports_whole(release, simulation, kind):
    gm = (await simulation.add_server()).gm
    await gm(f"{kind} import", file=("old.json", (release / f"{kind}.json").read_bytes()))
    assert holds_all_of(await (await gm(f"{kind} export")).json(), read(release, f"{kind}.json"))


def test_house_rules_open_whole(release):
    rules = RULES.under(rules_file.read((release / "house-rules.toml").read_bytes(), RULES))
    old, new = (
        tomllib.loads(text)
        for text in ((release / "house-rules.toml").read_text("utf-8"), rules_file.write(rules).decode())
    )
    assert holds_all_of(new, old)


async def test_no_command_option_or_choice_has_gone_or_become_stricter(release, simulation):
    def check(old, new, place):
        assert new["type"] == old["type"], place
        assert old.get("required") or not new.get("required"), place
        assert old.get("min_value", -1e9) >= new.get("min_value", -1e9), place
        assert old.get("max_value", 1e9) <= new.get("max_value", 1e9), place
        assert {choice["value"] for choice in old.get("choices", [])} <= {
            choice["value"] for choice in new.get("choices", [])
        }, place
        options = {option["name"]: option for option in new.get("options", [])}
        for option in old.get("options", []):
            assert option["name"] in options, f"{place} {option['name']} has gone"
            check(option, options.pop(option["name"]), f"{place} {option['name']}")
        assert not any(option.get("required") for option in options.values()), place

    tree = simulation.env.bot.tree
    now = [command.to_dict(tree) for command in tree.get_commands()]
    check({"type": 0, "options": read(release, "commands.json")}, {"type": 0, "options": now}, "/")
