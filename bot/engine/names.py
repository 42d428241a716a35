"""Names and notes: kept as typed, compared in one normal form."""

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
# What cannot be seen: Unicode's default ignorable characters, and the blank Braille cell.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Those, and spaces, dashes, apostrophes, quotes and accents. The marks of other scripts stay.
_IGNORED = re.compile(f"[-\\s'\"`\u02b9-\u02bf\u2010-\u2015\u2018-\u201f\u2032\u2212\ua78c\u0300-\u036f{_INVISIBLE}]")
# A few of them shape the letter or the emoji before them, and stay in a name that has one there.
_STRAY = re.compile(
    f"(?:^|(?<=[\x00-\x2f:-\u024f]))[{_INVISIBLE}]+"
    f"|(?![\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff])[{_INVISIBLE}]"
)
# A letter goes on through these: a joiner, a skin tone, or the rest of a Hangul syllable.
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
"""How many things a sentence lists before it counts the rest."""
REMEMBERED = 8192
"""How many names keep their compared form in memory: those of several full campaigns."""

PARTY, EVERYONE, NPCS = "party", "everyone", "npcs"
UNNAMED = "Unnamed"
LABEL_MARK = "·"
"""Autocomplete puts this between a name and what it adds, as in `Mira · Fog 2`."""


def tidy(text: str) -> str:
    """Put typed text on one printable line."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


@lru_cache(maxsize=REMEMBERED)
def fold(text: str) -> str:
    """Give the form in which names are compared, so that `O’Hara`, `ohara` and `Ó Hara` are one."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def units(text: str) -> int:
    """Count in UTF-16 units, where an emoji is two: the stricter of the ways that Discord may count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, length: int) -> str:
    """Shorten text to a number of characters, with an ellipsis if anything went."""
    return text if len(text) <= length else text[: length - 1] + "…"


def fit(text: str, room: int) -> str:
    """Shorten text for a place where Discord has only so much room, in `units`."""
    if units(text) <= room:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * room - 2].decode("utf-16-le", "ignore") + "…"


def quote(text: str) -> str:
    """Repeat what someone typed, at a length that fits any reply."""
    return f'"{clip(tidy(text[: limits.NOTE]), limits.NAME + 1)}"'


def listed(words: Iterable[str], last: str = "and") -> str:
    """Join words as a sentence would, and count those past the first few."""
    items = list(words)
    if len(items) > SHOWN:
        items[SHOWN - 1 :] = [f"{len(items) - SHOWN + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    """Write `1 turn` or `2 turns`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def numbered(name: str) -> Iterator[str]:
    """Give `Bandit 1`, `Bandit 2` and so on without end."""
    return (f"{name} {number}" for number in count(1))


def valid_note(text: str) -> str:
    """Tidy a note, or refuse one that is too long."""
    note = tidy(text)
    if len(note) > limits.NOTE:
        raise LimitError(f"A note can be {limits.NOTE} characters at most, and this one is {len(note)}.")
    return note


def valid_name(text: str) -> str:
    """Tidy a new name, or refuse one that could not be typed back."""
    name = tidy(_STRAY.sub("", text))
    if len(name) > limits.NAME:
        raise LimitError(f"A name can be {limits.NAME} characters at most, and this one is {len(name)}.")
    if not fold(name):
        raise InputError("A name needs at least one letter, digit or symbol.")
    if "," in name:
        raise InputError("A name cannot hold a comma, because commas separate the names in a list.")
    if LABEL_MARK in name:
        raise InputError(f"A name cannot hold {LABEL_MARK}, because the bot puts that after names in menus.")
    return name


def valid_character_name(text: str) -> str:
    """Do as `valid_name`, and refuse `party`. A name from a file need only pass this."""
    name = valid_name(text)
    if fold(name) == PARTY:
        raise InputError(f'{quote(name)} cannot be a name, because "party" means every player character.')
    return name


def new_character_name(text: str, was: str = "") -> str:
    """Do as `valid_character_name`, and refuse the other groups' words, unless that `was` the name already."""
    name = valid_character_name(text)
    means = {EVERYONE: "the player characters of every scene", NPCS: "every NPC in the scene"}.get(fold(name))
    if means and fold(name) != fold(was):
        raise InputError(f'{quote(name)} cannot be a name, because "{fold(name)}" means {means}.')
    return name


def valid_portrait(text: str) -> str:
    """Tidy a link to a picture, or `-` for none. A Discord attachment's expires unless its query is dropped."""
    link = text.strip().strip("<>")
    if link in ("", "-"):
        return ""
    with suppress(UnicodeError):  # It is then no link.
        link = _HOST.sub(lambda host: host[0].encode("idna").decode(), link, count=1)
        link = percent_encoded(link, safe=string.punctuation)
    if not _LINK.fullmatch(link):
        raise InputError("A portrait must be a link to a picture that starts with https://, or - for none.")
    if _ATTACHMENT.match(link):
        link = link.partition("?")[0]
    if len(link) > limits.LINK:
        raise LimitError(f"A portrait's link can be {limits.LINK} characters at most, and this one is {len(link)}.")
    return "https" + link[len("https") :]  # A phone starts it with a capital.


def unlabel(text: str) -> str:
    """Drop what autocomplete showed after a name."""
    return text.partition(LABEL_MARK)[0].strip()


def split(text: str) -> list[str]:
    """Split a list of names at its commas."""
    names = [name.strip() for name in text.split(",") if fold(name)]
    if not names:
        raise InputError("Give a name, or several with commas between them.")
    return names


def closeness(typed: str, name: str) -> int | None:
    """Rank a match: 0 is the name, 1 its start, 2 the start of a later word, 3 anywhere in it."""
    key, whole = fold(typed), fold(name)
    if key not in whole:
        return None
    if whole.startswith(key):
        return 0 if whole == key else 1
    return 2 if any(fold(name[gap.end() :]).startswith(key) for gap in re.finditer(r"\W+", name)) else 3


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """Find the name that this may be a slip for."""
    by_key = {fold(name): name for name in names}
    key = fold(typed[: limits.NOTE])[: limits.NAME]
    letters = set(key)  # A close comparison is slow, so only the names with the most letters in common get one.
    likely = heapq.nsmallest(_COMPARED_CLOSELY, by_key, lambda other: len(letters.symmetric_difference(other)))
    near = difflib.get_close_matches(key, likely, n=1, cutoff=0.65)
    return by_key[near[0]] if near else None


def hint(typed: str, names: Iterable[str]) -> str:
    """Suggest the nearest name as a sentence to append, if any is near."""
    return f" Did you mean {near}?" if (near := nearest(typed, names)) else ""


def pick(typed: str, names: Iterable[str], what: str, advice: str = "") -> str:
    """Find the one name that was meant: an exact one, or the only one that starts that way."""
    known = list(dict.fromkeys(names))
    exact = [name for name in known if fold(name) == fold(typed)]
    for matches in ([name for name in exact if name == tidy(typed)], exact, [n for n in known if starts(typed, n)]):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"{quote(typed)} could be {listed(matches, 'or')}. Which one?")
    raise NotFoundError(f"No {what} {quote(typed)}.{hint(typed, known) or advice}")


def starts(typed: str, name: str) -> bool:
    """Tell whether this is how a name, or a later word of it, starts: in whole letters and whole numbers."""
    key = fold(typed)
    if not key or key not in fold(name):
        return False
    for start in (0, *(gap.end() for gap in re.finditer(r"\W+", name))):
        so_far = ""
        for at in range(start, len(name)):
            so_far += fold(name[at])
            if so_far == key and _breaks_after(name, at):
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
