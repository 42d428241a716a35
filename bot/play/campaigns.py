"""Setting campaigns up: their names, channels and GMs."""

from dataclasses import replace
from itertools import chain

from bot.engine import limits, names
from bot.engine.errors import InputError, LimitError, NotAllowedError, NotFoundError
from bot.engine.names import fold
from bot.play import places
from bot.play.state.report import CampaignErased, CampaignMade, Settings, Who
from bot.play.state.table import CAMPAIGN_ID_BITS, Table, new_default, new_id
from bot.store import campaigns, copies
from bot.store.campaigns import Board, Campaign
from bot.store.copies import Copy
from bot.store.history import Kind
from bot.text.deeds import Deed


def place_board(table: Table, board: Board, shows: int | None = None, *, is_start: bool = False) -> None:
    """Make a message the campaign's board. `shows` is a hash of the message's content.

    The channel also becomes public if "Start here" was pressed (`is_start`), or if this is the campaign's first board.
    """
    table.require_gm()
    if old := table.campaign.board:
        copies.retire_board(table.db, old.message)
    if is_start or not (old or table.campaign.open_places):
        places.open_to_the_table(table)
        table.report.cards.is_private_place = table.in_private and not table.aside_is_new
    table.campaign = replace(table.campaign, board=board)
    campaigns.save_campaign(table.db, table.campaign)
    # Mark the copy as out of date, since someone may have acted while it was being posted.
    copies.record(table.db, table.id, Copy(board.message, board.channel, copies.BOARD, shows, True, behind=1))
    table.log.file_as(Kind.SETUP)
    table.report.cards.behind = True
    table.keep_private()
    table.announce(
        Deed("The board is up", "It follows every change. Run /gm board again to move it to the bottom of a channel.")
    )


def create(table: Table, name: str) -> None:
    """Create another campaign with the caller as its GM, and announce it."""
    _set_up(table, "start a campaign")
    campaign = start(table, name)
    table.announce(
        Deed(
            "New campaign: {about}",
            "You are its GM. Press Use here to play it in this channel, or run /campaign use in another.",
        ),
        campaign.name,
    )
    table.report.shows = CampaignMade(campaign.id)


def start(table: Table, name: str) -> Campaign:
    """Add a campaign to the server, if there is room and the name is free."""
    if len(table.campaigns) >= limits.CAMPAIGNS:
        raise LimitError(f"A server can hold {limits.CAMPAIGNS} campaigns. Make room with /campaign delete.")
    caller = table.caller
    campaign = Campaign(new_id(bits=CAMPAIGN_ID_BITS), caller.server, _free_name(table, name), gm_users=(caller.user,))
    table.campaigns[campaign.id] = campaign
    return campaign


def use(table: Table, name: str | int) -> None:
    """Switch this channel to a campaign. The caller must be a GM of both campaigns, or have Manage Server."""
    if isinstance(name, int):  # From a button, which may be pressed after the channel has switched campaign.
        target = table.campaigns[name]
        if not may_set_up(table, _playing_here(table)):
            raise NotAllowedError("Only a GM of this channel's campaign, or someone with Manage Server, can do that.")
    else:
        _set_up(table, "give this channel to another")
        known = {campaign.name: campaign for campaign in table.campaigns.values()}
        target = known[names.pick(names.unlabel(name), known, "campaign", " /campaign create starts one.")]
    if not may_set_up(table, target):
        raise NotAllowedError(f"Only a GM of {target.name}, or someone with Manage Server, can give it a channel.")
    bind(table, target)
    table.log.file_as(Kind.SETUP)
    table.announce(Deed("This channel and its threads now play {about}"), target.name)


def bind(table: Table, target: Campaign) -> None:
    """Make the caller's channel use `target` and no other campaign. In a thread, this applies to the parent channel."""
    here = table.caller.parent
    for campaign in list(table.campaigns.values()):
        channels = [channel for channel in campaign.channels if channel != here]
        if campaign.id == target.id and not campaign.is_default:
            channels.append(here)
        table.campaigns[campaign.id] = replace(campaign, channels=tuple(channels))


