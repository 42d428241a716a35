"""A scene's business stays in its scene, and a board's in its campaign."""

import pytest

from tests.evening import (
    GOOD,
    MESSY,
    boxes,
    choices,
    clash,
    edited_rules,
    held,
    menu,
    mob,
    new,
    on_screen,
    thread,
    upload,
)
from tests.simulated import remember, told


@pytest.fixture
async def split(table):
    """Mira is at the Docks, in the channel. Tobin is in the Crypt, in a thread, with a Ghoul."""
    table.crypt = table.gm.in_channel(thread(table, "crypt"))
    table.link = f"<#{table.crypt.channel.id}>"
    table.ben_at_docks, table.ben = table.ben, table.ben.in_channel(table.crypt.channel)
    await table.gm("gm scene start", name="Docks", character="Mira")
    await table.crypt("gm scene start", name="Crypt", character="Tobin")
    await table.crypt("gm npc", name="Ghoul", boxes=5)
    return table


async def test_waiting_and_the_screen_are_this_scenes_and_count_the_rest(split):
    await split.ben.press(await split.crypt("gm panic", character="Tobin"), "Flight")
    await clash(split.ben, GOOD, "Ghoul")
    await split.gm("gm panic", character="Mira")
    screen = await split.gm("gm screen")
    assert "Waiting (1)" in screen.labels
    for seen in (screen, await split.gm("pending"), await on_screen(split.gm, "Waiting")):
        assert f"2 waiting in Crypt · {split.link}" in seen
        assert ("Mira" in seen, "Tobin" in seen.everything, "Ghoul" in seen.everything) == (True, False, False)
    assert "Chase" in " ".join(map(str, (await split.crypt("pending")).labels))


async def test_a_players_pending_posts_nothing_of_another_scene(split):
    await split.crypt("gm panic", character="Tobin")
    assert (await split.ben_at_docks("pending")).refuses(f"1 waiting in Crypt · {split.link}")


async def test_the_screens_forms_offer_only_this_scene(split):
    form = await split.gm.press(await split.gm("gm screen"), "Harm")
    assert list(choices(form, "who")) == ["Mira"]


@pytest.mark.parametrize("label", ["Chase", "Apply", "Dismiss", "Nudge"])
async def test_a_list_does_nothing_to_someone_who_has_since_gone_to_another_scene(split, label):
    if label == "Apply":
        await clash(split.ana, (1, 1, 1), None)
    else:
        await split.ana.press(await split.gm("gm panic", character="Mira"), "Flight")
    listed = await split.gm("pending")
    await split.crypt("gm scene join", character="Mira")
    before = await split.characters()
    assert told(await split.gm.press(listed, label)).refuses(split.link)
    assert (await split.characters(), "1 waiting in Crypt" in listed) == (before, True)


@pytest.mark.parametrize("typed", [False, True])
async def test_undo_asks_a_gm_before_it_reaches_another_scene(split, typed):
    await split.crypt("gm condition add", character="Tobin", name="Winded")
    asked = await split.gm("undo") if typed else await on_screen(split.gm, "Undo")
    assert (asked.refuses(f"Crypt, in {split.link}"), await held(split, "Tobin")) == (True, ["Winded"])
    undone = told(await split.gm.press(asked, "Undo: Tobin"))
    assert await held(split, "Tobin") == []
    await split.gm.press(undone, "Redo")
    assert await held(split, "Tobin") == ["Winded"]


async def test_the_screens_downtime_asks_before_it_ends_another_scene(split):
    asked = await on_screen(split.gm, "Downtime")
    assert (asked.refuses(split.link), (await split.character("Tobin")).actions) == (True, 0)
    await split.gm.press(asked, "Downtime")
    assert (await split.character("Tobin")).actions == 2


async def test_what_was_drawn_for_one_scene_does_not_end_the_next(split):
    asked, screen = await on_screen(split.gm, "Downtime"), await split.gm("gm screen")
    buttons = [remember(screen, label) for label in ("End scene", "Downtime")]
    await split.gm("gm scene start", name="Ship", character="Mira")
    for button in buttons:
        assert told(await split.gm.press_as_it_was(button)).refuses("has changed")
    assert told(await split.gm.press(asked, "Downtime")).refuses("has changed")
    assert "The scene ends: Ship" in told(await split.gm.press(screen, "End scene"))


@pytest.mark.parametrize("private", [False, True])
async def test_a_player_cannot_target_a_foe_in_another_scene(split, private):
    await split.crypt("gm chase", character="Tobin, Ghoul")
    before = await split.characters()
    assert (await clash(split.ana, GOOD, "Ghoul", private=private)).refuses("Ghoul is not here, but in Crypt")
    assert await split.characters() == before


