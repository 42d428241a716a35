"""What is typed in a private thread or a locked channel stays there. Mira's player is let in, and Tobin's is not."""

import itertools
import random
import re

import discord
import pytest

from tests.cogs.test_permissions import COMMANDS, CONTROLS, FOUND, a_busy_table
from tests.evening import (
    choices,
    copy_of,
    held,
    locked_channel,
    mob,
    readable,
    settled,
    thread,
)
from tests.laws import controls as walk
from tests.laws.evening import private_thread
from tests.simulated import Person, Simulation, told


def a_private_place(table, kind):
    return locked_channel(table, table.ana) if kind == "locked" else private_thread(table, [table.ana])


@pytest.fixture(params=["thread", "locked"])
async def place(table, request):
    inside = a_private_place(table, request.param)
    table.inside, table.ana_inside = table.gm.in_channel(inside), table.ana.in_channel(inside)
    await table.ana_inside("dice", pool="1")
    return table


async def all_that(person, *characters):
    """Everything that someone can read, be suggested or download in the main channel."""
    await settled(person.server)
    page = await person("history")
    pages = [page.text]
    while "Older" in page.labels and len(pages) < 3:
        page = await person.press(page, "Older")
        pages.append(page.text)
    files = [told(await person.press(await person("recap"), "Journal")), await person("character export")]
    texts = [(await each.file()).decode() for each in files if each.messages[0].attachments]
    asked = [("sheet", "character"), ("clock tick", "name"), ("condition", "name"), ("roll", "target")]
    texts += [str(await person.suggestions(*each)) for each in asked]
    texts += [await readable(person, *characters), person.server.shown_to(person).everything]
    return " ".join([*texts, *pages])


PUBLIC_OPTIONS = {
    *(("character create", name) for name in ("name", "portrait")),
    *(("character edit", name) for name in ("name", "portrait")),
    ("character import", "name"),
    ("campaign create", "name"),
    ("campaign settings", "name"),
}
PUBLIC_FORMS = ("Join with another", "Edit")


def words_for(names, counter):
    return {name: ("https://example.com/" if name == "portrait" else "") + f"hush{next(counter)}" for name in names}


async def a_table_in(simulation, kind, is_named):
    """The busy table, with its GM and Mira's player moved to a private place."""
    table = simulation.scene["gm"].server
    inside = a_private_place(table, kind)
    table.gm, table.ana = table.gm.in_channel(inside), table.ana.in_channel(inside)
    if is_named:
        await table.gm("gm scene start", name="hush scene", character="Mira")
    return table


@pytest.mark.parametrize(("kind", "is_named"), [("thread", False), ("locked", True)])
async def test_no_word_in_any_text_option_gets_out(tmp_path, kind, is_named):
    counter, accepted = itertools.count(), set()
    async with Simulation.after(a_busy_table, tmp_path) as simulation:
        table = await a_table_in(simulation, kind, is_named)
        last = ("gm scene start", "gm scene end", "character retire")
        for name in sorted(FOUND, key=lambda name: name in last and last.index(name) + 1):
            options = {
                key: table.gm.actor if key in ("player", "who") else value for key, value in COMMANDS[name][1].items()
            }
            typed = (each for each in FOUND[name].parameters if each.type is discord.AppCommandOptionType.string)
            for option in (each.display_name for each in typed if not each.choices):
                if (name, option) not in PUBLIC_OPTIONS:
                    await table.gm("gm condition add", character="Mira", name="Winded, Singed")
                    words = words_for([option], counter)
                    if words[option] in (await table.gm(name, **options | words)).public:
                        accepted.add((name, option))
                    await table.env.advance_time(5)
        assert len(accepted) > 15
        assert re.findall("hush.{,20}", await all_that(table.ben, "Mira")) == []


