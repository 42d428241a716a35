"""Exceptions that use cases raise, and the extra data that some of them carry."""

from dataclasses import dataclass

from bot.engine.errors import NotFoundError, RefusedError, RuleError

OLDER_VERSION = "That is from an older version of the bot, so nothing changed. /pending has whatever is waiting."
NO_LONGER_NEEDED = "That is no longer needed, so nothing changed."


class AlreadyAppliedError(Exception):
    """Discord delivered the same interaction twice. Only the first delivery gets a reply."""


class NoCharacterError(NotFoundError):
    """The caller has no character in play, so the refusal offers the "Join" button."""


class StaleError(RefusedError):
    """A control was used after the thing it acts on had changed or gone."""

    def __init__(self, message: str = NO_LONGER_NEEDED) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class OtherUndo:
    """An undo to offer as a button. It undoes `action`, and the later actions that block it, up to `through`."""

    campaign: int
    action: int
    through: int
    label: str


class UndoRefusedError(RuleError):
    """An undo cannot be done as asked. `offer` is an alternative, if there is one."""

    def __init__(self, message: str, offer: OtherUndo | None = None) -> None:
        super().__init__(message)
        self.offer = offer


@dataclass(frozen=True)
class OtherScene:
    """A scene in another channel, for an error message. `name` is empty if the caller may not know of the scene."""

    name: str
    channel: int


UNKNOWN = OtherScene("", 0)
"""Placeholder for a private scene that the caller may not know about."""


class ElsewhereError(RefusedError):
    """An action would change another channel's scene. If it is an undo, `offer` may let a GM confirm it anyway."""

    def __init__(self, scene: OtherScene, who: str = "", offer: OtherUndo | None = None) -> None:
        where = f"in {scene.name}" if scene.name else "elsewhere"
        what = f"{who} is not here, but {where}" if who else f"that belongs to another scene, {scene.name or where}"
        super().__init__(f"Nothing changed: {what}.")
        self.scene, self.offer = scene, offer
