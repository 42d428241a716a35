"""The kinds of subject, and how they are loaded on first use and saved if they changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Generic, TypeVar

import msgspec

from bot.engine.chases import Chase
from bot.engine.rules import HouseRules
from bot.engine.sheet import Character, Clock
from bot.play.state.listing import Listing, listing_of
from bot.play.state.records import ENDED, OPEN, PRIVATE, CardLine, HarmOffer, Recap, Scene, Witness
from bot.store import history, subjects
from bot.store.campaigns import to_json
from bot.store.database import Connection

T = TypeVar("T")
_BATCH = 12
_LISTINGS = msgspec.json.Decoder(dict[int, Listing])


@dataclass(frozen=True)
class SubjectKind(Generic[T]):
    """A kind of subject. `shape` is a frozen dataclass, stored as JSON under `name`.

    A subject may have a tag: a string stored beside the JSON, by which the database can find or sort subjects.
    """

    name: str
    shape: type[T]
    tag_of: Callable[[T], str | None] = lambda _: None  # The tag that `Subjects.tagged` looks up.
    owner_of: Callable[[T], int | None] = lambda _: None  # Deleting this character erases the subject too.
    listing_of: Callable[[T], Listing] | None = None  # Builds an index entry, for kinds too large to search.

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    @cached_property
    def bodies(self) -> msgspec.json.Decoder[dict[int, T]]:
        return msgspec.json.Decoder(dict[int, self.shape])  # type: ignore[name-defined]


KINDS: dict[str, SubjectKind[Any]] = {}


class Subjects(MutableMapping[int, T]):
    """One campaign's subjects of one kind, by id. Iterating loads every subject, so prefer `index` for a search."""

    def __init__(self, kind: SubjectKind[T], db: Connection, campaign: int) -> None:
        self.kind = kind
        self._db = db
        self._campaign = campaign
        self._stored: dict[int, T | None] = {}
        self._now: dict[int, T | None] = {}
        self._index: dict[int, Listing] | None = None
        self._tags_read: set[str] = set()
        self._by_tag: dict[str | None, dict[int, None]] = defaultdict(dict)  # Ids that have had each tag.
        self._read_all = False
        self._touched: set[int] = set()

    def __getitem__(self, id_: int) -> T:
        self._read([id_])
        if (subject := self._now[id_]) is None:
            raise KeyError(id_)
        return subject

    def __setitem__(self, id_: int, subject: T) -> None:
        self._put(id_, subject)

    def __delitem__(self, id_: int) -> None:
        self._put(id_, None)

    def __iter__(self) -> Iterator[int]:
        self.read_all()
        return iter([id_ for id_, subject in self._now.items() if subject is not None])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @property
    def index(self) -> dict[int, Listing]:
        """Every subject's listing by id, including this action's changes."""
        if self._index is None and self._read_all and (listing_of := self.kind.listing_of):
            self._index = {id_: listing_of(each) for id_, each in self._now.items() if each is not None}
        if self._index is None:
            self._index = _LISTINGS.decode(subjects.listings(self._db, self._campaign, self.kind.name))
        return self._index

    def know_index(self, stored: str) -> None:
        """Fill the index from JSON that was already loaded with the campaign."""
        self._index = _LISTINGS.decode(stored)

    def know(self, id_: int, subject: T | None) -> None:
        """Cache a subject's stored state. None means that it does not exist."""
        self._stored[id_] = self._now[id_] = subject
        self._by_tag[None if subject is None else self.kind.tag_of(subject)][id_] = None

    def create(self, id_: int, subject: T) -> None:
        """Add a subject with a new id, without a query to look for an old one."""
        self.know(id_, None)
        self._put(id_, subject)

    def many(self, ids: Iterable[int]) -> list[T]:
        """Return the subjects with these ids, using at most one query."""
        wanted = list(ids)
        self._read(wanted)
        return [self[id_] for id_ in wanted]

    def tagged(self, tag: str) -> dict[int, T]:
        """Return the subjects whose tag is `tag`, including this action's changes."""
        self.read_tagged(tag)
        found = ((id_, self._now[id_]) for id_ in self._by_tag[tag])
        return {id_: each for id_, each in found if each is not None and self.kind.tag_of(each) == tag}

    def newest(self) -> Iterator[T]:
        """Yield the stored subjects from the highest tag down, loading a few at a time."""
        for skip in count(0, _BATCH):
            ids = subjects.newest(self._db, self._campaign, self.kind.name, skip, _BATCH)
            yield from self.many(ids)
            if len(ids) < _BATCH:
                return

    def read_tagged(self, tag: str, stored: str = "") -> None:
        """Load the subjects whose tag is `tag`. If their JSON was already read, pass it as `stored` to save a query."""
        if tag not in self._tags_read and not self._read_all:
            found = self.kind.bodies.decode(stored or subjects.tagged(self._db, self._campaign, self.kind.name, tag))
            for id_ in found.keys() - self._stored.keys():
                self.know(id_, found[id_])
            self._tags_read.add(tag)

    def states(self, id_: int) -> tuple[T | None, T | None]:
        """Return (before this action, now). Either is None if the subject does not exist at that point."""
        return self.stored(id_), self._now[id_]

    def read_all(self) -> None:
        """Load every subject, so that later lookups need no database."""
        if not self._read_all:
            found = self.kind.bodies.decode(subjects.bodies(self._db, self._campaign, self.kind.name, None))
            for id_ in found.keys() - self._stored.keys():
                self.know(id_, found[id_])
            self._read_all = True

    def stored(self, id_: int) -> T | None:
        """Return a subject as it was before this action."""
        if id_ not in self._stored:
            self._read([id_])
        return self._stored[id_]

    def revert(self, id_: int, patch: str) -> None:
        self._put(id_, history.apply_patch(patch, self.get(id_), self.kind.shape))

    def changes(self) -> list[tuple[int, T | None, T | None]]:
        """Return (id, old, new) for each changed subject. `old` is None if it was created, and `new` if deleted."""
        if not self._touched:
            return []
        pairs = ((id_, self._stored[id_], new) for id_, new in self._now.items() if id_ in self._touched)
        return [(id_, old, new) for id_, old, new in pairs if old is not new and old != new]

    def store(self, id_: int) -> None:
        """Write a cached subject to the database outside the history, so that no undo can remove it."""
        if (subject := self._stored[id_]) is not None:
            row = (id_, msgspec.json.encode(subject), self.kind.tag_of(subject), None)
            subjects.save_bodies(self._db, self._campaign, self.kind.name, [row])

    def save(self) -> dict[int, str]:
        """Write the changed subjects, and return the undo patch for each, by id."""
        if not (changed := self.changes()):
            return {}
        kind, place = self.kind, (self._db, self._campaign, self.kind.name)
        kept = [(id_, old, new) for id_, old, new in changed if new is not None]
        if gone := [id_ for id_, _, new in changed if new is None]:
            subjects.remove(*place, gone)
        if kept:
            subjects.save_bodies(
                *place, [(id_, msgspec.json.encode(new), kind.tag_of(new), kind.owner_of(new)) for id_, _, new in kept]
            )
        if listed := [
            (id_, to_json(now)) for id_, old, new in kept if (now := self._listing(new)) != self._listing(old)
        ]:
            subjects.save_listings(*place, listed)
        return {id_: history.reverse_patch(old, new) for id_, old, new in changed}

    def _put(self, id_: int, subject: T | None) -> None:
        self._read([id_])
        self._now[id_] = subject
        self._touched.add(id_)
        self._by_tag[None if subject is None else self.kind.tag_of(subject)][id_] = None
        if (listing := self._listing(subject)) is not None:
            self.index[id_] = listing
        elif self.kind.listing_of:
            self.index.pop(id_, None)

    def _listing(self, subject: T | None) -> Listing | None:
        return self.kind.listing_of(subject) if subject is not None and self.kind.listing_of else None

    def _read(self, ids: list[int]) -> None:
        if unread := [id_ for id_ in ids if id_ not in self._stored]:
            stored = "{}" if self._read_all else subjects.bodies(self._db, self._campaign, self.kind.name, unread)
            found = self.kind.bodies.decode(stored)
            for id_ in unread:
                self.know(id_, found.get(id_))


