import json

import discord
import pytest

from tests.evening import adopt, upload
from tests.sheets import held
from tests.simulated import told

MIRA = {"character": "Mira"}
ONLY_RESTRAINED = '[[conditions]]\nname = "Restrained"\ntier = "major"\n'


async def mira_elsewhere(table):
    other = await table.simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=("campaign.json", await (await table.gm("campaign export")).file()))
    return await other.character("Mira")


@pytest.mark.parametrize(("kind", "who"), [("character", "ana"), ("campaign", "gm")])
async def test_export_then_import_into_another_server_then_export_gives_the_same_data(played, simulation, kind, who):
    other = await simulation.add_server("Elsewhere")
    first = await (await getattr(played, who)(f"{kind} export")).file()
    imported = await getattr(other, who)(f"{kind} import", file=upload(first))
    assert "Mira is imported" in imported.public
    assert await (await getattr(other, who)(f"{kind} export")).file() == first
    assert "-1d Soaked" in await other.gm("roll", character="Mira", approach="finesse")


async def test_the_export_has_the_published_shape(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=6)
    await table.gm("gm restrain", character="Mira", level=2)
    assert await (await table.ana("character export")).json() == {
        "format": "harmtrack.character",
        "version": 1,
        "name": "Mira",
        "approaches": {"force": 2, "discipline": 1, "finesse": 3, "guile": 1, "intuition": 1, "empathy": 1},
        "harm": {"fatigue": 4, "fog": 1, "boxes": ["exhausted", "wounded"]},
        "permanent": [],
        "conditions": [
            {"name": "Wound", "tier": "lasting", "track": {"ticks": 0, "length": 2}},
            {"name": "Restrained", "tier": "major", "level": 2},
        ],
        "waiting": [{"ask": "describe", "box": "wounded"}],
    }


async def test_an_import_never_makes_anyone_a_gm_or_a_players_file_an_npc(played, simulation):
    await played.gm("campaign gm add", who=played.gm.actor)
    other = await simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=upload(await (await played.gm("campaign export")).file()))
    assert (await other.stored()).campaign.gm_users == ()
    assert (await other.gm("campaign import", file=upload({"characters": [], "gms": ["1"]}))).refuses(
        'unknown key "gms"'
    )
    await other.ben("character import", file=upload({"name": "Wren", "npc": True, "hidden": True}))
    wren = await other.character("Wren")
    assert (wren.player, wren.hidden) == (other.ben.id, False)
    assert (await other.gm("character import", file=upload({"name": "Ghost", "hidden": True}))).is_private


@pytest.mark.parametrize(
    ("kind", "content", "reply"),
    [
        ("character", {"name": "MIRA"}, "already has a character named Mira"),
        (
            "character",
            {"name": "Wren", "harm": {"fatigue": 9}},
            "At harm.fatigue: expected a whole number from 0 to 4, not 9",
        ),
        ("character", {"name": "Wren", "version": 2, "new": 1}, "newer Harmtrack"),
        ("character", b'{"name": "Wren",\n "harm": {', "line 2, column 11: it is cut short"),
        ("character", {"format": "harmtrack.campaign", "characters": []}, '"harmtrack.character" file'),
        ("campaign", {"characters": [{"name": "Wren"}, {"name": "Tobin"}]}, "already has a character named Tobin"),
        ("campaign", {"characters": [{"name": "Wren"}, {"name": "WREN"}]}, "Wren is in the file twice"),
        (
            "campaign",
            {"characters": [{"name": "Wren"}, {"name": "B", "harm": {"fog": 5}}]},
            "At characters #2 (B).harm.fog",
        ),
    ],
)
async def test_an_import_is_all_or_nothing_and_names_the_place_and_the_cause(table, kind, content, reply):
    before = await table.characters()
    assert (await table.gm(f"{kind} import", file=upload(content))).refuses(reply)
    assert await table.characters() == before


async def test_a_character_whose_name_is_taken_can_come_in_under_another(table):
    await table.ben("character import", file=upload({"name": "Mira"}), name="Wren")
    assert "Wren" in await table.ben("sheet")


async def test_an_import_does_not_overwrite_house_rules_and_can_be_undone(played, simulation):
    file = upload({"characters": [{"name": "Wren"}], "house_rules": {"rulings": {"harm": 5}}})
    assert (await played.gm("campaign import", file=file)).refuses("house rules of its own")
    other = await simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=file)
    await other.gm("undo")
    stored = await other.stored()
    assert (stored.characters, stored.rules.number("harm")) == ({}, 2)


