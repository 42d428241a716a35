"""The buttons on a Chase's card."""

from discord.ext import commands

from bot.dispatch import presses
from bot.dispatch.exchange import Exchange
from bot.dispatch.router import on_press
from bot.engine.terms import Approach
from bot.play import chases, gathered
from bot.play.card_keys import RACE, Key
from bot.play.errors import WhichError
from bot.ui import controls, pickers
from bot.ui.cards import Card


class Chases(commands.Cog):
    """Runners roll, and the GM steers."""

    @on_press
    async def _press(self, control: controls.ChasePress, exchange: Exchange) -> None:
        key, picked = Key(RACE, control.chase), presses.picked(exchange.interaction)
        if not exchange.on_private_message:
            exchange.is_on(key)
        if control.choice not in tuple(Approach):
            await exchange.report(lambda table: chases.steer(table, control.chase, control.choice), shown_on=key)
            return
        done = Card("Done.", whole=True) if exchange.on_private_message else None
        try:
            await exchange.report(
                lambda table: gathered.run(table, control.chase, Approach(control.choice), picked), done, shown_on=key
            )
        except WhichError as which:
            await exchange.ask(
                pickers.ask(str(which), control, [pickers.option_for(each) for each in which.among]), control
            )
