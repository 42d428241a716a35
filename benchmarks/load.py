"""What the tables do, and the ways of timing it."""

import asyncio
import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import psutil

from benchmarks import outcomes, payloads
from benchmarks.builds import BARE, Build
from benchmarks.loopback import Reply
from benchmarks.outcomes import Outcome, Tally
from benchmarks.payloads import EPHEMERAL, GM, Json, Server
from benchmarks.processes import Bot
from benchmarks.seed import PLAYERS

TABLES = 50
ROUND = 20
"""Commands in a round of the mix."""

_MIX = "the mix"
_ANY_BUTTON = {
    "components": [{"type": 1, "components": [{"type": 2, "style": 1, "label": "Roll", "custom_id": "any"}]}]
}


def harm(server: Server, turn: int = 0) -> Json:
    """Give a GM's harm. Each visit to a server takes the next player, so that no track fills."""
    return server.command(GM, "gm harm", character=PLAYERS[turn % len(PLAYERS)], type="physical", note="a cudgel")


def sheet(server: Server, turn: int = 0) -> Json:
    """Give a player's look at their sheet."""
    return server.command(1 + turn % len(PLAYERS), "sheet")


def autocomplete(server: Server, turn: int = 0) -> Json:
    """Give a GM's first letter of a name."""
    return server.command(GM, "gm harm", focused="character", character=PLAYERS[turn % len(PLAYERS)][0])


def roll(server: Server, turn: int = 0) -> Json:
    """Give a player's Clash."""
    return server.command(1 + turn % len(PLAYERS), "roll", approach="force", action="clash")


def milliseconds(answered: Reply | None) -> float:
    """Give the time to a command's first response. A miss counts as endless, so that it cannot flatter a median."""
    return answered.seconds * 1000 if answered and answered.seconds else math.inf


class Driver:
    """Plays against one bot. It moves from server to server, so that no user reaches the flood limit."""

    def __init__(self, bot: Bot, build: Build, tally: Tally) -> None:
        self.bot = bot
        self._bare = build is BARE
        self._tally = tally
        servers = bot.discord.servers
        self._name = f"{build.name} with {len(servers):,} servers"
        # A stride that shares no factor with the count visits every server, all over the database.
        self.visits: Iterator[tuple[Server, int]] = (
            (servers[visit * 7919 % len(servers)], visit // len(servers)) for visit in itertools.count()
        )
        self._process = psutil.Process(bot.process.pid)

    @property
    def megabytes(self) -> float:
        """The bot's resident memory, with that of any process in which it is parsing a file."""
        total = self._process.memory_info().rss
        for child in self._process.children():
            with suppress(psutil.NoSuchProcess):
                total += child.memory_info().rss
        return total / 1e6

    async def median(self, make: Callable[[Server, int], Json], count: int, *, after_roll: bool) -> float:
        """Time some commands one after another, in milliseconds, at idle tables or at ones that have just rolled."""
        visits = list(itertools.islice(self.visits, count))
        for visit in visits if after_roll else ():
            await self._ask("single commands", roll(*visit))
        return statistics.median([milliseconds(await self._ask("single commands", make(*visit))) for visit in visits])

    async def mix(self, commands: int) -> "Throughput":
        """Play the mix at many tables at once, each as fast as it is answered. Only answers count toward the rate."""
        rounds = iter(range(commands // ROUND))

        async def table() -> int:
            return sum([await self._round(*next(self.visits)) for _ in rounds])

        self.bot.discord.forget()
        started, cpu = time.perf_counter(), sum(self._process.cpu_times()[:2])
        answered = sum(await asyncio.gather(*(table() for _ in range(TABLES))))
        seconds = time.perf_counter() - started
        return Throughput(answered / seconds, (sum(self._process.cpu_times()[:2]) - cpu) / seconds)

    async def burst(self, count: int, *makers: Callable[[Server, int], Json]) -> float:
        """Deliver commands all at once, and give the seconds until the last acknowledgement that Discord took."""
        interactions = [make(*next(self.visits)) for make in itertools.islice(itertools.cycle(makers), count)]
        started = time.perf_counter()
        replies = [await self.bot.discord.send(interaction) for interaction in interactions]
        for outcome in await asyncio.gather(*map(outcomes.of, replies)):
            self._count("bursts", outcome)
        return max((reply.sent + reply.seconds for reply in replies if reply.seconds), default=math.inf) - started

    async def _round(self, server: Server, turn: int) -> int:
        """Play 5 sheets, 5 autocompletes, 4 rolls, 3 harms, 1 heal and 2 presses, and count the answers."""
        ask, replies = partial(self._ask, _MIX), []
        for offset in range(5):
            replies.append(await ask(sheet(server, turn + offset)))
            replies.append(await ask(autocomplete(server, turn + offset)))
            if offset < 4:
                replies.append(rolled := await ask(roll(server, turn + offset)))
            if offset < 2:
                replies.append(await ask(harm(server, turn + offset)))
        replies.append(rolled and await self._press(server, 1 + (turn + 3) % len(PLAYERS), rolled, "Roll again"))
        replies.append(stressed := await ask(server.command(GM, "gm harm", character="Bandit 1", type="stress")))
        replies.append(stressed and await self._press(server, GM, stressed, "Fog"))
        replies.append(await ask(server.command(GM, "gm heal", character="party, Bandit 1", box="all")))
        return sum(reply is not None for reply in replies)

    async def _press(self, server: Server, seat: int, reply: Reply, label: str) -> Reply | None:
        if self._bare:
            return await self._ask(_MIX, server.press(seat, payloads.message(server.channel, _ANY_BUTTON), ""))
        pressed = await outcomes.message(reply, lambda message: f"'label': '{label}" in str(message))
        if pressed is None:
            self._count(_MIX, Outcome.LATE)
            return None
        # A private card is redrawn first, and the answer follows it.
        return await self._ask(
            _MIX, server.press(seat, pressed, label), pressed if pressed["flags"] & EPHEMERAL else None
        )

    async def _ask(self, measure: str, interaction: Json, past: Json | None = None) -> Reply | None:
        """Send a command and count its outcome. Give its reply only if it was answered."""
        reply = await self.bot.discord.send(interaction)
        return reply if self._count(measure, await outcomes.of(reply, past=past)) else None

    def _count(self, measure: str, outcome: Outcome) -> bool:
        return self._tally.add(f"{self._name}, {measure}", outcome)


class Throughput(NamedTuple):
    """Commands a second, and the cores that the bot kept busy meanwhile."""

    per_second: float
    cores: float
