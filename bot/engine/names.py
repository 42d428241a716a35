"""Validating, matching and formatting names and notes. Names are stored as typed and compared after `fold`."""

import difflib
import heapq
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from urllib.parse import quote as percent_encoded

from bot.engine import limits
from bot.engine.errors import InputError, LimitError, NotFoundError

# Control codes, lone surrogates and direction overrides, which would garble the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# Invisible characters: Unicode's default ignorable characters, and the blank Braille cell.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# `fold` drops invisible characters, spaces, dashes, apostrophes, quotes and accents, but not other scripts' marks.
_IGNORED = re.compile(f"[-\\s'\"`\u02b9-\u02bf\u2010-\u2015\u2018-\u201f\u2032\u2212\ua78c\u0300-\u036f{_INVISIBLE}]")
# Invisible characters to strip from a name. Those that modify the preceding letter or emoji are kept.
_STRAY = re.compile(
    f"(?:^|(?<=[\x00-\x2f:-\u024f]))[{_INVISIBLE}]+"
    f"|(?![\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff])[{_INVISIBLE}]"
)
# Characters that continue the previous letter: a joiner, a skin tone, or the rest of a Hangul syllable.
_CONTINUES = re.compile("[\u200d\U0001f3fb-\U0001f3ff\u1161-\u11ff]")
_LINK = re.compile(
    r"https://(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z]{2,}(?::[1-5]?[0-9]{1,4})?(?:[/?#][!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_HOST = re.compile(r"(?<=//)[^/?#:]{1,253}")
_ATTACHMENT = re.compile(r"https://(?:cdn\.discordapp\.com|media\.discordapp\.net)/", re.IGNORECASE)
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})
_COMPARED_CLOSELY = 20

SHOWN = 8
"""The most items that `listed` shows. A longer list ends with "and N more"."""
REMEMBERED = 8192
"""The size of the `fold` cache: enough for the names of several full campaigns."""

PARTY, EVERYONE, NPCS = "party", "everyone", "npcs"
UNNAMED = "Unnamed"
LABEL_MARK = "·"
"""Autocomplete puts this between a name and its label, as in `Mira · Fog 2`."""


def tidy(text: str) -> str:
    """Remove unprintable characters, and collapse whitespace to single spaces."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


@lru_cache(maxsize=REMEMBERED)
def fold(text: str) -> str:
    """Normalize a name for comparison, so that `O’Hara`, `ohara` and `Ó Hara` are equal."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def units(text: str) -> int:
    """Return the length in UTF-16 code units, in which most emoji count as two. Discord may measure text this way."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, length: int) -> str:
    """Truncate text to `length` characters, ending with an ellipsis if it was cut."""
    return text if len(text) <= length else text[: length - 1] + "…"


def fit(text: str, room: int) -> str:
    """Truncate text to `room` UTF-16 code units, for Discord's length limits."""
    if units(text) <= room:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * room - 2].decode("utf-16-le", "ignore") + "…"


def quote(text: str) -> str:
    """Put user input in quotation marks, truncated to fit any reply."""
    return f'"{clip(tidy(text[: limits.NOTE]), limits.NAME + 1)}"'


