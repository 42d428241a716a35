"""Seeded walks through the real commands and the buttons that they post."""

import random

import pytest

from bot.engine.terms import Action, Approach, Box, Harm
from bot.store import history
from bot.ui import controls, screen
from tests.sheets import RULES
from tests.simulated import Seen, controls_of

NAMES = ["Mira", "Tobin", "Bandit", "Shade"]


def some_command(rng, table):
    who, many = rng.choice(NAMES), rng.choice([*NAMES, "party", "Mira, Shade"])
    condition, harm = rng.choice(RULES.conditions).name, {"type": rng.choice(list(Harm)), "amount": rng.randint(1, 6)}
    roll = {"approach": rng.choice(list(Approach)), "action": rng.choice([Action.CLASH, Action.REACTION, Action.CHASE])}
    player = rng.choice([table.ana, table.ben])
    return rng.choice(
        [
            (table.gm, "gm harm", {"character": many, "resistible": rng.random() < 0.3, **harm}),
            (player, "harm", harm),
            (player, "roll", roll),
            (player, "condition", {"name": condition}),
            (player, "turn start", {}),
            (player, "rest", {}),
            (player, "breakfree", {"approach": "force"}),
            (table.gm, "gm heal", {"character": many, "box": rng.choice(list(Box))}),
            (table.gm, "gm panic", {"character": who}),
            (table.gm, "gm call", {"character": many, **roll}),
            (table.gm, "gm condition add", {"character": many, "name": condition, "remind_after": 1}),
            (table.gm, "gm restrain", {"character": many}),
            (table.gm, "turn start", {"character": who}),
            (table.gm, "gm scene end", {}),
            (table.gm, "gm downtime", {}),
            (table.gm, "gm reveal", {"character": "Shade"}),
        ]
    )


def buttons(table):
    """List the controls in the channel, less the screen's Undo: the walk leaves undoing until its end."""
    shown = ((message, control) for message in table.shown_to(table.gm).messages for control in controls_of(message))
    return [(message, control) for message, control in shown if control.get("label") != "Undo"]


def belongs_to_an_action(control):
    """Redo outlives its action, and the buttons of the GM's screen never had one."""
    match controls.parse(control["custom_id"]):
        case controls.Redo():
            return False
        case controls.Screen(task=task):
            return task == screen.OPEN
    return True


async def use(table, rng, message, control):
    """Press a button or pick from a menu, and see through any form that it opens."""
    if "options" in control:
        return await table.gm.pick(Seen([message]), rng.choice(control["options"])["label"])
    seen = await table.gm.press_as_it_was((message, control, message._message.components))
    if form := seen.result.modal:
        fields = {row["component"]["custom_id"]: row["component"] for row in form["components"]}
        values = {name: value for name, value in (("note", "deep"), ("impact", "9")) if name in fields}
        for name, field in fields.items():
            if field.get("required", True) and name not in values:
                values[name] = rng.choice(field["options"])["value"] if "options" in field else "Alarm"
        await table.gm.fill(seen, **values)
    return seen


@pytest.mark.parametrize("seed", range(6))
async def test_any_actions_then_as_many_undos_give_the_start_and_no_posted_button_changes_it(table, seed):
    rng = random.Random(seed)
    await table.gm("gm npc", name="Bandit")
    await table.gm("gm npc", name="Shade", hidden=True)
    start, actors = await table.characters(), []
    for _ in range(45):
        logged = (await newest(table)).action
        if rng.random() < 0.4 and (choices := buttons(table)[-12:]):
            await use(table, rng, *rng.choice(choices))
        else:
            person, command, options = some_command(rng, table)
            await person(command, **options)
        if (row := await newest(table)).action != logged:
            actors.append(row)
    assert await table.characters() != start

    for row in reversed(actors):
        characters = await table.characters()
        named = {"character": characters[row.subject_id].name} if row.user_id != table.gm.id else {}
        assert "Undone: " in await table.gm("undo", **named)
    assert await table.characters() == start

    posted = [(message, control) for message, control in buttons(table) if belongs_to_an_action(control)]
    assert len(posted) > 5
    for message, control in posted:
        if control in controls_of(message) and not Seen([message]).is_removed:
            await use(table, rng, message, control)
            assert await table.characters() == start


async def newest(table):
    campaign = (await table.stored()).id
    [row] = await table.simulation.game.database.read(
        lambda db: history.page(db, campaign, character=None, player=None, hidden=[], skip=0, count=1)
    )
    return row
