"""Builds a Caller from an interaction, and chooses whom to ping as the GM."""

import discord

from bot.engine.errors import NotAllowedError
from bot.play.caller import Caller
from bot.play.state.report import Who


def caller_of(interaction: discord.Interaction, campaign: int | None = None) -> Caller:
    guild, user, channel = interaction.guild, interaction.user, interaction.channel
    if guild is None or channel is None or not isinstance(user, discord.Member):
        raise NotAllowedError("Harmtrack plays in a server's channels, not in direct messages.")
    parent = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
    knows_server = has_bot(interaction) and not guild.unavailable

    def is_deleted(id_: int) -> bool:
        return knows_server and not (id_ == parent or guild.get_role(id_) or guild.get_channel(id_))

    def is_restricted() -> bool:
        place = guild.get_channel(parent) if knows_server else None  # Only a member bot gets permission overwrites.
        return place is not None and not place.permissions_for(guild.default_role).view_channel

    return Caller(
        action=interaction.id,
        at=int(interaction.created_at.timestamp()),
        server=guild.id,
        channel=channel.id,
        parent=parent,
        user=user.id,
        # `roles` drops the ids that discord.py has no role for, and no public attribute has them. The server's id
        # is also the id of @everyone.
        roles=frozenset((guild.id, *user._roles)),  # noqa: SLF001
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        has_gm_role=any(map(is_gm_role, user.roles)),
        campaign=campaign,
        pressed=interaction.message is not None,
        in_private_thread=channel.type is discord.ChannelType.private_thread,
        is_restricted=is_restricted,
        is_deleted=is_deleted,
    )


def has_bot(interaction: discord.Interaction) -> bool:
    """Return True if the bot has joined the server, which it must do to see roles. Commands work without joining."""
    return interaction.client.get_guild(interaction.guild_id or 0) is not None


def is_gm_role(role: discord.Role) -> bool:
    return role.name.strip().casefold() == "gm"


def reachable(who: Who | None, guild: discord.Guild | None, *, may_ping_any_role: bool) -> Who | None:
    """Return whom to ping as the GM: `who`, or by default the role named GM.

    If the role is missing or cannot be pinged, return the server owner instead.
    """
    if guild is None or (who and not who.is_role):
        return who
    role = guild.get_role(who.id) if who else next(filter(is_gm_role, guild.roles), None)
    if role and not role.is_default() and (role.mentionable or may_ping_any_role):
        return Who(role.id, is_role=True)
    return Who(guild.owner_id) if guild.owner_id else who
