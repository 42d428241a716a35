"""Which scenes are private, and who has been in them."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.play.state.records import OPEN, Scene, Witness
from bot.play.state.subjects import Subjects


@dataclass(frozen=True)
class Privacy:
    """A campaign's private scenes, with this action's changes so far."""

    scenes: Subjects[Scene]
    witnesses: Subjects[Witness]
    undone: tuple[int, ...]

    def all(self) -> set[int]:
        """Give every private scene's id."""
        return {id_ for id_, scene in self.scenes.tagged(OPEN).items() if scene.private} | set(self.undone)

    def is_private(self, id_: int) -> bool:
        """Tell whether a scene is private."""
        was, now = self._scene(id_)
        return scene.private if (scene := now or was) else id_ in self.undone

    def is_open(self, id_: int) -> bool:
        """Tell whether a scene is going on."""
        _, now = self._scene(id_)
        return bool(now and now.is_open)

    def is_played_in(self, id_: int, channel: int) -> bool:
        """Tell whether a scene is open in a channel, or was when this action began."""
        return any(scene and scene.is_open and scene.channel == channel for scene in self._scene(id_))

    def has_had(self, id_: int, player: int) -> bool:
        """Tell whether a player has been in a scene's cast."""
        return Witness(id_, player) in self.witnesses.tagged(str(player)).values()

    def outsiders(self, scene: Scene | None, players: Iterable[int]) -> frozenset[int]:
        """Find those of some players whom a ping would bring into a private scene."""
        return frozenset(each for each in players if scene and scene.private and not self.has_had(scene.id, each))

    def read_for(self, player: int) -> None:
        """Read all that these questions need about one player, so that they can be asked with no database."""
        if self.all() or self.scenes.changes():
            self.witnesses.read_tagged(str(player))

    def _scene(self, id_: int) -> tuple[Scene | None, Scene | None]:
        self.scenes.read_tagged(OPEN)
        return self.scenes.peek(id_)
