"""Reads the lines of a `.env` file, however a person or a shell wrote them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.store.formats.decoding import decode

QUOTES = "\"'“”‘’`"

_STANDARD = re.compile(
    r"""
    [^\S\n]* (?:export[^\S\n]+)? ('?) (?P<key>[^=\#\s'][^=\#\s]*) \1
    (?: [^\S\n]* = [^\S\n]*?
        (?: '(?P<single>(?:\\.|[^'\\])*)' (?:\#[^\n]*)?
          | "(?P<double>[^"\n]*|(?:\\.|[^"\\])*)" (?:\#[^\n]*)?  # Read with no escapes, so that "C:\new" is a path.
          | (?P<bare>[^\s'"][^\n]*?)??
        )
      | \#[^\n]*
    )?
    (?:[^\S\n]+\#[^\n]*)? [^\S\n]* (?:\n|\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_SHELL_WORD = re.compile(r"^(?:(?:export|set)\s+|\$env:)", re.IGNORECASE)
_IN_QUOTES = re.compile(rf"^[{QUOTES}](\w.*=.*)[{QUOTES}](?:\s+#.*)?$")
_INVISIBLE = re.compile("[\x00\u200b\ufeff]")
_UTF16_START = re.compile(rb"\xff\xfe|\xfe\xff|.?\x00", re.DOTALL)
_UTF16_LINES = re.compile(rb"((?:(?:\xff\xfe)?[^\x00]\x00(?:..)*?(?:(?<=\n\x00)|\Z))+)", re.DOTALL)
_UTF8_SETTING = re.compile(rb"[A-Za-z_]{12} ?=")


@dataclass(frozen=True)
class Line:
    """A line, or several that one quoted value spans. One that sets nothing has no key."""

    number: int
    text: str = field(repr=False)
    key: str = field(default="", repr=False)
    value: str = field(default="", repr=False)
    standard: bool = True
    """Whether it is the usual KEY=value, in the encoding that the file starts in."""

    @property
    def is_comment(self) -> bool:
        """Whether it starts with #."""
        return self.text.lstrip().startswith("#")


def read(data: bytes) -> list[Line]:
    """Give every line, with its key in capitals."""
    lines: list[Line] = []
    number = 1
    for index, text in enumerate(_stretches(data)):
        lines += [replace(line, standard=False) if index else line for line in _lines(text, number)]
        number += text.count("\n")
    return lines


def _stretches(data: bytes) -> list[str]:
    """Decode each stretch by itself: PowerShell's >> appends UTF-16 to any file, and cmd's never does."""
    if b"\x00" not in data or (_UTF16_START.match(data) and not _UTF8_SETTING.search(data)):
        return [decode(data)]
    return [decode(stretch) for stretch in _UTF16_LINES.split(data) if stretch]


def _lines(text: str, number: int) -> Iterator[Line]:
    start = 0
    while start < len(text):
        found = _STANDARD.match(text, start)
        end = found.end() if found else text.find("\n", start) + 1 or len(text)
        written = text[start:end].removesuffix("\n")
        line = Line(number, written, *_setting(found)) if found else Line(number, written)
        yield line if line.key.isidentifier() else _as_from_a_shell(line)
        number += text.count("\n", start, end)
        start = end


def _as_from_a_shell(line: Line) -> Line:
    """Read `set KEY=value`, `$env:KEY = "value"`, or a line that cmd's echo left in its quotes."""
    bare = _SHELL_WORD.sub("", _INVISIBLE.sub("", line.text).strip().removesuffix(";"))
    found = _STANDARD.match(_SHELL_WORD.sub("", _IN_QUOTES.sub(r"\1", bare)))
    if found and found["key"].isidentifier() and "=" in bare:
        return Line(line.number, line.text, *_setting(found), standard=False)
    return line


def _setting(found: re.Match[str]) -> tuple[str, str]:
    unescaped = re.sub(r"\\([\\'])", r"\1", found["single"] or "")
    return found["key"].upper(), unescaped or found["double"] or found["bare"] or ""
