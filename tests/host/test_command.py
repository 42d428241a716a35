"""The `harmtrack` command. The slow tests run it as a process, in an empty folder, against the loopback Discord."""

import asyncio
import base64
import logging
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import pytest

import data
from benchmarks import loopback, processes
from benchmarks.loopback import TOKEN
from benchmarks.payloads import GM
from bot import cli
from bot.host import running
from tests.host.command import finish, start

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or a pseudo-terminal")


@pytest.fixture
async def discord():
    async with loopback.serve() as serving:
        yield serving


@posix_only
@pytest.mark.slow
async def test_it_plays_stops_cleanly_and_starts_again_on_the_same_data_without_syncing(discord, tmp_path):
    [server] = discord.servers
    async with processes.running(discord, tmp_path) as bot:
        await discord.ask(server.command(1, "character create", name="Mira"))
        prompt = await (
            await discord.send(server.command(GM, "gm harm", character="Mira", type="mental", amount=5))
        ).saying("Freeze")
        bot.process.send_signal(signal.SIGINT)
        assert await bot.process.wait() == 0
    async with processes.running(discord, tmp_path, processes.COMMAND) as bot:
        assert "Mira fights" in (await (await discord.send(server.press(1, prompt, "Fight"))).saying())["content"]
        bot.process.terminate()
        assert await bot.process.wait() == 0
    assert (discord.syncs, discord.intents) == (1, 1)
    assert bot.output.count("https://discord.com/oauth2/authorize?client_id=") == 2
    assert re.search(r"permissions=(\d+)", bot.output)[1] == str(1 << 10 | 1 << 11 | 1 << 14 | 1 << 38 | 1 << 51)
    assert str(tmp_path / "harmtrack.db") in bot.output
    assert re.findall(f"(?:WARNING|ERROR) .*: .{{20}}|Traceback|{TOKEN}", bot.output) == [
        "WARNING bot.store.schema: There is no database"
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", 'DISCORD_TOKEN={}\r\nHARMTRACK_DB="Zoë\\new.db"'),
        ("cp1252", "DISCORD_TOKEN={}\r\nHARMTRACK_DB=Zoë\\new.db"),
        ("utf-16", '$env:DISCORD_TOKEN="{}"\r\nHARMTRACK_DB=Zoë\\new.db\r\n'),
        ("utf-8", "# Ours\nexport DISCORD_TOKEN={}\nHARMTRACK_DB='Zoë\\new.db'\n"),
    ],
    ids=["Notepad", "Notepad as ANSI", "PowerShell", "Unix"],
)
@pytest.mark.slow
async def test_it_starts_from_a_dot_env_as_an_editor_saves_it_and_plays_a_fight(discord, tmp_path, encoding, text):
    [server] = discord.servers
    (tmp_path / ".env").write_bytes(text.format(TOKEN).encode(encoding))
    unset = {"DISCORD_TOKEN": "", "HARMTRACK_DB": ""}
    async with processes.started(tmp_path, processes.environment(discord.port, tmp_path) | unset):
        await asyncio.wait_for(discord.connected.wait(), 60)
        await discord.ask(server.command(1, "character create", name="Mira"))
        harm = await discord.send(server.command(GM, "gm harm", character="Mira", type="mental", amount=5))
        await discord.ask(server.press(1, await harm.saying("Freeze"), "Fight"), "Mira fights")
    assert (tmp_path / "Zoë\\new.db").exists()


@posix_only
@pytest.mark.slow
async def test_it_plays_while_its_output_is_paused_and_loses_no_line(discord, tmp_path):
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    with suppress(BlockingIOError):
        while True:
            os.write(theirs, b"\n")
    os.set_blocking(theirs, True)
    process = await start(discord.port, tmp_path, "run", stdout=theirs)
    os.close(theirs)
    with os.fdopen(ours, encoding="utf-8") as pipe:
        try:
            await asyncio.wait_for(discord.connected.wait(), 60)
            await discord.ask(discord.servers[0].command(1, "character create", name="Mira"))
        finally:
            process.terminate()
            output = await asyncio.to_thread(pipe.read)
    assert await process.wait() == 0
    assert re.search("The database is .*oauth2/authorize.*Stopped", output, re.DOTALL)


@pytest.mark.slow
def test_a_crash_is_logged_after_every_earlier_line_and_without_the_token():
    program = (
        "from bot.host import running\n"
        f"running.start_logging({TOKEN!r})\n"
        "for number in range(2000): running.log.info('Line %d', number)\n"
        f"raise ValueError({TOKEN!r})"
    )
    crashed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (crashed.returncode, crashed.stderr.count(": Line "), TOKEN in crashed.stderr) == (1, 2000, False)
    assert crashed.stderr.endswith("ValueError: [token]\n")


