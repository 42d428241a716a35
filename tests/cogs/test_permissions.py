"""Every command, autocomplete, button and form, found from the bot itself, as five kinds of people."""

from dataclasses import replace

import pytest

from bot.play import chases, clocks, harm_offers
from bot.play.lookup import casts
from bot.ui import controls
from cogs.screen_forms import SCREEN_FORMS
from scripts import fill_docs
from tests.evening import on_screen, thread
from tests.simulated import Simulation, controls_of, told

ROLES = ["owner", "other player", "gm", "other gm", "outsider"]
GM_ONLY, OWNER, ANYONE, EVERYWHERE = {"gm"}, {"owner", "gm"}, set(ROLES) - {"outsider"}, set(ROLES)
PLAYERS = {"owner", "other player"}
REFUSALS = (
    "Only a GM",
    "Only their player",
    "Only that player",
    "Only the GM ",
    "No character",
    "You have no character",
    "no longer needed",
)
MIRA = {"character": "Mira"}
HELD = {"character": "Mira", "name": "Winded"}
FILE = ("file.json", b'{"name": "Wren"}')
# Who may use each command, with options that work for them. Someone from another server is no GM there.
COMMANDS = {
    "character create": (EVERYWHERE, {"name": "Wren"}),
    "character import": (EVERYWHERE, {"file": FILE}),
    "character edit": (OWNER, MIRA | {"force": 4}),
    "character use": (OWNER, {"character": "Old Mira"}),
    **dict.fromkeys(["character retire", "character delete", "character export", "rest", "pending"], (OWNER, MIRA)),
    **dict.fromkeys(["turn start", "turn end", "undo"], (OWNER, MIRA)),
    "harm": (OWNER, MIRA | {"type": "fog"}),
    "condition": (OWNER, HELD),
    "roll": (OWNER, MIRA | {"approach": "force"}),
    "breakfree": (OWNER, MIRA | {"impact": 5}),
    "recover": (OWNER, MIRA | {"box": "exhausted"}),
    **dict.fromkeys(["sheet", "history"], (ANYONE, MIRA)),
    **dict.fromkeys(["character list", "party", "recap", "rules", "help"], (EVERYWHERE, {})),
    **dict.fromkeys(["dice", "odds"], (EVERYWHERE, {"pool": "2d"})),
    "clock add": (OWNER, MIRA | {"name": "Forge", "size": 4}),
    **dict.fromkeys(["clock tick", "clock remove"], (OWNER, MIRA | {"name": "Map"})),
    "clock edit": (OWNER, MIRA | {"name": "Map", "size": 6}),
    "gm harm": (GM_ONLY, MIRA | {"type": "fog"}),
    **dict.fromkeys(["gm heal", "gm mark"], (GM_ONLY, MIRA | {"box": "fatigue"})),
    **dict.fromkeys(["gm panic", "gm restrain", "gm call", "gm chase"], (GM_ONLY, MIRA)),
    **dict.fromkeys(["gm scene join", "gm scene leave"], (GM_ONLY, MIRA)),
    **dict.fromkeys([f"gm condition {verb}" for verb in ("add", "remove", "upgrade", "tick")], (GM_ONLY, HELD)),
    "gm condition downgrade": (GM_ONLY, HELD | {"to": "Shaken"}),
    "gm condition edit": (GM_ONLY, HELD | {"note": "new"}),
    "gm condition combine": (GM_ONLY, MIRA | {"name": "Winded, Singed", "into": "Injured"}),
    **dict.fromkeys(["gm scene end", "gm scene breather", "gm downtime", "gm screen", "gm board"], (GM_ONLY, {})),
    **dict.fromkeys(["gm npc", "gm scene start", "campaign create", "campaign settings"], (GM_ONLY, {"name": "Wren"})),
    "gm reveal": (GM_ONLY, {"character": "Shade"}),
    "gm hide": (GM_ONLY, MIRA),
    "gm notes": (GM_ONLY, MIRA | {"text": "Shade follows her"}),
    "gm assign": (GM_ONLY, MIRA | {"player": "self"}),
    "campaign use": (GM_ONLY, {"name": "The North"}),
    "campaign gm add": (GM_ONLY, {"who": "self"}),
    "campaign gm remove": (GM_ONLY, {"who": "role"}),
    **dict.fromkeys(["campaign rules", "campaign export", "campaign delete"], (GM_ONLY, {})),
    "campaign import": (GM_ONLY, {"file": ("file.json", b'{"characters": [{"name": "Wren"}]}')}),
}
FOUND = {command.qualified_name: command for command in fill_docs.commands()}


