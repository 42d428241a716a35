"""Gathered cards, their copies, and what each event costs a table of four."""

import sqlite3
from contextlib import closing

import pytest

from tests.evening import mob, new, nudge, settled, volley
from tests.sheets import parse_marks
from tests.simulated import controls_of, remember

NAMES = ("Mira", "Tobin", "Sable", "Wren")
MESSY = (4, 1, 1, 1)


@pytest.fixture
async def four(table):
    """The table, with two more players."""
    table.players = [table.ana, table.ben, table.person("Cal"), table.person("Dee")]
    for player, name in zip(table.players[2:], NAMES[2:], strict=True):
        await player("character create", name=name)
    return table


def cost(seen):
    """The public messages, the private ones and the pings."""
    return len(seen.public.messages), len(seen.messages) - len(seen.public.messages), len(seen.pinged)


def posted(table):
    return len(table.shown_to(table.person("Onlooker")).public.messages)


async def marks(table, name):
    return (await table.character(name)).marks


async def clash(table, player=None):
    table.simulation.dice.load(*MESSY)
    return await (player or table.ana)("roll", approach="force", action="clash")


async def test_resistible_harm_on_the_party_costs_one_card(four):
    before, card = posted(four), await volley(four)
    assert (cost(card), set(card.pinged)) == ((1, 0, 4), {player.id for player in four.players})
    assert "crossbows" in card
    four.simulation.dice.load(*MESSY)
    await four.ana.press(card, "Resist: Finesse")
    assert ("Messy" in card, "Tobin has yet to answer" in card) == (True, True)
    for player in four.players[1:]:
        await player.press(card, "Take it")
    assert (posted(four) - before, card.labels, card.text.count("Fatigue 0 → 2")) == (1, [], 3)


async def test_two_stress_on_the_party_costs_one_card_and_four_presses(four):
    before, card = posted(four), await four.gm("gm harm", character="party", type="stress", amount=2)
    assert cost(card) == (1, 0, 4)
    for player, label in zip(four.players, ["All Fatigue", "All Fog"] * 2, strict=True):
        await player.press(card, label)
    assert (posted(four) - before, card.labels) == (1, [])
    assert [await marks(four, name) for name in NAMES] == [parse_marks("F2"), parse_marks("G2")] * 2


async def test_harm_to_four_npcs_costs_one_public_message_one_private_and_no_ping(four):
    await four.gm("gm npc", name="Cultist", count=4)
    seen = await four.gm("gm harm", character="Cultist 1, Cultist 2, Cultist 3, Cultist 4", type="mental", amount=6)
    assert cost(seen) == (1, 1, 0)
    assert all(f"Cultist {number}" in seen[1] for number in range(1, 5))


async def test_downtime_costs_one_command_and_one_card(four):
    await four.gm("gm harm", character="party", type="physical", amount=4)
    before, card = posted(four), await four.gm("gm downtime")
    assert cost(card) == (1, 0, 4)
    assert ("2 actions left" in card, "Could Rest (1 action): Fatigue 4 →" in card) == (True, True)
    for player in four.players * 2:
        await player.press(card, "Rest")
    assert (posted(four) - before, card.labels, "Downtime is over" in card) == (1, [], True)


async def test_the_gms_pending_costs_one_private_card(four):
    for name in NAMES:
        await four.gm("gm panic", character=name)
    listed = await four.gm("pending")
    assert cost(listed) == (0, 1, 0)
    assert all(name in listed for name in NAMES)


async def test_a_list_for_several_names_keeps_to_them(four):
    await four.gm("gm panic", character="party")
    four.simulation.dice.load(*MESSY * 2)
    for player in (four.ben, four.players[2]):
        await player("roll", approach="force", action="clash")
    listed = await four.gm("pending", character="Mira, Tobin")
    other = await four.gm("pending", character="Sable, Wren")
    await four.simulation.restart()
    for label, left in (("Nudge", 3), ("Fight", 3), ("Dismiss", 2)):
        await four.gm.press(listed, label)
        assert (f"Waiting: {left}" in listed, "Sable" in listed, "Wren" in listed) == (True, False, False)
    await four.gm.press(other, "Dismiss")
    assert ("Waiting: 2" in other, "Mira" in other, "Tobin" in other) == (True, False, False)


