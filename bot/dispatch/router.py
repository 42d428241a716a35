"""Routes each button, menu and form to its Cog by `custom_id`, so controls keep working after a restart."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, get_type_hints

import discord
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.game_client import Interaction
from bot.dispatch.once import Press
from bot.play.state.table import Table
from bot.ui import controls

C = TypeVar("C", bound=controls.Control)
Handler = Callable[[Any, C, Exchange], Awaitable[None]]
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


def on_press(
    redraw: Callable[[Any, Interaction], Redraw | None] = lambda *_: None,
    holds: Callable[[Any, Interaction, Table], bool] = lambda *_: True,
) -> Callable[[Handler[C]], Handler[C]]:
    """Mark a method as the handler for its `control` parameter's type.

    `redraw` picks how to redraw the pressed message. If `holds` returns False, the press is refused as out of date.
    """

    def declare(method: Handler[C]) -> Handler[C]:
        vars(method).update(handles=get_type_hints(method)["control"], redraw=redraw, holds=holds)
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
            control = controls.parse(presses.custom_id(interaction))
            handler = self.handlers[type(control)]
            message = interaction.message.id if interaction.message else 0
            holds = partial(handler.holds, control, interaction)
            press = Press(control, presses.custom_id(interaction), message, presses.picked_value(interaction), holds)
            exchange = replace(exchange, press=press, redraw=handler.redraw(control, interaction))
            async with interaction.client.keeper.turn_at((interaction.message or interaction).id):
                await serving.explained(exchange, handler(control, exchange))

        if interaction.type in _PRESSES:
            await serving.serve(interaction, work)
