"""Live cards against the real process: tokens that run out, bursts, crashes, restores and missing permissions."""

import asyncio
import re
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace

import pytest

from benchmarks import loopback, processes, seed
from benchmarks.channels import ApiError
from benchmarks.payloads import GM, PUBLIC_THREAD
from bot.store import backups
from bot.ui.boards import PERMISSIONS
from tests.faults.playing import harm, until

pytestmark = pytest.mark.slow
MIRA, TOBIN = 1, 2
OUTAGE = ApiError(503, 0, "Service Unavailable")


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


async def answer_from_the_list(discord, server):
    listed = await (await discord.send(server.command(GM, "pending"))).saying("Flight")
    await discord.ask(server.press(GM, listed, "Flight"))


async def closes(channel, message):
    await until(lambda: "Freeze" not in str(channel.messages[message["id"]]["components"]))


async def shows(channel, message, words):
    await until(lambda: words in str(channel.messages[message["id"]]))


@asynccontextmanager
async def slow_request(discord, method, path, which=lambda _: True):
    """Keep the bot's next such request waiting until the block ends. Gives an event that is set when it arrives."""
    handle, arrived, released = discord.handle, asyncio.Event(), asyncio.Event()

    async def slowly(request):
        if request.method == method and path in request.path and which(request) and not arrived.is_set():
            await request.read()  # Discord carries it out even if the bot has gone by then.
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
    await answer_from_the_list(discord, later(discord, server, 20))
    await closes(channel, card)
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
        channel.failing = dict.fromkeys([posted["id"], card["id"]], OUTAGE)
        await answer_from_the_list(discord, server)
        await discord.ask(harm(server))
    assert channel.messages[card["id"]] is card
    channel.failing = {}
    async with running(discord, tmp_path):
        await closes(channel, card)
        await shows(channel, posted, "Fog 1")


async def test_a_kill_during_an_edit_ends_true_though_the_change_was_undone(discord, server, tmp_path):
    channel = discord.channel(server)
    async with AsyncExitStack() as first_run:
        await first_run.enter_async_context(running(discord, tmp_path))
        posted = await board(discord, server)
        async with slow_request(discord, "PATCH", posted["id"]) as editing:
            await discord.ask(harm(server))
            await until(editing.is_set)
            await discord.ask(server.command(GM, "undo"))
            await first_run.aclose()
    await shows(channel, posted, "Fog 1")
    async with running(discord, tmp_path):
        await until(lambda: "Fog 1" not in str(channel.messages[posted["id"]]))


async def test_a_restore_turns_back_the_cards_and_a_board_that_has_since_moved(discord, server, tmp_path):
    channel = discord.channel(server)
    async with running(discord, tmp_path) as bot:
        posted, card = await board(discord, server), await panic(discord, server)
        await discord.ask(harm(server))
        await shows(channel, posted, "Fog 1")
        saved = backups.make(bot.database, None)
        await discord.ask(server.press(MIRA, card, "Flight"))
        await discord.ask(harm(server))
        await shows(channel, posted, "Fog 2")
        later_card, moved = await panic(discord, server, "Tobin"), await board(discord, server)
    backups.restore(bot.database, saved)
    async with running(discord, tmp_path):
        await shows(channel, moved, "Fog 1")
        await until(lambda: posted["id"] not in channel.messages)
        await until(lambda: later_card["id"] not in channel.messages)
        await shows(channel, card, "Fight, Flight or Freeze?")
        await discord.ask(server.press(MIRA, channel.messages[card["id"]], "Fight"))
        await closes(channel, card)


async def test_with_no_channel_permissions_everything_but_the_board_plays(discord, server, bot):
    server = replace(server, permissions=0)
    channel = discord.channel(server)
    await discord.ask(server.command(GM, "gm board"), "The board needs")
    card = await panic(discord, server)
    await answer_from_the_list(discord, server)
    await closes(channel, card)
    await discord.ask(server.command(TOBIN, "turn start"), "'s turn")
    await discord.ask(harm(server, character="Tobin"))
    downtime = await (await discord.send(server.command(GM, "gm downtime"))).saying("Downtime is open")
    await discord.ask(server.press(TOBIN, downtime, "Rest"), "1 action left")
    assert (channel.posted, channel.edits) == ([], 0)


