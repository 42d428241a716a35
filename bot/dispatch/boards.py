"""Posting a board, which is the one reply that goes through the channel."""

import discord

from bot.dispatch.callers import has_bot
from bot.dispatch.exchange import Exchange
from bot.engine.errors import NotAllowedError
from bot.engine.names import listed
from bot.play import boards
from bot.ui.boards import invitation, missing_permissions


async def post(exchange: Exchange) -> None:
    """Post the message and then record it, or refuse with what the bot lacks here."""
    interaction, keeper = exchange.interaction, exchange.client.boards
    sight = await exchange.view(boards.to_post)
    if not has_bot(interaction):
        await exchange.replier.send([invitation(interaction.application_id)])
        return
    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    if missing := missing_permissions(interaction.app_permissions, in_thread=thread is not None):
        raise NotAllowedError(
            f"The board needs the bot to have {listed(missing)} here. All other commands work without."
        )
    await exchange.replier.require_awaited()
    posted = await keeper.post(
        sight, interaction.channel_id or 0, is_private_thread=bool(thread and thread.is_private())
    )
    try:
        report = await exchange.act(lambda table: boards.place(table, posted))
    except Exception:
        await keeper.take_down(posted)
        raise
    await exchange.send(exchange.summary(report))
