import json

import discord
import pytest

from tests.sheets import names
from tests.simulated import told

HOUSE = '\n[[conditions]]\nname = "Soaked"\ntier = "minor"\nmeaning = "drips"\npenalty = ["finesse"]\n'


def upload(content, name="file.json"):
    return name, content if isinstance(content, bytes) else json.dumps(content).encode()


async def edited_rules(table, old="rest_clears = 3", new="rest_clears = 4", added=HOUSE):
    text = (await (await table.gm("campaign rules")).file()).decode()
    assert old in text
    return upload((text.replace(old, new) + added).encode(), "rules.toml")


@pytest.fixture
async def played(table):
    """A campaign with one of everything."""
    await table.gm.press(await table.gm("campaign rules", file=await edited_rules(table)), "Apply")
    await table.gm("campaign settings", name="The Well")
    await table.gm("gm downtime")
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm npc", name="Bandit")
    await table.ben("character create", name="Shade")
    await table.ben("character retire")
    await table.gm("gm harm", character="Mira", type="physical", amount=7, wound="torn “shoulder”", approach="force")
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Flight")
    await table.gm("gm restrain", character="Mira", level=2)
    await table.gm("gm condition add", character="Mira", name="Soaked", turns=3, remind_after=2)
    await table.gm("gm condition add", character="Mira", name="Cursed", penalty="mental", track=5, lasts="cleared")
    await table.gm("gm condition add", character="Mira", name="Exposed", tier="major")
    await table.gm("gm condition tick", character="Mira", name="Wound")
    await table.ana("turn start")
    await table.ana("turn end")
    return table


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


async def test_house_rules_show_what_will_change_and_apply_only_when_confirmed(table, simulation):
    proposal = await table.gm("campaign rules", file=await edited_rules(table))
    assert proposal.refuses("- rest_clears: 3 → 4\n- Adds Soaked (Minor). drips\n- Soaked, penalty: none → finesse")
    assert (await table.ana("condition", name="Soaked")).refuses("No condition")
    await simulation.restart()
    await table.gm.press(proposal, "Apply")
    await table.ana("condition", name="Soaked")
    assert "2d0t" in await table.ana("roll", approach="finesse")
    assert "clears up to 4" in await table.ana("rules", topic="Rest")
    assert "up to 3" in await (await simulation.add_server("Elsewhere")).ana("rules", topic="Rest")


async def test_a_character_keeps_a_condition_that_new_rules_drop(played):
    proposal = await played.gm("campaign rules", reset=True)
    assert "Drops Soaked" in proposal
    await played.gm.press(proposal, "Apply")
    assert "Soaked" in names(await played.character("Mira"))
    rolled = await played.ana("roll", approach="finesse")
    assert ("-1d Soaked" in rolled, "Soaked" in rolled.text.splitlines()[-1]) == (True, True)
    assert any("Soaked" in line and "drips" in line for line in (await played.ana("sheet")).text.splitlines())
    await played.gm("undo")
    assert "up to 4" in await played.ana("rules", topic="Rest")


async def test_only_the_newest_proposal_can_be_applied(table):
    old = await table.gm("campaign rules", file=await edited_rules(table))
    await table.gm("campaign rules", file=await edited_rules(table, added=""))
    assert told(await table.gm.press(old, "Apply")).refuses("another replaced it")


@pytest.mark.parametrize(
    ("new", "reply"), [("max_rating = 2", "Mira has a rating above"), ("max_rating = 5", "already in force")]
)
async def test_rules_that_change_nothing_or_strand_a_character_are_refused(table, new, reply):
    assert (await table.gm("campaign rules", file=await edited_rules(table, "max_rating = 5", new, ""))).refuses(reply)
