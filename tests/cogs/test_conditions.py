import shutil
from importlib import resources

import pytest

from bot.engine.terms import Box
from bot.store.rulebook import read_rules
from bot.text import topics
from tests.sheets import RULES, held, names, parse_marks
from tests.simulated import remember, told


async def test_exposed_given_in_her_own_turn_clears_only_when_her_next_one_ends(table, simulation):
    await table.ana("turn start")
    await table.gm("gm condition add", character="Mira", name="Exposed")
    ended = await table.ana("turn end")
    await simulation.restart()
    bens = await table.ben.pick(ended, "Tobin")
    assert "Tobin's turn" in bens
    turn = told(bens)
    assert told(await table.person("Cal").pick(turn, "Mira")).refuses("another player's")
    assert "Tobin's turn ends" in await table.ben.pick(turn, "Mira")
    assert names(await table.character("Mira")) == ["Exposed"]
    assert "Exposed clears" in await table.gm("turn end")
    assert names(await table.character("Mira")) == []


async def test_starting_a_turn_ends_only_the_one_open_in_that_channel(table):
    await table.ana("turn start")
    await table.ben.in_channel(table.guild.create_text_channel("elsewhere"))("turn start")
    assert (await table.character("Mira")).turn_in == table.channel.id


async def test_when_the_scene_ends_only_winded_goes_and_the_gm_may_escalate_it(table, simulation):
    await table.ana("condition", name="Winded")
    await table.ana("condition", name="Bleeding")
    await table.ana("harm", type="fatigue", amount=2)
    await simulation.restart()
    summary = await table.gm("gm scene end")
    mira = await table.character("Mira")
    assert (names(mira), mira.marks) == (["Bleeding"], parse_marks("F2"))
    assert "Winded clears" in summary
    assert "Needs attention · Bleeding" in summary
    await table.gm.press(summary, "Escalate Winded")
    assert names(await table.character("Mira")) == ["Bleeding", "Exhausted"]
    assert summary.labels == ["Harm: Bleeding (GM)", "Treated: Bleeding (GM)"]
    assert "Exhausted (Major)" in await table.ana("party")


async def test_a_breather_is_for_everyone_unless_characters_are_named(table):
    await table.gm("gm condition add", character="party", name="Shaken")
    await table.gm("gm scene breather", character="Tobin")
    assert [names(await table.character(name)) for name in ("Mira", "Tobin")] == [["Shaken"], []]


async def test_bound_and_injured_impact_3_fails_and_impact_9_loosens_one_level(table, simulation):
    assert "No changing band" in await table.gm("gm restrain", character="Mira", level=2)
    await table.gm("gm condition add", character="Mira", name="Injured")
    failed = await table.ana("breakfree", impact=3)
    assert "still a struggle.\nMira struggles\n*Impact 3 - 1 Injured - 2 Bound leaves 0" in failed
    await simulation.restart()
    assert "Restrained 1, Controlled" in await table.ana.fill(await table.ana.press(failed, "Break free"), impact="9")
    assert (await table.character("Mira")).restraint.level == 1


async def test_breakfree_asks_then_rolls_and_getting_free_does_not_end_an_engagement(table, simulation):
    await table.gm("gm restrain", character="Mira")
    form = await table.ana("breakfree", threat=1, assisted=True)
    simulation.dice.load(1, 1, 1)
    freed = await table.ana.fill(form, approach="force")
    assert "2d1t" in freed
    assert "Impact 1 + 1 help - 1 Controlled leaves 1" in freed
    assert "still in any Engagement" in freed


async def test_tighten_and_loosen_count_once(table):
    summary = await table.gm("gm restrain", character="Mira", note="a net")
    tighten = remember(summary, "Tighten")
    tighter = told(await table.gm.press(summary, "Tighten"))
    assert told(await table.gm.press_as_it_was(tighten)).refuses("already answered")
    assert ((await table.character("Mira")).restraint.level, summary.labels) == (2, ["Break free"])
    assert "Controlled (a net)" in await table.gm.press(tighter, "Loosen")


