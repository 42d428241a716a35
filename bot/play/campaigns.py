"""Setting campaigns up: their names, channels and GMs."""

from dataclasses import replace

from bot.engine import limits, names
from bot.engine.errors import InputError, LimitError, NotAllowedError, NotFoundError
from bot.engine.names import fold
from bot.play.report import Settings, Who
from bot.play.table import CAMPAIGN_ID_BITS, Table, new_id
from bot.store.campaigns import Campaign
from bot.store.history import Kind
from bot.text import deeds


def create(table: Table, name: str) -> None:
    """Start another campaign, with its maker as its GM."""
    _set_up(table, "start a campaign")
    if len(table.campaigns) >= limits.CAMPAIGNS:
        raise LimitError(f"A server can hold {limits.CAMPAIGNS} campaigns. Make room with /campaign delete.")
    name = _free_name(table, name)
    campaign = Campaign(new_id(bits=CAMPAIGN_ID_BITS), table.caller.server, name, gm_users=(table.caller.user,))
    table.campaigns[campaign.id] = campaign
    table.announce(deeds.CAMPAIGN_STARTS, name)


def use(table: Table, name: str) -> None:
    """Bind this channel and its threads to a campaign. It takes a GM of both, or Manage Server."""
    _set_up(table, "give this channel to another")
    known = {campaign.name: campaign for campaign in table.campaigns.values()}
    target = known[names.pick(names.unlabel(name), known, "campaign", " /campaign create starts one.")]
    if not may_set_up(table, target):
        raise NotAllowedError(f"Only a GM of {target.name}, or someone with Manage Server, can give it a channel.")
    here = table.caller.parent
    for campaign in list(table.campaigns.values()):
        channels = [channel for channel in campaign.channels if channel != here]
        if campaign.id == target.id and not campaign.is_default:
            channels.append(here)
        table.campaigns[campaign.id] = replace(campaign, channels=tuple(channels))
    table.announce(deeds.CHANNEL_IS_BOUND, target.name)


def settings(table: Table, name: str | None) -> None:
    """Show the campaign's settings, and rename it if asked."""
    _set_up(table, "see its settings")
    if name is not None:
        table.campaign = replace(table.campaign, name=_free_name(table, name, for_id=table.id))
    table.announce(deeds.SETTINGS_ARE_SHOWN if name is None else deeds.CAMPAIGN_IS_RENAMED, table.campaign.name)
    table.report.private = True
    _show(table)


def set_gm(table: Table, who: Who, *, listed: bool) -> None:
    """Put a user or a role on the list of GMs, or take one off."""
    _set_up(table, "change its GMs")
    campaign = table.campaign
    old = campaign.gm_roles if who.is_role else campaign.gm_users
    if (who.id in old) == listed:
        raise InputError(f"They are {'already' if listed else 'not'} on the list. /campaign settings shows it.")
    if listed and len(campaign.gm_roles + campaign.gm_users) >= limits.GMS:
        raise LimitError(f"A campaign can list {limits.GMS} GMs. Add a role in place of some of them.")
    new = (*old, who.id) if listed else tuple(id_ for id_ in old if id_ != who.id)
    campaign = replace(campaign, gm_roles=new) if who.is_role else replace(campaign, gm_users=new)
    table.campaign = replace(campaign, last_gm=None)
    table.announce(deeds.GM_IS_ADDED if listed else deeds.GM_IS_REMOVED)
    if table.is_gm and not table.caller.runs(table.campaign):
        table.report.notices.append(
            "You are not on the list, so you are no longer a GM here. "
            "A listed GM, or anyone with Manage Server, can add you with /campaign gm add."
        )
    _show(table)


def deletable(table: Table) -> Campaign:
    """Give the campaign that the caller is about to delete."""
    table.require_gm("delete it")
    if table.snapshot.here is None:
        raise NotFoundError("Nothing is stored for this campaign, so there is nothing to delete.")
    return table.campaign


def delete(table: Table) -> None:
    """Erase the campaign for good. Its channels go back to the server's default campaign."""
    campaign = deletable(table)
    del table.campaigns[campaign.id]
    table.log.kind, table.report.private = Kind.SETUP, True
    table.announce(deeds.CAMPAIGN_IS_ERASED, campaign.name)


def may_set_up(table: Table, campaign: Campaign) -> bool:
    """Tell whether the caller may change a campaign's set-up. Manage Server always may, so nobody is locked out."""
    return table.caller.manages_server or table.caller.runs(campaign)


def _set_up(table: Table, what: str) -> None:
    if not table.caller.manages_server:
        table.require_gm(what)
    table.log.kind = Kind.SETUP


def _free_name(table: Table, typed: str, for_id: int | None = None) -> str:
    name = names.valid_name(typed)
    if any(other.id != for_id and fold(other.name) == fold(name) for other in table.campaigns.values()):
        raise InputError(f"This server already has a campaign named {name}. Pick another name.")
    return name


def _show(table: Table) -> None:
    others = (other for other in table.campaigns.values() if other.id != table.id)
    table.report.result = Settings(table.campaign, sorted(others, key=lambda other: fold(other.name)))
