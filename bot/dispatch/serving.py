"""The way in for every command, press and form: routing, the flood limit and the shared error handler."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, get_type_hints

import discord
from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses
from bot.dispatch.client import GameClient, Interaction
from bot.dispatch.exchange import Draw, Exchange, Redraw, SavedButNotShownError
from bot.dispatch.forms import Draft, FormChangedError
from bot.dispatch.presses import Press, RedrawError
from bot.dispatch.replier import Replier, TooLateError
from bot.engine.errors import NotAllowedError, RefusedError
from bot.play.errors import AlreadyAppliedError, ElsewhereError, NoCharacterError, StaleError, UndoRefusedError
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.ui import boards, controls, dialogs
from bot.ui.cards import Card, button, notice

_NOTHING_CHANGED = "Something went wrong, and nothing changed"

log = logging.getLogger(__name__)

C = TypeVar("C", bound=controls.Control)
Handler = Callable[[Any, C, Exchange], Awaitable[None]]
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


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
        await handle_errors(exchange, admitted())


async def act(interaction: Interaction, use_case: UseCase) -> None:
    await serve(interaction, lambda exchange: exchange.act(use_case))


async def show(interaction: Interaction, draw: Draw) -> None:
    await serve(interaction, lambda exchange: exchange.show(draw))


async def handle_errors(exchange: Exchange, work: Awaitable[object]) -> None:
    """Await `work`, and turn errors into a private reply. A duplicate or expired interaction is only logged."""
    interaction = exchange.interaction
    try:
        await work
    except AlreadyAppliedError:
        log.info("Interaction %d was delivered again, and was not applied again.", interaction.id)
    except TooLateError:
        log.info("Interaction %d arrived after Discord had given up on it, and was not applied.", interaction.id)
    except RefusedError as refusal:
        edit = presses.without_used_controls(interaction) if isinstance(refusal, StaleError) else None
        is_picker = presses.picked_value(interaction) and not exchange.redraw  # New stamps would not fix its list.
        if isinstance(refusal, RedrawError) and exchange.press and not is_picker:
            edit = presses.edit_after_press(interaction, exchange.press.control) or edit
        if not interaction.client.is_closed():
            # Without the bot as a member, a role named GM cannot be seen.
            await exchange.send(
                [_with_draft(exchange, _refusal(exchange, refusal), refusal)],
                edit,
                invite=isinstance(refusal, NotAllowedError),
            )
    except Exception as error:
        reference, saved = secrets.token_hex(4), isinstance(error, SavedButNotShownError)
        log.exception("Unexpected error, reference %s.", reference)
        state = "That was saved and is in /history, but showing it failed" if saved else _NOTHING_CHANGED
        if not interaction.client.is_closed():
            apology = notice(f"{state}. Whoever hosts the bot can find the cause in its log, under {reference}.")
            await replace(exchange, redraw=None).send([apology if saved else _with_draft(exchange, apology, error)])


def _with_draft(exchange: Exchange, refusal: Card, error: Exception) -> Card:
    """Add "Try again" to a form's error card, if a retry can help. Quote typed text that would otherwise be lost."""
    interaction, is_stale = exchange.interaction, isinstance(error, FormChangedError)
    if exchange.draft:
        return dialogs.with_typed(refusal, exchange.draft.typed)
    typed = presses.filled_in(interaction, only_text=True) if presses.is_form(interaction) else {}
    if isinstance(error, StaleError):  # The form's subject is gone, so a retry cannot work.
        return dialogs.with_typed(refusal, typed)
    if not (typed or is_stale):
        return refusal
    draft = Draft(presses.custom_id(interaction), presses.filled_in(interaction), typed, is_stale)
    interaction.client.drafts.append((interaction.id, draft))
    again = button("Try again", controls.TryAgain(controls.ANY_CAMPAIGN, interaction.id), discord.ButtonStyle.primary)
    return dialogs.with_typed(replace(refusal, items=[*refusal.items, again]), typed if is_stale else {})


def _refusal(exchange: Exchange, error: RefusedError) -> Card:
    if isinstance(error, NoCharacterError):
        return notice(str(error), [boards.join_button(exchange.caller.campaign or controls.ANY_CAMPAIGN)])
    if isinstance(error, UndoRefusedError) and (other := error.offer):
        control = controls.UndoThrough(other.campaign, other.action, other.through)
        return notice(str(error), [button(other.label, control, discord.ButtonStyle.danger)])
    if isinstance(error, ElsewhereError):
        return dialogs.elsewhere(error)
    return notice(str(error))


class Tree(app_commands.CommandTree[GameClient]):
    """A command tree that reports discord.py's own errors, such as an unknown command, through `handle_errors`."""

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Drop an autocomplete request that has expired, since Discord would reject the answer."""
        asks_suggestions = interaction.type is discord.InteractionType.autocomplete
        return not asks_suggestions or not interaction.client.clock.has_expired(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:

        async def fail(_exchange: Exchange) -> None:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise RefusedError(
                    "Your Discord has an old list of this bot's commands. Restart Discord, and try again."
                )
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await serve(interaction, fail)


def on_press(
    redraw: Callable[[Any, Interaction], Redraw | None] = lambda *_: None,
    holds: Callable[[Any, Interaction, Table], bool] | None = None,
) -> Callable[[Handler[C]], Handler[C]]:
    """Register a Cog method to handle the type of control that its `control` parameter is annotated with.

    `redraw(control, interaction)` returns a function that redraws the pressed message, or None.
    `holds(control, interaction, table)` returns whether the control is still up to date. If not, the press is refused.
    """

    def declare(method: Handler[C]) -> Handler[C]:
        kind = get_type_hints(method)["control"]
        if holds is None and "shown" in kind.__struct_fields__:
            raise TypeError(f"{kind.__name__} carries what it was shown with, so its handler needs `holds`.")
        vars(method).update(handles=kind, redraw=redraw, holds=holds or (lambda *_: True))
        return method

    return declare


class Router(commands.Cog):
    """Maps each control type to its `on_press` handler."""

    def __init__(self, cogs: Iterable[commands.Cog]) -> None:
        self.handlers = {
            member.handles: getattr(cog, name)
            for cog in cogs
            for name, member in vars(type(cog)).items()
            if hasattr(member, "handles")
        }

    @commands.Cog.listener("on_interaction")
    async def route(self, interaction: Interaction) -> None:
        """Handle a press. Presses on one message run one at a time, so its last edit shows the newest state."""

        async def work(exchange: Exchange) -> None:
            control, draft = controls.parse(presses.custom_id(interaction)), None
            if isinstance(control, controls.TryAgain):  # It goes to the handler that opened the form the first time.
                if (draft := dict(interaction.client.drafts).get(control.draft)) is None:
                    raise StaleError("The bot no longer has that form, perhaps because it restarted. Open it again.")
                control = controls.parse(draft.custom_id)
            handler = self.handlers[type(control)]
            message = interaction.message.id if interaction.message else 0
            holds = partial(handler.holds, control, interaction)
            press = Press(control, presses.custom_id(interaction), message, presses.picked_value(interaction), holds)
            redraw = None if draft or presses.is_retry(interaction) else handler.redraw(control, interaction)
            exchange = replace(exchange, press=press, redraw=redraw, draft=draft)
            async with interaction.client.keeper.turn_at((interaction.message or interaction).id):
                await handle_errors(exchange, handler(control, exchange))

        if interaction.type in _PRESSES:
            await serve(interaction, work)
