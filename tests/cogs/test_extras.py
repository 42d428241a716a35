"""Extras, the groups that name them, and clearing them away."""

import pytest

from tests.evening import GOOD, boxes, choices, clash, held, menu, mob, new, settled
from tests.simulated import as_it_was, controls_of


async def fell(table, name):
    await table.gm("gm harm", character=name, type="physical", amount=2)


async def suggested(person, command="gm harm", option="character", typed=""):
    return [choice["value"] for choice in await person.suggestions(command, option, typed)]


async def clear_away(gm, which="all"):
    return new(await gm.fill(await gm.press(await gm("gm screen"), "Clear away"), which=which))


async def test_a_mob_is_fought_and_cleared_away_across_a_restart(table):
    assert "Cultist 1 to Cultist 5 enter" in await mob(table.gm)
    roll = await clash(table.ana, GOOD)
    await table.simulation.restart()
    assert "down" in await table.gm.press(roll, "Apply")
    harmed = await table.gm("gm harm", character="all Cultist", type="physical")
    assert (len(harmed.messages), harmed.pinged, "Cultist 2" in harmed) == (1, [], False)
    assert await boxes(table) == {f"Cultist {n}": 2 if n == 2 else 1 for n in range(1, 6)}
    assert "5 extras cleared away" in await table.gm.press(await table.gm("gm scene end"), "Clear away 5")
    assert "Cultist 1 and Cultist 2 enter" in await mob(table.gm, 2)


@pytest.mark.parametrize(
    ("options", "marked"),
    [
        ({"type": "mental", "amount": 9}, 2),
        ({"type": "stress", "amount": 5}, 1),
        ({"type": "physical", "resistible": True}, 1),
    ],
)
async def test_harm_to_an_extra_asks_nothing(cult, options, marked):
    seen = await cult.gm("gm harm", character="Cultist 1", **options)
    struck = await cult.character("Cultist 1")
    assert (len(seen.messages), seen.labels, seen.pinged) == (1, [], [])
    assert (struck.extra.marked, struck.marks, struck.conditions, struck.questions) == (marked, {}, (), ())


async def test_extras_who_fare_alike_share_a_line(table):
    await mob(table.gm, 5)
    await table.gm("gm harm", character="Cultist 2", type="physical")
    harmed = await table.gm("gm harm", character="Mira, all Cultist", type="physical")
    assert harmed.text.splitlines()[-2:] == [
        "Each of Cultist 1, Cultist 3, Cultist 4 and Cultist 5 takes 1 Physical harm · Boxes 0 → 1 of 2",
        "Cultist 2 takes 1 Physical harm · Boxes 1 → 2 of 2 · down",
    ]
    assert ("Mira takes 1 Physical harm\nFatigue 0 → 1" in harmed, harmed.text.count("Cultist")) == (True, 5)
    assert "Cultist 3 takes 1 Physical harm" in await table.ana("history", character="Cultist 3")


@pytest.mark.parametrize(
    ("command", "options"),
    [("gm heal", {"box": "all"}), ("gm condition add", {"name": "Winded"}), ("gm restrain", {})],
)
async def test_so_do_those_who_are_healed_hindered_or_held_alike(cult, command, options):
    await cult.gm("gm harm", character="all Cultist", type="physical")
    [line] = (await cult.gm(command, character="all Cultist", **options)).text.splitlines()
    assert line.startswith("Each of Cultist 1, Cultist 2 and Cultist 3")


async def test_a_line_for_a_large_mob_names_them_all(table):
    await mob(table.gm, 25)
    [line] = (await table.gm("gm harm", character="npcs", type="physical")).text.splitlines()
    assert line.count("Cultist") == 25


async def test_stress_taken_with_the_players_command_asks_nothing(cult):
    seen = await cult.gm("harm", character="Cultist 1", type="stress", amount=3)
    assert (seen.labels, (await boxes(cult))["Cultist 1"]) == ([], 1)