async def test_an_offers_target_who_has_left_the_scene_is_spared(split):
    await split.gm("gm npc", name="Rat", boxes=5)
    await split.gm("gm npc", name="Thug", boxes=5)
    offer = await clash(split.ana, GOOD, "Rat")
    await split.crypt("gm scene join", character="Rat")
    await split.gm.pick(told(await split.gm.press(offer, "Apply")), "Thug")
    assert await boxes(split) == {"Ghoul": 0, "Rat": 0, "Thug": 2}


@pytest.mark.parametrize(
    ("command", "options"),
    [("roll", {"approach": "force"}), ("harm", {"type": "physical"}), ("turn start", {}), ("undo", {})],
)
async def test_a_player_acts_only_where_their_character_is(split, command, options):
    await split.ben("condition", name="Winded")
    before = await split.characters()
    assert (await split.ben_at_docks(command, **options)).refuses(split.link)
    assert await split.characters() == before


async def test_a_character_can_be_edited_from_anywhere(split):
    await split.ben_at_docks("character edit", force=4)
    edited = await split.character("Tobin")
    await split.ben_at_docks("undo")
    assert await split.character("Tobin") != edited


async def test_what_a_gm_posts_by_naming_someone_can_be_answered_and_undone_where_it_is(split):
    card = await split.gm("gm harm", character="Tobin", type="stress")
    await split.ben_at_docks.press(card, "Fog")
    assert not (await split.ben_at_docks("undo")).is_private
    await split.gm.press(await split.gm("gm restrain", character="Tobin"), "Tighten")
    assert (await split.character("Tobin")).restraint.level == 2
    await split.gm("undo")
    assert (await split.character("Tobin")).restraint.level == 1


async def test_house_rules_are_for_every_scene(split):
    await split.crypt("gm condition add", character="Tobin", name="Soaked")
    await split.gm.press(await split.gm("campaign rules", file=await edited_rules(split)), "Apply")
    before = await split.character("Tobin")
    await split.gm.press(await split.gm("campaign rules", reset=True), "Apply")
    assert await split.character("Tobin") != before


async def test_an_old_board_says_whose_it_is_and_its_undo_is_its_own(table):
    board = await table.gm("gm board")
    await table.gm.press(await table.gm("campaign create", name="North"), "Use here")
    await table.gm("gm npc", name="Wolf")
    board = table.shown_to(table.gm)
    assert "Campaign: Main" in board
    screen = await table.gm.press(board, "GM screen")
    assert "the channel now plays North" in screen
    added = await table.gm.fill(await table.gm.press(screen, "Foes"), name="Rat")
    assert "the channel now plays North" in new(added)
    await table.gm.press(screen, "Undo")
    assert ("Rat" in screen, [each.name for each in (await table.characters()).values()]) == (False, ["Wolf"])


async def test_an_import_as_a_new_campaign_changes_nobodys_active_character(table):
    file = upload({"name": "North", "characters": [{"name": "Bjorn", "player": str(table.ben.id)}]})
    seen = await table.gm("campaign import", file=file, into="A new campaign")
    assert ("Bjorn" in seen, "active character" in seen) == (True, False)


@pytest.mark.parametrize("command", ["campaign export", "character export"])
async def test_an_export_says_that_offered_harm_stays_behind(table, command):
    await clash(table.ana, MESSY, None)
    seen = await (table.gm if command == "campaign export" else table.ana)(command)
    assert ("offer" in seen, "all that waits" in seen) == (True, False)


@pytest.mark.parametrize(("command", "what"), [("turn start", "a turn"), ("gm chase", "a Chase")])
async def test_nobody_rests_while_their_own_scene_has_a_turn_or_a_chase(table, command, what):
    await table.gm("gm harm", character="party", type="physical", amount=5)
    card = await table.gm("gm downtime")
    crypt = table.gm.in_channel(thread(table, "crypt"))
    await crypt("gm scene start", name="Crypt", character="Tobin")
    assert "Still with Downtime actions: Mira (2)" in await table.gm("gm scene start", name="Docks")
    await table.gm("gm npc", name="Thug")
    await table.gm(command, character="Thug")
    refusals = [await table.ana("rest"), await table.ana("recover", box="exhausted")]
    assert all(seen.refuses(f"while {what} is open") for seen in (*refusals, told(await table.ana.press(card, "Rest"))))
    await table.ben.in_channel(crypt.channel)("rest")
    assert [(await table.character(name)).actions for name in ("Mira", "Tobin")] == [2, 1]


