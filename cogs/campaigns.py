"""The /campaign commands and their confirmation buttons."""

import asyncio
from contextlib import suppress
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Transform
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.serving import on_press
from bot.engine import limits
from bot.engine.errors import InputError, LimitError
from bot.engine.rules import HouseRules
from bot.play import campaigns, house_rules, transfer
from bot.play.state.report import CampaignErased, Who
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.play.views.sheets import deletion
from bot.store.formats import decoding
from bot.ui import controls, dialogs
from bot.ui.cards import File
from cogs import boards
from cogs.options import Suggested, described, person

Ruling = Transform[str, Suggested(lambda table, typed, _: suggestions.rulings(table, typed))]
CampaignName = Transform[str, Suggested(lambda table, typed, _: suggestions.campaign_names(table, typed))]


class Campaigns(commands.GroupCog, group_name="campaign", group_description="Set up campaigns, GMs and house rules"):
    gms = app_commands.Group(name="gm", description="Say who runs this campaign")

    @app_commands.command()
    @described(name="The new campaign's name")
    async def create(self, interaction: Interaction, name: str) -> None:
        """Start another campaign in this server, with you as its GM."""
        await serving.act(interaction, lambda table: campaigns.create(table, name))

    @app_commands.command()
    @described(name="The campaign to play here")
    async def use(self, interaction: Interaction, name: CampaignName) -> None:
        """Play a campaign in this channel and its threads."""
        await serving.act(interaction, lambda table: campaigns.use(table, name))

    @app_commands.command()
    @described(name="A new name for it", remind_after="Hours until whoever is waited for is reminded, or 0 for never")
    async def settings(
        self,
        interaction: Interaction,
        name: str | None = None,
        remind_after: app_commands.Range[int, 0, limits.REMINDER_HOURS] | None = None,
    ) -> None:
        """See this campaign's GMs, channels and board, rename it, or turn reminders on."""
        await serving.act(interaction, lambda table: campaigns.settings(table, name, remind_after))

    @gms.command()
    @described(who="A user or a role")
    async def add(self, interaction: Interaction, who: discord.Member | discord.User | discord.Role) -> None:
        """List a GM. Once anyone is listed, only those listed are GMs."""
        await serving.act(interaction, lambda table: campaigns.set_gm(table, person(who), listed=True))

    @gms.command()
    @described(who="A user or a role")
    async def remove(self, interaction: Interaction, who: discord.Member | discord.User | discord.Role) -> None:
        """Take a GM off the list."""
        listed = Who(who.id, is_role=isinstance(who, discord.Role))
        await serving.act(interaction, lambda table: campaigns.set_gm(table, listed, listed=False))

    @app_commands.command()
    @described(
        file="An edited rules file",
        reset="Go back to the standard rules",
        ruling="One ruling to set, with no file",
        value="Its new value",
    )
    async def rules(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        reset: bool = False,
        ruling: Ruling | None = None,
        value: int | None = None,
    ) -> None:
        """Download the rules in force, upload your house rules, or set one ruling."""

        def set_one(table: Table) -> None:
            if file or reset or ruling is None:
                raise InputError("To set one ruling, give the ruling and value options, with no file and no reset.")
            house_rules.set_ruling(table, ruling, value)

        async def propose(exchange: Exchange) -> None:
            if file and reset:
                raise InputError("Attach a file or reset the rules, not both.")
            if not file:
                await exchange.act(lambda table: house_rules.propose(table, HouseRules()))
                return
            async with exchange.interaction.client.small_files.upload(interaction.guild_id, file) as upload:
                house = await transfer.read_rules(await exchange.view(lambda table: table), upload)
            await exchange.act(upload.telling(lambda table: house_rules.propose(table, house)))

        if ruling is not None or value is not None:
            await serving.act(interaction, set_one)
        elif file or reset:
            await serving.serve(interaction, propose)
        else:
            await serving.show(interaction, lambda table: dialogs.rules_file(house_rules.export(table)))

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download this campaign's characters, story and house rules as a file."""

        async def work(exchange: Exchange) -> None:
            table = await exchange.view(transfer.to_export)
            card = dialogs.campaign_file(table.name, await _export(table), has_track=table.rules.has_track)
            await exchange.show(lambda _: card)

        await serving.serve(interaction, work)

    @app_commands.command(name="import")
    @described(file="A file from /campaign export", into="Where it goes (it asks, if this campaign has characters)")
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        into: Literal["This campaign", "A new campaign"] | None = None,
    ) -> None:
        """Bring a campaign's characters, story and house rules in from a file."""
        use_cases = {"This campaign": transfer.import_campaign, "A new campaign": transfer.import_as_new}

        async def work(exchange: Exchange) -> None:
            table = await exchange.view(lambda table: table)
            async with exchange.interaction.client.campaign_files.upload(interaction.guild_id, file) as upload:
                imported = await transfer.read_campaign(table, upload)
                if into:
                    await exchange.act(upload.telling(lambda table: use_cases[into](table, imported)))
                else:
                    await exchange.act(upload.telling(await asyncio.to_thread(transfer.prepare_offer, imported)))

        await serving.serve(interaction, work)

    @app_commands.command()
    async def delete(self, interaction: Interaction) -> None:
        """Erase this campaign for good. It asks first."""

        async def work(exchange: Exchange) -> None:
            asked, table = await exchange.view(lambda table: (deletion(table), transfer.to_export(table)))
            export = None
            with suppress(LimitError):
                export = await _export(table)
            await exchange.show(lambda _: dialogs.erase_campaign(asked, export))

        await serving.serve(interaction, work)

    @on_press()
    async def _use_here(self, control: controls.UseHere, exchange: Exchange) -> None:
        await exchange.act(lambda table: campaigns.use(table, control.campaign))

    @on_press()
    async def _import_into(self, control: controls.ImportInto, exchange: Exchange) -> None:
        line = exchange.interaction.client.campaign_files
        async with line.place(exchange.interaction.guild_id), line.front:
            data = await exchange.view(lambda table: transfer.pending_upload(table, control.asked_in))
            await exchange.confirm(
                await asyncio.to_thread(transfer.prepare_kept, data, control.asked_in, as_new=control.as_new)
            )

    @on_press()
    async def _apply_rules(self, control: controls.ApplyRules, exchange: Exchange) -> None:
        await exchange.confirm(lambda table: house_rules.apply(table, control.proposed_in))

    @on_press(holds=lambda control, _, table: control.shown == deletion(table).newest_action)
    async def _erase(self, control: controls.EraseCampaign, exchange: Exchange) -> None:
        erased = (await exchange.confirm(campaigns.delete)).shows
        if isinstance(erased, CampaignErased) and erased.board:
            await boards.take_down(exchange, erased.board)
        exchange.interaction.client.dispatch("campaign_deleted")


async def _export(table: Table) -> File:
    name, data = await asyncio.to_thread(transfer.export_campaign, table)
    return File(decoding.file_name(name, "campaign.json", data), data)
