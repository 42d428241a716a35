import discord
import pytest

from bot.ui import controls
from tests.sheets import parse_marks
from tests.simulated import remember, told


def edits(table):
    return [
        request for request in table.env.http_requests if request.method == "PATCH" and "/channels/" in request.path
    ]


async def test_npcs_are_numbered_stay_out_of_the_party_and_ask_the_gm(table):
    for _ in range(2):
        await table.gm("gm npc", name="Bandit", count=2)
    assert "Bandit" not in await table.gm("gm harm", character="party", type="fog")
    asked = await table.gm("gm panic", character="Bandit 4")
    assert (asked.pinged, asked.public.labels, asked[-1].labels[:3]) == ([], [], ["Fight", "Flight", "Freeze"])


async def test_a_player_who_left_still_shows_and_the_gm_answers_for_them_or_reassigns(table):
    table.guild.remove_member(table.ana.actor)
    assert "Mira" in await table.ben("party")
    assert "chose Flight" in await table.gm.press(await table.gm("gm panic", character="Mira"), "Flight")
    await table.gm("gm assign", character="Mira", player=table.ben.actor)
    assert "Tobin" in await table.ben("sheet")
    assert "Mira takes" in await table.ben("harm", type="fog", character="Mira")


async def test_a_call_gives_each_player_their_own_pool_and_gathers_the_results(table, simulation):
    await table.gm("gm npc", name="Bandit", count=2)
    call = await table.gm(
        "gm call", character="party, Bandit 1, Bandit 2", approach="finesse", threat=1, note="the rope"
    )
    assert (len(call.messages), call.labels, call.pinged) == (1, ["Roll"], [table.ana.id, table.ben.id])
    await table.ana.press(call, "Roll")
    assert (await table.ana.press(call, "Roll")).refuses("No character of yours")
    await simulation.restart()
    await table.gm.press(call, "Roll")
    assert "Tobin has yet to roll" in call
    await table.ben.press(call, "Roll")
    assert all(
        f"{who} · Finesse · {pool}" in call for who, pool in [("Mira", "3d1t"), ("Tobin", "1d1t"), ("Bandit 2", "1d1t")]
    )
    assert call.labels == []


async def test_a_call_with_no_approach_lets_the_player_pick_and_botches_for_the_frozen(table):
    await table.ben.press(await table.gm("gm panic", character="Tobin"), "Freeze")
    call = await table.gm("gm call", character="party", action="reaction")
    await table.ana.press(call, "Roll Guile")
    botched = await table.ben.press(call, "Roll Force")
    assert "Mira · Reaction with Guile" in call
    assert "Tobin · Reaction with Force · frozen\nBotched" in call
    assert "For the GM: 2 Physical harm to Tobin." in told(botched)
    assert told(botched).labels == ["Apply (GM)", "Change (GM)"]


async def test_the_gm_rolls_a_call_for_an_absent_player_from_pending(table):
    call = await table.gm("gm call", character="party", approach="force")
    await table.gm.press(await table.gm("pending", character="Mira"), "Roll")
    assert ("Mira · Force · 2d0t" in call, "Tobin has yet to roll" in call) == (True, True)


@pytest.mark.parametrize(
    ("faces", "terms"),
    [
        ([6, 6, 1], "3 Physical harm to the foe"),
        ([6, 1, 1], "2 Physical harm to the foe"),
        ([4, 1, 1], "1 Physical harm to Mira and 1 Physical harm to the foe"),
        ([1, 1, 1], "2 Physical harm to Mira"),
        ([1, 1, 8], "3 Physical harm to Mira"),
    ],
)
async def test_a_clash_offers_light_ordinary_or_heavy_harm_and_applies_none(table, simulation, faces, terms):
    simulation.dice.load(*faces)
    clash = await table.ana("roll", approach="force", action="clash", threat=1)
    assert clash.text.splitlines()[-1] == f"For the GM: {terms}."
    assert clash.labels == ["Apply (GM)", "Change (GM)", "Roll again"]
    assert (await table.character("Mira")).marks == {}


