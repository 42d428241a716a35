"""Named scenes, rounds, and players who are away."""

import re

import pytest

from bot.engine import limits
from tests.evening import GOOD, boxes, choices, clash, held, menu, mob, new, settled, thread

MIRA = {"character": "Mira"}


@pytest.fixture
async def split(table):
    """Mira is at the Docks and Tobin in the Crypt, each in a thread, and both are Winded."""
    for name, who in (("Docks", "Mira"), ("Crypt", "Tobin")):
        gm = table.gm.in_channel(thread(table, name))
        setattr(table, name.lower(), gm)
        await gm("gm scene start", name=name, character=who)
    table.ana, table.ben = table.ana.in_channel(table.docks.channel), table.ben.in_channel(table.crypt.channel)
    await table.gm("gm condition add", character="everyone", name="Winded")
    return table


async def where(table):
    """The scene that the board shows each character in."""
    found, scene = {}, None
    for line in (await table.gm("party")).text.splitlines():
        if line.startswith("- "):
            found[re.split(" · |: ", line[2:])[0]] = scene
        elif line and not line.startswith(" "):
            scene = None if line in ("The party", "In no named scene") else line.partition(" · ")[0]
    return found


async def go_away(player):
    return await player.press(await player("sheet"), "Away")


async def test_ending_one_scene_leaves_the_other_alone_across_a_restart(split):
    await split.docks("gm npc", name="Spy", hidden=True)
    await split.docks("gm harm", character="Mira, Spy", type="physical", amount=5)
    turn, chase = await split.ben("turn start"), await split.crypt("gm chase", character="Tobin")
    tobin = await split.character("Tobin")
    await split.simulation.restart()
    assert "The scene ends: Docks" in await split.docks("gm scene end")
    await settled(split)
    assert (await held(split, "Mira"), await split.character("Tobin")) == ([], tobin)
    assert ("Tobin's turn." in turn, "the Chase is on" in chase) == (True, True)
    for reader in (split.ana, split.docks):
        recap = await reader("recap")
        assert ("Docks" in recap, "Mira: ended Exhausted" in recap, "Spy" in recap.everything) == (True, True, False)


async def test_ending_one_scene_spares_the_chase_of_someone_who_is_away(split):
    chase = await split.crypt("gm chase", character="Tobin")
    await go_away(split.ben)
    assert "Chase" not in await split.docks("gm scene end")
    await settled(split)
    assert chase.labels


async def test_the_cast_is_the_player_characters_in_no_named_scene(table):
    await table.gm("gm npc", name="Priest")
    await table.gm.in_channel(thread(table, "a"))("gm scene start", name="Crypt", character="Tobin")
    started = await table.gm("gm scene start", name="Docks")
    assert ("Cast: Mira" in started, "Left out: Tobin (in Crypt)" in started) == (True, True)
    assert await where(table) == {"Mira": "Docks", "Tobin": "Crypt", "Priest": None}
    assert "Crypt" in await table.gm("gm screen")


async def test_only_a_gm_says_who_is_where(split):
    assert (await split.ana("gm scene start", name="Mine")).refuses("Only a GM")
    assert (await split.ana("gm scene join", character="Tobin")).refuses("Only a GM")
    assert (await split.ana("gm scene leave", character="Mira")).refuses("Only a GM")


async def test_an_npc_joins_by_being_made_revealed_targeted_or_picked(table):
    for name in ("Spy", "Priest", "Guard", "Bystander"):
        await table.gm("gm npc", name=name, hidden=name == "Spy")
    card = await table.gm("gm scene start", name="Docks")
    assert menu(card) == ["Bystander", "Guard", "Priest"]
    await table.gm("gm npc", name="Sailor")
    await table.gm("gm reveal", character="Spy")
    assert len((await clash(table.ana, GOOD, "Priest")).messages) == 1
    assert (await table.ana.pick(card, "Guard"))[-1].refuses("Only a GM")
    await table.gm.pick(card, "Guard")
    assert "Cast: Mira, Tobin, Guard, Priest, Sailor, Spy" in card


async def test_an_ambush_made_before_the_scene_is_revealed_as_a_group(table):
    await mob(table.gm, 2, hidden=True)
    await table.gm("gm scene start", name="Docks")
    assert (await table.gm.suggestions("gm reveal", "character"))[0]["value"] == "hidden Cultist"
    await table.gm("gm reveal", character="hidden Cultists")
    assert (await where(table))["Cultist"] == "Docks"


async def test_an_npc_that_a_gm_targets_from_another_scene_leaves_its_turn_and_chase(split):
    await split.crypt("gm npc", name="Priest")
    await split.crypt("gm chase", character="Tobin, Priest")
    await split.crypt("turn start", character="Priest")
    seen = await clash(split.docks, GOOD, "Priest", **MIRA)
    assert ("Priest joins Docks" in seen, "Chase" in seen) == (True, True)
    assert (await split.character("Priest")).turn_in is None


