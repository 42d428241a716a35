import asyncio
import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from benchmarks.loopback import TOKEN
from bot import cli
from bot.play import characters
from bot.play.game import Game
from bot.store import backups, files, inventory, schema
from bot.store.database import open_database
from bot.store.files import DamagedError, DatabaseFileError
from tests.damage import PAGE, zero_a_page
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
    Path("notes.txt").write_text("my notes", encoding="utf-8")
    assert cli.main(arguments) == 1
    assert cause in capsys.readouterr().err
    assert (play(path), Path("notes.txt").read_text(encoding="utf-8")) == (["Mira"], "my notes")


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
    Path(".env").write_text(f"DISCORD_TOKEN={TOKEN}", encoding="utf-8")
    play(path, "Mira")
    assert cli.main(["doctor"]) == 0
    report = capsys.readouterr().out
    assert [line[4:].partition(":")[0] for line in report.splitlines()] == [
        "Settings",
        "Token",
        "Database",
        "Version",
        "Integrity",
        "Backups",
        "Rule files",
    ]
    assert (".env" in report, str(path) in report, TOKEN in report) == (True, True, False)
    path.write_bytes(path.read_bytes()[:9000])
    assert cli.main(["doctor"]) == 1
    assert "restore" in capsys.readouterr().out


def change(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def january(path, *days):
    return [backups.make_daily(path, date(2027, 1, day)) for day in days]


def test_damaged_dailies_do_not_count_and_todays_is_made_again(path):
    play(path, "Mira")
    good, *damaged = january(path, *range(1, 8))
    for daily in damaged:
        zero_a_page(daily)
    assert inventory.newest_good(path, date(2027, 1, 7)).file == good
    assert january(path, 7) == damaged[-1:]
    newer = january(path, *range(8, 13))
    assert good.exists()
    newer += january(path, 13)
    assert set(good.parent.iterdir()) == {damaged[-1], *newer}


def test_dailies_dated_in_the_future_push_out_no_real_one(path):
    play(path, "Mira")
    future, real = january(path, *range(21, 28)), january(path, *range(1, 9))
    assert set(real[0].parent.iterdir()) == {*future, *real[1:]}
    assert inventory.newest_good(path, date(2027, 1, 8)).file == real[-1]


def test_whichever_page_is_zeroed_no_backup_is_made(path):
    play(path, "Mira")
    change(path, "INSERT INTO facts VALUES ('long', hex(randomblob(5000))); VACUUM")
    sound = path.read_bytes()
    for start in range(0, len(sound), PAGE):
        for log in path.parent.glob("harmtrack.db-*"):
            log.unlink()
        path.write_bytes(sound[:start] + bytes(PAGE) + sound[start + PAGE :])
        with pytest.raises(DamagedError):
            january(path, 1)
    assert not list(files.backup_folder(path).glob("*"))


def test_damage_that_compacting_would_hide_is_reported(path):
    play(path, "Mira")
    stale = path.read_bytes()[PAGE : 2 * PAGE]
    change(path, "INSERT INTO facts VALUES ('long', hex(randomblob(5000)))")
    with path.open("r+b") as file:  # As if the disk had lost the write to the table's own page.
        file.seek(PAGE)
        file.write(stale)
    change(path, "VACUUM INTO 'laundered.db'")
    files.check(Path("laundered.db"), schema.VERSION, thorough=True)
    with pytest.raises(DamagedError):
        january(path, 1)


def test_a_copy_that_the_disk_spoils_is_not_kept(path, monkeypatch):
    play(path, "Mira")
    monkeypatch.setattr(os, "fsync", lambda file: os.write(file, bytes(PAGE)))
    with pytest.raises(DatabaseFileError, match=r"The copy at .* is damaged"):
        january(path, 1)
    assert not list(files.backup_folder(path).iterdir())


def test_a_backup_is_one_file_without_the_free_pages(path):
    play(path, "Mira")
    live = path.stat().st_size
    change(path, "INSERT INTO facts VALUES ('big', hex(randomblob(1000000))); DELETE FROM facts")
    saved = backups.make(path, None)
    assert saved.stat().st_size <= live < path.stat().st_size / 10
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("clear", [backups.tidy, lambda path: backups.make(path, None)])
def test_what_a_killed_backup_left_is_cleared_and_one_under_way_is_spared(path, clear):
    play(path, "Mira")
    folder = backups.make(path, None).parent
    killed = ["harmtrack-daily-2020-01-01.db.partial", "harmtrack-backup-2020-01-01-120000.db.7.partial-journal"]
    spared = ["harmtrack-backup-2020-01-02-120000.db.8.partial", "harmtrack-main.zip.partial"]
    for name in killed + spared:
        (folder / name).touch()
    for name in killed + spared[1:]:
        os.utime(folder / name, (0, 0))
    clear(path)
    assert sorted(file.name for file in folder.glob("*partial*")) == spared


def empty_sqlite_file(path):
    path.unlink()
    change(path, "PRAGMA journal_mode = WAL")


def only_a_log(path):
    path.write_bytes(b"")
    Path(f"{path}-wal").write_bytes(b"the newest changes")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.db*") if file.suffix != ".lock"}


LOSSES = [Path.unlink, lambda path: path.write_bytes(b""), empty_sqlite_file, only_a_log]


@pytest.mark.parametrize("lose", LOSSES)
def test_a_lost_database_is_refused_by_all_and_the_named_backup_brings_it_back(path, capsys, monkeypatch, lose):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    play(path, "Mira")
    _, good, damaged = (backups.make_daily(path, date(2020, 1, day)) for day in (1, 2, 3))
    zero_a_page(damaged)
    lose(path)
    before = contents(path.parent)
    with pytest.raises(DatabaseFileError, match=r"is (missing|empty).*restore command.*start afresh") as refusal:
        play(path)
    assert f"The newest good backup is {good}." in str(refusal.value)
    for command in ("doctor", "backup"):
        assert cli.main([command]) == 1
        assert f'{refusal.value}\nTo restore that backup: harmtrack restore "{good}"' in "".join(capsys.readouterr())
    assert contents(path.parent) == before
    assert cli.main(["restore", str(good)]) == 0
    assert set(before.values()) <= set(contents(path.parent).values())
    assert play(path) == ["Mira"]


@pytest.mark.parametrize("lose", LOSSES)
def test_moving_what_the_refusal_names_starts_afresh_and_only_then_is_the_database_logged_as_new(path, caplog, lose):
    play(path, "Mira")
    caplog.clear()
    play(path)
    january(path, 1)
    lose(path)
    with pytest.raises(DatabaseFileError) as refusal:
        play(path)
    assert not caplog.text
    named = str(refusal.value).split("instead, move ")[1].removesuffix(" to another folder.")
    for each in named.replace("the backups in ", "").split(" and "):
        Path(each).rename(Path(each).name)
    assert play(path) == []
    assert f"There is no database at {path}, so a new, empty one" in caplog.text


def test_a_log_without_its_database_is_kept_though_there_is_no_backup(path):
    play(path, "Mira")
    only_a_log(path)
    with pytest.raises(DatabaseFileError, match=r"put it back.*no good backup"):
        play(path)
    assert Path(f"{path}-wal").read_bytes() == b"the newest changes"


def test_a_damaged_database_names_its_backup_at_the_start(path):
    play(path, "Mira")
    saved = backups.make(path, None)
    path.write_bytes(b"ruined")
    with pytest.raises(DamagedError) as refusal:
        play(path)
    assert refusal.value.backup == saved


@pytest.mark.parametrize("lose", LOSSES[:2])
def test_no_daily_is_made_of_a_database_that_is_lost_while_the_bot_runs(path, lose):
    play(path, "Mira")
    [good] = january(path, 1)
    lose(path)
    with pytest.raises(DamagedError, match="deleted or emptied") as refusal:
        january(path, 2)
    assert (refusal.value.backup, list(good.parent.iterdir())) == (good, [good])


def test_another_databases_backups_do_not_stop_a_new_one(path):
    files.backup_folder(path).mkdir(parents=True)
    (files.backup_folder(path) / f"{path.stem}-test-daily-2026-01-01.db").touch()
    assert play(path) == []


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")
async def test_only_the_owner_can_read_the_database_its_side_files_and_its_backups(path, request):
    umask = os.umask(0)
    request.addfinalizer(lambda: os.umask(umask))
    files.backup_folder(path).mkdir(parents=True)

    def modes():
        return {file.name: file.stat().st_mode & 0o777 for file in Path().rglob("*.db*")}

    async with open_database(path):
        january(path, 1)
        assert {"harmtrack.db-wal", "harmtrack.db-shm"} <= set(modes())
        assert set(modes().values()) == {0o600}
    backups.restore(path, backups.make(path, Path("saved.db")))
    assert set(modes().values()) == {0o600}
    for file in path.parent.rglob("*.db*"):  # As earlier releases left them.
        file.chmod(0o644)
    async with open_database(path):
        assert set(modes().values()) == {0o600}


@pytest.mark.skipif(os.name != "posix", reason="relies on //tmp being /tmp")
def test_a_backup_on_a_windows_share_is_restored(path, monkeypatch):
    play(path, "Mira")
    saved = backups.make(path, None)
    play(path, "Tobin")
    as_uri = Path.as_uri
    monkeypatch.setattr(Path, "as_uri", lambda self: as_uri(self).replace("file:///", "file://"))
    backups.restore(path, saved)
    assert play(path) == ["Mira"]


@pytest.mark.parametrize(
    ("played", "backed_up", "failed", "verdict", "words"),
    [
        pytest.param((0, 0), None, None, "ok", "no good one", id="brand new"),
        pytest.param((0, 0), None, 0, "FIX", "overdue", id="the first backup failed"),
        pytest.param((9, 0), None, None, "FIX", "overdue", id="long in use and never backed up"),
        pytest.param((30, 6), 7, None, "ok", "7 days old", id="off since a game night that ran past midnight"),
        pytest.param((30, 0), 7, None, "FIX", "7 days old", id="played on since"),
        pytest.param((30, 7), 7, 0, "FIX", "overdue", id="idle and failing"),
        pytest.param((30, 0), 0, 3, "ok", "harmtrack-daily-", id="mended"),
        pytest.param((30, 0), -9, None, "FIX", "dated in the future", id="only a future date"),
    ],
)
def test_doctor_finds_a_backup_overdue_by_days_of_use(path, capsys, played, backed_up, failed, verdict, words):
    now = datetime.now(UTC)
    play(path, "Mira", "Tobin")
    with closing(sqlite3.connect(path)) as db, db:
        for row, days in enumerate(played):
            db.execute("UPDATE history SET at = ? WHERE id > ?", (int((now - timedelta(days)).timestamp()), row))
        if failed is not None:
            backups.note_failure(db, now.date() - timedelta(failed))
    if backed_up is not None:
        backups.make_daily(path, now.date() - timedelta(backed_up))
    cli.main(["doctor"])
    [line] = [line for line in capsys.readouterr().out.splitlines() if "Backups:" in line]
    assert (line.split()[0], words in line) == (verdict, True)