async def test_a_card_that_was_out_of_reach_follows_again_once_a_press_brings_a_new_token(discord, server, bot):
    server = replace(server, permissions=0)
    channel, card = discord.channel(server), await panic(discord, server, "Mira, Tobin, Sable")
    server = later(discord, server, 20)
    await discord.ask(server.command(GM, "character retire", character="Sable"))
    await until(lambda: channel.refusals)
    await discord.ask(server.press(TOBIN, card, "Flight"), "Tobin")
    await answer_from_the_list(discord, server)
    await closes(channel, card)


async def test_a_card_in_an_archived_thread_waits_for_someone_to_open_it(discord, server, bot):
    inside = replace(server, thread=PUBLIC_THREAD)
    thread, card = discord.channel(inside), await panic(discord, inside)
    thread.archived = True
    await answer_from_the_list(discord, server)
    await until(lambda: thread.refusals)
    await discord.ask(server.command(MIRA, "sheet"))
    assert (thread.archived, thread.messages[card["id"]]) == (True, card)
    await discord.reopen(inside)
    await closes(thread, card)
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
    assert "Mira flees" in str(await answered.public())


@asynccontextmanager
async def refusing(channel, cards, error):
    channel.failing = dict.fromkeys((card["id"] for card in cards), error)
    yield lambda: channel.refusals
    channel.failing = {}


@asynccontextmanager
async def hanging_on(discord, card):
    def is_of_card(request):
        return any(reply.original == card["id"] and token in request.path for token, reply in discord.replies.items())

    async with slow_request(discord, "PATCH", "/messages/", is_of_card) as arrived:
        yield arrived.is_set


FAULTS = {
    "403": ApiError(403, 50001, "Missing Access"),
    "503": OUTAGE,
    "429": ApiError(429, 0, "You are being rate limited.", retry_after=1.0),
    "hang": None,
}


async def test_a_channels_trouble_holds_up_no_press_and_no_other_channel(tmp_path):
    """Each fault has a server of its own, so that their waits overlap."""
    await seed.seed(tmp_path / processes.DATABASE, len(FAULTS))
    async with loopback.serve(len(FAULTS)) as discord, running(discord, tmp_path), asyncio.TaskGroup() as plays:
        for server, fault in zip(discord.servers, FAULTS, strict=True):
            plays.create_task(play_through(discord, server, fault))


async def play_through(discord, server, fault):
    inside = replace(server, thread=PUBLIC_THREAD)
    channel, thread, posted = discord.channel(server), discord.channel(inside), await board(discord, server)
    older = [await call(discord, inside, seat) for seat in range(-1, -4, -1)]
    card = await panic(discord, inside, "Mira, Tobin")  # The newest, so the first to be edited.
    trouble = refusing(thread, [*older, card], FAULTS[fault]) if FAULTS[fault] else hanging_on(discord, card)
    async with trouble as is_met:
        await discord.ask(server.command(MIRA, "character edit", name="Vesna"))
        await until(is_met)
        pressed = await discord.ask(inside.press(TOBIN, card, "Flight"), "Vesna")
        assert not pressed.deferred, fault
        after_the_press = thread.messages[card["id"]]["embeds"]
        for seat in range(1, 7):
            await discord.ask(inside.command(seat, "dice", pool="1d6"))
        await discord.ask(harm(server))
        await shows(channel, posted, "Fog 1")
        assert not any("Vesna" in str(thread.messages[each["id"]]) for each in older), fault
    await discord.reopen(inside)
    for each in older:
        await shows(thread, each, "Vesna")
    await until(lambda: thread.messages[card["id"]]["embeds"] == after_the_press)
    assert thread.refusals < 10, fault


async def test_a_locked_thread_keeps_its_board_and_the_gm_is_told_to_unlock_it(discord, server, bot):
    inside = replace(server, thread=PUBLIC_THREAD)
    thread, posted = discord.channel(inside), await board(discord, inside)
    thread.locked = True
    await discord.ask(server.command(MIRA, "harm", type="mental"))
    await until(lambda: stored(bot, "thread is locked"))
    await discord.ask(harm(server, amount=2), "Unlock it")
    await discord.reopen(inside)
    await shows(thread, posted, "Fog 2")
    assert thread.refusals == 1


def stored(bot, words):
    with closing(sqlite3.connect(bot.database)) as db:
        return any(words in settings for (settings,) in db.execute("SELECT settings FROM campaigns"))


async def call(discord, server, seat):
    return await (await discord.send(server.command(seat, "gm call", character="Mira", approach="force"))).public()
