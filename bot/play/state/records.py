"""What names a live card, the stored things that live cards are drawn from, and the values that their buttons carry."""

import zlib
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from bot.engine.audience import GMS, Audience
from bot.engine.chases import Chase
from bot.engine.names import fold
from bot.engine.sheet import Attempt, Blow
from bot.engine.storing import ADDED_LATER
from bot.engine.terms import Approach, Ask, Result
from bot.play.errors import StaleError
from bot.text.narration import Told

OPEN, ENDED = "open", "ended"
APPLIED, DISMISSED, LAPSED, CLEARED_AWAY = "applied", "dismissed", "lapsed", "cleared away"
WITHDRAWN = "withdrawn"
NO_ONE = CAMPAIGN = 0
"""In place of a character's id: as the target of a Clash, the owner of a clock, or on the line of someone deleted."""
NEXT_ROUND = "next"
CHASE_TICKS = {"ours+": (1, 0), "ours-": (-1, 0), "theirs+": (0, 1), "theirs-": (0, -1)}


class CardKind(StrEnum):
    """A kind of live card, other than a card of questions. The values are stored, so they never change."""

    BOARD = auto()
    TURN = auto()
    DOWNTIME = auto()
    OFFER = auto()
    CHASE = auto()
    SCENE = auto()


class Key(NamedTuple):
    """A live card. A card of questions has their `Ask` as its kind, and the action that raised them as its id."""

    kind: CardKind | Ask
    id: int = 0
    for_gm: bool = False

    def __str__(self) -> str:
        return f"{self.kind}/{self.id}/{int(self.for_gm)}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        """Read a key back."""
        name, id_, for_gm = text.split("/")
        if name not in _KINDS:
            raise StaleError
        return cls(_KINDS[name], int(id_), for_gm == "1")


_KINDS: dict[str, CardKind | Ask] = {kind: kind for kinds in (CardKind, Ask) for kind in kinds}


class Shortlist(NamedTuple):
    """What a private list of what waits is limited to. An action's list has what it asked of a GM."""

    of: Literal["everyone", "character", "selection", "action", "old"] = "everyone"
    id: int = 0

    def __str__(self) -> str:
        return f"{self.of[0]}{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Shortlist":
        """Read one back. Release 2 wrote a bare id, of any of these, or 1 for everyone."""
        if text.isdigit():
            return cls("old", int(text)) if int(text) > 1 else cls()
        kinds = (cls("character"), cls("selection"), cls("action"), cls("old"))
        return next((kind._replace(id=int(text[1:])) for kind in kinds if text[0] == kind.of[0]), cls())


def key_of(name: str) -> int:
    """Stand for a condition's name in a button, where the name itself might not fit."""
    return zlib.crc32(fold(name).encode())


@dataclass(frozen=True)
class CardLine:
    """How something on a card went for one character. It is made and undone with the action that it tells of."""

    card: str
    character: int
    action: int
    told: Told
    choice: str = ""  # The label of the answer, if it was one.
    by_gm: bool = False
    note: str = ""  # What the harm or the call was for, which the card gave while it asked.
    told_apart: bool = False  # It is a roll or a Chase with a card of its own.
    name: str = field(default="", metadata=ADDED_LATER)  # For when the character has been cleared away.


@dataclass(frozen=True)
class HarmOffer:
    """A roll that calls for harm, which waits for the GM. `ended` says how it closed."""

    id: int
    cause: int
    roller: int
    told: Told
    result: Result
    approach: Approach
    again: Attempt | None  # The roll to make again, if it was the roller's own.
    takes: Blow | None
    deals: Blow | None
    private: bool
    target: int | None = None  # None has yet to be chosen, and 0 is no one.
    ended: str = ""
    note: str = ""
    scene: int = field(default=0, metadata=ADDED_LATER)  # The named scene that it was rolled in.
    in_private_thread: bool = field(default=False, metadata=ADDED_LATER)  # Its card is there, and nowhere else.

    @property
    def audience(self) -> Audience:
        """Who may know of it, besides whoever rolled."""
        return GMS if self.private else Audience.inside(self.scene)


@dataclass(frozen=True)
class Scene:
    """A named scene. Its cast are the characters who hold its id."""

    id: int
    name: str
    channel: int
    started: int
    is_open: bool = True
    private: bool = field(default=False, metadata=ADDED_LATER)
    cause: int = field(default=0, metadata=ADDED_LATER)  # The action that started it.
    cast: tuple[int, ...] = field(default=(), metadata=ADDED_LATER)  # Once it has ended, its player characters.

    @property
    def audience(self) -> Audience:
        """Who may know of it."""
        return Audience.inside(self.id)

    @property
    def tags(self) -> list[str]:
        """The word that marks it as private."""
        return ["private"] if self.private else []


ELSEWHERE = Scene(-1, "Elsewhere", 0, 0)
"""Where a reader sees the cast of every private scene that they do not know of."""


@dataclass(frozen=True)
class Witness:
    """A player who has been in a scene's cast."""

    scene: int
    player: int


@dataclass(frozen=True)
class Recap:
    """A scene that has ended. What it did to each character is in lines of their own, which go when they do."""

    id: int
    action: int
    name: str
    channel: int
    started: int
    ended: int
    chases: tuple[Chase, ...]
    note: str = field(default="", metadata=ADDED_LATER)  # The GM's own line.
