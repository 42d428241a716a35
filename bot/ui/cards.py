"""Defines `Card`, a message ready to send, and helpers for its embed, text, pages and buttons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import discord
from discord import ButtonStyle
from msgspec.structs import replace

from bot.engine.names import fit, units
from bot.engine.terms import Result
from bot.play.state.records import Key
from bot.text import markdown
from bot.text.markdown import bold, escape
from bot.text.narration import Role, Told
from bot.ui import controls
from bot.ui.controls import Control, MoreButtons

Item = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]

# Colour is never the only signal: the text always says the same thing.
PLAIN, HARM, GOOD, WARNING = 0x7A869A, 0xD9534F, 0x3FA66B, 0xE0A030
RESULTS = {Result.DIRE: HARM, Result.BOTCHED: HARM, Result.MESSY: WARNING, Result.GOOD: GOOD, Result.PERFECT: GOOD}
MENU_SIZE = 25
MOST_BUTTONS = 10
_MOST_PINGED = 50


class Address(NamedTuple):
    """Who is mentioned at the start of a card. With no `players`, the card is addressed to the GM."""

    players: tuple[int, ...] = ()
    pings_gm: bool = False
    pings_actor: bool = True  # Ping a player even if their own action posts the card.
    unpinged: frozenset[int] = frozenset()  # Not pinged, because a ping would bring them into a private scene.

    @property
    def pinged(self) -> tuple[int, ...]:
        return tuple(each for each in self.players if each not in self.unpinged)


class File(NamedTuple):
    """An attachment. If Discord rejects it, `if_refused` replaces the message's text."""

    name: str
    data: bytes
    if_refused: str | None = None


class Live(NamedTuple):
    """Identifies the live card that a message shows. `is_spent` means that the message should be deleted."""

    key: Key
    is_open: bool
    is_spent: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    content: str | None = None
    embed: discord.Embed | None = None
    items: Sequence[Item] = ()
    private: bool = False
    to: Address | None = None
    file: File | None = None
    live: Live | None = None
    has_more: bool = False  # True if the card has later pages.

    @property
    def text(self) -> str | None:
        """The content, prefixed with the players' mentions or "GM" if the card is addressed to anyone."""
        return (
            f"{' '.join(map(markdown.mention, self.to.players)) or 'GM'}, {self.content}" if self.to else self.content
        )


class Buttons(NamedTuple):
    """An edit that replaces a message's controls. It also replaces the text if `content` is set."""

    items: Sequence[Item] = ()
    content: str | None = None


def players(ids: Iterable[int | None]) -> tuple[int, ...]:
    """Return the ids without duplicates or None. The count is capped so that the mentions fit in a message."""
    return tuple(filter(None, dict.fromkeys(ids)))[:_MOST_PINGED]


def embed(title: str, description: str, colour: int = PLAIN, footer: str | None = None) -> discord.Embed:
    """Make an embed from a plain title, and a description that is already markdown."""
    escaped = markdown.escape(title)
    if units(escaped) > 256:
        escaped = markdown.escape(fit(title, 128))
    made = discord.Embed(title=escaped or None, description=description or None, colour=colour)
    return made.set_footer(text=footer) if footer else made


def with_portrait(made: discord.Embed, link: str) -> discord.Embed:
    """Set the embed's thumbnail in place, if there is a link. Discord fetches the image; the bot never does."""
    return made.set_thumbnail(url=link) if link else made


def button(label: str, control: Control, style: ButtonStyle = ButtonStyle.secondary, row: int | None = None) -> Item:
    return discord.ui.Button(label=fit(label, 80), custom_id=control.custom_id, style=style, row=row)


def with_more_menu(campaign: int, items: Sequence[Item], most: int = MOST_BUTTONS) -> list[Item]:
    """Move the buttons that do not fit into a "More" menu. The menu holds 25, and any beyond that are dropped."""
    buttons = [item for item in items if isinstance(item, discord.ui.Button)]
    rest = buttons[most:][:MENU_SIZE]
    if not rest:
        return list(items)
    choices = [discord.SelectOption(label=each.label or "", value=each.custom_id or "") for each in rest]
    menu = discord.ui.Select[discord.ui.View](
        custom_id=MoreButtons(campaign).custom_id, placeholder="More", options=choices
    )
    return [*(item for item in items if item not in buttons[most:]), menu]


def notice(message: str, items: Sequence[Item] = ()) -> Card:
    """Make a private message from plain text, which is escaped and cut to fit."""
    return Card(markdown.fitted([markdown.escape(message)], markdown.CONTENT), items=items, private=True)


def pick_page(blocks: Iterable[str], number: int, size: int = markdown.PAGE) -> tuple[str, int, int]:
    """Return (text, page number from 0, page count). A number past the end selects the last page."""
    pages = markdown.pages(blocks, size)
    number = min(number, len(pages) - 1)
    return pages[number], number, len(pages)


def page_footer(number: int, total: int) -> str | None:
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
    text, number, total = pick_page(blocks, control.number)
    again = [button("Refresh", replace(control, number=number))] if refresh else []
    items = [*items, *again, *page_buttons(control, number, more=number + 1 < total)]
    return Card(embed=embed(title, text, footer=page_footer(number, total)), items=items, private=private)


def page_buttons(
    control: controls.Page | controls.SummaryPage,
    number: int,
    *,
    more: bool,
    labels: tuple[str, str] = ("Previous", "Next"),
) -> list[Item]:
    back = [button(labels[0], replace(control, number=number - 1))] if number else []
    return [*back, button(labels[1], replace(control, number=number + 1))] if more else back


def title_of(told: Told) -> str:
    return told.verdict or told.headline


def body_of(told: Told) -> list[str]:
    """Return an action's description as markdown lines, without the title. A roll's dice come last."""
    lines = [escape(told.headline)] if told.verdict and told.headline else []
    lines += [escape(text) for text, role in told.lines if role not in (Role.VERDICT, Role.WORKING)]
    return [*lines, *(aside(text) for text, role in told.lines if role is Role.WORKING)]


def aside(text: str) -> str:
    """Format a minor detail in italics. Discord's small print (`-#`) would not render in the demo's embeds."""
    return f"*{escape(text)}*"


def block_of(told: Told, name: str = "") -> str:
    """Return an action's description as markdown, under a bold title. `name` is the fallback title."""
    return "\n".join([bold(title_of(told) or name), *body_of(told)])
