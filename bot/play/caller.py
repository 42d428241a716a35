"""Who is acting, and where."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.store.campaigns import Campaign


def _never(_: int) -> bool:
    return False


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """What a use case needs to know about one command, press or form."""

    action: int  # The interaction's id, so that one delivered twice is applied once.
    at: int
    server: int
    channel: int
    parent: int  # The channel itself, or the one that a thread is under.
    user: int
    roles: frozenset[int] = frozenset()
    manages_server: bool = False
    has_gm_role: bool = False  # A role named GM.
    campaign: int | None = None  # A button names its campaign, and so outlives a change of channel.
    pressed: bool = False  # It came from a message, and was not typed.
    in_private_thread: bool = False
    is_restricted: Callable[[], bool] = lambda: False  # Whether the channel is shut to @everyone.
    is_deleted: Callable[[int], bool] = _never  # Asked of a role's or a channel's id.

    def existing(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """Keep the roles or channels that have not been deleted."""
        return tuple(id_ for id_ in ids if not self.is_deleted(id_))

    def runs(self, campaign: Campaign) -> bool:
        """Tell whether this is one of a campaign's GMs. A deleted role does not count as being on the list."""
        roles = self.existing(campaign.gm_roles)
        if roles or campaign.gm_users:
            return self.user in campaign.gm_users or not self.roles.isdisjoint(roles)
        return self.manages_server or self.has_gm_role


def nobody(server: int, campaign: int, channel: int = 0) -> Caller:
    """Describe the bot's own look at a campaign, which sees what a channel may."""
    return Caller(action=0, at=0, server=server, channel=channel, parent=0, user=0, campaign=campaign)
