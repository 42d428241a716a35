"""A message that is ready to send."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ButtonStyle

from bot.engine.names import fit, units
from bot.engine.terms import Result
from bot.play.card_keys import Key
from bot.play.report import Who
from bot.store import patches
from bot.ui import markdown
from bot.ui.controls import Control

Item = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]

# Colour only repeats what the words say.
PLAIN, HARM, GOOD, WARNING = 0x7A869A, 0xD9534F, 0x3FA66B, 0xE0A030
RESULTS = {Result.DIRE: HARM, Result.BOTCHED: HARM, Result.MESSY: WARNING, Result.GOOD: GOOD, Result.PERFECT: GOOD}
MENU_SIZE = 25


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
    live: Key | None = None
    is_open: bool = False  # For a live card: whether it still waits for something, and so follows the campaign.
    has_more: bool = False  # It has later pages.
    lists_waiting: bool = False
    wants_gm: bool = False  # It is to ping the GM, unless it comes of their own action.
    greeting: str = ""  # A mention that opens the new message. It is no part of a live card's drawing.

    @property
    def digest(self) -> int:
        """A fingerprint of all that an edit would send."""
        controls = [item.to_component_dict() for item in self.items or ()]
        return patches.fingerprint([self.content, self.embed and self.embed.to_dict(), controls])

    def as_message(self) -> dict[str, Any]:
        """Give the arguments that send this as a reply."""
        return self.as_post() | {"ephemeral": self.private}

    def as_post(self) -> dict[str, Any]:
        """Give the arguments that send this to a channel."""
        arguments = self._shared()
        if self.greeting:
            arguments["content"] = f"{self.greeting}, {(self.content or 'this is for you.').removeprefix('GM, ')}"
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
    if units(escaped) > 256:
        escaped = markdown.escape(fit(title, 128))
    made = discord.Embed(title=escaped or None, description=description or None, colour=colour)
    return made.set_footer(text=footer) if footer else made


def with_portrait(made: discord.Embed, link: str) -> discord.Embed:
    """Show a portrait small. Discord fetches it, and the bot never does."""
    return made.set_thumbnail(url=link) if link else made


def button(label: str, control: Control, style: ButtonStyle = ButtonStyle.secondary, row: int | None = None) -> Item:
    """Make a button. Labels are not markdown."""
    return discord.ui.Button(label=fit(label, 80), custom_id=control.custom_id, style=style, row=row)


def notice(message: str, items: Sequence[Item] = ()) -> Card:
    """Say something plain to the caller alone."""
    return Card(markdown.fitted([markdown.escape(message)], markdown.CONTENT), items=items, private=True)
