"""Exports that Discord will not take, and uploads whose parser fails, against the real process."""

import asyncio
import gzip
import os
import signal
import sys

import pytest

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM

pytestmark = pytest.mark.slow

# The bot, but a file that names "Hang" has a parser that writes down its process id and never returns.
HANGING = """
import gzip, sys
from bot import cli, client
from bot.store.formats import parsing

class Hang:
    def __reduce__(self):
        return exec, ("import os, time; os.mkdir(f'{os.getpid()}.hangs'); time.sleep(3600)",)

run = parsing.run
parsing.run = lambda parse, data: run(Hang() if b"Hang" in gzip.decompress(data) else parse, data)
client.DRAIN_SECONDS = 0.1
sys.exit(cli.main(["run"]))
"""


async def test_a_file_that_discord_refuses_gives_way_to_a_reply_that_names_the_backup(tmp_path, monkeypatch):
    monkeypatch.setattr(loopback, "FILE_BYTES", 10)
    await seed.seed(tmp_path / "harmtrack.db", 1)
    async with loopback.serve(1) as discord, processes.running(discord, tmp_path) as bot:
        [server] = discord.servers
        for seat, command in [(1, "character export"), (GM, "campaign export"), (GM, "campaign delete")]:
            reply = await discord.ask(server.command(seat, command), "harmtrack backup")
            assert (reply.private, reply.messages[0]["attachments"]) == (True, [])
        assert "Delete for good" in str(reply.messages[0])
        assert "Traceback" not in bot.output


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
async def test_a_parser_that_is_killed_frees_the_line_and_one_that_hangs_does_not_hold_up_a_stop(tmp_path):
    await seed.seed(tmp_path / "harmtrack.db", 2)
    command = [sys.executable, "-c", HANGING]
    async with loopback.serve(2) as discord, processes.running(discord, tmp_path, command) as bot:

        async def upload(server, name):
            file = discord.attach("sheet.json.gz", gzip.compress(b'{"name": "%s"}' % name))
            return await discord.send(server.command(GM, "character import", file=file))

        async def hanging_process():
            async with asyncio.timeout(120):
                while not (marks := list(tmp_path.glob("*.hangs"))):
                    await asyncio.sleep(0.05)
            marks[0].rmdir()
            return int(marks[0].stem)

        first, second = discord.servers
        stuck, parser = await upload(first, b"Hang"), await hanging_process()
        behind = await upload(second, b"Zelda")
        os.kill(parser, signal.SIGKILL)
        await stuck.saying("could not finish reading")
        await behind.saying("Zelda")

        await upload(first, b"Hang")
        parser = await hanging_process()
        bot.process.terminate()
        assert await asyncio.wait_for(bot.process.wait(), 100) == 0
        with pytest.raises(ProcessLookupError):
            os.kill(parser, 0)
        assert "Traceback" not in bot.output
