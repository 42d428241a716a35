"""The form behind each button of the GM's screen. A Freeze's GM Action borrows three of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from bot.engine import limits, names
from bot.engine.errors import NotFoundError
from bot.engine.terms import Action, Approach, Box, Harm
from bot.play import casts, characters, clocks, held, roster, suggestions, views
from bot.play.table import Table
from bot.text.wording import DOT
from bot.ui import forms, pickers
from bot.ui.cards import MENU_SIZE
from bot.ui.forms import ALL, Field
from bot.ui.pickers import Option

REMOVE, WORSEN, EASE = "remove", "worsen", "ease"
RESISTIBLE, TIGHTER, DOWN, YES = "resistible", "tighter", "down", "yes"
_LONGEST_OFFERED = 6
_NEW_CLOCK = "new"


@dataclass(frozen=True)
class PickFirst:
    """More choices than a form's menu holds, of which one is to be picked before the form opens."""

    question: str
    options: list[Option]


@dataclass(frozen=True)
class Task:
    """A button that opens a form: a menu of `who`, if it is done to someone, and then its own fields."""

    label: str
    who: Callable[[Table], list[Option]] | None
    fields: Callable[[Table], list[Field]]
    several: bool = True
    asks: str = "Who"

    def opening(self, table: Table, picked: str | None) -> PickFirst | list[Field]:
        """Give the form's fields, for any choice that was `picked` before it."""
        if self.who is None:
            return self.fields(table)
        who = [option for option in self.who(table) if picked in (None, option[0])]
        if not who:
            raise NotFoundError("There is nothing here to use that on yet.")
        if len(who) > MENU_SIZE:
            return PickFirst(f"{self.label}: {self.asks.lower()}?", who)
        menu = forms.menu("who", self.asks, who, who[0][0] if len(who) == 1 else None, several=self.several)
        return [menu, *self.fields(table)]


class _ClockTask(Task):
    """Ticks a clock, or starts one with its own fields."""

    def opening(self, table: Table, picked: str | None) -> PickFirst | list[Field]:
        known = [option for option in _clocks(table) if picked in (None, option[0])]
        if len(known) > MENU_SIZE:
            return PickFirst("Clock: which?", [(_NEW_CLOCK, "Start a new clock"), *known])
        if not known and picked not in (None, _NEW_CLOCK):
            raise NotFoundError("That clock is gone, so nothing changed.")
        if not known:
            return [forms.text("name", "Start a clock, called", required=True), *self.fields(table)]
        amounts = [(str(n), f"{n:+}") for n in range(-3, _LONGEST_OFFERED + 1) if n]
        ticking = [
            forms.menu("clock", "Tick a clock", known, picked, required=bool(picked)),
            _optional("amount", "By", amounts, "1"),
        ]
        return ticking if picked else [*ticking, forms.text("name", "Or start one, called"), *self.fields(table)]


def _everyone(table: Table) -> list[Option]:
    return [pickers.option_for(each) for each in roster.in_play(table)]


def _groups(table: Table, scope: suggestions.Scope) -> list[Option]:
    found = suggestions.groups(table, roster.in_play(table), scope)
    return [(each.value, "The party" if each.value == names.PARTY else each.value) for each in found]


def _with_groups(table: Table) -> list[Option]:
    has_party = sum(bool(each.player) for each in roster.in_play(table)) > 1
    groups = _groups(table, suggestions.Scope.GM_ONLY)
    return [*(each for each in groups if has_party or each[0] != names.PARTY), *_everyone(table)]


def _standing(table: Table) -> list[Option]:
    return [pickers.option_for(each) for each in roster.in_play(table) if not each.down]


def _hidden(table: Table) -> list[Option]:
    hidden = [pickers.option_for(each) for each in roster.in_play(table) if each.hidden]
    return [*_groups(table, suggestions.Scope.HIDDEN), *hidden]


def _players(table: Table) -> list[Option]:
    return [(str(each.id), f"{each.name} is {'back' if each.away else 'away'}") for each in roster.party(table)]


def _holdings(table: Table) -> list[Option]:
    """List pairs such as `Mira: Winded`, since one menu cannot depend on another."""
    return [
        (f"{character.id}/{condition.id}/{held.key_of(condition.name)}", f"{names.fit(character.name, 40)}: {label}")
        for character in views.screen(table)
        for label, condition in held.labels(character).items()
    ]


def _optional(name: str, label: str, options: Iterable[Option], default: str | None = None) -> Field:
    return forms.menu(name, label, options, default, required=False)


def _secrecy() -> Field:
    return _optional("hidden", "Hidden from the players?", [("no", "No"), (YES, "Yes")], "no")


def _harm(_table: Table) -> list[Field]:
    resisting = [("no", "It just lands"), *((f"{RESISTIBLE} {n}", f"Resistible, at +{n}t") for n in range(5))]
    return _blow(_optional("resist", "Can they resist it?", resisting, "no"))


def _blow(*more: Field) -> list[Field]:
    return [
        _optional("type", "Type", forms.terms(Harm), Harm.PHYSICAL),
        _optional("amount", "Amount", forms.numbers(1, limits.HARM), "1"),
        *more,
        forms.text("note", "What caused it"),
    ]