async def test_an_extra_rolls_without_threat_holds_conditions_and_is_restrained(cult):
    await cult.gm("gm harm", character="Cultist 1", type="physical")
    assert "1d0t" in await cult.gm("roll", character="Cultist 1", approach="force")
    await cult.gm("gm condition add", character="Cultist 1", name="Winded")
    await cult.gm("gm restrain", character="Cultist 1")
    assert await held(cult, "Cultist 1") == ["Winded", "Restrained"]


async def test_what_needs_a_harm_track_is_refused(cult):
    assert (await cult.gm("gm panic", character="Cultist 1")).refuses("does not panic")
    assert (await cult.gm("gm mark", character="Cultist 1", box="wounded")).refuses("plain boxes")
    assert (await cult.gm("gm assign", character="Cultist 1", player=cult.ana.actor)).refuses("is an extra")


@pytest.mark.parametrize("box", ["fog", "wounded", "all"])
async def test_healing_any_box_stands_an_extra_up(cult, box):
    await fell(cult, "Cultist 1")
    await cult.gm("gm heal", character="Cultist 1", box=box)
    assert (await boxes(cult))["Cultist 1"] == 0


async def test_one_who_is_down_stays_on_the_groups_line_and_is_out_of_the_fight(cult):
    board = await cult.gm("gm board")
    await fell(cult, "Cultist 2")
    await settled(cult)
    [line] = [line for line in cult.shown_to(cult.ana).text.splitlines() if "standing" in line]
    assert (board.messages != [], line) == (True, "- Cultist: 2 of 3 standing. Cultist 2 is down")
    assert await suggested(cult.ana, "roll", "target") == ["Cultist 1", "Cultist 3", "Tobin"]
    assert "Cultist 2" not in choices(await cult.ana.press(await cult.ana("sheet"), "Roll"), "target")
    assert "Cultist ×2" in menu(await cult.ana("turn start"))
    assert (await cult.gm("turn start", character="Cultist 2")).refuses("is down")
    assert "Cultist 2" not in await cult.gm("gm condition add", character="npcs", name="Winded")


@pytest.mark.parametrize("group", ["all Cultist", "all Cultists", "ALL cultists", "npcs"])
async def test_a_group_passes_over_the_hidden_and_tells_only_the_gm(cult, group):
    await mob(cult.gm, 2, hidden=True)
    seen = await cult.gm("gm harm", character=group, type="physical")
    assert [name for name, marked in sorted((await boxes(cult)).items()) if not marked] == ["Cultist 4", "Cultist 5"]
    assert "left out Cultist 4 and Cultist 5" in seen
    assert "Cultist 4" not in seen.public


async def test_hidden_names_the_hidden_ones_in_private(cult):
    await mob(cult.gm, 2, hidden=True)
    assert (await cult.gm("gm harm", character="hidden Cultists", type="physical")).is_private
    assert [name for name, marked in sorted((await boxes(cult)).items()) if marked] == ["Cultist 4", "Cultist 5"]


async def test_a_player_cannot_find_the_hidden_through_a_group(cult):
    async def tries():
        return [(await cult.ana("roll", approach="force", character=name)).text for name in ("all Rat", "hidden Rat")]

    before = await tries()
    await mob(cult.gm, 2, name="Rat", hidden=True)
    assert await tries() == before
    assert not any("Rat" in value for value in await suggested(cult.ana, "roll", "target"))


async def test_a_character_with_a_groups_name_wins(cult):
    await cult.gm("gm npc", name="all Cultist", boxes=2)
    await cult.gm("gm harm", character="all Cultist", type="physical")
    assert [name for name, marked in (await boxes(cult)).items() if marked] == ["all Cultist"]


async def test_a_group_with_nobody_standing_is_refused(cult):
    await fell(cult, "all Cultist")
    assert (await cult.gm("gm harm", character="all Cultist", type="physical")).refuses("here and standing")