async def test_a_wound_costs_a_die_until_two_rests_clear_it_with_its_box_and_threat(table, simulation):
    summary = await table.gm(
        "gm harm", character="Mira", type="physical", amount=6, wound="torn shoulder", approach="force"
    )
    assert summary.labels == []
    await table.gm("gm heal", character="Mira", box="exhausted")
    rolled = await table.ana("roll", approach="force")
    assert "1d2t" in rolled
    assert "2d Force, -1d Wound (torn shoulder) · +1t Fatigue, +1t Wounded" in rolled
    assert "Mira · 2 actions left" in await table.gm("gm downtime")
    assert "track 1/2\n1 Downtime action left" in await table.ana("rest")
    await simulation.restart()
    await table.ana("rest")
    assert "2d0t" in await table.ana("roll", approach="force")
    assert not (await table.character("Mira")).marked(Box.WOUNDED)


async def test_a_scar_clears_with_rest_and_the_permanent_mark_stays_until_the_gm_removes_it(table, simulation):
    form = await table.gm.press(await table.gm("gm mark", character="Mira", box="maimed"), "Describe")
    await table.gm.fill(form, note="a lost eye")
    await table.gm("gm downtime", actions=4, character="Mira")
    for _ in range(4):
        await table.ana("rest")
        await simulation.restart()
    sheet = await table.ana("sheet")
    assert ("Permanent\n- a lost eye" in sheet, "Scar" in sheet, "Maimed ○" in sheet) == (True, False, True)
    await table.gm("gm condition edit", character="Mira", name="permanent", note="an eyepatch")
    await table.gm("gm condition remove", character="Mira", name="eyepatch")
    assert names(await table.character("Mira")) == []


@pytest.mark.parametrize("closing", [("gm scene end", {}), ("gm downtime", {"actions": 0})], ids=lambda pair: pair[0])
async def test_opening_downtime_ends_the_scene_and_closing_it_names_who_had_actions_left(table, closing):
    await table.ana("condition", name="Winded")
    await table.gm("gm mark", character="Mira", box="panicked")
    assert "Winded clears" in await table.gm("gm downtime")
    await table.ana("recover", box="panicked")
    summary = await table.gm(closing[0], **closing[1])
    assert ("Tobin\nDowntime closes with 2 actions unspent" in summary, "Mira" in summary) == (True, False)


@pytest.mark.parametrize(
    ("choice", "after"), [("Escalate", [("Injured", 0)]), ("Keep", [("Singed", 1)]), ("Clear", [])]
)
async def test_a_reminder_offers_the_gm_escalate_keep_or_clear(table, choice, after):
    await table.gm("gm condition add", character="Mira", name="Singed", remind_after=1)
    await table.ana("turn start")
    prompt = (await table.ana("turn end"))[1]
    assert (prompt.labels, prompt.pinged) == (["Escalate", "Keep", "Clear"], [table.gm.id])
    await table.gm.press(prompt, choice)
    assert [(each.name, each.remind_in) for each in (await table.character("Mira")).conditions] == after


async def test_a_minor_given_twice_offers_the_gm_the_upgrade(table):
    await table.ana("condition", name="Distracted")
    await table.gm.press(await table.ana("condition", name="Distracted"), "Escalate")
    assert held(await table.character("Mira"), "Distracted").tier == "major"


async def test_the_gm_makes_up_edits_ticks_and_reshapes_conditions(table):
    await table.gm(
        "gm condition add", character="Mira", name="Cursed", penalty="Force and mental", track=3, note="by the well"
    )
    assert "-1d Force, Guile, Intuition and Empathy" in await table.ana("sheet")
    await table.gm("gm condition edit", character="Mira", name="cursed", penalty="none", note="-", lasts="scene")
    assert "track 2/3" in await table.gm("gm condition tick", character="party", name="Cursed", amount=2)
    assert "Cursed · Lasting · this scene · track 2/3" in await table.ana("sheet")
    for name in ("Winded", "Singed"):
        await table.gm("gm condition add", character="Tobin", name=name)
    await table.gm("gm condition combine", character="Tobin", name="winded, singed", into="Injured")
    await table.gm("gm condition downgrade", character="Tobin", name="Injured")
    await table.gm("gm condition upgrade", character="Tobin", name="Singed", to="Blinded")
    assert names(await table.character("Tobin")) == ["Blinded"]


