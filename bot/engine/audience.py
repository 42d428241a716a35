"""Who may know a thing."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Audience:
    """Everyone, or else the GMs and some players."""

    players: frozenset[int] | None = None

    @classmethod
    def of(cls, *players: int) -> "Audience":
        """Make the audience of the GMs and these players."""
        return cls(frozenset(players))

    def __and__(self, other: "Audience") -> "Audience":
        if self.players is None or other.players is None:
            return other if self.players is None else self
        return Audience(self.players & other.players)

    @property
    def is_public(self) -> bool:
        """Whether everyone may know."""
        return self.players is None

    def tag(self, word: str = "hidden") -> list[str]:
        """Give the word that marks a secret as one, for a reader who knows it. What is public has none."""
        return [] if self.is_public else [word]


PUBLIC, GMS = Audience(), Audience.of()
