"""/condition, and the buttons that escalate or clear a condition."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Catalogued, OwnList, described
from bot.dispatch.router import on_press
from bot.play import conditions
from bot.play.state.records import key_of
from bot.play.state.table import Table
from bot.ui import controls, pickers
from bot.ui.cards import Card


def _to_escalate(control: controls.EscalateAny, table: Table) -> Card:
    pairs = [
        (f"{each.id}/{key_of(minor.handle)}", f"{each.name}: {minor.handle}")
        for each, minor in conditions.ignored(table)
    ]
    return pickers.ask("Escalate which?" if pairs else "Nothing is left to escalate.", control, pairs)


class Conditions(commands.Cog):
    @app_commands.command(name="condition")
    @described(name="A condition from the catalogue")
    async def take(
        self, interaction: Interaction, name: Catalogued, character: OwnList | None = None, note: str | None = None
    ) -> None:
        """Put a condition on your own character."""
        await serving.act(interaction, lambda table: conditions.take(table, character, name, note))

    @on_press()
    async def _escalate(self, control: controls.Escalate, exchange: Exchange) -> None:
        await exchange.use_up(control, lambda table: conditions.escalate(table, control.character, control.minor))

    @on_press(
        lambda control, interaction: partial(_to_escalate, control) if presses.picked_value(interaction) else None
    )
    async def _escalate_any(self, control: controls.EscalateAny, exchange: Exchange) -> None:
        if picked := presses.picked_value(exchange.interaction):
            character, minor = map(int, picked.split("/"))
            await exchange.act(lambda table: conditions.escalate(table, character, minor))
        else:
            await exchange.ask(await exchange.view(partial(_to_escalate, control)), control)

    @on_press()
    async def _clear(self, control: controls.ClearHeld, exchange: Exchange) -> None:
        await exchange.act(
            lambda table: conditions.change_held(
                table, control.character, control.condition, control.key, conditions.REMOVE
            )
        )
