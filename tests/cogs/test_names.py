import json
import re

import pytest
from markdown_it import MarkdownIt

from bot.dispatch import forms
from bot.engine import limits
from bot.engine.conditions import Terms
from bot.play import characters, conditions
from bot.play.caller import Caller
from bot.ui import cards, controls, pickers
from tests.sheets import names, parse_marks
from tests.simulated import told

UNSEEN = "\u180e"


async def make(table, *names):
    for name in names:
        await table.ana("character create", name=name)


async def in_bulk(table, use_case):
    who = Caller(
        action=table.env.backend.snowflake(),
        at=0,
        server=table.guild.id,
        channel=1,
        parent=1,
        user=table.ben.id,
        has_gm_role=True,
    )
    await table.simulation.game.act(who, use_case)


async def read_all(person, seen):
    """Read every page of a message: in place, or in the private messages that it leads to."""
    text = seen.text
    while label := next((each for each in ("Read it all", "More", "Next") if each in seen.labels), None):
        seen = await person.press(seen, label)
        text += seen.text
    return text


@pytest.mark.parametrize(
    ("existing", "typed", "found"),
    [
        (["Annabel", "Ann"], "ann", "Ann"),
        (["Annabel"], "ann", "Annabel"),
        (["Émile"], "émile", "Émile"),
        (["Émile"], "emile", "Émile"),
        (["Émile"], "E\u0301MILE", "Émile"),
        (["O'Hara"], "O’Hara", "O'Hara"),
        (["Old Søren"], "soren", "Old Søren"),
        (["42"], "42", "42"),
        (["🐉"], "🐉", "🐉"),
        (["かき", "かぎ"], "かぎ", "かぎ"),
        ([], "Mira · Fog 2", "Mira"),
        ([], "  mira ,", "Mira"),
    ],
)
async def test_a_name_as_people_type_it(table, existing, typed, found):
    await make(table, *existing)
    await table.gm("gm harm", character=typed, type="physical")
    assert [character.name for character in (await table.characters()).values() if character.marks] == [found]


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("ann", "Annabel or Annika"),
        ("Mria", 'No character "Mria". Did you mean Mira?'),
        ("Tobin, Mria", "Did you mean Mira?"),
        (" , ", "Give a name"),
    ],
)
async def test_a_name_that_is_unclear_changes_nothing(table, typed, reply):
    await make(table, "Annabel", "Annika")
    before = await table.characters()
    assert (await table.gm("gm harm", character=typed, type="physical")).refuses(reply)
    assert await table.characters() == before


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("ÉMILE", "already has"),
        ("Party", "every player character"),
        ("Smith, John", "comma"),
        ("A · B", "menus"),
        ("\u200b", "at least one"),
        ("x" * 65, "64"),
    ],
)
async def test_a_name_that_could_not_be_targeted_is_refused_with_the_reason(table, name, reason):
    await make(table, "Émile")
    assert (await table.ben("character create", name=name)).refuses(reason)


async def test_a_character_can_be_renamed_to_another_case_of_their_name(table):
    assert "Mira is now MIRA" in await table.ana("character edit", name="MIRA", guile=4)
    assert (await table.character("MIRA")).ratings["guile"] == 4
    assert (await table.ana("character edit", name="tobin")).refuses("already has")
    assert (await table.ana("character edit", force=6)).refuses("from 0 to 5")


async def test_the_newest_or_chosen_character_is_active_and_a_retired_one_keeps_its_record(table):
    await make(table, "Sable")
    assert "Sable" in await table.ana("harm", type="fog")
    await table.ana("character use", character="Mira")
    assert "Mira" in await table.ana("sheet")
    await table.ana("character retire", character="Mira, Sable")
    assert (await table.ana("roll", approach="force")).refuses("/character create")
    assert (await table.gm("gm harm", character="Sable", type="fog")).refuses("retired")
    assert "Sable" not in await table.ana("party")
    assert "retired" in await table.ana("character list")
    await table.ana("character use", character="Sable")
    assert (await table.character("Sable")).marks == parse_marks("G1")


