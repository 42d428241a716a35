"""/roll, /dice, /odds and /gm call."""

from discord import app_commands

from bot.engine.sheet import Attempt
from bot.engine.terms import Action
from bot.play import calls, rolling
from bot.ui import desk, reference
from bot.ui.desk import Interaction
from bot.ui.options import AnAction, AnApproach, Bonus, OwnList, Targets, Threat, described
from cogs import gm


@app_commands.command()
@described()
async def roll(
    interaction: Interaction,
    approach: AnApproach,
    action: AnAction = Action.BASIC,
    bonus: Bonus = 0,
    threat: Threat = 0,
    character: OwnList | None = None,
    private: bool = False,
) -> None:
    """Roll an approach. The pool and its threat come from your sheet."""
    attempt = Attempt(action, bonus, threat)
    await desk.act(interaction, lambda table: rolling.roll(table, character, approach, attempt, private=private))


@app_commands.command()
@described()
async def dice(interaction: Interaction, pool: str) -> None:
    """Roll a bare pool."""
    await desk.act(interaction, lambda table: rolling.roll_pool(table, pool))


@app_commands.command()
@described()
async def odds(interaction: Interaction, pool: str) -> None:
    """Show the exact odds of a pool."""
    await desk.serve(interaction, lambda exchange: exchange.send([reference.odds(pool)]))


@gm.group.command()
@described(character=gm.WHO, approach="The approach (each player picks)", note="What it is for")
async def call(
    interaction: Interaction,
    character: Targets,
    approach: AnApproach | None = None,
    action: AnAction = Action.BASIC,
    threat: Threat = 0,
    note: str = "",
) -> None:
    """Ask for a roll. Each player presses one button."""
    await desk.act(
        interaction,
        lambda table: calls.call(table, character, approach, Attempt(action, threat=threat), note),
    )