async def test_harm_buttons_are_the_gms_and_count_once(table, simulation):
    await table.gm("gm npc", name="Bandit")
    simulation.dice.load(4, 1)
    clash = await table.ana("roll", approach="force", action="clash")
    apply = remember(clash, "Apply")
    assert told(await table.ana.press(clash, "Apply")).refuses("Only a GM")
    pickers = [told(await table.gm.press(clash, "Apply")) for _ in range(2)]
    await table.gm.pick(pickers[0], "Bandit")
    assert told(await table.gm.pick(pickers[1], "Bandit")).refuses("already applied")
    assert told(await table.gm.press_as_it_was(apply)).refuses("already applied")
    assert [(await table.character(name)).marks for name in ("Mira", "Bandit")] == [parse_marks("F1")] * 2
    assert clash.labels == []


async def test_the_harm_buttons_of_release_1_count_once(table, simulation):
    await table.gm("gm npc", name="Bandit")
    simulation.dice.load(4, 1)
    clash = await table.ana("roll", approach="force", action="clash")
    roll = controls.parse(clash.control("Roll again")[1]["custom_id"])
    terms = f"{roll.campaign}:{roll.origin}:{roll.character}:physical:1"
    ids = {"Roll again": roll.custom_id, "Harm Mira": f"harm:{terms}", "Harm foe": f"foe:{terms}"}
    buttons = [{"type": 2, "style": 2, "label": label, "custom_id": id_} for label, id_ in ids.items()]
    clash = await table.ana("dice", pool="1")  # Like a roll of release 1, it is no live card.
    clash.messages[0]._message.components = [{"type": 1, "components": buttons}]
    harm = remember(clash, "Harm Mira")
    await table.gm.press(clash, "Harm Mira")
    await table.gm.press_as_it_was(harm)
    await table.gm.pick(await table.gm.press(clash, "Harm foe"), "Bandit")
    assert told(await table.gm.press(clash, "Harm foe")).refuses("already answered")
    assert [(await table.character(name)).marks for name in ("Mira", "Bandit")] == [parse_marks("F1")] * 2
    assert clash.labels == ["Roll again"]


async def test_a_sheet_has_buttons_to_roll_take_harm_and_for_a_gm_heal(table):
    sheet, gms = await table.ana("sheet"), await table.gm("sheet", character="Mira")
    assert sheet.labels == ["Roll", "Harm", "Away", "Refresh"]
    assert gms.labels == ["Roll", "Harm", "Away", "Heal (GM)", "Refresh"]
    assert "Chase with Finesse · 4d0t" in await table.ana.fill(
        await table.ana.press(sheet, "Roll"), approach="finesse", action="chase", bonus="1"
    )
    await table.ana.fill(await table.ana.press(sheet, "Harm"), type="mental", amount="3")
    await table.gm.fill(await table.gm.press(gms, "Heal"), box="fog", amount="1")
    assert (await table.character("Mira")).marks == parse_marks("G2")


@pytest.fixture
async def board(table):
    await table.gm("gm board")
    await table.env.advance_time(5)
    return table.shown_to(table.ana)[-1]


async def test_the_board_gathers_edits_and_always_ends_on_the_last_state(table, board):
    before = len(edits(table))
    for _ in range(3):
        await table.ana("harm", type="fog")
    assert (len(edits(table)) - before, "Fog 1" in board) == (1, True)
    await table.env.advance_time(1)
    assert (len(edits(table)) - before, "Fog 3" in board) == (2, True)
    await table.ana("roll", approach="force")
    await table.env.advance_time(60)
    assert len(edits(table)) - before == 2


async def test_the_board_catches_up_after_a_restart_and_only_if_it_is_behind(table, board, simulation):
    for _ in range(2):
        await table.ana("harm", type="fog")
    await simulation.restart()
    assert "Fog 2" in board
    before = len(edits(table))
    await simulation.restart()
    assert len(edits(table)) == before


async def test_the_board_is_tried_again_when_discord_fails(table, board):
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=500)
    await table.ana("harm", type="fog")
    assert "Fog 1" not in board
    await table.env.advance_time(5)
    assert "Fog 1" in board


async def test_posting_the_board_again_moves_it(table, board):
    await table.gm("gm board")
    assert board.messages[0].id not in [message.id for message in table.channel.history()]
    assert table.shown_to(table.ana).text.count("keeps itself up to date") == 1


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
