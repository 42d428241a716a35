"""Live card keys, the stored records that live cards are drawn from, and the values that their buttons carry."""

import zlib
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from bot.engine.audience import GMS, Audience
from bot.engine.chases import Chase
from bot.engine.names import fold
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Approach, Ask, Result
from bot.play.errors import StaleError
from bot.text.narration import Told

OPEN, ENDED, PRIVATE = "open", "ended", "private/"
APPLIED, DISMISSED, LAPSED, CLEARED_AWAY = "applied", "dismissed", "lapsed", "cleared away"
WITHDRAWN, LEFT_PLAY = "withdrawn", "left play"
NO_ONE = CAMPAIGN = 0
"""The id for "no character": a Clash with no target, the owner of a campaign clock, or a deleted character."""
NEXT_ROUND = "next"
CHASE_TICKS = {"ours+": (1, 0), "ours-": (-1, 0), "theirs+": (0, 1), "theirs-": (0, -1)}


class CardKind(StrEnum):
    """The kinds of live card, except question cards. The values are stored, so never change them."""

    BOARD = auto()
    TURN = auto()
    DOWNTIME = auto()
    OFFER = auto()
    CHASE = auto()
    SCENE = auto()


class Key(NamedTuple):
    """Identifies a live card. For a question's card, `kind` is the question's type and `id` is the asking action."""

    kind: CardKind | Ask
    id: int = 0
    for_gm: bool = False

    def __str__(self) -> str:
        return f"{self.kind}/{self.id}/{int(self.for_gm)}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        name, id_, for_gm = text.split("/")
        if name not in _KINDS:
            raise StaleError
        return cls(_KINDS[name], int(id_), for_gm == "1")


_KINDS: dict[str, CardKind | Ask] = {kind: kind for kinds in (CardKind, Ask) for kind in kinds}


class Shortlist(NamedTuple):
    """A filter for /pending. The `action` filter keeps the secret and GM-only items that one action created."""

    of: Literal["everyone", "character", "selection", "action"] = "everyone"
    id: int = 0  # The id of the character, `Selection` or action.

    def __str__(self) -> str:
        return f"{self.of[0]}{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Shortlist":
        kinds = (cls("character"), cls("selection"), cls("action"))
        return next((kind._replace(id=int(text[1:])) for kind in kinds if text[0] == kind.of[0]), cls())


def name_checksum(name: str) -> int:
    """Return a checksum of a condition's name, for a `custom_id` where the name itself might not fit."""
    return zlib.crc32(fold(name).encode())


@dataclass(frozen=True)
class CardLine:
    """One character's result on a live card. It is saved and undone with the action that it describes."""

    card: str
    character: int
    action: int
    told: Told
    choice: str = ""  # The label of the chosen answer, if the action answered a question.
    by_gm: bool = False
    note: str = ""  # The note on the harm or call, which the card showed while it was open.
    told_apart: bool = False  # The roll or Chase has its own card.
    name: str = ""  # Shown after the character is cleared away.
    only_in: int = 0  # The channel of the private scene that it was written in. Copies elsewhere leave it out.


@dataclass(frozen=True)
class HarmOffer:
    """Harm from a roll, waiting for the GM to apply it."""

    id: int
    cause: int
    roller: int
    told: Told
    result: Result
    approach: Approach
    again: Attempt | None  # The roll to repeat, if it was the roller's own.
    takes: Blow | None
    deals: Blow | None
    private: bool
    target: int | None = None  # None means not chosen yet, and 0 means no target.
    ended: str = ""  # How the offer closed. Empty while it is open.
    note: str = ""
    scene: int = 0  # The scene that it was rolled in.
    name: str = ""  # The roller's name, shown after the roller is cleared away.
    call: int = 0  # If a mob rolled together, the id of the call whose card shows this offer.

    @property
    def audience(self) -> Audience:
        """Who may know of the offer, besides the player who rolled."""
        return GMS if self.private else Audience.inside(self.scene)


@dataclass(frozen=True)
class Scene:
    """A scene. Its cast is the characters whose `scene` field holds its id.

    Unnamed play in a private place is a scene with no name and no cast, which the code calls an aside.
    """

    id: int
    name: str
    channel: int
    started: int
    is_open: bool = True
    private: bool = False
    cause: int = 0  # The action that started it.
    cast: tuple[int, ...] = ()  # Its player characters, set when it ends.
    secluded: bool = False  # It began in a private place, where anyone who is let in can scroll up to it.
    in_private_thread: bool = False

    @property
    def shows_in(self) -> int:
        """The id of the private channel where the scene began, or 0. That channel may still see it once it ends."""
        return self.channel if self.secluded else 0

    @property
    def audience(self) -> Audience:
        return Audience.inside(self.id)

    @property
    def tags(self) -> list[str]:
        return ["private"] if self.private else []


ELSEWHERE = Scene(-1, "Elsewhere", 0, 0)
"""Placeholder scene, shown for characters who are in a private scene that the reader may not know of."""


@dataclass(frozen=True)
class Witness:
    """Records that a player has been in a scene's cast, or has acted in a private scene that had no cast."""

    scene: int
    player: int


@dataclass(frozen=True)
class Recap:
    """The summary of an ended scene. A character's changes are stored separately, to be deleted with the character."""

    id: int
    action: int
    name: str
    channel: int
    started: int
    ended: int
    chases: tuple[Chase, ...] = ()
    note: str = ""  # Written by the GM.
    left_out: tuple[str, ...] = ()  # The keys of the lines that the GM has taken out.
    lines: tuple[str, ...] = ()  # Finished lines, for a scene that came from a file.
    gm_lines: tuple[str, ...] = ()  # The GMs' version of `lines`, if it differs.
