"""Draws the board, and says what the bot needs to keep one."""

import discord

from bot.play.boards import Sight
from bot.ui import cards, markdown, tracks
from bot.ui.cards import Card

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
)
"""All that the bot asks for. A reply to a command takes none: they are for the board, and for a reply that fails."""

_EMBED = 2850  # Two of them, with a title and a footer, stay inside a message's 6,000 characters.


def draw(sight: Sight) -> list[discord.Embed]:
    """Draw the party as a player would see it."""
    pages = markdown.pages(tracks.all_in_brief(sight.party, sight.rules), _EMBED)
    embeds = [cards.embed("" if n else sight.campaign.name, page) for n, page in enumerate(pages[:2])]
    embeds[-1].set_footer(
        text="Not everyone fits here: /party has the rest." if pages[2:] else "This board keeps itself up to date."
    )
    return embeds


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
    needed = {
        "View Channel": has.view_channel,
        "Send Messages in Threads" if in_thread else "Send Messages": has.send_messages_in_threads
        if in_thread
        else has.send_messages,
        "Embed Links": has.embed_links,
    }
    return [name for name, granted in needed.items() if not granted]
