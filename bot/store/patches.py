"""Reverse patches for undo: the edits, stored as JSON in the history, that turn a new state back into the old one.

An edit is `[path, value]`, or `[path, start, stop, items]` for a slice of a list. If either state is None, the
patch is the whole old state instead.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import reduce
from operator import getitem
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
_Path = tuple[str | int, ...]


def back_to(old: T | None, new: T | None) -> str:
    """Return a JSON patch that turns the dataclass `new` back into `old`."""
    patch = old if old is None or new is None else list(_edits(old, new, ()))
    return msgspec.json.encode(patch).decode()


def apply(patch: str, new: T | None, shape: type[T]) -> T | None:
    """Apply a patch from `back_to` to `new`, and return the old state."""
    state = edits = msgspec.json.decode(patch)
    if isinstance(edits, list):
        state = msgspec.json.decode(msgspec.json.encode(new))
        for edit in edits:
            _edit(state, *edit)
    return None if state is None else msgspec.convert(state, shape, str_keys=True)


def fingerprint(state: object) -> int:
    """Return a hash of a state that fits in an SQLite integer."""
    return int.from_bytes(hashlib.blake2b(msgspec.json.encode(state), digest_size=7).digest())


def _edits(old: object, new: object, path: _Path) -> Iterator[tuple[object, ...]]:
    if old is new or old == new:
        return
    if is_dataclass(old) and type(old) is type(new):
        for field in fields(old):
            if (was := getattr(old, field.name)) is not (now := getattr(new, field.name)):
                yield from _edits(was, now, (*path, field.name))
    elif not (isinstance(old, tuple) and isinstance(new, tuple)):
        yield path, old
    elif len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _edits(*pair, (*path, index))
    else:
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        yield path, start, len(new) - end, old[start : len(old) - end]


def _shared(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    """Return the length of the common prefix."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one is not other and one != other), min(len(old), len(new)))


def _edit(state: Any, path: list[str | int], *change: Any) -> None:  # noqa: ANN401
    match change:
        case [value]:
            reduce(getitem, path[:-1], state)[path[-1]] = value
        case [start, stop, items]:
            reduce(getitem, path, state)[start:stop] = items
