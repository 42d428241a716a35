"""Where one part of the benchmark starts its bots, and how it reports."""

import asyncio
import math
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import loopback, processes
from benchmarks.builds import Build
from benchmarks.outcomes import Tally
from benchmarks.processes import Bot

SERVERS_A_SHARD = 2500
_SETTLE_SECONDS = 120


@dataclass(frozen=True)
class Bench:
    """A scratch folder, the stack that stops every bot in it, and the count of their misses."""

    folder: Path
    stack: AsyncExitStack
    against: Build | None
    tally: Tally = field(default_factory=Tally)

    async def start(self, build: Build, servers: int) -> Bot:
        """Seed a bot's database, start it with a Discord of its own, and wait until its chores are done."""
        folder = Path(mkdtemp(dir=self.folder))
        if build.seed:
            await build.seed(folder / processes.DATABASE, servers)
        discord = await self.stack.enter_async_context(loopback.serve(servers, -(-servers // SERVERS_A_SHARD)))
        bot = await self.stack.enter_async_context(processes.running(discord, folder, build.command))
        async with asyncio.timeout(_SETTLE_SECONDS):
            while build.seed and "Backed up" not in bot.output:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        return bot


def ratio(figure: float, base: float) -> float:
    """Divide one figure by another, which is 0 if it is the rate of a bot that answered nothing."""
    return figure / base if base else math.nan


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table as Markdown."""
    print(*(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)), sep="\n", end="\n\n", flush=True)
