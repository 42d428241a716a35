"""Reminders against the real process, which looks for what is overdue as it starts."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM
from tests.faults.playing import until

pytestmark = pytest.mark.slow
UNSENT = "A reminder could not be posted"


@pytest.fixture
async def discord(tmp_path):
    await seed.seed(tmp_path / processes.DATABASE, 1)
    async with loopback.serve(1) as serving:
        yield serving


@asynccontextmanager
async def hours_in(hours, discord, folder):
    """Run the bot with Discord's clock moved on, and then kill it."""
    discord.skew = hours * 3600
    async with processes.running(discord, folder) as bot:
        yield bot, replace(discord.servers[0], skew=discord.skew)
    assert "Traceback" not in bot.output


async def panic(discord, server, who):
    await discord.ask(server.command(GM, "gm panic", character=who), "Flight")


async def leave_mira_asked(discord, folder):
    async with hours_in(0, discord, folder) as (_, server):
        await discord.ask(server.command(GM, "campaign settings", remind_after=1))
        await discord.ask(server.command(GM, "gm scene start", name="Docks"))
        await panic(discord, server, "Mira")
    return discord.channel(server)


def reminded(channel):
    return [[name for name in ("Mira", "Tobin") if name in str(each["embeds"])] for each in channel.posted]


async def test_a_question_is_reminded_of_once_however_often_the_bot_is_killed(discord, tmp_path):
    channel = await leave_mira_asked(discord, tmp_path)
    async with hours_in(2, discord, tmp_path) as (_, server):
        await until(lambda: channel.posted)
        await panic(discord, server, "Tobin")
    async with hours_in(4, discord, tmp_path):
        await until(lambda: channel.posted[1:])
    assert reminded(channel) == [["Mira"], ["Tobin"]]


async def test_with_no_permission_to_post_play_goes_on_and_the_gm_is_told(discord, tmp_path):
    channel = await leave_mira_asked(discord, tmp_path)
    allowed, channel.server = channel.server, replace(channel.server, permissions=0)
    async with hours_in(2, discord, tmp_path) as (bot, server):
        await until(lambda: UNSENT in bot.output)
        await discord.ask(server.command(GM, "gm panic", character="Tobin"), UNSENT)
    channel.server = allowed
    async with hours_in(4, discord, tmp_path):
        await until(lambda: channel.posted)
    assert reminded(channel) == [["Tobin"]]
