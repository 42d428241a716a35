"""A press does what its card showed, once."""

import pytest

from bot.ui import controls
from tests.evening import GOOD, MESSY, PERFECT, boxes, choices, clash, held, menu, mob, new
from tests.simulated import controls_of, remember, told

COUNTED, CHANGED = "already counted", "has changed since it was shown"


async def twice(person, seen, label):
    """Tap a button again before its card has been redrawn, and give the second reply."""
    as_drawn = remember(seen, label)
    await person.press_as_it_was(as_drawn)
    once = await person.server.characters()
    second = told(await person.press_as_it_was(as_drawn))
    assert await person.server.characters() == once
    assert second.is_private
    return second


async def test_two_taps_on_rest_spend_one_action_and_the_redrawn_button_spends_the_next(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=4)
    card = await table.gm("gm downtime")
    assert COUNTED in await twice(table.ana, card, "Rest")
    assert (await table.character("Mira")).actions == 1
    await table.ana.press(card, "Rest")
    assert (await table.character("Mira")).actions == 0


async def test_two_taps_on_a_shared_card_answer_one_question(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=2)
    await twice(table.ana, card, "Fatigue")
    assert len((await table.character("Mira")).questions) == 1


async def test_two_people_who_press_one_drawing_for_their_own_characters_both_count(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=1)
    as_drawn = remember(card, "Fatigue")
    for person in (table.ana, table.ben):
        await person.press_as_it_was(as_drawn)
    assert not any(each.questions for each in (await table.characters()).values())


async def test_another_button_of_a_drawing_that_was_answered_changes_nothing(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=2)
    fog = remember(card, "Fog")
    await table.ana.press(card, "Fatigue")
    assert told(await table.ana.press_as_it_was(fog)).refuses(CHANGED)


async def test_two_taps_on_a_chases_roll_roll_once_even_for_a_lone_runner(table):
    card = await table.gm("gm chase", character="Mira", length=12)
    table.simulation.dice.load(*GOOD)
    assert COUNTED in await twice(table.ana, card, "Roll Finesse")
    assert (await table.gm("history")).text.count("Good") == 1


async def test_two_taps_on_the_screens_downtime_open_it_once(table):
    assert COUNTED in await twice(table.gm, await table.gm("gm screen"), "Downtime")


async def test_two_taps_on_the_screens_undo_go_back_one_step(table):
    for _ in range(2):
        await table.gm("gm harm", character="Mira", type="physical", amount=1)
    await twice(table.gm, await table.gm("gm screen"), "Undo")
    assert (await table.character("Mira")).marks


async def test_a_second_tap_on_apply_does_not_give_what_was_left_over_to_the_next_extra(cult):
    await twice(cult.gm, await clash(cult.ana, PERFECT), "Apply")
    assert await boxes(cult) == {"Cultist 1": 0, "Cultist 2": 2, "Cultist 3": 0}


async def test_apply_does_not_give_harm_that_was_changed_after_it_was_drawn(cult):
    roll = await clash(cult.ana, MESSY)
    as_drawn = remember(roll, "Apply")
    await cult.gm("gm harm", character="Cultist 2", type="physical", amount=2)
    await cult.gm.press_as_it_was(as_drawn)
    assert (await boxes(cult))["Cultist 1"] == 0


async def test_a_press_that_was_undone_does_not_count_again_when_it_is_replayed(table):
    as_drawn = remember(await table.gm("clock add", name="Alarm", size=4), "+1")
    await table.gm.press_as_it_was(as_drawn)
    await table.gm("undo")
    assert told(await table.gm.press_as_it_was(as_drawn)).refuses(COUNTED)


async def test_a_clocks_button_ticks_once_for_each_time_that_it_is_drawn(table):
    card = await table.gm("clock add", name="Alarm", size=4)
    await twice(table.gm, card, "+1")
    assert "2/4" in new(await table.gm.press(card, "+1"))


async def test_tighten_on_an_old_card_does_not_restrain_someone_who_broke_free(table):
    card = await table.gm("gm restrain", character="Mira")
    await table.ana("breakfree", impact=9)
    assert told(await table.gm.press(card, "Tighten")).refuses(CHANGED)
    assert await held(table, "Mira") == []


