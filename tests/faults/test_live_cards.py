"""Live cards against the real process: tokens that run out, bursts, crashes, restores and missing permissions."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM, PUBLIC_THREAD
from bot.store import backups
from bot.ui.boards import PERMISSIONS
from tests.faults.playing import harm, until

MIRA, TOBIN = 1, 2


@pytest.fixture
async def discord(tmp_path):
    await seed.seed(tmp_path / processes.DATABASE, 1)
    async with loopback.serve(1) as serving:
        yield serving


@pytest.fixture
def server(discord):
    return replace(discord.servers[0], permissions=PERMISSIONS.value)


@asynccontextmanager
async def running(discord, folder):
    """Run the bot, kill it, and then search all that it wrote for the interactions' tokens."""
    async with processes.running(discord, folder) as bot:
        yield bot
    assert "Traceback" not in bot.output
    written = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert not {token.decode() for token in re.findall(rb"token-\d+", written)}
    assert all(token.startswith("token-") for token in discord.replies)


@pytest.fixture
async def bot(discord, tmp_path):
    async with running(discord, tmp_path) as started:
        await until(lambda: "Ready" in started.output)  # It then catches up, which would cover for a missed edit.
        yield started


async def panic(discord, server, who="Mira"):
    return await (await discord.send(server.command(GM, "gm panic", character=who))).saying("Flight")


async def board(discord, server):
    await discord.ask(server.command(GM, "gm board"), "The board is up")
    return discord.channel(server).posted[-1]


async def answer_from_a_copy(discord, server):
    copy = await (await discord.send(server.command(MIRA, "pending"))).saying("Flight")
    await discord.ask(server.press(MIRA, copy, "Flight"), "chose **Flight**")


async def shows(channel, message, words):
    await until(lambda: words in str(channel.messages[message["id"]]))


@asynccontextmanager
async def slow_request(discord, method, path):
    """Keep the bot's next such request waiting until the block ends. Gives an event that is set when it arrives."""
    handle, arrived, released = discord.handle, asyncio.Event(), asyncio.Event()

    async def slowly(request):
        if request.method == method and path in request.path and not arrived.is_set():
            arrived.set()
            await released.wait()
        return await handle(request)

    discord.handle = slowly
    try:
        yield arrived
    finally:
        released.set()


def later(discord, server, minutes):
    discord.skew += minutes * 60
    return server.ago(-minutes * 60)


async def test_a_card_whose_token_has_run_out_follows_through_the_channel(discord, server, bot):
    channel, card = discord.channel(server), await panic(discord, server)
    await answer_from_a_copy(discord, later(discord, server, 20))
    await shows(channel, card, "chose **Flight**")
    assert (channel.edits, channel.messages[card["id"]]["components"]) == (1, [])


async def test_a_burst_of_changes_makes_few_edits_and_ends_true(discord, server, bot):
    channel, posted = discord.channel(server), await board(discord, server)
    card = await panic(discord, server)
    changes = [
        server.command(GM - number % 5, "gm mark", character="Sable", box="fog", amount=1 + number % 2)
        for number in range(49)
    ]
    for change in changes:
        await discord.ask(change)
    await discord.ask(server.command(GM, "gm mark", character="Sable", box="fog", amount=3))
    await shows(channel, posted, "Fog 3")
    assert channel.edits <= 10
    assert channel.messages[card["id"]] is card


async def test_a_card_follows_a_change_that_was_made_while_it_was_being_posted(discord, server, bot):
    async with slow_request(discord, "POST", "/webhooks/") as posting:
        reply = await discord.send(harm(server, character="Mira", amount=5))
        await until(posting.is_set)
        await discord.ask(server.command(MIRA, "character edit", name="Vesna"), "Vesna")
    card = await reply.saying("Flight")
    await shows(discord.channel(server), card, "Vesna")


async def test_a_card_follows_a_change_that_was_made_while_it_was_being_edited(discord, server, bot):
    channel, posted = discord.channel(server), await board(discord, server)
    async with slow_request(discord, "PATCH", posted["id"]) as editing:
        await discord.ask(harm(server), "Fog 0 → 1")
        await until(editing.is_set)
        await discord.ask(harm(server), "Fog 1 → 2")
    await shows(channel, posted, "Fog 2")


async def test_a_kill_between_a_commit_and_its_edits_ends_true_after_the_restart(discord, server, tmp_path):
    channel = discord.channel(server)
    async with running(discord, tmp_path):
        posted, card = await board(discord, server), await panic(discord, server)
        channel.failing = {posted["id"], card["id"]}
        await answer_from_a_copy(discord, server)
        await discord.ask(harm(server))
    assert "chose" not in str(channel.messages[card["id"]])
    channel.failing = set()
    async with running(discord, tmp_path):
        await shows(channel, card, "chose **Flight**")
        await shows(channel, posted, "Fog 1")


