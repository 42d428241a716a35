"""The kinds of subject. Declaring one here is all that it takes to have it saved, logged and undone."""

from dataclasses import dataclass

from bot.engine.rules import HouseRules
from bot.engine.sheet import Character
from bot.play.card_keys import OPEN, CardLine, HarmOffer
from bot.play.listing import Listing, listing_of
from bot.play.subjects import declare, declare_listed


@dataclass(frozen=True)
class CampaignName:
    """A campaign's name, as something to undo. It is read from the campaign's settings, which follow it."""

    name: str


CHARACTER = declare_listed("character", Character, Listing, listing_of)
HOUSE_RULES = declare("rules", HouseRules)
CAMPAIGN_NAME = declare("name", CampaignName)
CARD_LINE = declare("line", CardLine, tag_of=lambda line: line.card, owner_of=lambda line: line.character)
HARM_OFFER = declare(
    "offer", HarmOffer, tag_of=lambda offer: None if offer.ended else OPEN, owner_of=lambda offer: offer.roller
)

ONLY = 0
"""The id of a subject of which a campaign has one."""
