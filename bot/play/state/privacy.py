"""Tracks which scenes are private, and which players have been in them."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.play.state.records import OPEN, Scene, Witness
from bot.play.state.subjects import Subjects


@dataclass(frozen=True)
class Privacy:
    """A campaign's private scenes, including this action's changes. `undone` has those whose start was undone."""

    scenes: Subjects[Scene]
    witnesses: Subjects[Witness]
    undone: tuple[int, ...]

    def all(self) -> set[int]:
        """Return the ids of all private scenes."""
        return {id_ for id_, scene in self.scenes.tagged(OPEN).items() if scene.private} | set(self.undone)

    def is_private(self, id_: int) -> bool:
        was, now = self._scene(id_)
        return scene.private if (scene := now or was) else id_ in self.undone

    def is_open(self, id_: int) -> bool:
        _, now = self._scene(id_)
        return bool(now and now.is_open)

    def is_played_in(self, id_: int, channel: int) -> bool:
        """Return True if the scene is open in the channel, or was when this action began."""
        return any(scene and scene.is_open and scene.channel == channel for scene in self._scene(id_))

    def has_had(self, id_: int, player: int) -> bool:
        """Return True if the player has ever been in the scene's cast."""
        return Witness(id_, player) in self.witnesses.tagged(str(player)).values()

    def outsiders(self, scene: Scene | None, players: Iterable[int]) -> frozenset[int]:
        """Return the players who have never been in this scene, if it is private. A ping would pull them into it."""
        return frozenset(each for each in players if scene and scene.private and not self.has_had(scene.id, each))

    def read_for(self, player: int) -> None:
        """Preload one player's data, so that later privacy checks for them need no database."""
        if self.all() or self.scenes.changes():
            self.witnesses.read_tagged(str(player))

    def _scene(self, id_: int) -> tuple[Scene | None, Scene | None]:
        self.scenes.read_tagged(OPEN)
        return self.scenes.peek(id_)
