"""A campaign's own rules, from a file or one ruling at a time."""

import pytest

from tests.evening import adopt, edited_rules
from tests.sheets import names
from tests.simulated import told

MIRA = {"character": "Mira"}


async def with_blocks(table, name, change):
    """Put in force the rules as they are, with one condition's block rewritten."""
    blocks = (await (await table.gm("campaign rules")).file()).decode().split("\n[[conditions]]\n")
    edited = (change(block) if f'name = "{name}"' in block else block for block in blocks)
    await adopt(table, "\n[[conditions]]\n".join(filter(None, edited)))


async def test_one_ruling_is_set_beside_the_others_and_undone(table):
    await table.gm("campaign rules", ruling="downtime_actions", value=3)
    assert "minor_threat" in (await table.gm("campaign rules", ruling="minor_threat", value=2)).public
    assert (await table.stored()).house.rulings == {"downtime_actions": 3, "minor_threat": 2}
    await table.gm("undo")
    await table.gm("campaign rules", ruling="downtime_actions", value=2)
    assert (await table.stored()).house.rulings == {}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ruling": "minor_threat", "value": 4}, "from 0 to 3"),
        ({"ruling": "minor_threat"}, "minor_threat is 0"),
        ({"ruling": "minor_threat", "value": 0}, "minor_threat is 0"),
        ({"ruling": "luck", "value": 1}, "No ruling"),
        ({"value": 1}, "the ruling and value options"),
        ({"ruling": "minor_threat", "value": 1, "reset": True}, "no reset"),
        ({"ruling": "max_rating", "value": 2}, "Mira has a rating"),
    ],
)
async def test_a_ruling_that_cannot_be_set_says_why(table, options, words):
    assert (await table.gm("campaign rules", **options)).refuses(words)


async def test_rulings_are_for_a_gm(table):
    assert (await table.ana("campaign rules", ruling="minor_threat", value=1)).refuses("Only a GM")
    assert await table.ana.suggestions("campaign rules", "ruling") == []
    assert (await table.gm.suggestions("campaign rules", "ruling", "minor"))[0]["value"] == "minor_threat"


async def test_rules_with_only_a_new_condition_say_where_to_put_it(table):
    block = '\n[[conditions]]\nname = "Soaked"\ntier = "minor"\n'
    assert (await table.gm("campaign rules", file=("r.toml", block.encode()))).refuses("/campaign rules")
    await adopt(table, (await (await table.gm("campaign rules")).file()).decode() + block)
    assert (await table.stored()).rules.entry("Soaked")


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
