import asyncio
import sqlite3
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.engine.sheet import Blow
from bot.engine.terms import Ask, Harm
from bot.play import answers, characters, chores, harm
from bot.play.errors import AlreadyAppliedError, StaleError
from bot.store import database
from bot.store.files import UnavailableError
from tests.direct import ANA, GM
from tests.sheets import asks, parse_marks

ONE_POINT = Blow(Harm.PHYSICAL, 1)


@pytest.fixture
async def direct(direct):
    await direct.act(ANA, characters.create, "Mira", {})
    return direct


def give(table):
    harm.give(table, "Mira", ONE_POINT)


async def test_two_gms_who_harm_one_character_at_the_same_instant_both_count(direct):
    await asyncio.gather(direct.act(GM, give), direct.act(GM, give))
    assert (await direct.character("Mira")).marks == parse_marks("F2")


async def test_of_two_presses_at_once_the_first_wins(direct):
    [prompt] = (await direct.act(GM, harm.ask_panic, "Mira")).prompts
    presses = [
        direct.act(who, answers.answer, prompt.question.id, 0, choice)
        for who, choice in ((ANA, "fight"), (GM, "flight"))
    ]
    _, second = await asyncio.gather(*presses, return_exceptions=True)
    assert (type(second), asks(await direct.character("Mira"))) == (StaleError, [Ask.FIGHT])


async def test_the_same_interaction_is_applied_once(direct):
    caller = direct.caller(GM)
    await direct.game.act(caller, give)
    with pytest.raises(AlreadyAppliedError):
        await direct.game.act(caller, give)
    assert (await direct.character("Mira")).marks == parse_marks("F1")


async def test_a_write_whose_caller_is_cancelled_still_runs_whole_and_is_unseen_until_it_commits(direct):
    started, go_on = threading.Event(), threading.Event()

    def slow(table):
        table.db.execute("UPDATE subjects SET body = json_set(body, '$.actions', 9)")
        started.set()
        go_on.wait(10)
        give(table)

    writing = asyncio.create_task(direct.act(GM, slow))
    await asyncio.to_thread(started.wait, 10)
    writing.cancel()
    assert (await direct.character("Mira")).actions == 0
    go_on.set()
    await direct.act(GM, give)
    assert (await direct.character("Mira")).marks == parse_marks("F2")


@pytest.mark.parametrize(
    ("break_it", "mend_it", "cause"),
    [("max_page_count = 1", "max_page_count = 100000", "full"), ("query_only = ON", "query_only = OFF", "read-only")],
)
async def test_a_full_or_read_only_database_changes_nothing_and_play_goes_on_afterwards(
    direct, break_it, mend_it, cause
):
    def large(table):
        characters.create_npcs(table, "Bandit", 25, {}, hidden=False)
        give(table)

    writer, before = direct.game.database._writer, (await direct.look()).characters
    await writer.execute_fetchall(f"PRAGMA {break_it}")
    with pytest.raises(UnavailableError, match=f"{cause}, so nothing changed"):
        await direct.act(GM, large)
    assert (await direct.look()).characters == before
    await writer.execute_fetchall(f"PRAGMA {mend_it}")
    await direct.act(GM, large)
    assert len((await direct.look()).characters) == 26


async def test_a_write_that_waited_too_long_for_its_turn_is_not_made(direct, monkeypatch):
    monkeypatch.setattr(database, "QUEUE_SECONDS", -1)
    with pytest.raises(UnavailableError, match="too busy"):
        await direct.act(GM, give)
    assert (await direct.character("Mira")).marks == {}


async def test_a_fault_in_the_sql_is_not_passed_off_as_a_fault_of_the_disk(direct):
    with pytest.raises(sqlite3.OperationalError):
        await direct.game.database.write(lambda db: db.execute("NONSENSE"))


@pytest.mark.parametrize(
    ("present_on_day_10", "plays_on_day_10", "erased"), [(False, False, 1), (True, False, 0), (False, True, 0)]
)
async def test_a_removal_that_sent_no_event_counts_from_when_it_is_noticed(
    direct, present_on_day_10, plays_on_day_10, erased
):
    def day(number):
        return datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=number)

    assert await chores.sweep(direct.game, [], day(0)) == 0
    await chores.sweep(direct.game, [1] * present_on_day_10, day(10))
    if plays_on_day_10:
        await direct.game.act(replace(direct.caller(GM), at=int(day(10).timestamp())), give)
    assert await chores.sweep(direct.game, [], day(29)) == 0
    assert await chores.sweep(direct.game, [], day(30)) == erased
