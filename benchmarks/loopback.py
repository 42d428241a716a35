"""A small Discord on the loopback address: enough of the gateway and of REST to run a bot under load."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import msgspec
from aiohttp import WSMsgType, web

from benchmarks import payloads
from benchmarks.payloads import APPLICATION, BOT, Json, Server

TOKEN = ".".join(["loopback" * 3, "only00", "valid-nowhere-else" * 2])
PATIENCE = 30.0
_DEFERRALS = (5, 6)
_EPHEMERAL = 64
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


@dataclass
class Reply:
    """What a bot has sent back for one interaction."""

    channel: str
    sent: float = field(default_factory=time.perf_counter)
    seconds: float | None = None  # Until the first response, a deferral included.
    deferred: bool = False
    messages: list[Json] = field(default_factory=list)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def add(self, message: Json) -> None:
        """Take a message, or an edit."""
        self.messages.append(message)
        self._changed.set()

    async def saying(self, text: str = "") -> Json:
        """Wait for a message that holds some text, or for any."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self.messages:
                    if not text or text in str(message):
                        return message
                self._changed.clear()
                await self._changed.wait()

    @property
    def private(self) -> bool:
        """Whether the first message is for the caller alone."""
        return bool(self.messages[0]["flags"] & _EPHEMERAL)


class Loopback:
    """Serves one bot. `faults` holds the statuses with which to answer its next responses."""

    def __init__(self, servers: int, shards: int) -> None:
        self.servers = [Server(number) for number in range(servers)]
        self.shards = shards
        self.port = 0
        self.commands: list[Json] = []
        self.syncs = 0
        self.resumes = 0
        self.intents: int | None = None
        self.faults: deque[int] = deque()
        self.replies: dict[str, Reply] = {}
        self.connected = asyncio.Event()
        self._sockets: dict[int, web.WebSocketResponse] = {}
        self._sequence = 0

    async def send(self, interaction: Json) -> Reply:
        """Deliver an interaction, and give the record that its replies will gather in."""
        reply = self.replies.setdefault(interaction["token"], Reply(interaction["channel_id"]))
        socket = self._sockets[(int(interaction["guild_id"]) >> 22) % self.shards]
        await self._dispatch(socket, "INTERACTION_CREATE", interaction)
        return reply

    async def ask(self, interaction: Json, saying: str = "") -> Reply:
        """Deliver an interaction, and wait for its answer."""
        reply = await self.send(interaction)
        await reply.saying(saying)
        return reply

    async def drop_gateway(self) -> None:
        """Close every gateway connection, in a way that the bot may resume."""
        self.connected.clear()
        for socket in list(self._sockets.values()):
            await socket.close(code=4000)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        """Answer any request."""
        match request.method, request.path.replace("/v10", "", 1).strip("/").split("/"):
            case "POST", ["api", "interactions", id_, token, "callback"]:
                return self._callback(id_, self.replies[token], msgspec.json.decode(await request.read()))
            case (("POST" | "PATCH"), ["api", "webhooks", _, token, *_]):
                reply = self.replies[token]
                message = payloads.message(reply.channel, msgspec.json.decode(await request.read()))
                message["flags"] |= _EPHEMERAL if request.method == "PATCH" and reply.deferred else 0
                reply.add(message)
                return _json(message)
            case "GET", ["gateway"]:
                return await self._gateway(request)
            case _, ["api", *path] if request.headers.get("Authorization") == f"Bot {TOKEN}":
                return await self._rest(request, path)
        return _json({"message": "401: Unauthorized", "code": 0}, 401)

    async def _rest(self, request: web.BaseRequest, path: list[str]) -> web.Response:
        match path:
            case ["users", "@me"]:
                return _json(BOT)
            case ["oauth2", "applications", "@me"]:
                about = {"name": "Harmtrack", "description": "", "icon": None, "verify_key": "", "owner": BOT}
                return _json(about | {"id": BOT["id"], "bot_public": True, "bot_require_code_grant": False})
            case ["gateway", "bot"]:
                return _json({"url": self._gateway_url, "shards": self.shards, "session_start_limit": {}})
            case ["applications", _, "commands"]:
                if request.method == "PUT":
                    self.syncs += 1
                    ids = {"id": str(APPLICATION + 1), "application_id": BOT["id"]}
                    self.commands = [command | ids for command in await request.json()]
                return _json(self.commands)
        return _json({"message": "404: Not Found", "code": 0}, 404)

    def _callback(self, id_: str, reply: Reply, body: Json) -> web.Response:
        if self.faults:
            return _json({"message": "A planned fault", "code": 0, "retry_after": 0.1}, self.faults.popleft())
        if reply.seconds is not None:
            return _json({"message": "Interaction has already been acknowledged.", "code": 40060}, 400)
        reply.seconds = time.perf_counter() - reply.sent
        result: Json = {"interaction": {"id": id_, "type": 2}}
        data = body.get("data") or {}
        if body["type"] in _DEFERRALS:
            reply.deferred = True
        elif "choices" in data:
            reply.add(data | {"flags": 0})
        else:
            reply.add(payloads.message(reply.channel, data))
            result["resource"] = {"type": body["type"], "message": reply.messages[-1]}
        return _json(result)

    @property
    def _gateway_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/gateway"

    async def _gateway(self, request: web.BaseRequest) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
        shard = None
        with suppress(ConnectionError):
            async for frame in socket:
                event = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if event["op"] == _HEARTBEAT:
                    await socket.send_json({"op": _HEARTBEAT_ACK})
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
            return int(event["d"]["session_id"])
        shard: int = event["d"]["shard"][0]
        self.intents = event["d"]["intents"]
        servers = [server for server in self.servers if (server.id >> 22) % self.shards == shard]
        ready = {
            "user": BOT,
            "shard": [shard, self.shards],
            "session_id": str(shard),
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


def _json(body: object, status: int = 200) -> web.Response:
    # discord.py takes a 429 without a Via header for a ban, and does not retry it.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=msgspec.json.encode(body), status=status, headers=headers)


@asynccontextmanager
async def serve(servers: int = 1, shards: int = 1) -> AsyncIterator[Loopback]:
    """Listen on a free loopback port."""
    loopback = Loopback(servers, shards)

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await loopback.handle(request)
        except ConnectionError:  # The bot was killed in the middle of a request.
            return web.Response(status=400)

    runner = web.ServerRunner(web.Server(handle, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
        loopback.port = runner.addresses[0][1]
        yield loopback
    finally:
        await runner.cleanup()
