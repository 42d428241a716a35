"""/roll, /dice and /odds, and the buttons that roll."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import AnAction, AnApproach, Bonus, Foe, OwnList, Threat, described
from bot.dispatch.router import on_press
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach
from bot.play import buttons, harm_offers, rolling, roster
from bot.play.card_keys import OFFER, Key
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.ui import controls, forms, pickers, reference


class Rolls(commands.Cog):
    """Rolling from a sheet, or a bare pool."""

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
    @described(pool="A pool, such as 3d2t, or plain dice, such as 2d8+1")
    async def dice(self, interaction: Interaction, pool: str) -> None:
        """Roll a bare pool, or plain dice."""
        await serving.act(interaction, lambda table: rolling.roll_pool(table, pool))

    @app_commands.command()
    @described()
    async def odds(self, interaction: Interaction, pool: str) -> None:
        """Show the exact odds of a pool."""
        await serving.serve(interaction, lambda exchange: exchange.send([reference.odds(pool)]))

    @on_press
    async def _roll_again(self, control: controls.RollAgain, exchange: Exchange) -> None:
        def use_case(table: Table) -> None:
            buttons.require_standing(table, control.origin)
            attempt = Attempt(control.action, control.bonus, control.threat)
            foe = harm_offers.kept_target(table, control.offer) if control.action is Action.CLASH else None
            rolling.roll(table, control.character, control.approach, attempt, private=control.private, target=foe)

        try:
            await exchange.report(use_case)
        except StaleError:
            if presses.is_beside(exchange.interaction, controls.ApplyHarm(control.campaign, control.offer, 0)):
                exchange.is_on(Key(OFFER, control.offer))  # Its other buttons are out of date too.
            raise

    @on_press
    async def _dice_again(self, control: controls.DiceAgain, exchange: Exchange) -> None:
        await exchange.report(lambda table: rolling.roll_pool(table, control.pool))

    @on_press
    async def _roll_from_sheet(self, control: controls.SheetRoll, exchange: Exchange) -> None:
        def ask(table: Table) -> tuple[Character, Rules, list[pickers.Option]]:
            character = roster.controlled(table, control.character)
            return character, table.rules, [pickers.option_for(each) for each in harm_offers.targets(table, character)]

        if not presses.is_form(exchange.interaction):
            await exchange.replier.open_form(forms.roll(*await exchange.view(ask), control))
            return
        values = presses.filled_in(exchange.interaction)
        exchange.is_on_sheet(control.character, own=control.own)
        approach, action = Approach(values["approach"]), forms.term(values, "action", Action) or Action.BASIC
        attempt = Attempt(action, forms.number(values, "bonus") or 0, forms.number(values, "threat") or 0)
        foe = forms.number(values, "target")
        await exchange.report(
            lambda table: rolling.roll(table, control.character, approach, attempt, private=control.private, target=foe)
        )
