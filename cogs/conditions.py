"""/condition, and Escalate."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Catalogued, OwnList, described
from bot.dispatch.router import on_press
from bot.play import (
    conditions,
)
from bot.play.held import key_of
from bot.play.table import Table
from bot.ui import (
    controls,
    pickers,
)
from bot.ui.cards import Card


class Conditions(commands.Cog):
    """Conditions, apart from the GM's commands for them."""

    @app_commands.command(name="condition")
    @described(name="A condition from the catalogue")
    async def take(
        self, interaction: Interaction, name: Catalogued, character: OwnList | None = None, note: str | None = None
    ) -> None:
        """Put a condition on your own character."""
        await serving.act(interaction, lambda table: conditions.take(table, character, name, note))

    @on_press
    async def _escalate(self, control: controls.Escalate, exchange: Exchange) -> None:
        await exchange.use_up(
            control, lambda table: conditions.escalate(table, control.character, control.minor, control.origin)
        )

    @on_press
    async def _escalate_any(self, control: controls.EscalateAny, exchange: Exchange) -> None:
        def options(table: Table) -> Card:
            pairs = [
                (f"{each.id}/{key_of(minor.name)}", f"{each.name}: {minor.name}")
                for each, minor in conditions.ignored(table)
            ]
            return pickers.ask("Escalate which?" if pairs else "Nothing is left to escalate.", control, pairs)

        if picked := presses.picked_value(exchange.interaction):
            character, minor = map(int, picked.split("/"))
            exchange.redraw = options
            await exchange.report(lambda table: conditions.escalate(table, character, minor))
        else:
            await exchange.ask(await exchange.view(options), control)

    @on_press
    async def _clear(self, control: controls.ClearHeld, exchange: Exchange) -> None:
        await exchange.report(
            lambda table: conditions.change_held(
                table, control.character, control.condition, control.key, conditions.REMOVE
            ),
            presses.retired(exchange.interaction),
        )
