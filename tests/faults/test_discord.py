"""What Discord does that simcord does not, against the real process: late commands, threads and missing members."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from discord import Permissions

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM, PRIVATE_THREAD, PUBLIC_THREAD
from bot.ui.boards import PERMISSIONS
from tests.faults.playing import harm, until

pytestmark = pytest.mark.slow


@asynccontextmanager
async def playing(folder, *, skew=0, member=True):
    """Run the bot for one seeded server, with no more than the invite link's permissions."""
    if not (folder / "harmtrack.db").exists():
        await seed.seed(folder / "harmtrack.db", 1)
    async with loopback.serve(1, skew=skew) as discord:
        server = replace(discord.servers[0], permissions=PERMISSIONS.value)
        discord.servers = [server] if member else []
        async with processes.running(discord, folder) as bot:
            await discord.ask(server.command(1, "sheet"))
            yield discord, server
            assert "Traceback" not in bot.output


@pytest.fixture
async def table(tmp_path):
    async with playing(tmp_path) as running:
        yield running


def pinged(message):
    return [int(id_) for kind in ("users", "roles") for id_ in message["allowed_mentions"].get(kind, ())]


@pytest.mark.parametrize("skew", [0, 300, -300])
async def test_replayed_commands_change_nothing_and_fresh_ones_work_whatever_the_hosts_clock_says(tmp_path, skew):
    async with playing(tmp_path, skew=skew) as (discord, server):
        prompt = await (await discord.send(server.command(GM, "gm panic", character="Mira"))).saying("Flight")
        then = server.ago(30)
        await discord.send(then.command(GM, "gm harm", focused="character", character="S"))
        late = [*(harm(then) for _ in range(31)), then.press(1, prompt, "Fight"), then.command(GM, "gm board")]
        replies = [await discord.send(interaction) for interaction in late]
        await until(lambda: all(reply.too_late for reply in replies))

        fresh = await discord.ask(harm(server))
        assert ("Fog 0 → 1" in str(fresh.messages), fresh.deferred) == (True, False)
        await discord.ask(server.press(1, prompt, "Flight"), "flees")
        sheet = await discord.ask(server.command(1, "sheet"))
        await discord.ask(server.press(1, sheet.messages[0], "Roll"), "Bonus dice")
        assert discord.channel(server).posted == []


async def test_a_command_that_only_looks_late_is_acknowledged_first_and_then_applied(table):
    discord, server = table
    sheet = await discord.ask(server.command(1, "sheet"))
    interaction = harm(server.ago(2.1))
    discord.skew -= 2  # The bot has not heard of this yet, so a slow machine still has time to answer.
    assert (await discord.ask(interaction, "Fog 0 → 1")).deferred
    discord.skew += 2
    await discord.ask(server.command(1, "party"))
    press = server.ago(2.1).press(1, sheet.messages[0], "Roll")
    discord.skew -= 2
    assert not (await discord.ask(press, "Bonus dice")).deferred


async def test_when_discord_refuses_a_committed_actions_reply_its_public_part_goes_to_the_channel(table):
    discord, server = table
    channel = discord.channel(server)
    await discord.ask(server.command(GM, "gm npc", name="Shade", hidden=True))
    discord.faults.append(404)
    await discord.send(harm(server, character="Shade, Sable", amount=5))
    await until(lambda: len(channel.posted) == 2)
    summary, prompt = channel.posted
    assert ("Sable takes 5" in str(summary), "Shade" in str(channel.posted)) == (True, False)
    assert pinged(prompt) == [server.user(3)]

    discord.faults.extend([404, 404])
    await discord.send(server.press(3, prompt, "Flight"))
    await until(lambda: "flees" in channel.messages[prompt["id"]]["content"])


async def test_a_refused_reply_to_something_that_changed_nothing_is_not_posted(table):
    discord, server = table
    discord.faults.append(404)
    await discord.send(server.command(1, "party"))
    await until(lambda: not discord.faults)
    await discord.ask(harm(server))
    assert discord.channel(server).posted == []


async def test_a_server_without_the_bot_keeps_its_channels_and_roles_and_its_gm_gets_the_link(tmp_path):
    async with playing(tmp_path) as (discord, server):
        await discord.ask(server.command(GM, "campaign gm add", who=server.role()))
        await discord.ask(server.command(GM, "campaign create", name="The North"))
        await discord.ask(server.command(GM, "campaign use", name="The North"))
    async with playing(tmp_path, member=False) as (discord, server):
        elsewhere = harm(server)
        elsewhere["channel"]["id"] = elsewhere["channel_id"] = str(server.channel + 50)
        elsewhere["member"]["user"]["id"] = str(server.user(9))  # A GM by the listed role alone.
        reply = await discord.ask(elsewhere, "oauth2/authorize")
        assert ("Sable takes" in str(reply.messages[0]), "deleted" in str(reply.messages)) == (True, False)
        await discord.ask(server.command(GM, "gm board"), "oauth2/authorize")
        await discord.ask(server.command(2, "gm screen"), "oauth2/authorize")
        assert "oauth2" not in str((await discord.ask(server.command(1, "party"))).messages)
    async with playing(tmp_path) as (discord, server):
        await discord.ask(server.command(GM, "campaign settings"), "**Campaign:** The North")


async def test_a_board_in_a_thread_that_was_archived_opens_it_or_waits_for_someone_who_may(table):
    discord, server = table
    inside = replace(server, thread=PUBLIC_THREAD)
    thread = discord.channel(inside)
    await discord.ask(inside.command(GM, "gm board"), "The board is up")
    board = thread.posted[0]["id"]
    thread.archived = True
    await discord.ask(harm(server))
    await until(lambda: "Fog 1" in str(thread.messages[board]))

    thread.archived = thread.locked = True
    refused = thread.refusals
    await discord.ask(harm(server))
    await until(lambda: thread.refusals > refused)
    await asyncio.sleep(0.3)
    await discord.reopen(inside)
    await until(lambda: "Fog 2" in str(thread.messages[board]))


async def test_a_board_in_a_private_thread_says_to_add_the_bot(table):
    discord, server = table
    inside = replace(server, thread=PRIVATE_THREAD)
    refusal = await discord.ask(inside.command(GM, "gm board"), "Add the bot to the thread")
    assert "View Channel" not in str(refusal.messages)
    discord.channel(inside).has_bot = True
    await discord.ask(inside.command(GM, "gm board"), "The board is up")


async def test_a_gm_role_that_cannot_be_mentioned_pings_a_person(table):
    discord, server = table
    asked = await discord.ask(server.command(GM, "campaign delete"))
    await discord.ask(server.press(GM, asked.messages[0], "Delete"), "erased")
    await discord.ask(server.command(1, "character create", name="Mira"))
    prompt = await (await discord.send(server.command(1, "harm", type="physical", amount=6))).saying("Describe")
    assert pinged(prompt) == [server.user(GM)]

    loud = replace(server, permissions=Permissions(mention_everyone=True).value)
    prompt = await (await discord.send(loud.command(1, "harm", type="physical"))).saying("Describe")
    assert pinged(prompt) == [server.gm_role]
