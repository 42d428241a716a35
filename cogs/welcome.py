"""The way in: a new server's welcome, Start here, Join and Edit."""

import logging
from functools import partial

import discord
from discord.ext import commands

from bot.dispatch import boards, presses, redraws
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import joining
from bot.dispatch.forms.form import whole
from bot.dispatch.posts import Post
from bot.dispatch.replier import DELIVERY_FAULTS
from bot.dispatch.router import on_press
from bot.play.lookup import roster
from bot.ui import controls, welcome

log = logging.getLogger(__name__)


class Welcome(commands.Cog):
    """From an invitation to a table where everyone has a sheet, with nothing typed but names and numbers."""

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post the welcome in the server's system channel, or else in the first one where the bot may."""
        places = filter(None, [guild.system_channel, *guild.text_channels])
        if channel := next((each for each in places if each.permissions_for(guild.me).send_messages), None):
            try:
                await channel.send(**Post(welcome.draw()).as_message())
            except DELIVERY_FAULTS as error:
                log.info("A new server's welcome was not posted (%s). /help has its button.", type(error).__name__)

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