def listed(words: Iterable[str], last: str = "and") -> str:
    """Join words as `a, b and c`. A long list is cut short, and ends like `and 3 more`."""
    items = list(words)
    if len(items) > SHOWN:
        items[SHOWN - 1 :] = [f"{len(items) - SHOWN + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def numbered(name: str) -> Iterator[str]:
    return (f"{name} {number}" for number in count(1))


def valid_note(text: str) -> str:
    note = tidy(text)
    if len(note) > limits.NOTE:
        raise LimitError(f"A note can be {limits.NOTE} characters at most, and this one is {len(note)}.")
    return note


def valid_name(text: str) -> str:
    """Return the tidied name, or raise if it is too long or could not be typed into a command."""
    name = tidy(_STRAY.sub("", text))
    if len(name) > limits.NAME:
        raise LimitError(f"A name can be {limits.NAME} characters at most, and this one is {len(name)}.")
    if not fold(name):
        raise InputError("A name needs at least one letter, digit or symbol.")
    if "," in name:
        raise InputError("A name cannot contain a comma, because commas separate the names in a list.")
    if LABEL_MARK in name:
        raise InputError(f"A name cannot contain {LABEL_MARK}, because the bot puts that after names in menus.")
    return name


def valid_character_name(text: str) -> str:
    """Like `valid_name`, but also reject `party`. Imports use this, not the stricter `new_character_name`."""
    name = valid_name(text)
    if fold(name) == PARTY:
        raise InputError(f'{quote(name)} cannot be a name, because "party" means every player character.')
    return name


def new_character_name(text: str, was: str = "") -> str:
    """Like `valid_character_name`, but also reject `everyone` and `npcs`, unless that is the current name, `was`."""
    name = valid_character_name(text)
    means = {EVERYONE: "the player characters of every scene", NPCS: "every NPC in the scene"}.get(fold(name))
    if means and fold(name) != fold(was):
        raise InputError(f'{quote(name)} cannot be a name, because "{fold(name)}" means {means}.')
    return name


def valid_portrait(text: str) -> str:
    """Return a normalized image URL, or "" for blank or `-`. Strip the expiring query from Discord attachment URLs."""
    link = text.strip().strip("<>")
    if link in ("", "-"):
        return ""
    with suppress(UnicodeError):  # An invalid link is rejected below.
        link = _HOST.sub(lambda host: host[0].encode("idna").decode(), link, count=1)
        link = percent_encoded(link, safe=string.punctuation)
    if not _LINK.fullmatch(link):
        raise InputError("A portrait must be a link to a picture that starts with https://, or - for none.")
    if _ATTACHMENT.match(link):
        link = link.partition("?")[0]
    if len(link) > limits.LINK:
        raise LimitError(f"A portrait's link can be {limits.LINK} characters at most, and this one is {len(link)}.")
    return "https" + link[len("https") :]  # Phone keyboards capitalize the first letter.


def unlabel(text: str) -> str:
    """Strip the suffix that autocomplete adds to a name, so that `Mira · Fog 2` becomes `Mira`."""
    return text.partition(LABEL_MARK)[0].strip()


def split(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if fold(name)]
    if not names:
        raise InputError("Give a name, or several with commas between them.")
    return names


def closeness(typed: str, name: str) -> int | None:
    """Rank a match: 0 is exact, 1 a prefix, 2 a prefix of a later word, 3 a substring, and None no match."""
    key, whole = fold(typed), fold(name)
    if key not in whole:
        return None
    if whole.startswith(key):
        return 0 if whole == key else 1
    return 2 if any(fold(name[gap.end() :]).startswith(key) for gap in re.finditer(r"\W+", name)) else 3


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that `typed` is most likely a typo of, or None."""
    by_key = {fold(name): name for name in names}
    key = fold(typed[: limits.NOTE])[: limits.NAME]
    letters = set(key)  # difflib is slow, so it only gets the names with the most letters in common.
    likely = heapq.nsmallest(_COMPARED_CLOSELY, by_key, lambda other: len(letters.symmetric_difference(other)))
    near = difflib.get_close_matches(key, likely, n=1, cutoff=0.65)
    return by_key[near[0]] if near else None


def hint(typed: str, names: Iterable[str]) -> str:
    """Return " Did you mean X?" to append to an error, or "" if no name is close."""
    return f" Did you mean {near}?" if (near := nearest(typed, names)) else ""


def pick(typed: str, names: Iterable[str], what: str, advice: str = "") -> str:
    """Return the name that equals `typed`, or else the only one with a word that starts with `typed`.

    Raise if several match or none does. The error for none is "No <what> <typed>.", then a close name or else `advice`.
    """
    known = list(dict.fromkeys(names))
    exact = [name for name in known if fold(name) == fold(typed)]
    for matches in ([name for name in exact if name == tidy(typed)], exact, [n for n in known if starts(typed, n)]):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{quote(typed)} could be {listed(matches, 'or')}. Which one?")
    raise NotFoundError(f"No {what} {quote(typed)}.{hint(typed, known) or advice}")


def starts(typed: str, name: str) -> bool:
    """Return True if `name` or one of its words starts with `typed`."""
    key = fold(typed)
    if not key or key not in fold(name):
        return False
    for start in (0, *(gap.end() for gap in re.finditer(r"\W+", name))):
        so_far = ""
        for at in range(start, len(name)):
            so_far += fold(name[at])
            if so_far == key and _breaks_after(name, at):  # Never match part of an emoji or number, as 1 in 12.
                return True
            if not key.startswith(so_far):
                break
    return False


def _breaks_after(name: str, at: int) -> bool:
    last, following = name[at], name[at + 1 : at + 2]
    if not following:
        return True
    joined = last == "\u200d" or _CONTINUES.match(following) or unicodedata.category(following).startswith("M")
    return not joined and not (last.isnumeric() and following.isnumeric())