async def test_an_old_button_for_a_condition_does_not_act_on_the_one_that_followed_it(table):
    await table.gm("gm condition add", character="Mira", name="Bleeding")
    button = remember(await table.ana("turn start"), "Harm: Bleeding")
    await table.gm("gm condition remove", character="Mira", name="Bleeding")
    await table.gm("gm condition add", character="Mira", name="Shaken")
    pressed = await table.gm.press_as_it_was(button)
    assert pressed.result.modal is None
    assert told(pressed).is_private


async def test_a_form_that_is_sent_twice_counts_once(table):
    form = await table.ana.press(await table.ana("sheet"), "Harm")
    await table.ana.fill(form, type="physical", amount="1")
    once = await table.characters()
    form.result._interaction.modal_consumed = False
    assert told(await table.ana.fill(form, type="physical", amount="1")).refuses(COUNTED)
    assert await table.characters() == once


async def test_each_opening_of_a_form_has_its_own_id_so_that_a_phone_does_not_refill_it(table):
    screen = await table.gm("gm screen")
    first, second = [(await table.gm.press(screen, "Harm")).result.modal["custom_id"] for _ in range(2)]
    assert first != second
    assert controls.parse(first) == controls.parse(second)


async def test_a_menu_is_reset_when_its_pick_is_refused(table):
    card = await table.ana("turn start")
    assert told(await table.ben.pick(card, "Mira · has acted")).is_private
    assert card.messages[0]._message.edited_timestamp


async def test_roll_again_keeps_the_note_and_counts_once_for_each_card(table):
    table.simulation.dice.load(*GOOD, *GOOD, *GOOD)
    first = await table.ana("roll", approach="finesse", note="pick the lock")
    second = told(await table.ana.press(first, "Roll again"))
    assert "pick the lock" in second
    assert told(await table.ana.press(first, "Roll again")).refuses("newer roll")
    assert "pick the lock" in told(await table.ana.press(second, "Roll again"))


async def test_a_button_that_an_earlier_release_posted_is_safe_from_a_double_tap(table):
    card = await table.gm("clock add", name="Alarm", size=4)
    for control in controls_of(card.messages[0]):
        control["custom_id"] = controls.unstamped(control["custom_id"])
    assert COUNTED in await twice(table.gm, card, "+1")


@pytest.mark.parametrize("label", ["Start scene", "Roll", "Change"])
async def test_a_forms_menu_reaches_everyone_past_25(table, label):
    for name in ("Cultist", "Zealot"):
        await mob(table.gm, 15, name=name)
    presser = table.ana if label == "Roll" else table.gm
    card = await {"Start scene": lambda: table.gm("gm screen"), "Roll": lambda: table.ana("sheet")}.get(
        label, lambda: clash(table.ana, MESSY)
    )()
    picker = told(await presser.press(card, label))
    last = await presser.press(picker, "More")
    [zealot] = [each for each in menu(last) if each.startswith("Zealot 15")]
    form = await presser.pick(last, zealot)
    assert zealot in choices(form, "who" if label == "Start scene" else "target")


async def test_a_screen_drawn_before_downtime_does_not_open_it_again(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=4)
    screen = await table.gm("gm screen")
    await table.ana.press(await table.gm("gm downtime"), "Rest")
    await table.gm.press(screen, "Downtime")
    assert (await table.character("Mira")).actions == 1


async def test_a_screen_drawn_before_downtime_does_not_close_it(table):
    screen = await table.gm.find(await table.gm("gm screen"), "End scene")
    await table.gm("gm downtime")
    await table.gm.press(screen, "End scene")
    assert (await table.character("Mira")).actions == 2


async def test_two_taps_on_nudge_ping_once(table):
    await table.gm("gm panic", character="Mira")
    nudge = remember(await table.gm("pending"), "Nudge")
    assert told(await table.gm.press_as_it_was(nudge)).pinged
    assert not told(await table.gm.press_as_it_was(nudge)).pinged


async def test_a_picker_that_has_gone_stale_is_not_left_to_be_refused_for_ever(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=3)
    picker = told(await table.gm.press(card, "Fog"))
    await table.ana.press(card, "Fatigue")
    await table.gm.pick(picker, "Mira")
    assert not picker.labels or "has changed" not in told(await table.gm.pick(picker, "Mira"))
