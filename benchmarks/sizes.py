"""What a campaign's own size costs it: the same command at the limits, and at an ordinary table."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import extremes, load, outcomes
from benchmarks.bench import Bench, print_table
from benchmarks.builds import CURRENT
from benchmarks.extremes import HIDDEN, LONG, OLD_ACTIONS, SEATS, Plan
from benchmarks.loopback import Reply
from benchmarks.outcomes import Tally
from benchmarks.payloads import GM, Json, Server
from benchmarks.processes import Bot
from benchmarks.seed import HISTORY_ROWS

SAMPLES = OLD_ACTIONS
"""Of each case. With one more command to each, that is as many as the flood limit lets one user send."""
QUESTIONS = 200


class Step(NamedTuple):
    """A command, and some words that only its proper answer has."""

    make: Callable[[Server], Json]
    says: str


class Case(NamedTuple):
    """A step to time, and any that come before and after it each time."""

    title: str
    timed: Step
    before: Step | None = None
    then: Step | None = None


def _step(seat: int, name: str, says: str, /, **options: str | int) -> Step:
    return Step(lambda server: server.command(seat, name, focused=None, **options), says)


def _harm(seat: int, name: str) -> Step:
    return _step(seat, "gm harm", f"{name} takes 1", character=name, type="physical")


def _stress(seat: int) -> Step:
    return _step(seat, "gm harm", "Stress", character="Mira", type="stress")


# Each case has a seat of its own, to stay under the flood limit.
_HEAVY = [
    Case("`/dice`", _step(SEATS["Tobin"], "dice", "'embeds': [{", pool="3d2t")),
    Case("`/sheet`", _step(SEATS["Mira"], "sheet", "Fatigue")),
    Case("`/gm harm`", _harm(GM - 1, "Mira"), then=_step(GM - 1, "gm heal", "heals", character="Mira", box="all")),
]
_WAITING = [
    Case("`/gm harm` to that character", _harm(GM - 1, "Mira"), then=_step(GM - 2, "undo", "Mira", character="Mira")),
    Case("One more question", _stress(GM - 3), then=_step(GM - 4, "undo", "Mira", character="Mira")),
    Case("Their `/roll`", _step(SEATS["Mira"], "roll", "'embeds': [{", approach="force")),
    Case("`/gm harm` to another", _harm(GM - 5, "Wren"), then=_step(GM - 6, "undo", "Wren", character="Wren")),
]
_HISTORIES = [
    (
        extremes.harm_and_heal("Tobin"),
        [  # An undo adds a row, so the pages come first.
            Case("`/history`", _step(GM - 1, "history", "Tobin takes")),
            Case("`/history` of a character with no recent row", _step(GM - 2, "history", "edited", character="Sable")),
            Case("`/history` of the character in every row", _step(GM - 5, "history", "takes", character="Tobin")),
            Case("`/undo` of the last action", _step(GM - 3, "undo", "Mira takes"), before=_harm(GM - 3, "Mira")),
            Case(
                "`/undo` on the character in every row",
                _step(GM - 6, "undo", "Tobin takes", character="Tobin"),
                before=_harm(GM - 6, "Tobin"),
            ),
            Case("`/undo` by a player with no recent row", _step(SEATS["Wren"], "undo", "edited")),
            Case("`/undo` on a character with no recent row", _step(GM - 4, "undo", "edited", character="Sable")),
            Case(
                "A player's `/undo` on their character, whose rows are all the GM's",
                _step(SEATS["Tobin"], "undo", "nothing of yours", character="Tobin"),
            ),
        ],
    ),
    (
        extremes.harm_and_heal(HIDDEN),
        [Case("A player's `/history`, behind the GM's secret rows", _step(SEATS["Mira"], "history", "edited"))],
    ),
    (
        extremes.private_roll("Ferro"),
        [
            Case("A player's `/history`, behind another's private rolls", _step(SEATS["Mira"], "history", "edited")),
            Case("The same, of that other's character", _step(SEATS["Wren"], "history", "imported", character="Ferro")),
        ],
    ),
]


async def heavy(bench: Bench) -> None:
    """Time commands about an ordinary character in a heavy campaign, and weigh the history of a laden one."""
    small, large = Server(0), Server(1)
    bot = await _start(
        bench, [extremes.party(small, extremes.harm_and_heal("Tobin"), HISTORY_ROWS), extremes.heavy(large)]
    )
    rows = [await _compare(bot, bench.tally, case, small, large) for case in _HEAVY]
    print_table(["Median ms", "A party of five", "Heavy", "Ratio"], rows)
    if reply := await _take(bot, bench.tally, "Harm to a laden sheet", _harm(GM, extremes.laden(3)), large):
        _weigh_history(bot, reply)


def _weigh_history(bot: Bot, reply: Reply) -> None:
    with closing(sqlite3.connect(bot.database)) as db:
        written = db.execute("SELECT * FROM history WHERE action = ?", (int(reply.id),)).fetchall()
    size = sum(len(str(value).encode()) for row in written for value in row if value is not None)
    print(f"One point of harm to a laden sheet writes {size:,} bytes of history, in {len(written)} row(s).\n")


async def history(bench: Bench) -> None:
    """Time /history and /undo in long histories, each filled with what those must look past."""
    pairs = [(Server(2 * number), Server(2 * number + 1)) for number in range(len(_HISTORIES))]
    plans = [
        extremes.party(server, filler, rows)
        for (filler, _), pair in zip(_HISTORIES, pairs, strict=True)
        for server, rows in zip(pair, (HISTORY_ROWS, LONG), strict=True)
    ]
    bot = await _start(bench, plans)
    print_table(
        ["Median ms", f"{HISTORY_ROWS} rows", f"{LONG:,} rows", "Ratio"],
        [
            await _compare(bot, bench.tally, case, *pair)
            for (_, cases), pair in zip(_HISTORIES, pairs, strict=True)
            for case in cases
        ],
    )


async def waiting(bench: Bench) -> None:
    """Time commands at a table where many questions wait on one character, each on a card in the channel."""
    few, many = Server(0), Server(1)
    filler = extremes.harm_and_heal("Tobin")
    bot = await _start(bench, [extremes.party(server, filler, HISTORY_ROWS) for server in (few, many)])
    for server, count in ((few, 1), (many, QUESTIONS)):
        for number in range(count):
            await _take(bot, bench.tally, "Asking", _stress(GM - 10 - number // 20), server)
    rows = [await _compare(bot, bench.tally, case, few, many) for case in _WAITING]
    print_table(["Median ms", "One question", f"{QUESTIONS} questions", "Ratio"], rows)


async def _start(bench: Bench, plans: Sequence[Plan]) -> Bot:
    async def seed(path: Path, _servers: int) -> None:
        for plan in plans:
            await extremes.add(path, plan)

    return await bench.start(replace(CURRENT, seed=seed), len(plans))


async def _compare(bot: Bot, tally: Tally, case: Case, small: Server, large: Server) -> list[str]:
    """Time a case at two servers by turns, and give its row."""
    times: dict[Server, list[float]] = {small: [], large: []}
    take = partial(_take, bot, tally, case.title)
    for _ in range(SAMPLES):
        for server, taken in times.items():
            if case.before:
                await take(case.before, server)
            taken.append(load.milliseconds(await take(case.timed, server)))
            if case.then:
                await take(case.then, server)
    least, most = median(times[small]), median(times[large])
    return [case.title, f"{least:.2f}", f"{most:.2f}", f"{most / least:.1f} ×"]


async def _take(bot: Bot, tally: Tally, measure: str, step: Step, server: Server) -> Reply | None:
    """Take a step and count its outcome. Give its reply only if that was the proper answer."""
    reply = await bot.discord.send(step.make(server))
    return reply if tally.add(measure, await outcomes.of(reply, step.says)) else None
