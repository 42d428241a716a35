"""Validates parsed values against a msgspec type. Errors name the `place`: the bad value's path in the file.

The manual allows capitals, nulls, and one word in place of a list. msgspec alone would refuse those.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import msgspec
from msgspec import inspect

from bot.engine import limits
from bot.engine.errors import InputError, RefusedError
from bot.engine.names import clip, fold, hint, quote, tidy

T = TypeVar("T")
_WHOLE = re.compile(r"[-+]?[0-9]{1,20}(\.0+)?")
_EXAMPLES = {
    **dict.fromkeys(["ratings", "approaches"], '"approaches": {"force": 2, "guile": 1}'),
    "extra": '"extra": {"boxes": 3}',
    "conditions": '"conditions": [{"name": "Fears salt", "secret": "gm"}]',
    "secret": '"secret": "gm"',
}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def fit(value: object, shape: type[T], *, format_name: str, version: int) -> T:
    """Validate a parsed file and convert it to `shape`. Raise `InputError` with the place and cause of any problem."""
    if isinstance(value, dict):
        _check_header({_key(key): item for key, item in value.items()}, format_name, version)
    return msgspec.convert(_fit(value, inspect.type_info(shape), ""), shape)


def fit_numbers(value: object, ranges: Mapping[str, tuple[int, int]], place: str) -> dict[str, int]:
    """Validate a dict of integers against `ranges`, for when its keys and limits are known only at run time."""
    fields = tuple(
        inspect.Field(key, key, inspect.IntType(ge=least, le=most), required=False)
        for key, (least, most) in ranges.items()
    )
    return msgspec.convert(_fit_keys(value, fields, place), dict[str, int])


def refuse(place: str, cause: str) -> NoReturn:
    raise InputError(f"At {place or 'the top of the file'}: {cause}")


@contextmanager
def at(place: str) -> Iterator[None]:
    """Re-raise a `RefusedError` from the block as an `InputError` that names `place`."""
    try:
        yield
    except RefusedError as error:
        refuse(place, str(error))


def inside(place: str, key: str) -> str:
    """Return the path of a key under `place`, such as "harm.boxes"."""
    return f"{place}.{key}" if place else key


def item_at(place: str, index: int, name: object = None) -> str:
    """Return the path of a list item, numbered from 1, such as "characters #2 (Mira)"."""
    return f"{place} #{index + 1}" + (f" ({clip(tidy(name[: limits.NAME]), 30)})" if isinstance(name, str) else "")


def _check_header(keys: dict[str, object], format_name: str, version: int) -> None:
    """Raise on a wrong format or a newer version. Run this first, or the error would be a vague "unknown key"."""
    given = keys.get("format") or format_name
    if not isinstance(given, str) or _key(given) != format_name:
        refuse("format", f'this command takes a "{format_name}" file, not {_shown(given)}.')
    number = _whole(keys.get("version"))
    if number is not None and number > version:
        refuse(
            "version",
            f"this file is version {_shown(number)}, from a newer Harmtrack. This bot reads version {version}.",
        )


def _check_length(value: object, shape: inspect.Type, place: str) -> None:
    own_limit = shape.max_length if isinstance(shape, inspect.StrType) else None
    if isinstance(value, str) and len(value) > (most := own_limit or limits.TEXT_IN_A_FILE):
        rule = "the limit is" if own_limit else "no text in a file can pass"
        refuse(place, f"that is {len(value):,} characters, and {rule} {most:,}.")


def _fit(value: object, shape: inspect.Type, place: str) -> object:
    _check_length(value, shape, place)
    match shape:
        case inspect.UnionType():  # The shapes here use unions only for `X | None`.
            return _fit(value, shape.types[0], place)
        case inspect.StructType():
            return _fit_keys(value, shape.fields, place)
        case inspect.DictType():  # `fit_numbers` validates the contents later.
            return _as_keys(value, place)
        case inspect.ListType():
            return _fit_list(value, shape, place)
        case inspect.EnumType():
            return _fit_word(value, [member.value for member in shape.cls], place)
        case inspect.LiteralType():
            return _fit_word(value, map(str, shape.values), place)
        case inspect.IntType():
            return _fit_whole(value, shape, place)
        case inspect.BoolType():
            return _TRUTHS[_fit_word(str(value) if isinstance(value, int) else value, _TRUTHS, place)]
        case inspect.StrType(max_length=int()) if isinstance(value, str):  # Notes, whose lines are tidied one by one.
            return value
        case _:
            return _fit_text(value, place)


def _as_keys(value: object, place: str) -> dict[str, object]:
    if not isinstance(value, dict):
        refuse(place, f"expected keys with values, not {_shown(value)}.{_example(place)}")
    return value


def _fit_keys(value: object, fields: tuple[inspect.Field, ...], place: str) -> dict[str, object]:
    by_key = {_key(field.name): field for field in fields}
    fitted: dict[str, object] = {}
    seen = set()
    for key, item in _as_keys(value, place).items():
        field = by_key.get(_key(key))
        if field is None:
            names = [field.name for field in fields]
            advice = (
                _example({"boxes": "extra"}.get(key, key)) * ("extra" in names)
                or hint(key, names)
                or f" The keys are {', '.join(names)}."
            )
            refuse(place, f"unknown key {quote(key)}.{advice}")
        if field.name in seen:
            refuse(place, f"the key {field.name} is given twice.")
        seen.add(field.name)
        if item is not None:
            fitted[field.name] = _fit(item, field.type, inside(place, field.name))
    for field in fields:
        if field.required and field.name not in fitted:
            refuse(place, f"the key {field.name} is missing.")
    return fitted


def _fit_list(value: object, shape: inspect.ListType, place: str) -> list[object]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        toml = " In house rules, start each one with [[conditions]], in two brackets." * (place == "conditions")
        refuse(place, f"expected a list, not {_shown(value)}.{toml}")
    if shape.max_length is not None and len(items) > shape.max_length:
        refuse(place, f"the limit is {shape.max_length:,}, and there are {len(items):,}.")
    return [
        _fit(item, shape.item_type, item_at(place, index, item.get("name") if isinstance(item, dict) else None))
        for index, item in enumerate(items)
    ]


def _fit_word(value: object, words: Iterable[str], place: str) -> str:
    known = list(words)
    if isinstance(value, str) and (word := value.strip().lower()) in known:
        return word
    near = (_example(place) or hint(value, known)) if isinstance(value, str) else ""
    refuse(place, f"expected one of {', '.join(known)}, not {_shown(value)}.{near}")


def _fit_whole(value: object, shape: inspect.IntType, place: str) -> int:
    number = _whole(value)
    if number is None or not (shape.ge or 0) <= number <= (shape.le or 0):
        refuse(place, f"expected a whole number from {shape.ge} to {shape.le}, not {_shown(value)}.")
    return number


def _fit_text(value: object, place: str) -> str:
    if isinstance(value, str):
        return tidy(value)
    if _whole(value) is None:
        refuse(place, f"expected text, not {_shown(value)}.")
    return str(value)


def _whole(value: object) -> int | None:
    if isinstance(value, int):
        return value if not isinstance(value, bool) and value.bit_length() <= 64 else None
    if isinstance(value, float | str) and _WHOLE.fullmatch(text := str(value).strip()):
        return int(text.partition(".")[0])
    return None


def _example(place: str) -> str:
    """Return an example of how to write the last key in `place`, if people often get that key wrong."""
    example = _EXAMPLES.get(_key(place.rpartition(".")[2].partition(" #")[0]))
    return f" Write it as in {example}." if example else ""


def _key(key: str) -> str:
    return fold(key[: limits.NAME]).replace("_", "")


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "keys with values"
    if isinstance(value, int) and value.bit_length() > 64:
        return "so large a number"
    return quote(value) if isinstance(value, str) else "nothing" if value is None else str(value).lower()
