"""Onboarding: the welcome message for a new server, and the Start here, Join and Edit buttons."""

import logging
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands

from bot.dispatch import boards, presses, redraws
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import joining
from bot.dispatch.forms.form import whole
from bot.dispatch.game_client import GameClient
from bot.dispatch.posts import Post
from bot.dispatch.replier import DELIVERY_FAULTS
from bot.dispatch.router import on_press
from bot.engine.errors import RefusedError
from bot.play.lookup import roster
from bot.store import upkeep
from bot.ui import controls, welcome

log = logging.getLogger(__name__)


class Greeter(commands.Cog):
    """Posts one welcome in each new server."""

    def __init__(self, bot: GameClient) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Welcome the servers that added the bot while it was offline, or had no channel that it could post in."""
        guilds = {guild.id: guild for guild in self._bot.guilds if not guild.unavailable}
        with suppress(RefusedError):  # The database has logged why.
            for server in await self._bot.game.database.read(partial(upkeep.not_welcomed, servers=guilds)):
                await self.on_guild_join(guilds[server])

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post in the system channel, or else in the first one where the bot may."""
        places = filter(None, [guild.system_channel, *guild.text_channels])
        channel = next((each for each in places if each.permissions_for(guild.me).send_messages), None)
        if not channel or self._bot.stopping:
            return
        with suppress(RefusedError):
            try:
                await channel.send(**Post(welcome.draw()).as_message())
            except DELIVERY_FAULTS as error:
                log.info("A new server's welcome was not posted (%s). /help has its button.", type(error).__name__)
            else:
                await self._bot.game.database.write(partial(upkeep.mark_welcomed, server=guild.id))


class Welcome(commands.Cog):
    @on_press()
    async def _start_here(self, control: controls.StartHere, exchange: Exchange) -> None:
        if presses.is_form(exchange.interaction):
            filled = presses.filled_in(exchange.interaction)
            await boards.set_up(exchange, int(filled[joining.CHANNEL]), whole(filled.get(joining.GAME), "game"))
        else:
            await exchange.open_form(joining.start_here, control)

    @on_press()
    async def _join(self, control: controls.Join, exchange: Exchange) -> None:
        if not (control.another or presses.is_form(exchange.interaction)):
            campaign, playing = await exchange.view(lambda table: (table.id, roster.active(table, table.caller.user)))
            if playing:
                await exchange.send([welcome.joined_already(campaign, playing)])
                return
        await exchange.form(joining.join, control)

    @on_press(lambda control, interaction: redraws.sheet(control, interaction) if control.on_sheet else None)
    async def _edit(self, control: controls.EditSheet, exchange: Exchange) -> None:
        await exchange.form(partial(joining.edit, control), control)
