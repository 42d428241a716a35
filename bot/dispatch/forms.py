"""The Form class, with which forms are declared.

A declaration is a function that asks a `Form` for each field's value and returns a use case. It runs twice. On opening,
each call adds a field and the use case is discarded. On submission, each call returns the value that was entered.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import discord
from discord.ui import ChannelSelect, Label, Modal, RadioGroup, Select, TextInput

from bot.dispatch.presses import BETWEEN
from bot.engine import limits
from bot.engine.errors import InputError, NotFoundError
from bot.engine.names import fit, quote, units
from bot.engine.terms import Term
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.ui import controls
from bot.ui.cards import MENU_SIZE
from bot.ui.controls import Control
from bot.ui.pickers import Option, choice

T = TypeVar("T", bound=Term)
D = TypeVar("D")
ALL = "all"
_SKIP = "skip"

Field = Label[Modal]
_HOLDS_MESSAGES = ("text", "news", "voice", "stage_voice", "public_thread", "private_thread", "news_thread")


class PickFirst(NamedTuple):
    """A picker to show before the form opens, such as when there are more choices than a form's menu holds."""

    question: str
    options: list[Option]


@dataclass
class Form:
    """A form that is being opened (`values` is None) or has been submitted."""

    table: Table
    values: Mapping[str, str] | None = None
    picked: str | None = None  # The answer to `pick_first`.
    about: int | None = None  # A character id. If set, `who` returns it and adds no field.
    title: str = ""
    fields: list[Field] = field(default_factory=list)
    pick_first: PickFirst | None = None
    control: Control | None = None  # The form's own control, if not the one that opened it.

    @property
    def has_track(self) -> bool:
        return self.table.rules.has_track

    def text(
        self,
        name: str,
        label: str,
        default: str = "",
        *,
        required: bool = False,
        hint: str = "",
        most: int = limits.NOTE,
    ) -> str:
        if self.values is None:
            self.fields.append(_text(name, label, default, required=required, hint=hint, most=most))
        return (self.values or {}).get(name, "")

    def paragraph(self, name: str, label: str, default: str, most: int) -> str:
        if self.values is None:
            self.fields.append(_paragraph(name, label, default, most))
        return (self.values or {}).get(name, "")

    def channel(self, name: str, label: str) -> None:
        """Ask for a channel or thread, with the current one preselected."""
        if self.values is None:
            self.fields.append(_channel(name, label, self.table.caller.channel))

    def radio(self, name: str, label: str, options: Iterable[Option], default: str) -> str:
        """Ask for one option, using radio buttons."""
        if self.values is None:
            self.fields.append(_radio(name, label, options, default))
        return (self.values or {}).get(name, default)

    def menu(
        self, name: str, label: str, options: Iterable[Option], default: str | None = None, *, required: bool = False
    ) -> str | None:
        """Ask for one option from a menu. Add no field if `options` is empty."""
        if self.values is None and (options := list(options)):
            options, default = self._fitted(label, options, default)
            self.fields.append(_menu(name, label, options, default, required=required, several=False))
        return (self.values or {}).get(name)

    def several(self, name: str, label: str, options: Iterable[Option]) -> list[str]:
        """Ask for any number of options from a multi-select menu."""
        if self.values is None and (options := list(options)):
            self.fields.append(_menu(name, label, *self._fitted(label, options, None), required=False, several=True))
        return self._split(name)

    def who(self, choices: Callable[[Table], list[Option]], label: str = "Who", *, several: bool = True) -> list[str]:
        """Add the required menu of whom or what the form acts on, and return the picked values."""
        if self.about is not None:
            return [str(self.about)]
        if self.values is None:
            options = [option for option in choices(self.table) if self.picked in (None, option[0])]
            if not options:
                raise NotFoundError("There is nothing here to use that on yet.")
            if len(options) > MENU_SIZE:
                self.pick_first = PickFirst(f"{self.title}: {label.lower()}?", options)
            only = options[0][0] if len(options) == 1 else None
            self.fields.append(_menu("who", label, options[:MENU_SIZE], only, required=True, several=several))
        return self._split("who")

    def whom(
        self, choices: Callable[[Table], list[Option]], label: str = "Who", *, several: bool = True
    ) -> tuple[str | int, ...]:
        """Like `who`, but convert character ids to ints. Group names stay strings."""
        return named(self.who(choices, label, several=several))

    def term(self, name: str, label: str, kind: type[T], default: D) -> T | D:
        """Ask for a member of the enum `kind`. Return `default` if nothing is picked."""
        chosen = self.menu(name, label, terms(kind), None if default is None else str(default))
        return next((each for each in kind if each == chosen), default)

    def number(self, name: str, label: str, least: int, most: int, default: D) -> int | D:
        """Ask for a number from `least` to `most` inclusive. Return `default` if nothing is picked."""
        chosen = parse_int(
            self.menu(name, label, numbers(least, most), None if default is None else str(default)), name
        )
        return default if chosen is None else chosen

    def _fitted(self, label: str, options: list[Option], default: str | None) -> tuple[list[Option], str | None]:
        """Return (options, default), cut to `MENU_SIZE`. If there are too many, a picker chooses the default first."""
        if len(options) <= MENU_SIZE:
            return options, default
        if self.picked is None:
            self.pick_first = PickFirst(f"{self.title}. {label}?", [(_SKIP, "Skip this"), *options])
        default = self.picked if any(value == self.picked for value, _ in options) else default
        return sorted(options, key=lambda option: option[0] != default)[:MENU_SIZE], default

    def _split(self, name: str) -> list[str]:
        return self.values[name].split(BETWEEN) if self.values and name in self.values else []


