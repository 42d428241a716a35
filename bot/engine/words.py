"""Finds and blanks user-typed text on a sheet or in an event, so that text typed in a private scene stays private.

Every text field is covered unless it is in `_SKIPPED`, so a field that is added later is private by default.
"""

from collections.abc import Collection, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from bot.engine.sheet import Character

T = TypeVar("T")
_PUBLIC = {"name", "portrait", "entry", "since"}
_WITH_THEIR_OWN_AUDIENCE = {"notes", "player_notes", "clocks", "words"}
_SKIPPED = _PUBLIC | _WITH_THEIR_OWN_AUDIENCE
_JOIN, _CUT = "; ", "…"  # Merging conditions joins their notes, and may cut the last one short.


def noted(before: Character | None, after: Character, scene: int) -> Character:
    """Return `after`, recording in `Character.words` that each text that `before` lacked was typed in `scene`."""
    if not (scene or after.words):
        return after
    now, found = dict.fromkeys(_texts(after)), []
    had = set(_texts(before)) if now else set()
    for text in now:
        source = next((where for word, where in after.words if _is(text, word)), 0 if text in had else scene)
        found += [(text, source)] if source else []
    return replace(after, words=tuple(found))


def pruned(sheet: Character) -> Character:
    """Drop the entries of `Character.words` whose text is no longer on the sheet."""
    return noted(sheet, sheet, 0)


def without(thing: T, hidden: Collection[str]) -> T:
    """Return a copy of a sheet or an event, with the texts in `hidden` blanked at any depth."""
    value: Any = thing
    if hidden and type(value) is str:
        value = _JOIN.join(text for text in value.split(_JOIN) if not any(_is(text, word) for word in hidden))
    elif hidden and type(value) is tuple:
        value = tuple(without(each, hidden) for each in value)
    elif hidden and is_dataclass(value) and not isinstance(value, type):
        value = replace(value, **{name: without(getattr(value, name), hidden) for name in _fields(value)})
    return cast("T", value)


def texts_in(thing: object) -> set[str]:
    return set(_texts(thing))


def _texts(thing: object) -> Iterator[str]:
    if type(thing) is str:
        yield from filter(None, thing.split(_JOIN))
    elif type(thing) is tuple:
        yield from (text for each in thing for text in _texts(each))
    elif is_dataclass(thing):
        yield from _texts(tuple(getattr(thing, name) for name in _fields(thing)))


def _fields(thing: Any) -> list[str]:  # noqa: ANN401
    return [each.name for each in fields(thing) if each.name not in _SKIPPED]


def _is(text: str, word: str) -> bool:
    return text == word or (text.endswith(_CUT) and word.startswith(text[:-1]))
