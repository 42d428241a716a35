"""One way out of play, offstage, and a mob's Clash."""

import pytest

from bot.engine import limits
from tests.evening import GOOD, MESSY, boxes, choices, clash, copy_of, menu, mob, new, on_screen, readable, settled
from tests.simulated import remember, told

CLEAR = {"which": "all"}


async def leave(table, how, name="Cultist 2"):
    if how == "down":
        return await table.gm("gm harm", character=name, type="physical", amount=2)
    if how == "cleared away":
        form = await table.gm.press(await table.gm("gm screen"), "Clear away")
        return await table.gm.fill(form, which="none", others=choices(form, "others")[name])
    if how == "deleted":
        return await table.gm.press(await table.gm("character delete", character=name), "Delete")
    return await table.gm("character retire", character=name, fate=how)


@pytest.mark.parametrize("how", ["down", "dies", "retires", "cleared away", "deleted"])
async def test_every_way_out_closes_the_same_things(table, how):
    await mob(table.gm, 2)
    await table.gm("gm npc", name="Ogre", boxes=2)
    call = await table.gm("gm call", character="Ogre, Mira", approach="force")
    chase = await table.gm("gm chase", character="Ogre, Tobin")
    turn = await table.gm("turn start", character="Ogre")
    offer = await clash(table.ana, GOOD, "Ogre")
    await leave(table, how, "Ogre")
    await settled(table)
    waiting = await table.gm("pending")
    assert menu(waiting) == [
        "1. Mira: a called roll (Force)",
        "2. Tobin: a Chase roll",
        "3. The next turn: who takes it",
    ]
    assert not any("Ogre" in card.everything for card in (call, chase, turn))
    assert (offer.labels, "out of the fight" in offer) == ([], True)


@pytest.mark.parametrize("how", ["down", "dies", "cleared away"])
async def test_harm_that_they_had_rolled_against_someone_stays_on_offer(table, how):
    await mob(table.gm, 2)
    offer = await clash(table.gm, MESSY, "Mira", character="Cultist 2")
    await leave(table, how)
    await settled(table)
    assert ("1 Physical harm to Mira." in offer, "to Cultist" in offer, "Roll again" in offer.labels) == (
        True,
        False,
        False,
    )
    await table.gm.press(offer, "Apply")
    assert (await table.character("Mira")).marks == {"fatigue": 1}


@pytest.mark.parametrize("veiled", [False, True])
@pytest.mark.parametrize("end", ["Dismiss", "gm scene end", "Clear away"])
async def test_a_point_left_over_lapses_without_denying_the_harm_that_was_given(table, end, veiled):
    await mob(table.gm, 3, boxes=1, veiled=veiled)
    await table.gm.press(card := await clash(table.ana, GOOD), "Apply")
    assert "1 Physical harm to Cultist 1" in card
    if end == "Dismiss":
        await table.gm.press(await table.gm("pending"), end)
    else:
        await (on_screen(table.gm, end, **CLEAR) if end == "Clear away" else table.gm(end))
    await settled(table)
    assert ("Cultist 2 takes 2" in card, card.text.splitlines()[-1], card.labels) == (
        True,
        "The harm left over is dropped.",
        [],
    )


async def test_a_point_left_over_moves_on_when_its_target_goes_down(table):
    await mob(table.gm, 3, boxes=1)
    await table.gm.press(card := await clash(table.ana, GOOD), "Apply")
    await leave(table, "down", "Cultist 1")
    await settled(table)
    assert "1 Physical harm to Cultist 3" in card


@pytest.mark.parametrize("approach", [{"approach": "force"}, {}])
async def test_a_mobs_called_clash_is_one_card_that_apply_all_settles_with_one_choice(table, approach):
    await mob(table.gm, 4)
    card = await table.gm("gm call", character="all Cultist", action="clash", **approach)
    await leave(table, "down")
    table.simulation.dice.load(6, 4, 1)
    assert new(await table.gm.press(card, "Roll")).messages == []
    assert ("Cultist 2" in card, card.labels) == (False, ["Apply all (GM)", "One by one (GM)"])
    applied = await table.gm.pick(told(await table.gm.press(card, "Apply all")), "Mira")
    await settled(table)
    assert ("Mira takes 3 Physical harm" in told(applied).public, card.labels) == (True, [])
    assert await boxes(table) == {"Cultist 1": 0, "Cultist 2": 2, "Cultist 3": 1, "Cultist 4": 2}
    await table.gm("undo")
    await settled(table)
    assert "Apply all (GM)" in card.labels


async def test_one_of_a_mobs_offers_can_be_changed_and_those_that_lapse_share_a_line(table):
    await mob(table.gm, 4)
    card = await table.gm("gm call", character="all Cultist", action="clash", approach="force")
    table.simulation.dice.load(6, 4, 1, 6)
    await table.gm.press(card, "Roll")
    listed = told(await table.gm.press(card, "One by one"))
    await table.gm.fill(await table.gm.press(listed, "Change"), deals_amount="5")
    assert "Cultist 1's roll: 5 Physical harm to the foe" in listed
    assert (await table.gm("gm scene end")).text.count("never applied") == 1


@pytest.mark.parametrize("how", ["cleared away", "dies"])
async def test_a_turn_whose_holder_has_gone_closes_with_the_scene(table, how):
    await table.gm("gm npc", name="Ogre")
    turn = await table.gm("turn start", character="Ogre")
    await leave(table, how, "Ogre")
    await table.gm("gm scene end")
    await settled(table)
    assert (turn.is_removed, "Nothing is waiting" in await table.gm("pending")) == (True, True)


