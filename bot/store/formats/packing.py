"""Writes an export so that it can be sent and read back: spaced for editing if it fits, and compressed if it must."""

import gzip
import zlib

import msgspec

from bot.engine import limits
from bot.engine.errors import InputError, LimitError

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_WITH_HEADER = 16 + zlib.MAX_WBITS


def pack(keys: dict[str, object], limit: int) -> bytes:
    """Write JSON in the most readable form that is within a limit."""
    compact = msgspec.json.encode(keys)
    if len(compact) <= limit:
        spaced = msgspec.json.format(compact) + b"\n"
        return spaced if len(spaced) <= limit else compact
    if len(compact) <= limits.UNPACKED_BYTES and len(packed := gzip.compress(compact, 6, mtime=0)) <= limit:
        return packed
    raise LimitError(
        "That is too large to send, even compressed. Whoever hosts the bot can save it with `harmtrack backup`."
    )


def is_packed(data: bytes) -> bool:
    """Tell whether a file is compressed."""
    return data.startswith(_GZIP)


def unpack(data: bytes) -> bytes:
    """Give a file's JSON, whether or not it was compressed."""
    if data.startswith(_ZIP):
        raise InputError("That is a zip archive. Attach the file that is inside it.")
    if not is_packed(data):
        return data
    reader = zlib.decompressobj(_WITH_HEADER)
    try:
        unpacked = reader.decompress(data, limits.UNPACKED_BYTES + 1)
    except zlib.error:
        raise InputError("The compressed file is damaged. Download it again.") from None
    if len(unpacked) > limits.UNPACKED_BYTES:
        raise LimitError(f"That file unpacks to more than {limits.UNPACKED_BYTES >> 20} MiB, which is the limit.")
    if not reader.eof:
        raise InputError("The compressed file is cut short. Download it again.")
    return unpacked
