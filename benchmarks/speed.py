"""Ordinary tables: how fast they are answered, how many a bot carries, and in how much memory."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median

from benchmarks import load
from benchmarks.bench import Bench, print_table, ratio
from benchmarks.builds import BARE, CURRENT, Build
from benchmarks.load import Driver

SMALL, LARGE = 1_000, 10_000
BURST = 1_000
_WARM_UP, _MIX = 500, 2_000
_LATENCY_ROUNDS, _SCALE_ROUNDS = 12, 3
_TIMED = {"`/gm harm`": load.harm, "`/sheet`": load.sheet, "Autocomplete": load.autocomplete}

Figures = dict[Driver, dict[str, list[float]]]
"""Each bot's readings of each measure, one to a round."""


async def latency(bench: Bench) -> None:
    """Time single commands and the mix beside the bare bot, and beside another revision if there is one."""
    builds = [BARE, CURRENT, *filter(None, [bench.against])]
    bare, ours, *others = drivers = await _warmed(bench, [(build, SMALL) for build in builds])
    figures = await _times(drivers, _LATENCY_ROUNDS)
    heads = [*(build.name for build in builds), *(f"To {each.name}" for each in (BARE, *builds[2:]))]
    print_table(
        ["Median ms", *heads],
        (
            [
                name,
                *(f"{median(figures[driver][name]):.2f}" for driver in drivers),
                *(f"{_median_ratio(figures[ours][name], figures[other][name]):.2f} ×" for other in (bare, *others)),
            ]
            for name in _TIMED
        ),
    )
    rates: dict[Driver, list[float]] = {driver: [] for driver in drivers}
    for _ in range(_SCALE_ROUNDS):
        for driver, taken in rates.items():
            taken.append((await driver.mix(_MIX // 2)).per_second)
    cells = [f"{median(taken):,.0f}" for taken in rates.values()]
    ratios = [f"{_median_ratio(rates[ours], rates[other]):.2f} ×" for other in (bare, *others)]
    print_table(["Commands a second", *heads], [["The mix", *cells, *ratios]])


async def scale(bench: Bench) -> None:
    """Load Harmtrack and the bare bot at two sizes."""
    drivers = await _warmed(bench, [(build, size) for size in (SMALL, LARGE) for build in (BARE, CURRENT)])
    _, small, _, large = drivers
    times = await _times([small, large], _LATENCY_ROUNDS // 2)
    figures: Figures = {driver: defaultdict(list) for driver in drivers}
    for _ in range(_SCALE_ROUNDS):
        for driver, taken in figures.items():
            throughput = await driver.mix(_MIX)
            taken["mix"].append(throughput.per_second)
            taken["cores"].append(throughput.cores)
            taken["memory"].append(driver.megabytes)
    for _ in range(_SCALE_ROUNDS):
        for driver, taken in figures.items():
            taken["burst"].append(await driver.burst(BURST, load.sheet, load.roll, load.autocomplete, load.harm))
            taken["writes"].append(await driver.burst(BURST, load.roll, load.harm))

    def row(title: str, key: str, summarise: Callable[[list[float]], float], style: str) -> list[str]:
        bare, ours, big_bare, big = (summarise(taken[key]) for taken in figures.values())
        at_small = [f"{bare:{style}}", f"{ours:{style}}", f"{ratio(ours, bare):.2f}"]
        at_large = [f"{big_bare:{style}}", f"{big:{style}}", f"{ratio(big, big_bare):.2f}"]
        return [title, *at_small, *at_large, f"{ratio(big, ours):.2f}"]

    heads = [head for size in (SMALL, LARGE) for head in (f"Bare, {size:,} servers", "Harmtrack", "Ratio")]
    print_table(
        ["Measure", *heads, "Large to small"],
        [
            row("The mix, commands a second", "mix", median, ",.0f"),
            row("Cores busy during the mix", "cores", median, ".2f"),
            row(f"Burst of {BURST:,}, seconds to the last acknowledgement", "burst", max, ".2f"),
            row("The same, all of them writes", "writes", max, ".2f"),
            row("Memory, MB", "memory", max, ".0f"),
        ],
    )
    ratios = ", ".join(f"{name} {_median_ratio(times[large][name], times[small][name]):.2f} ×" for name in _TIMED)
    print(f"Single commands, large to small: {ratios}.")
    print(f"The larger database takes {large.bot.database.stat().st_size / 1e6:,.0f} MB.\n")


async def _warmed(bench: Bench, wanted: Sequence[tuple[Build, int]]) -> list[Driver]:
    """Start some builds at once, each with its number of servers, and warm them up."""
    bots = await asyncio.gather(*(bench.start(*each) for each in wanted))
    drivers = [Driver(bot, build, bench.tally) for bot, (build, _) in zip(bots, wanted, strict=True)]
    for driver in drivers:
        await driver.mix(_WARM_UP)
    return drivers


async def _times(drivers: Sequence[Driver], rounds: int) -> Figures:
    """Time each command once a round on each bot in turn, so that a slow spell falls on all of them."""
    figures: Figures = {driver: defaultdict(list) for driver in drivers}
    for _ in range(rounds):
        for name, make in _TIMED.items():
            for driver in drivers:
                figures[driver][name].append(await driver.median(make, load.TABLES, after_roll=make is load.harm))
    return figures


def _median_ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    return median(ratio(mine, other) for mine, other in zip(ours, theirs, strict=True))
