"""What the tables do, and the ways of timing it."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import psutil

from benchmarks import payloads
from benchmarks.loopback import Reply
from benchmarks.payloads import EPHEMERAL, GM, Json, Server
from benchmarks.processes import Bot
from benchmarks.seed import PLAYERS

TABLES = 50
ROUND = 20
"""Commands in a round of the mix."""

_DEFERRAL_ENDED = "Done."  # The private message that comes before a deferred command's public answer.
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


async def is_answered(reply: Reply) -> bool:
    """Wait for a public answer or for suggestions, and tell whether they came. A deferral is neither."""
    try:
        await reply.saying()
        if reply.private and reply.messages[0]["content"] != _DEFERRAL_ENDED:
            return False
        return (await reply.public()).get("choices") != []
    except TimeoutError:
        return False


async def require_answer(reply: Reply) -> None:
    """Wait for an answer, and stop the run if there is none."""
    if not await is_answered(reply):
        raise RuntimeError(f"A refusal or a missed deadline would flatter the figures: {reply}")


class Driver:
    """Plays against one bot. It moves from server to server, so that no user reaches the flood limit."""

    def __init__(self, bot: Bot, *, bare: bool) -> None:
        self.bot = bot
        self._bare = bare
        servers = bot.discord.servers
        # A stride that shares no factor with the count visits every server, all over the database.
        self.visits: Iterator[tuple[Server, int]] = (
            (servers[visit * 7919 % len(servers)], visit // len(servers)) for visit in itertools.count()
        )
        self._process = psutil.Process(bot.process.pid)

    @property
    def megabytes(self) -> float:
        """The bot's resident memory."""
        return self._process.memory_info().rss / 1e6

    async def median(self, make: Callable[[Server, int], Json], count: int, *, after_roll: bool) -> float:
        """Time some commands one after another, in milliseconds, at idle tables or at ones that have just rolled."""
        visits = list(itertools.islice(self.visits, count))
        for visit in visits if after_roll else ():
            await self._ask(roll(*visit))
        replies = [await self._ask(make(*visit)) for visit in visits]
        return statistics.median(reply.seconds or 0 for reply in replies) * 1000

    async def mix(self, commands: int) -> "Throughput":
        """Play the mix at many tables at once, each as fast as it is answered."""
        rounds = iter(range(commands // ROUND))

        async def table() -> None:
            for _ in rounds:
                await self._round(*next(self.visits))

        self.bot.discord.forget()
        started, cpu = time.perf_counter(), sum(self._process.cpu_times()[:2])
        await asyncio.gather(*(table() for _ in range(TABLES)))
        seconds = time.perf_counter() - started
        return Throughput(commands / seconds, (sum(self._process.cpu_times()[:2]) - cpu) / seconds)

    async def burst(self, count: int, *makers: Callable[[Server, int], Json]) -> float:
        """Deliver commands all at once, and give the seconds until the last was acknowledged."""
        interactions = [make(*next(self.visits)) for make in itertools.islice(itertools.cycle(makers), count)]
        started = time.perf_counter()
        replies = [await self.bot.discord.send(interaction) for interaction in interactions]
        for reply in replies:
            await require_answer(reply)
        return max(reply.sent + (reply.seconds or 0) for reply in replies) - started

    async def _round(self, server: Server, turn: int) -> None:
        """Play 5 sheets, 5 autocompletes, 4 rolls, 3 harms, 1 heal and 2 presses. One harm raises a prompt."""
        for offset in range(5):
            await self._ask(sheet(server, turn + offset))
            await self._ask(autocomplete(server, turn + offset))
            if offset < 4:
                rolled = await self._ask(roll(server, turn + offset))
            if offset < 2:
                await self._ask(harm(server, turn + offset))
        await self._press(server, 1 + (turn + 3) % len(PLAYERS), rolled, "Roll again")
        stressed = await self._ask(server.command(GM, "gm harm", character="Bandit 1", type="stress"))
        await self._press(server, GM, stressed, "Fog")
        await self._ask(server.command(GM, "gm heal", character="party, Bandit 1", box="all"))

    async def _press(self, server: Server, seat: int, reply: Reply, label: str) -> None:
        if self._bare:
            await self._ask(server.press(seat, payloads.message(server.channel, _ANY_BUTTON), ""))
            return
        pressed = await reply.saying(f"'label': '{label}")
        if pressed["flags"] & EPHEMERAL:  # The first answer is then that card, redrawn.
            await (await self.bot.discord.send(server.press(seat, pressed, label))).public()
        else:
            await self._ask(server.press(seat, pressed, label))

    async def _ask(self, interaction: Json) -> Reply:
        reply = await self.bot.discord.send(interaction)
        await require_answer(reply)
        return reply


class Throughput(NamedTuple):
    """Commands a second, and the cores that the bot kept busy meanwhile."""

    per_second: float
    cores: float
