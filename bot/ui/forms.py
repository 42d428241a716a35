"""Builds forms (Discord modals) and their fields."""

from collections.abc import Iterable

import discord
from discord.ui import ChannelSelect, Label, Modal, RadioGroup, Select, TextInput

from bot.engine.names import fit, units
from bot.ui import controls
from bot.ui.pickers import Option, choice

Field = Label[Modal]
_HOLDS_MESSAGES = ("text", "news", "voice", "stage_voice", "public_thread", "private_thread", "news_thread")


def form(title: str, control: controls.Control, fields: list[Field]) -> Modal:
    made = Modal(title=fit(title, 45), custom_id=controls.stamped(control.custom_id), timeout=None)
    for field in fields:
        made.add_item(field)
    made.stop()  # Our router handles the submit. discord.py would keep the form in memory and lose it at a restart.
    return made


def text(name: str, label: str, default: str, *, required: bool, hint: str, most: int) -> Field:
    most = max(most, units(default))
    component = TextInput[Modal](custom_id=name, default=default or None, required=required, max_length=most)
    return Label(text=fit(label, 45), description=hint or None, component=component)


def paragraph(name: str, label: str, default: str, most: int) -> Field:
    style = discord.TextStyle.paragraph
    component = TextInput[Modal](custom_id=name, style=style, default=default or None, required=False, max_length=most)
    return Label(text=fit(label, 45), component=component)


def channel(name: str, label: str, default: int) -> Field:
    """Make a picker for any channel or thread that can hold messages."""
    component = ChannelSelect[Modal](
        custom_id=name,
        channel_types=[getattr(discord.ChannelType, kind) for kind in _HOLDS_MESSAGES],
        default_values=[discord.Object(default)],
        required=True,
    )
    return Label(text=fit(label, 45), component=component)


def radio(name: str, label: str, options: Iterable[Option], default: str) -> Field:
    choices = [discord.RadioGroupOption(label=shown, value=value, default=value == default) for value, shown in options]
    return Label(text=fit(label, 45), component=RadioGroup[Modal](custom_id=name, options=choices, required=False))


def menu(
    name: str, label: str, options: Iterable[Option], default: str | None, *, required: bool, several: bool
) -> Field:
    choices = [choice(option, is_default=option[0] == default) for option in options]
    component = Select[Modal](
        custom_id=name,
        options=choices,
        required=required,
        min_values=int(required),
        max_values=len(choices) if several else 1,
    )
    return Label(text=fit(label, 45), component=component)
