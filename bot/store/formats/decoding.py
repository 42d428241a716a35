"""Turns a file's bytes into plain values, however an editor saved them."""

import json
import re
import tomllib
from collections import Counter
from contextlib import suppress

import chardet

from bot.engine.errors import InputError
from bot.engine.names import quote
from bot.store.formats import packing

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_TOO_DEEP = "The file is nested far too deeply to be one of Harmtrack's."
_MOST_DOTS = 100  # tomllib takes quadratic time and memory over a key such as a.a.a.a…


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("The file is not text, or is cut short. Save it as UTF-8 and try again.")


def read_json(data: bytes) -> object:
    """Parse JSON, and refuse a key that is given twice."""
    text = _not_empty(packing.unpack(data))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        ended = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "it is cut short" if ended else error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        place = f"line {error.lineno}, column {error.colno}"
        hint = _lookalike(text, error.lineno, error.colno) or _slip(text, error.pos)
        raise InputError(f"The file is not valid JSON at {place}: {cause}.{hint}") from None
    except ValueError:
        raise InputError("The file holds a number that is far too long.") from None


def read_toml(data: bytes) -> object:
    """Parse TOML."""
    text = _not_empty(data)
    if any(line.count(".") > _MOST_DOTS and not line.startswith("#") for line in text.split("\n")):
        raise InputError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        cause = str(error)
        place = re.search(r"\(at line (\d+), column (\d+)\)$", cause)
        hint = _lookalike(text, int(place[1]), int(place[2])) if place else ""
        raise InputError(f"The file is not valid TOML: {cause[:100]}{cause[100:][-40:]}.{hint}") from None


def _lookalike(text: str, line: int, column: int) -> str:
    """Name a character that a word processor or a web page put in, and that looks right to the eye."""
    found = text.split("\n")[line - 1][column - 1 : column]
    if found in {"“", "”", "„", "‘", "’"}:
        return ' It has curly quotes: use straight ones, as in "Winded".'
    if not found.isascii() and not found.isprintable():
        return " It has a no-break space or an invisible character there: type that line again."
    return ""


def _slip(text: str, at: int) -> str:
    """Name something that other formats allow and JSON does not."""
    if text.startswith(("}", "]"), at) and text[:at].rstrip().endswith(","):
        return " Take out the comma before that bracket."
    if text.startswith(("//", "/*", "#", "```"), at):
        return " JSON has no comments or code fences: take that out."
    return ""


def _not_empty(data: bytes) -> str:
    text = decode(data)
    if not text.strip():
        raise InputError("The file is empty.")
    return text


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The file gives the key {quote(key)} twice in one place.")
    return found