@pytest.mark.parametrize(
    ("token", "sentence"), [("", "DISCORD_TOKEN is not set"), ("not.the.token", "Discord refused the token")]
)
@pytest.mark.slow
async def test_a_missing_or_refused_token_gets_a_sentence_and_a_failing_exit(discord, tmp_path, token, sentence):
    code, output = await finish(discord.port, tmp_path, "run", token=token)
    assert (code, sentence in output) == (1, True)


@pytest.mark.slow
async def test_a_proxy_that_cannot_be_used_gets_a_sentence_and_a_failing_exit(discord, tmp_path):
    code, output = await finish(discord.port, tmp_path, "run", settings={"HTTPS_PROXY": "socks5://a:hunter2@127.0.0.1"})
    assert (code, "SOCKS" in output, "hunter2" in output) == (1, True, False)


@pytest.mark.slow
async def test_while_the_bot_runs_a_backup_works_but_a_second_bot_and_a_restore_are_refused(discord, tmp_path):
    async with processes.running(discord, tmp_path):
        await discord.ask(discord.servers[0].command(1, "character create", name="Mira"))
        assert (await finish(discord.port, tmp_path, "backup", "saved.db"))[0] == 0
        assert b"Mira" in (tmp_path / "saved.db").read_bytes()
        for arguments in (["run"], ["restore", "saved.db"]):
            code, output = await finish(discord.port, tmp_path, *arguments)
            assert (code, "already running" in output) == (1, True)


@pytest.mark.parametrize("command", ["doctor", "run", "demo"])
@pytest.mark.slow
async def test_a_damaged_rule_file_is_named(discord, tmp_path, command):
    shutil.copytree(Path(data.__file__).parent, tmp_path / "data")
    (tmp_path / "data" / "rulings.toml").write_text("[rulings", encoding="utf-8")
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-c",  # That puts the folder, and the damaged copy in it, first on the path.
        f"import sys, bot.cli; sys.exit(bot.cli.main([{command!r}]))",
        cwd=tmp_path,
        env=processes.environment(discord.port, tmp_path),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await asyncio.wait_for(process.communicate(), 60))[0].decode(errors="replace")
    assert (process.returncode, "rulings.toml is damaged" in output, "Traceback" in output) == (1, True, False)


@pytest.mark.parametrize("command", [["doctor"], ["backup"], ["restore", "saved.db"]], ids=" ".join)
@pytest.mark.skipif(os.name == "nt", reason="Windows takes too long a name for a missing file")
def test_a_place_that_the_system_will_not_look_in_gets_a_sentence(tmp_path, monkeypatch, capsys, command):
    monkeypatch.setenv("HARMTRACK_DB", str(tmp_path / ("a" * 300)))  # Too long a name, since no permission stops root.
    assert (cli.main(command), "File name too long" in "".join(capsys.readouterr())) == (1, True)


@pytest.mark.parametrize("setting", ["HARMTRACK_DB", "XDG_DATA_HOME"])
@posix_only
@pytest.mark.slow
async def test_it_does_not_start_in_a_place_that_the_system_will_not_look_in(discord, tmp_path, setting):
    shut = str(tmp_path / ("a" * 300))
    settings = {"HARMTRACK_DB": "", "XDG_CONFIG_HOME": shut, setting: shut}
    code, output = await finish(discord.port, tmp_path, "run", settings=settings)
    assert (code, "File name too long" in output) == (1, True)


@pytest.mark.slow
async def test_it_says_that_a_database_is_new_and_does_not_start_once_that_is_lost(discord, tmp_path):
    async with processes.running(discord, tmp_path) as bot:
        await discord.ask(discord.servers[0].command(1, "character create", name="Mira"))
        assert (await finish(discord.port, tmp_path, "backup"))[0] == 0
    assert "a new, empty one" in bot.output
    bot.database.unlink()
    code, output = await finish(discord.port, tmp_path, "run")
    assert (code, "harmtrack restore" in output, bot.database.exists()) == (1, True, False)


@pytest.mark.parametrize(("flag", "says"), [("--version", r"harmtrack \d+\.\d+"), ("--help", "doctor")])
def test_version_and_help(capsys, flag, says):
    with pytest.raises(SystemExit) as ended:
        cli.main([flag])
    assert (ended.value.code, bool(re.search(says, capsys.readouterr().out))) == (0, True)


