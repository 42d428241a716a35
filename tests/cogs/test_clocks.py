"""Clocks, and the GM Action of a Freeze, which may tick one."""

import json

import pytest

from tests.evening import choices, copy_of, menu, new, on_screen, readable, settled


async def freezes(table, player, name):
    """Give the GM's card for a Freeze."""
    return (await player.press(await table.gm("gm panic", character=name), "Freeze"))[-1]


async def is_frozen(table, name):
    return any(question.ask == "freeze" for question in (await table.character(name)).questions)


def open_clocks(table, card):
    return table.gm.press(card, "Tick or start" if card.has("Back") or card.has("Characters") else "Clock")


async def tick_from(table, card, clock):
    form = await open_clocks(table, card)
    options = form.result.modal["components"][0]["component"]["options"]
    return await table.gm.fill(form, clock=next(each["value"] for each in options if clock in each["label"]))


async def test_a_clock_is_started_ticked_filled_and_removed(table):
    started = await table.gm("clock add", name="Alarm", size=4)
    assert ("Alarm: 0/4" in started.public, started.labels) == (True, ["+1 (GM)", "-1 (GM)"])
    assert (await table.gm.press(started, "-1")).refuses("as it is")
    await table.simulation.restart()
    assert "0 → 1/4" in await table.gm.press(started, "+1")
    full = await table.gm("clock tick", name="alarm", amount=9)
    assert ("The clock Alarm is full" in full.public, "1 → 4/4" in full) == (True, True)
    assert "4 → 2/4" in await table.gm("clock tick", name="Alarm", amount=-2)
    assert "Alarm is gone, at 2/4" in await table.gm("clock remove", name="Alarm")
    assert new(await table.gm.press(started, "+1")).refuses("That clock is gone")


async def test_a_campaigns_clock_is_the_gms_and_a_characters_is_their_players_too(table):
    alarm, boat = await table.gm("clock add", name="Alarm", size=4), await table.ana("clock add", name="Boat", size=6)
    assert (await table.ana.press(alarm, "+1")).refuses("Only a GM")
    assert (await table.ben.press(boat, "+1")).refuses("another player's character")
    assert (await table.ben("clock remove", name="Boat", character="Mira")).refuses("another player's character")
    assert "0 → 1/6" in await table.ana.press(boat, "+1")
    assert "1 → 2/6" in await table.gm("clock tick", name="Boat", character="Mira")
    assert (await table.gm("clock tick", name="Boat")).refuses("give the character option")
    assert (await table.ana("clock add", name="Plot", size=4, hidden=True)).refuses("Only a GM")


async def test_the_exact_name_of_a_campaigns_clock_never_ticks_another(table):
    await table.gm("clock add", name="Alarm", size=4)
    await table.ana("clock add", name="Alarm bell", size=4)
    assert (await table.ana("clock tick", name="Alarm")).refuses("Only a GM")
    assert (await table.gm("clock tick", name="Alarm", character="Mira")).refuses("Leave the character option out")
    assert (await table.character("Mira")).clocks[0].ticks == 0


async def test_clocks_show_on_the_board_the_screen_the_sheet_and_in_the_history(table):
    await table.gm("gm board")
    await table.gm("clock add", name="Alarm", size=4)
    await table.ana("clock add", name="Boat", size=2)
    await table.gm("clock tick", name="Alarm")
    await table.ana("clock tick", name="Boat")
    await settled(table)
    shown = table.shown_to(table.ben)
    board = next(each for each in map(shown.__getitem__, range(len(shown.messages))) if "Campaign: Main" in each)
    for seen in (board, await table.gm("gm screen"), await table.ben("party")):
        assert ("Alarm ●○○○ 1/4" in seen, "Boat ●○ 1/2" in seen) == (True, True)
    assert "Boat ●○ 1/2" in await table.ana("sheet")
    history = await table.ben("history")
    assert ("The clock Alarm moves" in history, "Mira's clock Boat moves" in history) == (True, True)


