"""Where every command, press and form comes in: admission, and the one error handler."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable

import discord

from bot.dispatch import presses
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.replier import TooLateError
from bot.engine.errors import NotAllowedError, RefusedError
from bot.play.errors import AlreadyAppliedError, StaleError, UndoRefusedError
from bot.play.game import UseCase
from bot.play.table import Table
from bot.ui import controls
from bot.ui.cards import Card, button, notice

log = logging.getLogger(__name__)


async def serve(interaction: Interaction, work: Callable[[Exchange], Awaitable[object]]) -> None:
    """Do an interaction's work, and turn whatever goes wrong into a private reply."""
    client, exchange, task = interaction.client, Exchange(interaction), asyncio.current_task()
    try:
        if client.stopping:
            raise RefusedError("The bot is stopping, so nothing changed. Try again when it is back.")
        if task:
            client.serving.add(task)
            task.add_done_callback(client.serving.discard)
        if not client.clock.has_expired(interaction):  # What an outage held back all arrives at once.
            client.flood.admit(interaction.user.id)
        await work(exchange)
    except AlreadyAppliedError:
        log.info("Interaction %d was delivered again, and was not applied again.", interaction.id)
    except TooLateError:
        log.info("Interaction %d arrived after Discord had given up on it, and was not applied.", interaction.id)
    except Exception as error:  # noqa: BLE001
        card, edit = _explain(exchange, error)
        if not client.is_closed():
            exchange.may_be_gm |= isinstance(error, NotAllowedError)
            await exchange.send([card], edit)
    finally:
        exchange.replier.close()


async def act(interaction: Interaction, use_case: UseCase) -> None:
    """Serve a command that changes something, and show its summary."""
    await serve(interaction, lambda exchange: exchange.report(use_case))


async def show(interaction: Interaction, draw: Callable[[Table], Card]) -> None:
    """Serve a command that only looks."""
    await serve(interaction, lambda exchange: exchange.show(draw))


def _explain(exchange: Exchange, error: Exception) -> tuple[Card, Card | None]:
    """Give the private reply for an error, and any edit that the pressed message needs."""
    if isinstance(error, StaleError):
        return notice(str(error)), presses.retired(exchange.interaction)
    if isinstance(error, UndoRefusedError) and (offer := error.offer):
        control = controls.UndoThrough(offer.campaign, offer.action, offer.through)
        return notice(str(error), [button(offer.label, control, discord.ButtonStyle.danger)]), None
    if isinstance(error, RefusedError):
        return notice(str(error)), None
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s.", reference, exc_info=error)
    state = (
        "That was saved and is in /history, but showing it failed"
        if exchange.committed
        else "Something went wrong, and nothing changed"
    )
    return notice(f"{state}. Whoever hosts the bot can find the cause in its log, under {reference}."), None
