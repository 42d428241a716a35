"""/rules and /help."""

from discord import app_commands
from discord.app_commands import Transform
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.play.views.suggestions import Suggestion
from bot.ui import reference
from cogs.options import Suggested, described


def all_commands(interaction: Interaction) -> list[reference.Command]:
    return [each for each in interaction.client.tree.walk_commands() if isinstance(each, app_commands.Command)]


def _help_topics(table: Table, typed: str, interaction: Interaction) -> list[Suggestion]:
    known = reference.help_topics(all_commands(interaction), table.rules)
    return suggestions.best(typed.lstrip("/ "), map(Suggestion, known))


RulesTopic = Transform[str, Suggested(lambda table, typed, _: suggestions.rule_topics(table, typed))]
HelpTopic = Transform[str, Suggested(_help_topics)]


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
