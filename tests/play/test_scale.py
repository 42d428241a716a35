"""A large campaign costs no more than a small one, and holds up nobody else. Work is counted, never timed."""

import asyncio
import queue
import threading
from dataclasses import replace

import pytest

from bot.engine.sheet import Blow, Condition
from bot.engine.terms import Harm, Tier
from bot.play import campaigns, characters, chores, harm, undo
from bot.play.game import Game
from bot.play.lookup import roster
from bot.play.views import sheets, suggestions
from bot.play.views.recap import history_page
from bot.store import history, subjects, upkeep
from bot.store.database import WRITES_AHEAD, open_database
from tests.direct import ANA, BEN, GM, Direct
from tests.sheets import RULES

ONE_POINT = Blow(Harm.PHYSICAL, 1)


@pytest.fixture
async def direct(direct):
    await direct.act(ANA, characters.create, "Mira", {})
    await direct.act(BEN, characters.create, "Tobin", {})
    return direct


async def value(direct, query):
    return await direct.game.database.read(lambda db: db.execute(query).fetchone()[0])


async def repeat_last_row(direct, times):
    columns = ", ".join(history.Row._fields[1:])
    copied = columns.replace("action", "-abs(random())")
    await direct.game.database.write(
        lambda db: db.execute(
            f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
            INSERT INTO history ({columns})
            SELECT {copied} FROM n, (SELECT * FROM history ORDER BY id DESC LIMIT 1)""",
            (times,),
        )
    )


async def test_one_point_of_harm_on_a_sheet_with_40_conditions_logs_under_a_kilobyte(direct):
    def burden(table):
        mira = roster.find(table, "Mira")
        held = tuple(Condition(n, f"Curse {n}", Tier.MAJOR, "x" * 300) for n in range(1, 41))
        table.characters[mira.id] = replace(mira, conditions=held)

    await direct.act(GM, burden)
    report = await direct.act(GM, harm.give, "Mira", ONE_POINT)
    rows = await direct.game.database.read(lambda db: history.standing(db, report.campaign, [report.action]))
    assert 0 < sum(len(str(column).encode()) for row in rows for column in row) < 1000


async def test_an_action_reads_only_the_sheets_that_it_touches(direct, monkeypatch):
    for _ in range(2):
        await direct.act(GM, characters.create_npcs, "Bandit", 25, {}, hidden=False)
    mira, read, bodies = await direct.character("Mira"), [], subjects.bodies
    monkeypatch.setattr(subjects, "bodies", lambda *asked: read.append(asked[-1]) or bodies(*asked))
    await direct.act(GM, harm.give, "mira", ONE_POINT)
    await direct.act(GM, undo.undo, None)
    await direct.game.view(direct.caller(ANA), lambda table: sheets.sheet(table, None, private=False))
    assert read == [[mira.id]] * 3
    await direct.game.view(
        direct.caller(GM),
        lambda table: suggestions.characters(table, "", suggestions.Names.ANYONE, several=False, retired=False),
    )
    assert [len(ids) for ids in read[3:]] == [suggestions.MOST]


@pytest.mark.parametrize("way", ["write", "read"])
async def test_servers_take_turns(direct, way):
    run, order, go_on = getattr(direct.game.database, way), [], threading.Event()

    def work(server):
        return asyncio.create_task(run(lambda _: go_on.wait(10) and order.append(server), server))

    waiting = [work(server) for server in (1, 1, 1, 1, 2)]
    await asyncio.sleep(0)
    go_on.set()
    await asyncio.gather(*waiting)
    assert order == [1, 2, 1, 1, 1]


async def test_a_whole_transaction_runs_on_aiosqlites_own_thread_and_connection(direct):
    """`_Worker` leans on aiosqlite's protected `_execute` and `_conn`, which an upgrade could change."""
    database = direct.game.database
    await database._writer.create_function("thread", 0, lambda: str(threading.get_ident()))
    [(theirs,)] = await database._writer.execute_fetchall("SELECT thread()")
    ours = await database.write(lambda db: (db.execute("SELECT thread()").fetchone()[0], db.in_transaction))
    assert ours == (theirs, True)
    assert theirs != str(threading.get_ident())
    with pytest.raises(ZeroDivisionError):
        await database.write(lambda db: (db.execute("DELETE FROM history"), 1 / 0))
    assert await value(direct, "SELECT count(*) FROM history") == 2


async def test_a_large_campaign_leaves_play_at_once_and_is_erased_in_pieces_across_a_restart(tmp_path):
    count = "SELECT count(*) FROM history"
    async with open_database(tmp_path / "large.db") as database:
        direct = Direct(Game(database, RULES))
        await direct.act(BEN, characters.create, "Tobin", {}, server=2)
        await direct.act(ANA, characters.create, "Mira", {})
        await repeat_last_row(direct, 3000)
        await direct.act(GM, campaigns.delete)
        assert (await direct.look()).characters == {}
        left = await value(direct, count)
        assert left > 2000
        await direct.game.tend(upkeep.erase_piece)
        assert 0 < left - await value(direct, count) <= 500
        await direct.act(ANA, characters.create, "Mira", {})
    async with open_database(tmp_path / "large.db") as database:
        direct = Direct(Game(database, RULES))
        await chores.finish_erasing(direct.game)
        for name in ("campaigns", "subjects", "listings", "history"):
            erasure = 1 if name == "history" else 0
            assert await value(direct, f"SELECT count(*) FROM {name}") == 2 + erasure


async def steps(direct, user, use_case):
    """Count the instructions that SQLite runs for a use case."""
    counted = []

    def counting(table):
        table.db.set_progress_handler(lambda: counted.append(1), 1)
        try:
            use_case(table)
        finally:
            table.db.set_progress_handler(None, 1)

    await direct.act(user, counting)
    return len(counted)


QUERIES = {
    "a GM's history": (GM, lambda table: history_page(table, None, 0)),
    "a player's history": (ANA, lambda table: history_page(table, None, 0)),
    "a quiet character's history": (ANA, lambda table: history_page(table, "Mira", 0)),
    "undo from far back": (ANA, lambda table: undo.undo(table, None)),
    "undo on a quiet character": (GM, lambda table: undo.undo(table, "Mira")),
    "undo on a busy character": (GM, lambda table: undo.undo(table, "Tobin")),
}


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.parametrize("busy", ["Tobin", "Shade"])
async def test_history_and_undo_cost_the_same_however_long_the_history(direct, query, busy):
    await direct.act(GM, characters.create_npcs, "Shade", 1, {}, hidden=True)
    costs = []
    for rows in (100, 5000):
        await direct.act(ANA, harm.take, None, Harm.PHYSICAL, 1)
        await direct.act(GM, harm.give, "Tobin", ONE_POINT)
        await direct.act(GM, harm.give, busy, ONE_POINT)
        await repeat_last_row(direct, rows)
        costs.append(await steps(direct, *QUERIES[query]))
    assert costs[1] < 2 * costs[0]


async def test_the_writer_waits_for_an_event_loop_that_is_behind(direct):
    done, wanted = queue.SimpleQueue(), 3 * WRITES_AHEAD
    writes = [asyncio.create_task(direct.game.database.write(done.put, server)) for server in range(wanted)]
    await asyncio.sleep(0)
    for _ in range(WRITES_AHEAD):  # The loop is held up here.
        done.get(timeout=600)
    with pytest.raises(queue.Empty):
        done.get(timeout=0.2)
    await asyncio.gather(*writes)
    assert done.qsize() == wanted - WRITES_AHEAD
