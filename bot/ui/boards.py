"""Draws the board, and says what the bot needs to keep one."""

import discord

from bot.play.views.sheets import Lineup
from bot.text import markdown
from bot.ui import cards, lineup, turns, welcome
from bot.ui.cards import Card

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, pin_messages=True
)
"""All that the bot asks for. An interaction's reply needs none. They let it post, edit and pin its own messages."""


def draw(shown: Lineup) -> Card:
    """Draw the party as a player would see it."""
    first, *more = markdown.pages(lineup.blocks(shown))
    footer = "Not everyone fits here: /party has the rest." if more or shown.more else None
    embed = cards.embed(f"Campaign: {shown.name}", first, footer=footer)
    return Card(embed=embed, items=[welcome.join(shown.campaign), *turns.shortcuts(shown.campaign)])


def invite_link(application_id: int) -> str:
    """Give the link that adds the bot to a server, with only the permissions that it uses."""
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def invitation(application_id: int) -> Card:
    """Say that a server has the commands but not the bot, and give the link that adds it."""
    link = invite_link(application_id)
    return Card(
        "This server has the bot's commands, but the bot is not a member. Until it is, there can be no board, and a "
        f"role counts as GM only if /campaign gm add lists it. Someone with Manage Server can add it: <{link}>",
        private=True,
    )


def missing_permissions(has: discord.Permissions, *, in_thread: bool) -> list[str]:
    """Name what the bot lacks to keep a board in a channel, or in a thread."""
    send = ("Send Messages", has.send_messages)
    if in_thread:
        send = ("Send Messages in Threads", has.send_messages_in_threads)
    needed = [("View Channel", has.view_channel), send, ("Embed Links", has.embed_links)]
    return [name for name, granted in needed if not granted]
