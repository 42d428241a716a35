"""Draws the board, and defines the bot's permissions and invite link."""

import discord

from bot.play.views.sheets import Lineup
from bot.text import markdown
from bot.ui import cards, lineup, turns, welcome
from bot.ui.cards import Card

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, pin_messages=True
)
"""The permissions that the bot requests, to post, edit and pin its own messages. Interaction replies need none."""


def draw(shown: Lineup) -> Card:
    first, *more = markdown.pages(lineup.blocks(shown))
    footer = "Not everyone fits here: /party has the rest." if more or shown.more else None
    embed = cards.embed(f"Campaign: {shown.name}", first, footer=footer)
    return Card(embed=embed, items=[welcome.join(shown.campaign), *turns.shortcuts(shown.campaign)])


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def invitation(application_id: int) -> Card:
    """Draw the invite link for a server that has the bot's commands but does not have the bot as a member."""
    link = invite_link(application_id)
    return Card(
        "This server has the bot's commands, but the bot is not a member. Until it is, there can be no board, and a "
        f"role counts as GM only if /campaign gm add lists it. Someone with Manage Server can add it: <{link}>",
        private=True,
    )


def missing_permissions(has: discord.Permissions, *, in_thread: bool) -> list[str]:
    """Return the names of the permissions that the bot still needs to post and edit a board."""
    send = ("Send Messages", has.send_messages)
    if in_thread:
        send = ("Send Messages in Threads", has.send_messages_in_threads)
    needed = [("View Channel", has.view_channel), send, ("Embed Links", has.embed_links)]
    return [name for name, granted in needed if not granted]