@pytest.mark.parametrize("typed", ["off balance", "offbalance", "OFF–BALANCE", "Off-Balance · Minor"])  # noqa: RUF001
async def test_a_conditions_name_as_people_type_it(table, typed):
    await table.ana("condition", name=typed)
    await table.gm("gm condition add", character="Tobin", name=typed)
    assert [c.name for character in (await table.characters()).values() for c in character.conditions] == [
        "Off-Balance"
    ] * 2


@pytest.mark.parametrize(
    "name", ["__Vex__*", "[a](https://example.com)", "`a` ~~b~~ ||c||", "# 1. - > x\\", "<@1> &amp; :x:"]
)
async def test_a_name_is_shown_letter_for_letter_everywhere(table, name):
    shown = [
        await table.ana("character create", name=name),
        await table.gm("gm harm", character=name, type="mental", amount=5, note=name),
        await table.gm("gm condition add", character="Tobin", name=name, note=name),
        await table.gm("gm call", character=name),
        await table.ben("harm", type="fog", character=name),
        *[await table.ana(command) for command in ("sheet", "party", "history", "character list", "character export")],
        await table.ana("roll", approach="force"),
    ]
    for message in (seen[index] for seen in shown for index in range(len(seen.messages))):
        blocks = MarkdownIt("gfm-like").parse(message.raw)
        rendered = "".join(token.content for block in blocks for token in block.children or () if token.type == "text")
        assert name in rendered
        assert not [token for block in blocks for token in block.children or () if token.type == "link_open"]


async def test_mentions_in_names_and_notes_ping_nobody_but_the_one_who_must_answer(table):
    bait = f"@everyone {table.gm_role.mention} {table.ben.actor.mention}"
    assert (await table.ana("character create", name=bait)).pinged == []
    for command, options in (("gm harm", {"type": "mental", "resistible": True}), ("gm call", {})):
        assert (await table.gm(command, character=bait, note=bait, **options)).pinged == [table.ana.id]
    export = await table.ana("character export")
    assert re.fullmatch(r"[a-z0-9-]+\.json", export.messages[0].attachments[0].filename)


async def test_a_note_past_the_limit_is_refused_with_the_limit(table):
    assert (await table.gm("gm harm", character="Mira", type="fog", note="x" * 301)).refuses("300")


async def test_autocomplete_offers_the_25_best_with_the_callers_own_first(table):
    await in_bulk(table, lambda inside: [characters.create(inside, f"Aaron {n}", {}) for n in range(60)])
    await table.gm("gm harm", character="Mira", type="fog", amount=2)
    choices = await table.ana.suggestions("sheet", "character")
    assert (len(choices), choices[0]) == (25, {"name": "Mira · Fog 2", "value": "Mira"})
    assert [choice["value"] for choice in await table.ana.suggestions("harm", "character")] == ["Mira"]
    assert (await table.gm.suggestions("gm harm", "character", "Mira, tob"))[0]["value"] == "Mira, Tobin"
    assert (await table.gm.suggestions("gm harm", "character", "Mria"))[0]["value"] == "Mira"


async def test_a_sheet_with_40_long_conditions_can_all_be_read(table):
    notes = {f"{n:02}" + "_" * 62: f"{n:02} " + "*🐉 " * 98 + "end" for n in range(limits.CONDITIONS)}
    await in_bulk(
        table, lambda inside: [conditions.add(inside, "Mira", name, Terms(note=note)) for name, note in notes.items()]
    )
    sheet = await read_all(table.ana, await table.ana("sheet"))
    assert all(f"{name} ({note})" in sheet for name, note in notes.items())
    rolled = await read_all(table.ana, await table.ana("roll", approach="force"))
    assert all(f"{name} ({note[:10]}" in rolled for name, note in notes.items())
    party = await read_all(table.ana, await table.ana("party"))
    assert all(name in party for name in notes)
    assert len(await table.gm.suggestions("gm condition remove", "name", character="Mira")) == 25


