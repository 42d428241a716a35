"""/roll, /dice and /odds, and the buttons that roll."""

from dataclasses import replace
from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, redraws, serving
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import sheet
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AnAction, AnApproach, ASide, Bonus, Foe, Own, OwnList, Threat, described
from bot.dispatch.router import on_press
from bot.engine.sheet import Attempt
from bot.engine.terms import Action
from bot.play import buttons, dice, harm_offers, rolling
from bot.play.errors import StaleError
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.ui import controls, reference
from bot.ui.cards import Card, notice


def _turns_card(control: controls.TurnRoll, interaction: Interaction) -> Redraw | None:
    is_on_its_card = not presses.is_private(interaction)
    return redraws.live_card(Key(CardKind.TURN, control.turn), interaction) if is_on_its_card else None


class Rolls(commands.Cog):
    @app_commands.command()
    @described(target="A Clash's foe", note="What the roll is for")
    async def roll(
        self,
        interaction: Interaction,
        approach: AnApproach,
        action: AnAction | None = None,
        bonus: Bonus | None = None,
        threat: Threat = 0,
        character: OwnList | None = None,
        private: bool = False,
        target: Foe | None = None,
        note: str = "",
    ) -> None:
        """Roll an approach. The pool and its threat come from your sheet."""

        def use_case(table: Table) -> None:
            rolling.roll(
                table,
                character,
                approach,
                Attempt(action or Action.BASIC, bonus or 0, threat),
                private=private,
                basic=action is Action.BASIC,
                own_bonus=bonus is not None,
                target=target,
                note=note,
            )

        await serving.act(interaction, use_case)

    @app_commands.command()
    @described(
        pool="The dice, such as 2d8+1, 4d6kh3 or 3d2t",
        note="What the roll is for",
        character="Whose roll it is, to list their conditions",
        side="List only the conditions that bear on this side",
    )
    async def dice(
        self,
        interaction: Interaction,
        pool: str,
        note: str = "",
        private: bool = False,
        character: Own | None = None,
        side: ASide | None = None,
    ) -> None:
        """Roll the dice that you type."""
        await serving.act(
            interaction, lambda table: dice.roll(table, pool, character, side=side, note=note, private=private)
        )

    @app_commands.command()
    @described()
    async def odds(self, interaction: Interaction, pool: str) -> None:
        """Show the exact odds of a pool."""

        def draw(table: Table) -> Card:
            table.require_track("A pool")
            return reference.odds(pool)

        await serving.show(interaction, draw)

    @on_press()
    async def _roll_again(self, control: controls.RollAgain, exchange: Exchange) -> None:
        def use_case(table: Table) -> None:
            buttons.require_standing(table, control.origin)
            attempt = Attempt(control.action, control.bonus, control.threat)
            foe = harm_offers.kept_target(table, control.offer) if control.action is Action.CLASH else None
            who, note = control.character, buttons.note_of(table, control.origin)
            rolling.roll(table, who, control.approach, attempt, private=control.private, target=foe, note=note)

        try:
            await exchange.act(use_case)
        except StaleError as refusal:
            if not presses.is_beside(exchange.interaction, controls.ApplyHarm):
                raise
            offer = redraws.live_card(Key(CardKind.OFFER, control.offer), exchange.interaction)
            await replace(exchange, redraw=offer).send([notice(str(refusal))])  # The offer's buttons are stale too.

    @on_press()
    async def _dice_again(self, control: controls.DiceAgain, exchange: Exchange) -> None:
        await exchange.act(lambda table: dice.roll_again(table, control.origin))

    @on_press(_turns_card)
    async def _roll_from_a_turn(self, control: controls.TurnRoll, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.turn_roll, control), control)

    @on_press(redraws.sheet)
    async def _roll_from_sheet(self, control: controls.SheetRoll, exchange: Exchange) -> None:
        await exchange.form(partial(sheet.roll, control), control)