async def test_groups_are_suggested_to_a_gm_and_are_in_the_screens_menus(cult):
    await mob(cult.gm, 2, name="Rat", hidden=True)
    await cult.gm("gm scene start", name="Docks", character="party, npcs, hidden Rat")
    groups = {"party", "all Cultist", "hidden Rat", "npcs", "everyone"}
    assert groups <= set(await suggested(cult.gm))
    assert await suggested(cult.ana) == []
    assert await suggested(cult.gm, "gm reveal") == ["hidden Rat", "Rat 1", "Rat 2"]
    form = await cult.gm.press(await cult.gm("gm screen"), "Harm")
    assert groups <= set(choices(form, "who").values())
    await cult.gm.fill(form, who="all Cultist")
    assert sum((await boxes(cult)).values()) == 3


async def test_a_group_takes_one_turn_whose_card_closes_in_their_name(cult):
    card = await cult.gm("turn start", character="Cultist 2")
    assert (len(card.messages), card.text) == (1, "Cultist ×3: their turn.")
    passed = await cult.gm.pick(card, "Mira")
    assert (card.text, card.labels) == ("Cultist ×3: their turn ends.", [])
    assert len(new(passed).messages) == 1


async def test_ending_a_groups_turn_takes_one_line(cult):
    await cult.gm("turn start", character="Cultist 1")
    assert (await cult.gm("turn end")).text == "Cultist ×3: their turn ends"


async def test_clearing_away_the_fallen_leaves_the_turn_with_the_rest(cult):
    card = await cult.gm("turn start", character="Cultist 1")
    await fell(cult, "Cultist 1")
    await clear_away(cult.gm, "down")
    await settled(cult)
    assert card.text == "Cultist ×2: their turn."
    await cult.gm("turn end")
    await settled(cult)
    assert card.is_removed


async def test_the_turn_of_a_group_that_was_cleared_away_can_be_passed_on(cult):
    card = await cult.gm("turn start", character="Cultist 1")
    await clear_away(cult.gm)
    await cult.gm.press(await cult.gm("undo"), "Redo")
    assert "Mira's turn" in await cult.gm.pick(card, "Mira")
    assert card.text == "Cultist ×3: their turn ends."


async def test_a_turn_that_undo_gave_back_can_end(cult):
    await cult.gm("turn start", character="Cultist 1")
    await clear_away(cult.gm)
    card = (await cult.gm("undo")).public[-1]
    assert "their turn" in card
    await cult.gm("turn end")
    await settled(cult)
    assert card.is_removed


async def test_clear_away_takes_only_the_visible_extras_in_play(cult):
    await cult.gm("gm scene start", name="Docks", character="party, npcs")
    await cult.gm("gm npc", name="Priest")
    await cult.gm("gm npc", name="Rat", boxes=1, hidden=True)
    await cult.gm("character retire", character="Cultist 3")
    await fell(cult, "Cultist 1")
    end = await cult.gm("gm scene end")
    assert end.labels == ["Clear away 2 extras (GM)", "Clear away the 1 down (GM)"]
    assert (await cult.ana.press(end, "Clear away 2")).refuses("Only a GM")
    await cult.gm.press(end, "Clear away 2")
    assert end.labels == []
    assert {each.name for each in (await cult.characters()).values()} == {"Mira", "Tobin", "Priest", "Rat", "Cultist 3"}


async def test_clearing_away_the_fallen_leaves_the_button_for_the_rest(cult):
    await fell(cult, "Cultist 1")
    end = await cult.gm("gm scene end")
    await cult.gm.press(end, "Clear away the 1 down")
    assert set(await boxes(cult)) == {"Cultist 2", "Cultist 3"}
    assert "2 extras cleared away" in await cult.gm.press(end, "Clear away")


@pytest.mark.parametrize("name", [None, "Docks"])
async def test_an_old_clear_away_takes_only_its_own_scenes_extras(cult, name):
    if name:
        await cult.gm("gm scene start", name=name, character="party, npcs")
    end = await cult.gm("gm scene end")
    await cult.gm("gm downtime")
    await mob(cult.gm, 2, name="Rat")
    await cult.simulation.restart()
    assert "3 extras cleared away" in await cult.gm.press(end, "Clear away")
    assert set(await boxes(cult)) == {"Rat 1", "Rat 2"}


