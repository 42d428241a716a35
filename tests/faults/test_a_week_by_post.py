"""A week by post on the real process, in which nobody acts until a ping or a reminder tells them to."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from benchmarks import loopback, processes, seed
from benchmarks.payloads import EPHEMERAL, GM
from tests.faults.playing import until

pytestmark = pytest.mark.slow
MIRA, TOBIN = 1, 2
HOUR, DAY = 3600, 24 * 3600
MENU = 3


class Week:
    """A table whose people open Discord only when they have been notified since they last acted."""

    def __init__(self, discord, folder):
        self.discord, self.folder = discord, folder
        self.channel = discord.channel(discord.servers[0])
        self.notices = []  # Each message as it was posted, since an edit notifies nobody.
        self.read = {}
        add = self.channel.add

        def post(body):
            self.notices.append(add(body))
            return self.notices[-1]

        self.channel.add = post

    @property
    def server(self):
        return replace(self.discord.servers[0], skew=self.discord.skew)

    def move_clock(self, seconds):
        self.discord.skew = seconds
        self.channel.server = self.server

    @asynccontextmanager
    async def day(self, number):
        """Start the bot, which looks for what is overdue as it starts, and kill it at the day's end."""
        self.move_clock((number - 1) * DAY)
        async with processes.running(self.discord, self.folder) as bot:
            yield
        assert "Traceback" not in bot.output

    def unread(self, seat):
        user = str(self.server.user(seat))
        return [
            each
            for each in self.notices[self.read.get(seat, 0) :]
            if not each["flags"] & EPHEMERAL
            and f"<@{user}>" in each["content"]
            and user in map(str, (each["allowed_mentions"] or {}).get("users", ()))
        ]

    async def is_told(self, seat, words):
        try:
            await until(lambda: words in str(self.unread(seat)).replace("**", ""))
        except TimeoutError:
            pytest.fail(f"Seat {seat} was never pinged with {words!r}. The last message was {self.notices[-1]}")

    async def comes(self, seat, told):
        """Come to Discord an hour after a ping that holds some words."""
        await self.is_told(seat, told)
        self.read[seat] = len(self.notices)
        self.move_clock(self.discord.skew + HOUR)

    async def command(self, seat, name, saying="", /, **options):
        return await (await self.discord.send(self.server.command(seat, name, **options))).saying(saying)

    async def press(self, seat, message, label, saying=""):
        return await (await self.discord.send(self.server.press(seat, message, label))).saying(saying)

    async def answers(self, seat, told, label, saying=""):
        await self.comes(seat, told)
        return await self.press(seat, await self.command(seat, "pending", "Waiting: "), label, saying)

    async def passes_the_turn(self, seat, told, to):
        asked = await self.answers(seat, told, "Pass the turn on", "Who goes next?")
        [menu] = [each for row in asked["components"] for each in row["components"] if each["type"] == MENU]
        value = next(each["value"] for each in menu["options"] if each["label"].startswith(to))
        as_button = asked | {"components": [{"components": [menu]}]}
        pick = self.server.press(seat, as_button, "") | {"message": asked}
        pick["data"] |= {"component_type": MENU, "values": [value]}
        await self.discord.ask(pick)


@pytest.fixture
async def week(tmp_path):
    await seed.seed(tmp_path / processes.DATABASE, 1)
    async with loopback.serve(1) as discord:
        yield Week(discord, tmp_path)


async def test_somebody_is_always_told_to_act(week):
    async with week.day(1):
        await week.command(GM, "campaign settings", remind_after=12)
        await week.command(GM, "character retire", character="Sable, Ferro, Wren")
        await week.command(GM, "gm scene start", name="Docks")
        await week.command(GM, "gm npc", name="Ogre")
        await week.command(GM, "gm condition add", character="Tobin", name="Poisoned", secret="gm")
        await week.command(GM, "gm call", character="Mira", approach="guile")
        await week.comes(MIRA, "calls for a roll")  # She reads it, and forgets.
    async with week.day(2):
        await week.answers(MIRA, "a called roll", "Roll")
        await week.comes(GM, "Mira · Guile")
        await week.command(GM, "turn start", character="Mira")
        await week.passes_the_turn(MIRA, "turn", to="Tobin")
        await week.comes(TOBIN, "turn")
        assert (week.unread(GM), week.discord.direct_messages) == ([], [])
    async with week.day(3):
        await treat_the_poison(week)
        await week.passes_the_turn(TOBIN, "their turn", to="Ogre")
        await week.comes(GM, "Ogre")
        await week.command(GM, "turn end")
        await week.command(GM, "gm panic", character="Mira")
        await week.answers(MIRA, "panics", "Flight")
        await week.comes(GM, "Mira runs")
    async with week.day(4):
        await week.comes(GM, "the story waits")
        await week.command(GM, "gm chase", character="Mira, Tobin", length=24)  # Six rolls cannot fill a track.
        await run_a_round(week)
        await week.answers(MIRA, "Due to roll", "Roll Finesse")
        await week.comes(TOBIN, "Due to roll")
    async with week.day(5):
        await week.answers(TOBIN, "a Chase roll", "Roll Force")
        await run_a_round(week)
        await week.is_told(MIRA, "Due to roll")
        await week.command(GM, "gm downtime", "Downtime is open")
        await week.answers(MIRA, "Downtime is open", "Done")
        await week.comes(TOBIN, "Downtime is open")
    async with week.day(7):
        assert week.unread(GM) == []
        await week.answers(TOBIN, "2 Downtime actions", "Done")
        assert week.unread(MIRA) == []
        await week.comes(GM, "<@")
        assert "Nothing is waiting" in str(await week.command(GM, "pending"))
    assert "Poisoned" not in str([each for each in week.channel.messages.values() if not each["flags"] & EPHEMERAL])


async def treat_the_poison(week):
    await until(lambda: week.discord.direct_messages)
    [reminder] = week.discord.direct_messages
    assert ("/pending" in reminder["content"], "Poisoned" in str(reminder)) == (True, False)
    news = await week.command(GM, "pending", "Harm: Poisoned")
    await week.press(GM, news, "Treated: Poisoned")


async def run_a_round(week):
    for seat in (MIRA, TOBIN):
        await week.answers(seat, "Due to roll", "Roll Force")
