"""/turn, /rest and /recover, and the controls that pass the turn and say who is in a scene."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import presses, redraws, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Own, OwnList, Recoverable, described
from bot.dispatch.router import on_press
from bot.play import buttons, characters, scenes, turns
from bot.play.errors import StaleError
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.play.views import live
from bot.ui import controls, pickers
from bot.ui.cards import Card


def _no_turn_is_open(_control: controls.NextTurn, _: Interaction, table: Table) -> bool:
    return all(each.turn_in != table.caller.channel for each in table.viewer.in_play())


class Scenes(commands.Cog):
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
        await serving.act(interaction, lambda table: turns.start_turn(table, character))

    @turn.command(name="end")
    @described(character="Who, if not the one whose turn is open here")
    async def end_turn(self, interaction: Interaction, character: Own | None = None) -> None:
        """End a turn."""
        await serving.act(interaction, lambda table: turns.end_turn(table, character))

    @on_press(holds=_no_turn_is_open)
    async def _next_turn(self, control: controls.NextTurn, exchange: Exchange) -> None:
        character = presses.picked(exchange.interaction)
        if character is None:
            raise StaleError
        await exchange.use_up(control, lambda table: turns.pass_turn(table, character))

    @on_press(lambda control, interaction: redraws.menu_on(Key(CardKind.TURN, control.turn), interaction))
    async def _pass_turn(self, control: controls.PassTurn, exchange: Exchange) -> None:
        def more(table: Table) -> Card:
            turns.require_open(table, control.turn)
            up_next = live.turn(table, control.turn, table.viewer).up_next
            return pickers.ask("Who goes next?", control, [pickers.turn_option(each) for each in up_next])

        if character := presses.picked(exchange.interaction):
            await exchange.act(lambda table: turns.pass_turn(table, character, control.turn))
        else:
            await exchange.show(more)

    @on_press(lambda control, interaction: redraws.menu_on(Key(CardKind.SCENE, control.scene), interaction))
    async def _join(self, control: controls.JoinScene, exchange: Exchange) -> None:
        def more(table: Table) -> Card:
            table.require_gm()
            return pickers.ask(
                "Who joins?", control, list(map(pickers.option_for, live.scene(table, control.scene).others))
            )

        if character := presses.picked(exchange.interaction):
            await exchange.act(lambda table: scenes.join(table, character, control.scene))
        else:
            await exchange.show(more)

    @on_press(redraws.sheet)
    async def _away(self, control: controls.Away, exchange: Exchange) -> None:
        await exchange.act(lambda table: scenes.set_away(table, control.character, away=control.away))

    @on_press()
    async def _clear_away(self, control: controls.ClearAway, exchange: Exchange) -> None:
        def use_case(table: Table) -> None:
            table.require_gm("clear extras away")
            buttons.require_standing(table, control.origin)
            characters.clear_away(table, control.scene, only_down=control.only_down)

        await exchange.act(use_case)
