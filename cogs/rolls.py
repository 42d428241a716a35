"""/roll, /dice and /odds, and the buttons that roll."""

from dataclasses import replace
from functools import partial

from discord import app_commands
from discord.app_commands import Transform
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import Form, parse_int
from bot.dispatch.serving import on_press
from bot.engine import panic
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach, Ask, Side
from bot.play import harm_offers, rolling, turns
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import reach, roster
from bot.play.state.listing import group_name
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.ui import controls, pickers, reference
from bot.ui.cards import MENU_SIZE, Card, notice
from bot.ui.pickers import Option, option_for
from cogs import fields, pages
from cogs.options import AnAction, AnApproach, Bonus, OneOf, Own, OwnList, Suggested, Threat, described

Foe = Transform[str, Suggested(lambda table, typed, _: suggestions.targets(table, typed))]
ASide = Transform[Side, OneOf(Side)]


def _turns_card(control: controls.TurnRoll, interaction: Interaction) -> Redraw | None:
    return pages.redraw_if_public(Key(CardKind.TURN, control.turn), interaction)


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
            interaction, lambda table: rolling.roll_dice(table, pool, character, side=side, note=note, private=private)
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
            reach.require_standing(table, control.origin)
            attempt = Attempt(control.action, control.bonus, control.threat)
            foe = harm_offers.kept_target(table, control.offer) if control.action is Action.CLASH else None
            who, note = control.character, reach.note_of(table, control.origin)
            rolling.roll(table, who, control.approach, attempt, private=control.private, target=foe, note=note)

        try:
            await exchange.act(use_case)
        except StaleError as refusal:
            if not presses.is_beside(exchange.interaction, controls.ApplyHarm):
                raise
            offer = pages.redraw_live_card(Key(CardKind.OFFER, control.offer), exchange.interaction)
            await replace(exchange, redraw=offer).send([notice(str(refusal))])  # The offer's buttons are stale too.

    @on_press()
    async def _dice_again(self, control: controls.DiceAgain, exchange: Exchange) -> None:
        await exchange.act(lambda table: rolling.roll_dice_again(table, control.origin))

    @on_press(_turns_card)
    async def _roll_from_a_turn(self, control: controls.TurnRoll, exchange: Exchange) -> None:
        def group(table: Table) -> list[Option]:
            return [_with_conditions(table, each) for each in turns.taking(table, control.turn)]

        options = [] if control.is_clash or presses.is_form(exchange.interaction) else await exchange.view(group)
        if not options[1:]:
            await exchange.form(partial(_turn_roll_form, control), control)
        elif picked := presses.picked(exchange.interaction):
            roll = controls.SheetRoll(control.campaign, picked, private=False, own=True)
            await exchange.open_form(partial(_roll_form, roll), roll)
        else:
            await exchange.ask(pickers.ask("Which of them rolls?", control, options), control)

    @on_press(pages.redraw_sheet)
    async def _roll_from_sheet(self, control: controls.SheetRoll, exchange: Exchange) -> None:
        await exchange.form(partial(_roll_form, control), control)


def _roll_form(control: controls.SheetRoll, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character)
    reach.require_here(form.table, character)
    is_private = control.private or not form.table.public.sees(character)
    form.title = f"{'Private roll' if is_private else 'Roll'}: {character.name}"
    if not form.has_track:
        typed, side, note = fields.own_dice(form, character)
        return lambda table: rolling.roll_dice(
            table, typed, character.id, side=side, note=note, private=control.private
        )
    call = None if control.private else rolling.waiting_call(form.table, character)
    form.acts_on(call and call.id)
    asked = call.attempt if call else Attempt()
    threat = f"Added threat (at least {asked.threat}, to answer the GM)" if asked.threat else "Added threat"
    approach = fields.approach_with_pools(
        form, "Approach", character, Attempt(), required=True, default=call.approach if call else None
    )
    attempt = Attempt(
        form.term("action", "Action type, to answer the GM" if call else "Action type", Action, asked.action),
        form.number("bonus", "Bonus dice", min(-3, asked.bonus), max(6, asked.bonus), asked.bonus),
        form.number("threat", threat, 0, max(10, asked.threat), asked.threat),
    )
    foes = map(option_for, harm_offers.targets(form.table, character))
    foe = parse_int(form.menu("target", "Target, for a Clash", foes), "target")
    return lambda table: rolling.roll(
        table,
        character.id,
        Approach(approach or ""),
        attempt,
        private=control.private,
        basic=foe is None,
        own_bonus=True,
        target=foe,
    )


def _with_conditions(table: Table, character: Character) -> Option:
    held = ", ".join(each.name for each in table.viewer.sheet(character).conditions)
    return str(character.id), f"{character.name}\n{held}"


def _turn_roll_form(control: controls.TurnRoll, form: Form) -> UseCase:
    """Ask for a roll from a turn's card. For a Clash by a group of extras, also ask which of them attacks."""
    group = turns.taking(form.table, control.turn)
    if not control.is_clash:
        return _roll_form(controls.SheetRoll(control.campaign, group[0].id, private=False), form)
    form.table.require_track("A Clash")
    clashes = filter(None, (harm_offers.last_clash(form.table, each.id) for each in group))
    first, last = group[0], max(clashes, key=lambda offer: offer.cause, default=None)
    form.title = f"{'Clash' if first.player else 'Attack'}: {group_name(first.name) if group[1:] else first.name}"
    attackers = [_with_conditions(form.table, each) for each in group[:MENU_SIZE] if group[1:]]
    who = parse_int(form.menu("who", "Who attacks", attackers, str(first.id)), "who") or first.id
    foes = [each for each in harm_offers.targets(form.table, first) if each.turn != control.turn]
    opponents = [each for each in foes if bool(each.player) != bool(first.player)]
    again = [each for each in opponents if last and each.id == last.target]
    likely = next((str(each.id) for each in (*again, *form.table.public.only(opponents))), None)
    foe = parse_int(form.menu("target", "Against", map(option_for, foes), likely), "target")
    if first.waiting(Ask.FIGHT):
        best = panic.worst_physical(first)[0]
    else:
        best = last.approach if last else max(Side.PHYSICAL.approaches, key=first.ratings.__getitem__)
    approach = fields.approach_with_pools(form, "With", first, Attempt(Action.CLASH), default=best)
    bonus, threat = form.number("bonus", "Bonus dice", -3, 6, 0), form.number("threat", "Added threat", 0, 10, 0)
    note = "" if group[1:] else form.text("note", "What they do")
    attempt = Attempt(Action.CLASH, bonus, threat)
    return lambda table: rolling.roll(table, who, approach or best, attempt, target=foe, note=note)
