"""Who may know a thing."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Audience:
    """Everyone, or else the GMs and some players. Any of its `scenes` that is private narrows that to its cast."""

    players: frozenset[int] | None = None
    scenes: frozenset[int] = frozenset()

    @classmethod
    def of(cls, *players: int) -> "Audience":
        """Make the audience of the GMs and these players."""
        return cls(frozenset(players))

    @classmethod
    def inside(cls, scene: int | None) -> "Audience":
        """Make the audience of what belongs to a scene. It follows the scene, which a GM can make private later."""
        return cls(scenes=frozenset([scene])) if scene else PUBLIC

    def __and__(self, other: "Audience") -> "Audience":
        if other is PUBLIC or self is PUBLIC:
            return self if other is PUBLIC else other
        limits = [each for each in (self.players, other.players) if each is not None]
        return Audience(frozenset.intersection(*limits) if limits else None, self.scenes | other.scenes)

    @property
    def is_public(self) -> bool:
        """Whether everyone may know, as long as none of its scenes is private. Only a viewer can tell that."""
        return self.players is None

    def tag(self, word: str = "hidden") -> list[str]:
        """Give the word that marks a secret as one, for a reader who knows it. What is public has none."""
        return [] if self.is_public else [word]


PUBLIC, GMS = Audience(), Audience.of()


def audience_of(made_in: int, *, hidden: bool) -> Audience:
    """Give who may know of a character or a clock, which shares the privacy of the scene that it was made in."""
    return GMS if hidden else Audience.inside(made_in)


def tags_of(made_in: int, *, hidden: bool) -> list[str]:
    """Give the word that marks one as a secret. A viewer leaves `made_in` only if that scene is private."""
    return ["hidden"] if hidden else ["private"] if made_in else []