Declaration = Callable[[Form], UseCase]


def named(picked: Iterable[str]) -> tuple[str | int, ...]:
    """Convert the character ids among menu values to ints. Group names stay strings."""
    return tuple(int(each) if each.isdigit() else each for each in picked)


def terms(words: Iterable[Term]) -> list[Option]:
    return [(word.value, word.label) for word in words]


def numbers(least: int, most: int) -> list[Option]:
    """Return menu options for `least` to `most` inclusive."""
    return [(str(n), str(n)) for n in range(least, most + 1)]


def parse_int(typed: str | None, name: str) -> int | None:
    """Parse a field as an int, or raise InputError. Return None if it is empty or `ALL`."""
    try:
        return None if not typed or typed == ALL else int(typed)
    except ValueError:
        raise InputError(f"{name.capitalize()} must be a whole number, not {quote(typed or '')}.") from None


def modal(title: str, control: controls.Control, fields: list[Field]) -> Modal:
    made = Modal(title=fit(title, 45), custom_id=controls.stamped(control.custom_id), timeout=None)
    for each in fields:
        made.add_item(each)
    made.stop()  # Our router handles the submit. discord.py would keep the form in memory and lose it at a restart.
    return made


def _text(name: str, label: str, default: str, *, required: bool, hint: str, most: int) -> Field:
    most = max(most, units(default))
    component = TextInput[Modal](custom_id=name, default=default or None, required=required, max_length=most)
    return Label(text=fit(label, 45), description=hint or None, component=component)


def _paragraph(name: str, label: str, default: str, most: int) -> Field:
    style = discord.TextStyle.paragraph
    component = TextInput[Modal](custom_id=name, style=style, default=default or None, required=False, max_length=most)
    return Label(text=fit(label, 45), component=component)


def _channel(name: str, label: str, default: int) -> Field:
    """Make a picker for any channel or thread that can hold messages."""
    component = ChannelSelect[Modal](
        custom_id=name,
        channel_types=[getattr(discord.ChannelType, kind) for kind in _HOLDS_MESSAGES],
        default_values=[discord.Object(default)],
        required=True,
    )
    return Label(text=fit(label, 45), component=component)


def _radio(name: str, label: str, options: Iterable[Option], default: str) -> Field:
    choices = [discord.RadioGroupOption(label=shown, value=value, default=value == default) for value, shown in options]
    return Label(text=fit(label, 45), component=RadioGroup[Modal](custom_id=name, options=choices, required=False))


def _menu(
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
