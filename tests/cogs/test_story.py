"""The story: a GM edits it, it travels in the campaign's file, and a player's Delete leaves it."""

import json
import re

import pytest

from tests.cogs.test_forms import CHANGED, filled_in
from tests.evening import GOOD, MESSY, choices, copy_of, held, menu, nudge, upload
from tests.laws.evening import private_thread
from tests.simulated import Person, told


async def journal(person):
    return (await told(await person.press(await person("recap"), "Journal")).file()).decode()


async def edit(gm, scene):
    return await gm.pick(told(await gm.press(await gm("recap"), "Edit")), scene)


@pytest.fixture
async def docks(table):
    await table.gm("gm scene start", name="Docks")
    for faces, note in ((GOOD, "the watch"), (MESSY, "a bad idea"), (MESSY, "a bad idea")):
        table.simulation.dice.load(*faces)
        await table.ana("roll", approach="finesse", note=note)
    await table.gm("gm harm", character="Mira", type="physical", amount=5)
    await table.gm("gm scene end")
    return table


async def test_a_gm_rewrites_an_ended_scene_and_can_undo_that(docks):
    before = await journal(docks.ben)
    assert "- **Mira**: ended Exhausted\n- **the watch**: Good for Mira\n- **a bad idea**: Messy for Mira\n" in before
    form = await edit(docks.gm, "Docks")
    bad = choices(form, "leave_out")["a bad idea: Messy for Mira"]
    assert told(await docks.gm.fill(form, name="The quay", text="Fog.\nThen bells.", leave_out=bad)).is_private
    await docks.ana("character edit", name="Wren")
    after = await journal(docks.ben)
    assert "## The quay" in after
    assert "Fog.\n\nThen bells.\n\n- **Wren**: ended Exhausted\n- **the watch**: Good for Wren\n\n" in after
    assert filled_in(await edit(docks.gm, "The quay"))["leave_out"] == [bad]
    await docks.ana("undo")
    await docks.gm("undo")
    assert await journal(docks.ben) == before


@pytest.mark.parametrize("name", ["Docks", None])
async def test_an_open_scenes_edits_last_past_its_end(table, name):
    if name:
        await table.gm("gm scene start", name=name)
    await table.gm.fill(await edit(table.gm, name or "This scene"), name="Night", text="It rains.")
    assert "Night" in await table.ben("recap")
    await table.gm("gm scene end", note="The ship sails.")
    assert "It rains.\nThe ship sails." in await table.ben("recap")


async def test_two_gms_who_edit_a_scene_lose_nothing(docks):
    gil = docks.person("Gil", docks.gm_role)
    first, second = await edit(gil, "Docks"), await edit(docks.gm, "Docks")
    await gil.fill(first, name="Docks", text="theirs")
    refusal = told(await docks.gm.fill(second, name="Docks", text="mine"))
    assert (refusal.refuses(CHANGED), "mine" in refusal) == (True, True)
    assert filled_in(await docks.gm.press(refusal, "Try again"))["text"] == "theirs"


async def test_a_public_scene_is_not_written_from_a_private_place(docks):
    inside = docks.gm.in_channel(private_thread(docks, []))
    assert told(await inside.fill(await edit(inside, "Docks"), name="Docks", text="hush")).refuses("Everyone reads")


async def test_the_menu_of_scenes_turns_to_the_oldest(table):
    for number in range(30):
        await table.gm("gm scene start", name=f"Scene {number}")
        await table.env.advance_time(2)
    picker = told(await table.gm.press(await table.gm("recap"), "Edit"))
    await table.gm.press(picker, "More choices")
    assert menu(picker)[-1] == "Scene 0"


async def test_the_story_moves_with_the_campaign_and_keeps_its_readers(docks):
    inside = private_thread(docks, [docks.ana])
    await docks.gm.in_channel(inside)("gm scene start", name="Vault", character="Mira")
    await docks.gm.in_channel(inside)("gm scene end", note="She takes the money.")
    other = await copy_of(docks)
    for person, knows in ((docks.ana, True), (docks.ben, False)):
        moved = await journal(Person(other, other.guild.add_member(person.actor.user)))
        assert (moved == await journal(person), "money" in moved) == (True, knows)
    form = await edit(other.gm, "Docks")
    await other.gm.fill(form, name="Docks", leave_out=choices(form, "leave_out")["a bad idea: Messy for Mira"])
    assert "bad idea" not in await journal(other.gm)
    for _ in range(2):
        await other.gm("undo")
    assert "Docks" not in await journal(other.gm)


