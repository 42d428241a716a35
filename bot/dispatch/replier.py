"""Sends replies to Discord, and makes sure that the first response meets the 3-second deadline."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

import discord

from bot.dispatch.client import Interaction
from bot.keeper.editing import Sent, Token, digest
from bot.store.copies import Copy
from bot.ui.cards import Buttons, Card, notice
from bot.ui.posts import DELIVERY_FAULTS, Post, as_edit

DEFER_AFTER = 1.5
"""Half of Discord's 3-second deadline. The rest allows for clock error, and for the deferral to reach Discord."""
_LEAST_WAIT = 0.5  # Time enough to open a form, which a deferral would rule out.
_ALREADY_ACKNOWLEDGED = 40060

log = logging.getLogger(__name__)


_Place = tuple[int, Token | None]


class _Original:
    """The message id "@original", meaning the first response. Not a str, because discord.py would URL-escape the @."""

    __slots__ = ()

    def __str__(self) -> str:
        return "@original"


class TooLateError(Exception):
    """Discord has already shown the user that the interaction failed, so its action must not run."""


class Replier:
    """Sends one interaction's reply. If the reply is slow, it first asks Discord for more time (a deferral)."""

    def __init__(self, interaction: Interaction, age: float) -> None:
        self._interaction = interaction
        self._arrived_late = age >= DEFER_AFTER
        self._timer = asyncio.get_running_loop().call_later(max(_LEAST_WAIT, DEFER_AFTER - age), self._defer)
        self._deferral: asyncio.Task[bool] | None = None
        self._answered = False
        self._sent: list[Sent] = []

    def close(self) -> None:
        self._timer.cancel()

    async def require_awaited(self) -> None:
        """Raise TooLateError if Discord has given up on the interaction. Call this before writing anything."""
        if self._arrived_late:
            self._defer()  # This finds out whether Discord is still waiting.
        if self._deferral and not await self._was_deferred():
            raise TooLateError

    async def send(
        self, posts: Sequence[Post], edit: Card | Buttons | None = None, *, committed: bool = False
    ) -> list[Sent]:
        """Apply `edit` to the pressed message, send `posts`, and return the public live cards that were delivered.

        Pass `committed` if the action is already saved. Any public part of the reply that fails is then sent as an
        ordinary channel message, so that the user does not repeat the action.
        """
        unsent, self._sent = list(posts), []
        if not self._answered:
            edit = await self._respond(unsent, edit)
        if self._answered:
            unsent = [post for post in unsent if not await self._deliver(post, self._follow_up)]
        if committed and (unsent or edit):
            await self._post(unsent, edit)
        return self._sent

    async def open_form(self, form: discord.ui.Modal) -> None:
        """Open a form, which Discord allows only as the first response."""
        if await self._was_deferred():
            await self.send([Post(notice("The bot was too slow to open that form. Nothing changed: try again."))])
        else:
            self._answered = await _delivered(self._interaction.response.send_modal(form))

    async def edit_later(self, edit: Buttons) -> None:
        """Try to edit the pressed message after opening a form, which left no first response to make the edit with."""
        if pressed := self._interaction.message:
            token = self._interaction.client.keeper.editor.token_for(pressed.id) or self._token(pressed.id)
            with suppress(*DELIVERY_FAULTS):
                await token.edit(**as_edit(edit, pressed))

    async def _respond(self, posts: list[Post], edit: Card | Buttons | None) -> Card | Buttons | None:
        """Send the interaction's first response. Return `edit` if it has yet to be applied.

        The response is `edit` if possible. If it is the first of `posts` instead, remove that post from the list.
        """
        pressed = self._interaction.message
        deferred = self._answered = await self._was_deferred()
        if edit is not None and pressed and await _delivered(self._edit_pressed(edit, deferred=deferred)):
            self._answered = True
            return None
        if deferred and pressed:
            return edit
        # A command's deferral was private, so it must be completed before anything public can follow.
        first = posts[0] if posts and (posts[0].card.private or not deferred) else Post(notice("Done."))
        # If the edit failed, the pressed message was probably deleted, and the interaction still needs a response.
        sent = await self._deliver(first, self._complete if deferred else self._answer)
        self._answered |= sent
        if sent and posts and first is posts[0]:
            del posts[0]
        return edit

    async def _post(self, posts: list[Post], edit: Card | Buttons | None) -> None:
        """Send a reply's public parts as ordinary channel messages. The bot may lack the permissions for this."""
        pressed = self._interaction.message
        channel = self._interaction.client.get_partial_messageable(self._interaction.channel_id or 0)

        async def send(post: Post) -> _Place:
            return (await channel.send(**post.as_message())).id, None

        would_blank = isinstance(edit, Card) and edit.embed and not self._interaction.app_permissions.embed_links
        if edit and pressed and not pressed.flags.ephemeral and not would_blank:
            await _delivered(channel.get_partial_message(pressed.id).edit(**as_edit(edit, pressed)))
        for post in posts:
            if not post.card.private and not await self._deliver(post, send):
                return

    async def _deliver(self, post: Post, send: Callable[[Post], Awaitable[_Place]]) -> bool:
        async def attempt(each: Post) -> None:
            self._note(each.card, *await send(each))

        if await _delivered(attempt(post)):
            return True
        instead = post.card.file and post.card.file.if_refused
        return bool(instead) and await _delivered(attempt(Post(replace(post.card, content=instead, file=None))))

    async def _answer(self, post: Post) -> _Place:
        response = await self._interaction.response.send_message(**post.as_message(), ephemeral=post.card.private)
        return response.message_id or 0, self._token(_Original())

    async def _complete(self, post: Post) -> _Place:
        return (await self._interaction.edit_original_response(**as_edit(post.card))).id, None

    async def _follow_up(self, post: Post) -> _Place:
        message = await self._interaction.followup.send(**post.as_message(), ephemeral=post.card.private, wait=True)
        return message.id, self._token(message.id)

    async def _edit_pressed(self, edit: Card | Buttons, *, deferred: bool) -> None:
        interaction = self._interaction
        send = interaction.edit_original_response if deferred else interaction.response.edit_message
        await send(**as_edit(edit, interaction.message))
        if interaction.message:
            self._note(edit, interaction.message.id, self._token(_Original()))

    def _note(self, card: Card | Buttons, message: int, token: Token | None) -> None:
        if any(isinstance(item, discord.ui.Select) for item in card.items):
            self._interaction.client.keeper.editor.remember(message, token)
        if isinstance(card, Card) and card.live and not card.private:
            key, channel = str(card.live.key), self._interaction.channel_id or 0
            self._sent.append(
                Sent(Copy(message, channel, key, digest(card), card.live.is_open, int(card.live.is_spent)), token)
            )

    def _token(self, message: int | _Original) -> Token:
        """Return callbacks that edit or delete a reply. They get cached, so must not keep the interaction alive."""
        webhook, id_ = self._interaction.followup, cast("int", message)
        return Token(partial(webhook.edit_message, id_), partial(webhook.delete_message, id_))

    def _defer(self) -> None:
        # A command is deferred privately, since it may yet turn out to hold a secret.
        # A press is deferred as an update, which shows nothing and lets follow-ups be public or private.
        if self._deferral is None:
            is_command = self._interaction.message is None
            deferring = self._interaction.response.defer(ephemeral=True, thinking=is_command)
            self._deferral = asyncio.create_task(_delivered(deferring))

    async def _was_deferred(self) -> bool:
        self._timer.cancel()
        return self._deferral is not None and await self._deferral


async def _delivered(request: Awaitable[object]) -> bool:
    try:
        await request
    except DELIVERY_FAULTS as error:
        # discord.py retries after a 500, which Discord sometimes sends for a request that it did carry out.
        if isinstance(error, discord.HTTPException) and error.code == _ALREADY_ACKNOWLEDGED:
            return True
        # An aiohttp error's text can include the URL, which contains the interaction's token.
        cause = error if isinstance(error, discord.HTTPException) else type(error).__name__
        log.warning("Discord did not take a reply (%s). Whatever was done is in /history and /pending.", cause)
        return False
    return True
