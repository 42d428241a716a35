"""Starts a bot as a process of its own, connected to a loopback Discord."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.loopback import TOKEN, Loopback

HERE = Path(__file__).parent
HARMTRACK = os.environ.get("HARMTRACK_UNDER_TEST") or str(Path(sys.executable).with_name("harmtrack"))
"""The installed command. CI points this at one that came from a wheel."""

BARE = (sys.executable, str(HERE / "bare_bot.py"))
_START_SECONDS = 120


@dataclass(frozen=True)
class Bot:
    """A running bot, and the Discord that it is connected to."""

    discord: Loopback
    process: asyncio.subprocess.Process
    log: Path

    @property
    def output(self) -> str:
        """All that it has printed."""
        return self.log.read_text(encoding="utf-8")


def environment(port: int, folder: Path) -> dict[str, str]:
    """Give an environment that reaches only the loopback Discord, and keeps all its files in one folder."""
    homes = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    return {
        **{key: value for key, value in os.environ.items() if not key.startswith("HARMTRACK_")},
        **dict.fromkeys(homes, str(folder)),
        "PYTHONPATH": str(HERE / "redirect"),
        "LOOPBACK_PORT": str(port),
        "DISCORD_TOKEN": TOKEN,
        "HARMTRACK_DB": str(folder / "harmtrack.db"),
    }


@asynccontextmanager
async def running(discord: Loopback, folder: Path, command: Sequence[str] = (HARMTRACK, "run")) -> AsyncIterator[Bot]:
    """Start a bot in a folder, wait until it is connected, and kill it afterwards if it still runs."""
    log = folder / "output.log"
    discord.connected.clear()
    with log.open("ab") as output:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=environment(discord.port, folder),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    bot = Bot(discord, process, log)
    waits = [asyncio.create_task(discord.connected.wait()), asyncio.create_task(process.wait())]
    try:
        await asyncio.wait(waits, timeout=_START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if not discord.connected.is_set():
            raise RuntimeError(f"The bot did not connect:\n{bot.output}")
        yield bot
    finally:
        waits[0].cancel()
        with suppress(ProcessLookupError):
            process.kill()
        await waits[1]
