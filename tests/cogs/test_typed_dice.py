"""/dice with a note, a character, a side or in private."""

import pytest


@pytest.mark.parametrize(
    ("typed", "faces", "shown"),
    [
        ("4d6kh3", [1, 4, 4, 2], ["Total 10", "Dice 4, 4, 2 (dropped 1)"]),
        ("3d6!", [6, 2, 3, 6, 1], ["Total 18", "Dice 6+6+1, 2, 3"]),
        ("4dF", [1, 2, 3, 3], ["Total 1", "Dice -1, 0, 1, 1"]),
        ("d66", [3, 5], ["Total 35"]),
        ("1d20+5 stealth", [9], ["Total 14", "“stealth”"]),
        ("3d2", [1, 2, 2], ["Total 5", "The pool is written 3d2t."]),
        ("3d2t # the trap", [6, 1, 1, 1, 1], ["Good", "“the trap”"]),
    ],
)
async def test_the_card_shows_how_the_dice_fell(table, typed, faces, shown):
    table.simulation.dice.load(*faces)
    rolled = (await table.ana("dice", pool=typed)).public
    assert [words for words in shown if words not in rolled] == []


@pytest.mark.parametrize(("typed", "part"), [("4d6r1", '"r1"'), ("5d10>7", '">7"'), ("3d2t" * 1500, "at most")])
async def test_what_is_not_understood_is_refused_and_never_taken_for_a_note(table, typed, part):
    assert (await table.ana("dice", pool=typed)).refuses(part)


async def test_with_the_track_on_a_roll_is_a_characters_only_if_it_names_one(table):
    await table.gm("gm condition add", character="Mira", name="Winded")
    assert "Winded" not in await table.ana("dice", pool="d20")
    assert "Winded" in await table.ana("dice", pool="d20", character="Mira")
    assert (await table.ana("dice", pool="d20", side="mental")).refuses("Name a character")
    assert (await table.ben("dice", pool="d20", character="Mira")).refuses("another player's")


@pytest.mark.parametrize("private", [False, True])
async def test_roll_again_keeps_the_character_the_side_the_note_and_the_privacy(table, private):
    await table.gm("gm condition add", character="Mira", name="Winded, Shaken")
    table.simulation.dice.load(7, 7)
    first = await table.ana("dice", pool="d20+1", character="Mira", side="mental", note="nerve", private=private)
    again = (await table.ana.press(first, "Roll again"))[-1]
    assert again.messages[0].id != first.messages[0].id
    assert (again.text, again.is_private) == (first.text, private)


async def test_a_characters_roll_is_in_the_history_and_the_recap_unless_it_is_private(table):
    table.simulation.dice.load(9)
    await table.ana("dice", pool="d20+5 the wall", character="Mira")
    await table.ana("dice", pool="d20 the purse", character="Mira", private=True)
    history, recap = await table.ben("history", character="Mira"), await table.ben("recap")
    assert "Total 14" in history
    assert "the wall: 14 for Mira" in recap
    assert "purse" not in history.text + recap.text


@pytest.mark.parametrize("typed", ["2d8+4", "3d2", "4d6", "3d2t"])
async def test_the_table_sees_what_a_veiled_npcs_dice_came_to_and_not_the_dice(table, typed):
    await table.gm("gm npc", name="Ogre", veiled=True)
    rolled = await table.gm("dice", pool=typed, character="Ogre")
    await table.gm.press(rolled, "Roll again")
    seen = table.shown_to(table.ana).text + (await table.ana("history")).text
    assert "Dice " in rolled
    assert "Ogre · a roll" in seen
    assert [words for words in (typed, "Dice ") if words in seen] == []
