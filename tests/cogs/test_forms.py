"""Laws 8 and 10: a form never loses what was typed, and never acts on what has changed."""

import random

import pytest

from bot.dispatch.serving import on_press
from bot.engine.terms import Approach
from bot.store.files import UnavailableError
from bot.ui import controls
from tests.cogs.test_permissions import CONTROLS, a_busy_table
from tests.evening import MESSY, choices, copy_of, mob, put_up_the_board, thread, upload
from tests.laws import controls as walk
from tests.laws.controls import TEXT, fields
from tests.simulated import Simulation, told

CHANGED = "changed while the form was open"


def filled_in(form):
    """What each field of a form starts with."""
    return {
        name: each.get("value") if each["type"] == TEXT else [o["value"] for o in each["options"] if o.get("default")]
        for name, each in fields(form).items()
    }


async def open_on_screen(gm, label):
    return await gm.press(await gm("gm screen"), label)


async def open_on_sheet(person, label, **options):
    return await person.press(await person("sheet", **options), label)


async def held_text(reply):
    [message] = told(reply).messages
    return (await message.attachments[0].read()).decode() if message.attachments else message.content


@pytest.mark.parametrize("fault", [UnavailableError("is on a disk that is full"), ZeroDivisionError()], ids=type)
async def test_every_form_with_a_text_field_comes_back_as_it_was_when_it_is_refused(tmp_path, monkeypatch, fault):
    async def refuse(*_):
        raise fault

    found = set()
    for number, (kind, _, post, label, values) in enumerate(CONTROLS):
        if not isinstance(values, dict):
            continue
        (folder := tmp_path / str(number)).mkdir()
        async with Simulation.after(a_busy_table, folder) as simulation:
            table = simulation.scene["gm"].server
            person = table.ana if kind is controls.Join else table.gm
            form = await person.press(await post(table), label)
            if not any(each["type"] == TEXT for each in fields(form).values()):
                continue
            entered = {name: walk.value_for(each, random.Random(0), None) for name, each in fields(form).items()}
            entered |= {name: f"*{name}*" for name, each in fields(form).items() if each["type"] == TEXT}
            with monkeypatch.context() as patch:
                patch.setattr(simulation.game, "act", refuse)
                refusal = told(await person.fill(form, **entered))
            again = filled_in(await person.press(refusal, "Try again"))
            for name, value in entered.items():
                expected = [value] if fields(form)[name]["type"] == walk.RADIO else value
                assert again[name] == expected or sorted(again[name]) == sorted(expected), (label, name)
            found.add(label)
    assert len(found) > 15


@pytest.mark.parametrize("wrong", [{"physical": "7 1 1"}, {"physical": "1 1"}, {"name": "Mira"}])
async def test_a_refused_join_is_mended_without_typing_it_again(table, wrong):
    cy, right = table.person("Cy"), {"name": "Wren", "physical": "2 1 3", "portrait": "https://example.com/w.png"}
    refusal = told(await cy.fill(await cy.press(await put_up_the_board(table), "Join"), **right | wrong))
    form = await cy.press(refusal, "Try again")
    assert filled_in(form).items() >= (right | wrong).items()
    assert "Wren joins" in told(await cy.fill(form, **right)).public
    assert refusal.labels == []


async def test_after_a_restart_try_again_says_so_and_an_open_form_still_works(table):
    refusal = told(await table.ana.fill(await open_on_sheet(table.ana, "Edit"), name="Tobin"))
    form = await open_on_sheet(table.ana, "Edit")
    await table.simulation.restart()
    assert told(await table.ana.press(refusal, "Try again")).refuses("restarted")
    assert "Mira is now Wren" in told(await table.ana.fill(form, name="Wren"))


@pytest.mark.parametrize("opening", ["gm notes", "Notes", "Foes"])
async def test_a_gms_first_act_in_a_server_can_be_a_form(simulation, opening):
    gm = (await simulation.add_server()).gm
    form = await (gm(opening) if opening.islower() else open_on_screen(gm, opening))
    await gm.fill(form, **{"name" if opening == "Foes" else "notes": "Ghoul"})
    assert "Ghoul" in await gm("gm screen")


@pytest.mark.parametrize("mine", ["```\nshort `*_", "- a\n    - b *c*\n" * 200], ids=["short", "long"])
async def test_two_gms_who_edit_the_same_notes_lose_nothing(table, mine):
    gil = table.person("Gil", table.gm_role)
    first, second = await gil("gm notes"), await table.gm("gm notes")
    await gil.fill(first, notes="theirs")
    reply = await table.gm.fill(second, notes=mine)
    assert (reply.refuses(CHANGED), await held_text(reply)) == (True, mine)
    form = await table.gm.press(reply, "Try again")
    assert filled_in(form) == {"notes": "theirs"}
    await table.gm.fill(form, notes=f"theirs\n{mine}")
    assert filled_in(await gil("gm notes")) == {"notes": f"theirs\n{mine}".rstrip()}


