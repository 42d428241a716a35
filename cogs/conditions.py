"""/condition, and Escalate."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Catalogued, OwnList, described
from bot.dispatch.router import on_press
from bot.play import (
    conditions,
)
from bot.ui import (
    controls,
)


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


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(Conditions())
