"""The character index: a short entry per character that needs no sheet loaded, plus sorting and grouping."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

import msgspec

from bot.engine.audience import Audience, audience_of, tags_of
from bot.engine.names import REMEMBERED, fold
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Fate, Secret

_NUMBER, _LAST_NUMBER = re.compile(r"\d+"), re.compile(r"\s*\d+$")


class Listing(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A character's entry in the index. It is stored as a list, so a new field must go last, with a default."""

    id: int
    name: str
    player: int | None
    hidden: bool
    retired: bool
    chosen: int
    turn_in: int | None
    questions: tuple[int, ...]
    former_player: int | None = None
    causes: tuple[int, ...] = ()  # The action that raised each question.
    turn: int = 0
    downtime: int = 0
    scene: int = 0
    away: bool = False
    round: int = 0
    is_extra: bool = False
    down: bool = False
    made_in: int = 0
    veiled: bool = False
    shared: tuple[int, ...] = ()  # The `shared_key` of each secret that their player may know.
    fate: Fate = Fate.RETIRES
    actions: int = 0

    @property
    def offstage(self) -> bool:
        return self.fate is Fate.OFFSTAGE and not self.player

    @property
    def audience(self) -> Audience:
        return audience_of(self.made_in, hidden=self.hidden)

    @property
    def tags(self) -> list[str]:
        return tags_of(self.made_in, hidden=self.hidden)


Someone = Character | Listing
S = TypeVar("S", Character, Listing)


def listing_of(character: Character) -> Listing:
    return Listing(
        character.id,
        character.name,
        character.player,
        character.hidden,
        character.retired,
        character.chosen,
        character.turn_in,
        tuple(question.id for question in character.questions),
        character.former_player,
        tuple(question.cause for question in character.questions),
        character.turn,
        character.downtime,
        character.scene,
        character.away,
        character.round,
        character.is_extra,
        character.down,
        character.made_in,
        character.veiled,
        tuple(shared_key(character, held) for held in character.conditions if held.secret is Secret.PLAYER),
        character.fate,
        character.actions,
    )


def shared_key(character: Character, held: Condition) -> int:
    """Return a checksum that identifies a secret condition, to track whether the player has been told of it."""
    return zlib.crc32(repr((character.id, character.player, held.id, held.name, held.note)).encode())


def ordered(listings: Iterable[S]) -> list[S]:
    """Sort player characters first, then by name, with Bandit 2 before Bandit 10."""
    return sorted(listings, key=lambda each: (not each.player, name_order(each.name), each.hidden))


def group_name(name: str) -> str:
    """Strip the trailing number from a name, so `Cultist 2` becomes `Cultist`."""
    return _LAST_NUMBER.sub("", name) or name


def group_label(name: str, size: int) -> str:
    """Return a label such as `Cultist ×3` for extras who share a turn, given the name of one of them."""
    return f"{group_name(name)} ×{size}"


def group_key(extra: Someone) -> tuple[str, bool]:
    return fold(group_name(extra.name)), extra.hidden


def in_groups(cast: Iterable[S]) -> list[list[S]]:
    """Split `cast` into groups, in order. Extras such as Rat 1 and Rat 2 share a group, unless only one is hidden."""
    groups: dict[tuple[str, bool] | int, list[S]] = {}
    for each in cast:
        groups.setdefault(group_key(each) if each.is_extra else each.id, []).append(each)
    return list(groups.values())


@lru_cache(maxsize=REMEMBERED)
def name_order(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(4), fold(name))