async def test_rest_and_scenes_leave_clocks_alone(table):
    await table.ana("clock add", name="Boat", size=4)
    await table.ana("clock tick", name="Boat")
    await table.gm("gm scene end")
    await table.ana("harm", type="physical")
    await table.ana.press(await table.gm("gm downtime"), "Rest")
    assert [clock.ticks for clock in (await table.character("Mira")).clocks] == [1]


@pytest.mark.parametrize("whose", [{}, {"character": "Mira"}])
async def test_undo_and_redo_move_a_clock_one_step(table, whose):
    await table.gm("clock add", name="Alarm", size=4, **whose)
    await table.gm("clock tick", name="Alarm", amount=2, **whose)
    await table.gm("clock remove", name="Alarm", **whose)
    await table.gm("undo")
    assert "2/4" in await table.ana("party")
    undone = await table.gm("undo")
    assert ("Alarm" in undone.public, "0/4" in await table.ana("party")) == (True, True)
    await table.gm.press(undone, "Redo")
    assert "2/4" in await table.ana("party")


async def test_undo_does_not_make_two_clocks_of_one_name(table):
    await table.gm("clock add", name="Alarm", size=4)
    await table.gm("clock remove", name="Alarm")
    await table.person("Gil", table.gm_role)("clock add", name="alarm", size=6)
    assert (await table.gm("undo")).refuses("another clock has taken its place")


async def test_a_hidden_clock_is_the_gms_alone(table):
    async def what_a_player_gets():
        commands = ("party", "history", "recap")
        seen = [await table.ana(each) for each in commands] + [await table.ana("clock tick", name="Doom")]
        return [each.everything for each in seen], await table.ana.suggestions("clock tick", "name")

    before = await what_a_player_gets()
    started = await table.gm("clock add", name="Doom", size=2, hidden=True)
    replies = [started, await table.gm.press(started, "+1"), await table.gm("clock tick", name="Doom")]
    replies.append(undone := await table.gm("undo"))
    replies.append(await table.gm.press(undone, "Redo"))
    assert [(each.is_private, "Doom" in each) for each in replies] == [(True, True)] * 5
    assert await what_a_player_gets() == before
    assert "Doom ●● 2/2 · hidden" in await table.gm("gm screen")
    assert [each["value"] for each in await table.gm.suggestions("clock tick", "name")] == ["Doom"]
    assert (await table.gm("clock remove", name="Doom")).is_private


