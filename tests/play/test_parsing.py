"""A large file is parsed in a process of its own, with the same result."""

import asyncio
import gzip
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from bot.engine.errors import InputError, RefusedError
from bot.store.formats import character_file, parsing

FILE = b'{"name": "Mira"}'


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    """Let the other process find this module's parsers."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


async def test_a_small_file_stays_in_the_process():
    assert await parsing.run(process_id, FILE) == os.getpid()


@pytest.mark.slow
@pytest.mark.parametrize("data", [gzip.compress(FILE, mtime=0), FILE.ljust(20_000)], ids=["compressed", "large"])
async def test_a_large_or_compressed_file_leaves_the_process(data):
    assert await parsing.run(process_id, data) != os.getpid()


@pytest.mark.slow
async def test_a_result_and_a_refusal_come_back_from_the_other_process():
    assert await parsing.run(character_file.parse, gzip.compress(FILE)) == character_file.parse(FILE)
    with pytest.raises(InputError, match='unknown key "nme"'):
        await parsing.run(character_file.parse, gzip.compress(b'{"nme": "Mira"}'))


@pytest.fixture
def children(monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def recording(*command, **options):
        started.append(await start(*command, **options))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", recording)
    return started


def process_id(_data):
    return os.getpid()


def hang(_data):
    Path("hanging").touch()
    time.sleep(3600)


def be_killed(_data):
    os.kill(os.getpid(), signal.SIGTERM)


def run_out_of_memory(_data):
    raise MemoryError


def be_interrupted(_data):
    raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize("parse", [be_killed, run_out_of_memory, be_interrupted])
async def test_a_process_that_dies_gets_a_refusal_and_no_traceback(parse, caplog, capfd):
    with pytest.raises(RefusedError, match="could not finish reading that file, so nothing changed"):
        await parsing.run(parse, gzip.compress(FILE))
    assert "exit code" in caplog.text
    assert "Traceback" not in caplog.text + capfd.readouterr().err


async def test_a_process_that_cannot_start_gets_a_refusal(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    with pytest.raises(RefusedError, match="could not finish reading"):
        await parsing.run(process_id, gzip.compress(FILE))


@pytest.mark.slow
async def test_a_process_that_hangs_is_ended_and_the_refusal_states_the_time(monkeypatch, children):
    monkeypatch.setattr(parsing, "SECONDS", 2)
    with pytest.raises(RefusedError, match="took over 2 seconds"):
        await parsing.run(hang, FILE.ljust(1_000_000))
    assert all(child.returncode for child in children)


@pytest.mark.slow
async def test_a_shutdown_ends_a_process_that_hangs(children):
    work = asyncio.create_task(parsing.run(hang, gzip.compress(FILE)))
    while not (Path("hanging").exists() or work.done()):
        await asyncio.sleep(0.05)
    work.cancel()
    with pytest.raises(asyncio.CancelledError):
        await work
    [child] = children
    assert child.returncode
