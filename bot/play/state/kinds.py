"""Declares the kinds of subject. A kind declared here is saved, logged and undone with no further code."""

from dataclasses import dataclass

from bot.engine.chases import Chase
from bot.engine.rules import HouseRules
from bot.engine.sheet import Character, Clock
from bot.play.state.listing import listing_of
from bot.play.state.records import ENDED, OPEN, CardLine, HarmOffer, Recap, Scene, Witness
from bot.play.state.subjects import SubjectKind


@dataclass(frozen=True)
class CampaignName:
    """A campaign's name, as a subject so that renaming can be undone. It is copied from and to the settings."""

    name: str


@dataclass(frozen=True)
class CampaignNotes:
    text: str = ""


@dataclass(frozen=True)
class Selection:
    """The characters that a pending list is filtered to. Stored because their ids do not fit in a `custom_id`."""

    characters: tuple[int, ...]


@dataclass(frozen=True)
class Reach:
    """The other scenes that a GM's action touched from a channel. Stored under that action's id."""

    channel: int
    scenes: tuple[int, ...]


CHARACTER = SubjectKind("character", Character, listing_of=listing_of)
HOUSE_RULES = SubjectKind("rules", HouseRules)
CAMPAIGN_NAME = SubjectKind("name", CampaignName)
CARD_LINE = SubjectKind("line", CardLine, tag_of=lambda line: line.card, owner_of=lambda line: line.character)
HARM_OFFER = SubjectKind(
    "offer", HarmOffer, tag_of=lambda offer: None if offer.ended else OPEN, owner_of=lambda offer: offer.roller
)
CLOCK = SubjectKind("clock", Clock)
CHASE = SubjectKind("chase", Chase, tag_of=lambda chase: None if chase.recapped else ENDED if chase.ended else OPEN)
# Every action needs both the open scenes and the private ones, so one tag finds them all.
SCENE = SubjectKind("scene", Scene, tag_of=lambda scene: OPEN if scene.is_open or scene.private else None)
WITNESS = SubjectKind("witness", Witness, tag_of=lambda witness: str(witness.player))
BESTIARY = SubjectKind("bestiary", Character, listing_of=listing_of)
CAMPAIGN_NOTES = SubjectKind("notes", CampaignNotes)
RECAP_OF_SCENE = SubjectKind("recap", Recap)
SELECTION = SubjectKind("selection", Selection)
REACH = SubjectKind("reach", Reach)

ONLY = 0
"""The id used for a kind that has one subject per campaign, such as the house rules."""
