"""Takes each button, menu and form to its Cog by its `custom_id`, so that all of them outlive a restart."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar, get_type_hints

import discord
from discord.ext import commands

from bot.dispatch import presses
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.serving import serve
from bot.ui import controls

Handler = Callable[[Any, Exchange], Awaitable[None]]
F = TypeVar("F", bound=Callable[[Any, Any, Exchange], Awaitable[None]])

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


def on_press(method: F) -> F:
    """Make a Cog's method the handler of the kind of control that its `control` parameter takes."""
    vars(method)["handles"] = get_type_hints(method)["control"]
    return method


class Router(commands.Cog):
    """Knows the handlers of some Cogs."""

    def __init__(self, cogs: Iterable[commands.Cog]) -> None:
        self.handlers: dict[type[controls.Control], Handler] = {
            member.handles: getattr(cog, name)
            for cog in cogs
            for name, member in vars(type(cog)).items()
            if hasattr(member, "handles")
        }

    @commands.Cog.listener("on_interaction")
    async def route(self, interaction: Interaction) -> None:
        """Serve a press. Those on one message take turns, so that its last edit is its newest state."""

        async def work(exchange: Exchange) -> None:
            control = controls.parse(presses.custom_id(interaction))
            exchange.campaign = control.campaign
            async with interaction.client.keeper.turn_at((interaction.message or interaction).id):
                await self.handlers[type(control)](control, exchange)

        if interaction.type in _PRESSES:
            await serve(interaction, work)