async def test_a_story_can_be_written_by_hand(table):
    await table.gm(
        "campaign import", file=upload({"story": [{"name": "Before", "date": "2020-05-01", "text": "Long ago."}]})
    )
    assert "## Before\n\n*2020-05-01*\n\nLong ago." in await journal(table.ana)
    assert (await table.gm("campaign import", file=upload({"story": [{"date": "May"}]}))).refuses("such as 2026-12-30")


async def test_a_players_delete_leaves_the_story_and_what_the_gm_wrote(docks):
    await docks.gm("gm notes", character="Mira", text="Owes the duke.")
    await docks.gm("gm condition add", character="Mira", name="Hexed", secret="player")
    await docks.gm("character retire", character="Mira", fate="dies", note="drowned")
    asked = await docks.ana("character delete", character="Mira")
    assert ("Past scenes keep" in asked, (await asked.json())["name"]) == (True, "Mira")
    await docks.ana.press(asked, "Delete for good")
    story, left = await journal(docks.ben), await docks.character("Mira")
    assert ("ended Exhausted" in story, "died (drowned)" in story, "bad idea" in story) == (True, True, False)
    assert (left.offstage, left.notes, await held(docks, "Mira")) == (True, "Owes the duke.", ["Hexed"])
    assert str(docks.ana.id) not in repr(left)
    assert "Mira" not in await docks.gm("history")
    await docks.gm.press(await docks.gm("character delete", character="Mira"), "Delete for good")
    assert "Mira" not in await journal(docks.ben)


async def test_delete_offers_retire_and_leaves_nothing_of_a_character_with_no_story(table):
    await table.ana.press(await table.ana("character delete"), "Retire")
    await table.ben.press(await table.ben("character delete"), "Delete for good")
    assert [(each.name, each.retired) for each in (await table.characters()).values()] == [("Mira", True)]


async def test_the_journal_lists_conditions_and_clocks(table):
    await table.gm("gm condition add", character="Mira", name="Broken")
    await table.ana("clock add", name="Boat", size=2)
    assert "- **Mira**\n  - Broken · Major\n  - **Boat**" in await journal(table.ana)


async def test_a_number_that_the_gm_wrote_is_part_of_a_kinds_name(table):
    for number in (1, 2):
        await table.gm("gm npc", name=f"Drone Mk {number}", count=0, boxes=number)
    other = await copy_of(table)
    await other.gm("gm npc", name="Drone Mk 1", count=2)
    assert {each.name: each.extra.boxes for each in (await other.characters()).values() if each.extra} == {
        "Drone Mk 1 1": 1,
        "Drone Mk 1 2": 1,
    }
    twice = upload({"bestiary": [{"name": "Rat"}, {"name": "rat"}]})
    assert (await table.gm("campaign import", file=twice)).refuses("in the file twice")


async def test_save_keeps_an_open_weakness_as_a_secret_and_its_kind_comes_in_with_no_warning(table):
    await table.gm("gm npc", name="Ghoul", boxes=2)
    for name in ("Fears salt", "Winded"):
        await table.gm("gm condition add", character="Ghoul", name=name)
    await table.gm.press(await table.gm("sheet", character="Ghoul", private=True), "Save")
    assert "made up" not in await table.gm("gm npc", name="Ghoul", count=2)
    assert [(each.name, each.is_secret) for each in (await table.character("Ghoul 1")).conditions] == [
        ("Fears salt", True)
    ]


