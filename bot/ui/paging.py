"""One page of a long view, with the buttons that turn it."""

from collections.abc import Iterable, Sequence

from bot.text import markdown
from bot.ui import cards, controls
from bot.ui.cards import Card, Item, button


def page(
    title: str,
    blocks: Iterable[str],
    control: controls.Page,
    items: Sequence[Item] = (),
    *,
    private: bool,
    refresh: bool = False,
) -> Card:
    """Draw the page that a control asks for, or the last one if there are fewer."""
    pages = markdown.pages(blocks)
    number = min(control.number, len(pages) - 1)
    footer = f"Page {number + 1} of {len(pages)}" if len(pages) > 1 else None
    turning = turners(control, number, more=number + 1 < len(pages))
    if refresh:
        turning.insert(0, button("Refresh", controls.Page(control.campaign, control.view, control.character, number)))
    return Card(embed=cards.embed(title, pages[number], footer=footer), items=[*items, *turning], private=private)


def turners(
    control: controls.Page, number: int, *, more: bool, labels: tuple[str, str] = ("Previous", "Next")
) -> list[Item]:
    """Make the buttons to the pages on either side."""
    wanted = [(labels[0], number - 1)] if number else []
    if more:
        wanted.append((labels[1], number + 1))
    return [button(label, controls.Page(control.campaign, control.view, control.character, to)) for label, to in wanted]
