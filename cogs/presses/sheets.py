"""Presses on a sheet, and turning the pages of any view."""

from bot.engine.sheet import Attempt
from bot.engine.terms import Action, Approach, Box, Harm
from bot.play import harm, rolling, roster, views
from bot.play.errors import StaleError
from bot.ui import controls, forms, presses, sheets
from bot.ui.desk import Exchange
from cogs.presses.router import handle


@handle.register
async def _roll(control: controls.SheetRoll, exchange: Exchange) -> None:
    if not presses.is_form(exchange.interaction):
        table = await exchange.look()
        await exchange.replier.open_form(forms.roll(roster.controlled(table, control.character), table.rules, control))
        return
    values = presses.filled_in(exchange.interaction)
    approach, action = Approach(values["approach"]), forms.term(values, "action", Action) or Action.BASIC
    attempt = Attempt(action, forms.number(values, "bonus") or 0, forms.number(values, "threat") or 0)
    await exchange.report(
        lambda table: rolling.roll(table, control.character, approach, attempt, private=control.private)
    )


@handle.register
async def _harm(control: controls.SheetHarm, exchange: Exchange) -> None:
    if not presses.is_form(exchange.interaction):
        await exchange.replier.open_form(
            forms.harm(roster.controlled(await exchange.look(), control.character), control)
        )
        return
    values = presses.filled_in(exchange.interaction)
    kind, points = Harm(values["type"]), forms.number(values, "amount") or 1
    await exchange.report(lambda table: harm.take(table, control.character, kind, points))


@handle.register
async def _heal(control: controls.SheetHeal, exchange: Exchange) -> None:
    if not presses.is_form(exchange.interaction):
        [character] = roster.for_gm(await exchange.look(), control.character)
        await exchange.replier.open_form(forms.heal(character, control))
        return
    values = presses.filled_in(exchange.interaction)
    box, marks = forms.term(values, "box", Box), forms.number(values, "amount")
    await exchange.report(lambda table: harm.heal(table, control.character, box, marks))


@handle.register
async def _turn_page(control: controls.Page, exchange: Exchange) -> None:
    who, number = control.character or None, control.number
    if control.view == "history":
        card = sheets.history(await exchange.read(lambda table: views.history_page(table, who, number)))
    elif control.view == "sheet":
        card = sheets.sheet(await exchange.look(), who, private=exchange.on_private_message, number=number)
    else:
        draw = {"party": sheets.party, "screen": sheets.screen, "list": sheets.listing}[control.view]
        card = draw(await exchange.look(), number)
    if card.private and not exchange.on_private_message:  # The character has been hidden since.
        raise StaleError
    await exchange.send([], card)
