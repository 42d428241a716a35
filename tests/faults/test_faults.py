"""Faults against the real process. `--full` runs them at the size that docs/performance.md reports."""

import asyncio
import os
import random
import sqlite3
from contextlib import closing, suppress

import psutil
import pytest

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM
from tests.faults.playing import harm

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")]
SERVERS = 200


@pytest.fixture
def full(request):
    return request.config.getoption("--full")


@pytest.fixture
async def discord(tmp_path):
    await seed.seed(tmp_path / "harmtrack.db", SERVERS)
    async with loopback.serve(SERVERS, 1) as serving:
        yield serving


@pytest.fixture
async def bot(discord, tmp_path):
    async with processes.running(discord, tmp_path) as running:
        await discord.ask(discord.servers[-1].command(1, "sheet"))
        yield running
        assert "Traceback" not in running.output


@pytest.fixture
def db(discord, tmp_path):
    with closing(sqlite3.connect(tmp_path / "harmtrack.db", isolation_level=None)) as connection:
        yield connection


def hit(server):
    """Mark Unstable on two NPCs: two sheets, two questions and two history rows, all or none."""
    return server.command(GM, "gm mark", character="Bandit 1, Bandit 2", box="unstable")


def heal(server):
    return server.command(GM, "gm heal", character="Bandit 1, Bandit 2", box="unstable")


def fog(db, server):
    [(marks,)] = db.execute(
        """SELECT json_extract(body, '$.marks.fog') FROM subjects JOIN campaigns ON campaigns.id = campaign_id
        WHERE server_id = ? AND json_extract(body, '$.name') = 'Sable'""",
        (server.id,),
    )
    return marks or 0