async def a_busy_table(simulation):
    table = await simulation.add_table()
    rival, north = table.person("Rhea"), table.guild.create_text_channel("north")
    await table.gm("campaign create", name="The North")
    await table.gm.in_channel(north)("campaign use", name="The North")
    await table.gm.in_channel(north)("campaign gm add", who=rival.actor)
    await table.gm("campaign gm add", who=table.gm_role)
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm condition add", character="Shade", name="Shade's curse", tier="minor", lasts="cleared")
    await table.gm("gm panic", character="Shade")
    await table.gm("clock add", name="Shade's plan", size=6, hidden=True)
    await table.ana("character create", name="Old Mira")
    await table.ana("character retire")
    await table.gm("clock add", **MIRA, name="Map", size=4)
    await table.gm("gm downtime")
    await table.gm("gm harm", character="Mira", type="physical", amount=5)
    await table.gm("gm heal", character="Mira", box="fatigue", amount=2)
    await table.gm("gm restrain", character="Mira")
    await table.gm("gm condition add", character="Mira", name="Winded", track=3)
    await table.ana("turn start")
    await table.ana("condition", name="Singed")
    outsider = (await simulation.add_server("Elsewhere")).ana
    return dict(zip(ROLES, [table.ana, table.ben, table.gm, rival, outsider], strict=True))


@pytest.fixture
async def people(tmp_path, no_logged_errors):
    async with Simulation.after(a_busy_table, tmp_path) as simulation:
        yield simulation.scene


@pytest.fixture
def table(people):
    return people["gm"].server


def in_play(table):
    ticking = clocks.of_campaign(table, replace(table.viewer, is_gm=True))
    return harm_offers.waiting(table), chases.under_way(table), dict(casts.scenes(table)), ticking


async def state(table):
    stored = await table.stored()
    return stored.characters, stored.campaigns, stored.house, await table.simulation.game.view(stored.caller, in_play)


def was_refused(seen):
    return not seen.result.modal and told(seen).is_private and any(words in told(seen) for words in REFUSALS)


def refused_first(allowed):
    """Those who are refused change nothing, so all can share one table."""
    return sorted(ROLES, key=lambda role: role in allowed)


def test_the_table_names_every_command():
    assert COMMANDS.keys() == FOUND.keys()


@pytest.mark.parametrize("name", FOUND)
async def test_a_command_and_its_autocomplete(table, people, name):
    allowed, options = COMMANDS[name]
    before = await state(table)
    for role in refused_first(allowed):
        person = people[role]
        stand_ins = {"self": person.actor, "role": person.server.gm_role}
        given = {key: stand_ins.get(value, value) for key, value in options.items()}
        learned = ""
        for option in (option.name for option in FOUND[name].parameters if option.autocomplete):
            for filled in [{}] + [{"character": "Shade"}] * (option != "character" and "character" in options):
                offered = str(
                    await person.suggestions(name, option, **filled)
                    + await person.suggestions(name, option, "Sh", **filled)
                )
                if role not in allowed and option != "target":  # Anyone may Clash with Mira.
                    assert "Mira" not in offered
                    assert allowed != GM_ONLY or offered == "[]"
                learned += offered
        if role != "gm" and "character" in options:
            probe = await person(name, **given | {"character": "Shad"})
            assert was_refused(probe)
            learned += probe.everything
        seen = await person(name, **given)
        is_empty_list = name == "character list" and "You have no character here yet" in seen
        assert (was_refused(seen) and not is_empty_list) == (role not in allowed), f"{role}: {seen}"
        if role not in allowed:
            assert await state(table) == before
        assert role == "gm" or "Shade" not in learned + seen.everything
        assert name == "gm reveal" or "Shade" not in seen.public.everything


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("add", {"name": "Doom", "size": 4}),
        ("tick", {"name": "Alarm"}),
        ("remove", {"name": "Alarm"}),
        ("edit", {"name": "Alarm", "size": 6}),
    ],
)
async def test_only_a_gm_changes_the_clocks_of_the_campaign(table, people, name, options):
    await table.gm("clock add", name="Alarm", size=4)

    async def of_campaign():
        caller = (await table.stored()).caller
        return await table.simulation.game.view(
            caller, lambda table: clocks.of_campaign(table, replace(table.viewer, is_gm=True))
        )

    before = await of_campaign()
    for role in refused_first(GM_ONLY):
        seen = await people[role](f"clock {name}", **options)
        assert (await of_campaign() != before) == (role == "gm"), f"{role}: {seen}"


