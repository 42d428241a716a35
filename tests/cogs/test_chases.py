"""Chases, from Flight or from the GM's command to their end."""

import pytest

from tests.evening import new, settled
from tests.simulated import remember, told

MESSY, GOOD, PERFECT = (4,), (6,), (6, 6)


def posted(table):
    return len(table.shown_to(table.gm).public.messages)


async def run(player, card, faces=MESSY):
    player.server.simulation.dice.load(*faces, *[1] * 9)
    return await player.press(card, "Roll Finesse")


async def typed(player, faces=MESSY, **options):
    player.server.simulation.dice.load(*faces, *[1] * 9)
    return await player("roll", approach="finesse", action="chase", **options)


async def flees(table, player, name):
    """Give the GM's card for a Flight."""
    return (await player.press(await table.gm("gm panic", character=name), "Flight"))[-1]


def tracks(card):
    return [line.rpartition(" ")[2] for line in card.text.splitlines() if "○" in line or "●" in line]


async def test_flight_starts_a_chase_that_is_won_after_a_restart_and_opened_again(table):
    flight = await flees(table, table.ana, "Mira")
    assert flight.labels == ["Chase", "No Chase"]
    card = new(await table.gm.press(flight, "Chase"))
    assert (len(card.messages), flight.labels, tracks(card)) == (1, [], ["0/4", "0/4"])
    await run(table.ana, card)
    assert ("Finesse · 3d1t" in card, "Flight" in card, tracks(card)) == (True, True, ["1/4", "1/4"])
    await table.simulation.restart()
    await run(table.ana, card, PERFECT)
    assert "Mira wins the Chase." in card
    assert (card.text.count("3d1t"), card.labels, tracks(card)) == (1, [], ["4/4", "1/4"])
    await table.gm("undo", character="Mira")
    await settled(table)
    assert (tracks(card), "the Chase is on" in card, "Perfect" in card) == (["1/4", "1/4"], True, False)
    assert "Roll Finesse" in card.labels


async def test_a_chase_costs_one_command_and_one_card_until_it_ends(table):
    players = [table.ana, table.ben, table.person("Cal"), table.person("Dee")]
    for player, name in zip(players[2:], ("Sable", "Wren"), strict=True):
        await player("character create", name=name)
    before, card = posted(table), await table.gm("gm chase", character="party", against="the cultists")
    assert (len(card.messages), sorted(card.pinged)) == (1, sorted(player.id for player in players))
    for player in players:
        await run(player, card)
    for label in ("+1 runners", "+1 runners", "-1 opposition"):
        await table.gm.press(card, label)
    await run(table.ana, card)
    await table.gm.press(card, "Next round")
    assert (posted(table) - before, tracks(card)) == (1, ["7/10", "4/10"])
    assert "Chase: runners" not in card


async def test_no_chase_drops_flights_threat(table):
    flight = await flees(table, table.ana, "Mira")
    assert (await table.ana.press(flight, "No Chase")).refuses("Only a GM")
    await table.gm.press(flight, "No Chase")
    assert ("Flight is over" in flight, flight.labels) == (True, [])
    assert "Flight" not in await typed(table.ana)


async def test_other_rolls_leave_flights_threat_for_the_chase(table):
    card = new(await table.gm.press(await flees(table, table.ana, "Mira"), "Chase"))
    assert "Flight" not in await table.ana("roll", approach="finesse")
    await run(table.ana, card)
    assert "Flight" in card


async def test_undo_offers_flights_chase_again_and_redo_starts_it(table):
    flight = await flees(table, table.ana, "Mira")
    card = new(await table.gm.press(flight, "Chase"))
    await settled(table)
    assert flight.is_removed
    undone = await table.gm("undo")
    await settled(table)
    assert (undone[-1].labels[:2], card.labels, "taken back" in card) == (["Chase", "No Chase"], [], True)
    await table.gm.press(undone, "Redo")
    await settled(table)
    assert ("No Chase" in (await table.gm("pending")).labels, tracks(card)) == (False, ["0/4", "0/4"])


@pytest.mark.parametrize(("options", "length"), [({}, 6), ({"length": 4}, 4)])
async def test_flight_joins_this_channels_chase(table, options, length):
    first = await table.gm("gm chase", character="Tobin", **options)
    card = new(await table.gm.press(await flees(table, table.ana, "Mira"), "Chase"))
    await settled(table)
    assert ("Mira and Tobin" in card, tracks(card), first.labels) == (True, [f"0/{length}"] * 2, [])


