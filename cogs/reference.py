"""/rules and /help."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import HelpTopic, RulesTopic, all_commands, described
from bot.ui import reference


class Reference(commands.Cog):
    @app_commands.command()
    @described(topic="Any word of the game, such as Winded, Restrained or Effort")
    async def rules(self, interaction: Interaction, topic: RulesTopic | None = None) -> None:
        """Look up a rule, as this campaign plays it."""
        await serving.show(interaction, lambda table: reference.rules(table.rules, topic))

    @app_commands.command(name="help")
    @described(topic="A command, a word of the game, player or GM")
    async def help_(self, interaction: Interaction, topic: HelpTopic | None = None) -> None:
        """Get started, or look up a command or a rule."""
        await serving.show(
            interaction,
            lambda table: reference.help_for(
                all_commands(interaction), interaction.client.command_ids, table.rules, topic, is_gm=table.is_gm
            ),
        )
