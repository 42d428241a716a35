import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.store import database as module
from bot.store import upkeep
from bot.store.database import open_database


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "harmtrack.db") as database:
        await database.write(lambda db: upkeep.save_fact(db, "name", "Mirabel"))
        yield database


def on_disk(database):
    return any(b"Mirabel" in file.read_bytes() for file in database.path.parent.glob("harmtrack.db*"))


async def delete(database):
    await database.write(lambda db: db.execute("DELETE FROM facts").rowcount)


def hold_the_log(database):
    reader = sqlite3.connect(database.path, isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM facts").fetchall()
    return closing(reader)


async def test_what_was_deleted_is_in_neither_file_after_a_scrub(database):
    await delete(database)
    assert on_disk(database)
    await database.scrub()
    assert not on_disk(database)


async def test_a_scrub_does_not_wait_for_a_reader_and_finishes_after_it(database, monkeypatch):
    monkeypatch.setattr(module, "SCRUB_SECONDS", 0)
    statements = []
    await database.write(lambda db: db.set_trace_callback(statements.append))
    with hold_the_log(database):
        await delete(database)
        await database.scrub()
        assert statements[statements.index("PRAGMA wal_checkpoint(TRUNCATE)") - 1] == "PRAGMA busy_timeout = 0"
        waits = await database.write(lambda db: db.execute("PRAGMA busy_timeout").fetchone()[0])
        assert (waits, on_disk(database)) == (module.BUSY_SECONDS * 1000, True)
    await database._scrubbing
    assert not on_disk(database)


async def test_a_scrub_that_meets_an_error_is_tried_again(database, monkeypatch):
    def deny(_action, name, *_):
        return sqlite3.SQLITE_DENY if name == "wal_checkpoint" else sqlite3.SQLITE_OK

    monkeypatch.setattr(module, "SCRUB_SECONDS", 0)
    await delete(database)
    await database.write(lambda db: db.set_authorizer(deny))
    await database.scrub()
    assert on_disk(database)
    await database.write(lambda db: db.set_authorizer(None))
    await database._scrubbing
    assert not on_disk(database)


async def test_closing_leaves_no_scrub_waiting(tmp_path):
    async with open_database(tmp_path / "harmtrack.db") as database:
        with hold_the_log(database):
            await database.write(lambda db: upkeep.save_fact(db, "name", "Mirabel"))
            await database.scrub()
    with pytest.raises(asyncio.CancelledError):
        await database._scrubbing
