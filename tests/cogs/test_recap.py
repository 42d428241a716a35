"""/recap: what the last scenes came to, and where things stand."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.evening import GOOD, MESSY, PERFECT, mob, thread
from tests.simulated import Simulation

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1"


async def hurt(gm, who="Mira", amount=1, kind="physical"):
    return await gm("gm harm", character=who, type=kind, amount=amount)


async def tire(gm, who="Mira"):
    """Harm someone enough for it to outlast the scene."""
    return await hurt(gm, who, 5)


async def parts(person, **options):
    """The scenes, and where things stand."""
    scenes, _, standing = (await person("recap", **options)).text.partition("Where things stand")
    return scenes, standing


async def test_a_campaign_with_no_past_says_so(table):
    assert "Nobody is hurt, and nothing is waiting" in await table.ana("recap")
    assert (await table.ana("recap", private=True)).is_private


async def test_a_scene_is_told_with_when_and_what_lasts(table):
    await table.gm("gm scene start", name="Docks")
    await tire(table.gm, "party")
    await table.gm("gm heal", character="Tobin", box="exhausted")
    await table.gm("gm scene end", note="The ship sails.")
    await table.simulation.restart()
    _, heading, *lines = (await parts(table.ben))[0].strip().splitlines()
    assert heading.startswith("Docks · <t:")
    assert lines == ["The ship sails.", "- Mira: ended Exhausted"]


async def test_panics_and_chases_are_told(table):
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Flight")
    await table.gm("gm chase", character="Mira", length=3, note="rooftops")
    table.simulation.dice.load(*PERFECT, 1)
    await table.ana("roll", approach="finesse", action="chase")
    await table.gm("gm scene end")
    await tire(table.gm)
    scenes, _ = await parts(table.ana)
    assert [scenes.count(words) for words in ("A scene", "fled", "rooftops", "so far")] == [1] * 4


async def test_the_last_three_are_told_unless_more_are_asked_for(table):
    names = ["Docks", "Crypt", "Tavern", "Tower"]
    for name in names:
        await table.gm("gm scene start", name=name)
    await table.gm("gm scene end")
    for options, kept in (({}, names[1:]), ({"scenes": 1}, names[3:]), ({"scenes": 10}, names)):
        lines = (await parts(table.ana, **options))[0].splitlines()
        assert [line.partition(" · ")[0] for line in lines if "<t:" in line] == kept


async def test_undo_takes_a_scenes_end_and_its_harm_out_of_the_recap(table):
    empty = await parts(table.ana)
    await tire(table.gm)
    await table.gm("gm scene end")
    ended = await parts(table.ana)
    undone = await table.gm("undo")
    assert "so far" in (await parts(table.ana))[0]
    await table.gm.press(undone, "Redo")
    assert await parts(table.ana) == ended
    await table.gm("undo")
    await table.gm("undo")
    assert await parts(table.ana) == empty


@pytest.mark.parametrize("ended", [False, True])
async def test_a_change_stays_with_the_scene_that_someone_left(table, ended):
    crypt = table.gm.in_channel(thread(table, "crypt"))
    await table.gm("gm scene start", name="Docks", character="Mira")
    await crypt("gm scene start", name="Crypt", character="Tobin")
    await tire(table.gm)
    await crypt("gm scene join", character="Mira")
    await crypt("gm condition add", character="Mira", name="Bleeding")
    for gm in (table.gm, crypt) if ended else ():
        await gm("gm scene end")
    assert await chapters(table.ana) == ["Docks", "- Mira: ended Exhausted", "Crypt", "- Mira: gained Bleeding"]


async def test_nothing_hidden_leaves_a_trace_even_for_the_gm(table):
    before = await parts(table.gm)
    await table.gm("gm npc", name="Spy", hidden=True)
    await table.gm("clock add", name="Doom", size=4, hidden=True)
    await hurt(table.gm, "Spy", 6)
    assert await parts(table.gm) == before
    await table.gm("gm scene end")
    assert await parts(table.gm) == before


async def test_it_follows_a_new_name_and_forgets_a_deleted_character(table):
    await tire(table.gm, "party")
    for player in (table.ana, table.ben):
        await player("roll", approach="force", note="the door")
    await table.gm("gm scene end")
    await table.ana("character edit", name="Wren")
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete")
    recap = await table.ana("recap")
    assert ("Wren: ended Exhausted" in recap, "Mira" in recap, "Tobin" in recap) == (True, False, False)


async def test_where_things_stand_has_wounds_clocks_and_what_waits(table):
    asked = await hurt(table.gm, amount=6)
    await table.gm.fill(await table.gm.press(asked, "Describe"), note="a *long* burn", approach="force")
    await table.gm("clock add", name="Alarm", size=4)
    await table.gm("gm panic", character="Tobin")
    recap = await table.ben("recap")
    standing = recap.text.partition("Where things stand")[2]
    [wound] = [line for line in standing.splitlines() if "a *long* burn" in line]
    assert ("0/" in wound, "*long*" in recap.raw, recap.pinged) == (True, False, [])
    assert ("Alarm ○○○○ 0/4" in standing, "Waiting: " in standing, ":R>" in standing) == (True, True, True)


async def test_a_long_recap_has_pages(table):
    for letter in "ABCD":
        await mob(table.gm, 25, name=letter * 30)
    await hurt(table.gm, "npcs")
    recap = await table.ana("recap")
    assert len(recap.messages) == 1
    first = recap.text
    await table.ana.press(recap, "Next")
    assert recap.text != first


async def test_a_campaign_from_release_1_has_where_things_stand_at_once(tmp_path, no_logged_errors):
    about, campaign = (json.loads((RELEASE_1 / name).read_bytes()) for name in ("table.json", "campaign.json"))
    async with Simulation.running(Path(shutil.copy(RELEASE_1 / "harmtrack.db", tmp_path))) as simulation:
        server = await simulation.add_server(id=about["server"])
        scenes, standing = await parts(server.ana)
    assert scenes.strip() == f"Recap: {campaign['name']}"
    assert [words in standing for words in ("Mira", "Wound", "Waiting: ", ":R>")] == [True] * 4
    hidden = [each["name"] for each in campaign["characters"] if each.get("hidden")]
    assert hidden
    assert not any(name in standing for name in hidden)


async def test_a_scene_that_ended_early_for_someone_is_told_once(table):
    await table.gm("gm scene start", name="Docks")
    await tire(table.gm, "party")
    await table.gm("gm scene end", character="Mira")
    await table.gm("gm scene end")
    scenes, _ = await parts(table.ana)
    assert (scenes.count("Docks"), scenes.count("Mira, Tobin: ended Exhausted")) == (1, 1)


async def test_a_minor_that_cleared_with_its_scene_is_not_told_as_gained(table):
    await table.gm("gm condition add", character="Mira", name="Winded, Bleeding")
    await table.gm("gm scene end")
    scenes, _ = await parts(table.ana)
    assert ("gained Bleeding" in scenes, "Winded" in scenes) == (True, False)


async def clear_away(gm):
    await gm.fill(await gm.press(await gm("gm screen"), "Clear away"), which="all")


async def chapters(person):
    """The lines of the scenes, with each heading cut down to its name."""
    lines = (await parts(person))[0].splitlines()[1:]
    return [line if line.startswith("- ") else line.partition(" · ")[0] for line in lines if line]


@pytest.mark.parametrize("name", [None, "Docks"])
@pytest.mark.parametrize("when", ["before the end", "after the end"])
async def test_extras_who_were_cleared_away_stay_in_their_scene(table, name, when):
    if name:
        await table.gm("gm scene start", name=name)
    await mob(table.gm, 10)
    await table.gm("gm npc", name="Priest")
    await tire(table.gm, "Mira, Priest")
    await hurt(table.gm, "Cultist 3")
    await hurt(table.gm, "Cultist 10, Cultist 2", 2)
    await table.gm("gm condition add", character="Cultist 1", name="Winded")
    told = ["- Mira, Priest: ended Exhausted", "- Cultist 2, 10: went down"]
    if when == "before the end":
        await clear_away(table.gm)
        assert await chapters(table.ana) == [name or "This scene", *told]
        await table.gm("gm scene end")
    else:
        await table.gm.press(await table.gm("gm scene end"), "Clear away 10")
    await table.gm("gm scene end")
    assert await chapters(table.ana) == [name or "A scene", *told]


async def test_extras_whom_undo_brings_back_are_told_once(table):
    await mob(table.gm, 2)
    await hurt(table.gm, "Cultist 1", 2)
    await clear_away(table.gm)
    await table.gm("undo")
    assert await chapters(table.ana) == ["This scene", "- Cultist 1: went down"]


@pytest.mark.parametrize("end", ["gm scene end", "gm downtime"])
async def test_the_chase_of_an_extra_who_was_cleared_away_is_told(table, end):
    await mob(table.gm, 2)
    await table.gm("gm chase", character="Cultist 1")
    await clear_away(table.gm)
    await table.gm(end)
    assert await chapters(table.ana) == ["A scene", "- The Chase ends with no winner, 0 to 0."]


@pytest.mark.parametrize("command", ["gm scene end", "gm scene leave"])
@pytest.mark.parametrize("finished", [True, False])
async def test_a_chase_stays_with_the_scene_that_its_runner_left_early(table, command, finished):
    await table.gm("gm scene start", name="Docks")
    await tire(table.gm, "party")
    card = await table.gm("gm chase", character="Mira")
    if finished:
        await table.gm.press(card, "End it")
    await table.gm(command, character="Mira")
    told = ["Docks", "- Mira, Tobin: ended Exhausted", "- The Chase ends with no winner, 0 to 0."]
    assert await chapters(table.ana) == told
    for _ in range(2):
        await table.gm("gm scene end")
    assert await chapters(table.ana) == told


async def test_someone_who_left_a_scene_and_came_back_has_one_line(table):
    await table.gm("gm scene start", name="Docks")
    await tire(table.gm)
    await table.gm("gm scene leave", character="Mira")
    await table.gm("gm scene join", character="Mira")
    await table.gm("gm condition add", character="Mira", name="Bleeding")
    assert await chapters(table.ana) == ["Docks", "- Mira: ended Exhausted · gained Bleeding"]


@pytest.mark.parametrize(("command", "options"), [("gm harm", {"type": "mental", "amount": 5}), ("gm panic", {})])
async def test_a_panic_is_told_once(table, command, options):
    await table.ana.press(await table.gm(command, character="Mira", **options), "Flight")
    assert await chapters(table.ana) == ["This scene", "- Mira: panicked and fled"]


async def test_a_recap_tells_its_chases_in_the_order_that_they_started(table):
    rivals = [f"rival {letter}" for letter in "abcdef"]
    for against in rivals:
        await table.gm.press(await table.gm("gm chase", character="Mira", against=against), "End it")
    assert re.findall(r"rival \w", (await table.ana("recap")).text) == rivals


async def test_fatigue_that_came_and_went_is_left_out(table):
    await hurt(table.gm, "party", 3)
    await table.gm("gm scene end")
    assert await chapters(table.ana) == []


async def test_what_was_tried_is_told_with_how_it_went_unless_it_was_private_or_undone(table):
    call = await table.gm("gm call", character="party", approach="finesse", note="the watch")
    for player, faces in ((table.ana, GOOD), (table.ben, MESSY)):
        table.simulation.dice.load(*faces)
        await player.press(call, "Roll")
    await table.ana("roll", approach="force")
    await table.ana("roll", approach="guile", note="a lie", private=True)
    await table.ben("roll", approach="force", note="the door")
    await table.gm("undo", character="Tobin")
    assert await chapters(table.ana) == ["This scene", "- the watch: Good for Mira; Messy for Tobin"]


async def test_a_clock_that_filled_is_told_once_unless_it_is_hidden(table):
    for name, hidden in (("Alarm", False), ("Doom", True)):
        await table.gm("clock add", name=name, size=2, hidden=hidden)
        for amount in (2, -1, 1):
            await table.gm("clock tick", name=name, amount=amount)
    assert await chapters(table.ana) == ["This scene", "- The clock Alarm filled."]


async def test_scenes_are_in_the_order_that_they_began_though_a_later_one_has_ended(table):
    crypt = table.gm.in_channel(thread(table, "crypt"))
    await table.gm("gm scene start", name="Docks", character="Mira")
    await crypt("gm scene start", name="Crypt", character="Tobin")
    await crypt("gm scene end")
    assert (await chapters(table.ana))[::2] == ["Docks", "Crypt"]


async def journal(person, recap):
    reply = await person.press(recap, "Journal")
    assert reply.is_private
    assert reply.messages[0].attachments[0].filename.endswith(".md")
    return (await reply.file()).decode()


async def test_the_journal_tells_every_scene_as_markdown(table):
    names = [f"Room {number}" for number in range(12)]
    for name in names:
        await table.gm("gm scene start", name=name)
    await tire(table.gm)
    await table.gm("gm scene end", note="# The *end*")
    written = await journal(table.ana, await table.ana("recap"))
    assert re.findall("^#+ (.+)", written, re.MULTILINE) == ["Main", *names, "Where things stand"]
    assert ("- **Mira**: ended Exhausted" in written, "<t:" in written, "*end*" in written) == (True, False, False)


async def test_the_journal_has_what_its_reader_may_see_whoever_posted_the_recap(table):
    crypt = thread(table, "crypt", private=True)
    table.env.backend.add_thread_member(crypt.id, table.ana.id)
    gm = table.gm.in_channel(crypt)
    await gm("gm scene start", name="Crypt", character="Mira", private=True)
    await table.ana.in_channel(crypt)("roll", approach="guile", note="the idol")
    await gm("gm scene end", note="A bargain.")
    await table.gm("gm condition add", character="Mira", name="Poisoned", secret="player")
    await table.gm("gm condition add", character="Tobin", name="Bleeding", secret="gm")
    await table.gm("clock add", name="Doom", size=4, hidden=True)
    recap, secrets = await table.gm("recap"), ["Crypt", "the idol", "A bargain", "Poisoned", "Bleeding", "Doom"]
    assert [each for each in secrets if each in recap] == []
    for reader, known in ((table.gm, secrets), (table.ana, secrets[:4]), (table.ben, [])):
        written = await journal(reader, recap)
        assert [each for each in secrets if each in written] == known


async def test_someone_who_is_brought_back_is_not_left_for_dead(table):
    await table.ana("character retire", fate="dies")
    await table.ana("character use", character="Mira")
    assert await chapters(table.ana) == ["This scene", "- Mira: died · came back"]


async def test_a_return_is_told_with_the_death_and_not_in_the_public_scene_where_it_was_typed(table):
    await table.ana("character retire", fate="dies")
    await table.gm("gm scene start", name="Docks", character="Tobin")
    await table.ana("character use", character="Mira")
    assert [line for line in await chapters(table.ana) if "Mira" in line] == ["- Mira: died · came back"]


async def test_a_secret_condition_is_not_told_along_with_a_public_one_of_its_name(table):
    await table.gm("gm condition add", character="Mira", name="Cursed")
    await table.gm("gm condition add", character="Mira", name="Cursed", note="nightshade", secret="gm")
    assert await chapters(table.ben) == ["This scene", "- Mira: gained Cursed"]
    await table.gm("gm scene end")
    assert (await chapters(table.ben))[1:] == ["- Mira: gained Cursed"]
