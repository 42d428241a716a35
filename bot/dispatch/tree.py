"""The command tree, which handles errors raised before a command's own code runs."""

import discord
from discord import app_commands

from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import GameClient, Interaction
from bot.dispatch.serving import serve
from bot.engine.errors import RefusedError


class Tree(app_commands.CommandTree[GameClient]):
    """Passes discord.py's command errors to the error handler in `serving`."""

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Drop an autocomplete request that has expired, since Discord would reject the answer."""
        asks_suggestions = interaction.type is discord.InteractionType.autocomplete
        return not asks_suggestions or not interaction.client.clock.has_expired(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Reply to a failed slash command with a private error message."""

        async def fail(_exchange: Exchange) -> None:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise RefusedError(
                    "Your Discord has an old list of this bot's commands. Restart Discord, and try again."
                )
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await serve(interaction, fail)
