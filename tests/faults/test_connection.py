"""The real process on a network that fails: outages, a gateway that misbehaves, a proxy, and certificates."""

import asyncio
import base64
import json
import os
import signal
import socket
import sqlite3
import ssl
import sys
import time
from collections import deque
from contextlib import asynccontextmanager, closing, suppress

import pytest
from aiohttp import web

from benchmarks import loopback, processes, seed
from benchmarks.loopback import TOKEN
from benchmarks.payloads import GM

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux trusts SSL_CERT_FILE")
DAY = 24 * 3600
PASSWORD = "hunter/2"
CREDENTIALS = base64.b64encode(f"ana:{PASSWORD}".encode()).decode()


class Unsteady(loopback.Loopback):
    """Hands its next gateway connections to the functions in `planned`, and can be given another public address."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.planned = deque()
        self.sockets = 0
        self.tls_port = None

    @property
    def _gateway_url(self):
        return f"wss://127.0.0.1:{self.tls_port}/gateway" if self.tls_port else super()._gateway_url

    async def handle(self, request):
        if request.path != "/gateway" or not self.planned:
            return await super().handle(request)
        self.sockets += 1
        return await self.planned.popleft()(request)


@pytest.fixture(autouse=True)
def unsteady(monkeypatch):
    monkeypatch.setattr(loopback, "Loopback", Unsteady)


def gateway(*frames, code=4000, hello=True, sessions=None):
    """Say Hello, wait for an identify or a resume, whose time goes into `sessions`, send some frames, and close."""

    async def answer(request):
        peer = web.WebSocketResponse()
        await peer.prepare(request)
        if hello:
            await peer.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
            async for frame in peer:
                if frame.json()["op"] != 1:
                    break
            else:
                return peer
        if sessions is not None:
            sessions.append(time.monotonic())
        for frame in frames:
            await peer.send_str(frame)
        await peer.close(code=code)
        return peer

    return answer


async def unavailable(request):
    return web.Response(status=503)


class Bot:
    def __init__(self, process, folder):
        self.process, self._log = process, folder / processes.LOG

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def outages(self):
        return self.output.count("Offline."), self.output.count("Online,")

    async def until(self, condition):
        async with asyncio.timeout(90):
            while not condition():
                assert self.process.returncode is None, self.output
                await asyncio.sleep(0.02)

    async def says(self, words, times=1):
        await self.until(lambda: self.output.count(words) >= times)

    async def plays(self, discord):
        await self.until(discord.connected.is_set)
        for server in discord.servers:
            await discord.ask(server.command(1, "dice", pool="1"))


@asynccontextmanager
async def started(port, folder, *, errors=False, **settings):
    async with processes.started(folder, processes.environment(port, folder) | settings) as process:
        bot = Bot(process, folder)
        yield bot
    assert ("ERROR" in bot.output) == errors
    for unwanted in ("Traceback", "WARNING discord.", TOKEN, "hunter", CREDENTIALS):
        assert unwanted not in bot.output


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


async def test_it_starts_with_discord_down_and_plays_each_time_that_discord_is_back(port, tmp_path, request):
    async with started(port, tmp_path) as bot:
        await bot.says("Cannot reach Discord")
        async with loopback.serve(port=port) as discord:
            await bot.until(discord.connected.is_set)
            await discord.ask(discord.servers[0].command(1, "character create", name="Mira"))
            await bot.says("Online,")
        await asyncio.sleep(60 if request.config.getoption("--full") else 2)
        async with loopback.serve(port=port) as discord:
            await bot.until(discord.connected.is_set)
            await discord.ask(discord.servers[0].command(1, "sheet"), "Mira")
            await bot.says("Online,", 2)
            assert (bot.outages, discord.identifies) == ((2, 2), 1)  # Leaving this block starts a third outage.
        assert (bot.output.count("oauth2/authorize"), bot.output.count("Ready")) == (1, 1)


@pytest.mark.parametrize(
    ("status", "body", "sentence", "syncs"),
    [
        (429, {"retry_after": 1.2, "global": False}, "limits how often a bot may send its commands", 1),
        (429, {"retry_after": 7200, "global": False}, "it tries again in 2:00:00", 0),
        (403, {"code": 50001, "message": "Missing Access"}, "Add the bot to a server again", 0),
        (503, {}, "The commands could not be sent (status 503)", 0),
    ],
)
async def test_commands_that_discord_does_not_take_get_their_cause_and_the_bot_plays(
    tmp_path, monkeypatch, status, body, sentence, syncs
):
    headers = {"Content-Type": "application/json", "Via": "1.1 google"}  # As Discord's own answers have.
    faults, handle = [web.Response(body=json.dumps(body).encode(), status=status, headers=headers)], Unsteady.handle

    async def failing_once(self, request):
        return faults.pop() if request.method == "PUT" and faults else await handle(self, request)

    monkeypatch.setattr(Unsteady, "handle", failing_once)
    async with loopback.serve() as discord, started(discord.port, tmp_path, errors=status == 403) as bot:
        await bot.plays(discord)
        await bot.says(sentence)
        await bot.until(lambda: discord.syncs == syncs)
        assert (bot.output.count("oauth2/authorize"), "network" in bot.output) == (1, False)


async def test_two_shards_resume_in_silence_and_share_one_outage(tmp_path):
    async with loopback.serve(servers=4, shards=2) as discord, started(discord.port, tmp_path) as bot:
        await bot.plays(discord)
        await discord.drop_gateway()
        await bot.until(lambda: discord.resumes == 2)
        await bot.plays(discord)
        assert (bot.outages, discord.identifies) == ((0, 0), 2)
        discord.planned.extend([unavailable] * 2)
        await discord.drop_gateway()
        await bot.says("Online,")
        await bot.plays(discord)
        assert bot.outages == (1, 1)


@pytest.mark.parametrize("ending", [gateway('{"op": 9, "d": false}'), gateway(code=4009), gateway(hello=False)])
async def test_it_is_back_after_a_resume_that_fails(tmp_path, ending):
    async with loopback.serve() as discord, started(discord.port, tmp_path) as bot:
        await bot.plays(discord)
        discord.planned.append(ending)
        await discord.drop_gateway()
        await bot.plays(discord)
        assert not discord.planned


def departures(folder):
    with closing(sqlite3.connect(folder / "harmtrack.db")) as db:
        return dict(db.execute("SELECT server_id, left_at FROM campaigns"))


async def test_a_server_that_removed_the_bot_between_two_sessions_is_noticed_and_no_other(tmp_path):
    await seed.seed(tmp_path / "harmtrack.db", 4)
    async with loopback.serve(servers=4, shards=2, skew=40 * DAY) as discord, started(discord.port, tmp_path) as bot:
        await bot.plays(discord)
        await bot.says("Backed up")
        gone = discord.servers.pop()
        discord._sessions.clear()
        await discord.drop_gateway()
        await bot.until(lambda: discord.identifies == 4)
        await bot.plays(discord)
        await bot.until(lambda: departures(tmp_path)[gone.id])
        left = {server: at for server, at in departures(tmp_path).items() if at}
        assert left == {gone.id: pytest.approx(time.time() + discord.skew, abs=120)}


async def test_a_host_whose_clock_is_weeks_ahead_erases_nothing_early(tmp_path):
    await seed.seed(tmp_path / "harmtrack.db", 1)
    skew = -40 * DAY
    with closing(sqlite3.connect(tmp_path / "harmtrack.db")) as db, db:
        db.execute("UPDATE campaigns SET left_at = ?", (int(time.time() + skew - DAY),))
        db.execute("UPDATE history SET at = 0")
    async with loopback.serve(servers=0, skew=skew) as discord, started(discord.port, tmp_path) as bot:
        await bot.says("Backed up")
        assert departures(tmp_path)


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_gateway_that_always_closes_is_not_hammered_and_the_wait_can_be_stopped(tmp_path, stop):
    async with loopback.serve() as discord, started(discord.port, tmp_path) as bot:
        discord.planned.extend([gateway(hello=False)] * 1000)
        await bot.says("Offline.")
        await asyncio.sleep(0.5)
        bot.process.send_signal(stop)
        assert (await bot.process.wait(), bot.outages, "Stopped." in bot.output) == (0, (1, 0), True)
        assert discord.sockets < 10


async def test_sessions_that_are_dropped_at_once_are_started_five_seconds_apart(tmp_path):
    sessions = []
    async with loopback.serve() as discord, started(discord.port, tmp_path) as bot:
        discord.planned.extend([gateway('{"op": 9, "d": false}', sessions=sessions)] * 1000)
        before = time.monotonic()
        await bot.until(lambda: len(sessions) == 3)
        assert sessions[-1] - before > 10


async def test_a_garbled_frame_ends_only_its_connection(tmp_path):
    async with loopback.serve() as discord, started(discord.port, tmp_path) as bot:
        await bot.plays(discord)
        discord.planned.append(gateway("<html>"))
        await discord.drop_gateway()
        await bot.says("cannot be read")
        await bot.plays(discord)


@pytest.mark.parametrize(("code", "sentence"), [(4004, "Discord refused the token"), (4011, "code 4011")])
async def test_a_refusal_for_good_ends_the_process_with_a_sentence(tmp_path, code, sentence):
    async with loopback.serve() as discord, started(discord.port, tmp_path) as bot:
        await bot.plays(discord)
        discord.planned.append(gateway(code=code))
        await discord.drop_gateway()
        assert await asyncio.wait_for(bot.process.wait(), 60) == 1
        assert (sentence in bot.output, bot.outages) == (True, (0, 0))


@asynccontextmanager
async def relay(target, admit=None, tls=None):
    """Pass every connection that `admit` lets in to a loopback port, and give the port that takes them."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        if admit and not await admit(reader, writer):
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


