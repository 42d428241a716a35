"""Measures the real process against a loopback Discord, and prints its figures as Markdown."""

import argparse
import asyncio
import os
import platform
import sqlite3
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import age, builds, neighbours, speed
from benchmarks.bench import Bench

PARTS = {
    "latency": speed.latency,
    "scale": speed.scale,
    "age": age.measure,
    "neighbours": neighbours.measure,
}


async def main(parts: Sequence[str], revision: str | None, scratch: Path) -> None:
    """Run some parts one after another, each with bots of its own."""
    against = await builds.of_revision(revision, scratch / "against") if revision else None
    for part in parts:
        started = time.perf_counter()
        async with AsyncExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(dir=scratch)))
            bench = Bench(folder, stack, against)
            await PARTS[part](bench)
        print(bench.tally.report(), end="\n\n", flush=True)
        seconds, load = time.perf_counter() - started, psutil.getloadavg()[0]
        print(f"({part} took {seconds:.0f} s, and the load average is {load:.1f})\n", file=sys.stderr)
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="what to run (default: all)")
    parser.add_argument("--against", metavar="REV", help="a git revision to install, and to time in the latency part")
    parser.add_argument("--folder", help="where the databases go, which must be a real disk (default: the temp folder)")
    options = parser.parse_args()
    with TemporaryDirectory(dir=options.folder) as scratch:
        asyncio.run(main(options.only, options.against, Path(scratch).resolve()))