async def test_a_party_of_100_can_all_be_read_and_harmed(table):
    names = [f"{n:03}" + "*" * 61 for n in range(100)]
    await in_bulk(table, lambda inside: [characters.create(inside, name, {}) for name in names])
    await table.gm("gm condition add", character="party", name="Winded", note="n" * 300)
    harmed = await table.gm("gm harm", character="party", type="mental", amount=5, note="_" * 300)
    assert (len(harmed.messages), harmed.labels.count("Fight")) == (2, 1)
    asked = await read_all(table.ana, harmed[1])
    assert asked.count("has yet to answer") == 102
    for text in (
        asked,
        await read_all(table.ana, harmed[0]),
        await read_all(table.ana, await table.gm("gm call", character="party", note="_" * 300)),
        await read_all(table.ana, await table.ana("party")),
        await read_all(table.gm, await table.gm("character list")),
    ):
        assert all(name in text for name in names)
    picker = told(await table.gm.press(await table.gm("gm scene end"), "Escalate another"))
    offered = list(picker.labels[0])
    while "More choices" in picker.labels:
        await table.gm.press(picker, "More choices")
        offered += picker.labels[0]
    assert sorted(offered) == sorted(f"{name}: Winded" for name in [*names, "Mira", "Tobin"])
    assert "Waiting: 102" in await table.gm("pending")
    assert "Older" in (await table.gm("history")).labels
    await table.gm("gm board")
    assert "/party has the rest" in table.shown_to(table.ana)[-1]


async def test_a_name_of_emoji_fits_every_label_and_title_in_utf_16_units(table):
    name = "🐉" * limits.NAME
    await table.ana("character edit", name=name)
    given = await table.gm("gm condition add", character=name, name="🐍" * limits.NAME, tier="major")
    control = controls.Cancel(1)
    form = forms.Form(None, title=name)
    form.text("note", name, "🐉" * limits.NOTE)
    made = form.modal(control, "")
    [option] = pickers.select(name, control, [("1", name)]).options
    [label] = made.children
    limited = [
        (made.title, 45),
        (label.text, 45),
        (label.component.default, label.component.max_length),
        (cards.button(name, control).label, 80),
        (option.label, 100),
        (given.messages[0].embeds[0].title, 256),
    ]
    assert [text for text, most in limited if "🐉" not in text or len(text.encode("utf-16-le")) > 2 * most] == []


async def test_emoji_are_cut_no_sooner_than_letters_where_discord_has_room(table):
    name, note = "🐉" * limits.NAME, "🐍" * limits.NOTE
    assert (await table.gm("gm condition add", character=name, name="Winded")).refuses(name)
    await table.gm("gm condition add", character="Mira", name="Winded", note=note)
    await table.gm("gm condition upgrade", character="Mira", name="Winded", to="Injured")
    [held] = (await table.character("Mira")).conditions
    assert (held.name, held.note) == ("Injured", note)


@pytest.mark.parametrize(
    ("verb", "options"),
    [("remove", {}), ("tick", {}), ("edit", {"penalty": "guile"}), ("downgrade", {}), ("upgrade", {"to": "Broken"})],
)
@pytest.mark.parametrize("typed", ["Bleeding", "bleed"])
async def test_a_conditions_name_is_not_matched_to_someone_elses_note(table, verb, options, typed):
    await table.gm("gm harm", character="Tobin", type="physical", amount=6, wound="bleeding gash", approach="force")
    await table.gm("gm condition add", character="Mira", name="Bleeding", track=3)
    mira, tobin = await table.character("Mira"), await table.character("Tobin")
    reply = await table.gm(f"gm condition {verb}", character="party", name=typed, **options)
    assert await table.character("Tobin") == tobin
    assert await table.character("Mira") != mira
    assert "Skipped Tobin" in reply
    assert (await table.gm(f"gm condition {verb}", character="Tobin", name="Bleeding", **options)).refuses("No cond")


async def test_combine_does_not_take_a_note_for_a_minor(table):
    await table.gm("gm condition add", character="party", name="Singed")
    await table.gm("gm condition add", character="Mira", name="Winded")
    await table.gm("gm condition add", character="Tobin", name="Shaken", note="winded and scared")
    await table.gm("gm condition combine", character="party", name="Singed, Winded", into="Injured")
    assert [names(await table.character(name)) for name in ("Mira", "Tobin")] == [["Injured"], ["Singed", "Shaken"]]


