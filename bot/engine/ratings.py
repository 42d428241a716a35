"""Parses the approach ratings typed in a form."""

import re
from collections.abc import Sequence

from bot.engine.errors import InputError
from bot.engine.names import listed, quote
from bot.engine.terms import Approach


def in_a_row(typed: str, approaches: Sequence[Approach]) -> dict[Approach, int]:
    """Parse one rating per approach, as in `2 1 3`, `2, 1, 3` or `213`. Empty text returns an empty dict."""
    words = [word for word in re.split(r"[\s,;/·]+", typed) if word]
    if len(words) == 1 and len(words[0]) == len(approaches):
        words = list(words[0])
    if words and (len(words) != len(approaches) or not all(word.isdecimal() for word in words)):
        raise InputError(
            f"{quote(typed)} is not {len(approaches)} numbers. Type one each for "
            f"{listed(each.label for each in approaches)}, with spaces between."
        )
    return dict(zip(approaches, map(int, words), strict=False))
