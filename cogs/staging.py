"""The GM's side of the table: NPCs, who plays whom, the screen and the board."""

import discord
from discord.app_commands import Range

from bot.play import boards, characters
from bot.ui import board, desk, sheets
from bot.ui.callers import has_bot
from bot.ui.desk import Exchange, Interaction
from bot.ui.options import HiddenNpcs, Rating, Targets, described
from cogs import gm
from cogs.characters import ratings


@gm.group.command()
@described(name="The NPC's name", count="Make several, numbered", hidden="Keep it from the players")
async def npc(
    interaction: Interaction,
    name: str,
    count: Range[int, 1, characters.MOST_AT_ONCE] = 1,
    hidden: bool = False,
    force: Rating | None = None,
    discipline: Rating | None = None,
    finesse: Rating | None = None,
    guile: Rating | None = None,
    intuition: Rating | None = None,
    empathy: Rating | None = None,
) -> None:
    """Make an NPC. Its questions come to you."""
    given = ratings(force, discipline, finesse, guile, intuition, empathy)
    await desk.act(interaction, lambda table: characters.create_npcs(table, name, count, given, hidden=hidden))


@gm.group.command()
@described(character="A hidden NPC, or several with commas", name="A new name to go by")
async def reveal(interaction: Interaction, character: HiddenNpcs, name: str | None = None) -> None:
    """Show a hidden NPC to the players."""
    await desk.act(interaction, lambda table: characters.reveal(table, character, name))


@gm.group.command()
@described(character=gm.WHO, player="Their new player")
async def assign(interaction: Interaction, character: Targets, player: discord.User) -> None:
    """Hand a character to someone."""
    await desk.act(interaction, lambda table: characters.assign(table, character, player.id))


@gm.group.command()
async def screen(interaction: Interaction) -> None:
    """See everyone, hidden NPCs and all that is waiting, privately."""
    await desk.show(interaction, sheets.screen)


@gm.group.command(name="board")
async def post_board(interaction: Interaction) -> None:
    """Post a board of the party that keeps itself up to date, or move it here."""

    async def work(exchange: Exchange) -> None:
        table = await exchange.look()
        table.require_gm()
        if not has_bot(interaction):
            await exchange.replier.send([board.invitation(interaction)])
            return
        board.require_permissions(interaction)
        await exchange.replier.require_awaited()
        keeper, here = interaction.client.boards, interaction.channel
        posted = await keeper.post(table, in_private_thread=isinstance(here, discord.Thread) and here.is_private())
        try:
            report = await exchange.act(lambda table: boards.place(table, posted))
        except Exception:
            await keeper.take_down(posted)
            raise
        await exchange.send(exchange.summary(report))
        if report.old_board:
            await keeper.take_down(report.old_board)

    await desk.serve(interaction, work)
