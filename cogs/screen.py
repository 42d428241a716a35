"""The GM's controls: the screen, notes, secret conditions, private scenes, the bestiary and View as player."""

from dataclasses import replace
from functools import partial

from discord.ext import commands
from msgspec import structs

from bot.dispatch import presses, replies
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import Form
from bot.dispatch.serving import on_press
from bot.play import bestiary, conditions, places, scenes, undo
from bot.play.errors import ElsewhereError, StaleError
from bot.play.game import UseCase
from bot.play.lookup import reach
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.table import Table
from bot.text.markdown import bold
from bot.ui import controls, dialogs, pickers, sheets
from bot.ui.cards import Card, Item, button
from cogs import fields, pages, screen_forms
from cogs.screen_forms import SCREEN_FORMS, ScreenForm

_AT_ONCE: dict[str, UseCase] = {
    sheets.END_SCENE: lambda table: scenes.end_scene(table, None),
    sheets.DOWNTIME: lambda table: scenes.open_downtime(table, None, None),
    sheets.UNDO: lambda table: undo.undo(table, None, ask_first=True),
}

_SCENES = 10
_ROOM = 1700  # A longer message has no room for the heading.
_VIEWS: dict[controls.PlayersView, str] = {
    "sheet": "Their sheet",
    "party": "Party",
    "history": "History",
    "recap": "Recap",
    "waiting": "Waiting",
}


def _redraw(control: controls.Screen, interaction: Interaction) -> Redraw | None:
    return pages.screen if control.task in _AT_ONCE or presses.is_form(interaction) else None


class Screen(commands.Cog):
    """Handles the buttons of the GM's screen. Only a GM may press them, even "Undo". Players undo with /undo."""

    @on_press(_redraw, lambda control, _, table: control.shown in (0, pages.scene_checksum(table)))
    async def _press(self, control: controls.Screen, exchange: Exchange) -> None:
        def at_once(table: Table) -> None:
            table.require_gm()
            _AT_ONCE[control.task](table)

        if control.task == sheets.OPEN:
            await exchange.show(pages.screen)
        elif control.task in sheets.GROUPS:
            await exchange.show(partial(pages.screen, group=control.task), in_place=True)
        elif control.task == sheets.WAITING:
            await exchange.show(_waiting, lists_waiting=True)
        elif control.task == sheets.BESTIARY:
            await exchange.show(pages.bestiary)
        elif control.task in _AT_ONCE:
            try:
                await exchange.act(at_once)
            except ElsewhereError as refusal:
                if control.task == sheets.UNDO:  # An Undo refusal has its own confirmation button.
                    raise
                agree = controls.ReachAcross(control.campaign, control.task, await exchange.view(pages.scene_checksum))
                await exchange.send([dialogs.reach_across(refusal.scene, sheets.SCREEN_LABELS[control.task], agree)])
        elif control.task in SCREEN_FORMS:
            await exchange.form(partial(_declare, SCREEN_FORMS[control.task]), control)
        else:
            raise StaleError

    @on_press()
    async def _reach_across(self, control: controls.ReachAcross, exchange: Exchange) -> None:
        def agreed(table: Table) -> None:
            table.require_gm()
            if control.task not in sheets.SCREEN_LABELS or control.here != pages.scene_checksum(table):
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
    return replies.what_waits(table, Shortlist())


def _what_notes_are_on(control: controls.Notes, interaction: Interaction) -> Redraw | None:
    if not (presses.is_form(interaction) and interaction.message):
        return None
    return partial(pages.sheet, named=control.character, private=True) if control.character else pages.screen


def _private_sheet(control: controls.RevealHeld, _: Interaction) -> Redraw | None:
    return partial(pages.sheet, named=control.character, private=True) if control.on_sheet else None


class Secrets(commands.Cog):
    @on_press(_what_notes_are_on)
    async def _notes(self, control: controls.Notes, exchange: Exchange) -> None:
        await exchange.form(partial(screen_forms.write_notes, control), control)

    @on_press(_private_sheet)
    async def _reveal(self, control: controls.RevealHeld, exchange: Exchange) -> None:
        held = (control.character, control.condition, control.key)
        await exchange.act(lambda table: conditions.change_held(table, *held, conditions.REVEAL))

    @on_press(lambda control, interaction: pages.redraw_live_card(Key(CardKind.SCENE, control.scene), interaction))
    async def _switch(self, control: controls.SwitchScene, exchange: Exchange) -> None:
        await exchange.act(lambda table: places.set_privacy(table, control.scene, private=control.private))

    @on_press()
    async def _open_place(self, control: controls.OpenPlace, exchange: Exchange) -> None:
        await exchange.act(lambda table: places.set_place(table, private=False))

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
            return pickers.ask("Whose sheet?", control, fields.everyone_here(table))

        picked = presses.picked(exchange.interaction)
        draw = partial(pages.sheet, named=picked, private=True, own=True) if picked else ask
        await exchange.show(draw, in_place=bool(picked or control.turning))

    @on_press()
    async def _view_as(self, control: controls.ViewAs, exchange: Exchange) -> None:
        if whose := presses.picked(exchange.interaction) or control.character:
            await exchange.show(
                partial(_players_view, control=structs.replace(control, character=whose)), in_place=True
            )
        else:
            await exchange.show(partial(_ask_whose_view, control=control), in_place=control.turning)


def _ask_whose_view(table: Table, control: controls.ViewAs) -> Card:
    table.require_gm()
    options = [pickers.option_for(each) for each in table.viewer.in_play() if each.player]
    return pickers.ask("View as whose player?" if options else "Nobody has a character yet.", control, options)


def _players_view(table: Table, control: controls.ViewAs) -> Card:
    """Draw the page that a GM asked to preview, as the chosen character's player would see it."""
    table.require_gm()
    whose = table.viewer.listing(control.character)
    if whose is None or whose.player is None:
        raise StaleError
    theirs, campaign = table.as_player(whose.player), control.campaign
    if control.view == "waiting":
        card = replies.what_waits(theirs, Shortlist(), number=control.number)
    else:
        about = {"sheet": whose.id, "recap": _SCENES}.get(control.view, 0)
        page = controls.Page(campaign, "own" if control.view == "sheet" else control.view, about, control.number)
        card = pages.page(theirs, page, private=True)
    items = [
        button(label, controls.ViewAs(campaign, whose.id, view))
        for view, label in _VIEWS.items()
        if view != control.view
    ]
    items += filter(None, (_turner(item, control) for item in card.items))
    heading = f"This is what {bold(whose.name)}'s player gets."
    is_short = len(card.content or "") < _ROOM
    return replace(
        card, content=f"{heading}\n{card.content or ''}" if is_short else card.content, items=items, private=True
    )


def _turner(item: Item, control: controls.ViewAs) -> Item | None:
    """Convert a paging button to one that stays in "View as player" mode. Return None for any other control."""
    page = controls.parse(item.custom_id or "")
    if isinstance(page, controls.Page | controls.WaitingPage) and (label := getattr(item, "label", None)):
        return button(label, controls.ViewAs(control.campaign, control.character, control.view, page.number))
    return None
