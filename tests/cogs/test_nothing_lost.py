"""Nothing leaves a sheet unless someone asked for that and was told."""

import json

import pytest

from tests.sheets import asks, held, names
from tests.simulated import told

MIRA = {"character": "Mira"}


async def adopt(table, text):
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")


async def with_blocks(table, name, change):
    """Put in force the rules as they are, with one condition's block rewritten."""
    blocks = (await (await table.gm("campaign rules")).file()).decode().split("\n[[conditions]]\n")
    edited = (change(block) if f'name = "{name}"' in block else block for block in blocks)
    await adopt(table, "\n[[conditions]]\n".join(filter(None, edited)))


async def test_questions_wait_for_a_retired_character(table):
    await table.gm("gm harm", **MIRA, type="fog", resistible=True)
    await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze")
    panic = await table.gm("gm panic", **MIRA)
    waiting = (await table.character("Mira")).questions
    await table.ana("character retire")
    assert told(await table.ana.press(panic, "Flight")).refuses("retired")
    await table.ana("character use", **MIRA)
    assert (await table.character("Mira")).questions == waiting
    await table.ana.press(await table.ana("pending"), "Flight")
    assert asks(await table.character("Mira")) == ["resist", "freeze", "flight"]


async def test_escalating_after_the_scene_keeps_the_note_and_the_penalty(table):
    await table.gm("gm condition add", **MIRA, name="Singed", note="lamp oil", penalty="finesse")
    await table.gm.press(await table.gm("gm scene end"), "Escalate")
    injured = held(await table.character("Mira"), "Injured")
    assert (injured.note, injured.penalty) == ("lamp oil", ("finesse",))


async def test_opening_downtime_leaves_the_scenes_escalate_on_offer(table):
    await table.ana("condition", name="Winded")
    ended = await table.gm("gm scene end")
    await table.gm("gm downtime")
    await table.gm.press(ended, "Escalate")
    assert names(await table.character("Mira")) == ["Exhausted"]


async def test_upgrading_into_a_major_that_is_held_keeps_both_penalties(table):
    await table.gm("gm condition add", **MIRA, name="Exhausted", penalty="force")
    await table.gm("gm condition add", **MIRA, name="Winded", penalty="finesse")
    await table.gm("gm condition upgrade", **MIRA, name="Winded")
    [exhausted] = (await table.character("Mira")).conditions
    assert set(exhausted.penalty) == {"force", "finesse"}


@pytest.mark.parametrize("approach", ["guile", "empathy", "none"])
async def test_a_player_who_describes_an_instability_keeps_the_gms_approaches(table, approach):
    asked = await table.gm("gm mark", **MIRA, box="unstable")
    await table.gm("gm condition edit", **MIRA, name="Instability", penalty="guile, empathy")
    await table.ana.fill(await table.ana.press(asked, "Describe"), note="voices", approach=approach)
    instability = held(await table.character("Mira"), "Instability")
    assert (instability.note, set(instability.penalty)) == ("voices", {"guile", "empathy"})


@pytest.mark.parametrize("first", [{"note": "voices"}, {"note": "   ", "approach": "guile"}, {"note": "   "}])
async def test_what_a_description_lacks_can_still_be_given(table, first):
    asked = await table.gm("gm mark", **MIRA, box="unstable")
    await table.ana.fill(await table.ana.press(asked, "Describe"), **first)
    await table.ana.fill(await table.ana.press(await table.ana("pending"), "Describe"), note="voices", approach="guile")
    mira = await table.character("Mira")
    assert (mira.conditions[0].note, mira.conditions[0].penalty, asks(mira)) == ("voices", ("guile",), [])


async def test_shortening_a_track_loses_no_tick(table):
    await table.gm("gm mark", **MIRA, box="maimed")
    await table.gm("gm condition tick", **MIRA, name="Scar", amount=3)
    assert (await table.gm("gm condition edit", **MIRA, name="Scar", track=3)).refuses("3 ticks")
    track = held(await table.character("Mira"), "Scar").track
    assert (track.ticks, track.length) == (3, 4)


async def test_a_held_condition_keeps_its_entry_as_it_last_stood(table, simulation):
    await table.ana("condition", name="Blinded")
    await with_blocks(table, "Blinded", lambda block: f'penalty = ["finesse"]\n{block}')
    await with_blocks(table, "Blinded", lambda _: "")
    assert (await table.stored()).rules.entry("Blinded") is None
    assert "-1d Blinded" in await table.ana("roll", approach="finesse")
    other = await simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=("c.json", await (await table.gm("campaign export")).file()))
    assert "-1d Blinded" in await other.gm("roll", **MIRA, approach="finesse")


async def test_a_penalty_from_house_rules_survives_an_import_under_other_rules(table, simulation):
    await table.ana("condition", name="Blinded")
    await with_blocks(table, "Blinded", lambda block: f'penalty = ["finesse"]\n{block}')
    other = await simulation.add_server("Elsewhere")
    await other.ana("character import", file=("m.json", await (await table.ana("character export")).file()))
    assert "-1d Blinded" in await other.ana("roll", approach="finesse")


async def test_a_dropped_minor_can_still_be_escalated_when_the_scene_ends(table):
    await table.ana("condition", name="Winded")
    await with_blocks(table, "Winded", lambda _: "")
    await table.gm.press(await table.gm("gm scene end"), "Escalate Winded")
    assert names(await table.character("Mira")) == ["Exhausted"]


async def test_a_change_of_active_character_is_told(table):
    assert "Wren is now the active character" in await table.ana("character create", name="Wren")
    assert "Mira is now the active character" in await table.ana("character retire")


async def test_importing_a_campaign_leaves_a_players_active_character(table):
    file = {"characters": [{"name": "Zed", "player": str(table.ana.id), "active": True}]}
    await table.gm("campaign import", file=("c.json", json.dumps(file).encode()), into="This campaign")
    assert (await table.character("Zed")).player == table.ana.id
    assert "Mira" in await table.ana("sheet")


async def test_a_rest_with_nothing_to_do_spends_nothing(table):
    await table.gm("gm downtime")
    assert (await table.ana("rest")).refuses("no action was spent")
    assert (await table.character("Mira")).actions == 2