@dataclass(frozen=True)
class CampaignName:
    """The campaign's name, duplicated from its settings as a subject so that renaming can be undone."""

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
    """Lets `channel` undo an action that changed `scenes` in other channels, and answer what that action asked."""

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
SCENE = SubjectKind(
    "scene",
    Scene,
    tag_of=lambda scene: OPEN if scene.is_open else f"{PRIVATE}{scene.shows_in}" if scene.private else None,
)
WITNESS = SubjectKind("witness", Witness, tag_of=lambda witness: f"{witness.player}/{witness.scene}")
BESTIARY = SubjectKind("bestiary", Character, listing_of=listing_of)
CAMPAIGN_NOTES = SubjectKind("notes", CampaignNotes)
# A recap's tag sorts it by when it ended. Only the unnamed scene has no start.
UNNAMED_RECAP = "unnamed"
RECAP_OF_SCENE = SubjectKind(
    "recap", Recap, tag_of=lambda recap: f"{recap.action:020}{UNNAMED_RECAP * (not recap.started)}"
)
DRAFT = SubjectKind("draft", Recap)  # A GM's edits to a scene that is still open, under that scene's id.
SELECTION = SubjectKind("selection", Selection)
REACH = SubjectKind("reach", Reach)  # Stored under the action's id.

ONLY = 0
"""The id used for a kind that has one subject per campaign, such as the house rules."""
