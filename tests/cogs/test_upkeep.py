"""What keeps messages true and one user from slowing the rest: the board, the lock on a press, and the limits."""

import asyncio
import threading
from datetime import timedelta
from functools import partial

import discord
import pytest

from bot.dispatch import flood
from bot.dispatch.router import Router
from bot.play import campaigns
from bot.play.caller import Caller


def edits(table):
    return sum(request.method == "PATCH" and "/channels/" in request.path for request in table.env.http_requests)


@pytest.fixture
async def board(table):
    await table.gm("gm board")
    await table.env.advance_time(5)
    return table.shown_to(table.ana)[-1]


async def test_presses_on_one_message_take_turns_so_that_a_slow_edit_cannot_hide_a_later_one(table, monkeypatch):
    call = await table.gm("gm call", character="party", approach="force")
    held, editing, overtaken = [], asyncio.Event(), threading.Event()
    route, edit_message = Router.route, discord.InteractionResponse.edit_message

    async def together(router, interaction):
        async def second():
            await editing.wait()
            await route(router, interaction)

        held.append(interaction)
        if len(held) == 2:
            await asyncio.gather(route(router, held[0]), second())

    async def first_is_slow(response, **edit):
        if not editing.is_set():
            editing.set()
            await asyncio.to_thread(overtaken.wait, 0.3)
        await edit_message(response, **edit)
        overtaken.set()

    router = table.env.bot.get_cog("Router")
    monkeypatch.setitem(table.env.bot.extra_events, "on_interaction", [partial(together, router)])
    monkeypatch.setattr(discord.InteractionResponse, "edit_message", first_is_slow)
    for person in (table.ana, table.ben):
        await person.actor.click(call.messages[0], label="Roll")
    assert ("Mira · Force" in call, "Tobin · Force" in call, call.labels) == (True, True, [])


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


async def test_suggestions_have_a_limit_of_their_own(table):
    offered = [await table.ana.suggestions("sheet", "character") for _ in range(flood.MOST_SUGGESTIONS + 1)]
    assert (all(offered[:-1]), offered[-1]) == (True, [])
    assert await table.ben.suggestions("sheet", "character")
    assert "Mira takes" in await table.ana("harm", type="fog")
    await table.env.advance_time(flood.SECONDS)
    assert await table.ana.suggestions("sheet", "character")


@pytest.mark.parametrize("interrupted", [False, True])
async def test_the_bot_finishes_erasing_a_large_campaign_by_itself(table, simulation, monkeypatch, interrupted):
    async def rows():
        return await simulation.game.database.read(lambda db: db.execute("SELECT count(*) FROM history").fetchone()[0])

    await table.gm("gm npc", name="Bandit", count=9)
    monkeypatch.setattr("bot.store.erasing._PIECE", (("subjects", 2), ("history", 2)))
    if interrupted:
        gm = Caller(action=1, at=0, server=table.guild.id, channel=1, parent=1, user=table.gm.id, has_gm_role=True)
        await simulation.game.act(gm, campaigns.delete)
        assert await rows()
        await simulation.restart()
    else:
        asked = await table.gm("campaign delete")
        await table.gm.press(asked, asked.labels[0])
    assert await rows() == 1  # It says that a campaign was erased.