class Terminal:
    """A person at a pseudo-terminal."""

    def __init__(self):
        self.ours, theirs = os.openpty()
        self.streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        self.screen, self._read = "", 0
        asyncio.get_running_loop().add_reader(self.ours, self._take)

    def _take(self):
        self.screen += os.read(self.ours, 4096).decode()

    async def expect(self, words, then_type=None):
        async with asyncio.timeout(60):
            while words not in self.screen[self._read :]:
                await asyncio.sleep(0.02)
        self._read = self.screen.index(words, self._read) + len(words)
        if then_type is not None:
            os.write(self.ours, f"{then_type}\n".encode())


@asynccontextmanager
async def at_a_terminal(port, folder):
    terminal = Terminal()
    process = await start(port, folder, token="", **terminal.streams)
    try:
        yield terminal
    finally:
        process.terminate()
        await process.wait()
        asyncio.get_running_loop().remove_reader(terminal.ours)
        os.close(terminal.ours)
        os.close(terminal.streams["stdin"])
    assert process.returncode == 0


@pytest.fixture
async def first_run(discord, tmp_path):
    async with at_a_terminal(discord.port, tmp_path) as terminal:
        yield terminal


@posix_only
@pytest.mark.slow
async def test_the_guided_set_up_checks_the_token_saves_it_unseen_and_starts_the_bot(first_run, discord, tmp_path):
    await first_run.expect("Type 1 or 2", "2")
    await first_run.expect("It will not show", "123456789012345678")
    await first_run.expect("application id")
    await first_run.expect("It will not show", "not.the.token")
    await first_run.expect("Discord refused")
    assert not list(tmp_path.rglob(".env"))
    await first_run.expect("It will not show", f"Bot {TOKEN}")
    await first_run.expect("oauth2/authorize")
    await asyncio.wait_for(discord.connected.wait(), 60)
    [saved] = tmp_path.rglob(".env")
    assert (saved.read_text(encoding="utf-8"), saved.stat().st_mode & 0o777) == (f"DISCORD_TOKEN={TOKEN}\n", 0o600)
    assert TOKEN not in first_run.screen


def test_the_set_up_names_a_broken_dot_env_before_it_asks_for_a_token(monkeypatch, capsys):
    Path(".env").write_text('HARMTRACK_DB="ours.db', encoding="utf-8")
    monkeypatch.setattr(cli, "_has_terminal", lambda: True)
    monkeypatch.setattr("getpass.getpass", pytest.fail)
    assert (cli.main(["setup"]), "close any quote" in capsys.readouterr().err) == (1, True)


@posix_only
@pytest.mark.slow
async def test_with_no_token_the_demo_is_one_key_away_and_touches_no_database(first_run, tmp_path):
    await first_run.expect("Type 1 or 2", "")
    await first_run.expect("Ctrl-C ends the demo")
    async with (
        aiohttp.ClientSession() as session,
        session.get(re.search(r"http://127\.0\.0\.1:\d+/", first_run.screen)[0]) as page,
    ):
        assert page.status == 200
    assert not list(tmp_path.rglob("*.db"))


@posix_only
@pytest.mark.slow
async def test_a_set_up_that_cannot_reach_discord_tries_again_or_saves_the_token_unchecked(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    async with at_a_terminal(port, tmp_path) as terminal:
        await terminal.expect("Type 1 or 2", "2")
        await terminal.expect("It will not show", TOKEN)
        await terminal.expect("Cannot reach Discord")
        await terminal.expect("Save the token unchecked?", "n")
        await terminal.expect("Save the token unchecked?")
        assert not list(tmp_path.rglob(".env"))
        await terminal.expect("[y]", "")
        await terminal.expect("The bot keeps trying")
        async with loopback.serve(port=port):
            await terminal.expect("oauth2/authorize")
    assert TOKEN in next(tmp_path.rglob(".env")).read_text(encoding="utf-8")
    assert TOKEN not in terminal.screen


def test_the_log_blanks_the_token_and_the_proxys_password_even_in_a_traceback(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://ana:hunter2@127.0.0.1:9")
    error = ValueError(f"bad headers: Bot {TOKEN}, Basic {base64.b64encode(b'ana:hunter2').decode()}")
    record = logging.makeLogRecord({"msg": "sent %s", "args": (TOKEN,), "exc_info": (ValueError, error, None)})
    line = running._WithoutSecrets(TOKEN).format(record)
    assert (line.count("[token]"), line.count("[password]")) == (2, 1)
