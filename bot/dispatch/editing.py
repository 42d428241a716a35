"""Edits a public message by its interaction's token while that lasts, or else through its channel."""

import time
from collections import OrderedDict

import discord

from bot.dispatch.posts import as_edit
from bot.dispatch.replier import Edit, Sent
from bot.store.copies import Copy
from bot.ui.cards import Card

_TOKEN_SECONDS = 14 * 60  # A token lasts 15 minutes. It is a credential, so it is kept in memory only.
_MOST_TOKENS = 3000  # Each takes about a kilobyte.
_MISSING_ACCESS, _ARCHIVED = 50001, 50083


class ShutError(Exception):
    """A message's thread is archived, and stays so until someone else opens it."""


class Editor:
    """A token takes no permission, and does not count against the channel's rate limit."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._by_token: OrderedDict[int, tuple[float, Edit]] = OrderedDict()

    def remember(self, sent: Sent) -> None:
        """Keep the way to edit a reply, and drop those that have run out, or the oldest if there are too many."""
        now = time.monotonic()
        while self._by_token and next(iter(self._by_token.values()))[0] <= now:
            self._by_token.popitem(last=False)
        if sent.edit:
            self._by_token[sent.copy.message_id] = now + _TOKEN_SECONDS, sent.edit
            self._by_token.move_to_end(sent.copy.message_id)
        if len(self._by_token) > _MOST_TOKENS:
            self._by_token.popitem(last=False)

    async def edit(self, copy: Copy, card: Card, *, may_reopen: bool) -> None:
        """Make a copy show a card."""
        try:
            await self._edit(copy, card)
        except discord.HTTPException as error:
            if error.code != _ARCHIVED:
                raise
            if not (may_reopen and await self._reopen(copy.channel_id)):
                raise ShutError from error
            await self._edit(copy, card)

    async def delete(self, channel: int, message: int) -> None:
        """Delete a message."""
        await self._message(channel, message).delete()

    async def _edit(self, copy: Copy, card: Card) -> None:
        until, by_token = self._by_token.get(copy.message_id, (0, None))
        if by_token and time.monotonic() < until:
            try:
                await by_token(**as_edit(card))
            except discord.HTTPException as error:
                if error.code == _ARCHIVED or is_passing(error):  # The token is still good.
                    raise
                self._by_token.pop(copy.message_id, None)
            else:
                return
        await self._message(copy.channel_id, copy.message_id).edit(**as_edit(card))

    async def _reopen(self, channel: int) -> bool:
        thread = await self._client.fetch_channel(channel)
        if not isinstance(thread, discord.Thread) or thread.locked:
            return False
        try:
            await thread.edit(archived=False)
        except discord.Forbidden:
            return False
        return True

    def _message(self, channel: int, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(message)


def is_passing(error: discord.HTTPException) -> bool:
    """Tell an outage or a rate limit from a refusal."""
    return error.status >= 500 or error.status == 429


def trouble_with(error: discord.HTTPException) -> str:
    """Say why a board cannot be posted or edited."""
    if isinstance(error, discord.NotFound):
        return "its message or its channel was deleted"
    if error.code == _MISSING_ACCESS:
        return "the bot is shut out. Add the bot to the thread if that is private, or else let it view the channel"
    if isinstance(error, discord.Forbidden):
        return "the bot needs View Channel, Send Messages and Embed Links in its channel"
    return f"Discord refused it ({error.text})"
