"""What a whole evening leaves in its channel, and what it takes to begin one."""

import re

import pytest

from tests.evening import GOOD, MESSY, new, settled
from tests.simulated import Seen, told

MOST_MESSAGES, MOST_WORDS, MOST_PRESSES = 24, 420, 15
WORKINGS = r"waiting|no longer needed|The player|The GM applied|Took back|catalogue|keeps itself|\bbot\b|recorded"


def channel(table):
    return table.shown_to(table.ana).public


def newest(table, label):
    return Seen([next(each for each in reversed(channel(table).messages) if label in Seen([each]).labels)])


async def play_an_evening(table, *, typed=False):
    gm, dice = table.gm, table.simulation.dice
    party = {"Mira": table.ana, "Tobin": table.ben, "Wren": table.person("Cy"), "Oskar": table.person("Dee")}
    for name in ("Wren", "Oskar"):
        await party[name]("character create", name=name)
    before = len(channel(table).messages)
    await gm("gm board")
    await gm("gm scene start", name="The docks")
    await gm("clock add", name="Alarm", size=4)
    call = await gm("gm call", character="party", approach="finesse", note="Slip past the watch")
    for player, face in zip(party.values(), (6, 4, 5, 2), strict=True):
        dice.load(face, 1, 1)
        await player.press(call, "Roll")
    await gm("clock tick", name="Alarm")
    await gm("gm npc", name="Cultist", count=5, boxes=2)
    turn = await gm("turn start", character="Mira")
    for number, (player, after) in enumerate(
        zip(party.values(), ["Tobin", "Wren", "Oskar", "Cultist"], strict=True), 1
    ):
        dice.load(*(GOOD if number % 2 else MESSY))
        foe = await table.character(f"Cultist {number}")
        await gm.press(new(await player.fill(await player.press(turn, "Clash"), target=str(foe.id))), "Apply")
        choice = next(each for labels in turn.labels if isinstance(labels, list) for each in labels if after in each)
        turn = new(await player.pick(turn, choice))
    volley = await gm("gm harm", character="Mira, Tobin", type="physical", amount=2, resistible=True, note="crossbows")
    dice.load(*MESSY)
    await table.ana.press(volley, "Resist: Finesse")
    await table.ben.press(volley, "Take it")
    stress = await gm("gm harm", character="party", type="stress", amount=2)
    for player in party.values():
        await player.press(stress, "All Fog")
    await gm("gm restrain", character="Wren", note="a net")
    await party["Wren"]("breakfree", impact=3)
    await gm("gm condition add", character="Oskar", name="Shaken")
    await gm("gm harm", character="Wren", type="physical", note="the fall")
    await gm("undo")
    await gm("gm harm", character="Tobin", type="physical", amount=3, wound="a bolt in the thigh", approach="force")
    await party["Oskar"].press(await gm("gm panic", character="Oskar"), "Flight")
    await gm.press(newest(table, "No Chase"), "Chase")
    for _ in range(2):
        dice.load(6, 1, 1)
        await (
            party["Oskar"]("roll", approach="finesse", action="chase")
            if typed
            else party["Oskar"].press(newest(table, "Roll Finesse"), "Roll Finesse")
        )
    await gm.press(await gm("gm scene end", note="The ship sails without them."), "Clear away")
    downtime = await gm("gm downtime")
    for player in party.values():
        await player.press(downtime, "Rest")
    for _ in range(3):
        await settled(table)
    return Seen(channel(table).messages[before:])


@pytest.mark.parametrize("typed", [False, True], ids=["Chase rolls pressed", "Chase rolls typed"])
async def test_an_evening_stays_within_its_budget(table, typed):
    left = await play_an_evening(table, typed=typed)
    words = [each for each in left.text.split() if re.search("[A-Za-z]", each) and not re.search(r"\d", each)]
    assert len(left.messages) <= MOST_MESSAGES
    assert len(words) <= MOST_WORDS


async def test_an_evening_never_speaks_of_its_own_workings(table):
    assert re.findall(WORKINGS, (await play_an_evening(table)).text, re.IGNORECASE) == []


async def test_from_the_welcome_five_people_have_sheets_and_one_has_rolled_in_15_presses(simulation):
    server = await simulation.add_server()
    server.env.bot.dispatch("guild_join", server.env.bot.get_guild(server.guild.id))
    await server.env.settle()
    everyone = [server.gm, server.ana, server.ben, server.person("Cy"), server.person("Dee")]
    before = len(server.env.backend.interactions)
    form = await server.gm.press(channel(server), "Start here")
    await server.gm.fill(form, channel=[server.channel])
    for number, person in enumerate(everyone):
        form = await person.press(newest(server, "Join"), "Join")
        await person.fill(form, name=f"Hero {number}", physical="2 1 3", mental="0, 1, 2")
    sheet = await server.ana.press(newest(server, "Join"), "Sheet")
    roll = await server.ana.fill(await server.ana.press(sheet, "Roll"), approach="finesse")
    assert "Hero 1 · Finesse · 3d0t" in told(roll).public
    assert len(await server.characters()) == len(everyone)
    assert len(server.env.backend.interactions) - before <= MOST_PRESSES