@pytest.mark.parametrize(
    ("keys", "example"),
    [
        ({"ratings": {"force": 2}}, '"approaches": {"force": 2'),
        ({"boxes": 3}, '"extra": {"boxes": 3}'),
        ({"extra": 3}, '"extra": {"boxes": 3}'),
        ({"conditions": ["Fears salt"]}, '"conditions": [{"name": "Fears salt", "secret": "gm"}]'),
        ({"conditions": [{"name": "Fears salt", "secret": "GM only"}]}, '"secret": "gm"'),
    ],
)
async def test_a_bestiary_in_another_form_is_refused_with_the_right_one(table, keys, example):
    assert (await table.gm("campaign import", file=upload({"bestiary": [{"name": "Ghoul"} | keys]}))).refuses(example)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[conditions]]\ntier = minor", 'tier = "minor"'),
        ("[[conditions]]\neach_turn = True", "in small letters"),
        ('[conditions]\nname = "Wet"', "[[conditions]]"),
        ('[[conditions]]\nname = "Restrained"\ntier = "major"\nupgrade = "Restrained"', "cannot turn into itself"),
    ],
)
async def test_a_slip_in_house_rules_is_refused_with_the_right_form(table, text, cause):
    assert (await table.gm("campaign rules", file=("rules.toml", text.encode()))).refuses(cause)


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
async def test_the_reply_says_when_a_file_was_read_as_windows_1252(table, encoding):
    file = json.dumps({"name": "Иван"}, ensure_ascii=False).encode(encoding)
    assert ("read as Windows-1252" in await table.ana("character import", file=upload(file))) == (encoding == "cp1251")


async def test_leaving_out_an_outcome_does_not_hide_what_happens_to_them_later(table):
    await table.gm("gm scene start", name="Docks")
    await table.gm("gm condition add", character="Mira", name="Bleeding")
    form = await edit(table.gm, "Docks")
    await table.gm.fill(form, name="Docks", leave_out=next(iter(choices(form, "leave_out").values())))
    await table.gm("character retire", character="Mira", fate="dies")
    story = (await journal(table.ben)).partition("## Docks")[2].partition("##")[0]
    assert "Mira" in story


async def test_a_players_delete_erases_their_own_words_from_the_story(table):
    await table.gm("gm scene start", name="Docks")
    await table.ana("roll", approach="force", note="zebra")
    await table.ana("condition", name="Bleeding", note="zebra")
    await table.gm("gm scene end")
    assert (await journal(table.ben)).count("zebra") > 1
    await table.ana.press(await table.ana("character delete"), "Delete for good")
    story = await journal(table.gm)
    assert ("Bleeding" in story, "zebra" in story) == (True, False)


async def test_what_was_written_before_a_named_scene_is_a_scene_of_its_own(table):
    await table.gm.fill(await edit(table.gm, "This scene"), name="Prologue", text="It rains.")
    await table.gm("gm scene start", name="Docks")
    story = await journal(table.ben)
    assert story.index("It rains.") < story.index("## Docks")


async def test_a_second_import_adds_only_new_scenes_after_the_old_ones(table):
    one, two = ({"name": name, "date": "2020-05-01", "text": "x"} for name in ("Zebra", "Aardvark"))
    assert "The story gains 1 scene." in await table.gm("campaign import", file=upload({"story": [one]}))
    reply = await table.gm("campaign import", file=upload({"story": [one, two]}))
    if reply.has("Merge"):
        await table.gm.press(reply, "Merge")
    assert re.findall("Zebra|Aardvark", await journal(table.ana)) == ["Zebra", "Aardvark"]


@pytest.mark.parametrize("note", ["stabbed (twice), by zebra (her brother) at dawn", "oh :), and zebra", "zebra :( "])
async def test_a_players_delete_erases_a_note_with_brackets_in_it(table, note):
    await table.ana("character retire", fate="dies", note=note)
    await table.gm("gm scene end")
    await table.ana.press(await table.ana("character delete", character="Mira"), "Delete for good")
    story = await journal(table.gm)
    assert ("died" in story, "zebra" in story) == (True, False)


async def test_an_import_does_not_tell_the_channel_of_offstage_npcs(table):
    file = {"characters": [{"name": "Duke", "npc": True, "retired": True, "fate": "offstage"}, {"name": "Rat"}]}
    reply = (await table.gm("campaign import", file=upload(file))).public
    assert ("Rat" in reply, "Duke" in reply) == (True, False)


async def test_the_note_on_a_partys_stress_stays_in_its_private_place(table):
    inside = table.gm.in_channel(private_thread(table, []))
    await inside("gm harm", character="Mira, Tobin", type="stress", amount=2, note="zebra")
    assert "zebra" not in (await table.ben("pending")).text + (await nudge(table.gm)).text
