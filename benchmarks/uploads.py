"""The costliest files that the limits let a user send, of each kind: some that are refused, and some that are taken."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import msgspec

from benchmarks.payloads import GM, Json
from bot.engine import limits
from bot.engine.rules import RESTRAINED
from bot.store.formats import decoding
from bot.store.formats.decoding import Bounds

# With one emoji in it, Python keeps every character of a text in four bytes.
_NOTE = ("🩸" + "Πονάει στο κρύο " * limits.NOTE)[: limits.NOTE - 1] + "."
_SHORT_NOTE = _NOTE[:190]  # With notes this long, the most that a campaign may hold is also its largest size.
_PERMANENT_MARKS = 1000
_DEPTH = 50
_KEY_PARTS = 8


class Kind(NamedTuple):
    """A command that takes a file, who sends it, and some words that its answer has only if the file is taken."""

    name: str
    command: str
    seat: int
    says: str


class Upload(NamedTuple):
    """A file, which is made only when it is wanted."""

    kind: Kind
    title: str
    make: Callable[[], bytes]


CHARACTER = Kind("Character", "character import", 1, "is imported")
CAMPAIGN = Kind("Campaign", "campaign import", GM, "is imported")
RULES = Kind("House rules", "campaign rules", GM, "what would change")


def worst() -> Iterator[Upload]:
    """Give every file, kind by kind."""
    yield from _invalid_json(CHARACTER, decoding.SMALL)
    yield Upload(CHARACTER, "every list full", _character)
    yield Upload(RULES, "small values", _small_toml_values)
    yield Upload(RULES, "dotted keys", _dotted_keys)
    yield Upload(RULES, "a full catalogue", _catalogue)
    yield from _invalid_json(CAMPAIGN, decoding.CAMPAIGN)
    yield Upload(CAMPAIGN, "too many questions", _too_many_questions)
    yield Upload(CAMPAIGN, "the most characters", _most_characters)
    yield Upload(CAMPAIGN, "the fullest characters", _fullest_characters)


def _invalid_json(kind: Kind, most: Bounds) -> Iterator[Upload]:
    yield Upload(kind, "too many values", partial(_too_many_values, most))
    yield Upload(kind, "nested lists and texts", partial(_nested_lists, most))
    yield Upload(kind, "unknown keys", partial(_unknown_keys, most))
    yield Upload(kind, "texts in Windows-1252", partial(_windows_text, most))


def _too_many_values(most: Bounds) -> bytes:
    return gzip.compress(b"[" + b"{}," * (most.unpacked // 3 - 2) + b"{}]")


def _nested_lists(most: Bounds) -> bytes:
    """Make a list of nearly every bracket that is allowed, and fill the rest of the size with texts between them."""
    count = most.signs // (_DEPTH + 2) - 1
    item = (b"[" * _DEPTH + b"]" * _DEPTH + ',"🩸'.encode()).ljust(most.unpacked // count - 3, b"a") + b'"'
    return gzip.compress(b"[" + b",".join([item] * count) + b"]")


def _unknown_keys(most: Bounds) -> bytes:
    return _packed({str(number): "" for number in range(most.signs)})


def _windows_text(most: Bounds) -> bytes:
    """Fill the size with texts whose encoding has to be worked out."""
    line = ('"' + "Zoë’s café " * 20 + '",\r\n').encode("cp1252")
    return gzip.compress(b"[" + line * (most.unpacked // len(line) - 1) + b'""]')


def _too_many_questions() -> bytes:
    """Give each character the most questions that one may have, which only their total forbids."""
    waiting = [{"ask": "call"}] * limits.QUESTIONS_IN_A_FILE
    return _packed({"characters": [{"name": str(number), "waiting": waiting} for number in range(limits.CHARACTERS)]})


def _character() -> bytes:
    return _packed(_sheet(0, _PERMANENT_MARKS, limits.QUESTIONS_IN_A_FILE, _NOTE))


def _most_characters() -> bytes:
    return _campaign(limits.CHARACTERS, 0, limits.HELD_IN_A_FILE // limits.CHARACTERS - limits.CONDITIONS)


def _fullest_characters() -> bytes:
    held = limits.CONDITIONS + _PERMANENT_MARKS + limits.QUESTIONS_IN_A_FILE
    return _campaign(limits.HELD_IN_A_FILE // held, _PERMANENT_MARKS, limits.QUESTIONS_IN_A_FILE)


def _campaign(characters: int, marks: int, questions: int) -> bytes:
    return _packed({"characters": [_sheet(number, marks, questions, _SHORT_NOTE) for number in range(characters)]})


def _sheet(number: int, marks: int, questions: int, note: str) -> Json:
    """Give a character whose conditions each bring a house rule, with one note on everything."""
    names = (f"Affliction {number} {each}" for each in range(limits.CONDITIONS))
    return {
        "name": f"Veteran {number}",
        "conditions": [
            {"name": name, "note": note, "house_rule": {"name": name, "tier": "major", "meaning": note}}
            for name in names
        ],
        "permanent": [note] * marks,
        "waiting": [{"ask": "resist", "harm": "physical", "note": note, "wound": note}] * questions,
        "clocks": [{"name": f"Clock {each}", "size": limits.TRACK} for each in range(limits.CLOCKS_ON_A_SHEET)],
    }


def _packed(keys: Json) -> bytes:
    return gzip.compress(msgspec.json.encode(keys), 6)


def _small_toml_values() -> bytes:
    return b"a=[" + b"1," * (limits.BRACKETS_AND_COMMAS - 1) + b"]"


def _dotted_keys() -> bytes:
    """Fill the file with keys of as many parts as are allowed, each of which is a table."""
    parts = ".a" * (_KEY_PARTS - 1)
    lines = "".join(f"{number}{parts}=1\n" for number in range(limits.FILE_BYTES // len(parts)))
    return f"[a{parts}]\n{lines}".encode()[: limits.FILE_BYTES].rpartition(b"\n")[0]


def _catalogue() -> bytes:
    names = [RESTRAINED, *(f"Affliction {number} ".ljust(limits.NAME, "é") for number in range(1, limits.CATALOGUE))]
    return "".join(
        f'[[conditions]]\nname = "{name}"\ntier = "major"\nmeaning = "{_NOTE}"\nupgrade = "{names[number - 1]}"\n'
        for number, name in enumerate(names)
    ).encode()
