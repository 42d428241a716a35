"""What a heavy campaign, or the worst uploads, do to everyone else's answers and to the bot's memory."""

import asyncio
import itertools
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import builds, extremes, load, outcomes, processes, seed, uploads
from benchmarks.bench import Bench, print_table
from benchmarks.load import Driver
from benchmarks.outcomes import Outcome, Tally
from benchmarks.payloads import GM, Json, Server
from benchmarks.processes import Bot
from bot.dispatch import client
from bot.store.upkeep import NO_SERVER

OTHERS = 500
"""The ordinary servers."""
HEAVY = Server(OTHERS)
SENDERS = 3
"""The users who send each upload at once, each in an empty server of their own."""
PARTY_HARMS = (6, client.MOST_COMMANDS)
_PROBE_SECONDS, _TAIL_SECONDS, _QUIET_SECONDS, _WORK_SECONDS = 0.02, 0.5, 2, 120
_MEMORY_SECONDS = 0.05
_CONFIRM = "Delete for good"
HEADS = ["Seconds", "Its own refused", "Late", "Others' commands", "Refused", "Late", "Median ms", "Worst ms"]

Work = Callable[[Bot], Awaitable[list[Outcome]]]
"""Something costly to ask of the bot. It tells what became of its requests."""


async def measure(bench: Bench) -> None:
    """Keep ordinary tables playing beside a heavy campaign, and then beside uploads."""
    await _beside_heavy(bench)
    await _beside_uploads(bench)


async def _beside_heavy(bench: Bench) -> None:
    """Have the heavy campaign do each costly thing, and weigh the backups."""
    bot = await bench.start(replace(builds.CURRENT, seed=_seed_with_heavy), OTHERS + 1)
    meanwhile = partial(beside, Driver(bot, builds.CURRENT, bench.tally), bench.tally)
    before = await _backup_megabytes(bot)
    rows = [
        await meanwhile("Does nothing", _rest),
        await meanwhile(f"Asks for {client.MOST_SUGGESTIONS} suggestions at once", _type),
        *[await meanwhile(f"Harms its party {times} times at once", partial(_harm, times)) for times in PARTY_HARMS],
        await meanwhile("Is deleted and erased", _delete),
    ]
    after, left = await _backup_megabytes(bot), _megabytes_in_use(bot)
    rows.append(await meanwhile("Is imported", _import))
    print_table(["While the heavy campaign", *HEADS], rows)
    print(f"A backup takes {before:.1f} MB with the heavy campaign, and {after:.1f} MB once it is erased.")
    print(f"The pages still in use then take {left:.1f} MB.\n")


async def _beside_uploads(bench: Bench) -> None:
    """Send each of the worst files to one bot, and read its memory before, at its peak and after a rest."""
    files = list(uploads.worst())
    bot = await bench.start(replace(builds.CURRENT, seed=_seed_others), OTHERS + SENDERS * len(files))
    others, empty, rows = Driver(bot, builds.CURRENT, bench.tally), iter(bot.discord.servers[OTHERS:]), []
    for upload in files:
        bot.discord.forget()
        send = partial(_upload, upload.kind, upload.make(), list(itertools.islice(empty, SENDERS)))
        readings = [others.megabytes]
        watching = asyncio.create_task(_watch_memory(others, readings))
        row = await beside(others, bench.tally, f"{upload.kind.name}: {upload.title}", send)
        await _rest(bot)
        watching.cancel()
        rows.append([*row, *(f"{each:,.0f}" for each in (readings[0], max(readings), readings[-1]))])
    print_table([f"While {SENDERS} users each send", *HEADS, "MB before", "Peak", "After"], rows)


async def _watch_memory(driver: Driver, readings: list[float]) -> None:
    while True:
        await asyncio.sleep(_MEMORY_SECONDS)
        readings.append(driver.megabytes)


async def _seed_others(path: Path, _servers: int) -> None:
    await seed.seed(path, OTHERS)


async def _seed_with_heavy(path: Path, _servers: int) -> None:
    await seed.seed(path, OTHERS)
    await extremes.add_heavy(path, HEAVY)


