"""Turns plain text into Discord's markdown, and long text into pages."""

import re
from collections.abc import Iterable, Iterator

from bot.engine.names import units

PAGE = 3800
"""An embed's description holds 4,096 characters. The rest is room for a heading or a last line."""
CONTENT = 1950
"""A message's content holds 2,000 characters."""

# discord.py's escape_markdown leaves links, mentions, emoji codes and numbered lists alive.
_MARKUP = re.compile(
    r"""
    [\\*_~`|<>\[\]#@:&+.)-]     # Any of these characters (one class is quick to scan for), where it is markup:
    (?: (?<=[^:&+.)-])          # all but the last six, anywhere;
      | (?<=:)(?=\S)            # a colon, in a link or an emoji code;
      | (?<=&)(?=\w+;)          # an ampersand, in an entity;
      | (?<=^[-+])              # a bullet;
      | (?<=\d[.)])(?=[ ])      # the number of a list item.
    )""",
    re.MULTILINE | re.VERBOSE,
)


def escape(text: str) -> str:
    return _MARKUP.sub(lambda found: "\\" + found[0], text)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def mention(user: int) -> str:
    """Return a user mention. It pings only outside an embed, and only if the card is addressed to that user."""
    return f"<@{user}>"


def pages(blocks: Iterable[str], size: int = PAGE) -> list[str]:
    """Join text blocks into pages, splitting a block only if it is longer than a page. Return at least one page."""
    done: list[list[str]] = [[]]
    room = size
    for piece in (piece for block in blocks for piece in _pieces(block, size)):
        needed = units(piece) + 1
        if needed > room and done[-1]:
            done.append([])
            room = size
        done[-1].append(piece)
        room -= needed
    return ["\n".join(page).strip() for page in done]


def fitted(blocks: Iterable[str], size: int = PAGE) -> str:
    """Join as many blocks as fit in `size`, and add an ellipsis if any text was left out."""
    first, *cut = pages(blocks, size - 2)
    return first + " …" * bool(cut)


def shared_out(blocks: list[str], size: int) -> list[str]:
    """Truncate blocks so that together they fit in `size`. Short ones stay whole, and long ones share the rest."""
    fair = size
    for left, block in zip(range(len(blocks), 0, -1), sorted(blocks, key=units), strict=True):
        fair = size // left
        if units(block) >= fair:
            break
        size -= units(block) + 1
    return [block if units(block) < fair else fitted(block.split("\n"), fair) for block in blocks]


def _pieces(block: str, size: int) -> Iterator[str]:
    """Split a block that is longer than a page, at line breaks if possible, or else at spaces."""
    while units(block) >= size:
        head = block[: size - 1]
        if units(head) >= size:
            head = head[: size // 2 - 1]
        cut = next((at for at in (head.rfind("\n"), head.rfind(" ")) if at > 0), len(head))
        yield block[:cut]
        block = block[cut:].lstrip()
    yield block
