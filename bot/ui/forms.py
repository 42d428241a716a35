"""The forms, and reading them back. Menus stand in for typing wherever they can."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import discord
from discord.ui import Label, Modal, Select, TextInput

from bot.engine import limits, rolls
from bot.engine.errors import InputError
from bot.engine.names import fit, quote, units
from bot.engine.restrained import Struggle
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach, Box, Harm, Spend, Term
from bot.play.report import Prompt
from bot.text import wording
from bot.ui import controls
from bot.ui.cards import MENU_SIZE

ALL, NO_APPROACH = "all", "none"
_HELPED, _UNHINDERED = 1, 2
Field = Label[Modal]
T = TypeVar("T", bound=Term)


def describe(prompt: Prompt, control: controls.Describe, *, is_gm: bool) -> Modal:
    """Ask for a Wound, a Scar or an Instability. Only the GM sets a track's length."""
    character, question = prompt.character, prompt.question
    [lasting] = filter(None, [character.condition(question.condition)])
    approaches = [*terms(Approach), (NO_APPROACH, "No penalty")]
    has = lasting.penalty or ()
    label = f"-1d on (now {wording.approaches(has)})" if len(has) > 1 else "-1d on"
    fields = [
        text("note", "What is it?", lasting.note, required=True),
        menu("approach", label, approaches, has[0] if has else None, required=False),
    ]
    if mark := character.condition(question.mark):
        fields.append(text("mark", "The permanent mark, if it differs", mark.note))
    if is_gm and lasting.track:
        lengths = numbers(1, prompt.rules.number("longest_track"))
        fields.append(menu("track", "Length of its project track", lengths, str(lasting.track.length), required=False))
    return form(f"{lasting.name}: {character.name}", control, fields)


def roll(character: Character, rules: Rules, foes: list[tuple[str, str]], control: controls.SheetRoll) -> Modal:
    """Ask what to roll, and show each approach's pool."""
    return form(
        f"{'Private roll' if control.private or character.hidden else 'Roll'}: {character.name}",
        control,
        [
            menu("approach", "Approach", _pools(character, rules, Attempt())),
            menu("action", "Action type", terms(Action), Action.BASIC, required=False),
            menu("bonus", "Bonus dice", numbers(-3, 6), "0", required=False),
            menu("threat", "Added threat", numbers(0, 10), "0", required=False),
            *([menu("target", "Target, for a Clash", foes[:MENU_SIZE], required=False)] if foes else []),
        ],
    )


def harm(character: Character, control: controls.SheetHarm | controls.Attend) -> Modal:
    """Ask what harm to take."""
    fields = [
        menu("type", "Type", terms(Harm), Harm.PHYSICAL, required=False),
        menu("amount", "Amount", numbers(1, limits.HARM), "1", required=False),
    ]
    return form(f"Harm: {character.name}", control, fields)


def heal(character: Character, control: controls.SheetHeal) -> Modal:
    """Ask what to clear, out of what is marked."""
    fields = [
        menu("box", "Clear", [*terms(box for box in Box if character.marked(box)), (ALL, "All")]),
        menu("amount", "How much Fatigue or Fog", [(ALL, "All of it"), *numbers(1, 3)], ALL, required=False),
    ]
    return form(f"Heal: {character.name}", control, fields)


def break_free(character: Character, rules: Rules, control: controls.BreakFree) -> Modal:
    """Ask for the Impact, or for an approach to roll."""
    pools = _pools(character, rules, Attempt(bonus=control.bonus, threat=control.threat))
    return form(
        f"Break free: {character.name}",
        control,
        [
            menu("approach", "Let the bot roll with", pools, required=False),
            text("impact", "Or give the Impact that you rolled", ""),
            menu(
                "threat",
                "Opposition's threat, if the bot rolls",
                numbers(0, limits.DICE),
                str(control.threat),
                required=False,
            ),
            menu("spend", "Spend what is left to", terms(Spend), control.spend, required=False),
            menu(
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


def form(title: str, control: controls.Control, fields: list[Field]) -> Modal:
    """Make a form."""
    made = Modal(title=fit(title, 45), custom_id=control.custom_id, timeout=None)
    for field in fields:
        made.add_item(field)
    made.stop()  # discord.py would keep it in memory, and lose it at a restart. Our own router takes it.
    return made


def text(name: str, label: str, default: str = "", *, required: bool = False) -> Field:
    """Make a field to type in."""
    most = max(limits.NOTE, units(default))
    component = TextInput[Modal](custom_id=name, default=default or None, required=required, max_length=most)
    return Label(text=fit(label, 45), component=component)


def menu(
    name: str,
    label: str,
    options: Iterable[tuple[str, str]],
    default: str | None = None,
    *,
    required: bool = True,
    several: bool = False,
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


def terms(words: Iterable[Term]) -> list[tuple[str, str]]:
    """Make choices of some words of the game."""
    return [(word.value, word.label) for word in words]


def numbers(least: int, most: int) -> list[tuple[str, str]]:
    """Make choices of a range of numbers."""
    return [(str(n), str(n)) for n in range(least, most + 1)]


def _pools(character: Character, rules: Rules, attempt: Attempt) -> list[tuple[str, str]]:
    return [(each.value, f"{each.label} {rolls.build_pool(character, each, attempt, rules).pool}") for each in Approach]
