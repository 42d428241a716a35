"""Rejects repeated presses, and presses on a control that is out of date.

Controls get a new stamp each time they are sent, and the history records which stamped control made each action.
A control whose effect depends on other state also carries `shown`, which identifies that state when it was drawn.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.store import history, patches
from bot.ui import controls


class RedrawError(StaleError):
    """A press was repeated or out of date, so its card should be redrawn."""


@dataclass(frozen=True)
class Press:
    """One use of a control."""

    control: controls.Control
    custom_id: str
    message: int
    picked: str | None
    holds: Callable[[Table], bool] = field(compare=False)  # Whether the control still means what it showed.

    def counted(self, use_case: UseCase) -> UseCase:
        """Wrap a use case to reject a repeated or stale press. It runs first, since its own errors are clearer."""

        def once(table: Table) -> None:
            who = table.caller.user if self.control.for_each_presser else 0
            table.log.pressed(press := _fingerprint(self.message, self.custom_id, self.picked, who))
            is_repeat, holds = history.was_pressed(table.db, press), self.holds(table)
            use_case(table)
            if is_repeat:
                raise RedrawError(self.control.if_repeated)
            if not holds:
                raise RedrawError(_CHANGED)

        return once

    def require_meaning(self, table: Table) -> None:
        """Raise RedrawError if the control is out of date. Called before a form opens."""
        if not self.holds(table):
            raise RedrawError(_CHANGED)


_CHANGED = "That has changed since it was shown, so nothing was done. Look again before you press."


def require_unconfirmed(table: Table, message: int, custom_ids: Iterable[str]) -> None:
    """Raise StaleError if one of the message's buttons has already made an action, so it is too late to cancel."""
    if any(history.was_pressed(table.db, _fingerprint(message, each)) for each in custom_ids):
        raise StaleError("That was confirmed first, so it was not cancelled.")


def _fingerprint(message: int, custom_id: str, picked: str | None = None, who: int = 0) -> int:
    return patches.fingerprint([message, custom_id, picked, who])


def moment(table: Table) -> int:
    """Return a checksum of the open scene and Downtime, used to reject a stale End scene or Downtime press."""
    return controls.of_scene(table.scene_id, (each.downtime for each in table.index.values()))
