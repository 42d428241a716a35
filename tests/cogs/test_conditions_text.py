"""The sentences of the conditions' rules that take more than a reminder: approval, the contest, Help and Downtime."""

import pytest

from tests.evening import choices, copy_of, held, settled
from tests.simulated import told

APPROVAL = "needs the GM's approval"


async def without_the_track(table):
    await table.gm("campaign rules", ruling="harm_track", value=0)


@pytest.fixture(params=["track", "conditions alone"])
async def either(table, request):
    if request.param != "track":
        await without_the_track(table)
    return table


async def test_a_roll_that_a_pinned_or_catatonic_player_chooses_asks_for_approval(table):
    await table.gm("gm restrain", character="Mira", level=3)
    await table.gm("gm condition add", character="Tobin", name="Catatonic")
    assert (await table.ana("roll", approach="guile")).text.startswith(f"Pinned: {APPROVAL}")
    assert (await table.ben("dice", pool="d8", character="Tobin")).text.startswith(f"Catatonic: {APPROVAL}")
    assert APPROVAL not in await table.ana("breakfree", approach="force", bonus=-1, threat=9)
    assert APPROVAL not in await table.ben.press(await table.gm("gm call", character="Tobin", approach="guile"), "Roll")
    await table.gm("gm chase", character="Tobin")
    assert (await table.ben("roll", approach="force", action="chase")).refuses("Catatonic")


async def test_a_secret_catatonic_does_neither(table):
    await table.gm("gm condition add", character="Tobin", name="Catatonic", secret="gm")
    await table.gm("gm chase", character="Tobin")
    assert "Catatonic" not in (await table.ben("roll", approach="force", action="chase")).everything


async def test_a_holds_threat_joins_each_roll_against_it_and_lasts_through_its_levels(table):
    card = await table.gm("gm restrain", character="Mira", level=2, threat=2)
    await table.gm.press(card, "Tighten")
    for typed, pool in ((1, "2d2t"), (3, "2d3t")):
        table.simulation.dice.load(*[1] * 5)
        assert pool in await table.ana("breakfree", approach="force", threat=typed)
    assert "against a hold of strength 2" in await table.ana("breakfree", impact=4)
    assert (await (await copy_of(table)).character("Mira")).restraint.threat == 2


async def test_an_ally_helps_with_their_own_impact_and_injury(either):
    card = await either.gm("gm restrain", character="Mira", level=3)
    await either.gm("gm condition add", character="Mira", name="Injured")
    assert told(await either.ana.press(card, "Help")).refuses("No other character of yours")
    helped = told(await either.ben.fill(await either.ben.press(card, "Help"), impact="3"))
    assert "Impact 3 + 1 help - 3 Pinned leaves 1" in helped
    assert (await either.character("Mira")).restraint.level == 2
    assert "Undone" in await either.ben("undo")
    await either.gm("gm restrain", character="Tobin", level=3)
    sheet = await either.ben("sheet", character="Mira")
    assert told(await either.ben.press(sheet, "Help")).refuses("Tobin is Pinned, and cannot help")


async def test_a_helper_rolls_their_own_pool_against_the_hold(table):
    card = await table.gm("gm restrain", character="Tobin", level=1, threat=1)
    form = await table.ana.press(card, "Help")
    assert "Finesse 3d1t" in choices(form, "approach")
    table.simulation.dice.load(4, 1, 1, 1)
    assert "Tobin breaks free" in told(await table.ana.fill(form, approach="finesse"))


async def test_anyone_with_a_major_can_rest_and_the_gm_is_offered_treated(either):
    await either.gm("gm condition add", character="Mira", name="Bleeding, Injured")
    card = await either.gm("gm downtime")
    await either.ana.press(card, "Rest")
    assert "Injured lasts until healed or seen by a Chirurgeon" in card
    await either.gm.press(card, "Treated: Injured")
    assert await held(either, "Mira") == ["Bleeding"]


async def test_something_else_costs_an_action_ticks_a_clock_and_is_in_the_recap(either):
    await either.ana("clock add", name="Ledger", size=4)
    card = await either.gm("gm downtime")
    form = await either.ana.press(card, "Something else")
    await either.ana.fill(form, note="studies the ledger", clock=choices(form, "clock")["Ledger 0/4"])
    mira = await either.character("Mira")
    assert (mira.actions, mira.clocks[0].ticks, "studies the ledger" in card) == (1, 1, True)
    assert "Mira: studies the ledger" in await either.ben("recap")


async def test_a_rest_without_the_track_leaves_the_hidden_marks_alone(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=6)
    await table.gm("gm condition add", character="Mira", name="Cursed", track=3)
    await without_the_track(table)
    before = await table.character("Mira")
    await table.gm("gm downtime")
    await table.ana("rest")
    after = await table.character("Mira")
    assert (after.marks, [each.track.ticks for each in after.conditions]) == (before.marks, [0, 1])


async def test_a_call_without_the_track_is_answered_with_ones_own_dice(table):
    await without_the_track(table)
    call = await table.gm("gm call", character="party", note="the ledge")
    assert [q.own_dice for q in (await (await copy_of(table)).character("Mira")).questions] == [True]
    table.simulation.dice.load(3, 4, 6)
    await table.ana.fill(await table.ana.press(call, "Roll"), dice="2d6+1")
    await table.ben("dice", pool="d8")
    await settled(table)
    assert ("Total 8" in call, "Total 6" in call, call.labels) == (True, True, [])
    assert "the ledge" in await table.ana("recap")


@pytest.mark.parametrize("name", ["Wounded", "Stress", "Wound"])
async def test_without_the_track_a_condition_can_have_any_name(table, name):
    await without_the_track(table)
    await table.gm("gm condition add", character="Mira", name=name)
    assert await held(await copy_of(table), "Mira") == [name]
    await table.gm("gm condition remove", character="Mira", name=name)
    assert await held(table, "Mira") == []


async def test_only_a_gm_can_settle_on_no_approach(table):
    card = await table.gm("gm harm", character="Mira", type="mental", amount=6)
    assert "No penalty" not in choices(await table.ana.press(card, "Describe"), "approach")
    assert "No penalty" in choices(await table.gm.press(card, "Describe"), "approach")


async def test_two_conditions_of_one_name_count_once(table):
    for note in ("arm", "leg"):
        await table.gm("gm condition add", character="Mira", name="Injured", note=note)
    assert "-1 Impact in all" in await table.ana("roll", approach="force")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1d8 slashing + 2d6 fire", "Total 9\nRoll of 1d8 slashing +2d6 fire\n1d8 slashing: 3 · 2d6 fire: 6"),
        ("1d20+2 DC14", "Total 5\nRoll of 1d20+2 vs 14\nUnder 14."),
        ("2d6 vs 6", "Equal to 6."),
        ("3d2t, the door", "“the door”"),
        ("2d6 x 10", '"x 10" was not understood'),
        ("3#1d20+2", '"3#" was not understood'),
        ("4d6 kh 3", "Total 9"),
        ("5d10>7", "Write 5d10 vs 7 to compare the total, or 5d10cs>=7"),
    ],
)
async def test_the_card_shows_how_the_dice_were_read(table, typed, shown):
    table.simulation.dice.load(*[3] * 9)
    assert shown in await table.ana("dice", pool=typed)
