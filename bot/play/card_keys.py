"""What names a live card, and the stored things that only live cards are drawn from."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.engine.chases import Chase
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Approach, Result
from bot.text.narration import Told

BOARD, TURN, DOWNTIME, OFFER = "board", "turn", "downtime", "offer"
RACE, NAMED_SCENE, RECAP = "chase", "scene", "recap"
OPEN, ENDED = "open", "ended"


class Key(NamedTuple):
    """A live card. A card of questions has their `Ask` as its kind, and the action that raised them as its id."""

    kind: str
    id: int = 0
    for_gm: bool = False

    def __str__(self) -> str:
        return f"{self.kind}/{self.id}/{int(self.for_gm)}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        """Read a key back."""
        kind, id_, for_gm = text.split("/")
        return cls(kind, int(id_), for_gm == "1")


@dataclass(frozen=True)
class CardLine:
    """How something on a card went for one character. It is made and undone with the action that it tells of."""

    card: str
    character: int
    action: int
    told: Told
    choice: str = ""  # The label of the answer, if it was one.
    by_gm: bool = False
    note: str = ""  # What the harm was, which the card gave while it asked.
    told_apart: bool = False  # It is a roll with a card of its own.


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


@dataclass(frozen=True)
class Scene:
    """A named scene. Its cast are the characters who hold its id."""

    id: int
    name: str
    channel: int
    started: int
    is_open: bool = True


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
