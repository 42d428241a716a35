"""Takes every button, menu and form by its `custom_id`, so that all of them outlive a restart."""

import asyncio
from functools import singledispatch
from weakref import WeakValueDictionary

import discord

from bot.ui import controls, desk, presses
from bot.ui.desk import Exchange, Interaction

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_by_message: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


@singledispatch
async def handle(control: controls.Control, _exchange: Exchange) -> None:
    """Do what a control is for. Each kind registers its own handler."""
    raise NotImplementedError(f"{type(control).__name__} has no handler")


async def route(interaction: Interaction) -> None:
    """Serve a press. Those on one message take turns, so that its last edit is its newest state."""

    async def work(exchange: Exchange) -> None:
        control = controls.parse(presses.custom_id(interaction))
        exchange.campaign = control.campaign
        async with _by_message.setdefault(
            interaction.message.id if interaction.message else interaction.id, asyncio.Lock()
        ):
            await handle(control, exchange)

    if interaction.type in _PRESSES:
        await desk.serve(interaction, work)
