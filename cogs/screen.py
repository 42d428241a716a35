"""The buttons of the GM's screen."""

from discord.ext import commands

from bot.dispatch import presses, tasks
from bot.dispatch.exchange import Exchange
from bot.dispatch.router import on_press
from bot.play import scenes, undo, waiting
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.table import Table
from bot.ui import controls, forms, pickers, screen
from bot.ui import waiting as waiting_card
from bot.ui.cards import Card
from bot.ui.tasks import TASKS, PickFirst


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
        elif control.task not in TASKS:
            raise StaleError
        elif presses.is_form(exchange.interaction):
            values = presses.filled_in(exchange.interaction)
            await _run(exchange, lambda table: tasks.DO[control.task](table, values))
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
    task, picked = TASKS[control.task], presses.picked_value(exchange.interaction)

    def look(table: Table) -> PickFirst | list[forms.Field]:
        table.require_gm()
        return task.opening(table, picked)

    opening = await exchange.view(look)
    if isinstance(opening, PickFirst):
        await exchange.ask(pickers.ask(opening.question, control, opening.options), control)
        return
    await exchange.replier.open_form(forms.form(task.label, controls.Screen(control.campaign, control.task), opening))


def _redraw(table: Table) -> Card | None:
    return screen.draw(table) if table.is_gm else None


def _waiting(table: Table) -> Card:
    table.require_gm()
    return waiting_card.draw(waiting.page(table, waiting.items(table), waiting.EVERYTHING))


_AT_ONCE: dict[str, UseCase] = {
    screen.END_SCENE: lambda table: scenes.end_scene(table, None),
    screen.DOWNTIME: lambda table: scenes.open_downtime(table, None, None),
    screen.UNDO: lambda table: undo.undo(table, None),
}
