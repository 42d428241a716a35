"""Refusals that carry more than a sentence."""

from dataclasses import dataclass

from bot.engine.errors import RefusedError, RuleError

NO_LONGER_NEEDED = "That is no longer needed, so nothing changed."


class AlreadyAppliedError(Exception):
    """Discord delivered an interaction again. The first delivery does the answering."""


class StaleError(RefusedError):
    """A button has outlived what it was for."""

    def __init__(self, message: str = NO_LONGER_NEEDED) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class OtherUndo:
    """An undo that the caller may have instead: of `action`, and of the later ones in its way, `through` the last."""

    campaign: int
    action: int
    through: int
    label: str


class UndoRefusedError(RuleError):
    """An undo cannot be done as it was asked."""

    def __init__(self, message: str, offer: OtherUndo | None = None) -> None:
        super().__init__(message)
        self.offer = offer


@dataclass(frozen=True)
class OtherScene:
    """A scene in another channel, as the caller is told of it."""

    name: str
    channel: int


UNKNOWN = OtherScene("", 0)
"""Any private scene that the caller does not know of."""


class ElsewhereError(RefusedError):
    """An action would reach into another scene, where `who` is. A GM may have the undo on `offer` all the same."""

    def __init__(self, scene: OtherScene, who: str = "", offer: OtherUndo | None = None) -> None:
        where = f"in {scene.name}" if scene.name else "elsewhere"
        what = f"{who} is not here, but {where}" if who else f"that belongs to another scene, {scene.name or where}"
        super().__init__(f"Nothing changed: {what}.")
        self.scene, self.offer = scene, offer
