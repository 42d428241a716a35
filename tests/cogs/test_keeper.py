"""What following live cards costs: which cards an action has drawn again, and what is kept to edit them."""

import asyncio
import sqlite3
import threading
from functools import partial

import discord
import pytest

from bot.dispatch import editing, pages
from bot.dispatch.router import Router
from tests.evening import GOOD, clash, mob, settled, volley

PICTURE = "https://example.com/mira.png"


@pytest.fixture
async def roll(table):
    """Mira's Clash at Cultist 2, whose harm waits for the GM."""
    await mob(table.gm, 3)
    rolled = await clash(table.ana, GOOD)
    await settled(table)
    return rolled


async def test_play_goes_on_without_drawing_the_offers_that_wait(table, roll, monkeypatch):
    drawn, draw = [], pages.live_card_of
    monkeypatch.setattr(pages, "live_card_of", lambda *asked, **how: drawn.append(asked[1].kind) or draw(*asked, **how))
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


@pytest.mark.parametrize("applied", [False, True], ids=["open", "closed"])
async def test_an_offer_follows_its_rollers_portrait(table, roll, applied):
    if applied:
        await table.gm.press(roll, "Apply")
    await table.ana("character edit", portrait=PICTURE)
    await settled(table)
    assert roll.messages[0].embeds[0].thumbnail.url == PICTURE


async def test_a_closed_offer_follows_its_roller_away_and_back(table):
    await mob(table.gm, 2, portrait=PICTURE)
    roll = await clash(table.gm, (6,), "Mira", character="Cultist 1")
    await table.gm.press(roll, "Apply")
    await table.gm.press(await table.gm("gm scene end"), "Clear away")
    await settled(table)
    assert roll.messages[0].embeds[0].thumbnail.url is None
    await table.gm("undo")
    await settled(table)
    assert roll.messages[0].embeds[0].thumbnail.url == PICTURE


async def test_a_closed_offer_follows_its_roller_into_hiding_and_out_again(table):
    other = table.person("Gil", table.gm_role)
    await other("gm npc", name="Spy", finesse=3, hidden=True)
    await other("gm reveal", character="Spy")
    roll = await clash(table.gm, GOOD, "Mira", character="Spy")
    await table.gm.press(await table.gm("pending"), "Dismiss")
    await settled(table)
    undone = await other("undo")
    await settled(table)
    assert ((await table.character("Spy")).hidden, "Spy" in roll) == (True, False)
    await other.press(undone, "Redo")
    await settled(table)
    assert "The GM dismissed its harm" in roll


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
    broken, sound, draw = await table.gm("gm panic", character="Mira"), await volley(table), pages.live_card_of

    def faulty(at, key, **options):
        if key.kind == "panic":
            raise ValueError
        return draw(at, key, **options)

    with monkeypatch.context() as patch:
        patch.setattr(pages, "live_card_of", faulty)
        await table.ana("character edit", name="Wren")
        await settled(table)
    assert ("Wren" in sound, "Wren" in broken, "could not be drawn" in caplog.text) == (True, False, True)
    caplog.clear()
    await table.ben.press(sound, "Take it")
    await settled(table)
    assert "Wren" in broken


async def test_a_database_fault_while_a_card_is_drawn_is_still_tried_again(table, monkeypatch):
    card, draw = await table.gm("gm panic", character="Mira"), pages.live_card_of
    full = sqlite3.OperationalError("disk is full")
    full.sqlite_errorcode, full.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
    faults = [full]

    def faulty(at, key, **options):
        if faults:
            raise faults.pop()
        return draw(at, key, **options)

    monkeypatch.setattr(pages, "live_card_of", faulty)
    await table.ana("character edit", name="Wren")
    for _ in range(2):
        await settled(table)
    assert (faults, "Wren" in card) == ([], True)


async def test_a_rename_reaches_closed_cards_a_few_at_a_time(table):
    cards = []
    for _ in range(7):
        cards.append(await table.gm("gm call", character="Mira", approach="force"))
        await table.ana.press(cards[-1], "Roll")
        await settled(table)
    await table.ana("character edit", name="Miriam")
    assert ["Miriam" in card for card in cards] == [False] * 2 + [True] * 5
    await settled(table)
    assert all("Miriam" in card for card in cards)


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
