"""The /character commands, and the button that confirms a deletion."""

import asyncio
import zlib

import discord
from discord import app_commands
from discord.app_commands import Transform
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.serving import on_press
from bot.engine.terms import Fate
from bot.play import characters, transfer
from bot.play.lookup import roster
from bot.play.state.table import Table
from bot.store.formats import decoding
from bot.ui import controls, dialogs
from bot.ui.cards import Card, File
from cogs import pages
from cogs.options import OneOf, OwnList, OwnOrRetired, Rating, described, ratings

AFate = Transform[Fate, OneOf([Fate.RETIRES, Fate.DIES])]


def _checksum(table: Table, character: int) -> int:
    return zlib.crc32(transfer.export_character(table, character)[1])


class Characters(commands.GroupCog, group_name="character", group_description="Make and manage your characters"):
    @app_commands.command()
    @described(name="Your character's name")
    async def create(
        self,
        interaction: Interaction,
        name: str,
        force: Rating | None = None,
        discipline: Rating | None = None,
        finesse: Rating | None = None,
        guile: Rating | None = None,
        intuition: Rating | None = None,
        empathy: Rating | None = None,
        portrait: str = "",
    ) -> None:
        """Make a character, and play as them."""
        given = ratings(force, discipline, finesse, guile, intuition, empathy)
        await serving.act(interaction, lambda table: characters.create(table, name, given, portrait))

    @app_commands.command()
    @described(name="A new name", portrait="An https link to a picture, or - for none")
    async def edit(
        self,
        interaction: Interaction,
        character: OwnOrRetired | None = None,
        name: str | None = None,
        force: Rating | None = None,
        discipline: Rating | None = None,
        finesse: Rating | None = None,
        guile: Rating | None = None,
        intuition: Rating | None = None,
        empathy: Rating | None = None,
        portrait: str | None = None,
    ) -> None:
        """Rename a character, or change their numbers or their portrait."""
        given = ratings(force, discipline, finesse, guile, intuition, empathy)
        await serving.act(interaction, lambda table: characters.edit(table, character, name, given, portrait))

    @app_commands.command()
    @described(character="Who to play as")
    async def use(self, interaction: Interaction, character: OwnOrRetired) -> None:
        """Switch to another of your characters, or bring a retired one back."""
        await serving.act(interaction, lambda table: characters.use(table, character))

    @app_commands.command(name="list")
    async def list_(self, interaction: Interaction) -> None:
        """List your characters. A GM's list has everyone."""
        await serving.show(interaction, pages.own_characters)

    @app_commands.command()
    @described(character="A name, or names with commas, if not your active character", fate="How they leave (Retires)")
    async def retire(
        self, interaction: Interaction, character: OwnList | None = None, fate: AFate = Fate.RETIRES, note: str = ""
    ) -> None:
        """Take characters out of play, and keep their record."""
        await serving.act(interaction, lambda table: characters.retire(table, character, fate, note))

    @app_commands.command()
    @described()
    async def delete(self, interaction: Interaction, character: OwnOrRetired | None = None) -> None:
        """Erase a character and their history for good. It asks first."""

        def ask(table: Table) -> Card:
            doomed = roster.controlled(table, character, retired=True)
            name, data = transfer.export_character(table, doomed.id)
            file = File(decoding.file_name(name, "json", data), data)
            return dialogs.erase_character(table.id, doomed, file, zlib.crc32(data), is_gm=table.is_gm)

        await serving.show(interaction, ask)

    @app_commands.command()
    @described()
    async def export(self, interaction: Interaction, character: OwnOrRetired | None = None) -> None:
        """Download a character as a file."""

        def draw(table: Table) -> Card:
            name, data = transfer.export_character(table, character)
            return dialogs.character_file(
                name, File(decoding.file_name(name, "json", data), data), transfer.needs_of(table, character)
            )

        await serving.show(interaction, draw)

    @app_commands.command(name="import")
    @described(file="A file from /character export", name="A new name, if theirs is taken here")
    async def import_(self, interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
        """Bring a character in from a file."""

        async def work(exchange: Exchange) -> None:
            async with exchange.interaction.client.small_files.upload(interaction.guild_id, file) as upload:
                rules = await exchange.view(lambda table: table.rules)
                parsed = await transfer.read_character(upload)
                await exchange.act(
                    upload.telling(await asyncio.to_thread(transfer.prepare_character, rules, parsed, name))
                )

        await serving.serve(interaction, work)

    @on_press()
    async def _retire_instead(self, control: controls.RetireInstead, exchange: Exchange) -> None:
        await exchange.confirm(lambda table: characters.retire(table, control.character))

    @on_press(holds=lambda control, _, table: control.shown == _checksum(table, control.character))
    async def _erase(self, control: controls.EraseCharacter, exchange: Exchange) -> None:
        await exchange.confirm(lambda table: characters.delete(table, control.character))
        await exchange.interaction.client.game.database.scrub()
