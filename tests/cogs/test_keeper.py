"""The keeper: which copies it edits and in what order, what that costs, and how it meets trouble."""

import asyncio
import sqlite3
import threading
from functools import partial

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.dispatch.serving import Router
from bot.keeper import editing, follower
from bot.store import copies
from tests.evening import GOOD, clash, mob, nudge, settled, thread, volley
from tests.simulated import remember

PICTURE = "https://example.com/mira.png"
PAST_ITS_TOKEN = 15 * 60


def edits(table):
    return sum(request.method == "PATCH" and "/messages/" in request.path for request in table.env.http_requests)


async def calls(gm, count, who="Mira"):
    return [await gm("gm call", character=who, approach="force") for _ in range(count)]


def points_to(older, newer):
    return older.text.endswith(f"/{newer.messages[0].id}") and not older.labels


async def set_bot_permissions(table, channel, **permissions):
    allow, deny = discord.PermissionOverwrite(**permissions).pair()
    table.env.backend.set_overwrite(channel.id, Overwrite(table.env.bot.user.id, 1, allow.value, deny.value))
    await table.env.settle()


@pytest.fixture
async def roll(table):
    """Mira's Clash at Cultist 2, whose harm waits for the GM."""
    await mob(table.gm, 3)
    rolled = await clash(table.ana, GOOD)
    await settled(table)
    return rolled


async def test_play_goes_on_without_drawing_the_offers_that_wait(table, roll, monkeypatch):
    drawn, draw = [], follower.draw_live_card
    monkeypatch.setattr(follower, "draw_live_card", lambda *a, **how: drawn.append(a[1].kind) or draw(*a, **how))
    await table.gm("gm harm", character="Mira, Cultist 2", type="physical")
    await mob(table.gm, 2, name="Rat")
    await table.gm("gm panic", character="Tobin")
    await settled(table)
    assert drawn == ["panic"]
    assert "Apply (GM)" in roll.labels


async def test_an_offer_follows_its_targets_name(table, roll):
    await table.gm("character edit", character="Cultist 2", name="Brother Ash")
    await settled(table)
    assert "2 Physical harm to Brother Ash" in roll
    await table.gm("undo")
    await settled(table)
    assert "2 Physical harm to Cultist 2" in roll


async def test_a_new_portrait_reaches_an_open_card_and_no_closed_one(table, roll):
    closed = await clash(table.ana, GOOD, "Tobin")
    await table.gm.press(closed, "Apply")
    before = edits(table)
    await table.ana("character edit", portrait=PICTURE)
    await settled(table)
    assert [each.messages[0].embeds[0].thumbnail.url for each in (roll, closed)] == [PICTURE, None]
    assert edits(table) == before + 1


async def test_a_closed_offer_stays_told_when_its_roller_is_hidden_again(table):
    other = table.person("Gil", table.gm_role)
    await other("gm npc", name="Spy", finesse=3, hidden=True)
    await other("gm reveal", character="Spy")
    roll = await clash(table.gm, GOOD, "Mira", character="Spy")
    await table.gm.press(await table.gm("pending"), "Dismiss")
    await settled(table)
    undone = await other("undo")
    await settled(table)
    assert ((await table.character("Spy")).hidden, "Spy" in roll) == (True, True)
    await other.press(undone, "Redo")
    await settled(table)
    assert "No harm is given" in roll


async def test_only_so_many_tokens_are_kept_and_the_older_cards_follow_through_the_channel(table, monkeypatch):
    monkeypatch.setattr(editing, "_MOST_TOKENS", 2)
    through_channel, message = [], editing.Editor._message
    monkeypatch.setattr(editing.Editor, "_message", lambda *asked: through_channel.append(asked[2]) or message(*asked))
    await mob(table.gm, 3)
    rolls = [await clash(table.ana, GOOD) for _ in range(3)]
    await table.gm("character edit", character="Cultist 2", name="Brother Ash")
    await settled(table)
    assert all("Brother Ash" in roll for roll in rolls)
    assert through_channel == [rolls[0].messages[0].id]


