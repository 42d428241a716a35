"""Collects the data for the card that confirms deleting a campaign."""

from dataclasses import dataclass

from bot.play import campaigns
from bot.play.state.table import DEFAULT_NAME, Table
from bot.store.campaigns import Campaign


@dataclass(frozen=True)
class Deletion:
    """The effects of deleting a campaign. `heir` is the name of the campaign that would get its channels."""

    campaign: Campaign
    characters: int
    heir: str
    stays_gm: bool


def deletion(table: Table) -> Deletion:
    campaign = campaigns.deletable(table)
    heir = next((each for each in table.other_campaigns if each.is_default), Campaign(0, campaign.server, DEFAULT_NAME))
    return Deletion(campaign, len(table.index), heir.name, campaign.is_default or table.caller.runs(heir))
