"""Starts a bot as a process of its own, connected to a loopback Discord."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.loopback import TOKEN, Loopback

HERE = Path(__file__).parent
_INSTALLED = os.environ.get("HARMTRACK_UNDER_TEST")
COMMAND = (_INSTALLED,) if _INSTALLED else (sys.executable, "-P", "-m", "bot")
"""Runs this tree's source in `environment`, unless CI names a command that came from a wheel."""

BARE = (sys.executable, str(HERE / "bare_bot.py"))
LOG = "output.log"
DATABASE = "harmtrack.db"
_START_SECONDS = 120


@dataclass(frozen=True)
class Bot:
    """A running bot, and the Discord that it is connected to."""

    discord: Loopback
    process: asyncio.subprocess.Process
    log: Path

    @property
    def database(self) -> Path:
        """Its database file."""
        return self.log.with_name(DATABASE)

    @property
    def output(self) -> str:
        """All that it has printed."""
        return self.log.read_text(encoding="utf-8")


def environment(port: int, folder: Path, command: Sequence[str] = COMMAND) -> dict[str, str]:
    """Return an environment that reaches only the loopback Discord, and keeps all its files in one folder."""
    homes = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    dropped = {key for key in os.environ if key.startswith("HARMTRACK_") or key.lower().endswith("_proxy")}
    source = [HERE.parent] if command[0] == sys.executable else []  # An installed command has its own.
    return {
        **{key: value for key, value in os.environ.items() if key not in dropped},
        **dict.fromkeys(homes, str(folder)),
        "PYTHONPATH": os.pathsep.join(map(str, [HERE / "redirect", *source])),
        "LOOPBACK_PORT": str(port),
        "DISCORD_TOKEN": TOKEN,
        "HARMTRACK_DB": str(folder / DATABASE),
    }


@asynccontextmanager
async def started(
    folder: Path, settings: Mapping[str, str], command: Sequence[str] = (*COMMAND, "run")
) -> AsyncIterator[asyncio.subprocess.Process]:
    """Start a bot in a folder, with its output in `LOG` there, and kill it afterwards if it still runs."""
    with (folder / LOG).open("ab") as output:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, env=settings, stdin=asyncio.subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        if sys.platform == "win32" and process.returncode is None:  # There the bot is a child of its launcher.
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(process.pid).children(recursive=True)
                for child in reversed(children):
                    child.kill()
                psutil.wait_procs(children)
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@asynccontextmanager
async def running(discord: Loopback, folder: Path, command: Sequence[str] = (*COMMAND, "run")) -> AsyncIterator[Bot]:
    """Start a bot in a folder, wait until it is connected, and kill it afterwards if it still runs."""
    discord.connected.clear()
    async with started(folder, environment(discord.port, folder, command), command) as process:
        bot = Bot(discord, process, folder / LOG)
        waits = [asyncio.create_task(discord.connected.wait()), asyncio.create_task(process.wait())]
        try:
            await asyncio.wait(waits, timeout=_START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if not discord.connected.is_set():
            raise RuntimeError(f"The bot did not connect:\n{bot.output}")
        yield bot
