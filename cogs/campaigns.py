"""/campaign."""

import discord
from discord import app_commands

from bot.engine.errors import InputError
from bot.engine.rules import HouseRules
from bot.play import campaigns, house_rules, transfer
from bot.play.report import Who
from bot.play.table import Table
from bot.ui import confirmations, desk, text
from bot.ui.cards import Card
from bot.ui.desk import Exchange, Interaction
from bot.ui.options import CampaignName, described
from bot.ui.uploads import upload_of

group = app_commands.Group(name="campaign", description="Set up campaigns, GMs and house rules")
gms = app_commands.Group(name="gm", description="Say who runs this campaign", parent=group)


@group.command()
@described(name="The new campaign's name")
async def create(interaction: Interaction, name: str) -> None:
    """Start another campaign in this server, with you as its GM."""
    await desk.act(interaction, lambda table: campaigns.create(table, name))


@group.command()
@described(name="The campaign to play here")
async def use(interaction: Interaction, name: CampaignName) -> None:
    """Play a campaign in this channel and its threads."""
    await desk.act(interaction, lambda table: campaigns.use(table, name))


@group.command()
@described(name="A new name for it")
async def settings(interaction: Interaction, name: str | None = None) -> None:
    """See this campaign's GMs, channels and board, or rename it."""
    await desk.act(interaction, lambda table: campaigns.settings(table, name))


@gms.command()
@described(who="A user or a role")
async def add(interaction: Interaction, who: discord.Member | discord.User | discord.Role) -> None:
    """List a GM. Once anyone is listed, only those listed are GMs."""
    await desk.act(interaction, lambda table: campaigns.set_gm(table, _who(who), listed=True))


@gms.command()
@described(who="A user or a role")
async def remove(interaction: Interaction, who: discord.Member | discord.User | discord.Role) -> None:
    """Take a GM off the list."""
    await desk.act(interaction, lambda table: campaigns.set_gm(table, _who(who), listed=False))


@group.command()
@described(file="An edited rules file", reset="Go back to the standard rules")
async def rules(interaction: Interaction, file: discord.Attachment | None = None, reset: bool = False) -> None:
    """Download the rules in force, or upload your house rules."""

    def hand_out(table: Table) -> Card:
        message = "These are the rules in force. Edit the file, then run /campaign rules again and attach it."
        return Card(message, file=("house-rules.toml", house_rules.export(table)), private=True)

    async def propose(exchange: Exchange) -> None:
        if file and reset:
            raise InputError("Attach a file or reset the rules, not both.")
        house = await transfer.read_rules(await exchange.look(), upload_of(file)) if file else HouseRules()
        await exchange.send(
            confirmations.house_rules(await exchange.act(lambda table: house_rules.propose(table, house)))
        )

    await (desk.serve(interaction, propose) if file or reset else desk.show(interaction, hand_out))


@group.command()
async def export(interaction: Interaction) -> None:
    """Download this campaign's characters and house rules as a file."""

    def draw(table: Table) -> Card:
        name, data = transfer.export_campaign(table)
        message = f"Here is {text.bold(name)}, hidden NPCs and all. /campaign import reads this file in any server."
        return Card(message, file=(text.file_name(name, "campaign.json"), data), private=True)

    await desk.show(interaction, draw)


@group.command(name="import")
@described(file="A file from /campaign export")
async def import_(interaction: Interaction, file: discord.Attachment) -> None:
    """Add a file's characters and house rules to this campaign."""

    async def work(exchange: Exchange) -> None:
        imported = await transfer.read_campaign(await exchange.look(), upload_of(file))
        await exchange.report(lambda table: transfer.import_campaign(table, imported))

    await desk.serve(interaction, work)


@group.command()
async def delete(interaction: Interaction) -> None:
    """Erase this campaign for good. It asks first."""
    await desk.show(
        interaction,
        lambda table: confirmations.erase_campaign(campaigns.deletable(table), len(table.characters)),
    )


def _who(who: discord.Member | discord.User | discord.Role) -> Who:
    return Who(who.id, is_role=isinstance(who, discord.Role))
