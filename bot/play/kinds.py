"""The kinds of subject. Declaring one here is all that it takes to have it saved, logged and undone."""

from bot.engine.rules import HouseRules
from bot.engine.sheet import Character
from bot.play.listing import Listing, listing_of
from bot.play.subjects import declare, declare_listed

CHARACTER = declare_listed("character", Character, Listing, listing_of)
HOUSE_RULES = declare("rules", HouseRules)

ONLY = 0
"""The id of a subject of which a campaign has one."""
