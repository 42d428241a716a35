"""A small Discord on the loopback address: enough of the gateway and of REST to run a bot under load and faults."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import formatdate

import msgspec
from aiohttp import WSMsgType, web

from benchmarks import channels, payloads
from benchmarks.channels import ApiError, Channel
from benchmarks.payloads import APPLICATION, BOT, EPHEMERAL, FILE_BYTES, OWNER, Json, Server

TOKEN = ".".join(["loopback" * 3, "only00", "valid-nowhere-else" * 2])
PATIENCE = 30.0
_FIRST_RESPONSE_SECONDS, _TOKEN_SECONDS = 3, 15 * 60
_MESSAGE, _DEFERRED_MESSAGE, _DEFERRED_UPDATE, _UPDATE = 4, 5, 6, 7
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
_APPLICATION: Json = {
    "id": BOT["id"],
    "name": "Harmtrack",
    "description": "",
    "icon": None,
    "verify_key": "",
    "owner": OWNER,
    "bot_public": True,
    "bot_require_code_grant": False,
}


@dataclass
class Reply:
    """What a bot has sent back for one interaction."""

    id: str
    channel: Channel
    original: str | None  # The id of the message that was pressed, or else of the first response.
    too_late: bool = False  # A first response came after the three seconds.
    sent: float = field(default_factory=time.perf_counter)
    seconds: float | None = None  # Until the first response, a deferral included.
    deferred: bool = False
    patience: float = PATIENCE  # The seconds to wait for any one message.
    messages: list[Json] = field(default_factory=list)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def add(self, message: Json) -> None:
        """Take a message, or an edit."""
        self.messages.append(message)
        self._changed.set()

    def expire(self) -> None:
        """Note that the first response came too late, so that no message can follow."""
        self.too_late = True
        self._changed.set()

    async def saying(self, text: str = "") -> Json:
        """Wait for a message that holds some text, or for any."""
        return await self.first(lambda message: not text or text in str(message))

    async def public(self) -> Json:
        """Wait for a message that is not for the caller alone, which a refusal always is."""
        return await self.first(lambda message: not message["flags"] & EPHEMERAL)

    async def first(self, wanted: Callable[[Json], bool]) -> Json:
        """Wait for a message that passes a test. It is a `TimeoutError` if none comes, or if none can."""
        async with asyncio.timeout(self.patience):
            while True:
                for message in self.messages:
                    if wanted(message):
                        return message
                if self.too_late:
                    raise TimeoutError("The first response came after Discord's three seconds.")
                self._changed.clear()
                await self._changed.wait()

    @property
    def private(self) -> bool:
        """Whether the first message is for the caller alone."""
        return bool(self.messages[0]["flags"] & EPHEMERAL)


class Loopback:
    """Serves one bot. `faults` holds the statuses with which to answer its next responses."""

    def __init__(self, servers: int, shards: int, skew: float = 0) -> None:
        self.servers = [Server(number, skew) for number in range(servers)]
        self.skew = skew
        self.application = dict(_APPLICATION)
        self.direct_messages: list[Json] = []
        self.shards = shards
        self.port = 0
        self.commands: list[Json] = []
        self.syncs = 0
        self.resumes = 0
        self.identifies = 0
        self.intents: int | None = None
        self.faults: deque[int] = deque()
        self.replies: dict[str, Reply] = {}
        self.connected = asyncio.Event()
        self._sockets: dict[int, web.WebSocketResponse] = {}
        self._sequence = 0
        self._sessions: dict[str, int] = {}
        self._channels: dict[str, Channel] = {}
        self._files: dict[str, bytes] = {}

    def channel(self, server: Server) -> Channel:
        """Give the channel or thread that a server's interactions come from."""
        key = str(server.channel)
        if key not in self._channels:
            self._channels[key] = channels.opened(server, is_member=server.number < len(self.servers))
        return self._channels[key]

    def attach(self, name: str, data: bytes) -> Json:
        """Keep a file for the bot to download, and give the attachment to pass as a command's option."""
        id_ = str(payloads.snowflake(self.skew))
        self._files[id_] = data
        url = f"http://127.0.0.1:{self.port}/attachments/{id_}"
        return {"id": id_, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    def download(self, message: Json) -> bytes:
        """Give the file that the bot attached to a message."""
        return self._files[message["attachments"][0]["id"]]

    def forget(self) -> None:
        """Drop every reply, message and file, so that a long run does not grow. None may still be awaited."""
        self.replies.clear()
        self._files.clear()
        for channel in self._channels.values():
            channel.messages.clear()
            channel.posted.clear()

    async def send(self, interaction: Json) -> Reply:
        """Deliver an interaction, and give the record that its replies will gather in."""
        channel, pressed = self.channel(payloads.server_of(interaction, self.skew)), interaction.get("message", {})
        reply = self.replies.setdefault(interaction["token"], Reply(interaction["id"], channel, pressed.get("id")))
        await self._dispatch(self._socket(channel.server), "INTERACTION_CREATE", interaction)
        return reply

    async def ask(self, interaction: Json, saying: str = "") -> Reply:
        """Deliver an interaction, and wait for its answer."""
        reply = await self.send(interaction)
        await reply.saying(saying)
        return reply

    async def reopen(self, server: Server) -> None:
        """Open a server's archived thread, as a moderator would."""
        thread = self.channel(server)
        thread.archived = thread.locked = False
        await self._dispatch(self._socket(server), "THREAD_UPDATE", server.place())

    async def drop_gateway(self) -> None:
        """Close every gateway connection, in a way that the bot may resume."""
        self.connected.clear()
        for socket in list(self._sockets.values()):
            await socket.close(code=4000)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        """Answer any request."""
        try:
            match request.path.replace("/v10", "", 1).strip("/").split("/"):
                case ["api", "interactions", _, token, "callback"]:
                    return self._json(self._callback(self.replies[token], await self._body(request)))
                case ["api", "webhooks", _, token, *path]:
                    return self._json(self._webhook(self.replies.get(token), path, await self._body(request)))
                case ["gateway"]:
                    return await self._gateway(request)
                case ["attachments", id_]:
                    return web.Response(body=self._files[id_])
                case ["api", *path] if request.headers.get("Authorization") == f"Bot {TOKEN}":
                    return self._json(await self._rest(request, path))
            raise ApiError(401, 0, "401: Unauthorized")
        except ApiError as error:
            return self._json(error.body, error.status)

    async def _rest(self, request: web.BaseRequest, path: list[str]) -> object:
        match path:
            case ["users", "@me"]:
                return BOT
            case ["users", "@me", "guilds"]:
                after, most = int(request.query.get("after", 0)), int(request.query.get("limit", 200))
                return [server.listed() for server in self.servers if server.id > after][:most]
            case ["users", "@me", "channels"]:
                return {"id": OWNER["id"], "type": 1, "recipients": [OWNER]}
            case ["channels", id_, "messages"] if id_ == OWNER["id"]:
                self.direct_messages.append(payloads.message(id_, await self._body(request), self.skew))
                return self.direct_messages[-1]
            case ["channels", id_, *rest] if id_ in self._channels:
                return self._channels[id_].serve(request.method, rest, await self._body(request))
            case ["oauth2", "applications", "@me"]:
                return self.application
            case ["gateway", "bot"]:
                return {"url": self._gateway_url, "shards": self.shards, "session_start_limit": {}}
            case ["applications", _, "commands"]:
                if request.method == "PUT":
                    self.syncs += 1
                    ids = {"id": str(APPLICATION + 1), "application_id": BOT["id"]}
                    self.commands = [command | ids for command in await request.json()]
                return self.commands
        raise ApiError(404, 10003 if path[0] == "channels" else 0, "Not Found")

    def _callback(self, reply: Reply, body: Json) -> Json:
        if self.faults:
            raise ApiError(self.faults.popleft(), 0, "A planned fault", retry_after=0.1)
        if reply.seconds is not None:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if payloads.age(reply.id, self.skew) > _FIRST_RESPONSE_SECONDS:
            reply.expire()
            raise ApiError(404, 10062, "Unknown interaction")
        result: Json = {"interaction": {"id": reply.id, "type": 2}}
        kind, data = body["type"], body.get("data") or {}
        if kind in (_MESSAGE, _UPDATE):
            channel = reply.channel
            reply.add(channel.add(data) if kind == _MESSAGE else channel.change(reply.original or "", data))
            reply.original = reply.messages[-1]["id"]
            result["interaction"]["response_message_id"] = reply.original
            result["resource"] = {"type": kind, "message": reply.messages[-1]}
        elif kind == _DEFERRED_MESSAGE:
            reply.original = reply.channel.add(data)["id"]
        elif kind != _DEFERRED_UPDATE:  # Suggestions, or a form.
            reply.add(data | {"flags": 0})
        reply.deferred = kind in (_DEFERRED_MESSAGE, _DEFERRED_UPDATE)
        reply.seconds = time.perf_counter() - reply.sent
        return result

    def _webhook(self, reply: Reply | None, path: list[str], body: Json) -> Json:
        if reply is None or reply.seconds is None:  # A card's edit can come after its reply was forgotten.
            raise ApiError(404, 10015, "Unknown Webhook")
        if payloads.age(reply.id, self.skew) > _TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        if path:
            reply.add(reply.channel.edit(reply.original or "" if path[-1] == "@original" else path[-1], body))
        else:
            reply.add(reply.channel.add(body))
        return reply.messages[-1]

    async def _body(self, request: web.BaseRequest) -> Json:
        """Read a request's JSON, with any file that came beside it as an attachment."""
        if request.content_type != "multipart/form-data":
            return msgspec.json.decode(await request.read() or b"{}", type=Json)
        form = await request.clone(client_max_size=0).post()
        files = [(part.filename, part.file.read()) for part in form.values() if isinstance(part, web.FileField)]
        if any(len(data) > FILE_BYTES for _, data in files):
            raise ApiError(413, 40005, "Request entity too large")
        body = msgspec.json.decode(str(form["payload_json"]), type=Json)
        message: Json = body.get("data", body)
        message["attachments"] = [self.attach(name, data) for name, data in files]
        return body

    def _json(self, body: object, status: int = 200) -> web.Response:
        # discord.py takes a 429 without a Via header for a ban, and does not retry it.
        headers = {"Content-Type": "application/json", "Via": "1.1 loopback", "Date": self._date}
        return web.Response(body=msgspec.json.encode(body), status=status, headers=headers)

    @property
    def _date(self) -> str:
        return formatdate(time.time() + self.skew, usegmt=True)

    def _socket(self, server: Server) -> web.WebSocketResponse:
        return self._sockets[(server.id >> 22) % self.shards]

    @property
    def _gateway_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/gateway"

    async def _gateway(self, request: web.BaseRequest) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        socket.headers["Date"] = self._date
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
        shard = None
        with suppress(ConnectionError):
            async for frame in socket:
                event: Json = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if event["op"] == _HEARTBEAT:
                    await socket.send_json({"op": _HEARTBEAT_ACK})
                elif event["op"] == _RESUME and event["d"]["session_id"] not in self._sessions:
                    await socket.send_json({"op": _INVALID_SESSION, "d": False})
                elif event["op"] in (_IDENTIFY, _RESUME):
                    shard = await self._start_session(socket, event)
                    self._sockets[shard] = socket
                    if len(self._sockets) == self.shards:
                        self.connected.set()
        if shard is not None and self._sockets.get(shard) is socket:
            del self._sockets[shard]
        return socket

    async def _start_session(self, socket: web.WebSocketResponse, event: Json) -> int:
        if event["op"] == _RESUME:
            self.resumes += 1
            await self._dispatch(socket, "RESUMED", {})
            return self._sessions[event["d"]["session_id"]]
        shard: int = event["d"]["shard"][0]
        session = str(payloads.snowflake())
        self._sessions[session] = shard
        self.identifies += 1
        self.intents = event["d"]["intents"]
        servers = [server for server in self.servers if (server.id >> 22) % self.shards == shard]
        ready = {
            "user": BOT,
            "shard": [shard, self.shards],
            "session_id": session,
            "resume_gateway_url": self._gateway_url,
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
        }
        await self._dispatch(socket, "READY", ready)
        for server in servers:
            await self._dispatch(socket, "GUILD_CREATE", server.created())
        return shard

    async def _dispatch(self, socket: web.WebSocketResponse, name: str, data: Json) -> None:
        self._sequence += 1
        frame = msgspec.json.encode({"op": _DISPATCH, "t": name, "s": self._sequence, "d": data})
        await socket.send_frame(frame, WSMsgType.TEXT)


@asynccontextmanager
async def serve(servers: int = 1, shards: int = 1, port: int = 0, skew: float = 0) -> AsyncIterator[Loopback]:
    """Listen on a loopback port, by default a free one, with a clock some seconds ahead of this machine's."""
    loopback = Loopback(servers, shards, skew)

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await loopback.handle(request)
        except ConnectionError:  # The bot was killed in the middle of a request.
            return web.Response(status=400)

    runner = web.ServerRunner(web.Server(handle, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=4096).start()
        loopback.port = runner.addresses[0][1]
        yield loopback
    finally:
        await runner.cleanup()
