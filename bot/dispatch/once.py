"""Rejects repeated presses, and presses on a control that is out of date.

Controls get a new stamp each time they are sent, and the history records which stamped control made each action.
A control whose effect depends on other state also carries `shown`, which identifies that state when it was drawn.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.engine.terms import Approach
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.state.kinds import CARD_LINE, CHASE, HARM_OFFER
from bot.play.state.records import CardKind, Key, key_of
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

    def counted(self, use_case: UseCase) -> UseCase:
        """Wrap a use case to reject a repeated or stale press. It runs first, since its own errors are clearer."""

        def once(table: Table) -> None:
            who = table.caller.user if self.control.for_each_presser else 0
            press = table.log.press = _fingerprint(self.message, self.custom_id, self.picked, who)
            is_repeat, holds = history.was_pressed(table.db, press), self._holds(table)
            use_case(table)
            if is_repeat:
                raise RedrawError(self.control.if_repeated)
            if not holds:
                raise RedrawError(_CHANGED)

        return once

    def require_meaning(self, table: Table) -> None:
        """Raise RedrawError if the control is out of date. Called before a form opens."""
        if not self._holds(table):
            raise RedrawError(_CHANGED)

    def _holds(self, table: Table) -> bool:
        """Return True if the control is still up to date. One from an older release has no `shown`, and passes."""
        control = self.control
        if isinstance(control, controls.NextTurn):
            return all(each.turn_in != table.caller.channel for each in table.viewer.in_play())
        if not isinstance(control, controls.Checked) or not control.shown:
            return True
        if key := _shared_card(control):
            return not self._has_moved_on(table, key, control.shown)
        return control.shown == _shown_now(table, control)

    def _has_moved_on(self, table: Table, key: Key, newest: int) -> bool:
        """Return True if a character that the press could act for has answered on the card since action `newest`."""
        lines = table.subjects(CARD_LINE).tagged(str(key)).values()
        answered = table.characters.many(
            {line.character for line in lines if line.action > newest} & table.index.keys()
        )
        chase = table.subjects(CHASE).get(key.id) if key.kind is CardKind.CHASE else None
        return any(
            (str(each.id) == self.picked if self.picked else table.owns(each) or (table.is_gm and not each.player))
            and bool(each.id not in chase.rolled if chase else each.actions or table.prompts_on(key, each))
            for each in answered
        )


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


def _shared_card(control: controls.Control) -> Key | None:
    """Return the card's key if the control is on a card that several characters answer, or else None."""
    if isinstance(control, controls.ChasePress) and control.choice in tuple(Approach):
        return Key(CardKind.CHASE, control.chase)
    return Key.parse(control.card) if isinstance(control, controls.CardPress) else None


def _shown_now(table: Table, control: controls.Checked) -> int | None:
    """Return the `shown` value that the control would have if it were drawn now."""
    match control:
        case controls.ApplyHarm() | controls.ChangeHarm() | controls.DismissHarm():
            offer = table.subjects(HARM_OFFER).get(control.offer)
            return controls.of_offer(offer) if offer else None
        case controls.ChasePress():
            chase = table.subjects(CHASE).get(control.chase)
            return controls.of_chase(chase) if chase else None
        case controls.Hold():
            held = character.restraint if (character := table.characters.get(control.character)) else None
            return controls.of_hold(held) if held else None
        case controls.Attend():
            held = (
                character.condition(control.condition)
                if (character := table.characters.get(control.character))
                else None
            )
            return key_of(held.name) if held else None
        case controls.Screen():
            return moment(table)
        case controls.CardPress():
            return None
