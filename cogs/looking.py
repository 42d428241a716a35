"""Commands that only look: /sheet, /party, /rules and /help."""

from discord import app_commands

from bot.ui import desk, reference, sheets
from bot.ui.desk import Interaction
from bot.ui.options import Anyone, HelpTopic, RulesTopic, all_commands, described


@app_commands.command()
@described()
async def sheet(interaction: Interaction, character: Anyone | None = None, private: bool = False) -> None:
    """Show a character's Harm, threat, approaches and conditions."""
    await desk.show(interaction, lambda table: sheets.sheet(table, character, private=private))


@app_commands.command()
async def party(interaction: Interaction) -> None:
    """Show everyone in a line or two each."""
    await desk.show(interaction, sheets.party)


@app_commands.command()
@described(topic="A box, condition, response or procedure")
async def rules(interaction: Interaction, topic: RulesTopic | None = None) -> None:
    """Look up a rule, as this campaign plays it."""
    await desk.show(interaction, lambda table: reference.rules(table.rules, topic))


@app_commands.command(name="help")
@described(topic="A command, or player, or GM")
async def help_(interaction: Interaction, topic: HelpTopic | None = None) -> None:
    """Get started, or see a command's options."""
    await desk.show(interaction, lambda table: reference.help_for(all_commands(interaction), topic, is_gm=table.is_gm))