@pytest.mark.parametrize(("kind", "is_named"), [("thread", True), ("locked", False)])
async def test_no_word_in_any_field_of_a_form_gets_out(tmp_path, kind, is_named):
    counter, accepted = itertools.count(), set()
    for number, (_, _, post, label, values) in enumerate(CONTROLS):
        if not isinstance(values, dict) or label in (*PUBLIC_FORMS, "Start here"):
            continue
        (folder := tmp_path / str(number)).mkdir()
        async with Simulation.after(a_busy_table, folder) as simulation:
            table = await a_table_in(simulation, kind, is_named)
            form = await table.gm.press(await post(table), label)
            fields = walk.fields(form)
            texts = [name for name, each in fields.items() if each["type"] == walk.TEXT]
            if not texts:
                continue
            needed = {
                name: walk.value_for(each, random.Random(0), None)
                for name, each in fields.items()
                if each.get("required")
            }
            if "Mira" in choices(form, "who"):  # Tobin's player would rightly read what is on Tobin's sheet.
                needed["who"] = [choices(form, "who")["Mira"]]
            words = words_for((name for name in texts if name not in ("ratings", "impact")), counter)
            if "hush" in told(await table.gm.fill(form, **needed | words)).public:
                accepted.add(label)
            assert re.findall("hush.{,20}", await all_that(table.ben, "Mira")) == [], label
    assert len(accepted) > 8


async def test_a_sheet_shows_the_mechanics_and_keeps_the_words_back(place):
    await place.inside("gm condition add", character="Mira", name="Shaken", note="the duke's money")
    await place.inside("gm harm", character="Mira", type="physical", amount=6, wound="a duke's knife", approach="force")
    sheet = await place.ben("sheet", character="Mira")
    assert all(word in sheet for word in ("Shaken", "Wound", "-1d Force"))
    assert "the duke's money" in await place.ana("sheet", private=True)
    await place.ana("roll", approach="guile")
    await place.gm("gm condition upgrade", character="Mira", name="Shaken")
    await place.gm("gm heal", character="Mira", box="wounded")
    await place.gm("gm scene end")
    assert "duke" not in await all_that(place.ben, "Mira")


async def test_making_the_scene_public_shows_the_notes_and_private_hides_them_again(place):
    card = await place.inside("gm scene start", name="Vault", character="Mira")
    await place.inside("gm condition add", character="Mira", name="Shaken", note="the duke's money")
    for label, is_shown in (("Make public", True), ("Make private", False)):
        await place.inside.press(card, label)
        assert ("duke" in await place.ben("sheet", character="Mira")) is is_shown


async def test_a_made_up_condition_is_a_shared_secret_unless_it_costs_dice(place):
    await place.inside("gm condition add", character="Mira", name="Bribed")
    await place.inside("gm condition add", character="Mira", name="Limping", penalty="finesse")
    sheet = await place.ben("sheet", character="Mira")
    assert ("Bribed" in sheet, "Limping" in sheet) == (False, True)
    assert "Bribed" in await place.ana("sheet", private=True)


async def test_a_line_of_the_recap_goes_under_the_scene_where_it_happened(place):
    await place.gm("gm scene start", name="Docks", character="Tobin")
    await place.gm("gm npc", name="Duke")
    await mob(place.gm, 2, name="Guard")
    await place.gm("gm harm", character="Guard 1", type="physical")
    await place.inside("character retire", character="Duke", fate="dies", note="strangled by Mira")
    await place.inside("gm harm", character="Guard 1", type="physical")
    for _ in range(2):
        theirs, his = [(await each("recap", private=True)).text for each in (place.ana, place.ben)]
        assert [(word in theirs, word in his) for word in ("strangled", "went down")] == [(True, False)] * 2
        await place.gm("gm scene end")
        await place.inside("gm scene end", note="nobody saw")
    assert ("nobody saw" in await place.ana("recap", private=True), "nobody saw" in await all_that(place.ben)) == (
        True,
        False,
    )


