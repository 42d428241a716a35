"""Splits a long view into pages, with Previous and Next buttons."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.text import markdown
from bot.ui import cards, controls
from bot.ui.cards import Card, Item, button


def pick(blocks: Iterable[str], number: int, size: int = markdown.PAGE) -> tuple[str, int, int]:
    """Return (text, page number from 0, page count). A number past the end selects the last page."""
    pages = markdown.pages(blocks, size)
    number = min(number, len(pages) - 1)
    return pages[number], number, len(pages)


def footer(number: int, total: int) -> str | None:
    return f"Page {number + 1} of {total}" if total > 1 else None


def page(
    title: str,
    blocks: Iterable[str],
    control: controls.Page,
    items: Sequence[Item] = (),
    *,
    private: bool,
    refresh: bool = False,
) -> Card:
    text, number, total = pick(blocks, control.number)
    again = [button("Refresh", replace(control, number=number))] if refresh else []
    items = [*items, *again, *turners(control, number, more=number + 1 < total)]
    return Card(embed=cards.embed(title, text, footer=footer(number, total)), items=items, private=private)


def turners(
    control: controls.Page | controls.SummaryPage,
    number: int,
    *,
    more: bool,
    labels: tuple[str, str] = ("Previous", "Next"),
) -> list[Item]:
    """Make the Previous and Next buttons for page `number`. `more` is True if there is a next page."""
    back = [button(labels[0], replace(control, number=number - 1))] if number else []
    return [*back, button(labels[1], replace(control, number=number + 1))] if more else back
