"""What is known of every character in a campaign before any sheet is read."""

import msgspec

from bot.engine.sheet import Character


class Listing(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A character's line in the index. It is stored as a list, so a new field goes last, with a default."""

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


Someone = Character | Listing


def listing_of(character: Character) -> Listing:
    """Give a character's line."""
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
    )