async def test_a_card_that_cannot_be_drawn_holds_up_no_other_and_catches_up_later(table, monkeypatch, caplog):
    broken, sound, draw = await table.gm("gm panic", character="Mira"), await volley(table), follower.draw_live_card

    def faulty(at, key, **options):
        if key.kind == "panic":
            raise ValueError
        return draw(at, key, **options)

    with monkeypatch.context() as patch:
        patch.setattr(follower, "draw_live_card", faulty)
        await table.ana("character edit", name="Wren")
        await settled(table)
    assert ("Wren" in sound, "Wren" in broken, "could not be drawn" in caplog.text) == (True, False, True)
    caplog.clear()
    await table.ben.press(sound, "Take it")
    await settled(table)
    assert "Wren" in broken


async def test_a_database_fault_while_a_card_is_drawn_is_still_tried_again(table, monkeypatch):
    card, draw = await table.gm("gm panic", character="Mira"), follower.draw_live_card
    full = sqlite3.OperationalError("disk is full")
    full.sqlite_errorcode, full.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
    faults = [full]

    def faulty(at, key, **options):
        if faults:
            raise faults.pop()
        return draw(at, key, **options)

    monkeypatch.setattr(follower, "draw_live_card", faulty)
    await table.ana("character edit", name="Wren")
    for _ in range(2):
        await settled(table)
    assert (faults, "Wren" in card) == ([], True)


async def test_a_deletion_reaches_closed_cards_a_few_at_a_time(table):
    cards = []
    for _ in range(7):
        cards.append(await table.gm("gm call", character="party", approach="force"))
        for player in (table.ana, table.ben):
            await player.press(cards[-1], "Roll")
        await settled(table)
    await table.ana.press(await table.ana("character delete"), "Delete")
    assert ["Mira" not in card for card in cards] == [False] * 2 + [True] * 5
    await settled(table)
    assert all("Mira" not in card and "Tobin" in card for card in cards)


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


async def test_a_card_that_is_posted_again_leaves_a_pointer_so_no_copy_keeps_an_undone_answer(table):
    first, second = await table.gm("gm panic", character="Mira"), await nudge(table.gm)
    await table.ana.press(second, "Freeze")
    third = (await table.ana("undo")).public[-1]
    await table.ana.press(third, "Fight")
    await settled(table)
    assert (points_to(first, third), points_to(second, third), "Freeze" in third) == (True, True, False)


async def test_a_late_press_on_an_older_copy_counts_and_leaves_it_a_pointer(table):
    first = await table.gm("gm panic", character="Mira")
    stale, second = remember(first, "Flight"), await nudge(table.gm)
    await table.ana.press_as_it_was(stale)
    await settled(table)
    assert (points_to(first, second), second.labels) == (True, [])


async def test_a_copy_in_another_channel_stays_a_card_since_its_readers_may_not_see_the_newer(table):
    first = await table.gm("gm panic", character="Mira")
    aside = thread(table, "Aside")
    second = await nudge(table.gm.in_channel(aside))
    await table.ana.in_channel(aside).press(second, "Flight")
    await settled(table)
    assert (first.text, first.labels) == (second.text, [])


async def test_those_still_waited_for_keep_their_mention(table):
    card = await volley(table)
    await table.ana.press(card, "Take it")
    assert card.pinged == [table.ben.id]
    await table.ben("character edit", name="Tam")
    await settled(table)
    assert ("Tam" in card, card.pinged) == (True, [table.ben.id])


async def test_a_lost_channel_is_tried_once_and_again_when_it_is_back(table):
    lost = table.guild.create_text_channel("lost")
    cards = await calls(table.gm.in_channel(lost), 7)
    await table.env.advance_time(PAST_ITS_TOKEN)
    await set_bot_permissions(table, lost, view_channel=False)
    before = edits(table)
    await table.ana("character edit", name="Wren")
    for _ in range(6):
        await table.ana("harm", type="fog")
        await table.ana("undo")
        await table.env.advance_time(60)
    assert edits(table) == before + 1
    await set_bot_permissions(table, lost, view_channel=True)
    await settled(table)
    assert all("Wren" in card for card in cards)