async def clash(table):
    table.simulation.dice.load(4, 1, 1, 1)
    return await table.ana("roll", approach="force", action="clash")


async def first_in_a_private_thread(table):
    return (await table.gm.in_channel(thread(table, "aside", private=True))("dice", pool="1"))[-1]


async def an_npcs_downtime(table):
    await table.gm("gm npc", name="Rat")
    return await table.gm("gm downtime", character="Rat")


async def mobs_clash(table):
    await table.gm("gm npc", name="Rat", count=2, boxes=3)
    call = await table.gm("gm call", character="all Rat", approach="force", action="clash")
    table.simulation.dice.load(1, 1)
    await table.gm.press(call, "Roll")
    return call


def listed(post):
    async def pending(table):
        await post(table)
        return await table.gm("pending", **MIRA)

    return pending


async def shared_panic(table):
    posted = await table.gm("gm panic", character="party")
    await table.ben.press(posted, "Flight")
    return posted


async def crowd(table):
    """Bring in more NPCs than one card has room for, and name them all."""
    await table.gm("gm npc", name="x" * 60, count=25)
    await table.gm("gm npc", name="y" * 60, count=25)
    return ", ".join(f"{letter * 60} {number}" for letter in "xy" for number in range(1, 26))


async def long_call(table):
    return await table.gm("gm call", character=await crowd(table), approach="force")


async def long_summary(table):
    return await table.gm("gm harm", character=await crowd(table), type="fog")


async def long_list(table):
    await table.gm("gm npc", name="Rat", count=11)
    rats = ", ".join(f"Rat {number}" for number in range(1, 12))
    await table.gm("gm panic", character=rats)
    return await table.gm("pending", character=rats)  # Its menu is copied to the presser, so it must not name Shade.


async def many_ignored(table):
    await table.gm("gm npc", name="Rat", count=16)
    await table.gm("gm condition add", character=", ".join(f"Rat {number}" for number in range(1, 17)), name="Winded")
    return await table.gm("gm scene end")


async def own_turn(table):
    await table.ana("turn end")
    return await table.ana("turn start")


async def foes_turn(table):
    await table.gm("gm npc", name="Rat")
    return await table.gm("turn start", character="Rat")


async def sheet_with_a_question(table):
    await table.gm("gm panic", **MIRA)
    return await table.gm("sheet", **MIRA)


async def joining_twice(table):
    return told(await table.ana.press(await table.ana("help"), "Join"))


async def bleeding(table):
    await table.ana("condition", name="Bleeding")
    return await own_turn(table)


async def screen_after_harm(table):
    await table.ana("turn end")
    await table.gm("gm harm", **MIRA, type="fog")
    return await table.gm("gm screen")


async def blocked_undo(table):
    return await table.gm("undo")


async def downtime_for_another_scene(table):
    await table.gm.in_channel(thread(table, "crypt"))("gm scene start", name="Crypt", character="Tobin")
    return told(await table.gm.press(await table.gm("gm screen"), "Downtime"))