async def test_a_runner_who_chooses_flight_stays_in_their_chase(table):
    await table.gm("gm chase", character="Mira")
    flight = await flees(table, table.ana, "Mira")
    card = new(await table.gm.press(flight, "Chase"))
    await run(table.ana, card)
    assert (flight.labels, tracks(card), "3d1t" in card) == ([], ["1/4", "1/4"], True)


async def test_a_second_flight_is_offered_its_own_chase_and_does_not_stack(table):
    await table.gm.press(new(await table.gm.press(await flees(table, table.ana, "Mira"), "Chase")), "End it")
    card = new(await table.gm.press(await flees(table, table.ana, "Mira"), "Chase"))
    await run(table.ana, card)
    assert "3d1t" in card


async def test_an_npcs_flight_starts_a_chase_from_the_gms_list(table):
    await table.gm("gm npc", name="Guide")
    await table.gm.press(await table.gm("gm panic", character="Guide"), "Flight")
    card = (await table.gm.press(await table.gm("pending"), "Chase")).public
    await run(table.gm, card)
    assert (tracks(card), "1d1t" in card) == (["1/4", "1/4"], True)


async def test_naming_a_runner_again_posts_the_card_and_changes_nothing(table):
    await table.gm.press(await table.gm("gm chase", character="Mira"), "+1 runners")
    again = await table.gm("gm chase", character="Mira")
    assert (len(again.messages), tracks(again)) == (1, ["1/4", "0/4"])
    assert "The GM moves the Chase" in await table.gm("undo")


async def test_a_roll_counts_typed_called_or_from_another_channel(table):
    card = await table.gm("gm chase", character="Mira", length=12, threat=2)
    first = await typed(table.ana)
    await settled(table)
    assert (first.is_private, "3d2t" in first, table.shown_to(table.ben).text.count("3d2t")) == (True, True, 1)
    call = await table.gm("gm call", character="Mira", approach="finesse", action="chase", threat=1)
    table.simulation.dice.load(4, *[1] * 9)
    await table.ana.press(call, "Roll")
    assert "3d3t" in call
    await typed(table.ana.in_channel(table.guild.create_text_channel("aside")))
    await settled(table)
    assert tracks(card) == ["3/12", "3/12"]


async def test_a_frozen_runner_botches_a_called_chase_roll(table):
    card = await table.gm("gm chase", character="Mira")
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Freeze")
    await table.ana.press(await table.gm("gm call", character="Mira", approach="finesse", action="chase"), "Roll")
    await settled(table)
    assert tracks(card) == ["0/4", "2/4"]


async def test_other_rolls_and_other_people_tick_nothing(table):
    card = await table.gm("gm chase", character="Mira")
    assert "runners" not in await typed(table.ben)
    await table.ana("roll", approach="finesse")
    assert (await run(table.ben, card)).refuses("No character of yours has a place in this Chase")
    for label in ("+1 runners", "Next round", "End it"):
        assert told(await table.ana.press(card, label)).refuses("Only a GM")
    await settled(table)
    assert tracks(card) == ["0/4", "0/4"]


async def test_runners_take_turns_until_all_have_rolled_or_the_gm_moves_on(table):
    card = await table.gm("gm chase", character="party", length=12)
    assert (await table.gm.press(card, "Next round")).refuses("already due")
    await run(table.ana, card)
    assert "Due to roll: Tobin." in card
    assert (await run(table.ana, card)).refuses("It waits for Tobin")
    assert (await typed(table.ana)).refuses("It waits for Tobin")
    await run(table.ben, card)
    assert "Due to roll: Mira and Tobin." in card
    await run(table.ana, card)
    await table.gm.press(card, "Next round")
    await run(table.ana, card)
    assert tracks(card) == ["4/12", "4/12"]


async def test_a_round_does_not_wait_for_someone_who_is_away(table):
    card = await table.gm("gm chase", character="party")
    await table.ben.press(await table.ben("sheet"), "Away")
    await run(table.ana, card)
    await run(table.ana, card)
    assert tracks(card) == ["2/6", "2/6"]


async def test_a_gm_picks_whom_to_roll_for(table):
    await table.gm("gm npc", name="Guide")
    card = await table.gm("gm chase", character="Mira, Guide")
    asked = await run(table.gm, card)
    assert asked.is_private
    await table.gm.pick(asked, "Guide")
    await settled(table)
    assert (tracks(card), "Due to roll: Mira." in card) == (["1/6", "1/6"], True)


async def test_a_runner_cannot_roll_in_private(table):
    await table.gm("gm chase", character="Mira")
    assert (await typed(table.ana, private=True)).refuses("must be public")
    assert table.simulation.dice.thrown == 0


