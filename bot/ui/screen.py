"""Draws the GM's screen, and the form behind each of its buttons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from discord import ButtonStyle
from discord.ui import Modal

from bot.engine import limits, names
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Action, Approach, Box, Harm, Tier
from bot.play import held, roster, views, waiting
from bot.play.table import Table
from bot.text import wording
from bot.text.wording import DOT
from bot.ui import controls, forms, paging, pickers, tracks
from bot.ui.cards import MENU_SIZE, Card, button
from bot.ui.forms import ALL, Field
from bot.ui.markdown import escape
from bot.ui.pickers import Option

OPEN, END_SCENE, DOWNTIME, WAITING, UNDO = "open", "end-scene", "downtime", "waiting", "undo"
REMOVE, WORSEN, EASE = "remove", "worsen", "ease"
RESISTIBLE, TIGHTER = "resistible", "tighter"
_ROWS = (("harm", "heal", "call"), ("condition", "restrain"), ("change",), ("turn", END_SCENE, DOWNTIME))
"""As many buttons to a row as fit a phone. The fifth row has Waiting, Undo, Refresh and the pages."""


@dataclass(frozen=True)
class Task:
    """A button that opens a form: a menu of `who`, and then its own fields."""

    label: str
    who: Callable[[Table], list[Option]]
    fields: Callable[[Rules], list[Field]]
    several: bool = True
    asks: str = "Who"


def draw(table: Table, number: int = 0) -> Card:
    """Draw everyone for the GM, with their lasting harm and all that is waiting."""
    characters, waits = views.screen(table), len(waiting.items(table))
    blocks = list(_blocks(characters, table.rules)) or [tracks.NOBODY]
    labels = {key: task.label for key, task in TASKS.items()} | {END_SCENE: "End scene", DOWNTIME: "Downtime"}
    items = [
        button(labels[key], controls.Screen(table.id, key), ButtonStyle.primary, row)
        for row, keys in enumerate(_ROWS)
        for key in keys
    ]
    items += [
        button(f"Waiting ({waits})" if waits else "Waiting", controls.Screen(table.id, WAITING)),
        button("Undo", controls.Screen(table.id, UNDO)),
    ]
    page = controls.Page(table.id, "screen", 0, number)
    card = paging.page(f"GM screen: {table.name}", blocks, page, items, private=True, refresh=True)
    for item in card.items or ():
        if item.row is None:
            item.row = len(_ROWS)
    return card


def form(task: Task, who: list[Option], rules: Rules, control: controls.Screen) -> Modal:
    """Ask whom a task is for, and what it needs to know."""
    only = who[0][0] if len(who) == 1 else None
    fields = [forms.menu("who", task.asks, who, only, several=task.several), *task.fields(rules)]
    return forms.form(task.label, controls.Screen(control.campaign, control.task), fields)


def _blocks(characters: list[Character], rules: Rules) -> Iterator[str]:
    for character in characters:
        lasting = [each for each in character.conditions if each.track or each.tier is Tier.PERMANENT]
        details = [DOT.join([wording.name_and_note(each, rules), *wording.facts(each, rules)]) for each in lasting]
        yield "\n  ".join([tracks.in_brief(character, rules, without=lasting), *map(escape, details)])


def _everyone(table: Table) -> list[Option]:
    table.require_gm()
    return [pickers.option_for(each) for each in roster.in_play(table)]


def _with_party(table: Table) -> list[Option]:
    everyone = _everyone(table)
    has_party = sum(bool(each.player) for each in roster.in_play(table)) > 1
    return [(names.PARTY, "The party"), *everyone] if has_party else everyone


def _holdings(table: Table) -> list[Option]:
    """List pairs such as `Mira: Winded`, since one menu cannot depend on another."""
    return [
        (f"{character.id}/{condition.id}/{held.key_of(condition.name)}", f"{names.clip(character.name, 40)}: {label}")
        for character in views.screen(table)
        for label, condition in held.labels(character).items()
    ]


def _harm(_rules: Rules) -> list[Field]:
    resisting = [("no", "It just lands"), *((f"{RESISTIBLE} {n}", f"Resistible, at +{n}t") for n in range(5))]
    return [
        forms.menu("type", "Type", forms.terms(Harm), Harm.PHYSICAL, required=False),
        forms.menu("amount", "Amount", forms.numbers(1, limits.HARM), "1", required=False),
        forms.menu("resist", "Can they resist it?", resisting, "no", required=False),
        forms.text("note", "What caused it"),
    ]


def _heal(_rules: Rules) -> list[Field]:
    return [
        forms.menu("box", "Clear", [*forms.terms(Box), (ALL, "All")]),
        forms.menu(
            "amount", "How much Fatigue or Fog", [(ALL, "All of it"), *forms.numbers(1, 3)], ALL, required=False
        ),
    ]


def _condition(rules: Rules) -> list[Field]:
    known = [(entry.name, f"{entry.name}{DOT}{entry.tier.label}") for entry in rules.conditions[:MENU_SIZE]]
    return [
        forms.menu("name", "Condition", known, required=False),
        forms.text("other", "Or type another, or make one up"),
        forms.menu("penalty", "-1d on", forms.terms(Approach), required=False, several=True),
        forms.text("note", "Note"),
    ]


def _change(_rules: Rules) -> list[Field]:
    return [forms.menu("do", "What happens", [(REMOVE, "Remove"), (WORSEN, "Worsen"), (EASE, "Ease")], REMOVE)]


def _restrain(rules: Rules) -> list[Field]:
    holds = [(str(level), hold.name) for level, hold in enumerate(rules.holds, 1)]
    levels = [(TIGHTER, "One level tighter"), *holds, ("0", "Free")]
    return [forms.menu("level", "Level", levels, TIGHTER, required=False), forms.text("note", "What holds them")]


def _call(_rules: Rules) -> list[Field]:
    return [
        forms.menu("approach", "Approach, or leave it to them", forms.terms(Approach), required=False),
        forms.menu("action", "Action type", forms.terms(Action), Action.BASIC, required=False),
        forms.menu("threat", "Added threat", forms.numbers(0, 10), "0", required=False),
        forms.text("note", "What it is for"),
    ]


TASKS = {
    "harm": Task("Harm", _with_party, _harm),
    "heal": Task("Heal", _with_party, _heal),
    "condition": Task("Condition: add", _with_party, _condition),
    "change": Task("Condition: remove, worsen, ease", _holdings, _change, asks="Which"),
    "restrain": Task("Restrain", _with_party, _restrain),
    "call": Task("Call", _with_party, _call),
    "turn": Task("Turn", _everyone, lambda _: [], several=False, asks="Whose turn"),
}
