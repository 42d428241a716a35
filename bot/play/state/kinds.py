"""The kinds of subject. Declaring one here is all that it takes to have it saved, logged and undone."""

from dataclasses import dataclass

from bot.engine.chases import Chase
from bot.engine.rules import HouseRules
from bot.engine.sheet import Character, Clock
from bot.play.state.listing import listing_of
from bot.play.state.records import ENDED, OPEN, CardLine, HarmOffer, Recap, Scene, Witness
from bot.play.state.subjects import SubjectKind


@dataclass(frozen=True)
class CampaignName:
    """A campaign's name, as something to undo. It is read from the campaign's settings, which follow it."""

    name: str


@dataclass(frozen=True)
class CampaignNotes:
    """The GM's notes on the campaign."""

    text: str = ""


@dataclass(frozen=True)
class Selection:
    """The characters whom a list of what waits is for, kept because they are too many for its buttons to carry."""

    characters: tuple[int, ...]


@dataclass(frozen=True)
class Reach:
    """The other scenes that a GM's action reached from a channel. It is kept under that action's id."""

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
"""The id of a subject of which a campaign has one."""
