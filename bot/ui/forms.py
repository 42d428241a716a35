"""The forms, and reading them back. Menus stand in for typing wherever they can."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import discord
from discord.ui import Label, Modal, Select, TextInput

from bot.engine import limits, rolls
from bot.engine.errors import InputError
from bot.engine.names import clip, quote
from bot.engine.restrained import Struggle
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach, Box, Harm, Spend, Term
from bot.play.report import Prompt
from bot.text import wording
from bot.ui import controls

ALL, NO_APPROACH = "all", "none"
_HELPED, _UNHINDERED = 1, 2
Field = Label[Modal]
T = TypeVar("T", bound=Term)


def describe(prompt: Prompt, control: controls.Describe, *, is_gm: bool) -> Modal:
    """Ask for a Wound, a Scar or an Instability. Only the GM sets a track's length."""
    character, question = prompt.character, prompt.question
    [lasting] = filter(None, [character.condition(question.condition)])
    approaches = [*_terms(Approach), (NO_APPROACH, "No penalty")]
    has = lasting.penalty or ()
    label = f"-1d on (now {wording.approaches(has)})" if len(has) > 1 else "-1d on"
    fields = [
        _text("note", "What is it?", lasting.note, required=True),
        _menu("approach", label, approaches, has[0] if has else None, required=False),
    ]
    if mark := character.condition(question.mark):
        fields.append(_text("mark", "The permanent mark, if it differs", mark.note))
    if is_gm and lasting.track:
        lengths = _numbers(1, prompt.rules.number("longest_track"))
        fields.append(_menu("track", "Length of its project track", lengths, str(lasting.track.length), required=False))
    return _form(f"{lasting.name}: {character.name}", control, fields)


def roll(character: Character, rules: Rules, control: controls.SheetRoll) -> Modal:
    """Ask what to roll, and show each approach's pool."""
    return _form(
        f"Roll: {character.name}",
        control,
        [
            _menu("approach", "Approach", _pools(character, rules, Attempt())),
            _menu("action", "Action type", _terms(Action), Action.BASIC, required=False),
            _menu("bonus", "Bonus dice", _numbers(-3, 6), "0", required=False),
            _menu("threat", "Added threat", _numbers(0, 10), "0", required=False),
        ],
    )


def harm(character: Character, control: controls.SheetHarm) -> Modal:
    """Ask what harm to take."""
    fields = [
        _menu("type", "Type", _terms(Harm)),
        _menu("amount", "Amount", _numbers(1, limits.HARM), "1", required=False),
    ]
    return _form(f"Harm: {character.name}", control, fields)


def heal(character: Character, control: controls.SheetHeal) -> Modal:
    """Ask what to clear, out of what is marked."""
    fields = [
        _menu("box", "Clear", [*_terms(box for box in Box if character.marked(box)), (ALL, "All")]),
        _menu("amount", "How much Fatigue or Fog", [(ALL, "All of it"), *_numbers(1, 3)], ALL, required=False),
    ]
    return _form(f"Heal: {character.name}", control, fields)


def break_free(character: Character, rules: Rules, control: controls.BreakFree) -> Modal:
    """Ask for the Impact, or for an approach to roll."""
    pools = _pools(character, rules, Attempt(bonus=control.bonus, threat=control.threat))
    return _form(
        f"Break free: {character.name}",
        control,
        [
            _menu("approach", "Let the bot roll with", pools, required=False),
            _text("impact", "Or give the Impact that you rolled", ""),
            _menu(
                "threat",
                "Opposition's threat, if the bot rolls",
                _numbers(0, limits.DICE),
                str(control.threat),
                required=False,
            ),
            _menu("spend", "Spend what is left to", _terms(Spend), control.spend, required=False),
            _menu(
                "assisted",
                "What else counts",
                _circumstances(character, rules, control),
                _chosen(control),
                required=False,
            ),
        ],
    )


def struggle(values: Mapping[str, str], control: controls.BreakFree) -> Struggle:
    """Read how a character goes about breaking free. What the form leaves empty is as its control has it."""
    ways = int(values.get("assisted", _chosen(control)))
    spend = term(values, "spend", Spend) or control.spend
    return Struggle(spend, assisted=bool(ways & _HELPED), ignore_injury=bool(ways & _UNHINDERED))


def number(values: Mapping[str, str], field: str) -> int | None:
    """Read a whole number from a form. An empty field, or All, has none."""
    typed = values.get(field, ALL)
    try:
        return None if typed == ALL else int(typed)
    except ValueError:
        raise InputError(f"{field.capitalize()} must be a whole number, not {quote(typed)}.") from None


def term(values: Mapping[str, str], field: str, kind: type[T]) -> T | None:
    """Read a word of the game from a form's menu. An empty menu, All and No penalty have none."""
    return next((each for each in kind if each == values.get(field)), None)


def _circumstances(character: Character, rules: Rules, control: controls.BreakFree) -> list[tuple[str, str]]:
    """List the answers to two yes-or-no questions, which share a menu because a form has five fields."""
    ways = {0: "Nothing", _HELPED: "An ally helps"}
    if control.ignore_injury or any((entry := held.entry_in(rules)) and entry.impact for held in character.conditions):
        ways |= {
            _UNHINDERED: "The injury has no bearing",
            _HELPED | _UNHINDERED: "An ally helps, and the injury has no bearing",
        }
    return [(str(value), label) for value, label in ways.items()]


def _chosen(control: controls.BreakFree) -> str:
    return str((_HELPED if control.assisted else 0) | (_UNHINDERED if control.ignore_injury else 0))


def _form(title: str, control: controls.Control, fields: list[Field]) -> Modal:
    form = Modal(title=clip(title, 45), custom_id=control.custom_id, timeout=None)
    for field in fields:
        form.add_item(field)
    form.stop()  # discord.py would keep it in memory, and lose it at a restart. Our own router takes it.
    return form


def _text(name: str, label: str, default: str, *, required: bool = False) -> Field:
    component = TextInput[Modal](custom_id=name, default=default or None, required=required, max_length=limits.NOTE)
    return Label(text=clip(label, 45), component=component)


def _menu(
    name: str,
    label: str,
    options: Iterable[tuple[str, str]],
    default: str | None = None,
    *,
    required: bool = True,
) -> Field:
    choices = [discord.SelectOption(label=shown, value=value, default=value == default) for value, shown in options]
    component = Select[Modal](custom_id=name, options=choices, required=required, min_values=int(required))
    return Label(text=clip(label, 45), component=component)


def _terms(terms: Iterable[Term]) -> list[tuple[str, str]]:
    return [(term.value, term.label) for term in terms]


def _numbers(least: int, most: int) -> list[tuple[str, str]]:
    return [(str(n), str(n)) for n in range(least, most + 1)]


def _pools(character: Character, rules: Rules, attempt: Attempt) -> list[tuple[str, str]]:
    return [(each.value, f"{each.label} {rolls.build_pool(character, each, attempt, rules).pool}") for each in Approach]
