"""A press does what its card showed, once.

Each message and each form gets a fresh stamp on its controls as it is sent, and the history keeps which stamped control
made an action. A control whose effect depends on more than it names also carries what it was `shown` with.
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
    """A press came too late for its card, which is to be shown as it now is."""


@dataclass(frozen=True)
class Press:
    """One use of a control."""

    control: controls.Control
    custom_id: str
    message: int
    picked: str | None

    def counted(self, use_case: UseCase) -> UseCase:
        """Have a use case refuse a second tap, or a press whose meaning has changed. Its own refusals say more."""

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
        """Refuse to open a form for a control that no longer means what it showed."""
        if not self._holds(table):
            raise RedrawError(_CHANGED)

    def _holds(self, table: Table) -> bool:
        """Tell whether the control still means what it showed. An earlier release's did not say."""
        control = self.control
        if isinstance(control, controls.NextTurn):
            return all(each.turn_in != table.caller.channel for each in table.viewer.in_play())
        if not isinstance(control, controls.Checked) or not control.shown:
            return True
        if key := _shared_card(control):
            return not self._has_moved_on(table, key, control.shown)
        return control.shown == _shown_now(table, control)

    def _has_moved_on(self, table: Table, key: Key, newest: int) -> bool:
        """Tell whether someone whom the press could be for has answered on a shared card since it was drawn."""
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
    """Refuse to cancel what one of a message's buttons has already done."""
    if any(history.was_pressed(table.db, _fingerprint(message, each)) for each in custom_ids):
        raise StaleError("That was confirmed first, so it was not cancelled.")


def _fingerprint(message: int, custom_id: str, picked: str | None = None, who: int = 0) -> int:
    return patches.fingerprint([message, custom_id, picked, who])


def moment(table: Table) -> int:
    """Give what End scene and Downtime are `shown` with."""
    return controls.of_scene(table.scene_id, (each.downtime for each in table.index.values()))


def _shared_card(control: controls.Control) -> Key | None:
    """Name the card of a control that acts for the presser's own character."""
    if isinstance(control, controls.ChasePress) and control.choice in tuple(Approach):
        return Key(CardKind.CHASE, control.chase)
    return Key.parse(control.card) if isinstance(control, controls.CardPress) else None


def _shown_now(table: Table, control: controls.Checked) -> int | None:
    """Give what a control would carry as `shown` if it were drawn now."""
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
