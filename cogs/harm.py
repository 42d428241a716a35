"""/harm, and the buttons that give or heal harm."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AHarm, OwnList, Points, described
from bot.dispatch.router import on_press
from bot.engine.sheet import Blow
from bot.engine.terms import Box, Harm
from bot.play import harm, roster, views
from bot.ui import (
    controls,
    forms,
    summary_buttons,
)


class HarmTrack(commands.Cog):
    """Marking and clearing the Harm track."""

    @app_commands.command(name="harm")
    @described(amount="Points of harm (1)")
    async def take(
        self, interaction: Interaction, type: AHarm, amount: Points = 1, character: OwnList | None = None
    ) -> None:
        """Mark harm on your own character."""
        await serving.act(interaction, lambda table: harm.take(table, character, type, amount))

    @on_press
    async def _harm_roller(self, control: controls.HarmRoller, exchange: Exchange) -> None:
        blow = Blow(control.harm, control.points)
        await exchange.use_up(control, lambda table: harm.give(table, control.character, blow))

    @on_press
    async def _harm_foe(self, control: controls.HarmFoe, exchange: Exchange) -> None:
        if foe := presses.picked(exchange.interaction):
            await exchange.use_up(control, lambda table: harm.give(table, foe, Blow(control.harm, control.points)))
            return
        foes = await exchange.view(
            lambda table: views.foes_to_harm(table, control.character, control.origin, control.token)
        )
        await exchange.send([summary_buttons.foe_menu(control, foes)])

    @on_press
    async def _harm_from_sheet(self, control: controls.SheetHarm, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            character = await exchange.view(lambda table: roster.controlled(table, control.character))
            await exchange.replier.open_form(forms.harm(character, control))
            return
        values = presses.filled_in(exchange.interaction)
        kind, points = Harm(values["type"]), forms.number(values, "amount") or 1
        await exchange.report(lambda table: harm.take(table, control.character, kind, points))

    @on_press
    async def _heal_from_sheet(self, control: controls.SheetHeal, exchange: Exchange) -> None:
        if not presses.is_form(exchange.interaction):
            [character] = await exchange.view(lambda table: roster.for_gm(table, control.character))
            await exchange.replier.open_form(forms.heal(character, control))
            return
        values = presses.filled_in(exchange.interaction)
        box, marks = forms.term(values, "box", Box), forms.number(values, "amount")
        await exchange.report(lambda table: harm.heal(table, control.character, box, marks))


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(HarmTrack())
