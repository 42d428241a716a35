"""Runs Harmtrack and a bare discord.py bot side by side, at two sizes, and prints the figures as Markdown."""

import argparse
import asyncio
import os
import platform
import sqlite3
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks import load, loopback, processes, seed
from benchmarks.load import Driver

SERVERS_A_SHARD = 2500
BURST = 1000
TIMED = {
    "/gm harm": (load.harm, True),
    "/sheet": (load.sheet, True),
    "Autocomplete": (load.autocomplete, True),
    "/sheet at an idle table": (load.sheet, False),
    "Autocomplete at an idle table": (load.autocomplete, False),
}
Figures = dict[str, list[float]]


async def start(stack: AsyncExitStack, folder: Path, servers: int, *, bare: bool) -> Driver:
    """Start a bot with its own Discord, and wait until it has settled."""
    folder.mkdir()
    if not bare:
        await seed.seed(folder / "harmtrack.db", servers)
    discord = await stack.enter_async_context(loopback.serve(servers, -(-servers // SERVERS_A_SHARD)))
    command = processes.BARE if bare else (processes.HARMTRACK, "run")
    bot = await stack.enter_async_context(processes.running(discord, folder, command))
    async with asyncio.timeout(120):
        while not bare and "Backed up" not in bot.output:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
    return Driver(bot, bare=bare)


async def measure(drivers: dict[str, Driver], rounds: int) -> dict[str, Figures]:
    """Take every figure once a round from each bot in turn, so that a slow spell falls on all of them."""
    figures: dict[str, Figures] = {name: defaultdict(list) for name in drivers}
    for driver in drivers.values():
        await driver.mix(2000)
    for _ in range(rounds):
        for measure_, (make, in_play) in [*TIMED.items()] * 3:
            for name, driver in drivers.items():
                figures[name][measure_].append(await driver.median(make, load.TABLES, in_play=in_play))
        for name, driver in drivers.items():
            throughput = await driver.mix(5000)
            figures[name]["mix"].append(throughput.per_second)
            figures[name]["cores"].append(throughput.cores)
            figures[name]["memory"].append(driver.megabytes)
    for name, driver in drivers.items():
        for _ in range(3):
            figures[name]["burst"].append(
                await driver.burst(BURST, load.sheet, load.roll, load.autocomplete, load.harm)
            )
            figures[name]["write burst"].append(await driver.burst(BURST, load.roll, load.harm))
    return figures


def report(figures: dict[str, Figures], servers: int) -> None:
    """Print the table that docs/performance.md holds."""
    small, large = f"{servers // 10:,} servers", f"{servers:,} servers"
    print(f"| Measure | Bare, {small} | Harmtrack | Ratio | Bare, {large} | Harmtrack | Ratio | Large to small |")
    print("|---" * 8 + "|")
    rows: list[tuple[str, str, Callable[[list[float]], float], str]] = [
        (f"{name}, median ms", name, statistics.median, ".2f") for name in TIMED
    ] + [
        ("The mix, commands a second", "mix", statistics.median, ",.0f"),
        ("Cores busy during the mix", "cores", statistics.median, ".2f"),
        (f"Burst of {BURST:,}, seconds to the last acknowledgement", "burst", max, ".2f"),
        ("The same, all of them writes", "write burst", max, ".2f"),
        ("Memory, MB", "memory", max, ".0f"),
    ]
    for title, key, summarise, style in rows:
        bare, ours, big_bare, big = (summarise(figures[name][key]) for name in figures)
        cells = [f"{bare:{style}}", f"{ours:{style}}", f"{ours / bare:.2f}"]
        cells += [f"{big_bare:{style}}", f"{big:{style}}", f"{big / big_bare:.2f}", f"{big / ours:.2f}"]
        print(f"| {title} | {' | '.join(cells)} |")
    for name in ("small", "large"):
        print(f"\nMemory after each round, {name}: {', '.join(f'{mb:.1f}' for mb in figures[name]['memory'])} MB")
    print(f"\n{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")


async def main(servers: int, rounds: int, folder: Path) -> None:
    """Start the four bots, measure them and report."""
    sizes = {"bare small": servers // 10, "small": servers // 10, "bare large": servers, "large": servers}
    async with AsyncExitStack() as stack:
        drivers = {name: await start(stack, folder / name, size, bare="bare" in name) for name, size in sizes.items()}
        report(await measure(drivers, rounds), servers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help="rounds of 6,200 commands for each bot (default: 10)")
    parser.add_argument("--folder", help="where the databases go, which must be a real disk (default: the temp folder)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        asyncio.run(main(10_000, options.rounds, Path(scratch)))
