"""Sends direct messages to the owner of the bot's Discord application."""

from collections.abc import Iterable

import discord

from bot.engine.names import fit

_DESCRIPTION_LIMIT = 4096


async def tell(client: discord.Client, title: str, paragraphs: Iterable[str]) -> None:
    """DM plain text to the application's owner, or to the team's owner if a team owns the application."""
    application = await client.application_info()
    # For a team's application, `owner` is a placeholder user, not a real account.
    owner = (application.team and application.team.owner_id) or application.owner.id
    text = discord.utils.escape_markdown("\n\n".join(paragraphs))
    channel = await client.create_dm(discord.Object(owner))
    await channel.send(embed=discord.Embed(title=title, description=fit(text, _DESCRIPTION_LIMIT)))