async def test_what_follows_a_scene_is_private_and_so_is_the_next(place):
    await place.inside("gm scene start", name="Vault", character="Mira")
    await place.inside("gm condition add", character="Mira", name="Winded")
    await place.inside.press(await place.inside("gm scene end"), "Escalate")
    await place.inside("gm call", character="Mira", note="the duke calls")
    assert "Cast: nobody yet" in await place.inside("gm scene start", name="The duke's room")
    assert not re.search("duke|escalates", await all_that(place.ben, "Mira"))


async def test_someone_taken_out_before_they_act_reads_none_of_it(place):
    await place.inside("gm scene start", name="Vault", character="party")
    await place.inside("gm scene leave", character="Tobin")
    await place.inside("gm harm", character="Mira", type="fog", note="the duke")
    assert not re.search("duke|Vault", await all_that(place.ben, "Mira"))
    await place.inside("undo")
    await place.inside("undo")
    assert "Vault" in await place.ben("history")


async def test_being_called_on_or_harmed_makes_nobody_a_reader(place):
    await place.inside("gm call", character="Tobin", note="the duke calls")
    await place.inside("gm harm", character="Tobin", type="fog", resistible=True, note="the duke strikes")
    assert "duke" not in await all_that(place.ben, "Tobin")
    assert "duke" not in await all_that((await copy_of(place)).ben, "Tobin")


async def test_a_private_thread_mentions_only_those_who_have_played_there(table):
    inside = a_private_place(table, "thread")
    await table.ana.in_channel(inside)("dice", pool="1")
    call = await table.gm.in_channel(inside)("gm call", character="party")
    assert call.pinged == [table.ana.id]
    assert "Not pinged, as they have not played here: the players of Tobin" in call
    assert "Not pinged" not in call.public


async def test_an_answer_given_in_private_stays_off_the_public_card(place):
    await place.gm("gm harm", character="Mira", type="physical", amount=6)
    await place.inside.fill(
        await place.inside.press(await place.inside("pending"), "Describe"), note="a duke's knife", approach="force"
    )
    assert "duke" not in await all_that(place.ben, "Mira")


async def test_two_private_guards_need_no_number(table):
    places = [table.gm.in_channel(thread(table, name, private=True)) for name in "ab"]
    for gm in places:
        await gm("gm npc", name="Guard")
    assert "Guard takes" in (await places[0]("gm harm", character="Guard", type="fog")).public
    assert "Fog 1" not in await places[1]("party")


async def test_undoing_it_from_the_main_channel_posts_nothing(place):
    await place.inside("gm harm", character="Mira", type="fog", note="the duke")
    assert (await place.gm("undo")).is_private


async def test_a_known_npc_or_clock_is_not_renamed_in_private(place):
    await place.gm("gm npc", name="Duke")
    await place.gm("clock add", name="Alarm", size=4)
    assert (await place.inside("character edit", character="Duke", name="Traitor")).refuses("Everyone would see")
    assert (await place.inside("clock edit", name="Alarm", new_name="Treason")).refuses("Everyone would see")


async def test_the_gm_is_told_once_and_can_open_the_place_and_close_it_again(place):
    first = await place.inside("gm npc", name="Guard")
    assert ("stays private" in first, "stays private" in first.public) == (True, False)
    assert "stays private" not in await place.inside("gm harm", character="Mira", type="fog")
    await place.inside.press(first, "The whole table")
    await place.inside("gm npc", name="Cook")
    assert re.search("(?s)Cook.*Guard", (await place.ben("party")).text)
    form = await place.inside.press(await place.inside("gm screen"), "Privacy")
    await place.inside.fill(form, who=choices(form, "who")["This whole place · public"], private="yes")
    await place.inside("gm npc", name="Spy")
    assert "Spy" not in await place.ben("party")


async def test_the_first_board_opens_its_place_and_moving_it_does_not(table):
    first, second = (table.gm.in_channel(locked_channel(table)) for _ in range(2))
    await first("gm board")
    await second("gm board")
    assert "stays private" not in await first("gm npc", name="Cook")
    await second("gm npc", name="Spy")
    party = await table.ben("party")
    assert ("Cook" in party, "Spy" in party) == (True, False)


