"""Draws a form and its fields."""

from collections.abc import Iterable

import discord
from discord.ui import Label, Modal, Select, TextInput

from bot.engine import limits
from bot.engine.names import fit, units
from bot.ui import controls
from bot.ui.pickers import Option

Field = Label[Modal]


def form(title: str, control: controls.Control, fields: list[Field]) -> Modal:
    """Make a form."""
    made = Modal(title=fit(title, 45), custom_id=controls.stamped(control.custom_id), timeout=None)
    for field in fields:
        made.add_item(field)
    made.stop()  # discord.py would keep it in memory, and lose it at a restart. Our own router takes it.
    return made


def text(name: str, label: str, default: str, *, required: bool) -> Field:
    """Make a field to type in."""
    most = max(limits.NOTE, units(default))
    component = TextInput[Modal](custom_id=name, default=default or None, required=required, max_length=most)
    return Label(text=fit(label, 45), component=component)


def menu(
    name: str, label: str, options: Iterable[Option], default: str | None, *, required: bool, several: bool
) -> Field:
    """Make a field to pick from."""
    choices = [
        discord.SelectOption(label=fit(shown, 100), value=value, default=value == default) for value, shown in options
    ]
    component = Select[Modal](
        custom_id=name,
        options=choices,
        required=required,
        min_values=int(required),
        max_values=len(choices) if several else 1,
    )
    return Label(text=fit(label, 45), component=component)
