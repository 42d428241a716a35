"""The limit: a discord.py bot that answers the benchmark's commands with a fixed embed, and does nothing else."""

import os

import discord
from discord import app_commands
from discord.ext import commands

EMBED = discord.Embed(title="Mira takes 1 Physical harm", description="Fatigue 0 → 1")
CHOICES = [app_commands.Choice(name="Mira", value="Mira")]

bot = commands.AutoShardedBot(command_prefix=(), intents=discord.Intents(guilds=True), max_messages=None)
gm = app_commands.Group(name="gm", description="Answer.")
bot.tree.add_command(gm)


async def suggest(_interaction: discord.Interaction, _typed: str) -> list[app_commands.Choice[str]]:
    """Suggest."""
    return CHOICES


@app_commands.autocomplete(character=suggest)
async def answer(interaction: discord.Interaction, character: str = "") -> None:  # noqa: ARG001
    """Answer."""
    await interaction.response.send_message(embed=EMBED)


@bot.event
async def on_interaction(interaction: discord.Interaction) -> None:
    """Answer a press."""
    if interaction.type is discord.InteractionType.component:
        await answer(interaction)


if __name__ == "__main__":
    for name in ("sheet", "roll"):
        bot.tree.command(name=name)(answer)
    for name in ("harm", "heal"):
        gm.command(name=name)(answer)
    bot.run(os.environ["DISCORD_TOKEN"])