async def tunnel(reader, writer):
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    known = head.startswith("CONNECT ") and f"Proxy-Authorization: Basic {CREDENTIALS}\r\n" in head
    writer.write(b"HTTP/1.1 200 OK\r\n\r\n" if known else b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
    return known


@pytest.fixture
async def behind_tls(tmp_path):
    """A Discord that speaks TLS on a port, and the settings with which a bot trusts it."""
    import trustme  # Only here, as its cryptography package does not load under Wine.

    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "roots.pem")
    async with loopback.serve() as discord, relay(discord.port, tls=context) as discord.tls_port:
        yield discord, {"LOOPBACK_TLS": "1", "SSL_CERT_FILE": str(tmp_path / "roots.pem")}


@linux_only
async def test_everything_goes_through_the_proxy_when_that_is_the_only_way_out(behind_tls, port, tmp_path):
    discord, settings = behind_tls
    [server] = discord.servers
    async with relay(discord.tls_port, tunnel) as proxy:
        discord.tls_port = port  # Nothing listens there, so only the proxy can deliver.
        address = f"http://ana:hunter%2F2@127.0.0.1:{proxy}"
        async with started(port, tmp_path, https_proxy=address, NO_PROXY="localhost", **settings) as bot:
            await bot.plays(discord)
            await discord.ask(server.command(1, "character create", name="Mira"))
            exported = await discord.ask(server.command(1, "character export"))
            file = discord.attach("mira.json", discord.download(exported.messages[0]))
            file["url"] = file["url"].replace(f"http://127.0.0.1:{discord.port}", f"https://127.0.0.1:{port}")
            await discord.ask(server.command(2, "character import", file=file, name="Twin"))
            harm = server.command(GM, "gm harm", character="Twin", type="mental", amount=5)
            assert len((await discord.ask(harm, "Freeze")).messages) == 2  # The prompt is a follow-up.
            assert bot.outages == (0, 0)


@linux_only
async def test_no_proxy_goes_round_the_proxy(behind_tls, port, tmp_path):
    discord, settings = behind_tls
    settings |= {"HTTPS_PROXY": f"127.0.0.1:{port}", "no_proxy": "localhost, 127.0.0.1"}
    async with started(discord.tls_port, tmp_path, **settings) as bot:
        await bot.plays(discord)


async def test_a_wrong_proxy_password_is_named_and_not_shown(port, tmp_path):
    async with relay(port, tunnel) as proxy:
        address = f"http://ana:hunter3@127.0.0.1:{proxy}"
        async with started(port, tmp_path, HTTPS_PROXY=address, LOOPBACK_TLS="1") as bot:
            await bot.says("The proxy wants a user and password")


@linux_only
async def test_missing_root_certificates_are_named_and_the_bot_connects_once_they_are_there(behind_tls, tmp_path):
    discord, settings = behind_tls
    roots = tmp_path / "roots.pem"
    hidden = roots.rename(tmp_path / "hidden")
    async with started(discord.tls_port, tmp_path, **settings) as bot:
        await bot.says("install its root certificates")
        hidden.rename(roots)
        await bot.plays(discord)
