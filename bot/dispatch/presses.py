"""Reads a button press or menu pick from an interaction, and stops a double click from acting twice.

The history records the stamped control behind each action, so a second press with the same stamp is a repeat.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import discord

from bot.play.errors import OLDER_VERSION, StaleError
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.store import history
from bot.ui import controls
from bot.ui.cards import Buttons, Card, Item

BETWEEN = ","
"""Separates the values of a form's multi-select menu."""


def custom_id(interaction: discord.Interaction) -> str:
    """Return the pressed control's `custom_id`. For a menu option that encodes a button, return that button's id."""
    return _picked_button(interaction) or str(_data(interaction).get("custom_id", ""))


def is_form(interaction: discord.Interaction) -> bool:
    return interaction.type is discord.InteractionType.modal_submit


def is_retry(interaction: discord.Interaction) -> bool:
    return custom_id(interaction).endswith(controls.RETRY)


def is_private(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


def is_pick(interaction: discord.Interaction) -> bool:
    """Return True for a menu pick. Discord keeps showing the pick until the message is edited."""
    return bool(_data(interaction).get("values"))


def picked(interaction: discord.Interaction) -> int | None:
    """Return the id that was picked from a menu, or None for a button."""
    value = picked_value(interaction)
    return None if value is None else int(value)


def picked_value(interaction: discord.Interaction) -> str | None:
    return None if _picked_button(interaction) else next(iter(_data(interaction).get("values") or ()), None)


def _picked_button(interaction: discord.Interaction) -> str | None:
    data = _data(interaction)
    return controls.as_button(data["custom_id"], data["values"][0]) if data.get("values") else None


def shows(interaction: discord.Interaction, card: Card) -> bool:
    """Return True if the pressed message already has the card's text and controls, so it needs no edit."""
    message = interaction.message
    if message is None:
        return False
    words = [(embed.title, embed.description) for embed in message.embeds]
    return (
        message.content.endswith((card.text if card.to and card.to.players else card.content) or "")
        and words == ([(card.embed.title, card.embed.description)] if card.embed else [])
        and _ids(_items(interaction)) == _ids(card.items)
    )


def filled_in(interaction: discord.Interaction, *, only_text: bool = False) -> dict[str, str]:
    """Return a form's non-blank values by field name."""
    values = {}
    for row in _data(interaction).get("components", ()):
        for field in filter(None, [row.get("component"), *row.get("components", ())]):
            if field["type"] == discord.ComponentType.text_input.value or not only_text:
                values[field["custom_id"]] = field.get("value") or BETWEEN.join(field.get("values") or ())
    return {name: value for name, value in values.items() if value.strip()}


def is_beside(interaction: discord.Interaction, kind: type[controls.Control]) -> bool:
    """Return True if the pressed message has a control of type `kind`."""
    return any(each.startswith(f"{kind.__struct_config__.tag}:") for each in custom_ids(interaction))


def custom_ids(interaction: discord.Interaction) -> list[str]:
    return [item.custom_id or "" for item in _items(interaction)]


def edit_after_press(interaction: discord.Interaction, control: controls.Control) -> Buttons | None:
    """Return an edit that removes the pressed control if it is single-use, or else gives every control a new stamp."""
    if is_form(interaction) or control.once_for_each_card:  # The latter is a "Roll again" button.
        return None
    return without_used_controls(interaction) if control.is_used_up else renewed(interaction)


def renewed(interaction: discord.Interaction) -> Buttons:
    """Return an edit that keeps the same controls, but gives them new stamps and clears any menu pick."""
    return Buttons(list(_items(interaction)))


def without_used_controls(interaction: discord.Interaction) -> Buttons | None:
    """Return an edit that removes the pressed control and any others that the press makes obsolete."""
    if interaction.message is None:
        return None
    items = [item for item in _items(interaction) if not _goes_with(item.custom_id or "", interaction)]
    for menu in (item for item in items if isinstance(item, discord.ui.Select)):
        buttons = ((each, controls.as_button(menu.custom_id, each.value)) for each in menu.options)
        menu.options = [each for each, button in buttons if not (button and _goes_with(button, interaction))]
    return Buttons([item for item in items if not isinstance(item, discord.ui.Select) or item.options])


def _goes_with(other: str, interaction: discord.Interaction) -> bool:
    try:
        return controls.parse(custom_id(interaction)).uses_up(controls.parse(other))
    except StaleError:
        return other == custom_id(interaction)


def _ids(items: Iterable[Item]) -> set[str]:
    return {controls.unstamped(item.custom_id or "") for item in items}


def _items(interaction: discord.Interaction) -> Iterator[Item]:
    message = interaction.message
    for item in discord.ui.View.from_message(message, timeout=None).children if message else ():
        if isinstance(item, discord.ui.Button | discord.ui.Select):
            yield item


def _data(interaction: discord.Interaction) -> Mapping[str, Any]:
    return interaction.data or {}


class RedrawError(StaleError):
    """A press was repeated or out of date, so its card should be redrawn."""


@dataclass(frozen=True)
class Press:
    control: controls.Control
    custom_id: str
    message: int
    picked: str | None
    holds: Callable[[Table], bool]  # Whether the control still means what it showed.

    @property
    def key(self) -> Hashable:
        return self.message, self.custom_id, self.picked

    def counted(self, use_case: UseCase) -> UseCase:
        """Wrap a use case so that it raises if this press is a repeat or is out of date."""

        def once(table: Table) -> None:
            who = table.caller.user if self.control.for_each_presser else 0
            table.log.pressed(press := _fingerprint(self.message, self.custom_id, self.picked, who))
            is_repeat, holds = history.was_pressed(table.db, press), self.holds(table)
            use_case(table)  # Run it before raising, because its own errors are clearer.
            if is_repeat:
                raise RedrawError(self.control.if_repeated)
            if not holds:
                raise self._changed()

        return once

    def require_meaning(self, table: Table) -> None:
        """Raise RedrawError if the control is out of date. Called before a form opens."""
        if not self.holds(table):
            raise self._changed()

    def _changed(self) -> RedrawError:
        return RedrawError(self.control.if_changed if getattr(self.control, "shown", True) else OLDER_VERSION)


def require_unconfirmed(table: Table, message: int, custom_ids: Iterable[str]) -> None:
    """Raise StaleError if it is too late to cancel, because a button in `custom_ids` has already run its action."""
    if any(history.was_pressed(table.db, _fingerprint(message, each)) for each in custom_ids):
        raise StaleError("That was confirmed first, so it was not cancelled.")


def _fingerprint(message: int, custom_id: str, picked: str | None = None, who: int = 0) -> int:
    return history.fingerprint([message, custom_id, picked, who])
