"""The buttons of the GM's screen. Each calls the same use case as the command that does the same thing."""

from collections.abc import Callable, Mapping

from discord.ext import commands

from bot.dispatch import presses
from bot.dispatch.exchange import Exchange
from bot.dispatch.router import on_press
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, NotFoundError
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Box, Harm
from bot.play import calls, conditions, harm, restraint, scenes, undo, waiting
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.roster import Named
from bot.play.table import Table
from bot.ui import controls, forms, pickers, screen
from bot.ui import waiting as waiting_card
from bot.ui.cards import MENU_SIZE, Card

Values = Mapping[str, str]


class Screen(commands.Cog):
    """Running the game without typing."""

    @on_press
    async def _press(self, control: controls.Screen, exchange: Exchange) -> None:
        if control.task == screen.OPEN:
            await exchange.show(screen.draw)
        elif control.task == screen.WAITING:
            await exchange.show(_waiting)
        elif use_case := _AT_ONCE.get(control.task):
            await _run(exchange, use_case)
        elif control.task not in screen.TASKS:
            raise StaleError
        elif presses.is_form(exchange.interaction):
            values = presses.filled_in(exchange.interaction)
            await _run(exchange, lambda table: _FORMS[control.task](table, values))
        else:
            await _ask(control, exchange)


async def _run(exchange: Exchange, use_case: UseCase) -> None:
    """Do a task and redraw the screen. It is a GM's even where the command, such as /undo, is anyone's."""

    def as_gm(table: Table) -> None:
        table.require_gm()
        use_case(table)

    exchange.redraw = _redraw
    await exchange.report(as_gm)


async def _ask(control: controls.Screen, exchange: Exchange) -> None:
    """Open a task's form. Where its menu would have too many choices, have one picked first."""
    task, picked = screen.TASKS[control.task], presses.picked_value(exchange.interaction)
    options, rules = await exchange.view(lambda table: (task.who(table), table.rules))
    options = [option for option in options if picked in (None, option[0])]
    if not options:
        raise NotFoundError("There is nothing here to use that on yet.")
    if len(options) <= MENU_SIZE:
        await exchange.replier.open_form(screen.form(task, options, rules, control))
    else:
        await exchange.ask(pickers.ask(f"{task.label}: {task.asks.lower()}?", control, options), control)


def _redraw(table: Table) -> Card | None:
    return screen.draw(table) if table.is_gm else None


def _waiting(table: Table) -> Card:
    table.require_gm()
    return waiting_card.draw(waiting.page(table, waiting.items(table), waiting.EVERYTHING))


def _who(values: Values) -> Named:
    return tuple(int(each) if each.isdigit() else each for each in values["who"].split(presses.BETWEEN))


def _harm(table: Table, values: Values) -> None:
    blow = Blow(
        forms.term(values, "type", Harm) or Harm.PHYSICAL, forms.number(values, "amount") or 1, values.get("note", "")
    )
    resisting, _, threat = values.get("resist", "").partition(" ")
    harm.give(table, _who(values), blow, resistible=resisting == screen.RESISTIBLE, threat=int(threat or 0))


def _heal(table: Table, values: Values) -> None:
    harm.heal(table, _who(values), forms.term(values, "box", Box), forms.number(values, "amount"))


def _add_condition(table: Table, values: Values) -> None:
    if ("name" in values) == ("other" in values):
        raise InputError("Pick a condition from the menu or type one, but not both.")
    penalty = approaches_in(values.get("penalty", "").split(presses.BETWEEN)) or None
    conditions.add(
        table, _who(values), values.get("name") or values["other"], Terms(note=values.get("note"), penalty=penalty)
    )


def _change_conditions(table: Table, values: Values) -> None:
    change = {screen.REMOVE: conditions.REMOVE, screen.WORSEN: conditions.WORSEN, screen.EASE: conditions.EASE}
    for pair in values["who"].split(presses.BETWEEN):
        character, condition, key = map(int, pair.split("/"))
        conditions.change_held(table, character, condition, key, change[values["do"]])


def _restrain(table: Table, values: Values) -> None:
    level = values.get("level", screen.TIGHTER)
    restraint.restrain(table, _who(values), None if level == screen.TIGHTER else int(level), values.get("note"))


def _call(table: Table, values: Values) -> None:
    attempt = Attempt(forms.term(values, "action", Action) or Action.BASIC, threat=forms.number(values, "threat") or 0)
    calls.call(table, _who(values), forms.term(values, "approach", Approach), attempt, values.get("note", ""))


_FORMS: dict[str, Callable[[Table, Values], None]] = {
    "harm": _harm,
    "heal": _heal,
    "condition": _add_condition,
    "change": _change_conditions,
    "restrain": _restrain,
    "call": _call,
    "turn": lambda table, values: scenes.start_turn(table, int(values["who"])),
}
_AT_ONCE: dict[str, UseCase] = {
    screen.END_SCENE: lambda table: scenes.end_scene(table, None),
    screen.DOWNTIME: lambda table: scenes.open_downtime(table, None, None),
    screen.UNDO: lambda table: undo.undo(table, None),
}


async def setup(bot: commands.Bot) -> None:
    """Load the extension."""
    await bot.add_cog(Screen())