def settings(table: Table, name: str | None, remind_after: int | None = None) -> None:
    """Show the campaign's settings, after applying any new name or reminder delay (in hours)."""
    _set_up(table, "see its settings")
    was = table.campaign.remind_after
    if remind_after is not None:
        hours = limits.within("The hours before a reminder", remind_after, 0, limits.REMINDER_HOURS)
        table.campaign = replace(table.campaign, remind_after=hours)
    if name is not None and names.tidy(name) != table.name:
        table.name = _free_name(table, name, for_id=table.id)
        table.log.file_as(Kind.PLAY)
        table.announce(Deed("The campaign is now called {about}"), table.name)
    elif table.campaign.remind_after != was:
        table.announce(Deed("{about}'s reminders change"), table.name)
    else:
        table.announce(Deed("Settings of {about}"), table.name)
        table.log.skip()
    table.keep_private()
    _show(table)


def set_gm(table: Table, who: Who, *, listed: bool) -> None:
    """Add a user or role to the campaign's GM list, or remove one if `listed` is False."""
    _set_up(table, "change its GMs")
    campaign = table.campaign
    old = campaign.gm_roles if who.is_role else campaign.gm_users
    if (who.id in old) == listed:
        raise InputError(
            f"They are {'already' if listed else 'not'} on {campaign.name}'s list. /campaign settings shows it."
        )
    if listed and len(campaign.gm_roles + campaign.gm_users) >= limits.GMS:
        raise LimitError(f"A campaign can list {limits.GMS} GMs. Add a role in place of some of them.")
    new = (*old, who.id) if listed else tuple(id_ for id_ in old if id_ != who.id)
    campaign = replace(campaign, gm_roles=new) if who.is_role else replace(campaign, gm_users=new)
    is_first = not (table.campaign.gm_users or table.caller.existing(table.campaign.gm_roles))
    if listed and is_first and not table.caller.runs(campaign):  # Starting a list would lock the caller out.
        campaign = replace(campaign, gm_users=(*campaign.gm_users, table.caller.user))
        table.whisper("From now on only those listed are GMs, so you are listed too.")
    table.campaign = replace(campaign, last_gm=None)
    table.log.is_about(who)
    table.announce(
        Deed("A GM was added to {about}") if listed else Deed("A GM was removed from {about}"), campaign.name
    )
    if table.is_gm and not table.caller.runs(table.campaign):
        table.whisper(
            "You are not on the list, so you are no longer a GM here. "
            "A listed GM, or anyone with Manage Server, can add you with /campaign gm add."
        )
    _show(table)


def deletable(table: Table) -> Campaign:
    """Return the campaign if the caller may delete it, or else raise."""
    table.require_gm("delete it")
    if table.snapshot.here is None:
        raise NotFoundError("Nothing is stored for this campaign, so there is nothing to delete.")
    return table.campaign


def delete(table: Table) -> None:
    """Delete the campaign permanently. A deleted default campaign is replaced by an empty one with the same GMs."""
    campaign = deletable(table)
    del table.campaigns[campaign.id]
    if not any(each.is_default for each in table.campaigns.values()):
        gms = (campaign.gm_users, campaign.gm_roles) if campaign.is_default else ((), ())
        fresh = replace(new_default(campaign.server, table.campaigns.values()), gm_users=gms[0], gm_roles=gms[1])
        table.campaigns[fresh.id] = fresh
    table.log.file_as(Kind.SETUP)
    table.keep_private()
    table.announce(Deed("A campaign was erased, with its characters and history"))
    table.report.shows = CampaignErased(campaign.board)
    table.say(f"{campaign.name} is gone for good.")


def may_set_up(table: Table, campaign: Campaign) -> bool:
    """Return True for the campaign's GMs, and for anyone with Manage Server, so that nobody is locked out."""
    return table.caller.manages_server or table.caller.runs(campaign)


def _playing_here(table: Table) -> Campaign:
    known = table.campaigns.values()
    bound = (campaign for campaign in known if table.caller.parent in campaign.channels)
    return next(chain(bound, (campaign for campaign in known if campaign.is_default)), table.campaign)


def _set_up(table: Table, what: str) -> None:
    if not table.caller.manages_server:
        table.require_gm(what)
    table.log.file_as(Kind.SETUP)


def _free_name(table: Table, typed: str, for_id: int | None = None) -> str:
    name = names.valid_name(typed)
    if any(other.id != for_id and fold(other.name) == fold(name) for other in table.campaigns.values()):
        raise InputError(f"This server already has a campaign named {name}. Pick another name.")
    return name


def _show(table: Table) -> None:
    others = sorted(table.other_campaigns, key=lambda other: fold(other.name))
    table.report.shows = Settings(replace(table.campaign, name=table.name), others, table.caller.user)
