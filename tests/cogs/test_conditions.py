import shutil
from importlib import resources

import pytest

from bot.engine.terms import Box
from bot.store.rulebook import read_rules
from tests.sheets import asks, held, names, parse_marks
from tests.simulated import told

MIRA = {"character": "Mira"}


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


async def test_a_wound_costs_a_die_until_two_rests_clear_it_with_its_box_and_threat(table, simulation):
    summary = await table.gm(
        "gm harm", character="Mira", type="physical", amount=6, wound="torn shoulder", approach="force"
    )
    assert summary.labels == []
    await table.gm("gm heal", character="Mira", box="exhausted")
    rolled = await table.ana("roll", approach="force")
    assert "1d2t" in rolled
    assert "2d Force, -1d Wound · +1t Fatigue, +1t Wounded" in rolled
    assert "Mira · 2 actions left" in await table.gm("gm downtime")
    assert "track 1/2\n1 Downtime action left" in await table.ana("rest")
    await simulation.restart()
    await table.ana("rest")
    assert "2d0t" in await table.ana("roll", approach="force")
    assert not (await table.character("Mira")).marked(Box.WOUNDED)


async def test_a_scar_clears_with_rest_and_the_permanent_mark_stays_until_the_gm_removes_it(table, simulation):
    form = await table.gm.press(await table.gm("gm mark", character="Mira", box="maimed"), "Describe")
    await table.gm.fill(form, note="a lost eye", approach="force")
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
    assert "Soaked" in await table.ana("roll", approach="force", action="chase")
    assert "drips" in await table.ana("sheet")
    assert "Soaked" not in await table.ana("roll", approach="force")
    assert "Drips" in await table.ana("rules", topic="Soaked")


async def test_a_list_of_conditions_is_given_and_cleared_in_one_action(table):
    await table.gm("gm condition add", character="Mira", name="Cursed")
    await table.gm("gm condition add", character="party", name="winded, Shaken, Winded, Cursed")
    assert names(await table.character("Tobin")) == ["Winded", "Shaken", "Cursed"]
    cleared = await table.gm("gm condition remove", character="Mira", name="Cursed, Winded")
    assert ("Cursed and Winded are cleared" in cleared, names(await table.character("Mira"))) == (True, ["Shaken"])
    await table.gm("undo")
    assert names(await table.character("Mira")) == ["Cursed", "Winded", "Shaken"]


async def test_a_list_with_a_slip_changes_nothing(table):
    assert (await table.gm("gm condition add", character="Mira", name="Winded, Shakn")).refuses("Did you mean Shaken")
    assert names(await table.character("Mira")) == []
    await table.gm("gm condition add", character="Mira", name="Winded")
    assert (await table.gm("gm condition remove", character="Mira", name="Winded, Shakn")).refuses("Shakn")
    assert names(await table.character("Mira")) == ["Winded"]


async def test_a_comma_in_a_conditions_note_makes_no_list(table):
    for note in ("arm, left", "sword"):
        await table.gm("gm condition add", character="Mira", name="Broken", note=note)
    await table.gm("gm condition remove", character="Mira", name="Broken arm, left")
    assert [condition.note for condition in (await table.character("Mira")).conditions] == ["sword"]


async def test_a_new_condition_is_named_once(table):
    seen = await table.gm("gm condition add", character="Tobin", name="Bleeding", note="a deep cut")
    assert (seen.text.count("Bleeding"), "New (a deep cut)" in seen) == (1, True)


async def test_escalate_is_no_longer_needed_once_the_gm_has_removed_the_minor(table):
    await table.gm("gm condition add", **MIRA, name="Winded")
    offer = await table.gm("gm condition add", **MIRA, name="Winded")
    await table.gm("gm condition remove", **MIRA, name="Winded")
    assert told(await table.gm.press(offer, "Escalate")).refuses("no longer needed")
    assert names(await table.character("Mira")) == []


async def test_escalating_after_the_scene_keeps_the_note_and_the_penalty(table):
    await table.gm("gm condition add", **MIRA, name="Singed", note="lamp oil", penalty="finesse")
    await table.gm.press(await table.gm("gm scene end"), "Escalate")
    injured = held(await table.character("Mira"), "Injured")
    assert (injured.note, injured.penalty) == ("lamp oil", ("finesse",))


async def test_opening_downtime_leaves_the_scenes_escalate_on_offer(table):
    await table.ana("condition", name="Winded")
    ended = await table.gm("gm scene end")
    await table.gm("gm downtime")
    await table.gm.press(ended, "Escalate")
    assert names(await table.character("Mira")) == ["Exhausted"]


async def test_upgrading_into_a_major_that_is_held_keeps_both_penalties(table):
    await table.gm("gm condition add", **MIRA, name="Exhausted", penalty="force")
    await table.gm("gm condition add", **MIRA, name="Winded", penalty="finesse")
    await table.gm("gm condition upgrade", **MIRA, name="Winded")
    [exhausted] = (await table.character("Mira")).conditions
    assert set(exhausted.penalty) == {"force", "finesse"}


@pytest.mark.parametrize("approach", ["guile", "empathy"])
async def test_a_player_who_describes_an_instability_keeps_the_gms_approaches(table, approach):
    asked = await table.gm("gm mark", **MIRA, box="unstable")
    await table.gm("gm condition edit", **MIRA, name="Instability", penalty="guile, empathy")
    await table.ana.fill(await table.ana.press(asked, "Describe"), note="voices", approach=approach)
    instability = held(await table.character("Mira"), "Instability")
    assert (instability.note, set(instability.penalty)) == ("voices", {"guile", "empathy"})


async def test_what_a_description_lacks_can_still_be_given(table):
    asked = await table.gm("gm mark", **MIRA, box="unstable")
    await table.ana.fill(await table.ana.press(asked, "Describe"), note="   ", approach="guile")
    await table.ana.fill(await table.ana.press(await table.ana("pending"), "Describe"), note="voices", approach="guile")
    mira = await table.character("Mira")
    assert (mira.conditions[0].note, mira.conditions[0].penalty, asks(mira)) == ("voices", ("guile",), [])


async def test_shortening_a_track_loses_no_tick(table):
    await table.gm("gm mark", **MIRA, box="maimed")
    await table.gm("gm condition tick", **MIRA, name="Scar", amount=3)
    assert (await table.gm("gm condition edit", **MIRA, name="Scar", track=3)).refuses("3 ticks")
    track = held(await table.character("Mira"), "Scar").track
    assert (track.ticks, track.length) == (3, 4)


async def test_a_rest_with_nothing_to_do_spends_nothing(table):
    await table.gm("gm downtime")
    assert (await table.ana("rest")).refuses("no action was spent")
    assert (await table.character("Mira")).actions == 2


async def test_a_group_command_skips_and_names_those_whom_it_does_not_fit(table):
    await table.gm("gm restrain", character="Mira", note="a net")
    assert held(await table.character("Mira"), "Restrained")
    assert "Skipped Tobin" in await table.gm("gm restrain", character="party", level=0)
    assert names(await table.character("Mira")) == []


async def test_a_made_up_condition_is_not_taken_for_a_slip_of_an_unlike_name(table):
    assert "Did you mean" not in await table.gm("gm condition add", character="Mira", name="Cursed")
