"""The buttons on a Chase's card."""

from discord.ext import commands

from bot.dispatch import presses, redraws
from bot.dispatch.exchange import Exchange
from bot.dispatch.router import on_press
from bot.engine.terms import Approach
from bot.play import chases, gathered
from bot.ui import controls


class Chases(commands.Cog):
    @on_press(redraws.shared_card)
    async def _press(self, control: controls.ChasePress, exchange: Exchange) -> None:
        if control.choice in tuple(Approach):
            approach, picked = Approach(control.choice), presses.picked(exchange.interaction)
            await exchange.act_for_whom(lambda table: gathered.run(table, control.chase, approach, picked), control)
        else:
            await exchange.act(lambda table: chases.steer(table, control.chase, control.choice))