async def test_a_slip_in_a_conditions_name_is_pointed_out(table):
    assert (await table.ana("condition", name="Wnided")).refuses("Did you mean Winded?")
    assert (await table.gm("gm condition add", character="Mira", name="Wnided"))[1].refuses("Did you mean Winded?")


async def test_two_conditions_of_one_name_are_told_apart_by_their_notes(table):
    for note in ("arm, left", "sword"):
        await table.gm("gm condition add", character="Mira", name="Broken", note=note)
    assert (await table.gm("gm condition remove", character="Mira", name="Broken")).refuses("Which one?")
    [arm, _] = await table.gm.suggestions("gm condition remove", "name", character="Mira")
    await table.gm("gm condition remove", character="Mira", name=arm["name"])
    assert held(await table.character("Mira"), "Broken").note == "sword"


@pytest.mark.parametrize(
    ("command", "options", "reason"),
    [
        ("rest", {}, "no Downtime actions left"),
        ("recover", {"box": "exhausted"}, "not marked"),
        ("breakfree", {"impact": 3}, "not Restrained"),
        ("breakfree", {}, "not Restrained"),
        ("turn end", {}, "not Mira's turn"),
        ("gm condition combine", {"name": "Winded, winded", "into": "Injured"}, "at least two"),
        ("gm condition tick", {"name": "Winded"}, "no project track"),
        ("gm condition downgrade", {"name": "Winded"}, "already Minor"),
        ("gm condition downgrade", {"name": "Winded", "to": "winded"}, "already Minor"),
        ("gm condition remove", {"name": "Bleeding"}, "They have Winded"),
        ("gm condition add", {"name": "Wound"}, "only with its box"),
        ("gm condition add", {"name": "Cursed", "penalty": "luck"}, 'No approach "luck"'),
        ("gm restrain", {"level": 0}, "not Restrained"),
        ("gm harm", {"type": "fog", "threat": 1}, "resistible"),
    ],
)
async def test_what_the_rules_forbid_is_refused_privately_and_spends_nothing(table, command, options, reason):
    await table.ana("condition", name="Winded")
    before = await table.characters()
    assert (await table.gm(command, character="Mira", **options)).refuses(reason)
    assert await table.characters() == before


async def test_a_condition_added_to_a_copy_of_the_catalogue_works_with_no_change_to_the_code(
    table, simulation, tmp_path
):
    copy = shutil.copytree(str(resources.files("data")), tmp_path / "rules")
    with (copy / "conditions.toml").open("a") as file:
        file.write('\n[[conditions]]\nname = "Soaked"\ntier = "minor"\nmeaning = "drips"\nshown_on = ["chase"]\n')
    simulation.rules = read_rules(copy)
    await simulation.restart()
    await table.ana("condition", name="soaked")
    assert "Soaked: drips" in await table.ana("roll", approach="force", action="chase")
    assert "Soaked" not in await table.ana("roll", approach="force")
    assert "Drips" in await table.ana("rules", topic="Soaked")


async def test_every_rules_topic_is_listed_and_shown_with_its_rulings_marked(table):
    listed = await table.ana("rules")
    for topic, sections in topics.index(RULES).items():
        shown = await table.ana("rules", topic=topic)
        assert topic in listed
        assert shown.text.count("Ruling:") == sum(bool(section.ruling) for section in sections)
        assert "{" not in shown
        assert "(s)" not in shown
    assert "Ruling: It costs 1 action, adds 1 tick to every track and clears up to 3" in await table.ana(
        "rules", topic="rest"
    )
