import asyncio
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from benchmarks.loopback import TOKEN
from bot import cli
from bot.play import characters
from bot.play.game import Game
from bot.store import backups
from bot.store.database import open_database
from tests.direct import ANA, Direct
from tests.sheets import RULES


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "harmtrack.db"


def play(path, *new):
    async def run():
        async with open_database(path) as database:
            direct = Direct(Game(database, RULES))
            for name in new:
                await direct.game.act(
                    replace(direct.caller(ANA), action=hash(name)),
                    lambda table, name=name: characters.create(table, name, {}),
                )
            return sorted(character.name for character in (await direct.look()).characters.values())

    return asyncio.run(run())


def test_restore_puts_a_backup_back_and_keeps_what_it_replaces(path, capsys):
    play(path, "Mira")
    assert cli.main(["backup", "saved.db"]) == 0
    play(path, "Tobin")
    assert cli.main(["restore", "saved.db"]) == 0
    kept = Path(capsys.readouterr().out.split("kept as ")[1].strip())
    assert (play(path), play(kept)) == (["Mira"], ["Mira", "Tobin"])


def test_restore_mends_a_damaged_database(path):
    play(path, "Mira")
    saved = backups.make(path, None)
    path.write_bytes(b"ruined")
    assert backups.restore(path, saved).read_bytes() == b"ruined"
    assert play(path) == ["Mira"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["restore", "notes.txt"], "Nothing was restored"),
        (["restore", "missing.db"], "No such file"),
        (["backup", "notes.txt"], "already exists"),
    ],
)
def test_a_wrong_file_is_refused_and_nothing_is_overwritten(path, capsys, arguments, cause):
    play(path, "Mira")
    Path("notes.txt").write_text("my notes")
    assert cli.main(arguments) == 1
    assert cause in capsys.readouterr().err
    assert (play(path), Path("notes.txt").read_text()) == (["Mira"], "my notes")


def test_daily_backups_keep_the_last_seven_and_leave_others_alone(path):
    play(path, "Mira")
    by_hand = backups.make(path, None)
    made = [backups.make_daily(path, date(2027, 1, day)) for day in range(1, 11)]
    assert backups.make_daily(path, date(2027, 1, 10)) is None
    assert set(by_hand.parent.iterdir()) == {by_hand, *made[3:]}


def test_doctor_gives_a_line_for_each_thing_and_a_remedy_for_each_fault(path, capsys):
    assert cli.main(["doctor"]) == 1
    assert "harmtrack setup" in capsys.readouterr().out
    assert not path.parent.exists()
    Path(".env").write_text(f"DISCORD_TOKEN={TOKEN}")
    play(path, "Mira")
    assert cli.main(["doctor"]) == 0
    report = capsys.readouterr().out
    assert [line[4:].partition(":")[0] for line in report.splitlines()] == [
        "Settings",
        "Token",
        "Database",
        "Version",
        "Integrity",
        "Rule files",
    ]
    assert (".env" in report, str(path) in report, TOKEN in report) == (True, True, False)
    path.write_bytes(path.read_bytes()[:9000])
    assert cli.main(["doctor"]) == 1
    assert "restore" in capsys.readouterr().out
