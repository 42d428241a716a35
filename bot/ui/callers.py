"""Reads who is acting from an interaction."""

import discord

from bot.engine.errors import NotAllowedError
from bot.play.caller import Caller
from bot.play.report import Who


def caller_of(interaction: discord.Interaction, campaign: int | None = None) -> Caller:
    """Describe who is acting, and where."""
    guild, user, channel = interaction.guild, interaction.user, interaction.channel
    if guild is None or channel is None or not isinstance(user, discord.Member):
        raise NotAllowedError("Harmtrack plays in a server's channels, not in direct messages.")
    parent = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
    roles = user.roles

    def is_deleted(id_: int) -> bool:
        # While a server is unavailable the cache is empty, and says nothing about what exists.
        return not (guild.unavailable or id_ == parent or guild.get_role(id_) or guild.get_channel(id_))

    return Caller(
        action=interaction.id,
        at=int(interaction.created_at.timestamp()),
        server=guild.id,
        channel=channel.id,
        parent=parent,
        user=user.id,
        roles=frozenset(role.id for role in roles),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        has_gm_role=any(map(is_gm_role, roles)),
        campaign=campaign,
        is_deleted=is_deleted,
    )


def is_gm_role(role: discord.Role) -> bool:
    """Tell whether a role is named GM."""
    return role.name.strip().casefold() == "gm"


def likely_gm(guild: discord.Guild | None) -> Who | None:
    """Pick whom to ping in a campaign that has no listed GM, and where none has acted yet."""
    if guild is None:
        return None
    if role := next(filter(is_gm_role, guild.roles), None):
        return Who(role.id, is_role=True)
    return Who(guild.owner_id) if guild.owner_id else None
