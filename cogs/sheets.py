"""/sheet, /party and /recap, and the paging buttons of every view."""

import asyncio
from functools import partial

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import Form
from bot.dispatch.serving import on_press
from bot.engine import limits
from bot.engine.errors import NotFoundError
from bot.play import notes, story
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import roster
from bot.play.state.subjects import SCENE
from bot.play.state.table import Table
from bot.play.views import recap
from bot.store.formats import decoding
from bot.ui import controls, dialogs, pickers, summaries
from bot.ui import recap as recap_card
from bot.ui.cards import MENU_SIZE, Card, File
from cogs import fields, pages
from cogs.options import Anyone, described


def _notes_form(control: controls.PlayerNotes, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character, retired=True)
    form.title = f"My notes: {character.name}"
    typed = form.text("notes", "Only the player and the GMs can read these", character.player_notes, most=limits.NOTES)
    return lambda table: notes.write_own(table, character.id, typed)


def _story_form(control: controls.EditStory, form: Form) -> UseCase:
    table, scene = form.table, story.to_edit(form.table, control.scene)
    form.title, lines = "Edit the story", story.lines(table, scene, for_gm=True)
    form.acts_on(scene.left_out, bool(scene.ended))
    if not scene.id:  # The open unnamed scene always has id 0.
        form.acts_on_scene()
    name = form.text("name", "The scene's name", scene.name, most=limits.NAME)
    text = form.text("text", "Your text", scene.note, most=limits.STORY)
    left_out = set(scene.left_out)
    for field, at in (("leave_out", 0), ("leave_out_more", MENU_SIZE)):
        shown = {each.keys[0]: each for each in lines[at : at + MENU_SIZE]}
        were = [key for key, each in shown.items() if left_out.intersection(each.keys)]
        picks = form.several(field, "Lines to leave out", [(key, each.text) for key, each in shown.items()], *were)
        left_out -= {key for each in shown.values() for key in each.keys}
        left_out |= {key for pick in picks if pick in shown for key in shown[pick].keys}
    private = None
    if stored := table.subjects(SCENE).get(scene.id):
        form.acts_on(stored.private)
        ways = [("no", "Everyone"), ("yes", "Only the GMs and those who played in it")]
        private = form.radio("private", "Who can read it", ways, "yes" if stored.private else "no") == "yes"
    return lambda table: story.edit(table, control.scene, name, text, left_out, private=private)


class Sheets(commands.Cog):
    @app_commands.command()
    @described()
    async def sheet(self, interaction: Interaction, character: Anyone | None = None, private: bool = False) -> None:
        """Show a character's sheet, with their harm and conditions."""
        await serving.show(interaction, lambda table: pages.sheet(table, character, private=private))

    @app_commands.command()
    async def party(self, interaction: Interaction) -> None:
        """Show everyone in a line or two each."""
        await serving.show(interaction, pages.party)

    @app_commands.command(name="recap")
    @app_commands.rename(count="scenes")
    @described(count="How many scenes (3)")
    async def recap_(
        self, interaction: Interaction, count: Range[int, 1, recap.MOST] = 3, private: bool = False
    ) -> None:
        """Tell what the last scenes came to, and where things stand."""
        await serving.show(
            interaction, lambda table: pages.page(table, controls.Page(table.id, "recap", count, 0), private=private)
        )

    @on_press()
    async def _turn_page(self, control: controls.Page, exchange: Exchange) -> None:
        private = presses.is_private(exchange.interaction)

        def draw(table: Table) -> Card:
            card = pages.page(table, control, private=private)
            if card.private and not private:  # The character was hidden after this public sheet was posted.
                raise StaleError
            return card

        await exchange.show(draw, in_place=True)

    @on_press()
    async def _no_button(self, control: controls.MoreButtons, exchange: Exchange) -> None:
        raise StaleError  # A valid pick from this menu is routed as the button that was picked.

    @on_press()
    async def _own_sheet(self, control: controls.OwnSheet, exchange: Exchange) -> None:
        def draw(table: Table) -> Card:
            shown = table.viewer.listing(control.character)
            return pages.sheet(table, shown.id if shown and table.owns(shown) else None, private=True, own=True)

        await exchange.show(draw)

    @on_press(pages.redraw_sheet)
    async def _my_notes(self, control: controls.PlayerNotes, exchange: Exchange) -> None:
        await exchange.form(partial(_notes_form, control), control)

    @on_press()
    async def _sheet_of(self, control: controls.SheetOf, exchange: Exchange) -> None:
        def draw(table: Table) -> Card:
            if table.viewer.listing(control.character) is None:
                raise NotFoundError("That character is gone.")
            return pages.sheet(table, control.character, private=True, own=True)

        await exchange.show(draw)

    @on_press()
    async def _journal(self, control: controls.Journal, exchange: Exchange) -> None:
        def loaded(table: Table) -> Table:
            story.preload(table)
            return table

        table = await exchange.view(loaded)
        data = await asyncio.to_thread(lambda: recap_card.journal(recap.story(table, 0, table.viewer)))
        await exchange.show(
            lambda _: dialogs.journal_file(table.name, File(decoding.file_name(table.name, "md", data), data))
        )

    @on_press()
    async def _edit_the_story(self, control: controls.EditStory, exchange: Exchange) -> None:
        def ask(table: Table) -> Card:
            scenes = story.newest_first(table, (control.page + 1) * MENU_SIZE + 1)
            return pickers.ask("Edit which scene?", control, list(map(fields.scene_option, scenes)))

        picked = presses.picked(exchange.interaction)
        if picked is not None or presses.is_form(exchange.interaction) or exchange.draft:
            control = control if picked is None else controls.EditStory(control.campaign, picked)
            await exchange.form(partial(_story_form, control), control)
        else:
            await exchange.ask(await exchange.view(ask), control)

    @on_press()
    async def _read_a_summary(self, control: controls.SummaryPage, exchange: Exchange) -> None:
        in_place = presses.is_private(exchange.interaction) and control.number > 0
        await exchange.show(
            lambda table: summaries.page(recap.read_action(table, control.action), control), in_place=in_place
        )
