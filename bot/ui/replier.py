"""Gets replies to Discord, the first of them inside its three seconds."""

import asyncio
import logging
from collections.abc import Awaitable, Sequence

import aiohttp
import discord

from bot.ui.cards import Card, notice

DEFER_AFTER = 1.5
"""Half of the three seconds. The rest is for the interaction to reach us, and the deferral to get back."""

DELIVERY_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
_ALREADY_ACKNOWLEDGED = 40060

log = logging.getLogger(__name__)


class Replier:
    """Answers directly, and defers only when the work is running late."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)
        self._deferral: asyncio.Task[bool] | None = None
        self._answered = False

    def close(self) -> None:
        """Give up on deferring."""
        self._timer.cancel()

    async def send(self, cards: Sequence[Card], edit: Card | None = None) -> None:
        """Edit the message that was pressed, if asked to, and send some new ones.

        The action is already committed, so a message that Discord will not take is logged and no more.
        """
        deferred = await self._was_deferred()
        interaction, rest = self._interaction, list(cards)
        if self._answered:
            pass
        elif edit and interaction.message:
            change = interaction.edit_original_response if deferred else interaction.response.edit_message
            if not await _delivered(change(**edit.as_edit())) and not deferred:
                # The message may have been deleted under the press, and the result is still owed.
                await _delivered(
                    interaction.response.send_message(**(rest.pop(0) if rest else notice("Done.")).as_message())
                )
        elif not deferred:
            if not await _delivered(interaction.response.send_message(**rest.pop(0).as_message())):
                return
        elif not interaction.message:
            # The deferral was private, so it must be completed before anything public can follow.
            first = rest.pop(0) if rest[0].private else notice("Done.")
            await _delivered(interaction.edit_original_response(**first.as_edit()))
        self._answered = True
        for card in rest:
            await _delivered(interaction.followup.send(**card.as_message()))

    async def open_form(self, form: discord.ui.Modal) -> None:
        """Open a form, which Discord allows only as the first response."""
        if await self._was_deferred():
            await self.send([notice("The bot was too slow to open that form. Nothing changed: try again.")])
        else:
            self._answered = await _delivered(self._interaction.response.send_modal(form))

    def _defer(self) -> None:
        # A command is deferred privately, since it may yet turn out to hold a secret.
        # A press is deferred as an update, which shows nothing and leaves its follow-ups free to be either.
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
        # A client error's text can hold the address, and with it the interaction's token.
        cause = error if isinstance(error, discord.HTTPException) else type(error).__name__
        log.warning("Discord did not take a reply (%s). Whatever was done is in /history and /pending.", cause)
        return False
    return True
