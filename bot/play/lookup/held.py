"""Resolves a typed name to one of the conditions that a character has."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.engine import limits, names, veils
from bot.engine.errors import InputError, NotFoundError, RuleError
from bot.engine.names import fold, listed, quote
from bot.engine.rules import Rules
from bot.engine.sheet import PERMANENT_MARK, Character, Condition
from bot.engine.terms import Ask, Box, Harm, Response

_NOTE_IN_LABEL = 28  # With the longest name and a number, a label still fits a menu's 100 characters.


def labels(character: Character) -> dict[str, Condition]:
    """Return a character's conditions by label. Labels are unique and safe to use in a comma-separated list."""
    found: dict[str, Condition] = {}
    taken = set()
    for held in character.conditions:
        short = replace(held, name=held.handle, note=names.fit(held.note, _NOTE_IN_LABEL - 9 * held.is_secret))
        label = short.label().replace(",", "").replace(names.LABEL_MARK, "")
        if fold(label) in taken or not fold(label):
            label += f" #{held.id}"
        found[label] = held
        taken.add(fold(label))
    return found


def finder(characters: Sequence[Character], typed: str, rules: Rules) -> Callable[[Character], Condition]:
    """Return a function that finds the condition named `typed` on a character.

    A partial name is completed once, against all of `characters`, so it means the same condition for everyone.
    """
    name = names.unlabel(typed)
    known = {character.id: labels(veils.as_played(character, rules)) for character in characters}
    everyones = [pair for each in known.values() for pair in each.items()]
    key = fold(name)
    if not any(key in _spellings(label, held) for label, held in everyones):
        if advice := advice_for_non_condition(name, rules, clearing=True):
            raise RuleError(advice)
        if not _is_a_condition(name, rules):
            key = _completed(name, everyones)

    def find(character: Character) -> Condition:
        own = known[character.id]
        matches = {label: held for label, held in own.items() if key in _spellings(label, held)}
        if not matches and rules.has_track and (box := next((each for each in character.marks if key == each), None)):
            raise RuleError(
                f"{character.name}'s {box.label} is a box on the Harm track. Clear it with Heal, or /gm heal."
            )
        if not matches:
            has = f" They have {listed(own) or 'none'}." if len(characters) == 1 else ""
            raise NotFoundError(f"No condition on {character.name} called {quote(name)}.{names.hint(name, own) or has}")
        # If a public and a secret condition share a name, the bare name means the public one.
        matches = {label: held for label, held in matches.items() if not held.is_secret} or matches
        exact = [held for label, held in matches.items() if fold(label) == key or len(matches) == 1]
        if not exact:
            raise InputError(f"{quote(name)} could be {listed(matches, 'or')}. Which one?")
        return exact[0]

    return find


def advice_for_non_condition(name: str, rules: Rules, *, clearing: bool = False) -> str | None:
    """If `name` is a game term but not a condition, return advice on what to use instead. Otherwise return None."""
    key = fold(name)
    if rules.entry(name) or (not rules.has_track and key in (*Box, *Response, *Harm, Ask.PANIC)):
        return None
    if box := next((box for box in Box if key == box), None):
        way = f"Clear it with /gm heal box:{box.label}" if clearing else f"Mark it with /gm mark box:{box.label}"
        return f"{box.label} is a box on the Harm track, not a condition. {way}, if you are the GM."
    if hold := next((hold for hold in rules.holds if fold(hold.name) == key), None):
        return f"{hold.name} is a level of Restrained. The GM sets that with /gm restrain."
    if key in tuple(Response):
        way = "dismisses one from /pending" if clearing else "asks for one with /gm panic"
        return f"{Response(key).label} is a response to panic, not a condition. The GM {way}."
    if key == Ask.PANIC:
        return "Panic is a question, not a condition. The GM asks it with /gm panic, and dismisses it from /pending."
    if key in tuple(Harm):
        return f"{Harm(key).label} is a type of harm, not a condition. /harm and /gm harm give it."
    return None


def _is_a_condition(name: str, rules: Rules) -> bool:
    return bool(rules.entry(name) or rules.box_of(name)) or fold(name) == fold(PERMANENT_MARK)


def _spellings(label: str, held: Condition) -> tuple[str, ...]:
    return fold(held.name), fold(held.handle), fold(label), fold(held.name + held.note), fold(held.label(limits.NOTE))


def _completed(start: str, everyones: list[tuple[str, Condition]]) -> str:
    for choices in ([held.name for _, held in everyones], [label for label, _ in everyones]):
        try:
            return fold(names.pick(start, {fold(choice): choice for choice in choices}.values(), "condition"))
        except NotFoundError:
            continue
    return fold(start)
