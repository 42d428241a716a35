"""Presses on the buttons under a summary."""

from collections.abc import Callable

from bot.engine.restrained import Struggle
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Blow, Character
from bot.engine.terms import Approach, Spend
from bot.play import conditions, harm, offers, restraint, rolling, scenes, views
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.ui import controls, forms, presses
from bot.ui.desk import Exchange
from bot.ui.offers import foe_menu
from cogs.presses.router import handle


@handle.register
async def _roll_again(control: controls.RollAgain, exchange: Exchange) -> None:
    def use_case(table: Table) -> None:
        offers.require_standing(table, control.origin)
        attempt = Attempt(control.action, control.bonus, control.threat)
        rolling.roll(table, control.character, control.approach, attempt, private=control.private)

    await exchange.report(use_case)


@handle.register
async def _dice_again(control: controls.DiceAgain, exchange: Exchange) -> None:
    await exchange.report(lambda table: rolling.roll_pool(table, control.pool))


@handle.register
async def _harm_roller(control: controls.HarmRoller, exchange: Exchange) -> None:
    await _once(
        exchange,
        control,
        lambda table: harm.give(table, control.character, Blow(control.harm, control.points)),
    )


@handle.register
async def _harm_foe(control: controls.HarmFoe, exchange: Exchange) -> None:
    def foes_left(table: Table) -> list[Character]:
        table.require_gm("give harm")
        offers.spend(table, control.origin, control.token)
        return views.foes(table, control.character)

    if foe := presses.picked(exchange.interaction):
        await _once(exchange, control, lambda table: harm.give(table, foe, Blow(control.harm, control.points)))
    else:
        await exchange.send([foe_menu(control, await exchange.read(foes_left))])


@handle.register
async def _escalate(control: controls.Escalate, exchange: Exchange) -> None:
    await _once(exchange, control, lambda table: conditions.escalate(table, control.character, control.minor))


@handle.register
async def _hold(control: controls.Hold, exchange: Exchange) -> None:
    use_case = restraint.restrain if control.tighten else restraint.loosen
    await _once(exchange, control, lambda table: use_case(table, control.character))


@handle.register
async def _next_turn(control: controls.NextTurn, exchange: Exchange) -> None:
    character = presses.picked(exchange.interaction)
    if character is None:
        raise StaleError
    await _once(exchange, control, lambda table: scenes.start_turn(table, character))


@handle.register
async def _break_free(control: controls.BreakFree, exchange: Exchange) -> None:
    def struggler(table: Table) -> tuple[Character, Rules]:
        offers.require_standing(table, control.origin)
        return restraint.struggler(table, control.character, Struggle()), table.rules

    def use_case(table: Table) -> None:
        if control.origin:
            offers.require_standing(table, control.origin)
        values = presses.filled_in(exchange.interaction)
        approach, threat = forms.term(values, "approach", Approach), forms.number(values, "threat")
        attempt = Attempt(bonus=control.bonus, threat=control.threat if threat is None else threat)
        assisted = bool(forms.number(values, "assisted")) if "assisted" in values else control.assisted
        struggle = Struggle(forms.term(values, "spend", Spend) or control.spend, assisted, control.ignore_injury)
        restraint.break_free(table, control.character, forms.number(values, "impact"), approach, attempt, struggle)

    if presses.is_form(exchange.interaction):
        await exchange.report(use_case)
    else:
        await exchange.replier.open_form(forms.break_free(*await exchange.read(struggler), control))


async def _once(exchange: Exchange, control: controls.Offer, use_case: Callable[[Table], None]) -> None:
    """Use a one-time button, and take it off its message."""

    def spending(table: Table) -> None:
        offers.spend(table, control.origin, control.token)
        use_case(table)

    await exchange.send(exchange.summary(await exchange.act(spending)), presses.retired(exchange.interaction))
