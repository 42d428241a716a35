import re
import sqlite3
from contextlib import closing

import pytest

from tests.evening import MESSY, settled
from tests.sheets import names
from tests.simulated import remember, told

MIRA = {"character": "Mira"}


@pytest.fixture
async def table(table):
    await table.gm("gm npc", name="Shade", hidden=True, force=3)
    yield table
    assert "Shade" not in table.shown_to(table.ana).everything


async def test_a_hidden_npc_is_harmed_rolls_panics_and_is_undone_in_private(table):
    harmed = await table.gm("gm harm", character="Shade", type="mental", amount=5)
    fight = await table.gm.press(harmed, "Fight")
    clash = await table.gm.press(fight, "Roll")
    for seen in (
        harmed,
        fight,
        clash,
        await table.gm("sheet", character="Shade"),
        await table.gm("undo"),
        await table.gm("undo"),
        await table.gm("gm screen"),
    ):
        assert seen.is_private
        assert "Shade" in seen


@pytest.mark.parametrize(
    ("command", "options"), [("gm harm", {"type": "mental", "amount": 5}), ("gm call", {}), ("gm panic", {})]
)
async def test_one_command_on_mira_and_a_hidden_npc_is_answered_privately_and_her_part_is_public(
    table, command, options
):
    seen = await table.gm(command, character="Shade, Mira", **options)
    assert seen[0].is_private
    assert ("Mira" in seen.public, seen.public.pinged) == (True, [table.ana.id])
    undone = await table.gm("undo")
    assert (undone[0].is_private, "Mira" in undone.public) == (True, True)


async def test_options_that_name_a_hidden_npc_make_the_reply_private_even_if_it_is_untouched(table):
    await table.gm("gm panic", character="Mira")
    await table.ana("harm", type="fog")
    for command, options in (("gm heal", {"box": "fog"}), ("pending", {}), ("gm scene breather", {})):
        assert (await table.gm(command, character="Mira, Shade", **options))[0].is_private


async def test_a_players_turn_ends_a_hidden_npcs_without_a_word_of_it(table):
    await table.gm("gm condition add", character="Shade", name="Singed", remind_after=1)
    await table.gm("turn start", character="Shade")
    started = await table.ana("turn start")
    assert (len(started.messages), started.is_private) == (1, False)
    assert "Escalate" in (await table.gm("pending")).labels
    await table.gm("gm harm", character="Shade", type="fog")
    assert (await table.ana("undo")).refuses("Ask the GM to undo that")
    await table.ana("history")


async def test_a_hidden_npc_is_in_no_list_and_no_suggestion(table):
    for command in ("party", "gm scene end", "gm downtime", "gm board"):
        await table.gm(command)
    assert "Did you mean" not in await table.ana("sheet", character="Shad e x")
    assert await table.ana.suggestions("sheet", "character", "Sh") == []


async def test_a_player_may_take_a_hidden_npcs_name_and_revealing_it_asks_for_a_new_one(table):
    await table.gm("gm npc", name="Wren", hidden=True)
    await table.ben("character create", name="wren")
    assert (await table.gm("gm harm", character="Wren", type="fog")).refuses("· hidden")
    offered = [choice["value"] for choice in await table.gm.suggestions("gm harm", "character", "wre")]
    assert offered == ["wren · visible", "Wren · hidden"]
    assert not (await table.gm("gm condition add", character=offered[0], name="Winded")).is_private
    assert (await table.gm("gm reveal", character=offered[1])).refuses("with a new name")
    revealed = await table.gm("gm reveal", character=offered[1], name="The twin")
    assert (revealed[0].is_private, "The twin is revealed" in revealed.public) == (True, True)
    assert (names(await table.character("wren")), names(await table.character("The twin"))) == (["Winded"], [])
    assert "Wren" not in await table.ana("history", character="The twin")


async def test_buttons_posted_while_an_npc_was_revealed_keep_its_secret_once_it_is_hidden_again(table):
    await table.gm("gm npc", name="Wren", hidden=True)
    await table.gm("gm reveal", character="Wren")
    sheet = await table.gm("sheet", character="Wren")
    assert (await table.gm("undo")).is_private
    assert (await table.gm.fill(await table.gm.press(sheet, "Harm"), type="fog")).is_private
    assert told(await table.ana.press(sheet, "Roll")).refuses("no longer needed")
    assert "Wren" not in await table.ana("history")


async def test_a_private_roll_is_for_the_roller_and_the_gm(table):
    rolled = await table.ana("roll", approach="guile", private=True)
    assert (rolled.is_private, (await table.ana.press(rolled, "Roll again")).is_private) == (True, True)
    assert ["Guile" in await person("history") for person in (table.ana, table.gm, table.ben)] == [True, True, False]
    assert (await table.gm("undo", character="Mira")).is_private
    assert "Guile" not in await table.ben("history")


