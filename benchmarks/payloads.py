"""Servers, members and interactions, shaped as Discord sends them."""

import itertools
import time
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

APPLICATION = 900_000_000_000_000_000
BOT: Json = {"id": str(APPLICATION), "username": "Harmtrack", "discriminator": "0", "avatar": None, "bot": True}
GM = 0
"""The seat of each server's GM. Players sit at 1 and up."""

COMMAND, PRESS, AUTOCOMPLETE = 2, 3, 4
_DISCORD_EPOCH_MS = 1_420_070_400_000
_THEN = "2026-01-01T00:00:00+00:00"
_EVERY_PERMISSION = str(2**50 - 1)
_serial = itertools.count()


def snowflake() -> int:
    """Make an id for something that happens now."""
    return (int(time.time() * 1000) - _DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def message(channel: object, body: Json) -> Json:
    """Give the message that Discord makes of what a bot sent."""
    return {
        "id": str(snowflake()),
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
        "attachments": [],
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
    }


@dataclass(frozen=True)
class Server:
    """A server with one channel and a role named GM. Its ids all follow from its number."""

    number: int

    @property
    def id(self) -> int:
        """The server's id. Discord picks the shard from the bits above the lowest 22."""
        return (100_000_000_000 + self.number) << 22

    def user(self, seat: int) -> int:
        """Give the id of whoever sits in a seat."""
        return self.id + 100 + seat

    def created(self) -> Json:
        """Give the GUILD_CREATE event."""
        roles = [
            {"id": str(self.id + offset), "name": name, "permissions": "0", "position": offset, "colors": {}}
            for offset, name in ((0, "@everyone"), (2, "GM"))
        ]
        return {
            "id": str(self.id),
            "name": f"Server {self.number}",
            "owner_id": str(self.user(GM)),
            "unavailable": False,
            "member_count": 12,
            "roles": roles,
            "channels": [self._channel()],
            "members": [{"user": BOT, "roles": [], "joined_at": _THEN, "flags": 0}],
        }

    def command(self, seat: int, name: str, /, *, focused: str | None = None, **options: str | int) -> Json:
        """Give a slash command, or with `focused` its autocomplete."""
        inner: list[Json] = [
            {"name": key, "type": 4 if isinstance(value, int) else 3, "value": value, "focused": key == focused}
            for key, value in options.items()
        ]
        root, *path = name.split()
        for depth, word in enumerate(reversed(path)):
            inner = [{"name": word, "type": 2 if depth else 1, "options": inner}]
        data = {"id": str(APPLICATION + 1), "name": root, "type": 1, "options": inner}
        return self._interaction(seat, AUTOCOMPLETE if focused else COMMAND, data)

    def press(self, seat: int, on: Json, label: str) -> Json:
        """Give a press on the button of a message whose label starts this way."""
        buttons = (button for row in on["components"] for button in row["components"])
        custom_id = next(button["custom_id"] for button in buttons if button.get("label", "").startswith(label))
        return self._interaction(seat, PRESS, {"custom_id": custom_id, "component_type": 2}) | {"message": on}

    def _channel(self) -> Json:
        return {"id": str(self.id + 1), "type": 0, "name": "table", "position": 0, "permission_overwrites": []}

    def _interaction(self, seat: int, kind: int, data: Json) -> Json:
        id_ = snowflake()
        user = {"id": str(self.user(seat)), "username": f"seat{seat}", "discriminator": "0", "avatar": None}
        roles = [str(self.id + 2)] if seat == GM else []
        return {
            "id": str(id_),
            "token": f"t{id_}",
            "application_id": str(APPLICATION),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(self.id),
            "channel_id": str(self.id + 1),
            "channel": self._channel(),
            "member": {"user": user, "roles": roles, "joined_at": _THEN, "flags": 0, "permissions": "0"},
            "app_permissions": _EVERY_PERMISSION,
            "attachment_size_limit": 10 * 1024 * 1024,
            "context": 0,
        }