async def test_try_again_does_not_make_a_form_fresh(table):
    refusal = told(await table.ana.fill(await open_on_sheet(table.ana, "Edit"), name="Tobin", physical="2 1 3"))
    await table.gm("character edit", character="Mira", force=5)
    form = await table.ana.press(refusal, "Try again")
    assert told(await table.ana.fill(form, name="Wren", physical="2 1 3")).refuses(CHANGED)


@pytest.mark.parametrize("gone", ["before it is sent", "before Try again"])
async def test_notes_on_a_character_who_has_gone_are_given_back(table, gone):
    form, text = await table.gm("gm notes", character="Mira"), "x" * 4000
    if gone == "before Try again":
        await table.gm("gm notes", character="Mira", text="first")
        refusal = await table.gm.fill(form, notes=text)
    await table.gm.press(await table.gm("character delete", character="Mira"), "Delete")
    reply = await (
        table.gm.press(refusal, "Try again") if gone == "before Try again" else table.gm.fill(form, notes=text)
    )
    assert await held_text(reply) == text


async def test_an_open_edit_does_not_put_back_a_rating(table):
    form = await open_on_sheet(table.ana, "Edit")
    await table.gm("character edit", character="Mira", force=5)
    reply = told(await table.ana.fill(form, **filled_in(form) | {"portrait": "https://example.com/m.png"}))
    assert (reply.refuses(CHANGED), (await table.character("Mira")).ratings[Approach.FORCE]) == (True, 5)
    again = filled_in(await table.ana.press(reply, "Try again"))
    assert (again["physical"], again["portrait"]) == ("5 1 3", "https://example.com/m.png")


SCENE_FORMS = {
    "End with a note": {"note": "So it ends"},
    "Clear away": {"which": "all"},
    "Start scene": {"name": "Well"},
    "Harm": {"who": "party"},
}


@pytest.mark.parametrize("label", SCENE_FORMS)
@pytest.mark.parametrize("named", [True, False])
async def test_a_form_does_not_act_on_the_next_scene(table, label, named):
    await mob(table.gm)
    form = await open_on_screen(table.gm, label)
    await (
        table.gm("gm scene start", name="Docks", character="party, npcs")
        if named
        else table.gm("gm scene end", note="x")
    )
    before = await table.characters()
    assert told(await table.gm.fill(form, **SCENE_FORMS[label])).refuses(CHANGED)
    assert await table.characters() == before


@pytest.mark.parametrize("label", [*SCENE_FORMS, "Notes"])
async def test_a_busy_table_does_not_make_a_form_stale(table, label):
    await mob(table.gm)
    form = await open_on_screen(table.gm, label)
    await table.ana("harm", type="physical")
    await table.ben("turn start")
    await table.gm("gm harm", character="Cultist 1", type="physical", amount=2)
    await table.gm.in_channel(thread(table, "crypt"))("gm scene start", name="Crypt", character="Tobin")
    assert "Try again" not in (await table.gm.fill(form, **SCENE_FORMS.get(label, {"notes": "x"}))).labels


async def test_away_does_not_bring_back_someone_who_left_meanwhile(table):
    form = await open_on_screen(table.gm, "Away")
    await open_on_sheet(table.ana, "Away")
    assert told(await table.gm.fill(form, who=choices(form, "who")["Mira is away"])).refuses(CHANGED)
    assert (await table.character("Mira")).away


@pytest.mark.parametrize("command", ["campaign delete", "character delete"])
async def test_an_old_delete_for_good_erases_nothing_new(table, command):
    asked = await table.gm(command, **{"character": "Mira"} if "character" in command else {})
    await table.ana("harm", type="fog")
    assert told(await table.gm.press(asked, "Delete for good")).refuses("since you were asked")
    assert ((await table.character("Mira")).marks, asked.labels) == ({"fog": 1}, [])


@pytest.mark.parametrize(("action", "rolled", "waits"), [("reaction", "Reaction", 0), ("basic", "Force", 1)])
async def test_the_roll_form_shows_a_waiting_call_and_rolls_what_it_shows(table, action, rolled, waits):
    await table.gm("gm call", character="Mira", action="reaction", threat=2)
    form = await open_on_sheet(table.ana, "Roll")
    assert (filled_in(form)["action"], filled_in(form)["threat"]) == (["reaction"], ["2"])
    await table.ana.fill(form, approach="force", action=action)
    newest = (await table.ana("history")).text.splitlines()[1]
    assert (rolled in newest, "Reaction" in newest, len((await table.character("Mira")).questions)) == (
        True,
        not waits,
        waits,
    )


async def test_clash_never_starts_with_an_ally_picked(table):
    turn = await table.ana("turn start")
    form = await table.ana.press(turn, "Clash")
    assert filled_in(form)["target"] == []
    table.simulation.dice.load(*MESSY)
    await table.ana.fill(form, target=choices(form, "target")["Tobin"])
    await table.gm("gm npc", name="Rat")
    form = await table.ana.press(turn, "Clash")
    assert filled_in(form)["target"] == [choices(form, "target")["Rat"]]


