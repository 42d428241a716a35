"""Scenes that only the GMs and their cast can read of."""

import json
import shutil
from pathlib import Path

import pytest

from tests.evening import (
    choices,
    locked_channel,
    on_screen,
    put_up_the_board,
    readable,
    reveal_first,
    reveal_form,
    settled,
    thread,
)
from tests.simulated import Simulation, told

WORDS = ("Crypt", "Ghoul", "Dawn", "the lid", "whispers", "hounds")


def learned(text):
    return [word for word in WORDS if word in text]


@pytest.fixture
async def crypt(table):
    """Tobin is in a private thread, where one of everything has happened."""
    place = thread(table, "aside", private=True)
    table.env.backend.add_thread_member(place.id, table.ben.id)
    table.inside, table.ben_inside = table.gm.in_channel(place), table.ben.in_channel(place)
    table.card = await table.inside("gm scene start", name="Crypt", character="Tobin")
    await table.inside("gm npc", name="Ghoul", boxes=2)
    await table.inside("clock add", name="Dawn", size=4)
    await table.ben_inside("roll", approach="force", note="the lid")
    await table.inside("gm call", character="Tobin", note="whispers")
    await table.inside("gm chase", character="Tobin", against="hounds")
    await table.inside("gm condition add", character="Tobin", name="Cursed", tier="major", penalty="guile")
    return table


async def test_others_learn_only_that_its_cast_is_elsewhere_and_their_sheets(crypt):
    board = await put_up_the_board(crypt)
    assert learned(board.everything + await readable(crypt.ana, "Tobin")) == []
    assert "elsewhere" in board.text.lower()
    assert "Cursed" in await crypt.ana("sheet", character="Tobin")
    await crypt.inside("gm scene end")
    assert learned(await readable(crypt.ana, "Tobin")) == []
    assert learned((await crypt.gm("recap")).public.text + (await crypt.gm("party")).public.text) == []


async def test_its_cast_reads_of_it_in_private_even_after_leaving(crypt):
    await crypt.inside("gm scene leave", character="Tobin")
    assert "Ghoul" in await readable(crypt.ben, "Ghoul")
    assert learned(crypt.shown_to(crypt.ana).everything) == []


async def test_public_replies_in_its_channel_show_its_things_even_after_it_ends(crypt):
    assert {"Crypt", "Ghoul", "Dawn"} <= set(learned((await crypt.inside("party")).public.text))
    await crypt.inside("gm scene end")
    assert learned((await crypt.inside("party")).public.text) == ["Ghoul", "Dawn"]


async def test_nobody_joins_it_or_is_pinged_there_by_being_targeted(crypt):
    for command, options in (("gm panic", {}), ("gm call", {}), ("roll", {"approach": "force"})):
        assert crypt.ana.id not in (await crypt.inside(command, character="Mira", **options)).pinged
    await crypt.inside("roll", character="Ghoul", approach="force", target="Mira")
    assert not (await crypt.character("Mira")).scene
    await crypt.inside("gm scene join", character="Mira")
    assert "Ghoul" in await readable(crypt.ana)


async def test_it_has_no_default_cast_and_no_player_walks_in(table):
    await on_screen(table.gm, "Start scene", name="Crypt", private="yes")
    await table.ana("roll", approach="force")
    await table.ben("character create", name="Wren")
    assert not any(each.scene for each in (await table.characters()).values())


@pytest.mark.parametrize(
    ("place", "has_board", "options", "is_private"),
    [
        ("channel", False, {}, False),
        ("channel", False, {"private": True}, True),
        ("private thread", False, {}, True),
        ("private thread", False, {"private": False}, False),
        ("private thread", False, {"character": None}, True),
        ("shut", False, {}, True),
        ("shut", True, {}, False),
        ("thread of shut", False, {}, True),
        ("thread of shut", True, {}, False),
        ("private thread of shut", True, {}, True),
    ],
)
async def test_where_a_scene_is_private_unless_the_gm_says(table, place, has_board, options, is_private):
    if "shut" in place:
        table.channel = locked_channel(table)
    if has_board:
        await table.gm.in_channel(table.channel)("gm board")
    where = thread(table, "aside", private="private" in place) if "thread" in place else table.channel
    given = {key: value for key, value in ({"character": "Tobin"} | options).items() if value is not None}
    card = await table.gm.in_channel(where)("gm scene start", name="Crypt", **given)
    assert ("Private" in card, "Public" in card) == (is_private, not is_private)


