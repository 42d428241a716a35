"""Turns a file's bytes into JSON or TOML and back, within the size limits, with readable errors."""

import gzip
import io
import json
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import chardet
import msgspec
import tomli

from bot.engine import limits
from bot.engine.errors import InputError, LimitError
from bot.engine.names import clip, quote

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_TOO_DEEP = "The file is nested far too deeply to be one of Harmtrack's."
# tomli takes quadratic time and memory over a key such as a.a.a.a…, and allows it 1,000 parts.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){8}""", re.MULTILINE
)

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_WITH_HEADER = 16 + zlib.MAX_WBITS


class Bounds(NamedTuple):
    sent: int  # Bytes, as the file is attached.
    unpacked: int  # Bytes, once it is decompressed.
    signs: int  # Opening brackets and commas, a cheap estimate of the number of values.


SMALL = Bounds(limits.FILE_BYTES, limits.CHARACTER_UNPACKED_BYTES, limits.BRACKETS_AND_COMMAS)
CAMPAIGN = Bounds(limits.CAMPAIGN_FILE_BYTES, limits.UNPACKED_BYTES, limits.CAMPAIGN_BRACKETS_AND_COMMAS)


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, and normalise the line endings."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding:
        with suppress(UnicodeError), io.TextIOWrapper(io.BytesIO(data), encoding) as file:
            return file.read().lstrip("\ufeff")
    raise InputError("The file is not text, or is cut short. Save it as UTF-8 and try again.")


def is_code_page(data: bytes) -> bool:
    """Return True for text that is neither UTF-8 nor UTF-16, which `decode` reads as Windows-1252."""
    return b"\0" not in data and data.decode(errors="ignore").encode() != data


def read_json(data: bytes, bounds: Bounds) -> object:
    """Parse JSON, which may be gzipped. Raise `InputError` on a duplicate key."""
    text = _text(data, bounds)
    with _explained("JSON"):
        return json.loads(text, object_pairs_hook=_without_repeats)


def read_toml(data: bytes) -> object:
    """Parse TOML 1.1."""
    if is_packed(data):
        raise InputError("That file is compressed. Attach the house rules as plain text.")
    text = _text(data, SMALL)
    if _DEEP_KEY.search(text):
        raise InputError(_TOO_DEEP)
    with _explained("TOML"):
        return tomli.loads(text)


@contextmanager
def _explained(language: str) -> Iterator[None]:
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
    if language == "TOML" and found.isalpha() and text[:at].rstrip(" [").endswith(("=", ",")):
        return ' Put a word in quotes, as in tier = "minor", and write true or false in small letters.'
    if language == "JSON" and text.startswith(("//", "/*", "#"), at):
        return " JSON has no comments: take that out."
    if language == "JSON" and found in {"}", "]"} and text[:at].rstrip().endswith(","):
        return " Take out the comma before that bracket."
    return ""


def _text(data: bytes, bounds: Bounds) -> str:
    text = decode(unpack(data, bounds))
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The file gives the key {quote(key)} twice in one place.")
    return found


def pack(keys: dict[str, object], bounds: Bounds) -> bytes:
    """Encode as indented, compact or gzipped JSON: the first that fits `bounds`. Raise `LimitError` if none does."""
    sent, unpacked, signs = bounds
    compact = msgspec.json.encode(keys)
    if len(compact) <= unpacked and _brackets_and_commas(compact) <= signs:
        if len(compact) <= sent:
            spaced = msgspec.json.format(compact) + b"\n"
            return spaced if len(spaced) <= sent else compact
        if len(packed := gzip.compress(compact, 6, mtime=0)) <= sent:
            return packed
    raise LimitError(
        "That is too large to send, even compressed. Whoever hosts the bot can save it with `harmtrack backup`."
    )


def file_name(name: str, extension: str, data: bytes) -> str:
    """Return a safe file name. A non-ASCII name gets a checksum added, because Discord may drop those letters."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    if not (words and name.isascii()):
        words.append(f"{zlib.crc32(name.encode()) >> 16:04x}")
    return f"{'-'.join(words)}.{extension}{'.gz' if is_packed(data) else ''}"


def is_packed(data: bytes) -> bool:
    return data.startswith(_GZIP)


def unpack(data: bytes, bounds: Bounds) -> bytes:
    """Return a file's contents, decompressed if gzipped. Raise if it is damaged, or too large to parse quickly."""
    _, unpacked, signs = bounds
    if data.startswith(_ZIP):
        raise InputError("That is a zip archive, or a word processor's document. Attach the plain text file itself.")
    if is_packed(data):
        reader = zlib.decompressobj(_WITH_HEADER)
        try:
            data = reader.decompress(data, unpacked + 1)
        except zlib.error:
            raise InputError("The compressed file is damaged. Download it again.") from None
        if len(data) > unpacked:
            raise LimitError(f"That file unpacks to more than {unpacked >> 20} MiB, which is the limit.")
        if not reader.eof:
            raise InputError("The compressed file is cut short. Download it again.")
    if _brackets_and_commas(data) > signs:
        raise LimitError(f"That file has more than {signs:,} brackets and commas, which is the limit.")
    return data


def _brackets_and_commas(data: bytes) -> int:
    return sum(data.count(sign) for sign in b"[{,")
