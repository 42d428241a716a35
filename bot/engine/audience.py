"""Audiences: who may know about a character, condition, clock or event."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Audience:
    """Who may know something: everyone if `players` is None, or else the GMs and those players.

    If any of `scenes` is private, a player must also be allowed to read that scene.
    """

    players: frozenset[int] | None = None
    scenes: frozenset[int] = frozenset()

    @classmethod
    def of(cls, *players: int) -> "Audience":
        """Return an audience of the GMs and these players."""
        return cls(frozenset(players))

    @classmethod
    def inside(cls, scene: int | None) -> "Audience":
        """Return the audience of a scene: everyone, unless a GM makes the scene private."""
        return cls(scenes=frozenset([scene])) if scene else PUBLIC

    def __and__(self, other: "Audience") -> "Audience":
        if other is PUBLIC or self is PUBLIC:
            return self if other is PUBLIC else other
        limits = [each for each in (self.players, other.players) if each is not None]
        return Audience(frozenset.intersection(*limits) if limits else None, self.scenes | other.scenes)

    @property
    def is_public(self) -> bool:
        """True if everyone may know, ignoring private scenes. Only a `Viewer` knows which scenes are private."""
        return self.players is None

    def tag(self, word: str = "hidden") -> list[str]:
        return [] if self.is_public else [word]


PUBLIC, GMS = Audience(), Audience.of()


def audience_of(made_in: int, *, hidden: bool) -> Audience:
    """Return who may see a character or clock. `made_in` is the id of the scene where it was created."""
    return GMS if hidden else Audience.inside(made_in)


def tags_of(made_in: int, *, hidden: bool) -> list[str]:
    return ["hidden"] if hidden else ["private"] if made_in else []


def own_scene(player: int | None) -> int:
    """Return the id of a made-up private scene for `player` and the GMs. An import files private text under it."""
    return -(player or 1)