async def test_its_card_switches_it_and_that_is_undone_and_redone(crypt):
    await crypt.inside.press(crypt.card, "Make public")
    assert "Ghoul" in await readable(crypt.ana)
    undone = await crypt.inside("undo")
    await settled(crypt)
    assert ("Private" in crypt.card, learned(await readable(crypt.ana))) == (True, [])
    await crypt.inside.press(undone, "Redo")
    assert "Ghoul" in await readable(crypt.ana)


async def test_the_screen_makes_an_ended_scene_private(table):
    await table.gm("gm scene start", name="Crypt", character="Tobin")
    await table.ben("roll", approach="force", note="the lid")
    await table.gm("gm scene end")
    form = await table.gm.press(await table.gm("gm screen"), "Privacy")
    await table.gm.fill(form, who=next(iter(choices(form, "who").values())), private="yes")
    assert (learned(await readable(table.ana)), "Crypt" in await readable(table.ben)) == ([], True)


async def test_reveal_lets_one_npc_or_clock_out(crypt):
    await crypt.inside("gm reveal", character="Ghoul")
    assert learned(await readable(crypt.ana)) == ["Ghoul"]
    await crypt.inside("clock edit", name="Dawn", hidden=False)
    assert learned(await readable(crypt.ana)) == ["Ghoul", "Dawn"]


async def test_a_roll_in_a_private_thread_with_no_scene_is_private_in_the_history(table):
    aside = table.gm.in_channel(thread(table, "aside", private=True))
    assert not (await aside("roll", character="Mira", approach="force", note="the lid")).is_private
    assert "the lid" in await table.gm("history")
    assert "the lid" not in await readable(table.ben, "Mira")


async def test_an_earlier_releases_scene_loses_its_name_and_the_reply_says_what_stays(tmp_path, no_logged_errors):
    release = Path(__file__).parents[1] / "fixtures" / "release-2"
    about = json.loads((release / "table.json").read_bytes())
    async with Simulation.running(Path(shutil.copy(release / "harmtrack.db", tmp_path))) as simulation:
        server = await simulation.add_server(id=about["server"])
        admin = server.admin()
        await admin("campaign gm add", who=admin.actor)
        assert "The docks" in await server.ana("party")
        form = await admin.press(await admin("gm screen"), "Privacy")
        switched = await admin.fill(form, who=next(iter(choices(form, "who").values())))
        assert "old history stays readable" in told(switched)
        assert "The docks" not in (await server.ana("party")).text + (await server.ana("recap")).text


async def test_a_late_reveal_form_does_not_let_a_clock_out_of_a_private_scene(table):
    aside = table.gm.in_channel(thread(table, "aside", private=True))
    await aside("gm scene start", name="Crypt", character="Mira")
    await aside("clock add", name="Flood", size=4, hidden=True)
    late = await reveal_form(aside)
    assert "Flood" in (await reveal_first(aside, await reveal_form(aside))).public
    assert (await reveal_first(aside, late)).refuses("changed while the form was open")
    assert "Flood" not in await table.ben("recap")
    await reveal_first(aside, await reveal_form(aside))
    assert "Flood" in await table.ben("recap")


async def test_a_private_scenes_cast_does_not_read_how_the_private_scene_before_it_ended(table):
    aside = table.gm.in_channel(thread(table, "aside", private=True))
    await aside("gm scene start", name="Crypt", character="Mira")
    await aside("gm chase", character="Mira", against="Hounds")
    await aside("gm scene start", name="Tower", character="Tobin")
    assert "Hounds" in await table.gm("history")
    assert "Hounds" not in await table.ben("history")
    assert "Tower" not in await table.ana("history")
    await aside("undo")
    assert "Hounds" not in await table.ben("history")
    assert "Tower" not in await table.ana("history")


async def test_a_closed_chase_follows_the_privacy_of_its_runners_scene(table):
    card = await table.gm("gm scene start", name="Docks")
    await table.gm("gm npc", name="Shadow")
    chase = await table.gm.in_channel(thread(table, "roofs"))("gm chase", character="Shadow")
    await table.gm.press(chase, "End it")
    for label, is_named in (("Make private", False), ("Make public", True)):
        await table.gm.press(card, label)
        await settled(table)
        assert ("Shadow" in chase) is is_named


async def test_a_menu_marks_an_npc_of_a_private_scene_and_not_one_of_a_public_scene(crypt):
    await crypt.inside("gm scene end")
    await crypt.gm("gm scene start", name="Docks")
    await crypt.gm("gm npc", name="Guard")
    form = await crypt.gm.press(await crypt.gm("gm screen"), "Harm")
    assert {"Ghoul · private", "Guard"} <= choices(form, "who").keys()
