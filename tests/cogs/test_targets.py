"""A Clash with a target: one press gives both sides their harm."""

import pytest

from tests.evening import GOOD, MESSY, boxes, choices, clash, menu, mob, new, settled, thread
from tests.sheets import parse_marks
from tests.simulated import remember, told


def posted(table):
    return len(table.shown_to(table.ben).public.messages)


@pytest.mark.parametrize(
    ("faces", "marks", "marked"), [(MESSY, "F1", 1), (GOOD, "", 2)], ids=["a Messy Clash", "felling a cultist"]
)
async def test_it_costs_one_press_and_one_message(cult, faces, marks, marked):
    before = posted(cult)
    roll = await clash(cult.ana, faces)
    applied = await cult.gm.press(roll, "Apply")
    assert (posted(cult) - before, new(applied).messages, roll.labels) == (1, [], [])
    assert (await cult.character("Mira")).marks == parse_marks(marks)
    assert (await boxes(cult))["Cultist 2"] == marked


async def test_one_undo_takes_back_both_sides_and_opens_the_card(cult):
    roll = await clash(cult.ana, MESSY)
    before = await cult.characters()
    await cult.gm.press(roll, "Apply")
    await cult.gm("undo")
    await settled(cult)
    assert await cult.characters() == before
    assert "Apply (GM)" in roll.labels


async def test_only_a_gm_applies_or_changes(cult):
    roll = await clash(cult.ana, GOOD)
    assert (await cult.ana.press(roll, "Apply")).refuses("Only a GM")
    assert (await cult.ana.press(roll, "Change")).refuses("Only a GM")


async def test_the_sheets_form_takes_a_target(cult):
    form = await cult.ana.press(await cult.ana("sheet"), "Roll")
    foes = choices(form, "target")
    assert list(foes) == ["Cultist 1", "Cultist 2", "Cultist 3", "Tobin"]
    cult.simulation.dice.load(*GOOD)
    assert "2 Physical harm to Cultist 3" in await cult.ana.fill(form, approach="finesse", target=foes["Cultist 3"])


async def test_a_target_is_another_character_in_a_clash(cult):
    assert (await clash(cult.ana, GOOD, action="chase")).refuses("Only a Clash has a target")
    assert (await clash(cult.ana, GOOD, "Mira")).refuses("their own target")


async def test_change_sets_each_side_and_the_target(cult):
    roll = await clash(cult.ana, MESSY)
    form = await cult.gm.press(roll, "Change")
    target = choices(form, "target")["Cultist 3"]
    await cult.gm.fill(form, takes_type="mental", takes_amount="2", deals_amount="2", target=target)
    assert "2 Mental harm to Mira and 2 Physical harm to Cultist 3" in roll
    await cult.gm.press(roll, "Apply")
    assert (await cult.character("Mira")).marks == parse_marks("G2")
    assert await boxes(cult) == {"Cultist 1": 0, "Cultist 2": 0, "Cultist 3": 2}


async def test_the_target_may_be_no_one(cult):
    roll = await clash(cult.ana, MESSY)
    await cult.gm.fill(await cult.gm.press(roll, "Change"), target="0")
    await cult.gm.press(roll, "Apply")
    assert ((await cult.character("Mira")).marks, sum((await boxes(cult)).values())) == (parse_marks("F1"), 0)


async def test_apply_asks_when_there_is_no_target_to_harm(cult):
    roll = await clash(cult.ana, GOOD, None)
    await cult.gm("gm harm", character="Cultist 2", type="physical", amount=2)
    asked = (await cult.gm.press(roll, "Apply"))[-1]
    assert (asked.is_private, menu(asked)) == (True, ["Cultist 1", "Cultist 3", "Tobin", "No one"])
    await cult.gm.pick(asked, "Cultist 3")
    await settled(cult)
    assert ((await boxes(cult))["Cultist 3"], roll.labels) == (2, [])


