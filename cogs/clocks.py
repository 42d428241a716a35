"""The /clock commands, and a clock's +1 and -1 buttons."""

from discord import app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.serving import on_press
from bot.engine import limits
from bot.play import clocks
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.ui import controls
from cogs.options import Own, Suggested, described

_WHOSE = "Whose it is, if not yours, or for a GM the campaign's"
ClockName = Transform[
    str, Suggested(lambda table, typed, asked: suggestions.clock_names(table, typed, asked.namespace.character))
]


class Clocks(
    commands.GroupCog, group_name="clock", group_description="Count what is coming, or what is being worked on"
):
    @app_commands.command()
    @described(name="What it counts", size="Its segments", character=_WHOSE, hidden="Keep it from the players (GM)")
    async def add(
        self,
        interaction: Interaction,
        name: str,
        size: Range[int, limits.SHORTEST, limits.TRACK],
        character: Own | None = None,
        hidden: bool = False,
    ) -> None:
        """Start a clock."""
        await serving.act(interaction, lambda table: clocks.add(table, name, size, character, hidden=hidden))

    @app_commands.command()
    @described(name="The clock", amount="Ticks to add or take away (1)", character=_WHOSE)
    async def tick(
        self,
        interaction: Interaction,
        name: ClockName,
        amount: Range[int, -limits.TRACK, limits.TRACK] = 1,
        character: Own | None = None,
    ) -> None:
        """Tick a clock."""
        await serving.act(interaction, lambda table: clocks.tick(table, name, amount, character))

    @app_commands.command()
    @described(
        name="The clock",
        character=_WHOSE,
        new_name="Its new name",
        size="Its segments",
        hidden="Hide it, or show it (GM)",
    )
    async def edit(
        self,
        interaction: Interaction,
        name: ClockName,
        character: Own | None = None,
        new_name: str | None = None,
        size: Range[int, limits.SHORTEST, limits.TRACK] | None = None,
        hidden: bool | None = None,
    ) -> None:
        """Rename or resize a clock, hide it, or show it."""
        await serving.act(
            interaction, lambda table: clocks.edit(table, name, character, new_name=new_name, size=size, hidden=hidden)
        )

    @app_commands.command()
    @described(name="The clock", character=_WHOSE)
    async def remove(self, interaction: Interaction, name: ClockName, character: Own | None = None) -> None:
        """Take a clock away."""
        await serving.act(interaction, lambda table: clocks.remove(table, name, character))

    @on_press()
    async def _tick(self, control: controls.ClockPress, exchange: Exchange) -> None:
        def use_case(table: Table) -> None:
            table.permit.follows(control.origin)
            clocks.tick(table, control.clock, control.amount, control.owner)

        await exchange.act(use_case)