async def test_a_mobs_turn_shows_each_ones_conditions_and_asks_who_rolls(table):
    await table.gm("campaign rules", ruling="harm_track", value=0)
    await mob(table.gm, 3)
    await table.gm("gm condition add", character="Cultist 2", name="Bleeding, Injured")
    turn = await table.gm("turn start", character="all Cultist")
    assert ("Injured" in turn, "Treated: Bleeding · Cultist 2 (GM)" in turn.labels) == (True, True)
    form = await table.gm.pick(told(await table.gm.press(turn, "Roll")), "Cultist 2")
    assert "Injured" in told(await table.gm.fill(form, dice="2d6")).public


async def test_the_table_cannot_tell_who_went_offstage(simulation):
    seen = []
    for has_notes in (False, True):
        table = await simulation.add_table()
        await mob(table.gm, 3)
        await table.gm("gm call", character="all Cultist", approach="force")
        if has_notes:
            await table.gm("gm notes", character="Cultist 2", text="the duke's son")
        replies = [await on_screen(table.gm, "Clear away", **CLEAR)]
        replies += [await table.ana("sheet", character="Cultist 2"), await table.ana("recap"), await table.gm("undo")]
        replies += [await on_screen(table.gm, "Clear away", **CLEAR), await mob(table.gm, 3)]
        seen.append([each.public.text for each in replies] + [replies[1].text])
    assert seen[0] == seen[1]
    assert (await table.character("Cultist 2 (kept)")).notes == "the duke's son"


@pytest.mark.parametrize("way", ["Foes", "gm npc", "gm scene join"])
async def test_a_villain_goes_offstage_and_comes_back_with_the_same_sheet(table, way):
    await table.gm("gm npc", name="Duke", notes="lies")
    await table.gm("gm harm", character="Duke", type="physical")
    await leave(table, "cleared away", "Duke")
    assert "Duke" not in (await table.ana("party")).text + str(await table.ana.suggestions("sheet", "character"))
    assert "Duke" not in choices(await table.gm.press(await table.gm("gm screen"), "Harm"), "who")
    assert (await (await copy_of(table)).character("Duke")).offstage
    await table.gm("gm scene start", name="Court")
    if way == "Foes":
        form = await table.gm.pick(await on_screen(table.gm, way), "Duke · offstage")
        await table.gm.fill(form, kind=choices(form, "kind")["Duke"])
    else:
        await table.gm(way, **{"name" if way == "gm npc" else "character": "Duke"})
    assert ("Duke · NPC · Fatigue 1" in await table.ana("party"), (await table.character("Duke")).notes) == (
        True,
        "lies",
    )


async def test_a_gm_removes_the_dead_at_once_and_the_story_stays(table, monkeypatch):
    await table.gm("gm npc", name="Guard", count=3)
    await table.gm("character retire", character="all Guard", fate="dies", note="the fire")
    await table.gm("gm scene end")
    story = (await table.ana("recap")).text
    monkeypatch.setattr(limits, "CHARACTERS", 5)
    assert (await table.person("Cy")("character create", name="Wren")).refuses("Clear away")
    assert told(await on_screen(table.gm, "Clear away", which="dead")).is_private
    assert (len(await table.characters()), (await table.ana("recap")).text) == (2, story)
    assert "Guard 2 dies" in await readable(table.ana)


async def a_mob_rolls(table, *faces):
    await mob(table.gm, 3)
    call = await table.gm("gm call", character="all Cultist", action="clash", approach="force")
    table.simulation.dice.load(*faces)
    await table.gm.press(call, "Roll")
    return call


async def test_apply_all_offers_no_roller_as_its_target_and_keeps_what_is_left_over(table):
    await mob(table.gm, 3, boxes=1, name="Guard")
    call = await a_mob_rolls(table, 6, 6, 6)
    assert "they deal 6 harm, and take 0" in call
    targets = told(await table.gm.press(call, "Apply all"))
    assert "Cultist" not in str(targets.labels)
    await table.gm.pick(targets, "Guard 1")
    assert "5 Physical harm to Guard 2" in await table.gm("pending")


@pytest.mark.parametrize("is_applied", [True, False])
async def test_a_mobs_card_says_what_became_of_its_harm(table, is_applied):
    call = await a_mob_rolls(table, 6, 6, 6)
    if is_applied:
        await table.gm.pick(told(await table.gm.press(call, "Apply all")), "Mira")
    else:
        await table.gm("gm scene end")
    await settled(table)
    assert ("Mira takes 6" in call, call.text.count("is not given")) == (is_applied, not is_applied)


async def test_a_player_cannot_tell_that_an_npc_was_kept_offstage(table):
    await table.gm("gm npc", name="Ogre", boxes=3, notes="Lives.")
    await table.gm("gm harm", character="Ogre", type="physical", amount=3)
    await on_screen(table.gm, "Clear away", which="all")
    assert "Boxes" not in (await table.gm("gm npc", name="Ogre")).public
    await on_screen(table.gm, "Clear away", which="all")
    assert "kept" not in await table.ben("character create", name="Ogre")
    assert (await table.character("Ogre (kept)")).notes == "Lives."


async def test_a_late_apply_all_redraws_the_mobs_card(table):
    await mob(table.gm, 2)
    table.simulation.dice.load(6, 6)
    call = await table.gm("gm call", character="all Cultist", approach="force", action="clash")
    await table.gm.press(call, "Roll")
    late = remember(call, "Apply all")
    await table.gm("gm scene end")
    await table.gm.press_as_it_was(late)
    assert call.labels == []