async def test_a_list_for_several_names_is_shown_when_nothing_can_be_saved(four):
    await four.gm("gm panic", character="party")
    await four.simulation.game.tend(lambda db: db.execute("PRAGMA query_only = ON"))
    listed = await four.gm("pending", character="Mira, Tobin")
    assert ("Waiting: 2" in listed, "Sable" in listed) == (True, False)
    await four.simulation.restart()
    await four.gm.press(listed, "Dismiss")
    assert "Tobin" in listed


async def test_a_press_is_for_the_pressers_own_character_and_only_once(four):
    card = await volley(four, "Mira, Tobin")
    assert (await four.players[2].press(card, "Take it")).refuses("No character of yours")
    await four.ben.press(card, "Take it")
    assert (await four.ben.press(card, "Take it")).refuses("No character of yours")
    assert (await marks(four, "Mira"), await marks(four, "Tobin")) == (parse_marks(""), parse_marks("F2"))


async def test_someone_with_several_characters_is_pinged_once_and_picks(table):
    await table.ana("character create", name="Wren")
    card = await volley(table)
    assert sorted(card.pinged) == sorted([table.ana.id, table.ben.id])
    picker = await table.ana.press(card, "Take it")
    assert (picker.is_private, picker.labels) == (True, [["Mira", "Wren"]])
    assert not new(await table.ana.pick(picker, "Wren")).messages
    await settled(table)
    assert ("Wren takes" in card, "Mira has yet to answer" in card, picker.labels) == (True, True, [])
    await table.ana.press(card, "Take it")
    assert await marks(table, "Mira") == parse_marks("F2")


async def test_a_gm_picks_before_answering_for_an_absent_player(table):
    card = await volley(table)
    await table.ana.press(card, "Take it")
    picker = await table.gm.press(card, "Take it")
    assert (picker.labels, await marks(table, "Tobin")) == ([["Tobin"]], parse_marks(""))
    await table.gm.pick(picker, "Tobin")
    await settled(table)
    assert (card.labels, "Tobin takes" in card) == ([], True)


@pytest.mark.parametrize(
    ("command", "options"),
    [("gm call", {"approach": "force"}), ("gm panic", {}), ("gm harm", {"type": "stress", "amount": 2})],
)
async def test_a_hidden_npc_is_never_on_a_gathered_card(table, command, options):
    await table.gm("gm npc", name="Shade", hidden=True)
    seen = await table.gm(command, character="party, Shade", **options)
    assert ("Shade" in seen, len(seen.public.messages)) == (True, 1)
    assert cost(seen)[1] <= 2
    listed = next(seen[at] for at in range(len(seen.messages)) if "Waiting: 1" in seen[at])
    await table.gm.press(listed, listed.labels[0])
    await settled(table)
    assert "Shade" not in table.shown_to(table.ana).everything


async def test_a_card_too_long_for_one_message_has_private_pages_and_its_picker_has_pages_too(table):
    names = [f"{'Very ' * 7}long {number:02}" for number in range(60)]
    for name in names:
        await table.ana("character create", name=name)
    card = await volley(table)
    pages = [card]
    while "More" in pages[-1].labels:
        pages.append(await table.ben.press(pages[-1], "More"))
    assert len(pages) > 1
    assert all(page.is_private for page in pages[1:])
    assert all(any(name in page for page in pages) for name in names)

    picker = await table.ana.press(card, "Take it")
    for _ in range(2):
        await table.ana.press(picker, "More choices")
    assert "More choices" not in picker.labels
    answered = await table.ana.pick(picker, names[-1])
    assert (await marks(table, names[-1]), "Fatigue 0 → 2" in answered.public) == (parse_marks("F2"), True)


async def test_undo_opens_a_card_again_for_that_player_alone_and_redo_closes_it(table):
    card = await volley(table)
    await table.ana.press(card, "Take it")
    await table.ben.press(card, "Take it")
    undone = await table.ana("undo")
    card = undone.public[-1]
    await settled(table)
    assert ("Mira has yet to answer" in card, "Tobin takes" in card, "Take it" in card.labels) == (True, True, True)
    await table.ana.press(undone, "Redo")
    await settled(table)
    assert (card.labels, "Mira takes" in card) == ([], True)


async def test_a_call_follows_a_roll_made_by_command_and_goes_when_it_is_undone(table):
    card = await table.gm("gm call", character="party", approach="force")
    await table.ana("roll", approach="force")
    await settled(table)
    assert ("Mira has yet to roll" in card, "Tobin has yet to roll" in card) == (False, True)
    await table.ana("undo")
    await table.gm("undo")
    await settled(table)
    assert card.is_removed