async def test_a_thread_does_not_share_its_parents_scene(table):
    await table.gm("gm scene start", name="Docks")
    aside = table.gm.in_channel(thread(table, "aside"))
    assert (await aside("gm harm", character="party", type="physical")).refuses("in another scene")
    assert (await aside("gm scene join", character="Mira")).refuses("No named scene is open here")


async def test_starting_a_scene_ends_the_named_one_that_is_open(split):
    assert "The scene ends, and Tavern starts" in await split.docks("gm scene start", name="Tavern")
    assert (await where(split), await held(split, "Mira")) == ({"Mira": "Tavern", "Tobin": "Crypt"}, [])
    await split.docks("undo")
    assert (await where(split), await held(split, "Mira")) == ({"Mira": "Docks", "Tobin": "Crypt"}, ["Winded"])


async def test_naming_play_that_is_under_way_clears_nothing(table):
    await table.gm("gm condition add", character="Mira", name="Winded")
    turn, chase = await table.ana("turn start"), await table.gm("gm chase", character="Mira")
    await table.gm("gm scene start", name="Docks")
    await settled(table)
    assert (await held(table, "Mira"), "Mira's turn." in turn, "the Chase is on" in chase) == (["Winded"], True, True)


@pytest.mark.parametrize(("command", "scene"), [("join", "Docks"), ("leave", None)])
async def test_moving_keeps_conditions_and_questions_and_ends_the_turn_and_the_chase(split, command, scene):
    await split.crypt("gm panic", character="Tobin")
    await split.ben("turn start")
    chase = await split.crypt("gm chase", character="Tobin")
    await split.docks(f"gm scene {command}", character="Tobin")
    await settled(split)
    tobin = await split.character("Tobin")
    assert ((await where(split))["Tobin"], await held(split, "Tobin")) == (scene, ["Winded"])
    assert (len(tobin.questions), tobin.turn_in, chase.labels) == (1, None, [])


async def test_groups_and_the_turn_menu_are_for_this_channels_cast(split):
    await mob(split.docks, 2)
    await mob(split.crypt, 2)
    harmed = await split.docks("gm harm", character="party, all Cultist", type="physical")
    assert "Left out: Tobin (in Crypt)" in harmed
    assert await boxes(split) == {"Cultist 1": 1, "Cultist 2": 1, "Cultist 3": 0, "Cultist 4": 0}
    assert menu(await split.ana("turn start")) == ["Cultist ×2", "Mira · has acted"]
    assert "Tobin takes" in await split.docks("gm harm", character="Tobin", type="physical")
    await split.docks.press(await split.docks("gm scene end"), "Clear away 2")
    assert set(await boxes(split)) == {"Cultist 3", "Cultist 4"}


@pytest.mark.parametrize("command", ["gm scene breather", "gm scene end"])
async def test_a_rest_is_for_the_cast_or_for_those_named(split, command):
    await split.gm(command)
    assert (await held(split, "Mira"), await held(split, "Tobin")) == (["Winded"], ["Winded"])
    assert "for Tobin" in await split.docks(command, character="Tobin")
    assert (await held(split, "Mira"), await held(split, "Tobin")) == (["Winded"], [])
    await split.docks(command)
    assert await held(split, "Mira") == []


async def test_downtime_is_for_everyone_and_ends_their_scenes(split):
    await split.docks("gm downtime")
    assert await where(split) == {"Mira": None, "Tobin": None}
    assert [(each.actions > 0, each.conditions) for each in (await split.characters()).values()] == [(True, ())] * 2


async def test_a_scenes_card_follows_its_end_and_undo(table):
    card = await table.gm("gm scene start", name="*Docks* @everyone")
    assert ("*Docks*" in card.raw, card.pinged) == (False, [])
    await table.gm("gm scene end")
    await settled(table)
    assert ("@everyone · Mira, Tobin" in card, "*Docks*" in card.raw, card.labels, card.pinged) == (True, False, [], [])
    await table.gm("undo")
    await settled(table)
    assert "Cast: Mira, Tobin" in card


async def test_undo_never_opens_two_scenes_in_a_channel(table):
    other = table.person("Gil", table.gm_role)
    await table.gm("gm scene start", name="Docks", character="Mira")
    await table.gm("gm scene end")
    await other("gm scene start", name="Crypt", character="Tobin")
    assert (await table.gm("undo")).refuses("another scene has taken its place")


async def test_open_scenes_have_a_limit(split, monkeypatch):
    monkeypatch.setattr(limits, "SCENES", 2)
    assert (await split.gm("gm scene start", name="Third")).refuses("2 open scenes")
    assert "Scene: Tavern" in await split.docks("gm scene start", name="Tavern")


