"""Listens for every button, menu and form."""

from discord.ext import commands

from bot.dispatch.game_client import Interaction
from bot.dispatch.router import Router


class Controls(commands.Cog):
    """Hands each press to the Cog whose control it is."""

    def __init__(self, router: Router) -> None:
        self.router = router

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Route it, unless it is a command."""
        await self.router.route(interaction)


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(Controls(Router(list(bot.cogs.values()))))
