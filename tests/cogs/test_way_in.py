"""The way in: the welcome, Start here, Join and Edit."""

import re

import discord
import pytest
import simcord
from simcord.backend.models import Overwrite

from bot.engine.terms import Approach
from bot.ui.boards import invite_link
from tests.evening import put_up_the_board, settled
from tests.simulated import told


def deny(table, channel, **permissions):
    denied = discord.Permissions(**permissions).value
    table.env.backend.set_overwrite(channel.id, Overwrite(table.guild.id, 0, 0, denied))


async def invited(server):
    """Tell the bot that it was added. A simulated server has no channel yet when that really happens."""
    await server.env.settle()
    server.env.bot.dispatch("guild_join", server.env.bot.get_guild(server.guild.id))
    await server.env.settle()


async def start_in(table, channel):
    return await table.gm.fill(await table.gm.press(await table.gm("help"), "Start here"), channel=[channel])


async def join(person, board, **values):
    return await person.fill(await person.press(board, "Join"), **values)


def filled_in(form):
    return {row["component"]["custom_id"]: row["component"].get("value", "") for row in form.result.modal["components"]}


async def test_a_new_server_gets_one_short_welcome_that_pings_nobody(simulation):
    server = await simulation.add_server()
    other = server.guild.create_text_channel("other")
    await invited(server)
    welcome = server.shown_to(server.ana)
    assert (len(welcome.messages), welcome.labels, welcome.pinged, other.history()) == (1, ["Start here"], [], [])
    assert len(welcome.text.split()) <= 40


@pytest.mark.parametrize("lacking", ["send_messages", "view_channel"])
async def test_the_welcome_goes_only_where_the_bot_may_post(simulation, lacking):
    server = await simulation.add_server()
    deny(server, server.channel, **{lacking: True})
    await invited(server)
    other = server.guild.create_text_channel("other")
    await invited(server)
    assert (len(server.channel.history()), len(other.history())) == (0, 1)


async def test_start_here_is_for_a_gm(table):
    await invited(table)
    assert (await table.ana.press(table.shown_to(table.ana), "Start here")).refuses("GM")


async def test_start_here_pins_the_board_in_the_channel_that_was_picked(table):
    other = table.guild.create_text_channel("other")
    assert (await start_in(table, other)).is_private
    await table.ana("harm", type="physical")
    await settled(table)
    [board] = [each for each in other.history() if each.embeds]
    assert (board.pinned, "Fatigue 1" in board.embeds[0].description) == (True, True)


async def test_start_here_twice_leaves_one_board(table):
    for _ in range(2):
        await start_in(table, table.channel)
        await settled(table)
    assert table.shown_to(table.ana).public.labels.count("Join") == 1


async def test_start_here_says_what_the_bot_lacks_in_that_channel(table):
    other = table.guild.create_text_channel("other")
    deny(table, other, embed_links=True)
    assert (await start_in(table, other)).refuses("Embed Links")
    assert other.history() == []


async def test_start_here_posts_the_board_of_the_campaign_that_the_picked_channel_plays(table):
    other = table.guild.create_text_channel("other")
    gm = table.gm.in_channel(other)
    await gm.press(await gm("campaign create", name="North"), "Use here")
    await start_in(table, other)
    assert [each.embeds[0].title for each in other.history() if each.pinned] == ["Campaign: North"]


def test_the_invite_link_asks_to_pin():
    assert discord.Permissions(int(re.search(r"permissions=(\d+)", invite_link(1))[1])).pin_messages


async def test_nothing_needs_the_permission_to_pin(table):
    deny(table, table.channel, pin_messages=True)
    replies = [await table.gm("gm board"), await start_in(table, table.channel), await table.gm("campaign settings")]
    await table.ana("harm", type="physical")
    await settled(table)
    [board] = [each for each in table.channel.history() if each.embeds and each.embeds[0].title == "Campaign: Main"]
    assert (board.pinned, "Fatigue 1" in board.embeds[0].description) == (False, True)
    assert not any("Pin" in each for each in replies)


