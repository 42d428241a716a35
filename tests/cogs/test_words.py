"""What cards, refusals, /help and /rules say to a new player."""

import pytest

from bot.text import topics
from bot.ui import sheets
from tests.evening import choices, held, mob, on_screen, settled
from tests.sheets import RULES
from tests.simulated import controls_of, told


async def test_stress_for_the_party_is_one_card_with_its_note(table):
    reply = await table.gm("gm harm", character="party", type="stress", amount=2, note="the bells")
    assert (len(reply.messages), "the bells" in reply) == (1, True)


async def test_a_typed_chase_roll_is_told_once_with_its_note(table):
    await table.gm("gm chase", character="Mira")
    await table.ana("roll", approach="force", action="chase", note="over the wall")
    await settled(table)
    assert table.shown_to(table.ben).text.count("over the wall") == 1


async def test_undo_of_a_scenes_end_says_so_once(table):
    await table.gm("gm scene start", name="Docks")
    await mob(table.gm, count=2)
    await table.gm("gm condition add", character="all Cultist", name="Shaken")
    await table.gm("gm scene end")
    assert (await table.gm("undo")).text.splitlines()[0] == "Undone: The scene ends: Docks"


async def test_undo_of_clear_away_names_it(table):
    await mob(table.gm, count=2)
    await on_screen(table.gm, "Clear away", which="all")
    reply = await table.gm("undo")
    assert ("cleared away" in reply.text.splitlines()[0], "Something changes" in reply) == (True, False)


async def test_undo_of_an_answer_names_the_answer(table):
    card = await table.gm("gm harm", character="Mira", type="physical", resistible=True, note="arrows")
    await table.ana.press(card, "Take")
    assert (await table.ana("undo")).text.splitlines()[0] == "Undone: Mira takes 1 Physical harm"


async def test_someone_with_a_major_condition_is_not_called_unharmed(table):
    await table.gm("gm condition add", character="Mira", name="Bleeding")
    lines = (await table.ana("party")).text.splitlines()
    assert [line.split()[1] for line in lines if "unharmed" in line] == ["Tobin"]


async def test_a_groups_name_is_not_made_plural(table):
    await mob(table.gm, count=3, name="Drowned")
    assert "Drowned: 3 of 3 standing" in await table.gm("gm screen")


async def test_a_change_of_house_rules_is_told_in_words(table):
    reply = await table.gm("campaign rules", ruling="harm_track", value=0)
    assert ("The table now plays conditions alone." in reply, "→" in reply) == (True, False)


async def test_removing_a_condition_that_is_a_marked_box_points_to_heal(table):
    await table.gm("gm mark", character="Mira", box="exhausted")
    assert (await table.gm("gm condition remove", character="Mira", name="Exhausted")).refuses("Heal")


async def test_someone_with_no_character_is_offered_join(table):
    cy = table.person("Cy")
    await cy.fill(await cy.press(await cy("sheet"), "Join"), name="Wren")
    assert (await table.character("Wren")).player == cy.id


@pytest.mark.parametrize(
    ("command", "typed", "title"),
    [
        ("help", "join", "/character create"),
        ("help", "rename", "/character edit"),
        ("rules", "flee", "Flight"),
        ("rules", "heal", "Healing"),
        ("rules", "death", "Death"),
    ],
)
async def test_everyday_words_find_their_topic(table, command, typed, title):
    assert title in (await table.ana(command, topic=typed)).text.splitlines()[0]


async def test_rules_with_no_topic_says_how_to_play_and_lists_the_main_topics(table):
    reply, main = await table.ana("rules"), [each for group in topics.main_topics(RULES).values() for each in group]
    assert reply.text.startswith("How to play\n1. Press Join")
    assert (len(main), [each for each in main if each not in reply]) == (29, [])


@pytest.mark.parametrize("scene", [None, "Docks"])
async def test_the_screens_more_menu_has_at_most_twelve_entries(table, scene):
    if scene:
        await table.gm("gm scene start", name=scene)
    [screen] = (await table.gm("gm screen")).messages
    entries = [each["label"] for each in controls_of(screen) if "in_menu" in each]
    assert (len(entries) <= 12, set(sheets.GROUPS) <= set(entries)) == (True, True)


async def test_back_leaves_a_group_of_the_more_menu(table):
    screen = await table.gm("gm screen")
    usual = screen.labels
    await table.gm.press(screen, "Conditions")
    assert screen.labels == ["Change a condition", "Secret condition", "Combine", "Back"]
    await table.gm.press(screen, "Back")
    assert screen.labels == usual


async def test_the_screen_combines_the_minors_of_one_character(table):
    for name in ("Shaken", "Winded"):
        await table.gm("gm condition add", character="party", name=name)
    form = await combine_form(table)
    picks = choices(form, "who")
    mixed = await table.gm.fill(form, who=[picks["Mira: Shaken"], picks["Tobin: Winded"]], into="Broken")
    assert told(mixed).refuses("the same character")
    await table.gm.fill(await combine_form(table), who=[picks["Mira: Shaken"], picks["Mira: Winded"]], into="Broken")
    assert (await held(table, "Mira"), await held(table, "Tobin")) == (["Broken"], ["Shaken", "Winded"])


async def combine_form(table):
    return await table.gm.press(await table.gm("gm screen"), "Combine")


async def test_a_new_strength_for_a_hold_keeps_its_level(table):
    await table.gm("gm restrain", character="Mira", level=2)
    await table.gm("gm restrain", character="Mira", threat=3)
    assert [each.level for each in (await table.character("Mira")).conditions] == [2]


async def test_typed_dice_say_that_they_answer_a_call(table):
    await table.gm("campaign rules", ruling="harm_track", value=0)
    await table.gm("gm call", character="Mira")
    assert "That answers the GM's call" in await table.ana("dice", pool="1d20")


async def test_combine_offers_all_of_a_characters_minors_when_there_are_too_many_for_a_menu(table):
    await mob(table.gm, count=14)
    await table.gm("gm condition add", character="all Cultist", name="Shaken, Winded")
    form = await table.gm.pick((await combine_form(table))[-1], "Cultist 2: Shaken")
    await table.gm.fill(form, who=list(choices(form, "who").values()), into="Broken")
    assert await held(table, "Cultist 2") == ["Broken"]


async def test_a_typed_roll_that_ends_a_chase_posts_its_card_again_and_is_undone_in_one_sentence(table):
    await table.gm("gm chase", character="Mira", length=2)
    table.simulation.dice.load(6, 6)
    assert "win" in (await table.ana("roll", approach="force", action="chase")).public
    assert (await table.gm("undo", character="Mira")).text.startswith("Undone: Mira · Chase with Force")


async def test_undo_of_answered_stress_names_it_once_for_each(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=2)
    await table.ana.press(card, "All Fog")
    assert (await table.gm("undo")).text.splitlines()[0] == "Undone: Mira takes 2 Stress and Tobin takes 2 Stress"