async def test_a_hidden_npcs_downtime_actions_are_still_told_to_the_gm(table):
    assert "2 Downtime actions left" in await table.gm("gm downtime", character="Mira, Shade")


async def test_a_player_is_not_told_of_what_is_in_the_way_only_through_a_hidden_npc(table):
    await table.ana("harm", type="fog")
    await table.gm("gm harm", character="Mira, Shade", type="physical")
    await table.gm("gm harm", character="Tobin, Shade", type="physical")
    refusal = await table.ana("undo")
    assert refusal.refuses("Mira takes 1 Physical harm")
    assert "Tobin" not in refusal


async def test_a_name_tagged_as_hidden_never_means_the_visible_character(table):
    assert (await table.gm("gm harm", character="Mira · hidden", type="fog")).is_private
    assert (await table.character("Mira")).marks == {}


@pytest.mark.parametrize(("command", "options"), [("party", {}), ("gm harm", MIRA | {"type": "fog"})])
async def test_a_hidden_npcs_reminder_reaches_the_gm_with_their_next_command(table, command, options):
    await table.gm("gm condition add", character="Shade", name="Winded", remind_after=1)
    await table.gm("turn start", character="Shade")
    assert "Shade" not in (await table.ana("turn start")).everything
    reply = await table.gm(command, **options)
    assert ("Shade" in reply, "Keep" in reply.labels, "Shade" in reply.public) == (True, True, False)
    assert "Keep" not in (await table.gm(command, **options)).labels


@pytest.fixture
async def hide_wren(table):
    """Reveal Wren. Calling this takes that back, and leaves all that has happened since."""
    other = table.person("Gil", table.gm_role)
    await other("gm npc", name="Wren", hidden=True)
    await other("gm reveal", character="Wren")

    async def hide():
        await other("undo")
        await settled(table)
        assert (await table.character("Wren")).hidden

    return hide


async def test_a_card_keeps_what_it_told_of_an_npc_who_is_hidden_again(table, hide_wren):
    chase = await table.gm("gm chase", character="Mira, Wren")
    table.simulation.dice.load(*MESSY)
    await table.gm("roll", character="Wren", approach="force", action="chase")
    await table.gm.press(chase, "End it")
    await settled(table)
    assert "Wren · Chase with Force" in chase
    await hide_wren()
    assert ("Mira" in chase, "Wren · Chase with Force" in chase) == (True, True)
    assert "Wren" not in await table.ana("party")


async def test_the_pages_of_a_long_summary_drop_an_npc_who_is_hidden_again(table, hide_wren):
    crowd = [f"{letter * 60} {number}" for letter in "xy" for number in range(1, 26)]
    for letter in "xy":
        await table.gm("gm npc", name=letter * 60, count=25)
    summary = await table.gm("gm scene breather", character=", ".join(["Wren", *crowd]))

    async def tells_of_wren(person):
        page = await person.press(summary, "Read it all")
        assert "x" * 60 in page
        return "Wren" in page

    assert await tells_of_wren(table.ana)
    await hide_wren()
    assert (await tells_of_wren(table.ana), await tells_of_wren(table.gm)) == (False, True)


async def test_a_player_is_told_of_their_own_private_roll_in_the_way_of_an_undo_and_not_of_the_gms(table):
    await table.ana("harm", type="fog")
    await table.ana("roll", approach="force")
    offer = remember(await table.ana("undo"), "Undo")
    for roller, note in ((table.ana, "a feint"), (table.gm, "a trap")):
        await table.ana.press(await table.gm("gm panic", **MIRA), "Fight")  # Its Clash changes her sheet.
        await roller("roll", **MIRA, approach="discipline", action="clash", private=True, note=note)
    assert "a trap" in await table.gm("history")
    refusal = told(await table.ana.press_as_it_was(offer))
    assert (refusal.refuses("a feint"), "a trap" in refusal) == (True, False)


@pytest.mark.parametrize("kind", ["character", "campaign"])
async def test_secrets_are_erased_with_their_character_or_campaign(table, kind):
    await table.gm("gm notes", **MIRA, text="zq-note")
    await table.gm("gm condition add", **MIRA, name="zq-condition", secret="player")
    await table.gm("clock add", **MIRA, name="zq-clock", size=4, hidden=True)
    if kind == "campaign":
        await table.gm("gm notes", text="zq-plot")
        await table.gm("gm npc", name="zq-kind", count=0, boxes=1)
        await table.gm("gm scene start", name="zq-scene", private=True, **MIRA)

    def stored():
        with closing(sqlite3.connect(table.simulation.path)) as db:
            return set(re.findall(r"zq-\w+", "".join(db.iterdump())))

    assert len(stored()) == (6 if kind == "campaign" else 3)
    await table.gm.press(await table.gm(f"{kind} delete", **MIRA if kind == "character" else {}), "Delete")
    await settled(table)
    assert stored() == set()