def committed(path):
    """Give the actions on disk, having checked that each is whole."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        db.execute("CREATE TEMP VIEW played AS SELECT * FROM history WHERE at > 0 AND subject_kind = 'character'")
        actions = dict(db.execute("SELECT action, count(*) FROM played GROUP BY action"))
        assert set(actions.values()) <= {2}
        states = db.execute(
            """SELECT DISTINCT
                (SELECT count(*) / 2 % 2 * 2 FROM played WHERE campaign_id = campaigns.id),
                (SELECT count(json_extract(body, '$.marks.unstable')) FROM subjects
                    WHERE campaign_id = campaigns.id),
                (SELECT sum(json_array_length(listing, '$[7]')) FROM listings WHERE campaign_id = campaigns.id)
            FROM campaigns"""
        )
        assert set(states) <= {(0, 0, 0), (2, 2, 2)}, (
            "marks and heals alternate, and each leaves sheets and questions in step"
        )
    return set(actions)


async def under_load(discord, rng, until):
    """Keep 20 tables playing until something has happened, and give the actions that were answered as done."""
    sent = {}

    async def table():
        with suppress(KeyError, ConnectionError):
            while True:
                interaction = rng.choice([hit, heal])(rng.choice(discord.servers))
                sent[int(interaction["id"])] = reply = await discord.send(interaction)
                await reply.saying()

    tables = [asyncio.create_task(table()) for _ in range(20)]
    await until()
    for task in tables:
        task.cancel()
    await asyncio.gather(*tables, return_exceptions=True)
    return {action for action, reply in sent.items() if reply.messages and not reply.private}


async def test_kill_9_under_load_loses_no_answered_action_and_half_applies_none(discord, tmp_path, full):
    rng, answered, kills = random.Random(9), set(), 100 if full else 4
    for _ in range(kills):
        async with processes.running(discord, tmp_path) as bot:
            await discord.ask(discord.servers[-1].command(1, "sheet"))

            async def kill(bot=bot):
                await asyncio.sleep(rng.uniform(0.1, 0.7))
                bot.process.kill()
                await bot.process.wait()

            answered |= await under_load(discord, rng, kill)
        on_disk = committed(tmp_path / "harmtrack.db")
        assert answered <= on_disk
    assert answered
    print(f"{kills} kills: {len(answered)} answered, {len(on_disk)} on disk")


async def test_sigterm_under_load_answers_every_action_that_it_committed(bot, tmp_path):
    async def stop():
        await asyncio.sleep(0.7)
        bot.process.terminate()
        assert await bot.process.wait() == 0

    answered = await under_load(bot.discord, random.Random(15), stop)
    assert answered == committed(tmp_path / "harmtrack.db") != set()


async def test_the_same_interaction_twice_is_applied_and_answered_once(bot, db):
    server = bot.discord.servers[0]
    interaction, before = harm(server), fog(db, server)
    await bot.discord.send(interaction)
    reply = await bot.discord.ask(interaction)
    await bot.discord.ask(server.command(1, "dice", pool="1"))
    assert (fog(db, server), len(reply.messages)) == (before + 1, 1)


async def test_of_two_presses_at_once_one_counts_and_the_other_is_told(bot):
    discord, server = bot.discord, bot.discord.servers[0]
    prompt = await (await discord.send(server.command(GM, "gm panic", character="Mira"))).saying("Flight")
    first, second = [
        await discord.send(server.press(seat, prompt, label)) for seat, label in ((1, "Fight"), (GM, "Flight"))
    ]
    assert (await first.saying("fights"))["content"] == "Panic strikes. Mira fights."
    assert "Mira fights" in (await second.saying("already answered"))["content"]


async def test_50_writers_on_one_character_all_count_up_to_the_limit(bot, db):
    discord, server = bot.discord, bot.discord.servers[0]
    interactions = [server.command(GM, "gm panic", character="Mira") for _ in range(50)]
    for number, interaction in enumerate(interactions):
        interaction["member"]["user"]["id"] = str(server.user(10 + number))
    replies = await asyncio.gather(*map(discord.ask, interactions))
    assert sum("/pending" in str(reply.messages) for reply in replies) == 25, "the refusals"
    assert db.execute("SELECT sum(json_array_length(body, '$.questions')) FROM subjects").fetchone() == (25,)


async def test_a_locked_database_is_acknowledged_in_time_and_finishes_or_says_that_nothing_changed(bot, db, full):
    discord, servers = bot.discord, bot.discord.servers[:5]
    db.execute("BEGIN IMMEDIATE")
    replies = [await discord.send(harm(server)) for server in servers]
    assert not (await discord.ask(servers[0].command(1, "sheet"))).deferred
    await asyncio.sleep(10 if full else 0)
    await replies[0].saying("locked by another program, so nothing changed")
    db.execute("ROLLBACK")
    for server, reply in zip(servers, replies, strict=True):
        refused = "nothing changed" in str(await reply.saying())
        assert reply.deferred
        assert (reply.seconds < 3, fog(db, server)) == (True, 0 if refused else 1)
    await discord.ask(harm(servers[0]), "Fog 0 → 1")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's prlimit")
async def test_a_disk_that_takes_no_more_gets_a_clear_reply_and_play_goes_on_afterwards(bot, db):
    server, process = bot.discord.servers[0], psutil.Process(bot.process.pid)
    unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (8192, unlimited[1]))
    refusal = await bot.discord.ask(harm(server), "is full, read-only or failing, so nothing changed")
    assert (refusal.private, refusal.deferred, fog(db, server)) == (True, False, 0)
    process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    await bot.discord.ask(harm(server), "Fog 0 → 1")


@pytest.mark.parametrize("status", [429, 500])
async def test_when_discord_fails_just_after_a_commit_the_reply_is_retried_and_the_action_applied_once(bot, db, status):
    server = bot.discord.servers[0]
    bot.discord.faults.append(status)
    await bot.discord.ask(harm(server), "Fog 0 → 1")
    assert (fog(db, server), len(bot.discord.faults)) == (1, 0)


async def test_when_the_reply_is_lost_for_good_pending_and_history_show_the_action(bot):
    discord, server = bot.discord, bot.discord.servers[0]
    discord.faults.extend([429] * 5)
    lost = await discord.send(harm(server, amount=5))
    async with asyncio.timeout(30):
        while "did not take a reply" not in bot.output:
            await asyncio.sleep(0.05)
    assert not lost.messages
    await discord.ask(server.command(3, "pending"), "Fight, Flight or Freeze")
    history = await discord.ask(server.command(3, "history"))
    assert history.messages[0]["content"].count("Sable takes 5 Mental harm") == 1


async def test_when_the_gateway_drops_and_replays_a_command_it_is_applied_once(bot, db):
    discord, server = bot.discord, bot.discord.servers[0]
    interaction = harm(server, amount=5)
    await discord.send(interaction)
    await discord.drop_gateway()
    await asyncio.wait_for(discord.connected.wait(), 30)
    await discord.send(interaction)
    await discord.ask(server.command(1, "dice", pool="1"))  # Writes keep their order, so the replay is over.
    await discord.ask(server.command(3, "pending"), "Fight, Flight or Freeze")
    history = await discord.ask(server.command(3, "history"))
    assert (discord.resumes, history.messages[0]["content"].count("Sable takes 5")) == (1, 1)


async def test_one_user_floods_and_is_told_to_slow_down_while_another_table_plays_on(bot, db):
    discord, (flooded, other, *_) = bot.discord, bot.discord.servers
    flood = [await discord.send(flooded.command(1, "roll", approach="force")) for _ in range(200)]
    meanwhile = await discord.ask(harm(other), "Fog 0 → 1")
    refusals = [reply for reply in flood if "Slow down" in (await reply.saying())["content"]]
    assert (len(refusals), all(reply.private for reply in refusals)) == (170, True)
    assert db.execute("SELECT count(*) FROM history WHERE at > 0").fetchone() == (31,)
    print(f"The other table was answered in {meanwhile.seconds:.3f} s")