def typed(who, command, **options):
    return lambda table: getattr(table, who)(command, **options)


async def long_screen(table):
    for _ in range(3):
        await table.gm("gm npc", name="x" * 60, count=25)
    return await table.gm("gm screen")


async def frozen(table):
    return told(await table.ana.press(await table.gm("gm panic", **MIRA), "Freeze"))


async def fleeing(table):
    return told(await table.ana.press(await table.gm("gm panic", **MIRA), "Flight"))


async def scene_without_mira(table):
    return await table.gm("gm scene start", name="The well", character="Tobin")


async def extras_left(table):
    await table.gm("gm npc", name="Rat", count=2, boxes=1)
    return await table.gm("gm scene end")


async def screen_with_extras(table):
    await table.gm("gm npc", name="Rat", count=2, boxes=1)
    return await table.gm("gm screen")


async def screen_with_a_spy(table):
    await table.gm("gm npc", name="Spy", hidden=True)
    return await table.gm("gm screen")


async def screen_of_a_scene(table):
    await table.gm("gm scene start", name="The well")
    return await screen_after_harm(table)


async def own_sheet_of_a_foe(table):
    await table.gm("gm npc", name="Rat")
    return await table.gm("sheet", character="Rat", private=True)


async def screen_with_two_minors(table):
    for name in ("Shaken", "Winded"):
        await table.gm("gm condition add", **MIRA, name=name)
    return await table.gm("gm screen")


async def bestiary(table):
    await table.gm("gm npc", name="Rat", count=0, boxes=1)
    return await on_screen(table.gm, "Bestiary")


async def reminded(table):
    await table.gm("gm condition add", **MIRA, name="Shaken", remind_after=1)
    await table.ana("turn end")
    await table.ana("turn start")
    return await table.ana("turn end")


async def undone(table):
    await table.ana("harm", type="fog")
    return await table.ana("undo")