def of_a_freeze(table: Table, task: str, picked: str | None) -> PickFirst | list[Field]:
    """Give the fields of a GM Action, which need not ask whom it is for. Nobody who is frozen can resist."""
    return _blow() if task == "harm" else replace(TASKS[task], who=None).opening(table, picked)


def _heal(_table: Table) -> list[Field]:
    return [
        forms.menu("box", "Clear", [*forms.terms(Box), (ALL, "All")]),
        _optional("amount", "How much Fatigue or Fog", [(ALL, "All of it"), *forms.numbers(1, 3)], ALL),
    ]


def _condition(table: Table) -> list[Field]:
    entries = [entry for entry in table.rules.conditions if names.units(entry.name) <= 100]  # A menu's limit.
    known = [(entry.name, f"{entry.name}{DOT}{entry.tier.label}") for entry in entries[:MENU_SIZE]]
    return [
        *([_optional("name", "Condition", known)] if known else []),
        forms.text("other", "Or type another, or make one up"),
        forms.menu("penalty", "-1d on", forms.terms(Approach), required=False, several=True),
        forms.text("note", "Note"),
    ]


def _change(_table: Table) -> list[Field]:
    return [forms.menu("do", "What happens", [(REMOVE, "Remove"), (WORSEN, "Worsen"), (EASE, "Ease")], REMOVE)]


def _restrain(table: Table) -> list[Field]:
    holds = [(str(level), hold.name) for level, hold in enumerate(table.rules.holds, 1)]
    levels = [(TIGHTER, "One level tighter"), *holds, ("0", "Free")]
    return [_optional("level", "Level", levels, TIGHTER), forms.text("note", "What holds them")]


def _call(_table: Table) -> list[Field]:
    return [
        _optional("approach", "Approach, or leave it to them", forms.terms(Approach)),
        _optional("action", "Action type", forms.terms(Action), Action.BASIC),
        _optional("threat", "Added threat", forms.numbers(0, 10), "0"),
        forms.text("note", "What it is for"),
    ]


def _foes(_table: Table) -> list[Field]:
    return [
        forms.text("name", "Name", required=True),
        _optional("count", "How many", forms.numbers(1, characters.MOST_AT_ONCE), "1"),
        _optional("boxes", "Boxes each", [(ALL, "The whole Harm track"), *forms.numbers(1, limits.BOXES)], "2"),
        _secrecy(),
    ]


def _scene(table: Table) -> list[Field]:
    seen = [pickers.option_for(each) for each in roster.in_play(table) if not each.hidden][:MENU_SIZE]
    cast = [forms.menu("who", "Cast, if not the players in no scene", seen, required=False, several=True)]
    return [forms.text("name", "Name", required=True), *(cast if seen else [])]


def _chase(_table: Table) -> list[Field]:
    return [
        forms.text("against", "Against whom"),
        _optional("length", "Length, if not the usual", forms.numbers(limits.SHORTEST, limits.TRACK)),
        _optional("threat", "Threat on each roll", forms.numbers(0, 10), "0"),
        forms.text("note", "What it is about"),
    ]


def _clocks(table: Table) -> list[Option]:
    known = [(clocks.CAMPAIGN, "", clock) for clock in clocks.of_campaign(table, with_hidden=True)]
    for character in roster.sheets(table, casts.cast(table, roster.party(table))):
        known += [(character.id, f"{names.fit(character.name, 30)}: ", clock) for clock in character.clocks]
    return [
        (f"{owner}/{clock.id}", f"{whose}{clock.name}{DOT}{clock.ticks}/{clock.size}{f'{DOT}hidden' * clock.hidden}")
        for owner, whose, clock in known
    ]


def _new_clock(_table: Table) -> list[Field]:
    return [_optional("size", "Its segments", forms.numbers(limits.SHORTEST, limits.TRACK), "4"), _secrecy()]


def _clear_away(_table: Table) -> list[Field]:
    return [
        forms.menu("which", "Which of this scene's extras", [(ALL, "All of them"), (DOWN, "Those who are down")], ALL)
    ]


TASKS = {
    "harm": Task("Harm", _with_groups, _harm),
    "heal": Task("Heal", _with_groups, _heal),
    "condition": Task("Condition: add", _with_groups, _condition),
    "change": Task("Condition: change", _holdings, _change, asks="Which"),
    "restrain": Task("Restrain", _with_groups, _restrain),
    "call": Task("Call", _with_groups, _call),
    "turn": Task("Turn", _standing, lambda _: [], several=False, asks="Whose turn"),
    "foes": Task("Foes", None, _foes),
    "reveal": Task("Reveal", _hidden, lambda _: [forms.text("name", "A new name to go by")]),
    "clear": Task("Clear away", None, _clear_away),
    "scene": Task("Scene", None, _scene),
    "chase": Task("Chase", _with_groups, _chase, asks="Who runs"),
    "clock": _ClockTask("Clock", None, _new_clock),
    "away": Task("Away", _players, lambda _: [], asks="Who is away, or back"),
}