async def test_join_makes_a_character_from_one_form(table):
    cy, link = table.person("Cy"), "https://example.com/wren.png"
    reply = await join(cy, await put_up_the_board(table), name="Wren", physical="2 1 3", mental="0,1,2", portrait=link)
    wren = await table.character("Wren")
    assert "Wren joins the party" in reply.public
    assert ([wren.ratings[each] for each in Approach], wren.player, wren.portrait) == ([2, 1, 3, 0, 1, 2], cy.id, link)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"physical": "2 1"}, "Force, Discipline and Finesse"),
        ({"mental": "a b c"}, "not 3 numbers"),
        ({"physical": "2 1 99"}, "Finesse"),
        ({"portrait": "a tall woman"}, "https"),
        ({"name": "Mira"}, "Mira"),
    ],
)
async def test_a_slip_on_the_form_is_named_and_makes_nobody(table, values, cause):
    assert (await join(table.person("Cy"), await put_up_the_board(table), **{"name": "Wren"} | values)).refuses(cause)
    assert len(await table.characters()) == 2


async def test_a_player_who_joins_twice_can_mend_the_first(table):
    asked = await table.ana.press(await put_up_the_board(table), "Join")
    assert asked.refuses("You already play Mira")
    await table.ana.fill(await table.ana.press(asked, "Edit Mira"), name="Mara")
    assert sorted(each.name for each in (await table.characters()).values()) == ["Mara", "Tobin"]


async def test_a_player_who_joins_twice_can_have_another(table):
    asked = await table.ana.press(await put_up_the_board(table), "Join")
    await table.ana.fill(await table.ana.press(asked, "Join with another"), name="Wren")
    assert [(await table.character(name)).player for name in ("Mira", "Wren")] == [table.ana.id] * 2


async def test_a_player_whose_character_died_is_asked_nothing(table):
    await table.gm("character retire", character="Mira", fate="dies")
    assert "Wren joins" in await join(table.ana, await put_up_the_board(table), name="Wren")


async def test_edit_is_the_same_form_filled_in_and_redraws_the_sheet(table):
    board = await put_up_the_board(table)
    sheet = await table.ana.press(board, "Sheet")
    form, blank = await table.ana.press(sheet, "Edit"), await table.person("Cy").press(board, "Join")
    assert list(filled_in(form)) == list(filled_in(blank))
    assert (filled_in(form)["name"], filled_in(form)["physical"]) == ("Mira", "2 1 3")
    await table.ana.fill(form, **filled_in(form) | {"physical": "3 1 2"})
    assert "Force 3d0t" in sheet


async def test_a_portrait_that_is_rubbed_out_goes(table):
    await table.ana("character edit", portrait="https://example.com/mira.png")
    form = await table.ana.press(await table.ana("sheet"), "Edit")
    await table.ana.fill(form, **filled_in(form) | {"portrait": ""})
    assert (await table.character("Mira")).portrait == ""


async def test_nobody_edits_another_players_sheet(table):
    assert (await table.ben.press(await table.ana("sheet"), "Edit")).refuses("Mira")


async def test_a_sheet_has_a_button_for_what_waits(table):
    assert "Waiting (1)" not in (await table.ana("sheet")).labels
    await table.gm("gm panic", character="Mira")
    waiting = told(await table.ana.press(await table.ana("sheet"), "Waiting (1)"))
    await table.ana.press(waiting, "Fight")
    assert "Mira fights" in table.shown_to(table.ben)


async def test_a_server_that_added_the_bot_while_it_was_stopped_gets_one_welcome(table, simulation):
    new = await simulation.add_server("New")  # It has no channel when the bot hears of it, so it gets no welcome then.
    for _ in range(2):
        await simulation.restart()
        assert new.shown_to(new.ana).labels == ["Start here"]
    assert "Start here" not in table.shown_to(table.ana).labels


def forum_post(table):
    forum = table.guild.create_forum_channel("games")
    return simcord.ChannelHandle(table.env, table.guild, table.env.backend.create_thread(forum.id, "Ours", table.gm.id))


@pytest.mark.parametrize(
    "make",
    [forum_post, lambda t: t.guild.create_voice_channel("voice"), lambda t: t.guild.create_news_channel("news")],
)
async def test_start_here_offers_and_uses_the_place_where_it_was_pressed(table, make):
    gm = table.gm.in_channel(place := make(table))
    await table.env.settle()
    form = await gm.press(await gm("help"), "Start here")
    menu = form.result.modal["components"][0]["component"]
    assert [int(each["id"]) for each in menu["default_values"]] == [place.id]
    assert table.env.backend.channels[place.id].type in menu["channel_types"]
    await gm.fill(form, channel=[place])
    assert [each.embeds[0].title.split(":")[0] for each in place.history() if each.pinned] == ["Campaign"]
