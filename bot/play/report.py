"""What a use case hands back to be drawn: deeds and events, not yet put into words."""

from dataclasses import dataclass, field

from bot.engine.events import Event
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Question
from bot.play.card_keys import HarmOffer, Key
from bot.play.listing import Listing
from bot.store.campaigns import Board, Campaign
from bot.text import narration
from bot.text.deeds import Deed
from bot.text.narration import Told


@dataclass(frozen=True)
class Who:
    """A user or a role to ping."""

    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        """How Discord writes them."""
        return f"<@{'&' if self.is_role else ''}{self.id}>"


@dataclass(frozen=True)
class Prompt:
    """A question to put to someone. With no `who`, it is for a GM whom the campaign does not know yet."""

    campaign: int
    character: Character
    question: Question
    who: Who | None
    rules: Rules
    key: Key


@dataclass
class Part:
    """What an action did to one character. One that it made has no `before`."""

    character: Character
    before: Character | None
    deed: Deed | None = None
    about: str = ""
    events: list[Event] = field(default_factory=list)

    def told(self, rules: Rules) -> Told:
        """Put this into words."""
        return narration.tell(self.deed, self.character.name, self.about, self.events, rules)


@dataclass(frozen=True)
class Answered:
    """The action answered a question, with the button of this label."""

    choice: str


@dataclass(frozen=True)
class UpNext:
    """A choice in the turn menu: a character, or the first of a group of extras."""

    character: Listing
    label: str
    has_acted: bool


@dataclass(frozen=True)
class SceneEnded:
    """A scene ended with some extras that could be cleared away, and some of those `down`."""

    scene: int
    extras: int
    down: int


@dataclass(frozen=True)
class TurnPassed:
    """A turn started or ended, and these could go next."""

    up_next: list[UpNext]


@dataclass(frozen=True)
class Settings:
    """The action shows a campaign's settings."""

    campaign: Campaign
    others: list[Campaign]


@dataclass(frozen=True)
class CampaignErased:
    """The action erased a campaign, whose board should go too."""

    board: Board | None


@dataclass(frozen=True)
class CampaignMade:
    """The action started another campaign, which this channel could play."""

    campaign: int


@dataclass(frozen=True)
class ImportAsked:
    """A file of some characters waits for the GM to say whether it joins this campaign."""

    name: str
    characters: int
    here: str


Result = Answered | SceneEnded | TurnPassed | CampaignErased | Settings | CampaignMade | ImportAsked


@dataclass
class Report:
    """One action. Its parts include hidden characters, so whoever draws it must sort them."""

    campaign: int
    action: int
    user: int
    rules: Rules
    for_gm: bool

    deed: Deed | None = None  # What it did at the table as a whole.
    about: str = ""
    events: list[Event] = field(default_factory=list)
    note: str = ""
    parts: dict[int, Part] = field(default_factory=dict)
    result: Result | None = None  # What only this sort of action has to show.
    opens: list[Key] = field(default_factory=list)  # Live cards to post, apart from those of its questions.
    offers: list[HarmOffer] = field(default_factory=list)

    private: bool = False
    discreet: bool = False  # The command's options give away a hidden NPC, so its first reply must be private.
    secret: bool = False  # Players are not to know even that it happened.
    asides: list[str] = field(default_factory=list)  # Shown with the summary, but not kept in the history.
    notices: list[str] = field(default_factory=list)  # For the caller alone.

    # Saving fills these in, from what changed.
    prompts: list[Prompt] = field(default_factory=list)
    cards_behind: bool = False
    wakes_gm: bool = False  # A GM who has stepped away is to be pinged.

    def told(self) -> Told:
        """Put what it did at the table as a whole into words."""
        return narration.tell(self.deed, "", self.about, self.events, self.rules)
