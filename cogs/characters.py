"""/character."""

import discord
from discord import app_commands

from bot.engine.terms import Approach
from bot.play import characters, roster, transfer
from bot.play.table import Table
from bot.ui import confirmations, desk, sheets, text
from bot.ui.cards import Card
from bot.ui.desk import Exchange, Interaction
from bot.ui.options import OwnList, OwnOrRetired, Rating, described
from bot.ui.uploads import upload_of

group = app_commands.Group(name="character", description="Make and manage your characters")


def ratings(*given: int | None) -> characters.Ratings:
    """Pair the six rating options with their approaches."""
    return dict(zip(Approach, given, strict=True))


@group.command()
@described(name="Your character's name")
async def create(
    interaction: Interaction,
    name: str,
    force: Rating | None = None,
    discipline: Rating | None = None,
    finesse: Rating | None = None,
    guile: Rating | None = None,
    intuition: Rating | None = None,
    empathy: Rating | None = None,
) -> None:
    """Make a character, and play as them."""
    given = ratings(force, discipline, finesse, guile, intuition, empathy)
    await desk.act(interaction, lambda table: characters.create(table, name, given))


@group.command()
@described(name="A new name")
async def edit(
    interaction: Interaction,
    character: OwnOrRetired | None = None,
    name: str | None = None,
    force: Rating | None = None,
    discipline: Rating | None = None,
    finesse: Rating | None = None,
    guile: Rating | None = None,
    intuition: Rating | None = None,
    empathy: Rating | None = None,
) -> None:
    """Rename a character, or change their ratings."""
    given = ratings(force, discipline, finesse, guile, intuition, empathy)
    await desk.act(interaction, lambda table: characters.edit(table, character, name, given))


@group.command()
@described(character="Who to play as")
async def use(interaction: Interaction, character: OwnOrRetired) -> None:
    """Switch to another of your characters, or bring a retired one back."""
    await desk.act(interaction, lambda table: characters.use(table, character))


@group.command(name="list")
async def list_(interaction: Interaction) -> None:
    """List your characters. A GM's list has everyone."""
    await desk.show(interaction, sheets.listing)


@group.command()
@described(character="A name, or names with commas, if not your active character")
async def retire(interaction: Interaction, character: OwnList | None = None) -> None:
    """Take characters out of play, and keep their record."""
    await desk.act(interaction, lambda table: characters.retire(table, character))


@group.command()
@described()
async def delete(interaction: Interaction, character: OwnOrRetired | None = None) -> None:
    """Erase a character and their history for good. It asks first."""
    await desk.show(
        interaction,
        lambda table: confirmations.erase_character(table.id, roster.controlled(table, character, retired=True)),
    )


@group.command()
@described()
async def export(interaction: Interaction, character: OwnOrRetired | None = None) -> None:
    """Download a character as a file."""

    def draw(table: Table) -> Card:
        name, data = transfer.export_character(table, character)
        message = f"Here is {text.bold(name)}. /character import reads this file in any campaign."
        return Card(message, file=(text.file_name(name, "json"), data), private=True)

    await desk.show(interaction, draw)


@group.command(name="import")
@described(file="A file from /character export", name="A new name, if theirs is taken here")
async def import_(interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
    """Bring a character in from a file."""

    async def work(exchange: Exchange) -> None:
        parsed = await transfer.read_character(upload_of(file))
        await exchange.report(lambda table: transfer.import_character(table, parsed, name))

    await desk.serve(interaction, work)
