"""The report of an action: what happened, who may know it, and which live cards show it. Nothing is drawn here."""

from collections.abc import Container
from dataclasses import dataclass, field

from bot.engine import secrecy
from bot.engine.audience import PUBLIC, Audience
from bot.engine.events import Event
from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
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
    """A Discord user or role."""

    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        return f"<@{'&' if self.is_role else ''}{self.id}>"


@dataclass(frozen=True)
class Prompt(Asked):
    key: Key

    @property
    def audience(self) -> Audience:
        return self.character.audience & secrecy.of_question(self.character, self.question)


@dataclass(kw_only=True)
class _Happening:
    deed: Deed | None = None
    about: str = ""
    events: list[Event] = field(default_factory=list)
    cards: dict[Key, EventTypes] = field(default_factory=dict)
    """The live cards that show this deed, each with the event types that it displays."""

    def is_told_by(self, shown: Container[Key]) -> bool:
        """Return True if a card in `shown` displays all these events, so the summary can skip them."""
        return any(
            key in shown and all(isinstance(event, kinds) for event in self.events) for key, kinds in self.cards.items()
        )


@dataclass
class Whole(_Happening):
    """The effects of an action that belong to no single character."""

    audience: Audience = PUBLIC

    def told(self, rules: Rules) -> Told:
        return narration.tell(self.deed, "", self.about, self.events, rules)


@dataclass
class Part(_Happening):
    """The share of a report that is about one character. `before` is None if the action created the character."""

    character: Character
    before: Character | None
    history_only: EventTypes = ()  # Event types to leave out of summaries.
    names_losses: bool = False  # True if `events` already reports everything that the character lost.
    things: tuple[str, ...] = ()  # The `about` text of each repeat of the deed.
    known_to: Audience = PUBLIC  # Who may read this part, if it is a secret one.

    @property
    def audience(self) -> Audience:
        return self.character.audience & self.known_to

    def head(self, deed: Deed, about: str) -> None:
        """Set the headline. Repeated calls with the same deed can add up, so that one headline lists every `about`."""
        several = OF_SEVERAL.get(deed)
        self.things = (*self.things, about) if several and self.deed in (deed, several) else (about,)
        self.deed, self.about = several if self.things[1:] else deed, listed(self.things)

    def told(self, rules: Rules) -> Told:
        return narration.tell(self.deed, self.character.name, self.about, self.events, rules)


@dataclass(frozen=True)
class UpNext:
    """A choice in the turn menu: a character, or the first of a group of extras."""

    character: Listing
    label: str
    has_acted: bool


@dataclass(frozen=True)
class SceneEnded:
    """A scene ended. `extras` is how many extras can be cleared away, and `down` is how many of those are down."""

    scene: int
    extras: int
    down: int


@dataclass(frozen=True)
class TurnEnded:
    up_next: list[UpNext]


@dataclass(frozen=True)
class Settings:
    """Tells the reply to show a campaign's settings to `user`. `others` are the server's other campaigns."""

    campaign: Campaign
    others: list[Campaign]
    user: int


@dataclass(frozen=True)
class CampaignErased:
    """The action deleted a campaign, so its board should be deleted too."""

    board: Board | None


@dataclass(frozen=True)
class CampaignMade:
    """The action created another campaign, which this channel could switch to."""

    campaign: int


@dataclass(frozen=True)
class ImportAsked:
    """An uploaded file of characters is waiting for the GM to say whether to add it to this campaign."""

    name: str
    characters: int
    here: str


class RulesProposed:
    """New house rules are waiting for the GM to apply them."""


class OfferChanged:
    """A harm offer was edited. Only its card shows the change."""


Shows = SceneEnded | TurnEnded | CampaignErased | Settings | CampaignMade | ImportAsked | RulesProposed | OfferChanged


@dataclass(frozen=True)
class News:
    """A digest for a GM: what players did in private since a GM last looked, and secrets that need attention."""

    lines: list[tuple[str, str]]
    to_attend: list[tuple[Character, Condition]]


@dataclass
class Cards:
    """The cards that an action posts or changes. Most use cases set only `opens`, `updates` and `offers`."""

    opens: dict[Key, Audience] = field(default_factory=dict)  # Cards to post, besides offers and questions.
    updates: Key | None = None  # The card that was answered, which is already in the channel.
    offers: list[HarmOffer] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    news: News | None = None
    is_private_place: bool = False  # Tell the GM that play here is private, and offer to make it public.
    behind: bool = False  # A posted copy may now be out of date.
    wake_gm: bool = False  # Ping the GM, who has been inactive.


@dataclass
class Report:
    """Everything that one action did, secrets included. `bot.play.views.replies` filters it for each reader."""

    campaign: int
    action: int
    viewer: Viewer  # The caller.
    rules: Rules
    audience: Audience = PUBLIC  # Restricted for a private action.
    whole: Whole = field(default_factory=Whole)
    parts: dict[int, Part] = field(default_factory=dict)
    # Secrets are kept out of `whole` and `parts`, so that nothing built from those can leak them.
    secret_wholes: list[Whole] = field(default_factory=list)
    secret_parts: dict[tuple[int, Audience], Part] = field(default_factory=dict)
    note: str = ""
    remarks: dict[str, Audience] = field(default_factory=dict)  # Said in the reply, and not kept in the history.
    shows: Shows | None = None  # Extra data specific to this kind of action.
    cards: Cards = field(default_factory=Cards)
    names_a_secret: bool = False  # The command's options name a secret, and a public first reply exposes them.

    @property
    def is_private(self) -> bool:
        return not self.audience.is_public

    @property
    def has_secrets(self) -> bool:
        return bool(self.secret_wholes or self.secret_parts)

    def parts_of(self, character: int) -> list[Part]:
        return [self.parts[character], *(part for (id_, _), part in self.secret_parts.items() if id_ == character)]

    @property
    def prompts(self) -> list[Prompt]:
        return self.cards.prompts
