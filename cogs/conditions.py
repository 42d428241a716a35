"""/condition and /gm condition."""

from discord import app_commands
from discord.app_commands import Range

from bot.engine import limits
from bot.engine.conditions import Terms
from bot.play import conditions
from bot.play.table import Table
from bot.ui import desk
from bot.ui.desk import Interaction
from bot.ui.options import (
    ADuration,
    AnyCondition,
    ATier,
    Catalogued,
    Held,
    HeldMinors,
    OwnList,
    Penalty,
    Reminder,
    Targets,
    TrackLength,
    Turns,
    described,
)
from cogs import gm

group = app_commands.Group(name="condition", description="Give and change conditions", parent=gm.group)
_HELD = {"character": gm.WHO, "name": "A condition that they have"}


@app_commands.command(name="condition")
@described(name="A condition from the catalogue")
async def take(
    interaction: Interaction, name: Catalogued, character: OwnList | None = None, note: str | None = None
) -> None:
    """Put a condition on your own character."""
    await desk.act(interaction, lambda table: conditions.take(table, character, name, note))


@group.command()
@described(character=gm.WHO, name="From the catalogue, or made up")
async def add(
    interaction: Interaction,
    character: Targets,
    name: AnyCondition,
    tier: ATier | None = None,
    note: str | None = None,
    penalty: Penalty | None = None,
    lasts: ADuration | None = None,
    turns: Turns | None = None,
    track: TrackLength | None = None,
    remind_after: Reminder | None = None,
) -> None:
    """Give a condition."""

    def use_case(table: Table) -> None:
        conditions.add(
            table,
            character,
            name,
            Terms(tier, note, conditions.penalty(penalty), lasts, turns, track, remind_after),
        )

    await desk.act(interaction, use_case)


@group.command()
@described(**_HELD)
async def remove(interaction: Interaction, character: Targets, name: Held) -> None:
    """Clear a condition, or remove a permanent mark."""
    await desk.act(interaction, lambda table: conditions.remove(table, character, name))


@group.command()
@described(**_HELD, to="What it becomes (its usual upgrade)")
async def upgrade(interaction: Interaction, character: Targets, name: Held, to: AnyCondition | None = None) -> None:
    """Make a condition Major."""
    await desk.act(interaction, lambda table: conditions.upgrade(table, character, name, to))


@group.command()
@described(**_HELD, to="What it becomes (its usual downgrade)")
async def downgrade(interaction: Interaction, character: Targets, name: Held, to: AnyCondition | None = None) -> None:
    """Make a condition Minor."""
    await desk.act(interaction, lambda table: conditions.downgrade(table, character, name, to))


@group.command()
@described(character=gm.WHO, name="Their Minors, with commas between", into="The Major that they become")
async def combine(
    interaction: Interaction,
    character: Targets,
    name: HeldMinors,
    into: AnyCondition,
    note: str | None = None,
) -> None:
    """Turn several Minors into one Major."""
    await desk.act(interaction, lambda table: conditions.combine(table, character, name, into, note))


@group.command()
@described(
    **_HELD,
    note="A new note, or - for none",
    track="Length of its project track, or 0 for none",
    remind_after="Turns until a reminder, or 0 for none",
)
async def edit(
    interaction: Interaction,
    character: Targets,
    name: Held,
    tier: ATier | None = None,
    note: str | None = None,
    penalty: Penalty | None = None,
    lasts: ADuration | None = None,
    turns: Turns | None = None,
    track: TrackLength | None = None,
    remind_after: Reminder | None = None,
) -> None:
    """Change a condition, or describe a permanent mark."""

    def use_case(table: Table) -> None:
        conditions.edit(
            table,
            character,
            name,
            Terms(tier, note, conditions.penalty(penalty), lasts, turns, track, remind_after),
        )

    await desk.act(interaction, use_case)


@group.command()
@described(**_HELD, amount="Ticks to add or take away (1)")
async def tick(
    interaction: Interaction,
    character: Targets,
    name: Held,
    amount: Range[int, -limits.TRACK, limits.TRACK] = 1,
) -> None:
    """Tick a condition's project track."""
    await desk.act(interaction, lambda table: conditions.tick(table, character, name, amount))
