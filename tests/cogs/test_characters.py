"""Characters and NPCs: making, editing and retiring them, their sheets and their portraits."""

import pytest

from scripts import fill_docs
from tests.evening import copy_of, menu
from tests.sheets import asks, parse_marks
from tests.simulated import told

PICTURE = "https://example.com/mira.png"
COMMANDS = {command.qualified_name: command for command in fill_docs.commands()}
MIRA = {"character": "Mira"}


def thumbnail(seen):
    return seen.messages[0].embeds[0].thumbnail.url


async def test_a_portrait_is_on_the_sheet_and_on_rolls_until_it_is_removed(table):
    await table.ana("character edit", portrait=PICTURE)
    seen = [await table.ana("sheet")]
    seen += [await table.ana("roll", approach="force", action=action) for action in ("basic", "clash")]
    seen.append(await (await copy_of(table)).gm("sheet", character="Mira"))
    assert list(map(thumbnail, seen)) == [PICTURE] * 4
    assert "No longer has a portrait" in await table.ana("character edit", portrait="-")
    assert thumbnail(await table.ana("sheet")) is None


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (f"<{PICTURE}>", PICTURE),
        ("Https://example.com/mira.png", PICTURE),
        (
            "https://cdn.discordapp.com/attachments/1/2/a.png?ex=1&hm=2",
            "https://cdn.discordapp.com/attachments/1/2/a.png",
        ),
    ],
)
async def test_a_portraits_link_is_tidied(table, typed, kept):
    assert thumbnail(await table.ana("character create", name="Sable", portrait=typed)) == kept
    assert thumbnail(await table.gm("gm npc", name="Guide", portrait=typed)) == kept


@pytest.mark.parametrize(
    "link",
    [
        "http://example.com/a.png",
        "a.png",
        "https://exam ple.com/a.png",
        "https://example.com:99999/a.png",
        "http\N{LATIN SMALL LETTER LONG S}://example.com/a.png",
        f"{PICTURE}?{'a' * 500}",
    ],
)
async def test_a_portrait_must_be_an_https_link(table, link):
    assert (await table.ana("character edit", portrait=link)).refuses("portrait")


@pytest.mark.parametrize(
    ("link", "kept", "is_page"),
    [
        ("https://example.com/Jörg the%20Bold.PNG?s=2", "https://example.com/J%C3%B6rg%20the%20Bold.PNG?s=2", False),
        ("https://köln.example/a.png", "https://xn--kln-sna.example/a.png", False),
        ("https://example.com/gallery/12", "https://example.com/gallery/12", True),
        ("https://example.com/wiki/File:Mira.png", "https://example.com/wiki/File:Mira.png", True),
    ],
)
async def test_a_portrait_is_taken_encoded_and_with_a_word_if_it_looks_like_a_page(table, link, kept, is_page):
    reply = await table.ana("character edit", portrait=link)
    assert ((await table.character("Mira")).portrait, "own address" in reply) == (kept, is_page)


async def test_a_player_with_no_character_left_is_told_why_and_the_way_back(table):
    await table.ana("character retire")
    retired = await table.ana("sheet")
    assert (retired.refuses("Mira retired"), "/character use" in retired) == (True, True)
    await table.gm("gm assign", character="Tobin", player=table.ana.actor)
    assigned = await table.ben("roll", approach="force")
    assert (assigned.refuses("gave Tobin"), "/gm assign" in assigned) == (True, True)


def test_a_ratings_description_gives_the_standard_range():
    for name in ("character create", "character edit", "gm npc"):
        assert "0 to 5" in COMMANDS[name].get_parameter("force").description


async def test_npcs_are_numbered_stay_out_of_the_party_and_ask_the_gm(table):
    for _ in range(2):
        await table.gm("gm npc", name="Bandit", count=2)
    assert "Bandit" not in await table.gm("gm harm", character="party", type="fog")
    asked = await table.gm("gm panic", character="Bandit 4")
    assert (asked.pinged, asked.public.labels, asked[-1].labels[:3]) == ([], [], ["Fight", "Flight", "Freeze"])


async def test_a_player_who_left_still_shows_and_the_gm_answers_for_them_or_reassigns(table):
    table.guild.remove_member(table.ana.actor)
    assert "Mira" in await table.ben("party")
    assert "Mira flees" in await table.gm.press(await table.gm("gm panic", character="Mira"), "Flight")
    await table.gm("gm assign", character="Mira", player=table.ben.actor)
    assert "Tobin" in await table.ben("sheet")
    assert "Mira takes" in await table.ben("harm", type="fog", character="Mira")


async def test_a_sheet_has_buttons_to_roll_take_harm_and_for_a_gm_heal(table):
    sheet, gms = await table.ana("sheet"), await table.gm("sheet", character="Mira")
    assert sheet.labels == ["Roll", "Harm", "Away", "Edit", "My notes", "Refresh"]
    assert gms.labels == ["Roll", "Harm", "Away", "Edit", "My notes", "Heal (GM)", "Refresh"]
    assert "Chase with Finesse · 4d0t" in await table.ana.fill(
        await table.ana.press(sheet, "Roll"), approach="finesse", action="chase", bonus="1"
    )
    await table.ana.fill(await table.ana.press(sheet, "Harm"), type="mental", amount="3")
    await table.gm.fill(await table.gm.press(gms, "Heal"), box="fog", amount="1")
    assert (await table.character("Mira")).marks == parse_marks("G2")


async def test_questions_wait_for_a_retired_character(table):
    await table.gm("gm harm", **MIRA, type="fog", resistible=True)
    await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze")
    panic = await table.gm("gm panic", **MIRA)
    waiting = (await table.character("Mira")).questions
    await table.ana("character retire")
    assert told(await table.ana.press(panic, "Flight")).refuses("retired")
    await table.ana("character use", **MIRA)
    assert (await table.character("Mira")).questions == waiting
    listed = await table.ana("pending")
    await table.ana.pick(listed, menu(listed)[1])
    await table.ana.press(listed, "Flight")
    assert asks(await table.character("Mira")) == ["resist", "freeze", "flight"]


async def test_a_change_of_active_character_is_told(table):
    assert "Wren is now the active character" in await table.ana("character create", name="Wren")
    assert "Mira is now the active character" in await table.ana("character retire")


async def test_a_character_made_during_a_named_scene_joins_it(table):
    await table.gm("gm scene start", name="Docks")
    assert "Sable joins Docks" in await table.person("Cal")("character create", name="Sable")
    assert "Sable takes" in await table.gm("gm harm", character="party", type="fog")


@pytest.mark.parametrize(
    ("who", "command", "options", "joins"),
    [
        ("ben", "roll", {"approach": "force"}, True),
        ("ben", "turn start", {}, True),
        ("ana", "roll", {"approach": "force", "target": "Tobin"}, True),
        ("ben", "roll", {"approach": "force", "private": True}, False),
        ("ben", "character edit", {"force": 2}, False),
    ],
)
async def test_someone_in_no_scene_joins_by_acting_or_being_targeted(table, who, command, options, joins):
    await table.gm("gm scene start", name="Docks", character="Mira")
    await getattr(table, who)(command, **options)
    assert ((await table.character("Tobin")).scene == (await table.character("Mira")).scene) == joins