@pytest.mark.parametrize(("label", "words"), [("Runners win", "Mira wins"), ("Opposition", "Mira loses")])
async def test_the_gm_is_asked_to_decide_a_dead_heat(table, label, words):
    card = await table.gm("gm chase", character="Mira", length=2)
    await run(table.ana, card)
    tie = new(await run(table.ana, card))
    assert (tie.pinged, "both tracks are full" in tie) == ([table.gm.id], True)
    assert (await typed(table.ana)).refuses("for the GM to decide")
    await table.gm.press(tie, label)
    await settled(table)
    assert (words in tie, tie.labels, card.labels) == (True, [], [])


async def test_the_gm_can_end_it_and_an_old_button_then_says_so(table):
    card = await table.gm("gm chase", character="Mira")
    assert told(await table.gm.press(card, "-1 runners")).refuses("as it is")
    old = remember(card, "Roll Force")
    await table.gm.press(card, "End it")
    assert "no winner" in card
    assert "That Chase is over" in await table.ana.press_as_it_was(old)
    assert (card.labels, table.simulation.dice.thrown) == ([], 0)


async def test_the_card_warns_of_a_restrained_runner(table):
    card = await table.gm("gm chase", character="Mira")
    await table.gm("gm restrain", character="Mira")
    await settled(table)
    assert "Mira is Restrained" in card


