"""What live cards and the sheet say once they are used, and that each says it once."""

import sqlite3

import pytest

from bot.ui import live
from tests.cogs.test_live_cards import MESSY, clash, new, settled, volley
from tests.cogs.test_permissions import copy_for, was_refused


async def test_an_outsider_who_turns_a_list_is_refused(table, simulation):
    await table.gm("gm panic", character="party")
    listed = await table.gm("pending")
    outsider = (await simulation.add_server("Elsewhere")).ana
    copy = await copy_for(outsider, listed.messages[0])
    assert was_refused(await outsider.pick(copy, listed.labels[3][1]))


async def test_a_card_that_cannot_be_drawn_holds_up_no_other_and_catches_up_later(table, monkeypatch, caplog):
    broken, sound, draw = await table.gm("gm panic", character="Mira"), await volley(table), live.draw

    def faulty(at, key, **options):
        if key.kind == "panic":
            raise ValueError
        return draw(at, key, **options)

    with monkeypatch.context() as patch:
        patch.setattr(live, "draw", faulty)
        await table.ana("character edit", name="Wren")
        await settled(table)
    assert ("Wren" in sound, "Wren" in broken, "could not be drawn" in caplog.text) == (True, False, True)
    caplog.clear()
    await table.ben.press(sound, "Take it")
    await settled(table)
    assert "Wren" in broken


async def test_a_database_fault_while_a_card_is_drawn_is_still_tried_again(table, monkeypatch):
    card, draw, full = await table.gm("gm panic", character="Mira"), live.draw, sqlite3.OperationalError("disk is full")
    full.sqlite_errorcode, full.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
    faults = [full]

    def faulty(at, key, **options):
        if faults:
            raise faults.pop()
        return draw(at, key, **options)

    monkeypatch.setattr(live, "draw", faulty)
    await table.ana("character edit", name="Wren")
    for _ in range(2):
        await settled(table)
    assert (faults, "Wren" in card) == ([], True)


@pytest.mark.parametrize("own", [False, True])
async def test_a_sheet_redraws_after_break_free(table, own):
    await table.gm("gm restrain", character="Mira")
    sheet = await (table.ana.press(await table.ana("turn start"), "Sheet") if own else table.ana("sheet"))
    assert "Restrained" in sheet
    await table.ana.fill(await table.ana.press(sheet, "Break free"), impact="5")
    assert ("Restrained" in sheet, "Break free" in sheet.labels) == (False, False)
    assert (await table.ana.press(sheet, "Roll")).result.modal["title"] == "Roll: Mira"


async def test_break_free_on_a_summary_does_not_turn_it_into_a_sheet(table):
    summary = await table.gm("gm restrain", character="Mira")
    before = summary.text
    await table.ana.fill(await table.ana.press(summary, "Break free"), impact="5")
    assert summary.text == before


async def test_a_gathered_cards_dice_are_not_in_small_print(table):
    card = await volley(table)
    table.simulation.dice.load(*MESSY)
    await table.ana.press(card, "Resist: Finesse")
    assert ("Messy" in card, "-#" in card.raw) == (True, False)


@pytest.mark.parametrize("who", ["Mira", "party"])
async def test_a_closed_resist_card_keeps_its_note(table, who):
    card = await volley(table, who)
    for player in (table.ana, table.ben) if who == "party" else (table.ana,):
        await player.press(card, "Take it")
    assert (card.labels, card.text.count("crossbows")) == ([], 1)


async def test_a_closed_card_says_who_described_or_rolled(table):
    asked = (await table.ana("harm", type="physical", amount=6)).public[-1]
    await table.gm.fill(await table.gm.press(asked, "Describe"), note="a split shin", approach="finesse")
    assert "The GM gave the description for Mira." in asked
    call = await table.gm("gm call", character="Tobin", approach="force")
    table.simulation.dice.load(*MESSY)
    await table.ben.press(call, "Roll")
    assert ("The player rolled for Tobin." in call, "Messy" in call) == (True, True)


async def test_a_closed_fight_card_leaves_the_roll_to_its_own_card(table):
    fight = new(await table.ana.press(await table.gm("gm panic", character="Mira"), "Fight"))
    table.simulation.dice.load(*MESSY)
    rolled = new(await table.ana.press(fight, fight.labels[0]))
    assert (fight.text, "Messy" in rolled) == ("The player rolled for Mira.", True)


async def test_downtimes_summary_leaves_the_actions_to_the_card(table):
    await table.gm("gm condition add", character="Tobin", name="Bleeding")
    seen = await table.gm("gm downtime")
    assert ("Bleeding" in seen[0], "Downtime actions left" in seen) == (True, False)
    assert "Tobin · 2 actions left" in seen[-1]


async def test_a_hidden_npcs_downtime_actions_are_still_told_to_the_gm(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    assert "2 Downtime actions left" in await table.gm("gm downtime", character="Mira, Shade")


async def test_a_new_condition_is_named_once(table):
    seen = await table.gm("gm condition add", character="Tobin", name="Bleeding", note="a deep cut")
    assert (seen.text.count("Bleeding"), "New (a deep cut)" in seen) == (1, True)


@pytest.mark.parametrize("command", ["gm scene end", "gm downtime"])
async def test_a_retired_rollers_offer_lapses_with_the_scene(table, command):
    card = await clash(table)
    await table.ana("character retire", character="Mira")
    await table.gm(command, character="Tobin")
    await settled(table)
    assert "Apply (GM)" in card.labels
    await table.gm(command)
    await settled(table)
    assert ("lapsed with the scene" in card, card.labels) == (True, [])
    await table.gm("undo")
    await settled(table)
    assert "Apply (GM)" in card.labels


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
