"""The Form class, for declaring forms, and Draft, which keeps a refused form's input for a retry.

A declaration is a function that asks a `Form` for each field's value and returns a use case. It runs twice. On opening,
each call adds a field and the use case is discarded. On submission, each call returns the value that was entered.

A form's id carries checksums of the saved text that prefilled it, and of any state passed to `acts_on`. A submission
is refused if those have changed since the form opened, or if a picked option is no longer in its menu.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from textwrap import wrap
from typing import NamedTuple, TypeVar

import discord
from discord.ui import ChannelSelect, Label, Modal, RadioGroup, Select, TextInput

from bot.dispatch.presses import BETWEEN
from bot.engine import limits
from bot.engine.errors import InputError, NotFoundError, RefusedError
from bot.engine.names import fit, quote, units
from bot.engine.terms import Term
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import casts
from bot.play.state.table import Table
from bot.store.history import fingerprint
from bot.ui import controls
from bot.ui.cards import MENU_SIZE
from bot.ui.pickers import Option, choice

T = TypeVar("T", bound=Term)
D = TypeVar("D")
ALL = "all"
_SKIP = "skip"
_HOLDS_MESSAGES = ("text", "news", "voice", "stage_voice", "public_thread", "private_thread", "news_thread")
_DIGITS = 3  # Hex digits in each checksum.


class FormChangedError(RefusedError):
    def __init__(self) -> None:
        super().__init__("That changed while the form was open, so nothing was done. Try again shows it as it is now.")


class PickFirst(NamedTuple):
    """A question to ask in a message before the form opens, such as when a menu is too long for a form."""

    question: str
    options: list[Option]


class Draft(NamedTuple):
    """A rejected form's input, kept for "Try again". `values` has every field, and `typed` only the text fields."""

    custom_id: str
    values: Mapping[str, str]
    typed: Mapping[str, str]
    is_stale: bool