@pytest.mark.parametrize("status", [403, 503])
async def test_a_channel_that_refuses_every_edit_is_tried_less_and_less_though_play_goes_on_there(table, status):
    await calls(table.gm, 7)
    await table.env.advance_time(PAST_ITS_TOKEN)
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=status, times=100)
    before = edits(table)
    await table.ana("character edit", name="Wren")
    for _ in range(20):
        await table.ana("dice", pool="1d6")
        await table.env.advance_time(10)
    assert 1 < edits(table) - before < 10


async def test_the_other_edits_go_on_when_one_fails(table):
    cards = await calls(table.gm, 3)
    await table.env.advance_time(PAST_ITS_TOKEN)
    table.env.inject_error("PATCH", f"/channels/*/messages/{cards[-1].messages[0].id}", status=503)
    await table.ana("character edit", name="Wren")
    assert ["Wren" in card for card in cards] == [True, True, False]
    await settled(table)
    assert "Wren" in cards[-1]


async def test_the_board_and_open_cards_go_before_those_that_have_just_closed(table):
    await table.gm("gm board")
    board, still_open = table.shown_to(table.ana)[-1], await table.gm("gm panic", character="Mira, Tobin")
    closing = await calls(table.gm, 8)
    await settled(table)
    await table.gm("character retire", character="Mira")
    assert ("Mira" in board, table.ana.id in still_open.pinged) == (False, False)
    assert sum(card.is_removed for card in closing) == follower.MOST_EDITED - 2
    await settled(table)
    assert all(card.is_removed for card in closing)


async def test_edits_of_cards_over_an_hour_old_are_paced(table):
    cards = await calls(table.gm, 5)
    await table.env.advance_time(3600)
    await table.ana("character edit", name="Wren")
    await table.env.advance_time(5.5)
    assert sum("Wren" in card for card in cards) == 3
    await settled(table)
    assert all("Wren" in card for card in cards)


async def test_without_embed_links_an_old_card_is_left_alone_and_the_gm_is_told(table):
    card = await volley(table)
    await table.env.advance_time(PAST_ITS_TOKEN)
    await set_bot_permissions(table, table.channel, embed_links=False)
    before = edits(table)
    await table.ana("character edit", name="Wren")
    assert "Embed Links" in await table.gm("gm harm", character="Tobin", type="fog")
    await settled(table)
    assert "Embed Links" not in await table.gm("gm harm", character="Tobin", type="fog")
    assert edits(table) == before
    await set_bot_permissions(table, table.channel, embed_links=True)
    await settled(table)
    assert "Wren" in card


async def test_a_round_draws_only_so_many_cards_and_none_for_someone_who_did_not_change(table, monkeypatch):
    monkeypatch.setattr(follower, "MOST_DRAWN", 3)
    await calls(table.gm, 7)
    await settled(table)
    drawn, draw = [], follower.draw_live_card
    monkeypatch.setattr(follower, "draw_live_card", lambda *asked, **how: drawn.append(asked[1]) or draw(*asked, **how))
    await table.ben("harm", type="fog")
    assert drawn == []
    await table.ana("harm", type="fog")
    assert len(drawn) == 3
    await settled(table)
    assert len(drawn) == len(set(drawn)) == 7


@pytest.mark.parametrize(("age", "route"), [(0, "/webhooks/"), (PAST_ITS_TOKEN, "/channels/")])
async def test_a_copy_with_nothing_to_show_is_deleted_by_its_token_or_else_through_its_channel(table, age, route):
    [card] = (await table.gm("gm panic", character="Mira")).messages
    await table.env.advance_time(age)
    await table.simulation.game.tend(lambda db: copies.retire_board(db, card.id))
    await table.gm("gm board")
    assert card.id not in [message.id for message in table.channel.history()]
    assert [route in each.path for each in table.env.http_requests if each.method == "DELETE"] == [True]
