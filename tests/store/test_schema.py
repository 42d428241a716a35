import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.store import files, schema
from bot.store.database import open_database
from bot.store.files import DatabaseFileError


def run(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def value(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchone()[0]


@pytest.fixture
async def path(tmp_path):
    path = tmp_path / "a folder #1 %20 é" / "harmtrack.db"
    async with open_database(path):
        pass
    run(
        path,
        """INSERT INTO campaigns (id, server_id, is_default, settings) VALUES (1, 1, 1, '{}');
        INSERT INTO subjects (campaign_id, kind, id, body) VALUES (1, 'character', 1, '{}')""",
    )
    return path


def cut_short(path):
    path.write_bytes(path.read_bytes()[:10000])


def overwritten(path):
    with path.open("r+b") as file:
        file.seek(8192)
        file.write(b"\xff" * 8192)


def foreign(path):
    path.unlink()
    run(path, "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause", "way_back"),
    [
        (cut_short, "is damaged", "restore"),
        (overwritten, "is damaged", "restore"),
        (lambda path: path.write_bytes(b"my diary"), "not a database", "HARMTRACK_DB"),
        (foreign, "another program", "HARMTRACK_DB"),
        (lambda path: run(path, "PRAGMA user_version = 99"), "newer Harmtrack", "Upgrade"),
    ],
)
async def test_a_file_that_cannot_be_used_is_refused_with_the_cause_and_left_as_it_was(path, spoil, cause, way_back):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(DatabaseFileError, match=f"{cause}.*{way_back}"):
        async with open_database(path):
            pass
    assert path.read_bytes() == before


async def test_connections_are_durable_and_the_reader_cannot_write(path):
    async with open_database(path) as database:
        settings = ["journal_mode", "synchronous", "foreign_keys", "fullfsync"]
        assert await database.write(lambda db: [db.execute(f"PRAGMA {name}").fetchone()[0] for name in settings]) == [
            "wal",
            2,
            1,
            1,
        ]
        with pytest.raises(Exception, match="read-only"):
            await database.read(lambda db: db.execute("DELETE FROM facts"))


async def test_a_write_is_synced_whatever_became_of_an_unsynced_one_before_it(path):
    def setting(db):
        return db.execute("PRAGMA synchronous").fetchone()[0]

    async with open_database(path) as database:
        assert [await database.write_unsynced(setting, 1), await database.write(setting)] == [1, 2]
        with pytest.raises(ZeroDivisionError):
            await database.write_unsynced(lambda _: 1 / 0, 1)
        assert await database.write(setting) == 2


def test_a_migration_is_preceded_by_a_backup_and_can_rebuild_a_table_without_its_cascades(path):
    rebuild = """CREATE TABLE new (id INTEGER PRIMARY KEY, note DEFAULT 'a;b');
        INSERT INTO new (id) SELECT id FROM campaigns;
        DROP TABLE campaigns; ALTER TABLE new RENAME TO campaigns -- no semicolon"""
    schema.prepare(path, [*schema.MIGRATIONS, rebuild])
    [backup] = files.backup_folder(path).iterdir()
    assert (value(backup, "PRAGMA user_version"), value(path, "PRAGMA user_version")) == (
        schema.VERSION,
        schema.VERSION + 1,
    )
    assert value(path, "SELECT note FROM subjects JOIN campaigns ON campaigns.id = campaign_id") == "a;b"


@pytest.mark.parametrize(
    "script", ["CREATE TABLE half (way); DELETE FROM subjects; NONSENSE;", "DELETE FROM campaigns;"]
)
def test_a_migration_that_fails_half_way_leaves_the_file_as_it_was(path, script):
    before = path.read_bytes()
    with pytest.raises(DatabaseFileError, match=f"still whole at version {schema.VERSION}"):
        schema.prepare(path, [*schema.MIGRATIONS, script])
    assert path.read_bytes() == before


def test_an_upgrade_that_is_interrupted_twice_leaves_one_backup_which_the_log_names(path, caplog):
    caplog.set_level("INFO", "bot")
    steps = [f"CREATE TABLE step_{number} (id);" for number in range(3)]
    for done in (1, 2):
        with pytest.raises(DatabaseFileError, match="needs no restoring"):
            schema.prepare(path, [*schema.MIGRATIONS, *steps[:done], "NONSENSE"])
        assert value(path, "PRAGMA user_version") == schema.VERSION
    schema.prepare(path, [*schema.MIGRATIONS, *steps])
    [backup] = files.backup_folder(path).iterdir()
    assert value(backup, "PRAGMA user_version") == schema.VERSION
    assert caplog.messages[-1].endswith(f"To go back, restore {backup}")
    assert f"before-version-{schema.VERSION + 1}" in backup.name
    with pytest.raises(DatabaseFileError, match=f"newest backup that has before-version-{schema.VERSION + 1} in"):
        schema.prepare(path)


def test_an_upgrade_keeps_an_earlier_attempts_backup_if_there_was_play_between(path):
    with pytest.raises(DatabaseFileError):
        schema.prepare(path, [*schema.MIGRATIONS, "NONSENSE"])
    run(path, "DELETE FROM subjects")
    schema.prepare(path, [*schema.MIGRATIONS, ""])
    assert {value(file, "SELECT count(*) FROM subjects") for file in files.backup_folder(path).iterdir()} == {0, 1}


@pytest.mark.slow
def test_a_migration_that_is_killed_half_way_is_rolled_back_at_the_next_start(path):
    dying = """import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN; DELETE FROM subjects;"
    "CREATE TABLE half AS SELECT randomblob(1000000)")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", dying, path], check=True)
    assert path.with_name("harmtrack.db-journal").exists()
    schema.prepare(path)
    assert value(path, "SELECT count(*) FROM subjects") == 1
