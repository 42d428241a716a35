"""Enforces file size limits. An export is indented JSON if that fits, else compact JSON, else gzip."""

import gzip
import re
import unicodedata
import zlib
from typing import NamedTuple

import msgspec

from bot.engine import limits
from bot.engine.errors import InputError, LimitError

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_WITH_HEADER = 16 + zlib.MAX_WBITS


class Bounds(NamedTuple):
    """The size limits for one kind of file."""

    sent: int  # Bytes, as the file is attached.
    unpacked: int  # Bytes, once it is decompressed.
    signs: int  # Opening brackets and commas, a cheap estimate of the number of values.


SMALL = Bounds(limits.FILE_BYTES, limits.CHARACTER_UNPACKED_BYTES, limits.BRACKETS_AND_COMMAS)
CAMPAIGN = Bounds(limits.CAMPAIGN_FILE_BYTES, limits.UNPACKED_BYTES, limits.CAMPAIGN_BRACKETS_AND_COMMAS)


def pack(keys: dict[str, object], bounds: Bounds) -> bytes:
    """Encode JSON in the most readable form that fits the limits. Raise `LimitError` if none does."""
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
    """Return a safe file name. Discord may drop non-ASCII letters, so a name with any also gets a checksum."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    if not (words and name.isascii()):
        words.append(f"{zlib.crc32(name.encode()) >> 16:04x}")
    return f"{'-'.join(words)}.{extension}{'.gz' if is_packed(data) else ''}"


def is_packed(data: bytes) -> bool:
    """Return whether the data is gzipped."""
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