async def test_stress_can_be_split_and_all_places_what_is_left(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=3)
    await table.ana.press(card, "Fog")
    assert "Mira has 2 Stress to place" in card
    await table.ana.press(card, "All Fatigue")
    assert (await marks(table, "Mira"), "Fog 0 → 1" in card, "Fatigue 0 → 2" in card) == (
        parse_marks("F2 G1"),
        True,
        True,
    )


async def test_a_button_that_is_there_for_someone_else_says_why_it_is_not_for_you(table):
    card = await table.gm("gm harm", character="party", type="stress", amount=2)
    for box in ("fatigue", "fog"):
        await table.gm("gm mark", character="Tobin", box=box, amount=4)
    await settled(table)
    assert (await table.ana.press(card, "Drop it")).refuses("Mira still has room")
    await table.ben.press(card, "Drop it")
    assert "Drop it" not in card.labels


async def test_a_question_that_an_answer_raises_is_a_new_card_with_a_new_ping(table):
    await table.gm("gm mark", character="Mira", box="fog", amount=4)
    card = await table.gm("gm harm", character="party", type="mental", resistible=True)
    raised = new(await table.ana.press(card, "Take it"))
    assert (raised.labels, raised.pinged) == (["Fight", "Flight", "Freeze"], [table.ana.id])


async def test_an_open_card_follows_a_change_of_name_and_a_closed_one_stays_as_told(table):
    card = await table.gm("gm panic", character="Mira")
    flight = new(await table.ana.press(card, "Flight"))
    await table.ana("character edit", name="Miranda")
    await settled(table)
    assert (card.text, "Miranda runs" in flight) == ("Panic strikes. Mira flees.", True)


async def test_downtime_follows_a_typed_rest_and_offers_to_recover(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=5)
    card = await table.gm("gm downtime", actions=4)
    assert "Recover from Exhausted (1 action)" in card
    await table.ana("rest")
    await settled(table)
    assert "3 actions left" in card
    assert (await table.ben.press(card, "Recover from Exhausted")).is_private
    await table.ana.press(card, "Recover from Exhausted")
    assert "Recover from Exhausted" not in card.labels
    await table.gm("gm downtime", actions=0)
    await settled(table)
    assert card.labels == []


@pytest.mark.parametrize("typed", [False, True])
async def test_a_rest_offers_the_gm_to_clear_the_exhausted_condition(table, typed):
    await table.gm("gm condition add", character="Mira", name="Exhausted")
    await table.gm("gm harm", character="Mira", type="physical")
    card = (await table.gm("gm downtime"))[-1]
    offer = await table.ana("rest") if typed else await table.ana.press(card, "Rest")
    assert (await table.ana.press(offer, "Treated: Exhausted")).is_private
    await table.gm.press(offer, "Treated: Exhausted")
    await settled(table)
    assert not (await table.character("Mira")).conditions
    assert not any(label.startswith("Treated") for label in card.labels + offer.labels)


async def test_a_turn_pings_its_player_unless_they_started_it_and_they_can_pass_it_on(table):
    await table.gm("gm scene end")
    own = await table.ana("turn start")
    assert cost(own) == (1, 0, 0)
    assert new(await table.ben.pick(own, "Mira · has acted")).is_private
    passed = new(await table.ana.pick(own, "Tobin"))
    assert (cost(passed), passed.pinged, own.labels) == ((1, 0, 1), [table.ben.id], [])
    assert (await table.gm("turn start", character="Mira")).pinged == [table.ana.id]
    await settled(table)
    assert passed.is_removed


async def test_a_turns_menu_has_pages(table):
    for name in ("Cultist", "Rat", "Wolf"):
        await table.gm("gm npc", name=name, count=10)
    turn = await table.ana("turn start")
    picker = await table.ana.press(turn, "More choices")
    assert picker.is_private
    started = await table.ana.pick(picker, "Wolf 10")
    await settled(table)
    assert ("Wolf 10's turn" in started.public, turn.is_removed) == (True, True)