async def test_what_is_left_over_is_offered_for_the_next_of_the_group(table):
    await mob(table.gm, 3, boxes=1)
    roll = await clash(table.ana, GOOD)
    await table.gm.press(roll, "Apply")
    assert "For the GM: 1 Physical harm to Cultist 1" in roll
    await table.gm.press(roll, "Apply")
    assert (await boxes(table), roll.labels) == ({"Cultist 1": 1, "Cultist 2": 1, "Cultist 3": 0}, [])
    await table.gm("undo")
    await settled(table)
    assert "For the GM: 1 Physical harm to Cultist 1" in roll


async def test_leftovers_go_to_no_other_group_no_hidden_extra_and_not_the_roller(table):
    await mob(table.gm, 2, boxes=1)
    await mob(table.gm, 2, boxes=1, hidden=True)
    await mob(table.gm, 2, boxes=1, name="Rat")
    roll = await clash(table.gm, GOOD, character="Cultist 1")
    await table.gm.press(roll, "Apply")
    assert (sum((await boxes(table)).values()), roll.labels) == (1, [])


async def test_a_hidden_target_is_never_named_in_public(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    assert (await clash(table.ana, MESSY, "Spy")).is_private
    roll = await clash(table.gm, MESSY, "Spy", character="Mira")
    assert roll[0].is_private
    await table.gm.press(roll, "Apply")
    assert (await table.character("Spy")).marks == parse_marks("F1")
    assert "Spy" not in table.shown_to(table.ana).public.everything + (await table.ana("history")).everything


async def test_harm_to_a_foe_who_was_deleted_is_taken_back_in_so_many_words_and_only_to_the_gm(cult):
    await cult.gm.press(await clash(cult.ana, GOOD), "Apply")
    other = cult.person("Gil", cult.gm_role)
    await other.press(await other("character delete", character="Cultist 2"), "Delete")
    undone = await cult.gm("undo")
    assert (undone.is_private, "An action on a character who has since been deleted" in undone) == (True, True)


async def test_harm_that_was_not_applied_waits_for_the_gm(cult):
    await clash(cult.ana, GOOD)
    assert "2 Physical harm to Cultist 2" in await cult.gm("pending")
    assert any("Waiting" in label and "1" in label for label in (await cult.gm("gm screen")).labels)


async def test_the_offers_of_one_action_keep_their_numbers_on_the_gms_list(table):
    await mob(table.gm, 10, finesse=3)
    listed = (await clash(table.gm, GOOD * 10, "Mira", character="all Cultist"))[-1]
    first = menu(listed)
    assert [label.partition("'s")[0] for label in first] == [f"{n}. Cultist {n}" for n in range(1, 11)]
    await table.gm.pick(listed, first[1])
    assert menu(listed) == first


async def again(person, roll, label="Roll again"):
    person.server.simulation.dice.load(*GOOD)
    return await person.press(roll, label)


async def test_roll_again_keeps_the_target(cult):
    roll = await clash(cult.ana, MESSY)
    await cult.simulation.restart()
    second = await again(cult.ana, roll)
    assert "2 Physical harm to Cultist 2" in second
    await cult.gm.press(second, "Apply")
    assert (await boxes(cult))["Cultist 2"] == 2


async def test_roll_again_keeps_the_target_of_several_rollers(cult):
    await cult.gm("character edit", character="Tobin", finesse=3)
    rolls = await clash(cult.gm, (*MESSY, *MESSY), character="party")
    await cult.gm.press(rolls, "Apply")
    assert "2 Physical harm to Cultist 2" in await again(cult.ana, rolls, "Roll again · Mira")


@pytest.mark.parametrize("why", ["down", "retired", "cleared away", "no one"])
async def test_roll_again_has_no_target_once_that_is_out_of_the_fight(cult, why):
    roll = await clash(cult.ana, MESSY)
    if why == "retired":
        await cult.gm("character retire", character="Cultist 2")
    elif why == "no one":
        await cult.gm.fill(await cult.gm.press(roll, "Change"), target="0")
    else:
        await cult.gm("gm harm", character="Cultist 2", type="physical", amount=2)
    if why == "cleared away":
        await cult.gm.fill(await cult.gm.press(await cult.gm("gm screen"), "Clear away"), which="down")
    assert "2 Physical harm to the foe" in await again(cult.ana, roll)


async def test_roll_again_keeps_a_hidden_target_for_the_gm_alone(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    for person in (table.ana, table.gm):
        roll = (await clash(table.gm, MESSY, "Spy", character="Mira")).public
        assert str((await table.character("Spy")).id) not in roll.control("Roll again")[1]["custom_id"]
        assert "2 Physical harm to the foe" in (await again(person, roll)).public
    waiting = (await table.gm("pending")).text
    assert (waiting.count("2 Physical harm to the foe"), waiting.count("2 Physical harm to Spy")) == (1, 1)


@pytest.mark.parametrize("name", [None, "Docks"])
async def test_roll_again_leaves_a_target_who_has_gone_to_another_scene(cult, name):
    if name:
        await cult.gm("gm scene start", name=name, character="party, npcs")
    roll = await clash(cult.ana, MESSY)
    await cult.gm.in_channel(thread(cult, "roof"))("gm scene start", name="Roof", character="Tobin, Cultist 2")
    before = await cult.character("Cultist 2")
    assert "2 Physical harm to the foe" in await again(cult.ana, roll)
    assert await cult.character("Cultist 2") == before


async def test_roll_again_keeps_a_target_in_the_rollers_scene_from_a_channel_with_none(cult):
    await cult.gm.in_channel(thread(cult, "roof"))("gm scene start", name="Roof", character="party, npcs")
    assert "2 Physical harm to Cultist 2" in await again(cult.gm, await clash(cult.gm, MESSY, character="Mira"))


async def test_roll_again_keeps_its_target_once_the_fight_is_given_a_name(cult):
    roll = await clash(cult.ana, MESSY)
    await cult.gm("gm scene start", name="Docks")
    assert "2 Physical harm to Cultist 2" in await again(cult.ana, roll)


@pytest.mark.parametrize(
    ("faces", "terms"),
    [
        ([6, 6, 1], "3 Physical harm to the foe"),
        ([6, 1, 1], "2 Physical harm to the foe"),
        ([4, 1, 1], "1 Physical harm to Mira and 1 Physical harm to the foe"),
        ([1, 1, 1], "2 Physical harm to Mira"),
        ([1, 1, 8], "3 Physical harm to Mira"),
    ],
)
async def test_a_clash_offers_light_ordinary_or_heavy_harm_and_applies_none(table, simulation, faces, terms):
    simulation.dice.load(*faces)
    clash = await table.ana("roll", approach="force", action="clash", threat=1)
    assert clash.text.splitlines()[-1] == f"For the GM: {terms}."
    assert clash.labels == ["Apply (GM)", "Change (GM)", "Roll again"]
    assert (await table.character("Mira")).marks == {}


async def test_harm_buttons_are_the_gms_and_count_once(table, simulation):
    await table.gm("gm npc", name="Bandit")
    simulation.dice.load(4, 1)
    clash = await table.ana("roll", approach="force", action="clash")
    apply = remember(clash, "Apply")
    assert told(await table.ana.press(clash, "Apply")).refuses("Only a GM")
    pickers = [told(await table.gm.press(clash, "Apply")) for _ in range(2)]
    await table.gm.pick(pickers[0], "Bandit")
    assert told(await table.gm.pick(pickers[1], "Bandit")).refuses("already applied")
    assert told(await table.gm.press_as_it_was(apply)).refuses("already applied")
    assert [(await table.character(name)).marks for name in ("Mira", "Bandit")] == [parse_marks("F1")] * 2
    assert clash.labels == []