async def test_sheet_on_a_turn_is_that_characters_for_their_player(table):
    await table.ana("character create", name="Vexa")
    turn = await table.ana("turn start", character="Mira")
    sheets = [await person.press(turn, "Sheet") for person in (table.ana, table.ben)]
    assert [each.messages[0].embeds[0].title for each in sheets] == ["Mira", "Tobin"]


async def test_the_more_menu_is_reset_when_it_opens_a_form(table):
    screen = await table.gm("gm screen")
    before = screen.control("Restrain")[1]["in_menu"]
    assert (await table.gm.press(screen, "Restrain")).result.modal
    assert screen.control("Restrain")[1]["in_menu"] != before


async def test_a_wound_that_came_described_asks_only_for_its_approach(table):
    asked = await table.gm("gm harm", character="Mira", type="physical", amount=6, wound="a gash")
    assert ("hich approach" in asked, "escribe" in asked.everything) == (True, False)
    form = await table.gm.press(asked, "Pick the approach")
    assert "note" not in fields(form)
    await table.gm.fill(form, approach="force")
    [wound] = (await table.character("Mira")).conditions
    assert (wound.note, wound.penalty) == ("a gash", ("force",))


async def test_my_notes_are_for_their_player_and_the_gms(table):
    sheet = await table.ana("sheet")
    reply = await table.ana.fill(await table.ana.press(sheet, "My notes"), notes="a duke's purse")
    assert (told(reply).is_private, "purse" in table.shown_to(table.ben)) == (True, False)
    for person, knows in ((table.ana, True), (table.gm, True), (table.ben, False)):
        for command, options in (("sheet", {"private": True}), ("history", {})):
            assert ("purse" in await person(command, character="Mira", **options)) == knows
    assert "purse" not in await table.ana("sheet")
    await table.gm.fill(await table.gm.press(sheet, "My notes"), notes="an empty purse")
    assert filled_in(await table.ana.press(sheet, "My notes")) == {"notes": "an empty purse"}


async def test_my_notes_are_exported_and_undone_with_the_character(table):
    await table.ana.fill(await open_on_sheet(table.ana, "My notes"), notes="rope\n  50 feet")
    file = await (await table.ana("character export")).json()
    await table.ben("character import", file=upload(file), name="Twin")
    for server, name in ((table, "Twin"), (await copy_of(table), "Mira")):
        assert (await server.character(name)).player_notes == "rope\n  50 feet"
    assert (await table.ana("undo")).refuses("Taken out: rope")
    assert not (await table.character("Mira")).player_notes


@pytest.mark.parametrize("secret", [{"veiled": True}, {"notes": "lies"}])
async def test_a_file_with_a_secret_is_not_left_under_a_public_reply(table, secret):
    assert (await table.gm("character import", file=upload({"name": "Ogre", "npc": True} | secret)))[0].is_private


def test_a_control_that_carries_what_it_showed_cannot_be_left_unchecked():
    async def handler(self, control: controls.Hold, exchange):
        pass

    with pytest.raises(TypeError, match="needs `holds`"):
        on_press()(handler)


async def test_heal_does_not_clear_harm_that_came_while_it_was_open(table):
    await table.ana("harm", type="fog")
    form = await open_on_sheet(table.gm, "Heal", character="Mira")
    await table.ana("harm", type="physical")
    assert told(await table.gm.fill(form, box="all")).refuses(CHANGED)


@pytest.mark.parametrize(("approach", "is_stale"), [("force", False), ("guile", True)])
async def test_a_roll_is_stale_only_if_its_own_pool_changed(table, approach, is_stale):
    form = await open_on_sheet(table.ana, "Roll")
    await table.ana("harm", type="fog", amount=4)
    assert (CHANGED in await table.ana.fill(form, approach=approach)) == is_stale


async def test_a_second_try_does_not_draw_over_the_text_that_was_given_back(table):
    form = await open_on_sheet(table.ana, "My notes")
    await table.gm.fill(await open_on_sheet(table.gm, "My notes", character="Mira"), notes="theirs")
    reply = told(await table.ana.fill(form, notes="mine"))
    for form in [await table.ana.press(reply, "Try again") for _ in range(2)]:
        await table.ana.fill(form, notes="both")
    assert "mine" in reply


async def test_a_pick_that_has_gone_leaves_the_rest_of_the_form(table):
    await table.gm("gm npc", name="Rat")
    form = await open_on_screen(table.gm, "Call")
    await table.gm("undo")
    reply = told(await table.gm.fill(form, who=choices(form, "who")["Rat"], note="the ledge"))
    assert filled_in(await table.gm.press(reply, "Try again"))["note"] == "the ledge"
