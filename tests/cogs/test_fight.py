import re

import pytest

from bot.engine.terms import Ask
from tests.evening import nudge
from tests.sheets import asks, held, parse_marks
from tests.simulated import remember, told


async def test_a_fight_from_the_first_blow_to_the_clash_with_a_restart_in_the_middle(table, simulation):
    summary = await table.gm("gm harm", character="Mira", type="physical", amount=5)
    assert "Fatigue 0 → 4 · one Fog spills over · now Exhausted" in summary
    assert (await table.character("Mira")).marks == parse_marks("F4 G1 Exhausted")
    assert "Mira · Force · 2d2t" in await table.ana("roll", approach="force")
    assert "Mira · Guile · 1d0t" in await table.ana("roll", approach="guile")

    prompt = (await table.gm("gm harm", character="Mira", type="mental", amount=4))[1]
    assert (await table.character("Mira")).marks == parse_marks("F4 G4 Exhausted Panicked")
    assert (prompt.labels, prompt.pinged) == (["Fight", "Flight", "Freeze"], [table.ana.id])
    assert "Freeze: The GM acts against you" in prompt

    await simulation.restart()
    assert (await table.ben.press(prompt, "Fight")).refuses("another player's character")
    fight = await table.ana.press(prompt, "Fight")
    assert prompt.text == "Panic strikes. Mira fights."
    assert prompt.labels == []
    clash = await table.ana.press(fight, "Roll")
    assert "Mira · Clash with Discipline · 1d3t" in clash.public
    assert "+1t Fatigue, +1t Exhausted, +1t Fight" in clash
    assert "1d2t" in await table.ana("roll", approach="discipline")
    assert "1d2t" in await table.ana.press(clash, "Roll again")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("gm harm", {"character": "party", "type": "physical"}),
        ("roll", {"approach": "force"}),
        ("dice", {"pool": "3d2t"}),
        ("character create", {"name": "Sable"}),
        ("gm scene end", {}),
    ],
)
async def test_a_command_with_no_prompt_costs_one_request_and_one_transaction(table, simulation, command, options):
    await table.gm("character create", name="Wren")
    statements, requests = [], len(simulation.env.http_requests)
    await simulation.game.database.write(lambda db: db.set_trace_callback(statements.append))
    statements.clear()
    await table.gm(command, **options)
    assert len(simulation.env.http_requests) == requests + 1
    assert [statement for statement in statements if statement.startswith(("BEGIN", "COMMIT"))] == [
        "BEGIN IMMEDIATE",
        "COMMIT",
    ]


async def test_a_second_press_is_told_privately_what_was_chosen(table):
    prompt = await table.gm("gm panic", character="Mira")
    fight, flight = remember(prompt, "Fight"), remember(prompt, "Flight")
    await table.ana.press(prompt, "Fight")
    for person, button in ((table.ana, fight), (table.gm, flight)):
        assert told(await person.press_as_it_was(button)).refuses("Mira fights")
    assert asks(await table.character("Mira")) == [Ask.FIGHT]


@pytest.mark.parametrize(("command", "options"), [("undo", {}), ("gm heal", {"character": "Mira", "box": "panicked"})])
async def test_a_prompt_whose_box_is_gone_is_removed_and_a_late_press_changes_nothing(table, command, options):
    prompt = (await table.gm("gm harm", character="Mira", type="mental", amount=5))[1]
    fight = remember(prompt, "Fight")
    late = await table.ana("odds", pool="1")  # Stands for a client that still shows it.
    await table.gm(command, **options)
    assert prompt.is_removed
    await table.gm("gm harm", character="Mira", type="mental", amount=5)
    before = await table.characters()
    assert told(await table.ana.press_as_it_was((late.messages[0], *fight[1:]))).refuses("no longer needed")
    assert await table.characters() == before


async def test_no_line_needs_a_mention_that_does_not_ping(table):
    await table.gm("campaign gm add", who=table.gm_role)
    prompt = await table.gm("gm panic", character="Mira")
    await table.ana.press(prompt, "Flight")
    shown = [prompt, await table.ana("sheet"), await table.ana("history"), await table.gm("campaign settings")]
    unread = [re.sub(r" ?<@&?\d+>", "", seen.text) for seen in shown]
    for text, words in zip(unread, ["Mira flees", "Player character", "· GM\n", "a role"], strict=True):
        assert words in text


async def test_before_any_gm_has_acted_the_gm_role_is_pinged(table):
    prompt = await table.ana("harm", type="physical", amount=6)
    assert prompt.pinged == [table.gm_role.id]


async def test_the_gm_describes_a_scar_in_a_form_that_outlives_a_restart(table, simulation):
    await table.gm("gm mark", character="Mira", box="fatigue", amount=4)
    prompts = await table.gm("gm harm", character="Mira", type="physical", amount=3)
    listed = prompts[1]
    assert (prompts.pinged, listed.is_private, "Waiting: 2" in listed) == ([], True, True)
    await table.gm.pick(listed, "2. Mira: Scar to describe")
    posted = told(await table.gm.press(listed, "Nudge"))
    assert told(await table.ana.press(posted, "Describe")).refuses("Only a GM")
    form = await table.gm.press(listed, "Describe")
    await simulation.restart()
    await table.gm.fill(form, note="crushed hand", approach="finesse", mark="two fingers lost", track="6")
    assert ("Waiting: 1" in listed, "Wound to describe" in listed, "Scar" in listed) == (True, True, False)
    sheet = await table.ana("sheet")
    assert "Scar (crushed hand) · -1d Finesse · track 0/6" in sheet
    assert "two fingers lost" in sheet


async def test_the_player_describes_an_instability_but_not_its_track(table):
    prompt = (await table.gm("gm mark", character="Mira", box="unstable"))[1]
    form = await table.ana.press(prompt, "Describe")
    assert prompt.pinged == [table.ana.id]
    assert "track" not in str(form.result.modal)
    await table.ana.fill(form, note="hears the well", approach="empathy")
    assert held(await table.character("Mira"), "Instability").penalty == ("empathy",)


async def test_nudge_posts_questions_again_and_the_gm_answers_or_dismisses_them(table):
    lost = await table.gm("gm panic", character="party")
    table.env.backend.delete_message(table.channel.id, lost.messages[0].id)
    own = await table.ana("pending")
    assert (own.is_private, own.labels[:3], own.pinged) == (True, ["Fight", "Flight", "Freeze"], [])
    again = await nudge(table.gm, character="Mira")
    assert (again.labels, table.ana.id in again.pinged) == (["Fight", "Flight", "Freeze"], True)
    listed = await table.gm("pending")
    assert (listed.is_private, len(listed.messages)) == (True, 1)
    await table.gm.press(listed, "Dismiss")
    await table.gm.press(listed, "Flight")
    assert [asks(await table.character(name)) for name in ("Mira", "Tobin")] == [[], [Ask.FLIGHT]]
    assert (await table.ana("pending")).refuses("Nothing is waiting")
    await table.gm.press(await table.gm("pending"), "Dismiss")
    assert asks(await table.character("Tobin")) == []