@pytest.mark.parametrize("answer", ["Freeze", "Flight"])
async def test_nudge_says_that_something_has_closed(table, answer):
    card = await table.gm("gm panic", character="Mira")
    if answer == "Flight":
        await table.ana.press(card, answer)
    listed = await table.gm("pending")
    await (table.gm("gm chase", character="Mira") if answer == "Flight" else table.ana.press(card, answer))
    assert told(await table.gm.press(listed, "Nudge")).refuses("That has closed")


async def test_pending_has_a_dead_heat_and_an_open_turn(table):
    await table.gm("gm chase", character="Mira", length=2)
    for _ in range(2):
        table.simulation.dice.load(*MESSY)
        await table.ana("roll", approach="finesse", action="chase")
    await table.ben("turn start")
    listed = await table.gm("pending")
    assert menu(listed) == ["1. Mira: the Chase is a dead heat", "2. Tobin: their turn"]
    assert told(await table.gm.press(listed, "Nudge")).public.labels
    assert "Tobin: their turn" in await table.ben("pending")
    assert "Nothing is waiting" in await table.ana("pending")


async def test_the_list_moves_on_once_an_offers_target_is_picked(table):
    await mob(table.gm, 2, boxes=5)
    await clash(table.ana, GOOD, None)
    await clash(table.ben, (6,) * 3, None)
    listed = await table.gm("pending")
    await table.gm.press(listed, "Apply")
    await table.gm.pick(listed, "Cultist 1")
    assert ("Waiting: 1" in listed, "Mira's roll" in listed, "Tobin's roll" in listed) == (True, False, True)
    await table.gm.press(listed, "Apply")
    await table.gm.pick(listed, "Cultist 2")
    assert ("Nothing is waiting" in listed, all((await boxes(table)).values())) == (True, True)


async def test_a_clock_that_a_gm_adds_by_naming_someone_can_be_ticked_where_it_is(split):
    card = await split.gm("clock add", name="Oath", size=4, character="Tobin")
    assert "0 → 1/4" in told(await split.gm.press(card, "+1"))


async def test_a_player_can_go_away_from_the_boards_sheet_while_their_scene_is_in_a_thread(split):
    await split.ben_at_docks.press(await split.ben_at_docks("sheet"), "Away")
    assert (await split.character("Tobin")).away


async def test_a_form_that_will_be_refused_for_its_scene_does_not_open(split):
    assert not (await split.ben_at_docks.press(await split.ben_at_docks("sheet"), "Roll")).result.modal


async def test_a_scene_whose_thread_was_deleted_gives_a_way_on(split):
    split.env.backend.delete_channel(split.crypt.channel.id)
    await split.env.settle()
    refusal = await split.ben_at_docks("roll", approach="force")
    assert not refusal.is_private or "/gm scene" in refusal


async def test_a_gm_who_names_nobody_does_not_reach_their_own_character_in_another_scene(split):
    await split.crypt("character create", name="Wren")
    await split.crypt("turn start", character="Wren")
    assert told(await split.gm("turn end")).refuses(split.link)
    assert told(await split.gm("roll", approach="force")).refuses(split.link)
    assert "Wren's turn ends" in await split.gm("turn end", character="Wren")


async def test_a_runner_elsewhere_does_not_move_the_chase_of_a_private_scene(table):
    await table.gm("gm chase", character="Mira")
    await table.gm("gm scene start", name="Vault", character="Tobin", private=True)
    reply = await table.ana.in_channel(thread(table, "aside"))("roll", approach="force", action="chase")
    assert (told(reply).refuses("scene"), "Vault" in reply) == (True, False)


async def test_a_nudge_does_not_ask_here_someone_on_the_card_who_has_gone_to_another_scene(table):
    await table.gm("gm call", character="party")
    crypt = table.gm.in_channel(thread(table, "crypt"))
    await crypt("gm scene start", name="Crypt", character="Tobin")
    reply = await table.gm.press(await table.gm("pending"), "Nudge")
    assert told(reply).refuses(f"<#{crypt.channel.id}>")


async def test_a_gm_who_names_a_foe_for_their_own_character_reaches_across(split):
    await split.gm("character create", name="Wren")
    assert "Ghoul joins Docks" in await split.gm("roll", approach="force", target="Ghoul")


@pytest.mark.parametrize("is_named", [True, False])
async def test_a_new_scenes_default_cast_leaves_a_runner_in_another_channels_chase(table, is_named):
    await table.gm("gm chase", character="Tobin")
    if is_named:
        await table.gm("gm scene start", name="Docks", character="Mira")
        await table.gm("gm scene leave", character="Mira")
    started = await table.gm.in_channel(thread(table, "crypt"))("gm scene start", name="Crypt")
    assert "Cast: Mira\n" in started
    assert "Left out: Tobin (in a Chase)" in started
    assert "No longer in the Chase" not in started
