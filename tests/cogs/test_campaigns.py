import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest
import simcord

from bot.engine import limits
from tests.simulated import told

DAY = 24 * 60 * 60


@pytest.fixture
def rare_reminders(monkeypatch):
    """A month has thousands of rounds of reminders, and each would have to be simulated."""
    monkeypatch.setattr("cogs.chores.REMINDER_ROUND", timedelta(days=1))


@pytest.fixture
async def north(table):
    """A channel that plays a second campaign."""
    channel = table.guild.create_text_channel("north")
    await table.gm("campaign create", name="The North")
    await table.gm.in_channel(channel)("campaign use", name="the north")
    await table.ana.in_channel(channel)("character create", name="Sable")
    return channel


def read_elsewhere(file):
    """Read in another process, since closing a file here would drop SQLite's locks on it."""
    script = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return subprocess.run([sys.executable, "-c", script, file], capture_output=True, check=True).stdout


def dump(simulation):
    with closing(sqlite3.connect(simulation.path)) as db:
        return "\n".join(db.iterdump())


async def test_two_servers_with_a_mira_each_never_see_the_others(table, simulation):
    other = await simulation.add_server("Elsewhere")
    await other.ana("character create", name="Mira")
    await other.gm("gm harm", character="Mira", type="fog", note="far away")
    assert (await table.character("Mira")).marks == {}
    assert "far away" not in await table.gm("history")
    assert (await other.gm("sheet", character="Tobin")).refuses("No character")


async def test_each_channel_plays_its_campaign_and_a_thread_follows_its_parent(table, north):
    thread = simcord.ChannelHandle(
        table.env, table.guild, table.env.backend.create_thread(north.id, "aside", table.ana.id)
    )
    assert ["Sable" in await table.ana.in_channel(place)("sheet") for place in (north, thread, table.channel)] == [
        True,
        True,
        False,
    ]
    assert (await table.gm("sheet", character="Sable")).refuses("This channel plays the campaign Main")


async def test_a_forum_is_bound_from_one_of_its_posts(table, north):
    forum = table.guild.create_forum_channel("stories")
    first, second = (
        simcord.ChannelHandle(table.env, table.guild, table.env.backend.create_thread(forum.id, name, table.gm.id))
        for name in ("one", "two")
    )
    await table.gm.in_channel(first)("campaign use", name="The North")
    assert "Sable" in await table.ana.in_channel(second)("sheet")


async def test_a_prompt_still_works_after_its_channel_is_given_to_another_campaign(table, north):
    prompt = await table.gm("gm panic", character="Mira")
    await table.gm("campaign use", name="The North")
    assert "Mira flees" in await table.ana.press(prompt, "Flight")
    await table.gm("campaign use", name="Main")
    assert "Flight" in await table.ana("sheet")


async def test_game_commands_are_not_offered_in_a_direct_message(table):
    assert table.env.create_user("Dee").available_commands() == ()


async def test_once_anyone_is_listed_only_the_list_counts_and_manage_server_can_always_edit_it(table):
    admin = table.admin()
    assert not (await admin("gm panic", character="Mira")).is_private
    await admin("campaign gm add", who=table.ben.actor)
    assert ["Only a GM" in await person("gm screen") for person in (admin, table.gm, table.ben)] == [False, True, False]
    assert (await table.ana("harm", type="physical", amount=6)).pinged == [table.ben.id]
    for person in (admin, table.ben):
        await admin("campaign gm remove", who=person.actor)
    assert "Only a GM" not in await table.gm("gm screen")


async def test_when_the_gm_role_is_deleted_play_goes_on_and_the_gm_is_told_how_to_mend_it(table):
    role = table.guild.create_role("Storyteller")
    teller, admin = table.person("Tess", role), table.admin()
    await admin("campaign gm add", who=role)
    assert "Only a GM" not in await teller("gm screen")
    table.env.backend.delete_role(table.guild.id, role.id)
    assert (await teller("gm screen")).refuses("GM role was deleted")
    assert (await admin("gm harm", character="Mira", type="fog"))[1].refuses("/campaign gm add")


async def test_when_a_bound_channel_is_deleted_the_gm_is_told_how_to_reach_its_campaign(table, north):
    table.env.backend.delete_channel(north.id)
    assert len((await table.ana("party")).messages) == 1
    assert (await table.gm("party"))[1].refuses("/campaign use")
    await table.gm("campaign use", name="The North")
    assert "Sable" in await table.ana("sheet")


async def test_settings_show_and_rename_the_campaign(table, north):
    gm = table.gm.in_channel(north)
    assert (await gm("campaign settings", name="main")).refuses("already has")
    shown = await gm("campaign settings", name="Ice")
    assert f"Campaign: Ice\nGMs: you (<@{table.gm.id}>)\nChannels: <#{north.id}>" in shown


async def test_a_server_holds_a_limited_number_of_campaigns_and_characters(table, north, monkeypatch):
    monkeypatch.setattr(limits, "CAMPAIGNS", 2)
    monkeypatch.setattr(limits, "CHARACTERS", 3)
    assert (await table.gm("campaign create", name="Third")).refuses("2 campaigns")
    assert (await table.gm("gm npc", name="Bandit", count=2)).refuses("3 characters")
    assert len(await table.characters()) == 2


async def test_deleting_a_character_asks_first_then_erases_them_and_their_history(table, simulation):
    await table.gm("gm harm", character="party", type="mental", amount=5)
    await table.ana.press(await table.ana("character delete"), "Cancel")
    assert "Mira" in dump(simulation)
    await table.ana.press(await table.ana("character delete"), "Delete")
    assert [file.name for file in simulation.path.parent.glob("*.db*") if b"Mira" in read_elsewhere(file)] == []
    await table.gm("undo")
    assert [(each.name, each.marks) for each in (await table.characters()).values()] == [("Tobin", {})]


async def test_deleting_a_campaign_erases_it_and_no_other(table, north, simulation):
    prompt = await table.gm("gm panic", character="Mira")
    await table.gm.press(await table.gm("campaign delete"), "Delete")
    assert ("Mira" in dump(simulation), "Sable" in dump(simulation)) == (False, True)
    assert "Nobody is here yet" in await table.ana("party")
    assert told(await table.ana.press(prompt, "Fight")).refuses("no longer needed")


@pytest.mark.usefixtures("rare_reminders")
async def test_a_servers_data_is_erased_30_days_after_the_bot_is_removed(table, simulation):
    table.env.backend.remove_guild(table.guild.id)
    await table.env.advance_time(29 * DAY)
    assert "Mira" in dump(simulation)
    await table.env.advance_time(2 * DAY)
    assert "Mira" not in dump(simulation)


@pytest.mark.usefixtures("rare_reminders")
async def test_an_outage_erases_nothing(table, simulation):
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.env.advance_time(31 * DAY)
    assert "Mira" in dump(simulation)
    assert len(list((simulation.path.parent / "backups").iterdir())) == 7
