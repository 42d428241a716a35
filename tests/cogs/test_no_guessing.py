"""What someone types acts only on what it names."""

import json

import pytest

from tests.sheets import held, names, parse_marks

UNSEEN = "\u180e"


@pytest.mark.parametrize(
    ("verb", "options"),
    [("remove", {}), ("tick", {}), ("edit", {"penalty": "guile"}), ("downgrade", {}), ("upgrade", {"to": "Broken"})],
)
@pytest.mark.parametrize("typed", ["Bleeding", "bleed"])
async def test_a_conditions_name_is_not_matched_to_someone_elses_note(table, verb, options, typed):
    await table.gm("gm harm", character="Tobin", type="physical", amount=6, wound="bleeding gash", approach="force")
    await table.gm("gm condition add", character="Mira", name="Bleeding", track=3)
    mira, tobin = await table.character("Mira"), await table.character("Tobin")
    reply = await table.gm(f"gm condition {verb}", character="party", name=typed, **options)
    assert await table.character("Tobin") == tobin
    assert await table.character("Mira") != mira
    assert "Skipped Tobin" in reply
    assert (await table.gm(f"gm condition {verb}", character="Tobin", name="Bleeding", **options)).refuses("No cond")


async def test_combine_does_not_take_a_note_for_a_minor(table):
    await table.gm("gm condition add", character="party", name="Singed")
    await table.gm("gm condition add", character="Mira", name="Winded")
    await table.gm("gm condition add", character="Tobin", name="Shaken", note="winded and scared")
    await table.gm("gm condition combine", character="party", name="Singed, Winded", into="Injured")
    assert [names(await table.character(name)) for name in ("Mira", "Tobin")] == [["Injured"], ["Singed", "Shaken"]]


@pytest.mark.parametrize(
    ("name", "typed"), [("Rat 10", "Rat 1"), ("فأر ٢٣", "فأر ٢"), ("कीरा", "क"), ("한결", "하"), ("鼠十二", "鼠十")]
)
async def test_the_start_of_a_name_is_whole_letters_and_whole_numbers(table, name, typed):
    await table.gm("gm npc", name=name)
    assert (await table.gm("gm harm", character=typed, type="fog")).refuses("No character")
    assert (await table.character(name)).marks == {}


@pytest.mark.parametrize("box", ["Panicked", "Wounded"])
async def test_a_box_is_not_made_up_as_a_condition(table, box):
    assert (await table.gm("gm condition add", character="Mira", name=box)).refuses(f"/gm mark box:{box}")
    assert (await table.ana("condition", name=box)).refuses(f"/gm mark box:{box}")
    assert names(await table.character("Mira")) == []


@pytest.mark.parametrize(
    ("word", "way"), [("Wound", "/gm mark"), ("Panic", "/gm panic"), ("Mental", "/gm harm"), ("Pinned", "/gm restrain")]
)
async def test_another_word_of_the_game_is_refused_with_its_own_command(table, word, way):
    assert (await table.gm("gm condition add", character="Mira", name=word)).refuses(way)
    assert (await table.ana("condition", name=word)).refuses(way)


async def test_whatever_is_made_up_says_so_with_the_near_miss(table):
    await table.ana("condition", name="Winded")
    await table.ana("condition", name="Singed")
    combined = await table.gm("gm condition combine", character="Mira", name="Winded, Singed", into="Injur")
    assert ("made up" in combined, "Did you mean Injured?" in combined) == (True, True)
    file = json.dumps({"name": "Wren", "conditions": [{"name": "Windd"}]}).encode()
    imported = await table.ben("character import", file=("wren.json", file))
    assert ("made up" in imported, "Did you mean Winded?" in imported) == (True, True)
    assert "made" in (await table.gm("gm condition add", character="Mira", name="Zyx")).text.lower()


async def test_what_cannot_be_seen_is_no_part_of_a_name(table):
    assert (await table.ana("character create", name=UNSEEN)).refuses("at least one letter")
    assert (await table.ana("character create", name=f"Tobin{UNSEEN}")).refuses("already has a character named Tobin")
    await table.ana("character create", name=f"Wr{UNSEEN}en{UNSEEN}")
    assert await table.character("Wren")


async def test_an_okina_is_found_with_an_apostrophe(table):
    await table.gm("gm npc", name="Ka\u02bbala")
    await table.gm("gm harm", character="Ka'ala", type="fog")
    assert (await table.character("Ka\u02bbala")).marks == parse_marks("G1")


async def test_numbering_does_not_give_hidden_npcs_away(table):
    await table.gm("gm npc", name="Guard", count=2, hidden=True)
    entered = (await table.gm("gm npc", name="Guard", count=2)).public
    assert ("Guard 1" in entered, "Guard 2" in entered, "Guard 3" in entered) == (True, True, False)


@pytest.mark.parametrize(("command", "options"), [("gm harm", {"type": "fog"}), ("sheet", {})])
async def test_naming_the_visible_one_of_two_is_answered_privately_first(table, command, options):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.ben("character create", name="Shade")
    reply = await table.gm(command, character="Shade · visible", **options)
    assert reply[0].is_private
    assert "Shade" in reply.public
    assert "visible" not in reply.public.everything


async def test_the_files_of_different_names_can_be_told_apart_even_in_ascii(table):
    files = []
    for name in ("Jörg", "Jürg", "Ярослава", "Людмила"):
        await table.ana("character create", name=name)
        files.append((await table.ana("character export")).messages[0].attachments[0].filename)
    assert files[0].startswith("jörg")
    assert len({name.encode("ascii", "ignore") for name in files}) == len(files)


async def test_a_group_command_skips_and_names_those_whom_it_does_not_fit(table):
    await table.gm("gm restrain", character="Mira", note="a net")
    assert held(await table.character("Mira"), "Restrained")
    assert "Skipped Tobin" in await table.gm("gm restrain", character="party", level=0)
    assert names(await table.character("Mira")) == []
