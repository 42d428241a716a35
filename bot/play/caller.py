"""Who is acting, and where."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.store.campaigns import Campaign


def _never(_: int) -> bool:
    return False


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    action: int  # The interaction's id, so that a duplicate delivery is applied only once.
    at: int
    server: int
    channel: int
    parent: int  # A thread's parent channel, or else the same as `channel`.
    user: int
    roles: frozenset[int] = frozenset()
    manages_server: bool = False
    has_gm_role: bool = False  # A role named GM.
    campaign: int | None = None  # Set by buttons, so they still work after the channel switches campaign.
    pressed: bool = False  # True if it came from a control on a message, not a typed command.
    in_private_thread: bool = False
    is_restricted: Callable[[], bool] = lambda: False  # True if @everyone cannot view the channel.
    is_deleted: Callable[[int], bool] = _never  # Takes a role id or a channel id.

    @property
    def place(self) -> int:
        """The id of the channel or thread whose permissions apply here. A public thread uses its parent's."""
        return self.channel if self.in_private_thread else self.parent

    def existing(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """Return the role or channel ids that have not been deleted."""
        return tuple(id_ for id_ in ids if not self.is_deleted(id_))

    def runs(self, campaign: Campaign) -> bool:
        """Return True if the caller is a GM of the campaign. Deleted roles on its GM list are ignored."""
        roles = self.existing(campaign.gm_roles)
        if roles or campaign.gm_users:
            return self.user in campaign.gm_users or not self.roles.isdisjoint(roles)
        return self.manages_server or self.has_gm_role


def nobody(server: int, campaign: int, channel: int = 0) -> Caller:
    """Return a Caller with no user, for the bot's own reads. It sees only what is public in `channel`."""
    return Caller(action=0, at=0, server=server, channel=channel, parent=0, user=0, campaign=campaign)