@pytest.mark.parametrize(
    ("name", "typed"), [("Rat 10", "Rat 1"), ("فأر ٢٣", "فأر ٢"), ("कीरा", "क"), ("한결", "하"), ("鼠十二", "鼠十")]
)
async def test_the_start_of_a_name_is_whole_letters_and_whole_numbers(table, name, typed):
    await table.gm("gm npc", name=name)
    assert (await table.gm("gm harm", character=typed, type="fog")).refuses("No character")
    assert (await table.character(name)).marks == {}


@pytest.mark.parametrize("box", ["Panicked", "Wounded"])
async def test_a_box_is_not_made_up_as_a_condition(table, box):
    assert (await table.gm("gm condition add", character="Mira", name=box)).refuses(f"/gm mark box:{box}")
    assert (await table.ana("condition", name=box)).refuses(f"/gm mark box:{box}")
    assert names(await table.character("Mira")) == []


@pytest.mark.parametrize(
    ("word", "way"), [("Wound", "/gm mark"), ("Panic", "/gm panic"), ("Mental", "/gm harm"), ("Pinned", "/gm restrain")]
)
async def test_another_word_of_the_game_is_refused_with_its_own_command(table, word, way):
    assert (await table.gm("gm condition add", character="Mira", name=word)).refuses(way)
    assert (await table.ana("condition", name=word)).refuses(way)


async def test_whatever_is_made_up_says_so_with_the_near_miss(table):
    await table.ana("condition", name="Winded")
    await table.ana("condition", name="Singed")
    combined = await table.gm("gm condition combine", character="Mira", name="Winded, Singed", into="Injur")
    assert ("made up" in combined, "Did you mean Injured?" in combined) == (True, True)
    file = json.dumps({"name": "Wren", "conditions": [{"name": "Windd"}]}).encode()
    imported = await table.ben("character import", file=("wren.json", file))
    assert ("made up" in imported, "Did you mean Winded?" in imported) == (True, True)
    assert "made" in (await table.gm("gm condition add", character="Mira", name="Zyx")).text.lower()


async def test_what_cannot_be_seen_is_no_part_of_a_name(table):
    assert (await table.ana("character create", name=UNSEEN)).refuses("at least one letter")
    assert (await table.ana("character create", name=f"Tobin{UNSEEN}")).refuses("already has a character named Tobin")
    await table.ana("character create", name=f"Wr{UNSEEN}en{UNSEEN}")
    assert await table.character("Wren")


async def test_an_okina_is_found_with_an_apostrophe(table):
    await table.gm("gm npc", name="Ka\u02bbala")
    await table.gm("gm harm", character="Ka'ala", type="fog")
    assert (await table.character("Ka\u02bbala")).marks == parse_marks("G1")


async def test_numbering_does_not_give_hidden_npcs_away(table):
    await table.gm("gm npc", name="Guard", count=2, hidden=True)
    entered = (await table.gm("gm npc", name="Guard", count=2)).public
    assert ("Guard 1" in entered, "Guard 2" in entered, "Guard 3" in entered) == (True, True, False)


@pytest.mark.parametrize(("command", "options"), [("gm harm", {"type": "fog"}), ("sheet", {})])
async def test_naming_the_visible_one_of_two_is_answered_privately_first(table, command, options):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.ben("character create", name="Shade")
    reply = await table.gm(command, character="Shade · visible", **options)
    assert reply[0].is_private
    assert "Shade" in reply.public
    assert "visible" not in reply.public.everything


@pytest.mark.parametrize("name", ["Everyone", "NPCs"])
async def test_a_groups_word_is_refused_as_a_new_name_but_kept_from_old_data(table, name):
    await table.gm("gm npc", name="Shade", hidden=True)
    for command, options in (
        ("character create", {}),
        ("gm npc", {}),
        ("character edit", {"character": "Mira"}),
        ("gm reveal", {"character": "Shade"}),
    ):
        assert (await table.gm(command, name=name, **options)).refuses("cannot be a name")
    await table.ana("character import", file=("old.json", json.dumps({"name": name}).encode()))
    await table.ana("character edit", name=name, force=4)
    assert (await table.character(name)).ratings["force"] == 4
