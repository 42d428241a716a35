"""A character retires or dies, and the record says which."""

import pytest

from tests.evening import copy_of, menu, new, on_screen, settled


async def dies(person, who="Mira"):
    return await person("character retire", character=who, fate="dies", note="holding the *gangway*")


async def test_a_death_is_told_as_one_everywhere(table):
    reply = await dies(table.gm)
    assert (reply.public.text, "*gangway*" in reply.raw) == ("Mira dies\n*“holding the *gangway*”*", False)
    assert "Mira: died (holding the *gangway*)" in await table.ben("recap")
    assert "Mira" not in await table.ben("party")
    for seen in (await table.ana("character list"), await table.ana("sheet", character="Mira")):
        assert ("dead" in seen.text.lower(), "retired" in seen.text.lower()) == (True, False)


async def test_with_no_fate_a_character_retires_and_the_recap_tells_it(table):
    await table.gm("gm scene start", name="Docks")
    await table.gm("gm harm", character="Mira", type="physical", amount=5)
    assert (await table.ana("character retire")).public.text == "Mira retires"
    await table.gm("gm scene end")
    assert "Mira: ended Exhausted · retired" in await table.ben("recap")


async def test_the_screen_gives_a_fate(table):
    mira = str((await table.character("Mira")).id)
    await on_screen(table.gm, "Retire or die", who=mira, fate="dies", note="a long fall")
    assert "Mira: died (a long fall)" in await table.ben("recap")


async def test_only_a_gm_takes_back_a_death_that_a_gm_gave(table):
    await dies(table.gm)
    assert (await table.ana("character use", character="Mira")).refuses("GM")
    assert (await table.ana("undo", character="Mira")).is_private
    assert (await table.character("Mira")).retired
    await table.gm("character use", character="Mira")
    assert "Mira" in await table.ben("party")


async def test_a_player_takes_back_a_death_of_their_own_and_gives_nobody_else_one(table):
    assert (await dies(table.ben)).refuses("Mira")
    await dies(table.ana)
    await table.ana("character use", character="Mira")
    assert (await table.ana("character retire")).public.text == "Mira retires"


async def test_undo_takes_a_death_out_of_the_recap(table):
    before = (await table.ben("recap")).text
    await dies(table.gm)
    await table.gm("undo")
    assert (await table.ben("recap")).text == before


async def test_a_second_death_changes_nothing(table):
    await dies(table.gm)
    assert (await dies(table.ana)).refuses("dead")
    assert (await table.ben("recap")).text.count("died") == 1


async def test_a_turn_goes_on_from_someone_who_died_in_it(table):
    turn = await table.gm("turn start", character="Mira")
    await dies(table.gm)
    await settled(table)
    assert "Clash" not in turn.labels
    assert "Tobin's turn" in new(await table.gm.pick(turn, menu(turn)[0]))


@pytest.mark.parametrize("ended", [False, True])
async def test_a_hidden_npcs_death_leaves_no_trace(table, ended):
    before = (await table.ana("recap")).text
    await table.gm("gm npc", name="Spy", hidden=True)
    assert (await dies(table.gm, "Spy")).is_private
    if ended:
        await table.gm("gm scene end")
    assert (await table.ana("recap")).text == before


async def test_a_death_travels_in_an_export(table):
    await dies(table.gm)
    assert (await (await table.ana("character export", character="Mira")).json())["fate"] == "dies"
    mira = await (await copy_of(table)).character("Mira")
    assert (mira.retired, mira.fate, mira.fate_by_gm) == (True, "dies", True)
