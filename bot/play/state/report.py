"""What a use case says has happened, who may know it, and which live cards show it. None of it is drawn yet."""

from collections.abc import Container
from dataclasses import dataclass, field

from bot.engine import secrecy
from bot.engine.audience import PUBLIC, Audience
from bot.engine.events import Event
from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.play.state.listing import Listing
from bot.play.state.records import HarmOffer, Key
from bot.play.state.viewer import Viewer
from bot.store.campaigns import Board, Campaign
from bot.text import narration
from bot.text.deeds import OF_SEVERAL, Deed
from bot.text.narration import Told
from bot.text.questions import Asked

EventTypes = tuple[type[Event], ...]


@dataclass(frozen=True)
class Who:
    """A user or a role."""

    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        """How Discord writes them."""
        return f"<@{'&' if self.is_role else ''}{self.id}>"


@dataclass(frozen=True)
class Prompt(Asked):
    """An open question, with the card that it is on."""

    key: Key

    @property
    def audience(self) -> Audience:
        """Who may know of it."""
        return self.character.audience & secrecy.of_question(self.character, self.question)


@dataclass(kw_only=True)
class _Happening:
    deed: Deed | None = None
    about: str = ""
    events: list[Event] = field(default_factory=list)
    cards: dict[Key, EventTypes] = field(default_factory=dict)
    """The live cards that tell of this deed, each with the kinds of event that it shows."""

    def is_told_by(self, shown: Container[Key]) -> bool:
        """Tell whether one of some cards says all of this, so that a summary need not."""
        return any(
            key in shown and all(isinstance(event, kinds) for event in self.events) for key, kinds in self.cards.items()
        )


@dataclass
class Whole(_Happening):
    """What an action did at the table as a whole."""

    audience: Audience = PUBLIC

    def told(self, rules: Rules) -> Told:
        """Put this into words."""
        return narration.tell(self.deed, "", self.about, self.events, rules)


@dataclass
class Part(_Happening):
    """What an action did to one character. One that it made has no `before`."""

    character: Character
    before: Character | None
    history_only: EventTypes = ()  # The kinds of event that no summary tells.
    names_losses: bool = False  # Its events already name all that the character lost.
    things: tuple[str, ...] = ()  # What its deed is about, if it was done more than once.
    known_to: Audience = PUBLIC  # Narrower for a part that is one of the report's secrets.

    @property
    def audience(self) -> Audience:
        """Who may know of it."""
        return self.character.audience & self.known_to

    def head(self, deed: Deed, about: str) -> None:
        """Give it a headline. The same deed done to another condition names both."""
        several = OF_SEVERAL.get(deed)
        self.things = (*self.things, about) if several and self.deed in (deed, several) else (about,)
        self.deed, self.about = several if self.things[1:] else deed, listed(self.things)

    def told(self, rules: Rules) -> Told:
        """Put this into words."""
        return narration.tell(self.deed, self.character.name, self.about, self.events, rules)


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
class TurnEnded:
    """A turn ended, and these could go next."""

    up_next: list[UpNext]


@dataclass(frozen=True)
class Settings:
    """A campaign's settings, as the action left them for a `user`."""

    campaign: Campaign
    others: list[Campaign]
    user: int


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


class RulesProposed:
    """House rules wait for the GM to apply them."""


class OfferChanged:
    """An offer of harm has new terms, which only its card shows."""


Shows = SceneEnded | TurnEnded | CampaignErased | Settings | CampaignMade | ImportAsked | RulesProposed | OfferChanged


@dataclass
class Cards:
    """The live cards of an action. Saving fills in the last three."""

    opens: dict[Key, Audience] = field(default_factory=dict)  # To post, besides those of its offers and questions.
    updates: Key | None = None  # The card that was answered, which is already in the channel.
    offers: list[HarmOffer] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    behind: bool = False  # Some copy in a channel may now be out of date.
    wake_gm: bool = False  # A GM who has stepped away is to be pinged.


@dataclass
class Report:
    """One action, with all of its secrets. `bot.play.views.replies` makes of it what each reader is shown."""

    campaign: int
    action: int
    viewer: Viewer  # Whoever acted.
    rules: Rules
    audience: Audience = PUBLIC  # Narrower for an action that was made in private.
    whole: Whole = field(default_factory=Whole)
    parts: dict[int, Part] = field(default_factory=dict)
    # What the channel may not be told is kept out of those two, so that nothing made from them can give it away.
    secret_wholes: list[Whole] = field(default_factory=list)
    secret_parts: dict[tuple[int, Audience], Part] = field(default_factory=dict)
    note: str = ""
    remarks: dict[str, Audience] = field(default_factory=dict)  # Said in the reply, and not kept in the history.
    shows: Shows | None = None  # What only this sort of action has to show.
    cards: Cards = field(default_factory=Cards)
    names_a_secret: bool = False  # In the command's options, which anyone can read behind a public first reply.

    @property
    def is_private(self) -> bool:
        """Whether the action was made in private."""
        return not self.audience.is_public

    @property
    def has_secrets(self) -> bool:
        """Whether some of it is kept apart from the channel."""
        return bool(self.secret_wholes or self.secret_parts)

    def parts_of(self, character: int) -> list[Part]:
        """List all that it did to a character, secrets included."""
        return [self.parts[character], *(part for (id_, _), part in self.secret_parts.items() if id_ == character)]

    @property
    def prompts(self) -> list[Prompt]:
        """The questions that the action asked."""
        return self.cards.prompts
