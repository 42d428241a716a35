"""Converts a card to discord.py's arguments for sending or editing a message."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import aiohttp
import discord

from bot.play.state.report import Who
from bot.ui import controls
from bot.ui.cards import Buttons, Card, Item

DELIVERY_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)


class Post(NamedTuple):
    """A card to send, and the users to ping. If `gm` is set, that GM's mention is put at the start of the message."""

    card: Card
    players: Sequence[int] = ()
    gm: Who | None = None

    def as_message(self) -> dict[str, Any]:
        """Return the keyword arguments for discord.py's `send`."""
        card, gm = self.card, self.gm
        arguments: dict[str, Any] = {"content": card.text, "embed": card.embed, "view": _view(card.items)}
        if gm:
            rest = card.text if card.to and card.to.players else card.content
            arguments["content"] = f"{gm.mention}, {rest or 'this is for you.'}"
        if card.file:
            arguments["file"] = discord.File(io.BytesIO(card.file.data), card.file.name)
        if pinged := [*map(Who, self.players), *filter(None, [gm])]:
            arguments["allowed_mentions"] = _mentioning(pinged)
        return {key: value for key, value in arguments.items() if value is not None}


def as_edit(edit: Card | Buttons, of: discord.Message | None = None) -> dict[str, Any]:
    """Return the keyword arguments for discord.py's `edit`. `of` is the message being edited.

    The message's mentions are put in `allowed_mentions` so that they stay highlighted. An edit never pings anyone.
    """
    if isinstance(edit, Buttons):
        had = (
            [*(Who(user.id) for user in of.mentions), *(Who(role.id, True) for role in of.role_mentions)] if of else []
        )
        content = {"content": edit.content} if edit.content else {}
        return {"view": _view(edit.items), "allowed_mentions": _mentioning(had)} | content
    waited_for = _mentioning([*map(Who, edit.to.pinged)] if edit.to and not edit.private else [])
    files = {"attachments": [discord.File(io.BytesIO(edit.file.data), edit.file.name)]} if edit.file else {}
    return {
        "content": edit.text,
        "embed": edit.embed,
        "view": _view(edit.items),
        "allowed_mentions": waited_for,
    } | files


def _mentioning(whom: Sequence[Who]) -> discord.AllowedMentions:
    once = dict.fromkeys(whom)  # A GM may be a player too, and Discord refuses a message that names an id twice.
    users, roles = ([discord.Object(who.id) for who in once if who.is_role == kind] for kind in (False, True))
    return discord.AllowedMentions(everyone=False, users=users, roles=roles)


def _view(items: Sequence[Item]) -> discord.ui.View | None:
    if not items:
        return None
    view = discord.ui.View(timeout=None)
    for item in items:
        item.custom_id = controls.stamped(item.custom_id or "")
        view.add_item(item)
    view.stop()  # discord.py does not store a stopped view. Our Router handles every press.
    return view
