"""Posts and deletes the board, which is sent as an ordinary channel message instead of an interaction reply."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.dispatch.callers import has_bot
from bot.dispatch.exchange import Exchange, SavedButNotShownError
from bot.engine.errors import NotAllowedError, RefusedError
from bot.engine.names import listed
from bot.engine.rules import HARM_TRACK
from bot.keeper import follower
from bot.keeper.editing import BarredError, digest, trouble_with
from bot.keeper.http import NotNowError
from bot.play import campaigns, house_rules
from bot.play.game import UseCase
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.store.campaigns import Board
from bot.store.history import Kind
from bot.text.deeds import Deed
from bot.ui.boards import invitation, missing_permissions
from bot.ui.cards import Card
from bot.ui.posts import DELIVERY_FAULTS, Post


async def post(exchange: Exchange) -> None:
    """Post the board in this channel, or refuse with a list of the permissions that the bot lacks."""
    interaction = exchange.interaction
    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    await _post(exchange, interaction.app_permissions, thread, lambda _: None)


async def set_up(exchange: Exchange, channel_id: int, harm_track: int | None) -> None:
    """Apply the "Start here" form: post and pin the board in the chosen channel, and turn the Harm track on or off."""
    channel = await _picked(exchange.interaction, channel_id)
    thread = channel if isinstance(channel, discord.Thread) else None
    allowed = channel.permissions_for(channel.guild.me) if channel else discord.Permissions.none()

    def say_where(table: Table) -> None:
        if harm_track not in (None, table.rules.number(HARM_TRACK)):
            house_rules.set_ruling(table, HARM_TRACK, harm_track)
            table.log.file_as(Kind.PLAY)  # This lets Undo reverse the ruling and restore whatever it closed.
        table.announce(
            Deed("The board is up in #{about}", "Each player presses Join there. GM screen has all that you need."),
            channel.name if channel else "",
        )

    place = (channel_id, thread.parent_id if thread else channel_id, bool(thread and thread.is_private()))
    message = await _post(replace(exchange, place=place), allowed, thread, say_where)
    if message and allowed.pin_messages:
        with suppress(*DELIVERY_FAULTS):  # The channel may have reached Discord's pin limit.
            await message.pin()


async def _picked(interaction: discord.Interaction, id_: int) -> discord.abc.GuildChannel | discord.Thread | None:
    """Get a channel, fetching it if needed. discord.py does not cache archived threads or unjoined private threads."""
    if not (interaction.guild and has_bot(interaction)):
        return None
    try:
        return interaction.guild.get_channel_or_thread(id_) or await interaction.guild.fetch_channel(id_)
    except discord.HTTPException as error:
        raise RefusedError(f"The board could not be posted: {trouble_with(error)}.") from error


async def _post(
    exchange: Exchange, allowed: discord.Permissions, thread: discord.Thread | None, then: UseCase
) -> discord.Message | None:
    """Post the board, then save its location and run the use case `then` in one transaction.

    Delete the post if the transaction fails. If the bot is not in the server, send its invite link and return None.
    """
    interaction, channel = exchange.interaction, exchange.caller.channel
    card = await exchange.view(_draw)
    if not has_bot(interaction):
        await exchange.send([invitation(interaction.application_id)])
        return None
    if missing := missing_permissions(allowed, in_thread=thread is not None):
        raise NotAllowedError(
            f"The board needs the bot to have {listed(missing)} in its channel. All other commands work without."
        )
    await exchange.replier.require_awaited()
    try:
        message = await interaction.client.get_partial_messageable(channel).send(**Post(card).as_message())
    except discord.HTTPException as error:
        if thread and thread.is_private() and isinstance(error, discord.Forbidden):
            raise NotAllowedError(
                "The thread is private. Add the bot to the thread by mentioning it there, then try again."
            ) from error
        raise RefusedError(f"The board could not be posted: {trouble_with(error)}.") from error

    def place(table: Table) -> None:
        campaigns.place_board(table, Board(channel, message.id), digest(card), is_start=bool(exchange.place))
        then(table)

    try:
        await exchange.act(place)
    except Exception as error:
        if not isinstance(error, SavedButNotShownError):
            await take_down(exchange, Board(channel, message.id))
        raise
    return message


async def take_down(exchange: Exchange, board: Board) -> None:
    """Delete a board's message, ignoring Discord errors. Call this only if no campaign uses the board."""
    with suppress(*DELIVERY_FAULTS, BarredError, NotNowError):
        await exchange.interaction.client.keeper.editor.show(board.channel, board.message, None)


def _draw(table: Table) -> Card:
    table.require_gm()
    return follower.draw_live_card(table, Key(CardKind.BOARD))