async def test_a_hidden_npcs_clock_is_hidden_with_them(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    started = await table.gm("clock add", name="Report", size=4, character="Spy")
    assert (started.is_private, (await table.gm.press(started, "+1")).is_private) == (True, True)
    assert "Report" not in (await table.ana("party")).text + (await table.ana("history")).text
    assert await table.ana.suggestions("clock tick", "name", character="Spy") == []


async def test_clocks_are_exported_and_import_the_same(table):
    await table.gm("clock add", name="Alarm", size=6, hidden=True)
    await table.gm("clock tick", name="Alarm", amount=2)
    await table.ana("clock add", name="Boat", size=4)
    exported = await table.gm("campaign export")
    file = await exported.json()
    assert file["clocks"] == [{"name": "Alarm", "size": 6, "ticks": 2, "hidden": True}]
    assert file["characters"][0]["clocks"] == [{"name": "Boat", "size": 4, "ticks": 0}]
    other = await table.simulation.add_server("Another")
    imported = await other.gm("campaign import", file=("well.json", await exported.file()))
    assert "Alarm" not in imported.public
    assert await (await other.gm("campaign export")).json() == file
    assert "0 → 1/4" in await other.gm("clock tick", name="Boat", character="Mira")


def campaign_with(clocks):
    return "clocks.json", json.dumps({"format": "harmtrack.campaign", "characters": [], "clocks": clocks}).encode()


@pytest.mark.parametrize(
    "clocks",
    [[{"name": "A", "size": 4, "ticks": 5}], [{"name": "A", "size": 1}], [{"name": "A", "size": 4}] * 2],
)
async def test_a_file_with_an_impossible_clock_is_refused(table, clocks):
    assert (await table.gm("campaign import", file=campaign_with(clocks))).refuses("clocks")


async def test_a_campaign_has_100_clocks_and_a_character_10(table):
    await table.gm("campaign import", file=campaign_with([{"name": f"{n:064}", "size": 24} for n in range(100)]))
    assert (await table.gm("clock add", name="More", size=4)).refuses("100 clocks")
    for number in range(10):
        await table.ana("clock add", name=f"{number:064}", size=24)
    assert (await table.ana("clock add", name="More", size=4)).refuses("10 clocks")
    assert len(await table.gm.suggestions("clock tick", "name")) == 25


async def with_clocks(table, count):
    clocks = [{"name": f"Clock {number:02}", "size": 4} for number in range(1, count + 1)]
    await table.gm("campaign import", file=campaign_with(clocks))


async def clock_button(table, where):
    if where == "screen":
        return await table.gm("gm screen")
    card = await freezes(table, table.ana, "Mira")
    return card if where == "card" else await table.gm("pending")


async def test_25_clocks_fit_the_form(table):
    await with_clocks(table, 25)
    assert "Clock 25: 0 → 1/4" in await tick_from(table, await table.gm("gm screen"), "Clock 25")


@pytest.mark.parametrize("where", ["screen", "card", "list"])
async def test_past_25_clocks_one_is_picked_first(table, where):
    await with_clocks(table, 25)
    await table.ana("clock add", name="Map", size=6)
    picker = (await open_clocks(table, await clock_button(table, where)))[-1]
    assert (picker.is_private, len(menu(picker))) == (True, 25)
    await table.simulation.restart()
    await table.gm.press(picker, "More choices")
    assert menu(picker) == ["Clock 25 · 0/4", "Mira: Map · 0/6"]
    form = await table.gm.pick(picker, "Mira: Map · 0/6")
    [clock] = choices(form, "clock").values()
    await table.gm.fill(form, clock=clock, amount="2")
    await settled(table)
    assert ("Map: 0 → 2/6" in table.shown_to(table.ben), await is_frozen(table, "Mira")) == (True, False)


@pytest.mark.parametrize("where", ["screen", "card"])
async def test_the_picker_also_starts_a_clock_and_says_when_one_is_gone(table, where):
    await with_clocks(table, 26)
    picker = (await open_clocks(table, await clock_button(table, where)))[-1]
    await table.gm("clock remove", name="Clock 01")
    assert (await table.gm.pick(picker, "Clock 01 · 0/4"))[-1].refuses("That clock is gone")
    await table.gm("clock add", name="Clock 01", size=4)
    picker = (await open_clocks(table, await clock_button(table, "screen" if where == "screen" else "list")))[-1]
    await table.gm.fill(await table.gm.pick(picker, "Start a new clock"), name="Doom", size="6")
    assert "Doom ○○○○○○ 0/6" in await table.ana("party")


async def test_a_clocks_name_shows_letter_for_letter_and_pings_nobody(table):
    name = f"*x* @everyone <@{table.ben.id}>"
    seen = [await player("clock add", name=name, size=4) for player in (table.gm, table.ana)]
    seen += [await table.ana(command) for command in ("party", "sheet", "history", "recap")]
    assert [(name in each, name in each.raw, each.pinged) for each in seen] == [(True, False, [])] * 6


async def test_the_screen_starts_a_clock_and_ticks_it(table):
    screen = await table.gm("gm screen")
    started = await table.gm.fill(await table.gm.press(screen, "Tick or start"), name="Doom", size="6", hidden="yes")
    assert (started.is_private, "Doom ○○○○○○ 0/6" in screen) == (True, True)
    assert ((await tick_from(table, screen, "Doom")).is_private, "1/6" in screen) == (True, True)
    assert "Pick a clock" in await table.gm.fill(await table.gm.press(screen, "Tick or start"))


async def test_a_freeze_offers_the_gm_alone_five_ways_on(table):
    card = await freezes(table, table.ana, "Mira")
    assert (card.labels, card.pinged) == (["Harm", "Condition", "Clock", "Roll", "Done"], [table.gm.id])
    for label in card.labels:
        assert (await table.ana.press(card, label)).refuses("Only a GM")


async def test_harm_ends_a_freeze_and_cannot_be_resisted(table):
    card = await freezes(table, table.ana, "Mira")
    form = await table.gm.press(card, "Harm")
    assert "resist" not in json.dumps(form.result.modal)
    await table.simulation.restart()
    await table.gm.fill(form, type="physical", amount="2", note="a *falling* beam")
    assert [words in card for words in ("Fatigue 0 → 2", "a *falling* beam", "Freeze is over")] == [True] * 3
    assert (card.labels, await is_frozen(table, "Mira")) == ([], False)
    await table.gm("undo")
    await settled(table)
    assert ("Harm" in card.labels, (await table.character("Mira")).marks) == (True, {})


async def test_a_condition_ends_a_freeze_but_a_refused_form_does_not(table):
    card = await freezes(table, table.ana, "Mira")
    assert "Pick a condition" in await table.gm.fill(await table.gm.press(card, "Condition"))
    assert await is_frozen(table, "Mira")
    await table.gm.fill(await table.gm.press(card, "Condition"), name="Winded")
    assert ("Winded" in card, await is_frozen(table, "Mira")) == (True, False)


async def test_a_form_that_outlives_its_freeze_does_nothing(table):
    card = await freezes(table, table.ana, "Mira")
    form = await table.gm.press(card, "Harm")
    await table.gm.press(card, "Done")
    await table.gm.fill(form, type="physical")
    assert (await table.character("Mira")).marks == {}


@pytest.mark.parametrize("whose", [{}, {"character": "Mira"}, {"character": "Tobin"}])
async def test_anyones_clock_ends_a_freeze_and_its_tick_is_told(table, whose):
    await table.gm("clock add", name="Alarm", size=4, **whose)
    card = await freezes(table, table.ana, "Mira")
    assert "Alarm: 0 → 1/4" in (await tick_from(table, card, "Alarm")).public
    assert (card.labels, await is_frozen(table, "Mira")) == ([], False)


async def test_a_freeze_that_ticks_a_hidden_clock_looks_like_done(table):
    await table.gm("clock add", name="Doom", size=4, hidden=True)
    card = await freezes(table, table.ana, "Mira")
    done = (await table.gm.press(card, "Done")).public.everything
    undone = (await table.gm("undo")).public.everything
    await settled(table)
    ticked = await tick_from(table, card, "Doom")
    assert (ticked.public.everything, "Doom: 0 → 1/4" in ticked) == (done, True)
    assert "Doom" not in await table.ana("history")
    assert "The clock Doom moves" in await table.gm("history")
    again = await table.gm("undo")
    assert (again.public.everything, "Doom" in again) == (undone, True)
    assert "Doom ○○○○" in await table.gm("gm screen")


async def test_a_gm_acts_for_each_of_several_who_froze_together(table):
    await table.gm("gm npc", name="Thug", count=2)
    await table.gm("gm panic", character="npcs")
    waiting = await table.gm("pending")
    for _ in range(2):
        await table.gm.press(waiting, "Freeze")
    for _ in range(2):
        told = await table.gm.fill(await table.gm.press(waiting, "Harm"), type="mental")
        assert "Fog 0 → 1" in told.public
    assert "Nothing is waiting" in waiting


async def test_a_gathered_freeze_asks_the_gm_whom_it_is_for(table):
    sheets = [{"name": name, "player": str(table.ana.id), "responses": ["freeze"]} for name in ("Ash", "Birch")]
    file = json.dumps({"format": "harmtrack.campaign", "characters": sheets}).encode()
    await table.gm("campaign import", file=("frozen.json", file))
    card = (await table.gm.press(await table.gm("pending"), "Nudge")).public
    assert (await table.ana.press(card, "Harm")).refuses("Only a GM")
    form = await table.gm.pick(await table.gm.press(card, "Harm"), "Birch")
    await table.gm.fill(form, type="physical")
    await settled(table)
    assert "Birch takes 1 Physical" in card
    assert [await is_frozen(table, name) for name in ("Ash", "Birch")] == [True, False]


async def test_a_hidden_npcs_freeze_is_answered_in_private(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    waiting = await table.gm("gm panic", character="Spy")
    await table.gm.press(waiting, "Freeze")
    told = await table.gm.fill(await table.gm.press(await table.gm("pending"), "Harm"), type="physical")
    assert (told.is_private, "Fatigue 0 → 1" in told) == (True, True)


@pytest.mark.parametrize("whose", [{}, {"character": "Mira"}], ids=["campaign", "character"])
async def test_a_clock_is_hidden_shown_and_hidden_again_and_that_is_undone_and_redone(table, whose):
    async def is_seen():
        return "Doom" in (await table.ana("party")).text + (await table.ana("sheet")).text

    assert (await table.gm("clock add", name="Doom", size=4, hidden=True, **whose)).is_private
    assert (await table.gm("clock tick", name="Doom", **whose)).is_private
    assert "Doom" not in await readable(table.ana, "Mira")
    assert "1/4" in (await table.gm("clock edit", name="Doom", hidden=False, **whose)).public
    assert (await table.gm("clock edit", name="Doom", hidden=True, **whose)).is_private
    assert not await is_seen()
    undone = await table.gm("undo")
    assert await is_seen()
    await table.gm.press(undone, "Redo")
    assert not await is_seen()


async def test_a_player_renames_and_resizes_their_clock_and_cannot_hide_it(table):
    await table.ana("clock add", name="Boat", size=6)
    await table.ana("clock add", name="Net", size=6)
    await table.ana("clock tick", name="Boat", amount=3)
    await table.ana("clock edit", name="Boat", new_name="Ship", size=8)
    assert (await table.ana("clock edit", name="Ship", hidden=True)).refuses("Only a GM")
    assert (await table.ana("clock edit", name="Ship", new_name="net")).refuses("already")
    assert [(each.name, each.ticks, each.size) for each in (await table.character("Mira")).clocks] == [
        ("Ship", 3, 8),
        ("Net", 0, 6),
    ]


async def test_a_player_may_take_a_hidden_clocks_name_and_both_travel(table):
    await table.gm("clock add", name="Doom", size=4, hidden=True, character="Mira")
    await table.ana("clock add", name="Doom", size=6)
    assert "1/6" in await table.ana("clock tick", name="Doom")
    assert [each["size"] for each in (await (await table.ana("character export")).json())["clocks"]] == [6]
    copied = await (await copy_of(table)).character("Mira")
    assert [(each.size, each.hidden) for each in copied.clocks] == [(4, True), (6, False)]


async def test_the_screen_hides_a_clock_on_a_character_and_edits_and_shows_it(table):
    mira = str((await table.character("Mira")).id)
    assert (await on_screen(table.gm, "Start on a character", who=mira, name="Doom", hidden="yes")).is_private
    form = await table.gm.press(await table.gm("gm screen"), "Edit a clock")
    [doom] = choices(form, "who").values()
    shown = (await table.gm.fill(form, who=doom, name="Fever", size="6", hidden="no")).public
    assert ("Fever: 0/6" in shown, "Doom" in shown) == (True, False)


async def test_a_clock_is_hidden_beside_a_hidden_one_of_its_name_only_with_a_new_name(table):
    await table.gm("clock add", name="Doom", size=4, character="Mira", hidden=True)
    await table.ana("clock add", name="Doom", size=6)
    assert (await table.gm("clock edit", name="Doom", character="Mira", hidden=True)).refuses("already")
    await table.gm("clock edit", name="Doom", character="Mira", hidden=True, new_name="Fate")
    assert len(await table.gm.suggestions("clock tick", "name", character="Mira")) == 2


async def test_a_tag_after_the_name_picks_the_hidden_one_of_two_clocks(table):
    await table.gm("clock add", name="Alarm", size=6, character="Mira", hidden=True)
    await table.ana("clock add", name="Alarm", size=2)
    await table.gm("clock tick", name="Alarm · hidden", character="Mira")
    assert {each.hidden: each.ticks for each in (await table.character("Mira")).clocks} == {True: 1, False: 0}


async def test_the_tag_hidden_never_ticks_a_public_clock(table):
    await table.gm("clock add", name="Alarm", size=6)
    assert (await table.gm("clock tick", name="Alarm · hidden")).refuses("No hidden clock")