CAMPAIGN_FILE = ("ice.json", b'{"name": "Ice", "characters": [{"name": "Wren"}]}')
RULES_FILE = ("rules.toml", b"[rulings]\nharm = 5")
DESCRIPTION = {"note": "deep", "approach": "force"}
FIRST = 0  # Stands for that choice in a form's menu.
EVERY = object()  # Stands for all of them.
HERE = object()  # Stands for the table's channel.
# Each kind of control: who may use it, how it gets posted, its label, and what goes in its form or menu.
CONTROLS = [
    (controls.Answer, OWNER, typed("gm", "gm panic", **MIRA), "Fight", None),
    (controls.Answer, OWNER, typed("ana", "harm", type="stress"), "Fog", None),
    (controls.Answer, OWNER, typed("gm", "gm harm", **MIRA, type="fog", resistible=True), "Take", None),
    (controls.Answer, GM_ONLY, frozen, "Done", None),
    (controls.Answer, GM_ONLY, fleeing, "Chase", None),
    (controls.Answer, GM_ONLY, fleeing, "No Chase", None),
    (controls.GmAction, GM_ONLY, frozen, "Harm", {"type": "fog"}),
    (controls.GmAction, GM_ONLY, frozen, "Condition", {"other": "Shaken"}),
    (controls.GmAction, GM_ONLY, frozen, "Clock", {"name": "Alarm"}),
    (controls.Answer, GM_ONLY, reminded, "Clear", None),
    (controls.Describe, GM_ONLY, typed("gm", "gm mark", **MIRA, box="wounded"), "Describe", DESCRIPTION),
    (controls.Describe, OWNER, typed("gm", "gm mark", **MIRA, box="unstable"), "Describe", DESCRIPTION),
    (controls.Answer, OWNER, typed("gm", "gm call", **MIRA, approach="force"), "Roll", None),
    (controls.Answer, GM_ONLY, listed(typed("gm", "gm panic", **MIRA)), "Dismiss", None),
    (controls.CardPress, OWNER, shared_panic, "Fight", None),
    (controls.CardPress, OWNER, typed("gm", "gm downtime", **MIRA), "Rest", None),
    (controls.SomethingElse, GM_ONLY, an_npcs_downtime, "Something else", {"note": "reads"}),
    (controls.CardPage, ANYONE, long_call, "More", None),
    (controls.SummaryPage, ANYONE, long_summary, "Read it all", None),
    (controls.WaitingPage, ANYONE, long_list, "Next", None),
    (controls.Nudge, GM_ONLY, listed(typed("gm", "gm panic", **MIRA)), "Nudge", None),
    (controls.ApplyHarm, GM_ONLY, clash, "Apply", None),
    (controls.ApplyAll, GM_ONLY, mobs_clash, "Apply all", None),
    (controls.ChangeHarm, GM_ONLY, clash, "Change", {"takes_amount": "3"}),
    (controls.DismissHarm, GM_ONLY, listed(clash), "Dismiss", None),
    (controls.PassTurn, OWNER, own_turn, "", "Mira · has acted"),
    (controls.Attend, GM_ONLY, bleeding, "Harm", {"type": "fog"}),
    (controls.ClearHeld, GM_ONLY, bleeding, "Treated", None),
    (controls.EscalateAny, GM_ONLY, many_ignored, "Escalate another", None),
    (controls.TurnRoll, OWNER, own_turn, "Clash", {"approach": "force"}),
    (controls.TurnRoll, OWNER, own_turn, "Roll", {"approach": "force"}),
    (controls.TurnRoll, GM_ONLY, foes_turn, "Attack", {"target": "Mira", "approach": "force"}),
    (controls.SheetOf, ANYONE, foes_turn, "Rat's sheet", None),
    (controls.OwnSheet, PLAYERS, own_turn, "Sheet", None),
    (controls.Screen, GM_ONLY, own_turn, "GM screen", None),
    (controls.Screen, GM_ONLY, screen_after_harm, "Harm", {"who": "party", "type": "fog"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Heal", {"who": "party", "box": "all"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Condition", {"who": "party", "other": "Shaken"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Change a condition", {"who": FIRST, "do": "remove"}),
    (controls.Screen, GM_ONLY, screen_with_two_minors, "Combine", {"who": EVERY, "into": "Broken"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Restrain", {"who": "party"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Call", {"who": "party"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Turn", {"who": FIRST}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Foes", {"name": "Rat"}),
    (controls.Screen, GM_ONLY, screen_with_a_spy, "Reveal", {"who": "Spy"}),
    (controls.Screen, GM_ONLY, screen_with_extras, "Hide", {"who": FIRST}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Secret condition", {"who": "party", "name": "Marked"}),
    (controls.Screen, GM_ONLY, screen_of_a_scene, "Privacy", {"who": FIRST}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Start on a character", {"who": FIRST, "name": "Oath"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Edit a clock", {"who": FIRST, "name": "Oath"}),
    (controls.Screen, GM_ONLY, screen_with_extras, "Clear away", {"which": "all"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Start scene", {"name": "The well"}),
    (controls.Screen, GM_ONLY, screen_of_a_scene, "End with a note", {"note": "They got out"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Retire or die", {"who": FIRST, "fate": "dies"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Chase", {"who": "party"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Tick or start", {"name": "Alarm"}),
    (controls.Screen, GM_ONLY, screen_after_harm, "Away", {"who": FIRST}),
    *(
        (controls.Screen, GM_ONLY, screen_after_harm, label, None)
        for label in ("End scene", "Downtime", "Waiting", "Undo", "Bestiary", "Characters")
    ),
    (controls.Notes, GM_ONLY, screen_after_harm, "Notes", {"notes": "She lies"}),
    (controls.Notes, GM_ONLY, own_sheet_of_a_foe, "Notes", {"notes": "A pet"}),
    (controls.SaveKind, GM_ONLY, own_sheet_of_a_foe, "Save", None),
    (controls.Forget, GM_ONLY, bestiary, "", "Forget Rat"),
    (controls.PickSheet, GM_ONLY, screen_after_harm, "Sheet", None),
    (controls.ViewAs, GM_ONLY, screen_after_harm, "View as player", None),
    (controls.RevealHeld, GM_ONLY, typed("gm", "gm condition add", **MIRA, name="Hexed", secret="gm"), "Reveal", None),
    (controls.OpenPlace, GM_ONLY, first_in_a_private_thread, "The whole table", None),
    (controls.SwitchScene, GM_ONLY, scene_without_mira, "Make private", None),
    (controls.ChasePress, OWNER, typed("gm", "gm chase", **MIRA), "Roll Force", None),
    *(
        (controls.ChasePress, GM_ONLY, typed("gm", "gm chase", **MIRA), label, None)
        for label in ("+1 runners", "Next round", "End it")
    ),
    (controls.ClockPress, OWNER, typed("gm", "clock tick", **MIRA, name="Map"), "+1", None),
    (controls.ClockPress, GM_ONLY, typed("gm", "clock add", name="Alarm", size=4), "+1", None),
    (controls.JoinScene, GM_ONLY, scene_without_mira, "", "Mira"),
    (controls.ClearAway, GM_ONLY, extras_left, "Clear away", None),
    (controls.Away, OWNER, typed("gm", "sheet", **MIRA), "Away", None),
    (controls.RollAgain, OWNER, clash, "Roll again", None),
    (controls.DiceAgain, ANYONE, typed("ana", "dice", pool="1"), "Roll again", None),
    (controls.Escalate, GM_ONLY, typed("gm", "gm scene end"), "Escalate", None),
    (controls.Hold, GM_ONLY, typed("gm", "gm restrain", **MIRA, level=2), "Loosen", None),
    (controls.BreakFree, OWNER, typed("gm", "gm restrain", **MIRA, level=2), "Break free", {"impact": "5"}),
    (controls.NextTurn, OWNER, typed("ana", "turn end"), "", "Mira · has acted"),
    (controls.SheetRoll, OWNER, typed("gm", "sheet", **MIRA), "Roll", {"approach": "force"}),
    (controls.SheetHarm, OWNER, typed("gm", "sheet", **MIRA), "Harm", {"type": "fog"}),
    (controls.SheetHeal, GM_ONLY, typed("gm", "sheet", **MIRA), "Heal", {"box": "all"}),
    (controls.EditSheet, OWNER, typed("gm", "sheet", **MIRA), "Edit", {"name": "Wren"}),
    (controls.PlayerNotes, OWNER, typed("gm", "sheet", **MIRA), "My notes", {"notes": "rope"}),
    (controls.WaitingFor, OWNER, sheet_with_a_question, "Waiting", None),
    (controls.Journal, ANYONE, typed("gm", "recap"), "Journal", None),
    (controls.EditStory, GM_ONLY, typed("gm", "recap"), "Edit", None),
    (controls.RetireInstead, OWNER, typed("ana", "character delete"), "Retire", None),
    (controls.StartHere, GM_ONLY, typed("gm", "help"), "Start here", {"channel": HERE}),
    (controls.Join, EVERYWHERE, typed("gm", "help"), "Join", None),
    (controls.Join, ANYONE, joining_twice, "Join with another", {"name": "Wren"}),
    (controls.Page, GM_ONLY, long_screen, "Next", None),
    (controls.Page, ANYONE, typed("gm", "history"), "Older", None),
    (controls.ReachAcross, GM_ONLY, downtime_for_another_scene, "Downtime", None),
    (controls.UndoThrough, GM_ONLY, blocked_undo, "Undo", None),
    (controls.EraseCharacter, OWNER, typed("ana", "character delete"), "Delete", None),
    (controls.EraseCampaign, GM_ONLY, typed("gm", "campaign delete"), "Delete", None),
    (controls.ApplyRules, GM_ONLY, typed("gm", "campaign rules", file=RULES_FILE), "Apply", None),
    (controls.Redo, OWNER, undone, "Redo", None),
    (controls.UseHere, GM_ONLY, typed("gm", "campaign create", name="Ice"), "Use here", None),
    (controls.ImportInto, GM_ONLY, typed("gm", "campaign import", file=CAMPAIGN_FILE), "Merge", None),
    (controls.Cancel, ANYONE, typed("ana", "character delete"), "Cancel", None),
]


def test_the_table_names_every_kind_of_control():
    """A choice of the More menu is pressed as its button, as most of the screen's are here."""
    assert {kind for kind, *_ in CONTROLS} == set(controls.KINDS) - {
        controls.MoreButtons,
        controls.TryAgain,
    }


def test_the_table_names_every_form_of_the_screen():
    labels = [label for kind, _, _, label, values in CONTROLS if kind is controls.Screen and values]
    assert {form.label for form in SCREEN_FORMS.values()} == set(labels)


def menu_of(seen):
    return next((message, each) for message in seen.messages for each in controls_of(message) if "options" in each)


async def copy_for(person, message):
    """Put the same controls in front of someone who would not normally be shown them."""
    result = await person("odds", pool="1")
    stored = result.messages[0]._message
    stored.components, stored.flags = list(message.components), message.flags
    return result


def sittings(allowed):
    """Part the roles into as few tables as can be: at each, only the last to press may change anything."""
    ordered, shared = refused_first(allowed), len(ROLES) - len(allowed) + 1
    return [ordered[:shared], *([role] for role in ordered[shared:])]


@pytest.mark.parametrize(
    ("roles", "kind", "allowed", "post", "label", "values"),
    [
        pytest.param(roles, kind, allowed, post, label, values, id=f"{kind.__name__}-{label}-{roles[-1]}")
        for kind, allowed, post, label, values in CONTROLS
        for roles in sittings(allowed)
    ],
)
async def test_a_button_menu_or_form(table, people, roles, kind, allowed, post, label, values):
    posted = await table.gm.find(await post(table), label)
    message, control = posted.control(label) if label else menu_of(posted)
    pressed = controls.CardPress if kind is controls.SomethingElse else kind  # That one is only a form.
    assert isinstance(controls.parse(control["custom_id"]), pressed)
    as_posted = replace(message._message)  # A press on a newer copy turns the message itself into a pointer.
    for role in roles:
        await check_use(table, people[role], role, allowed, as_posted, label, values)


def value_of(options, wanted):
    """Give what a form sends for its first choice, or for one whose label starts with a name."""
    if wanted is EVERY:
        return [each["value"] for each in options]
    if wanted == FIRST:
        return options[0]["value"]
    return next((each["value"] for each in options if each["label"].startswith(wanted)), wanted)


async def check_use(table, person, role, allowed, message, label, values):
    before, copy = await state(table), await copy_for(person, message)
    seen = await (person.pick(copy, values) if isinstance(values, str) else person.press(copy, label))
    assert was_refused(seen) == (role not in allowed), f"{role}: {seen}"
    if isinstance(values, dict):
        # The form has the button's id, so borrow one that the GM opened to check its submission too.
        form = await table.gm.press(await copy_for(table.gm, message), label) if role not in allowed else seen
        if role not in allowed:
            seen.result._interaction.modal, seen.result._interaction.response_kind = (
                form.result.modal,
                form.result._interaction.response_kind,
            )
        menus = {row["component"]["custom_id"]: row["component"] for row in form.result.modal["components"]}
        filled = {key: value_of(menus[key].get("options", []), wanted) for key, wanted in values.items()}
        filled |= {key: [person.channel] for key, wanted in values.items() if wanted is HERE}
        seen = await person.fill(seen, **filled)
        assert was_refused(seen) == (role not in allowed), f"{role}: {seen}"
    if role not in allowed:
        assert await state(table) == before
    assert "Shade" not in (seen.public if role == "gm" else seen).everything


async def test_an_outsider_who_turns_a_list_is_refused(simulation):
    table = await simulation.add_table()
    await table.gm("gm panic", character="party")
    listed = await table.gm("pending")
    outsider = (await simulation.add_server("Elsewhere")).ana
    copy = await copy_for(outsider, listed.messages[0]._message)
    assert was_refused(await outsider.pick(copy, listed.labels[3][1]))
