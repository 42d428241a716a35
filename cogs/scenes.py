"""/turn, /rest and /recover, and the controls on the cards of turns, scenes and Chases."""

from discord import app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.serving import on_press
from bot.engine import downtime
from bot.engine.terms import Approach, Box
from bot.play import answers, chases, leaving, scenes, turns
from bot.play.errors import StaleError
from bot.play.lookup import reach
from bot.play.state.records import CardKind, Key
from bot.play.state.subjects import CHASE
from bot.play.state.table import Table
from bot.play.views import live
from bot.ui import controls, pickers
from bot.ui.cards import Card
from cogs import pages
from cogs.options import OneOf, Own, OwnList, described

Recoverable = Transform[Box, OneOf(downtime.RECOVERABLE)]


def _card_of_the_menu(key: Key, interaction: Interaction) -> Redraw | None:
    """Redraw a live card after a pick from its menu. Return None for the menu's paging buttons."""
    return pages.redraw_live_card(key, interaction) if presses.picked(interaction) else None


def _no_turn_is_open(_control: controls.NextTurn, _: Interaction, table: Table) -> bool:
    return all(each.turn_in != table.caller.channel for each in table.viewer.in_play())


class Scenes(commands.Cog):
    turn = app_commands.Group(name="turn", description="Mark turns, so that conditions run out by themselves")

    @app_commands.command()
    @described(fatigue="How much of what it clears is Fatigue (the fuller side first)")
    async def rest(
        self, interaction: Interaction, fatigue: Range[int, 0, 8] | None = None, character: OwnList | None = None
    ) -> None:
        """Spend a Downtime action to rest, which also ticks every project track."""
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

    @on_press(lambda control, interaction: _card_of_the_menu(Key(CardKind.TURN, control.turn), interaction))
    async def _pass_turn(self, control: controls.PassTurn, exchange: Exchange) -> None:
        def more(table: Table) -> Card:
            turns.require_open(table, control.turn)
            up_next = live.turn(table, control.turn, table.viewer).up_next
            return pickers.ask("Who goes next?", control, [pickers.turn_option(each) for each in up_next])

        if character := presses.picked(exchange.interaction):
            await exchange.act(lambda table: turns.pass_turn(table, character, control.turn))
        else:
            await exchange.show(more)

    @on_press(lambda control, interaction: _card_of_the_menu(Key(CardKind.SCENE, control.scene), interaction))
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

    @on_press(pages.redraw_sheet)
    async def _away(self, control: controls.Away, exchange: Exchange) -> None:
        await exchange.act(lambda table: scenes.set_away(table, control.character, away=control.away))

    @on_press()
    async def _clear_away(self, control: controls.ClearAway, exchange: Exchange) -> None:
        def use_case(table: Table) -> None:
            table.require_gm("clear extras away")
            reach.require_standing(table, control.origin)
            leaving.clear_away(table, control.scene, only_down=control.only_down)

        await exchange.act(use_case)


def _chase_holds(control: controls.ChasePress, interaction: Interaction, table: Table) -> bool:
    if control.choice in tuple(Approach):
        key = Key(CardKind.CHASE, control.chase)
        return not answers.has_answered_since(table, key, control.shown, presses.picked(interaction))
    chase = table.subjects(CHASE).get(control.chase)
    return chase is not None and control.shown == controls.chase_checksum(chase)


class Chases(commands.Cog):
    @on_press(pages.redraw_shared_card, _chase_holds)
    async def _press(self, control: controls.ChasePress, exchange: Exchange) -> None:
        if control.choice in tuple(Approach):
            approach, picked = Approach(control.choice), presses.picked(exchange.interaction)
            await exchange.act_for_whom(
                lambda table: answers.roll_in_chase(table, control.chase, approach, picked), control
            )
        else:
            await exchange.act(lambda table: chases.steer(table, control.chase, control.choice))