async def test_a_turn_and_the_board_open_the_pressers_own_controller(table):
    await table.gm("gm board")
    for card in (table.shown_to(table.ana).public[-1], await table.ana("turn start")):
        assert (await table.ben.press(card, "Sheet")).refuses("Tobin")
        assert (await table.gm.press(card, "GM screen")).refuses("GM screen")
        assert not (await table.ana.press(card, "GM screen")).labels


async def test_bleeding_offers_the_gm_harm_and_treated(table):
    await table.gm("gm condition add", character="Mira", name="Bleeding")
    turn = await table.ana("turn start")
    assert (await table.ana.press(turn, "Harm: Bleeding")).is_private
    assert (await table.ana.press(turn, "Treated")).is_private
    await table.gm.fill(await table.gm.press(turn, "Harm: Bleeding"), amount="2")
    await table.gm.press(turn, "Treated")
    await settled(table)
    assert (await marks(table, "Mira"), "Bleeding" in turn.everything, "Fatigue 2" in turn) == (
        parse_marks("F2"),
        False,
        True,
    )


async def test_the_gms_list_gives_each_items_age_and_card_and_answers_dismisses_and_nudges(table):
    first = await table.gm("gm panic", character="Mira")
    second = await volley(table, "Tobin")
    listed = await table.gm("pending")
    assert listed.raw.count(":R>") == 2
    assert all(f"/{table.channel.id}/{card.messages[0].id})" in listed.raw for card in (first, second))
    asked = first.text
    again = (await table.gm.press(listed, "Nudge")).public
    assert (again.text, again.pinged, again.is_private) == (asked, [table.ana.id], False)
    await table.gm.pick(listed, listed.labels[3][1])
    await table.gm.press(listed, "Dismiss")
    await table.gm.press(listed, "Flight")
    await settled(table)
    assert (first.labels, again.labels, second.is_removed) == ([], [], True)
    assert ("Mira flees" in again, await marks(table, "Tobin")) == (True, parse_marks(""))


async def test_the_gms_list_has_pages(table):
    await table.gm("gm npc", name="Rat", count=10)
    await table.gm("gm panic", character="party, " + ", ".join(f"Rat {number}" for number in range(1, 11)))
    listed = await table.gm("pending")
    await table.gm.press(listed, "Next")
    assert ("12." in listed, "Next" in listed.labels) == (True, False)
    await table.gm.press(listed, "Previous")
    assert "12." not in listed


async def test_a_gm_who_is_away_is_pinged_at_the_last_answer_and_once_until_they_act_again(four):
    card = await volley(four)
    assert new(await four.ana.press(card, "Take it")).pinged == []
    await four.env.advance_time(601)
    for player in four.players[1:3]:
        assert new(await player.press(card, "Take it")).pinged == []
    assert new(await four.players[3].press(card, "Take it")).pinged == [four.gm.id]
    assert (await clash(four)).pinged == []
    await four.gm("gm heal", character="Mira", box="all")
    await four.env.advance_time(601)
    assert (await clash(four)).pinged == [four.gm.id]


async def test_a_gm_is_not_pinged_by_their_own_action_even_for_their_own_character(table):
    await table.gm("character create", name="Wren")
    assert table.gm.id not in (await table.gm("gm panic", character="party")).pinged
    assert table.gm.id not in (await table.gm("gm harm", character="Mira", type="physical", amount=6)).pinged
    assert (await clash(table, table.gm)).pinged == []


async def test_a_clashs_harm_is_changed_and_applied_on_its_own_card(table):
    await table.gm("gm npc", name="Cultist")
    card, before = await clash(table), posted(table)
    assert (await table.ana.press(card, "Apply")).is_private
    cultist = await table.character("Cultist")
    form = await table.gm.press(card, "Change")
    await table.gm.fill(form, takes_type="mental", takes_amount="2", deals_amount="3", target=str(cultist.id))
    assert "2 Mental harm to Mira and 3 Physical harm to Cultist" in card
    apply = remember(card, "Apply")
    await table.gm.press(card, "Apply")
    assert (await table.gm.press_as_it_was(apply)).messages[-1].content.startswith("That harm was already applied")
    assert (await marks(table, "Mira"), await marks(table, "Cultist")) == (parse_marks("G2"), parse_marks("F3"))
    assert (posted(table), card.labels) == (before, [])
    await table.gm("undo")
    await settled(table)
    assert "Apply (GM)" in card.labels