async def test_private_things_on_a_players_character_are_imported_for_that_player(place):
    await place.ana_inside("clock add", name="The duke's favour", size=4)
    await place.ana_inside("condition", name="Shaken", note="the duke's money")
    other = await copy_of(place)
    ana = Person(other, other.guild.add_member(place.ana.actor.user))
    assert (await ana("sheet", private=True)).text.count("duke") == 2
    assert "duke" not in await all_that(other.ben, "Mira")


async def test_an_undo_repeats_no_note(table):
    await table.gm("gm condition add", character="Mira", name="Poisoned", note="by the duke")
    await table.gm("gm harm", character="Mira", type="fog", note="the duke")
    assert (
        "duke" not in (await table.gm("undo")).text + (await table.gm("undo")).text + (await table.ben("history")).text
    )
    assert "the duke" in await table.gm("history")


async def test_a_file_does_not_list_the_private_note_of_a_minor_that_has_cleared(table):
    vault = table.gm.in_channel(locked_channel(table, table.gm))
    await vault("gm condition add", character="Mira", name="Singed", note="left arm")
    await table.gm("gm scene end")
    assert (await table.character("Mira")).ignored
    assert b"left arm" not in await (await table.gm("character export", character="Mira")).file()


@pytest.mark.parametrize("is_answered_first", [True, False])
@pytest.mark.parametrize(
    ("command", "options"),
    [("gm notes", {"text": "She lies."}), ("gm condition add", {"name": "Hexed", "secret": "gm"})],
)
async def test_an_action_and_its_answer_are_undone_past_a_secret(table, command, options, is_answered_first):
    start = await table.character("Mira")
    asked = await table.ana("harm", type="mental", amount=5)
    if is_answered_first:
        await table.gm.press(asked, "Flight")
    await table.gm(command, character="Mira", **options)
    if not is_answered_first:
        await table.gm.press(asked, "Flight")
    end = await table.character("Mira")
    undone = await table.ana("undo")
    mira = await table.character("Mira")
    assert (mira.marks, mira.questions) == (start.marks, ())
    assert mira.notes or await held(table, "Mira") == ["Hexed"]
    redone = await table.ana.press(undone, "Redo")
    assert await table.character("Mira") == end, redone
    await table.ana("undo")
    await table.gm("undo", character="Mira")
    assert await table.character("Mira") == start


async def test_a_players_blocked_redo_reads_the_same_whether_or_not_a_secret_blocks_it(table):
    await table.ana("condition", name="Shaken")
    undone = await table.ana("undo")
    await table.ana("condition", name="Winded")
    by_her_own = told(await table.ana.press(undone, "Redo"))
    await table.ana("undo")
    await table.gm("gm notes", character="Mira", text="She lies.")
    by_a_secret = told(await table.ana.press(undone, "Redo"))
    assert by_a_secret.refuses("Ask the GM to redo this")
    assert by_a_secret.text == by_her_own.text
    assert "Mira has changed" in await table.gm.press(undone, "Redo")
    await table.gm("undo")
    await table.gm.press(undone, "Redo")
    assert await held(table, "Mira") == ["Shaken"]


async def test_an_undo_past_a_secret_keeps_its_place_in_the_history(table):
    await table.ana("condition", name="Shaken")
    await table.ben("condition", name="Winded")
    await table.gm("gm condition add", character="Mira", name="Cursed", secret="gm")
    await table.ana("undo")
    newest_first = (await table.ana("history"))[0].text
    assert newest_first.index("Tobin: Winded") < newest_first.rindex("Mira: Shaken")


