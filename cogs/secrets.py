"""The GM's controls for notes, secret conditions, private scenes, the bestiary and View as player."""

from functools import partial

from discord.ext import commands
from msgspec.structs import replace

from bot.dispatch import pages, presses, redraws, view_as
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import choices, secrets
from bot.dispatch.game_client import Interaction
from bot.dispatch.router import on_press
from bot.play import bestiary, conditions, private_scenes
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.ui import controls, pickers
from bot.ui.cards import Card


def _what_notes_are_on(control: controls.Notes, interaction: Interaction) -> Redraw | None:
    if not (presses.is_form(interaction) and interaction.message):
        return None
    return partial(pages.sheet, named=control.character, private=True) if control.character else pages.screen


def _private_sheet(control: controls.RevealHeld, _: Interaction) -> Redraw | None:
    return partial(pages.sheet, named=control.character, private=True) if control.on_sheet else None


class Secrets(commands.Cog):
    @on_press(_what_notes_are_on)
    async def _notes(self, control: controls.Notes, exchange: Exchange) -> None:
        await exchange.form(partial(secrets.write_notes, control), control)

    @on_press(_private_sheet)
    async def _reveal(self, control: controls.RevealHeld, exchange: Exchange) -> None:
        held = (control.character, control.condition, control.key)
        await exchange.act(lambda table: conditions.change_held(table, *held, conditions.REVEAL))

    @on_press(lambda control, interaction: redraws.live_card(Key(CardKind.SCENE, control.scene), interaction))
    async def _switch(self, control: controls.SwitchScene, exchange: Exchange) -> None:
        await exchange.act(lambda table: private_scenes.switch(table, control.scene, private=control.private))

    @on_press()
    async def _save(self, control: controls.SaveKind, exchange: Exchange) -> None:
        await exchange.act(lambda table: bestiary.save(table, control.character))

    @on_press(lambda control, _: partial(pages.bestiary, menu_page=control.page))
    async def _forget(self, control: controls.Forget, exchange: Exchange) -> None:
        if kind := presses.picked(exchange.interaction):
            await exchange.act(lambda table: bestiary.forget(table, kind))
        else:
            await exchange.show(partial(pages.bestiary, menu_page=control.page), in_place=True)

    @on_press()
    async def _pick_a_sheet(self, control: controls.PickSheet, exchange: Exchange) -> None:
        def ask(table: Table) -> Card:
            table.require_gm()
            return pickers.ask("Whose sheet?", control, choices.everyone_here(table))

        picked = presses.picked(exchange.interaction)
        draw = partial(pages.sheet, named=picked, private=True, own=True) if picked else ask
        await exchange.show(draw, in_place=bool(picked or control.turning))

    @on_press()
    async def _view_as(self, control: controls.ViewAs, exchange: Exchange) -> None:
        if whose := presses.picked(exchange.interaction) or control.character:
            await exchange.show(partial(view_as.draw, control=replace(control, character=whose)), in_place=True)
        else:
            await exchange.show(partial(view_as.ask, control=control), in_place=control.turning)
