"""/history and /undo."""

from discord import app_commands
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.serving import on_press
from bot.play import undo
from bot.play.views import recap as recap_view
from bot.ui import controls, recap
from cogs.options import Anyone, OwnOrRetired, described


class History(commands.Cog):
    @app_commands.command(name="undo")
    @described(character="Only on this character. For a GM, whoever did it")
    async def undo_(self, interaction: Interaction, character: OwnOrRetired | None = None) -> None:
        """Take back your last action. Use it again for the one before."""
        await serving.act(interaction, lambda table: undo.undo(table, character, ask_first=True))

    @app_commands.command(name="history")
    @described(character="Who, if not everyone")
    async def history_(self, interaction: Interaction, character: Anyone | None = None) -> None:
        """See who did what, and when."""
        await serving.show(interaction, lambda table: recap.history_page(recap_view.history_page(table, character, 0)))

    @on_press()
    async def _undo_through(self, control: controls.UndoThrough, exchange: Exchange) -> None:
        await exchange.confirm(lambda table: undo.undo_through(table, control.action, control.through))

    @on_press()
    async def _redo(self, control: controls.Redo, exchange: Exchange) -> None:
        await exchange.act(lambda table: undo.redo(table, control.undo))
