"""Slash commands, a file to an area. Each reads its options, calls one use case and shows the result."""

from discord import app_commands

from bot.ui.reference import Command
from cogs import campaigns, characters, conditions, gm, harm, looking, record, restraint, rolls, scenes, staging

__all__ = ["COMMANDS", "staging"]  # Importing `staging` adds its commands to /gm.

COMMANDS: tuple[Command | app_commands.Group, ...] = (
    characters.group,
    looking.sheet,
    looking.party,
    harm.take,
    conditions.take,
    rolls.roll,
    rolls.dice,
    rolls.odds,
    restraint.breakfree,
    scenes.rest,
    scenes.recover,
    scenes.turn,
    record.pending,
    record.undo_,
    record.history,
    looking.rules,
    looking.help_,
    gm.group,
    campaigns.group,
)
