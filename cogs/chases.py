"""The buttons on a Chase's card."""

from discord.ext import commands

from bot.dispatch import presses, redraws
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.router import on_press
from bot.engine.terms import Approach
from bot.play import chases, gathered
from bot.play.state.kinds import CHASE
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.ui import controls


def _chase_holds(control: controls.ChasePress, interaction: Interaction, table: Table) -> bool:
    if control.choice in tuple(Approach):
        key = Key(CardKind.CHASE, control.chase)
        return not gathered.has_answered_since(table, key, control.shown, presses.picked(interaction))
    chase = table.subjects(CHASE).get(control.chase)
    return chase is not None and control.shown == controls.of_chase(chase)


class Chases(commands.Cog):
    @on_press(redraws.shared_card, _chase_holds)
    async def _press(self, control: controls.ChasePress, exchange: Exchange) -> None:
        if control.choice in tuple(Approach):
            approach, picked = Approach(control.choice), presses.picked(exchange.interaction)
            await exchange.act_for_whom(lambda table: gathered.run(table, control.chase, approach, picked), control)
        else:
            await exchange.act(lambda table: chases.steer(table, control.chase, control.choice))
