"""The loopback Discord's channels and threads: their messages, and what Discord refuses to do to them."""

from dataclasses import dataclass, field

import discord

from benchmarks import payloads
from benchmarks.payloads import EPHEMERAL, PRIVATE_THREAD, Json, Server

_OLD_SECONDS = 3600


class ApiError(Exception):
    """A request that Discord refuses, with the HTTP status and Discord's own code."""

    def __init__(self, status: int, code: int, message: str, **more: object) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"message": message, "code": code, **more}


@dataclass
class Channel:
    """A channel or a thread, as a test has arranged it."""

    server: Server
    archived: bool = False
    locked: bool = False
    has_bot: bool = True
    old_edits_left: int = 5  # Of messages over an hour old.
    edits: int = 0
    refusals: int = 0  # Of any edit or deletion.
    failing: dict[str, ApiError] = field(default_factory=dict)  # What some messages' edits meet, but for a press's.
    messages: dict[str, Json] = field(default_factory=dict)
    posted: list[Json] = field(default_factory=list)  # Those that were not a reply to an interaction.

    def add(self, body: Json) -> Json:
        """Make a message. Any message opens an archived thread again."""
        _check_limits(body)
        message = payloads.message(self.server.channel, body, self.server.skew)
        self.messages[message["id"]] = message
        self.archived = False
        return message

    def change(self, id_: str, body: Json) -> Json:
        """Edit a message, by whichever route."""
        _check_limits(body)
        if id_ not in self.messages:
            raise ApiError(404, 10008, "Unknown Message")
        self._require_changeable()
        parts = {key: body[key] for key in ("content", "embeds", "components", "attachments") if key in body}
        self.messages[id_] = self.messages[id_] | parts
        return self.messages[id_]

    def edit(self, id_: str, body: Json) -> Json:
        """Edit a message by a request of its own, and not as the response to a press."""
        if id_ in self.failing:
            self.refusals += 1
            raise self.failing[id_]
        return self.change(id_, body)

    def serve(self, method: str, path: list[str], body: Json) -> Json:
        """Answer a request under /channels/{id}."""
        may = discord.Permissions(self.server.permissions)
        if not (may.view_channel and self.has_bot):
            self.refusals += 1
            raise ApiError(403, 50001, "Missing Access")
        may_send = may.send_messages_in_threads if self.server.thread else may.send_messages
        match method, path:
            case "GET", []:
                return self.server.place(archived=self.archived, locked=self.locked)
            case "PATCH", []:
                self._require_open(may_send=may_send)
                self.archived = body["archived"]
                return self.server.place(archived=self.archived)
            case "POST", ["messages"]:
                self._require_open(may_send=may_send)
                self.posted.append(self.add(body))
                return self.posted[-1]
            case "PATCH", ["messages", id_]:
                self._require_editable(id_)
                self.edits += 1
                return self.edit(id_, body)
            case "DELETE", ["messages", id_]:
                self._require_editable(id_)
                return self.messages.pop(id_)
        raise ApiError(404, 0, "404: Not Found")

    def _require_open(self, *, may_send: bool) -> None:
        if self.locked:
            raise ApiError(403, 160005, "Thread is locked")
        if not may_send:
            raise ApiError(403, 50013, "Missing Permissions")

    def _require_changeable(self) -> None:
        if self.archived:
            self.refusals += 1
            raise ApiError(400, 50083, "Thread is archived")
        if self.locked:
            self.refusals += 1
            raise ApiError(403, 160005, "Thread is locked")

    def _require_editable(self, id_: str) -> None:
        if id_ not in self.messages or self.messages[id_]["flags"] & EPHEMERAL:
            raise ApiError(404, 10008, "Unknown Message")
        self._require_changeable()
        if payloads.age(id_, self.server.skew) > _OLD_SECONDS:
            self.old_edits_left -= 1
            if self.old_edits_left < 0:
                self.old_edits_left = 5
                self.refusals += 1
                cause = "Maximum number of edits to messages older than 1 hour reached."
                raise ApiError(429, 30046, cause, retry_after=0.5)


def opened(server: Server, *, is_member: bool) -> Channel:
    """Make the channel that a server's interactions come from. The bot is in no private thread until it is added."""
    return Channel(server, has_bot=is_member and server.thread != PRIVATE_THREAD)


def _check_limits(body: Json) -> None:
    embeds = [discord.Embed.from_dict(embed) for embed in body.get("embeds") or ()]
    if len(body.get("content") or "") > 2000 or sum(map(len, embeds)) > 6000 or len(body.get("components") or ()) > 5:
        raise ApiError(400, 50035, "Invalid Form Body")
