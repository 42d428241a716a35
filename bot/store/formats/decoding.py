"""Turns a file's bytes into plain values, however an editor saved them."""

import io
import json
import re
from collections import Counter
from contextlib import suppress

import chardet
import tomli

from bot.engine.errors import InputError
from bot.engine.names import clip, quote
from bot.store.formats import packing

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_TOO_DEEP = "The file is nested far too deeply to be one of Harmtrack's."
_TOO_LONG = "The file holds a number that is far too long."
_MOST_KEYS = 1000
# tomli takes quadratic time and memory over a key such as a.a.a.a…, and allows it 1,000 parts.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){8}""", re.MULTILINE
)


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with any line ends."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding:
        with suppress(UnicodeError), io.TextIOWrapper(io.BytesIO(data), encoding) as file:
            return file.read().lstrip("\ufeff")
    raise InputError("The file is not text, or is cut short. Save it as UTF-8 and try again.")


def read_json(data: bytes, bounds: packing.Bounds) -> object:
    """Parse JSON, and refuse a key that is given twice."""
    text = _not_empty(packing.unpack(data, bounds))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        ended = error.pos == len(text) or error.msg.startswith("Unterminated")
        cause = "it is cut short" if ended else error.msg.removesuffix(" at")
        raise _invalid("JSON", error, cause) from None
    except ValueError:
        raise InputError(_TOO_LONG) from None


def read_toml(data: bytes) -> object:
    """Parse TOML 1.1."""
    if packing.is_packed(data):
        raise InputError("That file is compressed. Attach the house rules as plain text.")
    text = _not_empty(packing.unpack(data, packing.SMALL))
    if _DEEP_KEY.search(text):
        raise InputError(_TOO_DEEP)
    try:
        return tomli.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except tomli.TOMLDecodeError as error:
        raise _invalid("TOML", error, clip(error.msg, 100)) from None
    except ValueError:
        raise InputError(_TOO_LONG) from None


def _invalid(language: str, error: json.JSONDecodeError | tomli.TOMLDecodeError, cause: str) -> InputError:
    place, hint = f"line {error.lineno}, column {error.colno}", _slip(language, error.doc, error.pos)
    return InputError(f"The file is not valid {language} at {place}: {cause[0].lower()}{cause[1:]}.{hint}")


def _slip(language: str, text: str, at: int) -> str:
    """Name something that looks right to the eye: what a word processor or a chat put in, or another format allows."""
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


def _not_empty(data: bytes) -> str:
    text = decode(data)
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(pairs) > _MOST_KEYS:
        raise InputError("The file has far too many keys in one place to be one of Harmtrack's.")
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The file gives the key {quote(key)} twice in one place.")
    return found
