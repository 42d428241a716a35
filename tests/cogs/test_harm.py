"""Giving, resisting and healing harm."""

import pytest

from tests.evening import GOOD, MESSY, copy_of, new, settled, volley
from tests.sheets import asks, parse_marks
from tests.simulated import remember, told

MIRA = {"character": "Mira"}


@pytest.mark.parametrize(("given", "offered"), [("guile", ["Guile"]), ("physical", ["Force", "Discipline", "Finesse"])])
async def test_resist_with_offers_only_those_approaches(table, given, offered):
    labels = [*(f"Resist: {each}" for each in offered), "Take it"]
    card = await table.gm("gm harm", character="party", type="physical", resist_with=given)
    assert card.labels == labels
    table.simulation.dice.load(6, 1)
    await table.ana.press(card, labels[0])
    assert "Mira takes none" in card
    assert (await (await copy_of(table)).gm("pending")).labels[: len(labels)] == labels


async def test_a_full_side_is_not_offered_for_stress_and_the_reply_says_what_was_marked(table):
    fatigue = remember(await table.ana("harm", type="stress"), "Fatigue")
    await table.gm("gm mark", **MIRA, box="fatigue", amount=4)
    assert "Fatigue" not in (await table.ana("pending")).labels
    reply = await table.ana.press_as_it_was(fatigue)
    assert "Fatigue 4 →" not in reply
    assert ("Fog 0 → 1" in reply) == ((await table.character("Mira")).marks == parse_marks("F4 G1"))


async def test_stress_is_placed_a_point_a_press_and_a_double_tap_counts_once(table):
    prompt = (await table.ana("harm", type="stress", amount=2))[1]
    fog = remember(prompt, "Fog")
    await table.ana.press(prompt, "Fog")
    assert told(await table.ana.press_as_it_was(fog)).refuses("already counted")
    assert (await table.character("Mira")).marks == parse_marks("G1")
    assert "must put 1 Stress into Fatigue or Fog." in prompt
    await table.ana.press(prompt, "Fatigue")
    assert ((await table.character("Mira")).marks, prompt.labels) == (parse_marks("F1 G1"), [])


async def test_summaries_say_what_was_left_over_or_dropped(table):
    assert "2 points left over past the last box: the GM decides" in await table.ana("harm", type="physical", amount=9)
    assert "2 points dropped" in await table.ana("harm", type="stress", amount=5)


async def test_heal_and_mark(table):
    await table.gm("gm mark", character="Mira", box="fog", amount=4)
    await table.gm("gm mark", character="Mira", box="panicked")
    await table.gm("gm heal", character="party", box="fog", amount=3)
    assert (await table.character("Mira")).marks == parse_marks("G1 Panicked")
    assert (await table.gm("gm mark", character="Mira", box="wounded", amount=2)).refuses("from 0 to 1")
    await table.gm("gm heal", character="Mira", box="all")
    assert (await table.gm("gm heal", character="Mira", box="all")).refuses("nothing marked")


async def test_resistible_harm_waits_for_resist_or_take(table, simulation):
    prompts = await table.gm("gm harm", character="party", type="physical", amount=2, resistible=True, threat=1)
    assert (await table.character("Mira")).marks == {}
    simulation.dice.load(5, 1, 1, 1)
    resisted = await table.ana.press(prompts, "Resist: Finesse")
    assert "Mira · Reaction with Finesse · 3d1t" in resisted
    assert (len(prompts.messages), resisted.result.followups, "Tobin has yet to answer" in prompts) == (1, [], True)
    await table.ben.press(prompts, "Take")
    assert prompts.labels == []
    assert [(await table.character(name)).marked("fatigue") for name in ("Mira", "Tobin")] == [1, 2]


async def test_a_reaction_from_the_sheet_answers_harm_that_waits(table, simulation):
    card = await volley(table, "Mira")
    form = await table.ana.press(await table.ana("sheet"), "Roll")
    simulation.dice.load(*MESSY)
    roll = new(await table.ana.fill(form, approach="finesse", action="reaction"))
    await settled(table)
    mira = await table.character("Mira")
    assert (mira.marks, asks(mira), "Apply (GM)" in roll.labels, "crossbows" in roll) == (
        parse_marks("F1"),
        [],
        False,
        True,
    )
    assert ("crossbows" in card, "Messy: Mira takes 1 of 2" in card, card.labels) == (True, True, [])
    assert "Nothing is waiting" in await table.gm("pending")


async def test_a_typed_reaction_answers_the_oldest_harm_that_it_may_resist_at_its_threat(table, simulation):
    for amount, options in ((1, {"resist_with": "guile"}), (2, {"threat": 2}), (3, {})):
        await table.gm("gm harm", **MIRA, type="physical", amount=amount, resistible=True, **options)
    simulation.dice.load(*GOOD, 1, 1)
    assert "3d2t" in await table.ana("roll", approach="finesse", action="reaction", threat=1)
    assert [each.blow.points for each in (await table.character("Mira")).questions] == [1, 3]


@pytest.mark.parametrize("options", [{}, {"action": "clash"}, {"action": "reaction", "private": True}])
async def test_only_a_public_reaction_answers_harm(table, options):
    await volley(table, "Mira")
    await table.ana("roll", approach="finesse", **options)
    assert asks(await table.character("Mira")) == ["resist"]


@pytest.mark.parametrize("order", [["call", "resist"], ["resist", "call"]])
async def test_a_reaction_answers_a_call_or_a_harm_whichever_is_older(table, simulation, order):
    for ask in order:
        await (table.gm("gm call", **MIRA, action="reaction") if ask == "call" else volley(table, "Mira"))
    simulation.dice.load(*GOOD)
    await table.ana("roll", approach="finesse", action="reaction")
    assert asks(await table.character("Mira")) == order[1:]