async def test_a_restore_turns_the_cards_back(discord, server, tmp_path):
    channel = discord.channel(server)
    async with running(discord, tmp_path) as bot:
        posted, card = await board(discord, server), await panic(discord, server)
        await discord.ask(harm(server))
        await shows(channel, posted, "Fog 1")
        saved = backups.make(bot.database, None)
        await discord.ask(server.press(MIRA, card, "Flight"), "chose **Flight**")
        await discord.ask(harm(server))
        await shows(channel, posted, "Fog 2")
    backups.restore(bot.database, saved)
    async with running(discord, tmp_path):
        await shows(channel, posted, "Fog 1")
        await shows(channel, card, "Fight, Flight or Freeze?")
        await discord.ask(server.press(MIRA, channel.messages[card["id"]], "Fight"), "chose **Fight**")


async def test_with_no_channel_permissions_everything_but_the_board_plays(discord, server, bot):
    server = replace(server, permissions=0)
    channel = discord.channel(server)
    await discord.ask(server.command(GM, "gm board"), "The board needs")
    card = await panic(discord, server)
    await answer_from_a_copy(discord, server)
    await shows(channel, card, "chose **Flight**")
    await discord.ask(server.command(TOBIN, "turn start"), "'s turn")
    await discord.ask(harm(server, character="Tobin"))
    downtime = await (await discord.send(server.command(GM, "gm downtime"))).saying("Spend your actions")
    await discord.ask(server.press(TOBIN, downtime, "Rest"), "1 action left")
    assert (channel.posted, channel.edits) == ([], 0)


async def test_a_card_that_was_out_of_reach_follows_again_once_a_press_brings_a_new_token(discord, server, bot):
    server = replace(server, permissions=0)
    channel, card = discord.channel(server), await panic(discord, server, "Mira, Tobin, Sable")
    server = later(discord, server, 20)
    await discord.ask(server.command(GM, "character retire", character="Sable"))
    await until(lambda: channel.refusals)
    await discord.ask(server.press(TOBIN, card, "Flight"), "Tobin")
    copy = await (await discord.send(server.command(MIRA, "pending"))).saying("Flight")
    await discord.ask(server.press(MIRA, copy, "Flight"), "nothing more is waiting")
    await shows(channel, card, "nothing more is waiting")


async def test_a_card_in_an_archived_thread_waits_for_someone_to_open_it(discord, server, bot):
    inside = replace(server, thread=PUBLIC_THREAD)
    thread, card = discord.channel(inside), await panic(discord, inside)
    thread.archived = True
    await answer_from_a_copy(discord, server)
    await until(lambda: thread.refusals)
    await discord.ask(server.command(MIRA, "sheet"))
    assert (thread.archived, thread.messages[card["id"]]) == (True, card)
    await discord.reopen(inside)
    await shows(thread, card, "chose **Flight**")
    assert thread.edits == 0, "its token was still good"


async def test_a_board_that_was_replaced_out_of_reach_is_taken_down_once_it_can_be(discord, server, bot):
    inside = replace(server, thread=PUBLIC_THREAD)
    thread, old = discord.channel(inside), await board(discord, inside)
    thread.archived = thread.locked = True
    new = await board(discord, server)
    await until(lambda: thread.refusals)
    await discord.reopen(inside)
    await until(lambda: old["id"] not in thread.messages)
    assert new["id"] in discord.channel(server).messages


async def test_a_board_that_the_bot_was_shut_out_of_is_taken_down_once_it_is_let_in(discord, server, bot):
    channel, posted = discord.channel(server), await board(discord, server)
    channel.has_bot = False
    await discord.ask(server.command(MIRA, "harm", type="mental"))
    await until(lambda: channel.refusals)
    channel.has_bot = True
    await discord.ask(server.command(MIRA, "harm", type="mental"))
    await until(lambda: posted["id"] not in channel.messages)
    await discord.ask(harm(server), "has stopped")


async def test_with_no_channel_permissions_an_answer_from_the_gms_list_is_still_told(discord, server, bot):
    server = replace(server, permissions=0)
    await panic(discord, server)
    server = later(discord, server, 20)
    listed = await discord.ask(server.command(GM, "pending"))
    answered = await discord.send(server.press(GM, listed.messages[0], "Flight"))
    assert "Mira chooses Flight" in str(await answered.public())
