"""Draws the welcome and the board, with their buttons, and defines the bot's permissions and invite link."""

import discord
from discord import ButtonStyle

from bot.play.state.listing import Listing
from bot.play.views.sheets import Lineup
from bot.text import markdown
from bot.ui import cards, controls, tracks
from bot.ui.cards import Card, Item, button

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, pin_messages=True
)
"""The bot needs these to post, edit and pin its own messages. Replies to interactions need no permissions."""


def shortcuts(campaign: int, character: int = 0) -> list[Item]:
    """Make the "Sheet" and "GM screen" buttons, which reply privately to whoever presses them."""
    return [
        button("Sheet", controls.OwnSheet(campaign, character)),
        button("GM screen", controls.Screen(campaign, "open")),
    ]


def draw(shown: Lineup) -> Card:
    first, *more = markdown.pages(tracks.lineup(shown))
    footer = "Not everyone fits here: /party has the rest." if more or shown.more else None
    embed = cards.embed(f"Campaign: {shown.name}", first, footer=footer)
    return Card(embed=embed, items=[join_button(shown.campaign), *shortcuts(shown.campaign)])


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


def welcome() -> Card:
    return Card(
        "Harmtrack keeps your characters' harm and conditions, and rolls their dice. "
        "Whoever runs the game, press **Start here**. That takes Manage Server, or a role named GM.",
        items=[start_here_button()],
    )


def start_here_button() -> Item:
    return button("Start here", controls.StartHere(controls.ANY_CAMPAIGN), ButtonStyle.primary)


def join_button(campaign: int) -> Item:
    return button("Join", controls.Join(campaign), ButtonStyle.primary)


def joined_already(campaign: int, playing: Listing) -> Card:
    """Ask a player who already has a character whether to edit that character or create another."""
    items = [
        button(f"Edit {playing.name}", controls.EditSheet(campaign, playing.id), ButtonStyle.primary),
        button("Join with another", controls.Join(campaign, another=True)),
    ]
    return cards.notice(f"You already play {playing.name}. Did you mean to change them?", items)
