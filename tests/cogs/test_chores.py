import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date

import pytest
from simcord.backend import serializers
from simcord.http import router

from bot import cli, config
from bot.play import chores
from bot.store import backups, files
from cogs import chores as cogs_chores
from tests.damage import zero_a_page
from tests.simulated import Simulation

HOUR = 3600
DAY = 24 * HOUR


def dailies(simulation):
    return sorted(files.backup_folder(simulation.path).glob("*-daily-*.db"))


def give_an_owner(simulation, monkeypatch, *, team=False):
    """simcord's application is owned by the bot itself. Return a function that reads a real owner's messages."""
    backend, user = simulation.env.backend, simulation.env.create_user("Olive")
    person = dict(serializers.user_payload(backend.get_user(user.id)))
    member = {"user": person, "membership_state": 2, "team_id": "7", "role": "admin"}
    owned = {"team": {"id": "7", "name": "Us", "icon": None, "owner_user_id": person["id"], "members": [member]}}
    [(route, usual)] = [each for each in router._ROUTES["GET"] if each[0] == ["oauth2", "applications", "@me"]]
    ours = (route, lambda request: usual(request) | (owned if team else {"owner": person}))
    monkeypatch.setitem(router._ROUTES, "GET", [ours if each[0] == route else each for each in router._ROUTES["GET"]])

    def inbox():
        messages = backend.messages.get(backend.get_dm_channel(user.id).id, {})
        return [message.embeds[0]["description"].replace("\\", "") for message in messages.values()]

    return inbox


def block_backups(simulation):
    folder = files.backup_folder(simulation.path)
    aside = folder.rename(folder.with_name("aside"))
    folder.touch()

    def unblock():
        folder.unlink()
        aside.rename(folder)

    return unblock


async def test_ten_days_with_a_zeroed_page_leave_the_last_good_backup_and_everything_points_to_it(
    tmp_path, monkeypatch, capsys, no_logged_errors
):
    path = tmp_path / "harmtrack.db"
    monkeypatch.setenv(config.DATABASE, str(path))
    monkeypatch.setenv(config.TOKEN, ".".join(["MTIzNDU2Nzg5MDEyMzQ1Njc4", "a" * 6, "b" * 38]))
    async with Simulation.running(path) as simulation:
        inbox = give_an_owner(simulation, monkeypatch)
        table = await simulation.add_server()
        await table.ana("character create", name="Mira")
        await table.env.advance_time(DAY + HOUR)
        good = dailies(simulation)
        zero_a_page(path)
        for _ in range(10):
            await table.env.advance_time(DAY)
        assert (len(good), dailies(simulation)) == (2, good)
        assert 9 <= len(inbox()) <= 10
        assert all("is damaged" in message and good[-1].name in message for message in inbox())

    assert cli.main(["doctor"]) == 1
    report = capsys.readouterr().out
    assert f"FIX Integrity: {path} is damaged" in report
    assert f"FIX Backups: the newest good one is {good[-1]}" in report
    assert cli.main(["backup", "copy.db"]) == 1
    assert "copy of it is damaged" in capsys.readouterr().err
    assert not list(tmp_path.glob("copy.db*"))

    assert cli.main(["restore", str(good[-1])]) == 0
    assert cli.main(["doctor"]) == 0
    with closing(sqlite3.connect(path)) as db:
        assert "Mira" in db.execute("SELECT body FROM subjects").fetchone()[0]


@pytest.mark.parametrize("team", [False, True])
async def test_a_failed_backup_is_told_to_the_owner_once_and_tried_again_within_the_hour(simulation, monkeypatch, team):
    inbox = give_an_owner(simulation, monkeypatch, team=team)
    unblock = block_backups(simulation)
    await simulation.env.advance_time(DAY + 12 * HOUR)
    [message] = inbox()
    assert "The daily backup failed" in message
    unblock()
    assert len(dailies(simulation)) == 1
    await simulation.env.advance_time(HOUR)
    assert (len(dailies(simulation)), len(inbox())) == (2, 1)


async def test_an_owner_who_could_not_be_reached_is_told_later(simulation, monkeypatch):
    inbox = give_an_owner(simulation, monkeypatch)
    block_backups(simulation)
    simulation.env.inject_error("POST", "/channels/*/messages", status=403, code=50007, times=2)
    await simulation.env.advance_time(DAY + HOUR)
    assert not inbox()
    await simulation.env.advance_time(2 * HOUR)
    assert len(inbox()) == 1


async def test_doctor_fails_for_an_idle_bot_that_cannot_back_up(simulation, monkeypatch, capsys):
    monkeypatch.setenv(config.DATABASE, str(simulation.path))
    unblock = block_backups(simulation)
    await simulation.env.advance_time(2 * DAY + HOUR)
    unblock()
    cli.main(["doctor"])
    assert "FIX Backups" in capsys.readouterr().out


async def test_a_failing_backup_does_not_stop_an_erasure_which_reaches_both_files(table, simulation):
    block_backups(simulation)
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await simulation.game.tend(lambda db: db.execute("UPDATE history SET at = 0").rowcount)
    await chores.server_left(simulation.game, table.guild.id, table.env.now() - chores.GRACE)
    await table.env.advance_time(DAY + HOUR)
    assert not [file for file in simulation.path.parent.glob("harmtrack.db*") if b"Mira" in file.read_bytes()]


async def test_a_server_that_took_the_bot_back_unheard_is_not_erased_in_the_outage_or_after(table, simulation, caplog):
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})  # Discord goes on listing it.
    await table.env.settle()
    await chores.server_left(simulation.game, table.guild.id, table.env.now() - chores.GRACE)
    await simulation.game.tend(lambda db: db.execute("UPDATE history SET at = 0").rowcount)
    table.env.inject_error("GET", "/users/@me/guilds", status=503, times=40)
    newest = dailies(simulation)[-1]
    await table.env.advance_time(DAY + HOUR)
    assert (bool(await table.characters()), dailies(simulation)[-1] > newest) == (True, True)
    await table.env.advance_time(2 * DAY)
    assert (bool(await table.characters()), "failed" in caplog.text) == (True, False)


async def test_an_owner_who_cannot_be_told_in_an_outage_leaves_no_traceback(simulation, monkeypatch, caplog):
    async def offline(*_):
        raise ConnectionResetError

    monkeypatch.setattr(cogs_chores, "_message_owner", offline)
    block_backups(simulation)
    await simulation.env.advance_time(DAY + HOUR)
    assert ("Could not send" in caplog.text, "Traceback" in caplog.text) == (True, False)


async def test_a_bug_in_the_sweep_stops_neither_the_backup_nor_the_rounds(simulation, monkeypatch, caplog):
    monkeypatch.setattr(chores, "sweep", None)
    await simulation.env.advance_time(2 * DAY + HOUR)
    assert len(dailies(simulation)) == 3
    assert "TypeError" in caplog.text
    caplog.clear()


async def test_the_chores_clear_away_what_a_killed_backup_left(simulation, monkeypatch):
    monkeypatch.setattr(files, "ABANDONED_SECONDS", -1)
    left = files.backup_folder(simulation.path) / "harmtrack-daily-2025-06-01.db.partial"
    left.touch()
    await simulation.env.advance_time(DAY + HOUR)
    assert not left.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")
async def test_a_backup_leaves_the_bots_locks_on_the_database(direct):
    path = direct.game.database.path
    await direct.look()
    await asyncio.to_thread(backups.make_daily, path, date(2027, 1, 1))
    take = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+b'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    assert (
        b"BlockingIOError"
        in subprocess.run([sys.executable, "-c", take, path], capture_output=True, check=False).stderr
    )