async def test_a_player_undoes_past_the_gms_secrets_and_the_gm_can_still_undo_those(table):
    await table.gm("gm condition add", character="Mira", name="Hexed", secret="gm")
    start = await table.character("Mira")
    await table.ana("condition", name="Winded")
    await table.ana("condition", name="Shaken")
    await table.gm("gm notes", character="Mira", text="She lies.")
    await table.gm("gm condition add", character="Mira", name="Poisoned", secret="gm")
    await table.gm("gm condition edit", character="Mira", name="Poisoned", note="slow")
    for name in ("Shaken", "Winded"):
        assert f"Undone: Mira: {name}" in await table.ana("undo")
    assert (await held(table, "Mira"), (await table.character("Mira")).notes) == (["Hexed", "Poisoned"], "She lies.")
    for _ in range(3):
        assert "Undone" in await table.gm("undo")
    assert await table.character("Mira") == start


async def test_a_secret_is_revealed_after_its_victim_dies_and_without_its_reminder(table):
    given = await table.gm("gm condition add", character="Mira", name="Poisoned", secret="gm", remind_after=3)
    await table.gm("character retire", character="Mira", fate="dies")
    shown = told(await table.gm.press(given, "Reveal")).public
    assert ("Mira: Poisoned" in shown, "reminder" in shown, "came back" in await table.ben("recap")) == (
        True,
        False,
        False,
    )


async def test_the_secret_condition_form_takes_a_duration_and_a_reminder(table):
    form = await table.gm.press(await table.gm("gm screen"), "Secret condition")
    values = {"who": [choices(form, "who")["Mira"]], "name": "Hexed", "penalty": ["turns 3", "remind 2", "force"]}
    reply = told(await table.gm.fill(form, **values))
    assert "-1d Force · 3 turns left · reminder in 2 turns" in reply


async def test_a_breather_names_the_hidden_npc(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm condition add", character="Shade", name="Winded")
    assert "Shade\nWinded clears" in await table.gm("gm scene breather")


async def test_a_kind_remembers_being_hidden(table):
    await table.gm("campaign import", file=("b.json", b'{"bestiary": [{"name": "Spy", "hidden": true}]}'))
    assert (await table.gm("gm npc", name="Spy")).is_private


async def test_a_chase_that_ended_from_elsewhere_follows_its_scene_into_privacy(table):
    await table.gm("gm scene start", name="Docks", character="Mira")
    await table.gm("gm chase", character="Mira", against="the duke")
    await table.gm.in_channel(thread(table, "roofs"))("gm downtime")
    form = await table.gm.press(await table.gm("gm screen"), "Privacy")
    await table.gm.fill(form, who=next(iter(choices(form, "who").values())), private="yes")
    assert "duke" not in await table.ben("history")


async def test_the_first_board_publishes_nothing_that_came_before_until_the_gm_says(place):
    await place.inside("gm npc", name="Traitor")
    board = await place.inside("gm board")
    assert "Traitor" not in await place.ben("party")
    await place.inside.press(board, "The whole table")
    assert "Traitor" in await place.ben("party")


async def test_a_private_chase_is_not_rolled_in_public(place):
    await place.inside("gm chase", character="Mira", against="the duke")
    assert (await place.ana("roll", approach="force", action="chase")).refuses("Roll where its card is")


async def test_a_note_stays_private_through_being_hidden_and_revealed(place):
    await place.inside("gm condition add", character="Mira", name="Shaken", note="the duke")
    for secret in ("gm", "no"):
        await place.gm("gm condition edit", character="Mira", name="Shaken", secret=secret)
    assert "duke" not in await all_that(place.ben, "Mira")


async def test_a_character_imported_in_private_keeps_its_words_there(place):
    file = (
        b'{"name": "Wren", "conditions": [{"name": "Shaken", "note": "the duke"}], '
        b'"clocks": [{"name": "duke", "size": 4}]}'
    )
    await place.ana_inside("character import", file=("wren.json", file))
    assert "duke" not in await all_that(place.ben, "Wren")


async def test_the_gm_is_told_when_a_call_cannot_reach_its_player(place):
    assert "Tobin's player can see and answer that only in here" in await place.inside("gm call", character="party")
