"""Direct messages to whoever owns the bot's application."""

from collections.abc import Iterable

import discord

from bot.engine.names import fit

_DESCRIPTION_LIMIT = 4096


async def tell(client: discord.Client, title: str, paragraphs: Iterable[str]) -> None:
    """Send plain text to the application's owner, or to the owner of the team that has it."""
    application = await client.application_info()
    # A team's application gives a stand-in user as its owner, and that is nobody's account.
    owner = (application.team and application.team.owner_id) or application.owner.id
    text = discord.utils.escape_markdown("\n\n".join(paragraphs))
    channel = await client.create_dm(discord.Object(owner))
    await channel.send(embed=discord.Embed(title=title, description=fit(text, _DESCRIPTION_LIMIT)))