@dataclass
class Form:
    """A form that is being opened (`values` is None) or has been submitted."""

    table: Table
    values: Mapping[str, str] | None = None
    picked: str | None = None  # The answer to `pick_first`.
    draft: Draft | None = None  # The values to prefill when Try again reopens the form.
    about: int | None = None  # A character id. If set, `who` returns it and adds no field.
    title: str = ""
    pick_first: PickFirst | None = None
    _fields: list[Label[Modal]] = field(default_factory=list)
    _acts_on: list[object] = field(default_factory=list)
    _acts_on_scene: bool = False
    _maybe: list[tuple[bool, object]] = field(default_factory=list)
    _has_lost_a_pick: bool = False

    @property
    def has_track(self) -> bool:
        return self.table.rules.has_track

    @property
    def entered(self) -> Mapping[str, str] | None:
        """The user's input: just submitted, or restored by "Try again". None when the form first opens."""
        return self.draft.values if self.draft else self.values

    def acts_on(self, *state: object) -> None:
        """Refuse the form if `state` changes before it is submitted. `state` must not depend on the user's input."""
        self._acts_on += state

    def acts_on_if(self, is_chosen: bool, state: object) -> None:
        """Like `acts_on`, but check `state` only if `is_chosen` is True at submission, as when an option was picked.

        Make the same calls in the same order on opening and on submission, because checksums are matched by position.
        """
        self._maybe.append((is_chosen, state))

    def acts_on_scene(self) -> None:
        """Refuse the form if this channel's scene ends or is replaced while the form is open."""
        self._acts_on_scene = True

    def text(
        self,
        name: str,
        label: str,
        now: str = "",
        *,
        suggested: str = "",
        required: bool = False,
        hint: str = "",
        most: int = limits.NOTE,
    ) -> str:
        """Ask for text. The field is prefilled with `now`, the value currently saved, or else with `suggested`."""
        self._acts_on += [(name, now)] if now else []  # Refuse the form if the saved value changes while it is open.
        is_long = most > limits.LINK
        if self.values is not None:
            typed = self.values.get(name, "")
            return typed if is_long else typed.strip()
        shown = now or suggested
        if self.draft and not (self.draft.is_stale and now):
            shown = self.draft.values.get(name, "")
        style = discord.TextStyle.paragraph if is_long else discord.TextStyle.short
        most = max(most, units(shown))
        box = TextInput[Modal](custom_id=name, style=style, default=shown or None, required=required, max_length=most)
        self._add(label, box, hint)
        return ""

    def channel(self, name: str, label: str) -> None:
        """Ask for a channel or thread, with the current one preselected."""
        kinds = [getattr(discord.ChannelType, kind) for kind in _HOLDS_MESSAGES]
        here = [discord.Object(self.table.caller.channel)]
        self._add(label, ChannelSelect[Modal](custom_id=name, channel_types=kinds, default_values=here, required=True))

    def radio(self, name: str, label: str, options: Iterable[Option], default: str) -> str:
        chosen = (self.entered or {}).get(name, default)
        choices = [discord.RadioGroupOption(label=text, value=each, default=each == chosen) for each, text in options]
        self._add(label, RadioGroup[Modal](custom_id=name, options=choices, required=False))
        return chosen

    def menu(
        self, name: str, label: str, options: Iterable[Option], default: str | None = None, *, required: bool = False
    ) -> str | None:
        """Ask for one option from a menu. Add no field if `options` is empty."""
        return next(iter(self._select(name, label, list(options), [default], required=required, several=False)), None)

    def several(self, name: str, label: str, options: Iterable[Option], *defaults: str) -> list[str]:
        return self._select(name, label, list(options), defaults, required=False, several=True)

    def who(self, choices: Callable[[Table], list[Option]], label: str = "Who", *, several: bool = True) -> list[str]:
        """Ask for the form's target, such as a character or condition, in a required menu. Return the picked values."""
        if self.about is not None:
            return [str(self.about)]
        owner = self.picked and self.picked.partition("/")[0]  # Picking a condition lists all of its character's.
        options = [each for each in choices(self.table) if owner in (None, each[0].partition("/")[0])]
        if not options and self.values is None:
            raise NotFoundError(f"There is nothing to pick for “{self.title}” yet.")
        only = options[0][0] if len(options) == 1 else self.picked
        picks = self._select("who", label, options, [only], required=True, several=several)
        if len(options) > MENU_SIZE and self.entered is None:
            self.pick_first = PickFirst(f"{self.title}: {label.lower()}?", options)
        return picks

    def whom(
        self, choices: Callable[[Table], list[Option]], label: str = "Who", *, several: bool = True
    ) -> tuple[str | int, ...]:
        """Ask for characters, and return their ids. A picked group, such as the party, is returned as its name."""
        picks = named(self.who(choices, label, several=several))
        self._acts_on_scene |= any(isinstance(each, str) for each in picks)  # A group depends on the scene.
        return picks

    def term(self, name: str, label: str, kind: type[T], default: D) -> T | D:
        """Ask for a member of the enum `kind`. Return `default` if nothing is picked."""
        chosen = self.menu(name, label, terms(kind), None if default is None else str(default))
        return next((each for each in kind if each == chosen), default)

    def number(self, name: str, label: str, least: int, most: int, default: D) -> int | D:
        chosen = self.menu(name, label, numbers(least, most), None if default is None else str(default))
        return default if chosen is None else int(chosen)

    def modal(self, control: controls.Control, checksums: str, *, is_retry: bool = False) -> Modal:
        # "Try again" keeps the first form's checksums, unless that form was refused for being out of date.
        shown = controls.shown_in(self.draft.custom_id) if self.draft and not self.draft.is_stale else checksums
        custom_id = controls.stamped(control.custom_id, shown + controls.RETRY * is_retry)
        made = Modal(title=fit(self.title, 45), custom_id=custom_id, timeout=None)
        for each in self._fields:
            made.add_item(each)
        made.stop()  # The Router handles the submit. discord.py would lose the form at a restart.
        return made

    def submit(self, use_case: UseCase, custom_id: str) -> None:
        """Run the form's use case, or raise FormChangedError if the state that it acts on has changed."""
        then, now = (wrap(each, _DIGITS) for each in (controls.shown_in(custom_id), self.checksums()))
        counts = [True, True, self._acts_on_scene, *(is_chosen for is_chosen, _ in self._maybe)]
        if list(compress(then, counts)) != list(compress(now, counts)):
            raise FormChangedError
        try:
            use_case(self.table)  # Run it even if a pick has gone, since its own error is usually clearer.
        except StaleError:
            if not self._has_lost_a_pick:
                raise
        if self._has_lost_a_pick:
            raise FormChangedError

    def checksums(self) -> str:
        """Return the hashes that `submit` compares to detect a change, joined into one string for the form's id."""
        # `submit` relies on this order, and on the first hash being twice as long as the others.
        states = (self._acts_on, casts.scene_state(self.table), *(state for _, state in self._maybe))
        first, *rest = (f"{fingerprint(each):014x}" for each in states)
        return first[: 2 * _DIGITS] + "".join(each[:_DIGITS] for each in rest)

    def _add(self, label: str, component: discord.ui.Item[Modal], hint: str = "") -> None:
        self._fields.append(Label(text=fit(label, 45), description=hint or None, component=component))

    def _select(
        self,
        name: str,
        label: str,
        options: list[Option],
        defaults: Sequence[str | None],
        *,
        required: bool,
        several: bool,
    ) -> list[str]:
        picks = self.entered[name].split(BETWEEN) if self.entered and name in self.entered else []
        if self.values is not None:
            offered = dict(options)
            self._has_lost_a_pick |= any(each not in offered and not casts.is_group(each) for each in picks)
            return picks
        chosen = picks if self.draft else [self.picked] if options[MENU_SIZE:] and self.picked else defaults
        if options[MENU_SIZE:]:
            if self.picked is None and not self.draft:
                self.pick_first = PickFirst(f"{self.title}. {label}?", [(_SKIP, "Skip this"), *options])
            options = sorted(options, key=lambda option: option[0] not in chosen)[:MENU_SIZE]
        if choices := [choice(option, is_default=option[0] in chosen) for option in options]:
            least, most = int(required), len(choices) if several else 1
            menu = Select[Modal](custom_id=name, options=choices, required=required, min_values=least, max_values=most)
            self._add(label, menu)
        return []


Declaration = Callable[[Form], UseCase]


def named(picked: Iterable[str]) -> tuple[str | int, ...]:
    """Convert the character ids among menu values to ints. Group names stay strings."""
    return tuple(int(each) if each.isdigit() else each for each in picked)


def terms(words: Iterable[Term]) -> list[Option]:
    return [(word.value, word.label) for word in words]


def numbers(least: int, most: int) -> list[Option]:
    return [(str(n), str(n)) for n in range(least, most + 1)]


def parse_int(typed: str | None, name: str) -> int | None:
    try:
        return None if not typed or typed == ALL else int(typed)
    except ValueError:
        raise InputError(f"{name.capitalize()} must be a whole number, not {quote(typed or '')}.") from None
