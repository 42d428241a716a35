"""Servers, members and interactions, shaped as Discord sends them."""

import itertools
import time
from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]

APPLICATION = 900_000_000_000_000_000
BOT: Json = {"id": str(APPLICATION), "username": "Harmtrack", "discriminator": "0", "avatar": None, "bot": True}
OWNER: Json = {"id": str(APPLICATION + 2), "username": "host", "discriminator": "0", "avatar": None}
GM = 0
"""The seat of each server's GM. Players sit at 1 and up, and any more GMs below 0."""

COMMAND, PRESS, AUTOCOMPLETE = 2, 3, 4
PUBLIC_THREAD, PRIVATE_THREAD = 11, 12
EPHEMERAL = 64
FILE_BYTES = 10 * 1024 * 1024
_OPTION_TYPES = {str: 3, int: 4, bool: 5}
_RESOLVED = {"roles": 9, "attachments": 11}
_DISCORD_EPOCH_MS = 1_420_070_400_000
_FIRST_SERVER = 100_000_000_000
_THEN = "2026-01-01T00:00:00+00:00"
_EVERY_PERMISSION = 2**50 - 1
_TO_CHAT = str(1 << 10 | 1 << 11 | 1 << 14 | 1 << 38)  # View, send, embed, and send in threads.
_serial = itertools.count()


def snowflake(skew: float = 0) -> int:
    """Make an id for something that happens now, by a clock that is some seconds ahead of this machine's."""
    return (int((time.time() + skew) * 1000) - _DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def age(id_: str, skew: float) -> float:
    """Give the seconds since an id was made."""
    return time.time() + skew - ((int(id_) >> 22) + _DISCORD_EPOCH_MS) / 1000


def message(channel: object, body: Json, skew: float = 0) -> Json:
    """Give the message that Discord makes of what a bot sent."""
    return {
        "id": str(snowflake(skew)),
        "channel_id": str(channel),
        "type": 20,
        "author": BOT,
        "timestamp": _THEN,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": body.get("attachments") or [],
        "allowed_mentions": body.get("allowed_mentions"),  # Discord does not send this back, but a test reads it.
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
    }


@dataclass(frozen=True)
class Server:
    """A server with one channel and a role named GM. Its ids all follow from its number."""

    number: int
    skew: float = 0  # Seconds that Discord's clock is ahead of this machine's.
    thread: int = 0  # The type of thread that its interactions come from, if they do.
    permissions: int = _EVERY_PERMISSION  # The bot's.

    @property
    def id(self) -> int:
        """The server's id. Discord picks the shard from the bits above the lowest 22."""
        return (_FIRST_SERVER + self.number) << 22

    @property
    def channel(self) -> int:
        """The id of the channel or thread that its interactions come from."""
        return self.id + (self.thread or 1)

    @property
    def gm_role(self) -> int:
        """The id of the role named GM, which is not mentionable."""
        return self.id + 2

    def ago(self, seconds: float) -> "Server":
        """Give the server as it was, to make an interaction that is delivered late."""
        return replace(self, skew=self.skew - seconds)

    def user(self, seat: int) -> int:
        """Give the id of whoever sits in a seat."""
        return self.id + 100 + seat

    def role(self) -> Json:
        """Give the role named GM, which a command's option can take."""
        return {"id": str(self.gm_role), "name": "GM", "permissions": "0", "position": 1, "colors": {}}

    def created(self) -> Json:
        """Give the GUILD_CREATE event."""
        everyone = self.role() | {
            "id": str(self.id),
            "name": "@everyone",
            "position": 0,
            "permissions": _TO_CHAT,
        }
        return {
            "id": str(self.id),
            "name": f"Server {self.number}",
            "owner_id": str(self.user(GM)),
            "unavailable": False,
            "member_count": 12,
            "roles": [everyone, self.role()],
            "channels": [replace(self, thread=0).place()],
            "members": [{"user": BOT, "roles": [], "joined_at": _THEN, "flags": 0}],
        }

    def listed(self) -> Json:
        """Give the server's entry in the list of those that the bot is in."""
        return {"id": str(self.id), "name": f"Server {self.number}", "permissions": str(self.permissions)}

    def command(self, seat: int, name: str, /, *, focused: str | None = None, **options: str | int | Json) -> Json:
        """Give a slash command, or with `focused` its autocomplete. A file is one from `Loopback.attach`."""
        inner = [{"name": key, "focused": key == focused} | _option(value) for key, value in options.items()]
        resolved = {_kind(value): {value["id"]: value} for value in options.values() if isinstance(value, dict)}
        root, *path = name.split()
        for depth, word in enumerate(reversed(path)):
            inner = [{"name": word, "type": 2 if depth else 1, "options": inner}]
        data = {"id": str(APPLICATION + 1), "name": root, "type": 1, "options": inner, "resolved": resolved}
        return self._interaction(seat, AUTOCOMPLETE if focused else COMMAND, data)

    def press(self, seat: int, on: Json, label: str) -> Json:
        """Give a press on the button of a message whose label starts this way."""
        buttons = (button for row in on["components"] for button in row["components"])
        custom_id = next(button["custom_id"] for button in buttons if button.get("label", "").startswith(label))
        return self._interaction(seat, PRESS, {"custom_id": custom_id, "component_type": 2}) | {"message": on}

    def place(self, *, archived: bool = False, locked: bool = False) -> Json:
        """Give the channel or the thread."""
        shared = {"id": str(self.channel), "type": self.thread, "guild_id": str(self.id), "name": "table"}
        if not self.thread:
            return shared | {"position": 0, "permission_overwrites": []}
        state = {"archived": archived, "locked": locked, "auto_archive_duration": 60, "archive_timestamp": _THEN}
        counts = {"message_count": 0, "member_count": 1}
        return shared | counts | {"parent_id": str(self.id + 1), "owner_id": OWNER["id"], "thread_metadata": state}

    def _interaction(self, seat: int, kind: int, data: Json) -> Json:
        id_ = snowflake(self.skew)
        user = {"id": str(self.user(seat)), "username": f"seat{seat}", "discriminator": "0", "avatar": None}
        roles = [str(self.gm_role)] if seat <= GM else []
        return {
            "id": str(id_),
            "token": f"token-{id_}",
            "application_id": str(APPLICATION),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(self.id),
            "guild": {"id": str(self.id), "locale": "en-US", "features": []},
            "channel_id": str(self.channel),
            "channel": self.place(),
            "member": {"user": user, "roles": roles, "joined_at": _THEN, "flags": 0, "permissions": "0"},
            "app_permissions": str(self.permissions),
            "attachment_size_limit": FILE_BYTES,
            "context": 0,
        }


def server_of(interaction: Json, skew: float) -> Server:
    """Give the server that an interaction came from."""
    number = (int(interaction["guild_id"]) >> 22) - _FIRST_SERVER
    return Server(number, skew, interaction["channel"]["type"], int(interaction["app_permissions"]))


def _option(value: str | int | Json) -> Json:
    if isinstance(value, dict):
        return {"type": _RESOLVED[_kind(value)], "value": value["id"]}
    return {"type": _OPTION_TYPES[type(value)], "value": value}


def _kind(value: Json) -> str:
    return "attachments" if "filename" in value else "roles"