async def test_a_scene_whose_cast_is_hidden_is_announced_like_any_other(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    started = await table.gm("gm scene start", name="Docks", character="Spy")
    assert (started[0].is_private, "Scene: Docks" in started.public, "Spy" in started.public) == (True, True, False)


async def test_a_round_marks_who_has_acted_and_starts_again(table):
    await mob(table.gm, 2)
    await table.gm("gm npc", name="Spy", hidden=True)
    card = await table.ana("turn start")
    assert menu(card) == ["Tobin", "Cultist ×2", "Mira · has acted"]
    card = new(await table.ana.pick(card, "Cultist ×2"))
    assert menu(card) == ["Tobin", "Mira · has acted", "Cultist ×2 · has acted"]
    card = new(await table.gm.pick(card, "Tobin"))
    assert menu(card) == ["Mira", "Cultist ×2", "Tobin"]
    assert menu(new(await table.ben.pick(card, "Mira"))) == ["Tobin", "Cultist ×2", "Mira · has acted"]


async def test_a_round_only_marks_and_ends_with_the_scene(table):
    await table.gm("gm npc", name="Priest")
    card = new(await table.ana.pick(await table.ana("turn start"), "Tobin"))
    assert "Mira's turn" in await table.ben.pick(card, "Mira · has acted")
    await table.gm("gm scene end")
    assert menu(await table.gm("turn start", character="Priest")) == ["Mira", "Tobin", "Priest · has acted"]


async def test_a_visitors_turn_is_in_neither_round(split):
    await split.crypt("gm npc", name="Priest")
    await split.docks("turn start", character="Tobin")
    assert menu(await split.crypt("turn start", character="Priest")) == ["Tobin", "Priest · has acted"]


async def test_someone_away_is_left_out_of_groups_and_rounds_but_can_be_named(table):
    assert "Tobin is away" in await go_away(table.ben)
    for group in ("party", "everyone"):
        assert "Left out: Tobin (away)" in await table.gm("gm harm", character=group, type="physical")
    assert menu(await table.ana("turn start")) == ["Mira"]
    assert "Tobin takes" in await table.gm("gm harm", character="Tobin", type="physical")
    assert (await table.character("Tobin")).away
    await go_away(table.ana)
    assert (await table.gm("gm harm", character="everyone", type="physical")).refuses("is away. Name them")


async def test_acting_brings_someone_back_and_looking_does_not(table):
    await go_away(table.ben)
    assert "Back" in (await table.ben("sheet")).labels
    assert "Tobin is no longer away" in await table.ben("roll", approach="force")
    await go_away(table.ben)
    assert "Tobin is no longer away" in await table.gm("turn start", character="Tobin")
    assert not (await table.character("Tobin")).away


async def test_only_the_player_or_a_gm_says_who_is_away(table):
    sheet = await table.ben("sheet")
    assert (await table.ana.press(sheet, "Away")).refuses("another player's")
    await table.gm.press(sheet, "Away")
    assert "Tobin is back" in await table.ben.press(sheet, "Back")


async def test_the_screen_says_who_is_away_and_back(table):
    screen = await table.gm("gm screen")
    for label in ("Tobin is away", "Tobin is back"):
        form = await table.gm.press(screen, "Away")
        assert label in (await table.gm.fill(form, who=choices(form, "who")[label])).public


async def test_the_screen_starts_a_scene_with_or_without_a_cast(table):
    screen = await table.gm("gm screen")
    assert "Cast: Mira, Tobin" in await table.gm.fill(await table.gm.press(screen, "Start scene"), name="Docks")
    form = await table.gm.press(screen, "Start scene")
    await table.gm.fill(form, name="Crypt", who=choices(form, "who")["Tobin"])
    assert await where(table) == {"Tobin": "Crypt", "Mira": None}


async def test_the_screen_starts_a_chase(table):
    form = await table.gm.press(await table.gm("gm screen"), "Chase")
    card = (await table.gm.fill(form, who="party", against="the watch", length="8", note="rooftops")).public
    assert [words in card for words in ("Tobin", "he watch", "0/8", "rooftops")] == [True] * 4


async def test_the_screen_starts_and_ticks_a_clock(table):
    screen = await table.gm("gm screen")
    await table.gm.fill(await table.gm.press(screen, "Tick or start"), name="Alarm", size="6")
    form = await table.gm.press(screen, "Tick or start")
    await table.gm.fill(form, clock=choices(form, "clock")["Alarm · 0/6"], amount="2")
    assert "2/6" in screen
    assert "Pick a clock" in await table.gm.fill(await table.gm.press(screen, "Tick or start"))


async def test_downtime_closes_a_scene_that_everyone_has_left(split):
    await split.gm("gm scene leave", character="Tobin")
    await split.gm("gm downtime")
    assert "Crypt" not in await split.gm("party")


async def test_a_scene_that_ends_for_one_says_for_whom(table):
    assert "The scene ends for Mira" in await table.gm("gm scene end", **MIRA)


async def test_a_scene_that_ends_in_a_turn_tells_each_thing_once(table):
    await table.gm("gm condition add", **MIRA, name="Bleeding")
    await table.gm("gm condition add", **MIRA, name="Winded", remind_after=1)
    await table.ana("turn start")
    reply = await table.gm("gm scene end")
    assert reply.text.count("Bleeding") == 1
    assert ("Winded clears" in reply, "still" in reply) == (True, False)
