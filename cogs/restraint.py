"""/gm restrain and /breakfree."""

from discord import app_commands
from discord.app_commands import Range

from bot.engine import limits
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt
from bot.engine.terms import Spend
from bot.play import restraint
from bot.ui import controls, desk, forms
from bot.ui.desk import Exchange, Interaction
from bot.ui.options import AnApproach, ASpend, Bonus, Own, Targets, Threat, described
from cogs import gm


@gm.group.command()
@described(character=gm.WHO, level="1 Controlled, 2 Bound, 3 Pinned, 0 free (one tighter)", note="What holds them")
async def restrain(
    interaction: Interaction,
    character: Targets,
    level: Range[int, 0, 3] | None = None,
    note: str | None = None,
) -> None:
    """Restrain characters."""
    await desk.act(interaction, lambda table: restraint.restrain(table, character, level, note))


@app_commands.command()
@described(
    impact="The Impact that you rolled at the table",
    approach="Or an approach for the bot to roll",
    threat="Threat dice from the opposition",
    spend="What leftover Impact buys (Loosen)",
    assisted="An ally helps",
    ignore_injury="Being Injured has no bearing on this",
)
async def breakfree(
    interaction: Interaction,
    impact: Range[int, 0, limits.IMPACT] | None = None,
    approach: AnApproach | None = None,
    bonus: Bonus = 0,
    threat: Threat = 0,
    spend: ASpend = Spend.LOOSEN,
    assisted: bool = False,
    ignore_injury: bool = False,
    character: Own | None = None,
) -> None:
    """Struggle against being Restrained."""
    attempt, struggle = Attempt(bonus=bonus, threat=threat), Struggle(spend, assisted, ignore_injury)

    async def ask(exchange: Exchange) -> None:
        table = await exchange.look()
        held = restraint.struggler(table, character, struggle)
        control = controls.BreakFree(table.id, 0, held.id, bonus, threat, spend, assisted, ignore_injury)
        await exchange.replier.open_form(forms.break_free(held, table.rules, control))

    if impact is None and approach is None:
        await desk.serve(interaction, ask)
    else:
        await desk.act(
            interaction,
            lambda table: restraint.break_free(table, character, impact, approach, attempt, struggle),
        )
