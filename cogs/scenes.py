"""/turn, /rest and /recover, and the menu that passes the turn."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Own, OwnList, Recoverable, described
from bot.dispatch.router import on_press
from bot.play import (
    live,
    scenes,
)
from bot.play.card_keys import TURN, Key
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.ui import controls, pickers
from bot.ui.cards import Card


class Scenes(commands.Cog):
    """Turns and Downtime."""

    turn = app_commands.Group(name="turn", description="Mark turns, so that conditions run out by themselves")

    @app_commands.command()
    @described(fatigue="How much of what it clears is Fatigue (the fuller side first)")
    async def rest(
        self, interaction: Interaction, fatigue: Range[int, 0, 8] | None = None, character: OwnList | None = None
    ) -> None:
        """Spend a Downtime action to clear Fatigue and Fog, and tick every project track."""
        await serving.act(interaction, lambda table: scenes.rest(table, character, fatigue))

    @app_commands.command()
    @described(box="The box to clear")
    async def recover(self, interaction: Interaction, box: Recoverable, character: OwnList | None = None) -> None:
        """Spend Downtime actions to clear Exhausted or Panicked."""
        await serving.act(interaction, lambda table: scenes.recover(table, character, box))

    @turn.command(name="start")
    @described()
    async def start_turn(self, interaction: Interaction, character: Own | None = None) -> None:
        """Start a turn, and end the one open in this channel."""
        await serving.act(interaction, lambda table: scenes.start_turn(table, character))

    @turn.command(name="end")
    @described(character="Who, if not the one whose turn is open here")
    async def end_turn(self, interaction: Interaction, character: Own | None = None) -> None:
        """End a turn."""
        await serving.act(interaction, lambda table: scenes.end_turn(table, character))

    @on_press
    async def _next_turn(self, control: controls.NextTurn, exchange: Exchange) -> None:
        character = presses.picked(exchange.interaction)
        if character is None:
            raise StaleError
        await exchange.use_up(control, lambda table: scenes.pass_turn(table, character))

    @on_press
    async def _pass_turn(self, control: controls.PassTurn, exchange: Exchange) -> None:
        def more(table: Table) -> Card:
            up_next = live.turn(table, control.turn, for_gm=table.is_gm).up_next
            return pickers.ask("Who goes next?", control, [pickers.option_for(each) for each in up_next])

        character = presses.picked(exchange.interaction)
        if character is None:
            await exchange.send([await exchange.view(more)])
            return
        exchange.is_on(Key(TURN, control.turn))
        await exchange.report(lambda table: scenes.pass_turn(table, character, control.turn))


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(Scenes())
