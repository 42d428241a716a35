"""The board, which keeps itself up to date."""

import asyncio
from datetime import timedelta

import discord
import pytest

from tests.evening import thread
from tests.simulated import Seen


def edits(table):
    return sum(request.method == "PATCH" and "/channels/" in request.path for request in table.env.http_requests)


@pytest.fixture
async def board(table):
    await table.gm("gm board")
    await table.env.advance_time(5)
    return table.shown_to(table.ana)[-1]


async def test_the_board_gathers_edits_and_always_ends_on_the_last_state(table, board):
    before = edits(table)
    for _ in range(3):
        await table.ana("harm", type="fog")
    assert (edits(table) - before, "Fog 1" in board) == (1, True)
    await table.env.advance_time(1)
    assert (edits(table) - before, "Fog 3" in board) == (2, True)
    await table.ana("roll", approach="force")
    await table.env.advance_time(60)
    assert edits(table) - before == 2


async def test_the_board_catches_up_after_a_restart_and_only_if_it_is_behind(table, board, simulation):
    for _ in range(2):
        await table.ana("harm", type="fog")
    await simulation.restart()
    assert "Fog 2" in board
    before = edits(table)
    await simulation.restart()
    assert edits(table) == before


async def test_the_board_is_tried_again_when_discord_fails(table, board):
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=500)
    await table.ana("harm", type="fog")
    assert "Fog 1" not in board
    await table.env.advance_time(5)
    assert "Fog 1" in board


async def test_posting_the_board_again_moves_it(table, board):
    await table.gm("gm board")
    assert board.messages[0].id not in [message.id for message in table.channel.history()]
    assert table.shown_to(table.ana).text.count("Campaign: Main") == 1


async def test_when_the_board_is_deleted_play_goes_on_and_the_gm_is_told_once(table, board):
    table.env.backend.delete_message(table.channel.id, board.messages[0].id)
    for _ in range(2):
        assert len((await table.ana("harm", type="fog")).messages) == 1
    assert (await table.gm("gm harm", character="Mira", type="fog"))[1].refuses("/gm board")
    assert len((await table.gm("party")).messages) == 1


@pytest.mark.parametrize(("permission", "name"), [("send_messages", "Send Messages"), ("embed_links", "Embed Links")])
async def test_without_a_permission_commands_work_and_the_board_names_what_is_missing(table, permission, name):
    overwrites = {table.env.bot.user: discord.PermissionOverwrite(**{permission: False})}
    gm = table.gm.in_channel(table.guild.create_text_channel("locked", overwrites=overwrites))
    assert "Fight" in (await gm("gm harm", character="Mira", type="mental", amount=5)).labels
    assert (await gm("gm board")).refuses(name)


async def test_deleting_a_hidden_npc_does_not_edit_the_board(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm board")
    await table.env.advance_time(3)
    [board] = [each for each in table.shown_to(table.ana).messages if "Campaign: Main" in Seen([each])]
    edited = board._message.edited_timestamp
    await table.gm.press(await table.gm("character delete", character="Shade"), "Delete for good")
    await table.env.advance_time(3)
    assert board._message.edited_timestamp == edited
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete for good")
    await table.env.advance_time(3)
    assert "Tobin" not in Seen([board])


async def test_the_board_lists_scenes_in_the_order_that_they_started(table):
    names = ["Well", "Docks", "Tower", "Crypt", "Mill", "Attic"]
    for name in names:
        await table.gm("gm npc", name=f"{name} guard")
        await table.gm.in_channel(thread(table, name))("gm scene start", name=name, character=f"{name} guard")
        await table.env.advance_time(1)
    assert sorted(names, key=(await table.ana("party")).text.index) == names


async def test_a_change_of_house_rules_and_its_undo_edit_just_the_cards_that_they_change(table, board):
    await table.ana("harm", type="fog", amount=4)
    downtime = await table.gm("gm downtime")
    await table.env.advance_time(15 * 60)  # Past its token, a card is edited through the channel as the board is.
    rules = await (await table.gm("campaign rules")).file()
    proposal = await table.gm("campaign rules", file=("r.toml", rules.replace(b"rest_clears = 3", b"rest_clears = 4")))
    await table.env.advance_time(5)
    before, shown = edits(table), downtime.text
    await table.gm.press(proposal, "Apply")
    await table.env.advance_time(5)
    assert (edits(table), downtime.text != shown, "Fatigue 1 → 0 · Fog 4 → 1" in downtime) == (before + 1, True, True)
    await table.gm("undo")
    assert (edits(table), downtime.text) == (before + 2, shown)


async def test_board_edits_leave_no_listener_or_task_behind(table, board):
    def waiting():
        bot = table.env.bot
        return [sum(map(len, each.values())) for each in (bot._listeners, bot.extra_events)], len(asyncio.all_tasks())

    before, edited = waiting(), edits(table)
    for _ in range(3):
        await table.ana("harm", type="fog")
        await table.env.advance_time(5)
    assert (waiting(), edits(table)) == (before, edited + 3)


@pytest.mark.parametrize("jump", [60, -60])
async def test_the_board_keeps_its_pace_when_the_wall_clock_jumps(table, board, jump):
    for _ in range(2):
        await table.ana("harm", type="fog")
    table.env.backend.clock._epoch += timedelta(seconds=jump)  # Timers run on the time elapsed, which stays.
    await table.env.advance_time(1.3)
    await table.ana("harm", type="fog")
    assert "Fog 2" in board
    await table.env.advance_time(2)
    assert "Fog 3" in board