@pytest.mark.parametrize(
    ("command", "size", "limit"),
    [
        ("character import", 256 * 1024, "256 KiB"),
        ("campaign rules", 256 * 1024, "256 KiB"),
        ("campaign import", 8 << 20, "8 MiB"),
    ],
)
async def test_a_file_past_the_limit_is_refused_before_it_is_downloaded(table, monkeypatch, command, size, limit):
    monkeypatch.delattr(discord.Attachment, "read")
    assert (await table.gm(command, file=upload(b" " * (size + 1)))).refuses(limit)


async def test_the_advice_on_a_clash_of_names_in_an_import_works(table):
    file = ("c.json", json.dumps({"name": "Ice", "characters": [{"name": "Mira"}]}).encode())
    refusal = await table.gm("campaign import", file=file, into="This campaign")
    assert (refusal.refuses("/character edit"), "into:A new campaign" in refusal) == (True, True)
    await table.gm("character edit", **MIRA, name="Sable")
    assert "Mira is imported" in await table.gm("campaign import", file=file, into="This campaign")
    assert "Mira is imported" in await table.gm("campaign import", file=file, into="A new campaign")


async def test_an_export_says_which_house_rules_it_needs(table, simulation):
    await adopt(table, "[rulings]\nmax_rating = 8")
    await table.ana("character edit", force=7)
    exported = await table.ana("character export")
    assert ("max_rating of 7" in exported, "any campaign" in exported) == (True, False)
    other = await simulation.add_server("Elsewhere")
    assert (await other.ana("character import", file=("m.json", await exported.file()))).refuses("max_rating")


async def test_a_gm_who_imports_a_players_character_is_told_how_to_hand_them_over(table):
    reply = await table.gm("character import", file=("w.json", b'{"name": "Wren"}'))
    assert ("You are now Wren's player" in reply, "/gm assign" in told(reply)) == (True, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"name": "Wren",\n}', "comma"), ('// mine\n{"name": "Wren"}', "comments"), ("```json\n{}\n```", "code fences")],
)
async def test_a_slip_in_a_file_that_was_edited_by_hand_is_named(table, text, cause):
    assert (await table.ana("character import", file=("w.json", text.encode()))).refuses(cause)


async def test_an_import_gives_no_condition_a_duration_that_it_did_not_have(table):
    await table.gm("gm condition add", character="Mira", name="Restrained")
    await adopt(table, ONLY_RESTRAINED + "turns = 1")
    assert held(await mira_elsewhere(table), "Restrained").turns == 0


async def test_a_made_up_condition_stays_made_up_though_the_standard_rules_have_its_name(table):
    await adopt(table, ONLY_RESTRAINED)
    await table.gm("gm condition add", character="Mira", name="Shaken")
    assert held(await mira_elsewhere(table), "Shaken").entry is None


async def test_a_character_who_is_away_is_still_away_when_their_player_imports_them(table):
    await table.ana.press(await table.ana("sheet"), "Away")
    other = await table.simulation.add_server("Elsewhere")
    await other.ana("character import", file=("mira.json", await (await table.ana("character export")).file()))
    assert (await other.character("Mira")).away


async def test_importing_a_campaign_leaves_a_players_active_character(table):
    file = {"characters": [{"name": "Zed", "player": str(table.ana.id), "active": True}]}
    await table.gm("campaign import", file=("c.json", json.dumps(file).encode()), into="This campaign")
    assert (await table.character("Zed")).player == table.ana.id
    assert "Mira" in await table.ana("sheet")


async def test_the_files_of_different_names_can_be_told_apart_even_in_ascii(table):
    files = []
    for name in ("Jörg", "Jürg", "Ярослава", "Людмила"):
        await table.ana("character create", name=name)
        files.append((await table.ana("character export")).messages[0].attachments[0].filename)
    assert files[0].startswith("jörg")
    assert len({name.encode("ascii", "ignore") for name in files}) == len(files)


async def test_an_imported_character_joins_the_scene_and_keeps_which_call_came_before_their_freeze(table):
    await table.gm("gm call", character="Mira", approach="force")
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Freeze")
    file = upload(await (await table.ana("character export")).file())
    await table.gm("gm scene start", name="Docks", character="Tobin")
    assert (await table.ben("character import", file=file, name="everyone")).refuses("cannot be a name")
    await table.ben("character import", file=file, name="Twin")
    twin = await table.character("Twin")
    assert ([each.ask for each in twin.questions], twin.scene) == (
        ["call", "freeze"],
        (await table.character("Tobin")).scene,
    )
