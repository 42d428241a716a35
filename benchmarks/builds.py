"""The programs that are measured: this Harmtrack, another revision of it, and the bare bot."""

import asyncio
import os
import sys
import zipfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import processes, seed

Seeder = Callable[[Path, int], Awaitable[None]]
_SEED = """
import asyncio, pathlib, sys
from benchmarks.seed import seed
asyncio.run(seed(pathlib.Path(sys.argv[1]), int(sys.argv[2])))
"""


@dataclass(frozen=True)
class Build:
    """A bot's command, and what fills its database for some servers, if it has one."""

    name: str
    command: Sequence[str]
    seed: Seeder | None


BARE = Build("Bare", processes.BARE, None)
CURRENT = Build("Harmtrack", (*processes.COMMAND, "run"), seed.seed)


async def of_revision(revision: str, folder: Path) -> Build:
    """Install a git revision in an environment of its own, with this one's version of each library that both use."""
    source, archive, pins = folder / "source", folder / "source.zip", folder / "pins.txt"
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    folder.mkdir()
    await call("git", "archive", "--output", archive, "--end-of-options", revision, cwd=processes.HERE.parent)
    with zipfile.ZipFile(archive) as files:
        files.extractall(source)
    versions = {each.name: each.version for each in distributions() if each.name != "harmtrack"}
    pins.write_text("".join(f"{name}=={version}\n" for name, version in versions.items()), encoding="utf-8")
    await call(sys.executable, "-m", "venv", programs.parent, cwd=folder)
    await call(programs / "python", "-m", "pip", "install", "--constraint", pins, source, cwd=folder)

    async def seed_its_way(path: Path, servers: int) -> None:
        await call(programs / "python", "-c", _SEED, path, str(servers), cwd=source)

    return Build(revision, (str(programs / "harmtrack"), "run"), seed_its_way)


async def call(*command: str | Path, cwd: Path, settings: Mapping[str, str] | None = None) -> None:
    """Run a program to its end, and show what it said only if it fails."""
    process = await asyncio.create_subprocess_exec(
        *command, cwd=cwd, env=settings, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    said, _ = await process.communicate()
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{said.decode(errors='replace')}")