async def test_apply_asks_for_the_target_in_pages(table):
    for name in ("Cultist", "Rat", "Wolf"):
        await table.gm("gm npc", name=name, count=10)
    card = await clash(table)
    picker = await table.gm.press(card, "Apply")
    await table.gm.press(picker, "More choices")
    await table.gm.pick(picker, "Wolf 10")
    await settled(table)
    assert ("Wolf 10 takes" in card, card.labels, picker.labels) == (True, [], [])


async def test_harm_dealt_to_a_hidden_npc_is_told_to_the_gm_alone(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    card = await clash(table)
    done = await table.gm.pick(await table.gm.press(card, "Apply"), "Shade · hidden")
    await settled(table)
    assert ("Shade takes" in done, "Shade" in table.shown_to(table.ana).everything) == (True, False)


async def test_an_offer_lapses_with_the_scene(table):
    card = await clash(table)
    apply = remember(card, "Apply")
    assert "harm" in await table.gm("gm scene end")
    await settled(table)
    assert ("scene ends before any harm" in card, card.labels) == (True, [])
    assert "was dropped when the scene ended, so nothing changed" in await table.gm.press_as_it_was(apply)
    assert "Nothing is waiting" in await table.gm("pending")


async def test_the_sheet_shows_the_whole_track_and_redraws_after_its_own_buttons(table):
    sheet = await table.ana("sheet")
    assert all(words in sheet for words in ("○", "Maimed", "next: Fatigue", "Force 2d0t"))
    await table.ana.fill(await table.ana.press(sheet, "Harm"), amount="4")
    assert ("●●●●" in sheet, "next: Exhausted" in sheet) == (True, True)
    await table.gm("gm heal", character="Mira", box="all")
    await table.ana.press(sheet, "Refresh")
    assert "●" not in sheet
    assert (await table.ana.press(sheet, "Roll")).result.modal["title"] == "Roll: Mira"
    private = await table.ana("sheet", private=True)
    assert (await table.ana.press(private, "Roll")).result.modal["title"] == "Private roll: Mira"


def choice(form, label):
    [who] = (row["component"] for row in form.result.modal["components"] if row["component"]["custom_id"] == "who")
    return next(option["value"] for option in who["options"] if option["label"].startswith(label))


async def use(table, screen, label, who, **values):
    form = await table.gm.press(screen, label)
    return new(await table.gm.fill(form, who=choice(form, who), **values))


async def test_each_button_of_the_screen_is_one_press_and_at_most_one_form(table):
    screen = await table.gm("gm screen")
    used = len(controls_of(screen.messages[0]))
    assert "Fatigue 0 → 2" in (await use(table, screen, "Harm", "The party", amount="2")).public
    assert "Fatigue 2" in screen
    assert "Fatigue 2 → 1" in await use(table, screen, "Heal", "Mira", box="fatigue", amount="1")
    assert "Winded" in await use(table, screen, "Condition", "Mira", name="Winded")
    for change in ("worsen", "ease"):
        before = (await table.character("Mira")).conditions
        assert (await use(table, screen, "Change a condition", "Mira: ", do=change)).public.messages
        assert (await table.character("Mira")).conditions != before
    await use(table, screen, "Change a condition", "Mira: ", do="remove")
    assert not (await table.character("Mira")).conditions
    assert "Break free" in (await use(table, screen, "Restrain", "Tobin")).labels
    assert (await use(table, screen, "Call", "Mira", approach="force")).pinged == [table.ana.id]
    assert (await use(table, screen, "Turn", "Tobin")).pinged == [table.ben.id]
    assert "Waiting: 2" in await table.gm.press(screen, "Waiting (2)")
    assert "scene" in new(await table.gm.press(screen, "End scene")).public
    assert "Downtime is open" in new(await table.gm.press(screen, "Downtime")).public
    assert "Redo" in new(await table.gm.press(screen, "Undo")).labels
    assert len(controls_of(screen.messages[0])) == used


async def test_the_screen_shows_a_wounds_words_and_progress(table):
    asked = (await table.gm("gm mark", character="Mira", box="wounded"))[-1]
    await table.gm.fill(await table.gm.press(asked, "Describe"), note="a split shin", approach="finesse")
    screen = await table.gm("gm screen")
    assert ("a split shin" in screen, "0/" in screen) == (True, True)


async def test_the_screen_puts_a_picker_first_past_25_choices(table):
    for name in ("Cultist", "Rat", "Wolf"):
        await table.gm("gm npc", name=name, count=10)
    picker = await table.gm.press(await table.gm("gm screen"), "Harm")
    await table.gm.press(picker, "More choices")
    form = await table.gm.pick(picker, "Wolf 10")
    await table.gm.fill(form, who=choice(form, "Wolf 10"))
    assert await marks(table, "Wolf 10") == parse_marks("F1")


async def test_a_deleted_characters_name_is_gone_from_the_database_and_the_live_cards(table, simulation):
    card = await volley(table)
    await table.ana.press(card, "Take it")
    own, others = await clash(table), await clash(table, table.ben)
    await table.gm.pick(await table.gm.press(others, "Apply"), "Mira")
    turn = await table.ana("turn start")
    await table.ana.pick(turn, "Tobin")
    downtime = (await table.gm("gm downtime"))[-1]
    await table.ana.press(downtime, "Rest")
    await table.ana.press(await table.ana("character delete", character="Mira"), "Delete")
    await settled(table)
    with closing(sqlite3.connect(simulation.path)) as db:
        assert [line for line in db.iterdump() if "Mira" in line] == []
    assert turn.is_removed
    assert [each for each in (card, own, others, downtime) if "Mira" in each.everything] == []


async def test_a_second_picker_cannot_answer_twice(table):
    await table.ana("character create", name="Wren")
    card = await volley(table)
    first, second = await table.ana.press(card, "Take it"), await table.ana.press(card, "Take it")
    await table.ana.pick(first, "Wren")
    assert "no longer needed" in await table.ana.pick(second, "Wren")
    assert await marks(table, "Wren") == parse_marks("F2")


async def test_a_gm_describes_each_wound_from_one_card(table):
    await table.gm("gm mark", character="party", box="exhausted")
    await table.gm("gm mark", character="party", box="fatigue", amount=4)
    await table.ana("character create", name="Wren")
    await table.ana("harm", character="Wren", type="physical", amount=5)
    card = (await table.ana("harm", character="Mira, Wren", type="physical")).public[-1]
    assert card.pinged == [table.gm.id]
    assert (await table.ana.press(card, "Describe")).is_private
    form = await table.gm.pick(await table.gm.press(card, "Describe"), "Wren")
    await table.gm.fill(form, note="a split shin", approach="finesse")
    await table.gm.fill(
        await table.gm.pick(await table.gm.press(card, "Describe"), "Mira"), note="a cut", approach="force"
    )
    await settled(table)
    assert ("a split shin" in card, "a cut" in card, card.labels) == (True, True, [])


async def test_a_gm_rolls_once_for_a_calls_npcs_and_their_offers_share_a_private_list(table):
    await table.gm("gm npc", name="Rat", count=3)
    card = await table.gm("gm call", character="Mira, Rat 1, Rat 2, Rat 3", approach="force", action="clash")
    table.simulation.dice.load(*[4] * 12)
    assert (cost(new(await table.gm.press(card, "Roll"))), card.text.count("has yet to roll")) == ((0, 0, 0), 1)
    listed = await table.gm("pending", character="all Rat")
    await table.gm.press(listed, "Dismiss")
    assert "Waiting: 2" in listed
    picker = await table.gm.press(listed, "Apply")
    assert "Mira takes" in (await table.gm.pick(picker, "Mira")).public


async def test_a_gm_who_picks_for_a_player_has_the_offer_on_the_rolls_own_card(table):
    card = await table.gm("gm call", character="party", approach="force", action="clash")
    table.simulation.dice.load(*MESSY)
    rolled = new(await table.gm.pick(await table.gm.press(card, "Roll"), "Mira"))
    assert (cost(rolled), "Apply (GM)" in rolled.labels) == ((1, 0, 0), True)


async def test_a_private_rolls_offer_stays_private_to_its_end(table):
    table.simulation.dice.load(*MESSY)
    before, card = posted(table), await table.ana("roll", approach="force", action="clash", private=True)
    listed = await table.gm("pending")
    assert (card.is_private, "Nudge" in listed.labels) == (True, False)
    await table.gm.fill(await table.gm.press(listed, "Change"), deals_amount="0")
    await table.gm.press(listed, "Dismiss")
    assert (posted(table), "Nothing is waiting" in listed) == (before, True)


async def test_a_retired_character_leaves_the_card_and_their_offer_waits_for_nobody(table):
    card, rolled = await volley(table), await clash(table)
    await table.ana("character retire", character="Mira")
    await settled(table)
    assert "Mira" not in card
    assert (await table.gm.fill(await table.gm.press(rolled, "Change"), deals_amount="0")).messages
    await table.gm.press(rolled, "Apply")
    assert await marks(table, "Mira") == parse_marks("")


async def test_a_gms_list_for_some_characters_keeps_to_them(table):
    await table.gm("gm npc", name="Rat")
    await table.gm("gm panic", character="Mira, Tobin, Rat")
    listed = await table.gm("pending", character="Mira")
    await table.gm.press(listed, "Dismiss")
    assert "Nothing is waiting" in listed


@pytest.mark.parametrize("steps", [["undo"], ["undo", "undo"], ["undo", "Redo"]])
async def test_a_deleted_characters_name_is_gone_from_lines_and_offers_that_were_undone(table, simulation, steps):
    await table.ana.press(await volley(table), "Take it")
    await clash(table)
    undone = None
    for step in steps:
        undone = await (table.gm.press(undone, step) if step == "Redo" else table.gm(step, character="Mira"))
        assert undone.public.messages
    await table.ana.press(await table.ana("character delete", character="Mira"), "Delete")
    with closing(sqlite3.connect(simulation.path)) as db:
        assert [line for line in db.iterdump() if "Mira" in line] == []


async def test_a_player_with_many_questions_gets_one_private_list_without_the_gms_buttons(table):
    for _ in range(4):
        await volley(table, "Mira")
    listed = await table.ana("pending")
    assert (cost(listed), {"Dismiss", "Nudge"} & set(map(str, listed.labels))) == ((0, 1, 0), set())
    await table.ana.press(listed, "Take it")
    assert "Waiting: 3" in listed


async def test_a_revealed_npcs_question_can_be_nudged_and_answered(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm panic", character="Shade")
    await table.gm("gm reveal", character="Shade")
    card = (await table.gm.press(await table.gm("pending"), "Nudge")).public
    assert (await table.ana.press(card, "Flight")).is_private
    await table.gm.press(card, "Flight")
    assert "Shade flees" in card


async def test_a_question_follows_its_character_to_a_new_player(table):
    await table.gm("gm npc", name="Rat")
    await table.gm("gm panic", character="Rat")
    await table.gm("gm assign", character="Rat", player=table.ben.actor)
    assert "Rat" in await table.ben("pending")
    card = await nudge(table.gm)
    await table.ben.press(card, "Flight")
    assert "Rat flees" in card


async def test_a_gathered_cards_dice_are_not_in_small_print(table):
    card = await volley(table)
    table.simulation.dice.load(*MESSY)
    await table.ana.press(card, "Resist: Finesse")
    assert ("Messy" in card, "-#" in card.raw) == (True, False)


@pytest.mark.parametrize("who", ["Mira", "party"])
async def test_a_closed_resist_card_keeps_its_note(table, who):
    card = await volley(table, who)
    for player in (table.ana, table.ben) if who == "party" else (table.ana,):
        await player.press(card, "Take it")
    assert (card.labels, card.text.count("crossbows")) == ([], 1)


async def test_a_closed_card_says_what_was_described_or_rolled(table):
    asked = (await table.ana("harm", type="physical", amount=6)).public[-1]
    await table.gm.fill(await table.gm.press(asked, "Describe"), note="a split shin", approach="finesse")
    assert "Wound (a split shin)" in asked
    call = await table.gm("gm call", character="Tobin", approach="force")
    table.simulation.dice.load(*MESSY)
    await table.ben.press(call, "Roll")
    assert ("Tobin · Force" in call, "Messy" in call) == (True, True)


async def test_a_closed_fight_card_leaves_the_roll_to_its_own_card(table):
    fight = new(await table.ana.press(await table.gm("gm panic", character="Mira"), "Fight"))
    table.simulation.dice.load(*MESSY)
    rolled = new(await table.ana.press(fight, fight.labels[0]))
    await settled(table)
    assert (fight.is_removed, "Messy" in rolled) == (True, True)


async def test_downtimes_summary_leaves_the_actions_to_the_card(table):
    await table.gm("gm condition add", character="Tobin", name="Bleeding")
    seen = await table.gm("gm downtime")
    assert ("Bleeding" in seen[0], "Downtime actions left" in seen) == (True, False)
    assert "Tobin · 2 actions left" in seen[-1]


@pytest.mark.parametrize("command", ["gm scene end", "gm downtime"])
async def test_a_retired_rollers_offer_lapses_with_the_scene(table, command):
    card = await clash(table)
    await table.ana("character retire", character="Mira")
    await table.gm(command, character="Tobin")
    await settled(table)
    assert "Apply (GM)" in card.labels
    await table.gm(command)
    await settled(table)
    assert ("scene ends before any harm" in card, card.labels) == (True, [])
    await table.gm("undo")
    await settled(table)
    assert "Apply (GM)" in card.labels


async def delete(table, name):
    await table.gm.press(await table.gm("character delete", character=name), "Delete")
    await settled(table)


async def clear_away(table):
    await table.gm.fill(await table.gm.press(await table.gm("gm screen"), "Clear away"), which="all")
    await settled(table)


@pytest.mark.parametrize("who", ["all Rat", "Rat 2", "Mira, all Rat"])
async def test_a_calls_rolls_and_its_note_stay_when_the_extras_are_cleared_away(table, who):
    await mob(table.gm, 4, name="Rat")
    card = await table.gm("gm call", character=who, approach="force", note="the swarm")
    await table.gm.press(card, "Roll")
    if "Mira" in who:
        await table.ana.press(card, "Roll")
    rolled = card.text
    await clear_away(table)
    assert (card.text, "Rat 2" in card, "the swarm" in card, card.labels) == (rolled, True, True, [])


async def test_an_extra_who_is_cleared_away_before_rolling_is_no_longer_waited_for(table):
    await mob(table.gm, 2, name="Rat")
    card = await table.gm("gm call", character="all Rat", approach="force")
    await table.gm("roll", character="Rat 1", approach="force")
    await clear_away(table)
    assert ("Rat 1 · Force" in card, "Rat 2" in card, card.labels) == (True, False, [])
    card = (await table.gm("undo")).public[-1]
    assert ("Rat 2 has yet to roll" in card, card.labels) == (True, ["Roll"])


async def test_a_call_keeps_the_rolls_of_all_but_the_deleted(table):
    card = await table.gm("gm call", character="party", approach="force")
    for player in (table.ana, table.ben):
        await player.press(card, "Roll")
    await delete(table, "Mira")
    assert ("Mira" in card, "Tobin · Force" in card) == (False, True)
    await delete(table, "Tobin")
    assert card.is_removed


async def test_a_deleted_characters_offers_say_so_and_their_turn_can_be_passed_on(table):
    turn, waiting = await table.ana("turn start"), await clash(table)
    table.simulation.dice.load(*MESSY)
    applied = await table.ana("roll", approach="force", target="Tobin")
    await table.gm.press(applied, "Apply")
    apply = remember(waiting, "Apply")
    await delete(table, "Mira")
    await table.gm.pick(turn, "Tobin")
    await settled(table)
    assert turn.is_removed
    for card in (waiting, applied):
        assert ("deleted" in card, "taken back" in card, "Mira" in card) == (True, False, False)
    assert "Tobin takes 1 Physical harm" in applied
    assert "has been deleted, so nothing changed" in await table.gm.press_as_it_was(apply)


@pytest.mark.parametrize("route", ["change", "reset"])
async def test_a_hidden_npcs_reminder_reaches_the_gm_with_a_reply_that_has_no_summary(table, route):
    await table.gm("campaign rules", ruling="harm", value=3)
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm condition add", character="Shade", name="Winded", remind_after=1)
    await table.gm("turn start", character="Shade")
    form = await table.gm.press(await clash(table), "Change")
    await table.ana("turn start")
    reply = await (
        table.gm.fill(form, takes_amount="2") if route == "change" else table.gm("campaign rules", reset=True)
    )
    assert ("Shade" in reply, "Keep" in reply.labels, "Shade" in reply.public) == (True, True, False)


async def test_a_hidden_npc_who_is_made_a_target_through_change_is_asked_about_privately(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    card, shade = await clash(table), await table.character("Shade")
    form = await table.gm.press(card, "Change")
    await table.gm.fill(form, deals_type="mental", deals_amount="5", target=str(shade.id))
    reply = await table.gm.press(card, "Apply")
    assert ("Freeze" in reply.labels, "Shade" in reply.public) == (True, False)
