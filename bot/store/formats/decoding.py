"""Decodes uploaded files and parses them as JSON or TOML, with readable errors."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import chardet
import tomli

from bot.engine.errors import InputError
from bot.engine.names import clip, quote
from bot.store.formats import packing

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_TOO_DEEP = "The file is nested far too deeply to be one of Harmtrack's."
# tomli takes quadratic time and memory over a key such as a.a.a.a…, and allows it 1,000 parts.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){8}""", re.MULTILINE
)


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, and normalise the line endings."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding:
        with suppress(UnicodeError), io.TextIOWrapper(io.BytesIO(data), encoding) as file:
            return file.read().lstrip("\ufeff")
    raise InputError("The file is not text, or is cut short. Save it as UTF-8 and try again.")


def read_json(data: bytes, bounds: packing.Bounds) -> object:
    """Parse JSON, which may be gzipped. Raise `InputError` on a duplicate key."""
    text = _text(data, bounds)
    with _explained("JSON"):
        return json.loads(text, object_pairs_hook=_without_repeats)


def read_toml(data: bytes) -> object:
    """Parse TOML 1.1."""
    if packing.is_packed(data):
        raise InputError("That file is compressed. Attach the house rules as plain text.")
    text = _text(data, packing.SMALL)
    if _DEEP_KEY.search(text):
        raise InputError(_TOO_DEEP)
    with _explained("TOML"):
        return tomli.loads(text)


@contextmanager
def _explained(language: str) -> Iterator[None]:
    """Convert a parser's error to an `InputError` that has the line, column and cause."""
    try:
        yield
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except (json.JSONDecodeError, tomli.TOMLDecodeError) as error:
        cause = clip(error.msg, 100).removesuffix(" at")
        if language == "JSON" and (error.pos == len(error.doc) or cause.startswith("Unterminated")):
            cause = "it is cut short"
        place, hint = f"line {error.lineno}, column {error.colno}", _advice(language, error.doc, error.pos)
        raise InputError(f"The file is not valid {language} at {place}: {cause[0].lower()}{cause[1:]}.{hint}") from None
    except ValueError:
        raise InputError("The file holds a number that is far too long.") from None


def _advice(language: str, text: str, at: int) -> str:
    """Return a hint for a mistake that is hard to see, such as curly quotes or a trailing comma, or else ""."""
    found = text[at : at + 1]
    if found in {"“", "”", "„", "‘", "’"}:
        return ' It has curly quotes: use straight ones, as in "Winded".'
    if not found.isascii() and not found.isprintable():
        return " It has a no-break space or an invisible character there: type that line again."
    if text.startswith(("```", "~~~"), at):
        return f" {language} has no code fences: take out that line, and the one that closes it."
    if language == "JSON" and text.startswith(("//", "/*", "#"), at):
        return " JSON has no comments: take that out."
    if language == "JSON" and found in {"}", "]"} and text[:at].rstrip().endswith(","):
        return " Take out the comma before that bracket."
    return ""


def _text(data: bytes, bounds: packing.Bounds) -> str:
    text = decode(packing.unpack(data, bounds))
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The file gives the key {quote(key)} twice in one place.")
    return found
