"""/sheet, /party and /recap, and turning the pages of any view."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.exchange import Exchange
from bot.dispatch.game_client import Interaction
from bot.dispatch.options import Anyone, described
from bot.dispatch.router import on_press
from bot.play import recap, views
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.ui import controls, history, scenes, screen, sheets, summaries
from bot.ui.cards import Card


class Sheets(commands.Cog):
    """Looking at characters."""

    @app_commands.command()
    @described()
    async def sheet(self, interaction: Interaction, character: Anyone | None = None, private: bool = False) -> None:
        """Show a character's Harm, threat, approaches and conditions."""
        await serving.show(interaction, lambda table: sheets.sheet(table, character, private=private))

    @app_commands.command()
    async def party(self, interaction: Interaction) -> None:
        """Show everyone in a line or two each."""
        await serving.show(interaction, sheets.party)

    @app_commands.command(name="recap")
    @app_commands.rename(count="scenes")
    @described(count="How many scenes (3)")
    async def recap_(
        self, interaction: Interaction, count: Range[int, 1, recap.MOST] = 3, private: bool = False
    ) -> None:
        """Tell what the last scenes came to, and where things stand."""
        await serving.show(interaction, lambda table: scenes.recap(recap.story(table, count), private=private))

    @on_press
    async def _turn_page(self, control: controls.Page, exchange: Exchange) -> None:
        who, number = control.character or None, control.number

        def draw(table: Table) -> Card:
            if control.view == "history":
                return history.page(views.history_page(table, who, number))
            if control.view == "recap":
                return scenes.recap(recap.story(table, control.character), number, private=exchange.on_private_message)
            if control.view in ("sheet", "own"):
                return sheets.sheet(
                    table, who, private=exchange.on_private_message, number=number, own=control.view == "own"
                )
            return {"party": sheets.party, "screen": screen.draw, "list": sheets.listing}[control.view](table, number)

        card = await exchange.view(draw)
        if card.private and not exchange.on_private_message:  # The character has been hidden since.
            raise StaleError
        await exchange.send([], card)

    @on_press
    async def _own_sheet(self, control: controls.OwnSheet, exchange: Exchange) -> None:
        await exchange.show(lambda table: sheets.sheet(table, None, private=True, own=True))

    @on_press
    async def _read_a_summary(self, control: controls.SummaryPage, exchange: Exchange) -> None:
        card = await exchange.view(lambda table: summaries.page(views.action(table, control.action), control))
        await (exchange.send([], card) if exchange.on_private_message and control.number else exchange.send([card]))
