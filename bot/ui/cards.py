"""A message that is ready to send."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ButtonStyle

from bot.engine.names import clip
from bot.play.listing import Someone
from bot.play.report import Who
from bot.ui import markdown
from bot.ui.controls import Control

Item = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]

# Colour only repeats what the words say.
PLAIN, HARM, GOOD, WARNING = 0x7A869A, 0xD9534F, 0x3FA66B, 0xE0A030
MENU_SIZE = 25
_BUTTONS = 20  # Four rows, so that a menu still fits.


@dataclass(slots=True)
class Card:
    """A new message, or an edit in which None leaves a part as it is."""

    content: str | None = None
    embed: discord.Embed | None = None
    items: Sequence[Item] | None = None
    private: bool = False
    pings: Sequence[Who] = ()
    file: tuple[str, bytes] | None = None
    if_refused: str | None = None  # What to say in its place, if Discord will not take it.
    whole: bool = False  # As an edit, it leaves nothing of the message as it was.

    def as_message(self) -> dict[str, Any]:
        """Give the arguments that send this as a reply."""
        return self.as_post() | {"ephemeral": self.private}

    def as_post(self) -> dict[str, Any]:
        """Give the arguments that send this to a channel."""
        arguments = self._shared()
        if self.items:
            arguments["view"] = self._view()
        if self.file:
            arguments["file"] = self._file(*self.file)
        if self.pings:
            arguments["allowed_mentions"] = discord.AllowedMentions(
                everyone=False,
                users=[discord.Object(who.id) for who in self.pings if not who.is_role],
                roles=[discord.Object(who.id) for who in self.pings if who.is_role],
            )
        return arguments

    def as_edit(self) -> dict[str, Any]:
        """Give the arguments that turn a message into this."""
        arguments = ({"content": None, "embed": None, "view": None} if self.whole else {}) | self._shared()
        if self.items is not None:
            arguments["view"] = self._view() if self.items else None
        if self.file:
            arguments["attachments"] = [self._file(*self.file)]
        return arguments

    def _shared(self) -> dict[str, Any]:
        return {key: value for key, value in (("content", self.content), ("embed", self.embed)) if value is not None}

    def _view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for item in self.items or ():
            view.add_item(item)
        view.stop()  # A stopped view is not kept by discord.py. Our own router takes every press.
        return view

    @staticmethod
    def _file(name: str, data: bytes) -> discord.File:
        return discord.File(io.BytesIO(data), name)


def embed(title: str, description: str, colour: int = PLAIN, footer: str | None = None) -> discord.Embed:
    """Make an embed from a plain title, and a description that is already markdown."""
    escaped = markdown.escape(title)
    if len(escaped) > 256:
        escaped = markdown.escape(clip(title, 128))
    made = discord.Embed(title=escaped or None, description=description or None, colour=colour)
    return made.set_footer(text=footer) if footer else made


def button(label: str, control: Control, style: ButtonStyle = ButtonStyle.secondary, row: int | None = None) -> Item:
    """Make a button. Labels are not markdown."""
    return discord.ui.Button(label=clip(label, 80), custom_id=control.custom_id, style=style, row=row)


def menu(placeholder: str, control: Control, characters: Sequence[Someone]) -> Item:
    """Make a menu of as many characters as fit."""
    options = [
        discord.SelectOption(label=character.name + " · hidden" * character.hidden, value=str(character.id))
        for character in characters[:MENU_SIZE]
    ]
    return discord.ui.Select(custom_id=control.custom_id, placeholder=placeholder, options=options)


def notice(message: str, items: Sequence[Item] = ()) -> Card:
    """Say something plain to the caller alone."""
    return Card(markdown.fitted([markdown.escape(message)], markdown.CONTENT), items=items, private=True)


def spread(
    title: str, blocks: Iterable[str], colour: int = PLAIN, items: Sequence[Item] = (), *, private: bool
) -> list[Card]:
    """Lay something out over as many messages as it needs, with the buttons at its end."""
    pages = markdown.pages(blocks)
    cards = [
        Card(
            embed=embed(title, page, colour, f"Part {n} of {len(pages)}" if len(pages) > 1 else None),
            private=private,
        )
        for n, page in enumerate(pages, 1)
    ]
    cards[-1].items = items[:_BUTTONS]
    more = (items[start : start + _BUTTONS] for start in range(_BUTTONS, len(items), _BUTTONS))
    return cards + [Card("More buttons for the summary above:", items=batch, private=private) for batch in more]
