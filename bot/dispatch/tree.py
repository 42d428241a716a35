"""What goes wrong with a command before its own code is reached."""

import discord
from discord import app_commands

from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import GameClient, Interaction
from bot.dispatch.serving import serve
from bot.engine.errors import RefusedError


class Tree(app_commands.CommandTree[GameClient]):
    """Sends those errors to the same handler as all others."""

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Drop a replayed request for suggestions, whose answer Discord would refuse."""
        asks_suggestions = interaction.type is discord.InteractionType.autocomplete
        return not asks_suggestions or not interaction.client.clock.has_expired(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Answer privately."""

        async def fail(_exchange: Exchange) -> None:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise RefusedError(
                    "Your Discord has an old list of this bot's commands. Restart Discord, and try again."
                )
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await serve(interaction, fail)
