"""/breakfree, and the buttons that tighten, loosen or break a hold."""

from functools import partial

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import redraws, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import sheet
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AnApproach, ASpend, Bonus, Own, Threat, described
from bot.dispatch.router import on_press
from bot.engine import limits
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt
from bot.engine.terms import Spend
from bot.play import restraint
from bot.play.state.table import Table
from bot.ui import controls


def _level_holds(control: controls.Hold, _: Interaction, table: Table) -> bool:
    character = table.characters.get(control.character)
    held = character.restraint if character else None
    return held is not None and control.shown == controls.of_hold(held)


class Restraint(commands.Cog):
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
        self,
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
            campaign, held = await exchange.view(
                lambda table: (table.id, restraint.struggler(table, character, struggle))
            )
            control = controls.BreakFree(campaign, 0, held.id, bonus, threat, spend, assisted, ignore_injury)
            await exchange.open_form(partial(sheet.break_free, control), control)

        if impact is None and approach is None:
            await serving.serve(interaction, ask)
        else:
            await serving.act(
                interaction,
                lambda table: restraint.break_free(table, character, impact, approach, attempt, struggle),
            )

    @on_press(holds=_level_holds)
    async def _hold(self, control: controls.Hold, exchange: Exchange) -> None:
        use_case = restraint.restrain if control.tighten else restraint.loosen
        await exchange.use_up(control, lambda table: use_case(table, control.character))

    @on_press(redraws.sheet)
    async def _break_free(self, control: controls.BreakFree, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.break_free, control), control)