async def beside(others: Driver, tally: Tally, title: str, work: Work, below: int = OTHERS) -> list[str]:
    """Send other servers' commands at a steady rate, answered or not, until some work is done. Give its row."""

    async def probe(interaction: Json) -> tuple[Outcome, float]:
        reply = await others.bot.discord.send(interaction)
        return await outcomes.of(reply), (time.perf_counter() - reply.sent) * 1000

    started, working, probes = time.perf_counter(), asyncio.ensure_future(work(others.bot)), []
    makers = itertools.cycle((load.harm, load.sheet, load.autocomplete))
    visits = (visit for visit in others.visits if visit[0].number < below)
    while not working.done():
        probes.append(asyncio.create_task(probe(next(makers)(*next(visits)))))
        await asyncio.wait([working], timeout=_PROBE_SECONDS)
    seconds, own = time.perf_counter() - started, working.result()
    theirs, times = zip(*await asyncio.gather(*probes), strict=True)
    for outcome in theirs:
        tally.add(f"Other servers, beside “{title}”", outcome)
    counts = [f"{own.count(Outcome.REFUSED)} of {len(own)}", str(own.count(Outcome.LATE)), f"{len(theirs):,}"]
    counts += [str(theirs.count(Outcome.REFUSED)), str(theirs.count(Outcome.LATE))]
    return [title, f"{seconds:.1f}", *counts, f"{median(times):.0f}", f"{max(times):,.0f}"]


async def _rest(_bot: Bot) -> list[Outcome]:
    await asyncio.sleep(_QUIET_SECONDS)
    return []


async def _type(bot: Bot) -> list[Outcome]:
    """Ask for the costliest suggestions: a misspelt name, and the conditions that the party has."""
    asked = []
    for _ in range(client.MOST_SUGGESTIONS // 2):
        asked.append(HEAVY.command(GM, "gm harm", focused="character", character="Vetran 25"))
        asked.append(HEAVY.command(GM, "gm condition remove", focused="name", character="party", name="Affl"))
    return await _at_once(bot, asked)


async def _harm(times: int, bot: Bot) -> list[Outcome]:
    seat = GM - times  # A GM for each row, so that the flood limit refuses none.
    return await _at_once(
        bot, [HEAVY.command(seat, "gm harm", character="party", type="physical") for _ in range(times)]
    )


async def _delete(bot: Bot) -> list[Outcome]:
    asked = await bot.discord.send(HEAVY.command(GM, "campaign delete"))
    if (outcome := await outcomes.of(asked, _CONFIRM)) is not Outcome.ANSWERED:
        return [outcome]
    card = await asked.saying(_CONFIRM)
    outcome = await outcomes.of(await bot.discord.send(HEAVY.press(GM, card, _CONFIRM)), "gone for good", past=card)
    try:
        async with asyncio.timeout(_WORK_SECONDS):
            while _number(bot, f"SELECT count(*) FROM campaigns WHERE server_id = {NO_SERVER}"):  # noqa: ASYNC110, S608
                await asyncio.sleep(0.1)
    except TimeoutError:
        return [Outcome.LATE]
    await asyncio.sleep(_TAIL_SECONDS)  # The write-ahead log is emptied last.
    return [outcome]


async def _import(bot: Bot) -> list[Outcome]:
    file = bot.discord.attach("heavy.json", extremes.heavy_file(HEAVY))
    return await _at_once(bot, [HEAVY.command(GM, "campaign import", file=file)])


async def _upload(kind: uploads.Kind, data: bytes, senders: list[Server], bot: Bot) -> list[Outcome]:
    file = bot.discord.attach("upload", data)
    return await _at_once(bot, [server.command(kind.seat, kind.command, file=file) for server in senders], kind.says)


async def _at_once(bot: Bot, interactions: list[Json], says: str = "") -> list[Outcome]:
    replies = [await bot.discord.send(interaction) for interaction in interactions]
    for reply in replies:
        reply.patience = _WORK_SECONDS  # Costly requests queue, and the row lasts until the last is done.
    answered, heard = await asyncio.gather(*(outcomes.of(reply, says) for reply in replies)), 0
    while (count := sum(len(reply.messages) for reply in replies)) > heard:  # An answer can be many messages.
        heard = count
        await asyncio.sleep(_TAIL_SECONDS)
    return answered


async def _backup_megabytes(bot: Bot) -> float:
    folder = bot.database.parent
    file = folder / "weighed.db"
    settings = processes.environment(bot.discord.port, folder)
    await builds.call(*processes.COMMAND, "backup", file, cwd=folder, settings=settings)
    size = file.stat().st_size
    file.unlink()
    return size / 1e6


def _megabytes_in_use(bot: Bot) -> float:
    pages = _number(bot, "PRAGMA page_count") - _number(bot, "PRAGMA freelist_count")
    return pages * _number(bot, "PRAGMA page_size") / 1e6


def _number(bot: Bot, query: str) -> int:
    with closing(sqlite3.connect(bot.database)) as db:
        [(number,)] = db.execute(query)
    return int(number)