async def test_an_old_clear_away_leaves_a_later_mob_of_the_same_name(cult):
    end = await cult.gm("gm scene end")
    await clear_away(cult.gm)
    await mob(cult.gm, 2)
    assert (await cult.gm.press(end, "Clear away"))[-1].refuses("gone, or went on into a later scene")
    assert set(await boxes(cult)) == {"Cultist 1", "Cultist 2"}


@pytest.mark.parametrize("name", [None, "Docks"])
async def test_an_old_clear_away_leaves_a_mob_that_was_revealed_since(cult, name):
    if name:
        await cult.gm("gm scene start", name=name, character="party, npcs")
    await mob(cult.gm, 2, name="Rat", hidden=True)
    end = await cult.gm("gm scene end")
    await cult.gm("gm reveal", character="hidden Rat")
    assert "3 extras cleared away" in await cult.gm.press(end, "Clear away 3")
    assert set(await boxes(cult)) == {"Rat 1", "Rat 2"}


async def test_extras_who_stay_for_another_scene_go_with_that_ones_button(cult):
    first, second = await cult.gm("gm scene end"), await cult.gm("gm scene end")
    assert (await cult.gm.press(first, "Clear away"))[-1].refuses("went on into a later scene")
    assert "3 extras cleared away" in await cult.gm.press(second, "Clear away")


async def test_a_clear_away_is_undone_and_redone_in_a_line(cult):
    await fell(cult, "Cultist 1")
    before = await cult.characters()
    await clear_away(cult.gm)
    undone = await cult.gm("undo")
    assert undone.text.splitlines() == ["Undone: 3 extras cleared away", "Cultist 1, 2, 3"]
    assert await cult.characters() == before
    assert "Redone: 3 extras cleared away" in await cult.gm.press(undone, "Redo")
    assert await boxes(cult) == {}


async def test_a_mobs_entrance_is_undone_in_a_line(cult):
    undone = await cult.gm("undo")
    assert (len(undone.text.splitlines()), "3 extras enter" in undone, await boxes(cult)) == (2, True, {})


async def test_undo_does_not_bring_back_an_extra_whose_name_was_taken(cult):
    await clear_away(cult.gm)
    await cult.ana("character create", name="Cultist 1")
    assert (await cult.gm("undo")).refuses("already has a character named Cultist 1")


async def test_clear_away_is_refused_with_no_extras_or_after_an_undo(cult):
    end = await cult.gm("gm scene end")
    await cult.gm("undo")
    assert (await cult.gm.press(end, "Clear away"))[-1].refuses("was undone")
    assert "no extras who are down" in await cult.gm.fill(
        await cult.gm.press(await cult.gm("gm screen"), "Clear away"), which="down"
    )


async def test_extras_are_exported_and_imported(cult):
    await fell(cult, "Cultist 1")
    export = await cult.gm("campaign export")
    assert {"boxes": 2, "marked": 2} in [each.get("extra") for each in (await export.json())["characters"]]
    other = await cult.simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=("main.json", await export.file()))
    assert await boxes(other) == await boxes(cult)


async def test_a_player_cannot_import_an_extra(cult):
    file = await (await cult.gm("character export", character="Cultist 1")).file()
    assert (await cult.ana("character import", file=("c.json", file), name="Mine")).refuses("Only a GM")


async def test_a_groups_name_is_never_markdown_or_a_ping(table):
    await mob(table.gm, 2, name="_x_ @everyone")
    shown = [await table.ana("party"), await table.gm("turn start", character="_x_ @everyone 1")]
    shown += [await table.gm("turn end"), await clear_away(table.gm), await table.gm("undo")]
    assert [("_x_" in seen.raw, seen.pinged) for seen in shown] == [(False, [])] * 5


