"""A turn is played from its card, which goes once the turn has passed."""

import pytest

from tests.evening import GOOD, MESSY, choices, menu, mob, new, settled
from tests.simulated import remember


def picked(form):
    fields = (row["component"] for row in form.result.modal["components"])
    return {one["custom_id"]: each["label"] for one in fields for each in one.get("options", ()) if each.get("default")}


async def pass_to(person, turn, name):
    return new(await person.pick(turn, next(each for each in menu(turn) if name in each)))


async def channel(table):
    await settled(table)
    return table.shown_to(table.ana).public


def linger(table, card):
    """Put a removed card back, as a phone that has not caught up still shows it."""
    stored = card.messages[0]._message
    table.env.backend.messages[table.channel.id][stored.id] = stored


@pytest.fixture
async def turn(cult):
    return await cult.gm("turn start", character="Mira")


async def test_a_clash_is_one_press_and_one_form(cult, turn):
    cult.simulation.dice.load(*GOOD)
    form = await cult.ana.press(turn, "Clash")
    as_offered = {field: choices(form, field)[label] for field, label in picked(form).items()}
    roll = new(await cult.ana.fill(form, **as_offered))
    assert "Mira · Clash with Finesse · 3d0t" in roll.public
    await cult.gm.press(roll, "Apply")
    assert (await cult.character("Cultist 1")).down


async def test_the_last_foe_and_approach_are_picked_already_until_that_foe_is_down(cult, turn):
    cult.simulation.dice.load(*MESSY)
    foe = str((await cult.character("Cultist 3")).id)
    await cult.ana.fill(await cult.ana.press(turn, "Clash"), target=foe, approach="force")
    again = picked(await cult.ana.press(turn, "Clash"))
    assert (again["target"], again["approach"]) == ("Cultist 3", "Force 2d0t")
    await cult.gm("gm harm", character="Cultist 3", type="physical", amount=2)
    assert picked(await cult.ana.press(turn, "Clash"))["target"] == "Cultist 1"


async def test_roll_is_any_other_roll(cult, turn):
    rolled = new(await cult.ana.fill(await cult.ana.press(turn, "Roll"), approach="guile"))
    assert "Mira · Guile · 1d0t" in rolled.public


@pytest.mark.parametrize("label", ["Clash", "Roll"])
async def test_only_its_player_or_a_gm_plays_a_turn(cult, turn, label):
    assert (await cult.ben.press(turn, label)).refuses("Mira")
    assert "Mira" in (await cult.gm.press(turn, label)).result.modal["title"]


async def test_a_turn_can_have_a_second_roll(cult, turn):
    for _ in range(2):
        await cult.ana.fill(await cult.ana.press(turn, "Clash"))
    assert (await channel(cult)).text.count("Mira · Clash") == 2


async def test_a_form_that_is_sent_after_the_turn_has_passed_rolls_nothing(cult, turn):
    form = await cult.ana.press(turn, "Clash")
    await cult.gm("turn start", character="Tobin")
    await settled(cult)
    linger(cult, turn)
    assert "That turn is over" in await cult.ana.fill(form)
    assert cult.simulation.dice.thrown == 0


async def test_a_clash_whose_foe_fell_while_the_form_was_open_strikes_nobody_else(cult, turn):
    form = await cult.ana.press(turn, "Clash")
    await cult.gm("gm harm", character="Cultist 1", type="physical", amount=2)
    cult.simulation.dice.load(*GOOD)
    reply = await cult.ana.fill(form, target=choices(form, "target")["Cultist 1"])
    assert "Cultist 2" not in new(reply)


async def test_on_a_foes_turn_the_gm_attacks_with_one_of_the_group(cult):
    turn = await cult.gm("turn start", character="Cultist 1")
    assert (await cult.ana.press(turn, "Attack")).refuses("GM")
    form = await cult.gm.press(turn, "Attack")
    assert not [each for each in choices(form, "target") if "Cultist" in each]
    cult.simulation.dice.load(*GOOD)
    who, target = choices(form, "who")["Cultist 2"], choices(form, "target")["Tobin"]
    roll = new(await cult.gm.fill(form, who=who, target=target))
    await cult.gm.press(roll, "Apply")
    assert ("Cultist 2 · Clash" in roll, "Tobin takes 2 Physical harm" in roll) == (True, True)


async def test_a_foes_sheet_shows_each_reader_what_they_may_see(table):
    await table.gm("gm npc", name="Ghoul", force=3, veiled=True, notes="fears fire")
    turn = await table.gm("turn start", character="Ghoul")
    for_gm, for_ana = [await each.press(turn, "Ghoul's sheet") for each in (table.gm, table.ana)]
    assert (for_gm.is_private, "fears fire" in for_gm, "3d0t" in for_gm) == (True, True, True)
    assert ("fears fire" in for_ana, "3d0t" in for_ana) == (False, False)


async def test_a_passed_turns_card_goes_and_what_was_done_in_it_stays(cult, turn):
    await cult.ana.fill(await cult.ana.press(turn, "Clash"))
    await pass_to(cult.ana, turn, "Tobin")
    left = await channel(cult)
    assert ("Mira's turn" in left, "Mira · Clash" in left, "Tobin's turn" in left) == (False, True, True)


async def test_undo_brings_a_passed_turns_card_back_and_it_plays(cult, turn):
    await pass_to(cult.gm, turn, "Tobin")
    await settled(cult)
    await cult.gm("undo")
    left = await channel(cult)
    assert (left.labels.count("Clash"), "Tobin's turn." in left) == (1, False)
    assert "Mira · Clash" in new(await cult.ana.fill(await cult.ana.press(left, "Clash")))


async def test_a_late_press_on_a_turn_that_has_passed_says_so(cult, turn):
    late = remember(turn, "Clash")
    await pass_to(cult.ana, turn, "Tobin")
    linger(cult, turn)
    assert "That turn is over" in await cult.ana.press_as_it_was(late)


async def test_the_screen_and_a_chase_have_ten_buttons_at_most_and_a_menu_for_the_rest(table):
    await mob(table.gm)
    for card in (await table.gm("gm screen"), await table.gm("gm chase", character="Mira")):
        kinds = [each["type"] for row in card.messages[0].components for each in row["components"]]
        assert kinds.count(2) <= 10 < len(card.labels)


async def test_a_hidden_npc_is_not_the_foe_who_is_picked_already(cult, turn):
    await cult.gm("gm npc", name="Assassin", hidden=True)
    assert picked(await cult.gm.press(turn, "Clash"))["target"] == "Cultist 1"
