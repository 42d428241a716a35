"""The buttons of the GM's screen."""

from functools import partial

from discord.ext import commands

from bot.dispatch import once, pages, presses
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms.form import Form
from bot.dispatch.forms.screen import SCREEN_FORMS, ScreenForm
from bot.dispatch.game_client import Interaction
from bot.dispatch.router import on_press
from bot.play import scenes, undo
from bot.play.errors import ElsewhereError, StaleError
from bot.play.game import UseCase
from bot.play.lookup import reach
from bot.play.state.records import Shortlist
from bot.play.state.table import Table
from bot.ui import confirmations, controls, screen
from bot.ui.cards import Card

_AT_ONCE: dict[str, UseCase] = {
    screen.END_SCENE: lambda table: scenes.end_scene(table, None),
    screen.DOWNTIME: lambda table: scenes.open_downtime(table, None, None),
    screen.UNDO: lambda table: undo.undo(table, None, ask_first=True),
}


def _redraw(control: controls.Screen, interaction: Interaction) -> Redraw | None:
    return pages.screen if control.task in _AT_ONCE or presses.is_form(interaction) else None


class Screen(commands.Cog):
    """Every button requires a GM, even if anyone may use the matching command, such as /undo."""

    @on_press(_redraw, lambda control, _, table: control.shown in (0, once.moment(table)))
    async def _press(self, control: controls.Screen, exchange: Exchange) -> None:
        def at_once(table: Table) -> None:
            table.require_gm()
            _AT_ONCE[control.task](table)

        if control.task == screen.OPEN:
            await exchange.show(pages.screen)
        elif control.task == screen.WAITING:
            await exchange.show(_waiting, lists_waiting=True)
        elif control.task == screen.BESTIARY:
            await exchange.show(pages.bestiary)
        elif control.task in _AT_ONCE:
            try:
                await exchange.act(at_once)
            except ElsewhereError as refusal:
                if control.task == screen.UNDO:  # An Undo refusal has its own confirmation button.
                    raise
                agree = controls.ReachAcross(control.campaign, control.task, await exchange.view(once.moment))
                await exchange.send([confirmations.reach_across(refusal.scene, screen.LABELS[control.task], agree)])
        elif control.task in SCREEN_FORMS:
            await exchange.form(partial(_declare, SCREEN_FORMS[control.task]), control)
        else:
            raise StaleError

    @on_press()
    async def _reach_across(self, control: controls.ReachAcross, exchange: Exchange) -> None:
        def agreed(table: Table) -> None:
            table.require_gm()
            if control.task not in screen.LABELS or control.here != once.moment(table):
                raise StaleError("This channel's scene has changed since you were asked, so nothing was done.")
            reach.allow(table)
            _AT_ONCE[control.task](table)

        await exchange.confirm(agreed)


def _declare(declared: ScreenForm, form: Form) -> UseCase:
    form.table.require_gm()
    if declared.needs_track:
        form.table.require_track("That")
    form.title = declared.label
    return declared.declare(form)


def _waiting(table: Table) -> Card:
    table.require_gm()
    return pages.what_waits(table, Shortlist())
