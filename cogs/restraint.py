"""/breakfree, and the buttons on a hold."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AnApproach, ASpend, Bonus, Own, Threat, described
from bot.dispatch.router import on_press
from bot.engine import limits
from bot.engine.restrained import Struggle
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Approach, Spend
from bot.play import buttons, restraint
from bot.play.table import Table
from bot.ui import controls, forms


class Restraint(commands.Cog):
    """Tightening a hold, loosening it and struggling against it."""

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
            campaign, held, rules = await exchange.view(
                lambda table: (table.id, restraint.struggler(table, character, struggle), table.rules)
            )
            control = controls.BreakFree(campaign, 0, held.id, bonus, threat, spend, assisted, ignore_injury)
            await exchange.replier.open_form(forms.break_free(held, rules, control))

        if impact is None and approach is None:
            await serving.serve(interaction, ask)
        else:
            await serving.act(
                interaction,
                lambda table: restraint.break_free(table, character, impact, approach, attempt, struggle),
            )

    @on_press
    async def _hold(self, control: controls.Hold, exchange: Exchange) -> None:
        use_case = restraint.restrain if control.tighten else restraint.loosen
        await exchange.use_up(control, lambda table: use_case(table, control.character))

    @on_press
    async def _break_free(self, control: controls.BreakFree, exchange: Exchange) -> None:
        def struggler(table: Table) -> tuple[Character, Rules]:
            buttons.require_standing(table, control.origin)
            return restraint.struggler(table, control.character, Struggle()), table.rules

        def use_case(table: Table) -> None:
            if control.origin:
                buttons.require_standing(table, control.origin)
            values = presses.filled_in(exchange.interaction)
            approach, threat = forms.term(values, "approach", Approach), forms.number(values, "threat")
            impact = forms.number(values, "impact")
            attempt = Attempt(bonus=control.bonus, threat=control.threat if threat is None else threat)
            if approach is None:  # The form says that threat is only for the bot's roll.
                attempt = Attempt()
            restraint.break_free(table, control.character, impact, approach, attempt, forms.struggle(values, control))

        if presses.is_form(exchange.interaction):
            if exchange.interaction.message and not control.origin:  # Neither the command's form nor a summary's.
                exchange.is_on_sheet(control.character, own=control.own)
            await exchange.report(use_case)
        else:
            await exchange.replier.open_form(forms.break_free(*await exchange.view(struggler), control))