async def test_the_screen_makes_foes_and_reveals_them(table):
    screen = await table.gm("gm screen")
    await table.gm.fill(await table.gm.press(screen, "Foes"), name="Priest", boxes="all")
    made = await table.gm.fill(await table.gm.press(screen, "Foes"), name="Rat", count="3", boxes="1", hidden="yes")
    assert (made.is_private, "Rat: 3 of 3 standing, hidden" in screen) == (True, True)
    assert (await table.character("Priest")).extra is None
    shown = await table.gm.fill(await table.gm.press(screen, "Reveal"), who="hidden Rat")
    assert "Rat 3" in shown.public
    assert "Rat: 3 of 3 standing" in await table.ana("party")


async def test_a_closed_card_keeps_an_extra_who_is_cleared_away_and_brought_back(table):
    await table.gm("gm npc", name="Thug", boxes=2)
    card = await table.gm("gm call", character="Thug")
    end = await table.gm("gm scene end")
    await table.env.advance_time(3)
    await table.gm.press(end, "Clear away 1")
    await table.env.advance_time(3)
    closed = card.text
    await table.gm("undo")
    await table.env.advance_time(3)
    assert ("Thug" in closed, card.text) == (True, closed)


async def test_one_who_comes_alone_to_a_numbered_group_takes_the_next_number(table):
    await mob(table.gm, 3, name="Rat")
    assert "Rat 4 enters" in await table.gm("gm npc", name="Rat")
    assert "Rat 5 enters" in await table.gm("gm npc", name="Rat", boxes=1)
    assert "Rat 9 enters" in await table.gm("gm npc", name="Rat 9")
    await mob(table.gm, 2, name="Spy", hidden=True)
    assert "Spy enters" in await table.gm("gm npc", name="Spy", hidden=False)


async def test_a_menu_drawn_before_a_groups_first_went_down_gives_the_rest_their_turn(cult):
    turn = await cult.ana("turn start")
    [(message, control)] = [(m, c) for m in turn.messages for c in controls_of(m) if "options" in c]
    drawn, first = list(message._message.components), await cult.character("Cultist 1")
    await fell(cult, "Cultist 1")
    with as_it_was(message, drawn):
        await cult.ana.actor.select(message, [str(first.id)], custom_id=control["custom_id"])
    assert "Cultist ×2: their turn" in cult.shown_to(cult.ana)
    assert (await cult.gm("turn start", character="Cultist 1")).refuses("Cultist 1 is down")


async def test_a_groups_name_starts_and_ends_its_turn(cult):
    assert "Cultist ×3: their turn" in await cult.gm("turn start", character="all Cultist")
    assert "Cultist ×3: their turn ends" in await cult.gm("turn end", character="all Cultists")
    await cult.gm("gm npc", name="Guard", count=2)
    assert (await cult.gm("turn start", character="all Guard")).refuses("Guard 1 and Guard 2. Which one?")


async def test_a_group_as_a_target_asks_which_unless_only_one_stands(cult):
    await fell(cult, "Cultist 1")
    assert (await cult.ana("roll", approach="force", target="all Cultist")).refuses(
        "Cultist 2 and Cultist 3. Which one?"
    )
    await fell(cult, "Cultist 2")
    assert "harm to Cultist 3" in await clash(cult.ana, GOOD, "all Cultist")


async def test_an_extras_sheet_heals_some_boxes_or_all(table):
    await mob(table.gm, 1, boxes=5, name="Ogre")
    await table.gm("gm harm", character="Ogre", type="physical", amount=4)
    sheet = await table.gm("sheet", character="Ogre")
    form = await table.gm.press(sheet, "Heal")
    assert list(choices(form, "amount")) == ["All of them", "1", "2", "3", "4"]
    await table.gm.fill(form, amount="2")
    assert await boxes(table) == {"Ogre": 2}
    await table.gm.fill(await table.gm.press(sheet, "Heal"))
    assert await boxes(table) == {"Ogre": 0}


async def test_an_offer_stops_naming_a_target_who_is_down(cult):
    first, second = await clash(cult.ana, GOOD), await clash(cult.ben, (6,))
    await cult.gm.press(first, "Apply")
    await settled(cult)
    assert "harm to Cultist 2." not in second
