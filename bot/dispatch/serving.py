"""The entry point for every command, press and form, with the rate limit check and the shared error handler."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import replace

import discord

from bot.dispatch import presses
from bot.dispatch.exchange import Draw, Exchange, SavedButNotShownError
from bot.dispatch.game_client import Interaction
from bot.dispatch.once import RedrawError
from bot.dispatch.replier import Replier, TooLateError
from bot.engine.errors import NotAllowedError, RefusedError
from bot.play.errors import AlreadyAppliedError, ElsewhereError, StaleError, UndoRefusedError
from bot.play.game import UseCase
from bot.ui import confirmations, controls
from bot.ui.cards import Card, button, notice

_NOTHING_CHANGED = "Something went wrong, and nothing changed"

log = logging.getLogger(__name__)


async def serve(interaction: Interaction, work: Callable[[Exchange], Awaitable[object]]) -> None:
    """Run `work` for an interaction, unless the bot is stopping or the user is rate limited. Reply to any error."""
    client, task = interaction.client, asyncio.current_task()
    exchange = Exchange(interaction, Replier(interaction, client.clock.age(interaction)))

    async def admitted() -> None:
        if client.stopping:
            raise RefusedError("The bot is stopping, so nothing changed. Try again when it is back.")
        if task:
            client.serving.add(task)
            task.add_done_callback(client.serving.discard)
        if not client.clock.has_expired(interaction):  # A backlog after an outage is not a flood.
            client.flood.admit(interaction.user.id)
        await work(exchange)

    with closing(exchange.replier):
        await explained(exchange, admitted())


async def act(interaction: Interaction, use_case: UseCase) -> None:
    """Handle a command that runs a use case, and reply with its summary."""
    await serve(interaction, lambda exchange: exchange.act(use_case))


async def show(interaction: Interaction, draw: Draw) -> None:
    """Handle a read-only command, and reply with the card that `draw` returns."""
    await serve(interaction, lambda exchange: exchange.show(draw))


async def explained(exchange: Exchange, work: Awaitable[object]) -> None:
    """Await `work`, and turn errors into a private reply. A duplicate or expired interaction is only logged."""
    interaction = exchange.interaction
    try:
        await work
    except AlreadyAppliedError:
        log.info("Interaction %d was delivered again, and was not applied again.", interaction.id)
    except TooLateError:
        log.info("Interaction %d arrived after Discord had given up on it, and was not applied.", interaction.id)
    except RefusedError as refusal:
        edit = presses.retired(interaction) if isinstance(refusal, StaleError) else None
        is_picker = presses.picked_value(interaction) and not exchange.redraw  # A picker would stay stale.
        if isinstance(refusal, RedrawError) and exchange.press and not is_picker:
            edit = presses.once_counted(interaction, exchange.press.control) or edit
        if not interaction.client.is_closed():
            # Without the bot as a member, a role named GM cannot be seen.
            await exchange.send([_refusal(refusal)], edit, invite=isinstance(refusal, NotAllowedError))
    except Exception as error:
        reference, saved = secrets.token_hex(4), isinstance(error, SavedButNotShownError)
        log.exception("Unexpected error, reference %s.", reference)
        state = "That was saved and is in /history, but showing it failed" if saved else _NOTHING_CHANGED
        if not interaction.client.is_closed():
            apology = notice(f"{state}. Whoever hosts the bot can find the cause in its log, under {reference}.")
            await replace(exchange, redraw=None).send([apology])


def _refusal(error: RefusedError) -> Card:
    if isinstance(error, UndoRefusedError) and (other := error.offer):
        control = controls.UndoThrough(other.campaign, other.action, other.through)
        return notice(str(error), [button(other.label, control, discord.ButtonStyle.danger)])
    if isinstance(error, ElsewhereError):
        return confirmations.elsewhere(error)
    return notice(str(error))
