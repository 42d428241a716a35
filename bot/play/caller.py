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
    is_deleted: Callable[[int], bool] = _never  # Asked of a role's or a channel's id.

    def runs(self, campaign: Campaign) -> bool:
        """Tell whether this is one of a campaign's GMs. A deleted role does not count as being on the list."""
        roles = [role for role in campaign.gm_roles if not self.is_deleted(role)]
        if roles or campaign.gm_users:
            return self.user in campaign.gm_users or not self.roles.isdisjoint(roles)
        return self.manages_server or self.has_gm_role