async def test_one_chase_to_a_channel_and_to_a_character_and_none_for_the_hidden(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    assert (await table.gm("gm chase", character="Spy")).refuses("cannot join a Chase")
    seen = await table.gm("gm chase", character="Mira, Spy")
    assert (seen[0].is_private, "Spy" in seen.public.everything, tracks(seen.public)) == (True, False, ["0/4"] * 2)
    assert (await table.gm("gm chase", character="Tobin", length=8)).refuses("has a Chase already")
    aside = table.gm.in_channel(table.guild.create_text_channel("aside"))
    assert (await aside("gm chase", character="Mira")).refuses("another channel's Chase")
    assert tracks(await aside("gm chase", character="Tobin")) == ["0/4", "0/4"]


async def test_the_scenes_end_closes_it_and_says_how_it_stood(table):
    card = await table.gm("gm chase", character="Mira")
    await run(table.ana, card, GOOD)
    assert "runners 2/4, opposition 0/4" in await table.gm("gm scene end")
    await settled(table)
    assert card.labels == []
    await table.gm("undo")
    await settled(table)
    assert "the Chase is on" in card


async def test_another_scenes_end_leaves_the_chase_of_someone_who_is_away(table):
    aside = table.gm.in_channel(table.guild.create_text_channel("aside"))
    await aside("gm scene start", name="Roofs", character="Tobin")
    card = await aside("gm chase", character="Tobin")
    await table.ben.press(await table.ben("sheet"), "Away")
    assert "Chase" not in await table.gm("gm scene end")
    await settled(table)
    assert "the Chase is on" in card


async def test_a_runner_who_retires_leaves_and_undo_puts_them_back(table):
    card = await table.gm("gm chase", character="party")
    assert "No longer in the Chase" in await table.ana("character retire")
    await settled(table)
    assert "Mira" not in card
    await table.ana("undo")
    await settled(table)
    assert "Mira and Tobin" in card


async def delete(player, name):
    asked = await player("character delete", character=name)
    await player.press(asked, asked.labels[0])
    await settled(player.server)


async def test_deleting_runners_takes_their_rolls_off_the_card_and_the_last_ends_it(table):
    card = await table.gm("gm chase", character="party")
    await run(table.ana, card)
    await delete(table.ana, "Mira")
    assert ("Mira" in card, tracks(card), "Due to roll: Tobin." in card) == (False, ["1/6", "1/6"], True)
    await delete(table.ben, "Tobin")
    assert ("no winner" in card, card.labels) == (True, [])


async def test_a_deleted_runners_roll_is_named_as_that_when_it_blocks_an_undo(table):
    card = await table.gm("gm chase", character="party")
    await table.gm.press(card, "+1 runners")
    await run(table.ana, card)
    await delete(table.ana, "Mira")
    blocked = await table.gm("undo")
    assert blocked.refuses("after it: “A Chase roll by a runner who has since been deleted”")
    undone = (await table.gm.press(blocked, "Undo both")).public
    await settled(table)
    assert "A Chase roll by a runner who has since been deleted" in undone
    assert (tracks(card), "Mira" in undone) == (["0/6", "0/6"], False)


async def test_undoing_a_deleted_runners_roll_tells_the_table(table):
    card = await table.gm("gm chase", character="party")
    await typed(table.gm, character="Mira")
    await delete(table.ana, "Mira")
    undone = await table.gm("undo")
    assert "Undone: A Chase roll by a runner who has since been deleted" in undone.public
    assert "Redone: A Chase roll" in (await table.gm.press(undone, "Redo")).public
    await settled(table)
    assert tracks(card) == ["1/6", "1/6"]


async def test_a_deleted_runners_joining_is_named_as_that_too(table):
    await table.gm("gm chase", character="Tobin")
    await table.person("Gil", table.gm_role)("gm chase", character="Mira")
    await delete(table.ana, "Mira")
    assert (await table.gm("undo")).refuses("“A change to the Chase for a runner who has since been deleted”")


@pytest.mark.parametrize("name", [None, "Docks"])
@pytest.mark.parametrize("chased", [True, False])
async def test_a_scenes_end_that_told_only_of_a_deleted_character_is_undone_as_that(table, name, chased):
    if name:
        await table.gm("gm scene start", name=name)
    if chased:
        await table.gm.press(await table.gm("gm chase", character="Tobin"), "End it")
    await table.gm("gm harm", character="Tobin", type="physical", amount=5)
    await table.gm("gm condition add", character="Mira", name="Winded")
    await table.gm("gm scene end")
    await delete(table.ana, "Mira")
    undone = await table.gm("undo")
    assert ("Undone: A change of scene" in undone.public, "Mira" in undone) == (True, False)


async def test_undo_does_not_open_a_chase_whose_runner_was_deleted(table):
    await table.gm.press(await table.gm("gm chase", character="Mira"), "End it")
    await delete(table.ana, "Mira")
    assert (await table.gm("undo")).refuses("no runner left")


async def test_undo_neither_removes_nor_hides_a_runner(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    await table.gm("gm reveal", character="Spy")
    await table.person("Gil", table.gm_role)("gm chase", character="Mira, Spy")
    assert (await table.ana("undo")).refuses("Mira would be in a Chase")
    assert (await table.gm("undo")).refuses("Spy would be in a Chase")


async def test_undo_does_not_make_two_chases_in_a_channel(table):
    await table.gm.press(await table.gm("gm chase", character="Mira"), "End it")
    await table.person("Gil", table.gm_role)("gm chase", character="Tobin")
    assert (await table.gm("undo")).refuses("another Chase has taken its place")


async def test_what_the_gm_typed_shows_letter_for_letter_and_pings_nobody(table):
    words = f"*x* @everyone <@{table.ben.id}>"
    card = await table.gm("gm chase", character="Mira", against=words, note=words)
    assert card.text.count(words) == 2
    await table.gm.press(card, "End it")
    assert (card.text.count(words), words in card.raw, card.pinged) == (2, False, [])


async def test_the_screen_starts_a_chase_with_one_form(table):
    form = await table.gm.press(await table.gm("gm screen"), "Chase")
    card = (await table.gm.fill(form, who="party", against="hounds", length="8", threat="1")).public
    assert (tracks(card), "hounds" in card, "+1t" in card) == (["0/8", "0/8"], True, True)


async def test_the_card_of_a_chase_that_is_over_warns_of_nobody(table):
    await table.gm("gm restrain", character="Mira")
    card = await table.gm("gm chase", character="party")
    assert "Mira is Restrained" in card
    await table.gm("gm scene end")
    await table.env.advance_time(3)
    assert "Restrained" not in card


async def test_the_card_of_a_chase_that_is_over_follows_its_runners_names(table):
    card = await table.gm("gm chase", character="party")
    await table.gm("gm scene end")
    await table.env.advance_time(3)
    await table.ana("character edit", name="Vesna")
    await table.env.advance_time(3)
    assert "Tobin and Vesna ○" in card
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete for good")
    await table.env.advance_time(3)
    assert "Tobin" not in card


@pytest.mark.parametrize("level", [2, 3])
async def test_a_held_runner_is_refused_and_the_round_goes_on_without_them(table, level):
    card = await table.gm("gm chase", character="party", length=20)
    await table.gm("gm restrain", character="Tobin", level=level)
    assert (await table.ben("roll", approach="force", action="chase")).refuses("held too tightly to run")
    assert told(await table.ben.press(card, "Roll Force")).refuses("held too tightly to run")
    assert ("Tobin is Restrained, and cannot run" in card, "Due to roll: Mira." in card) == (True, True)
    for _ in range(2):
        assert "Chase with Force" in await table.ana("roll", approach="force", action="chase")
    assert "Chase with Force" in await table.gm("roll", character="Tobin", approach="force", action="chase")
