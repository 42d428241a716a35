"""Edits or deletes a public message. It uses the reply's token while that is valid, and the channel after that."""

import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

import discord

from bot.keeper.http import one_try
from bot.store import history
from bot.store.copies import Copy
from bot.ui import controls
from bot.ui.cards import Card
from bot.ui.posts import as_edit

_TOKEN_SECONDS = 14 * 60  # A token lasts 15 minutes. It is a credential, so it is kept in memory only.
_MOST_TOKENS = 3000  # Each takes about a kilobyte.
UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE, _MISSING_ACCESS, _ARCHIVED, _LOCKED = 10003, 10008, 50001, 50083, 160005


class Token(NamedTuple):
    """Callbacks that edit or delete a reply through Discord's interaction token, until that token expires."""

    edit: Callable[..., Awaitable[object]]
    delete: Callable[[], Awaitable[object]]


class Sent(NamedTuple):
    copy: Copy
    token: Token | None


def digest(card: Card) -> int:
    """Hash what an edit would send. A closed card's portrait is left out, so a new portrait alone causes no edit."""
    embed = None if card.embed is None else dict(card.embed.to_dict())
    if embed and card.live and not card.live.is_open:
        embed.pop("thumbnail", None)
    items = [{**item.to_component_dict(), "custom_id": controls.unstamped(item.custom_id or "")} for item in card.items]
    return history.fingerprint([card.text, embed, items])


class Barrier(Enum):
    """A reason that the bot cannot edit messages in a channel. It lasts until someone changes the channel."""

    NO_ACCESS = auto()  # A token still works.
    NO_EMBEDS = auto()  # A token still works.
    ARCHIVED = auto()  # The bot may unarchive the thread, but only to edit the board.
    LOCKED = auto()
    CLOSED = auto()  # Nothing works, and Discord has not said why.


class BarredError(Exception):
    """A Barrier blocked an edit. `__cause__` is Discord's error, if there was one."""

    def __init__(self, barrier: Barrier) -> None:
        super().__init__(barrier.name)
        self.barrier = barrier


class Editor:
    """Edits messages, preferring interaction tokens, which need no permission and avoid channel rate limits."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._tokens: OrderedDict[int, tuple[float, Token]] = OrderedDict()

    def remember(self, message: int, token: Token | None) -> None:
        """Cache a reply's token. Evict expired tokens, and the oldest if the cache is full."""
        now = time.monotonic()
        while self._tokens and next(iter(self._tokens.values()))[0] <= now:
            self._tokens.popitem(last=False)
        if token:
            self._tokens[message] = now + _TOKEN_SECONDS, token
            self._tokens.move_to_end(message)
        if len(self._tokens) > _MOST_TOKENS:
            self._tokens.popitem(last=False)

    def token_for(self, message: int) -> Token | None:
        """Return the message's token, or None if it is unknown or expired."""
        until, token = self._tokens.get(message, (0, None))
        return token if time.monotonic() < until else None

    async def show(self, channel: int, message: int, card: Card | None, *, may_reopen: bool = False) -> None:
        """Edit a message to show `card`, or delete it if `card` is None. Temporary errors are raised, not retried."""
        async with one_try():
            try:
                await self._show(channel, message, card)
            except BarredError as error:
                if not (may_reopen and error.barrier is Barrier.ARCHIVED):
                    raise
                await self._reopen(channel)
                await self._show(channel, message, card)

    async def _show(self, channel: int, message: int, card: Card | None) -> None:
        if token := self.token_for(message):
            try:
                await (token.edit(**as_edit(card)) if card else token.delete())
            except discord.HTTPException as error:
                self._raise_if_barred(channel, error, Barrier.CLOSED)
                if error.code == _UNKNOWN_MESSAGE or is_temporary(error):
                    raise
                self._tokens.pop(message, None)
            else:
                return
        if card and card.embed and self._would_drop_embeds(channel):
            raise BarredError(Barrier.NO_EMBEDS)
        posted = self._message(channel, message)
        try:
            await (posted.edit(**as_edit(card)) if card else posted.delete())
        except discord.HTTPException as error:
            self._raise_if_barred(channel, error, Barrier.NO_ACCESS)
            raise

    def _raise_if_barred(self, channel: int, error: discord.HTTPException, if_forbidden: Barrier) -> None:
        if error.code == _ARCHIVED or isinstance(error, discord.Forbidden):
            known = self._client.get_channel(channel)
            if error.code == _LOCKED or (isinstance(known, discord.Thread) and known.locked):
                raise BarredError(Barrier.LOCKED) from error
            raise BarredError(Barrier.ARCHIVED if error.code == _ARCHIVED else if_forbidden) from error

    def _would_drop_embeds(self, channel: int) -> bool:
        """Return True if the bot lacks Embed Links here. Discord would accept an edit, but silently drop the embed."""
        known = self._client.get_channel(channel)
        if isinstance(known, discord.abc.GuildChannel | discord.Thread) and known.guild.me:
            with suppress(discord.ClientException):  # Raised if a thread's parent is not cached.
                may = known.permissions_for(known.guild.me)
                return may.view_channel and not may.embed_links
        return False

    async def _reopen(self, channel: int) -> None:
        try:
            thread = await self._client.fetch_channel(channel)
            if not isinstance(thread, discord.Thread) or thread.locked:
                raise BarredError(Barrier.LOCKED)
            await thread.edit(archived=False)
        except discord.Forbidden as error:
            raise BarredError(Barrier.CLOSED) from error

    def _message(self, channel: int, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(message)


def is_temporary(error: discord.HTTPException) -> bool:
    return error.status >= 500 or error.status == 429


def trouble_with(error: discord.HTTPException) -> str:
    """Return a phrase for users that explains why the board could not be posted or edited."""
    if isinstance(error, discord.NotFound):
        return "its message or its channel was deleted"
    if error.code == _LOCKED:
        return "its thread is locked"
    if error.code == _MISSING_ACCESS:
        return "the bot is shut out. Add the bot to the thread if that is private, or else let it view the channel"
    if isinstance(error, discord.Forbidden):
        return "the bot needs View Channel, Send Messages and Embed Links in its channel"
    return f"Discord refused it ({error.text})"
