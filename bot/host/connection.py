"""Keeps the bot connected through any network fault.

discord.py speaks the gateway's protocol, but when to reconnect is decided here. Its own loop has no hook for that. It
ends if the login fails or a frame is garbled, reopens a closing socket with no pause, starts new sessions fast enough
to have Discord reset the token, and can back off for a quarter of an hour.
"""

import asyncio
import itertools
import logging
from contextlib import suppress

import aiohttp
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from yarl import URL

from bot.client import Harmtrack
from bot.host import network, pacing
from bot.host.network import DiscordError, UnreachableError
from bot.host.outage import Outage

_OPEN_SECONDS = 75  # Longer than discord.py waits on a silent socket, so that it can close that one itself.
_HELD_SECONDS = 3  # A session that ends sooner is one more failure.
_CLOSE_SECONDS = 2
_QUIET_FAILURES = 2  # A drop, and then a resume that is refused, are routine.
_RESUME_FAILURES = 5  # After these, the fault may lie with the session or with its address.
_FOR_GOOD, _TO_RESUME = 1000, 4000  # Close codes. The first ends the session, and the second keeps it.
_SESSION_IS_GONE = (4007, 4009)  # Discord asks for a new session after these, and discord.py would resume.

log = logging.getLogger(__name__)


class SteadyHarmtrack(Harmtrack):
    """The bot on a real network. Its shards are run here, so discord.py's `shards` and `latency` say nothing."""

    _gateways: dict[int, URL]
    outage: Outage
    identifies: pacing.Identifies

    async def stay_connected(self, token: str, what: str) -> None:
        """Play until cancelled, or until Discord refuses for good. `what` names the token in a sentence."""
        self._gateways, self.outage = {}, Outage()
        await self._log_in(token, what)
        self.identifies = pacing.Identifies(len(self._gateways))
        shards = [asyncio.create_task(_Shard(self, *each).run(what)) for each in self._gateways.items()]
        try:
            ended, _ = await asyncio.wait(shards, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            for shard in shards:
                shard.cancel()
            await asyncio.gather(*shards, return_exceptions=True)

    async def launch_shard(self, gateway: URL, shard_id: int, *, initial: bool = False) -> None:  # noqa: ARG002
        """Note a shard that Discord asks for."""
        self._gateways[shard_id] = gateway

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:  # noqa: ARG002
        """Count an identify. Its shard has already waited for its turn."""
        self.identifies.spend()

    async def _log_in(self, token: str, what: str) -> None:
        """Log in and learn of the shards, however many tries that takes."""
        logged_in = False
        for failures in itertools.count(1):
            try:
                with network.reaching_discord(what):
                    if not logged_in:
                        await self.http.close()  # Each login opens an HTTP session, and would leak the last.
                        self.http.connector = network.Connector()
                        await network.log_in(self, token)
                        logged_in = True
                    async with asyncio.timeout(_OPEN_SECONDS):
                        await self.launch_shards()
                return
            except UnreachableError as fault:
                self.outage.lost(0, fault)
            await asyncio.sleep(pacing.pause(failures))


class _Shard:
    """One gateway connection, opened again whenever it ends."""

    def __init__(self, client: SteadyHarmtrack, number: int, gateway: URL) -> None:
        self._client = client
        self._number = number
        self._gateway = gateway
        self._socket: DiscordWebSocket | None = None  # The latest, which knows the session to resume.
        self._failures = 0

    async def run(self, what: str) -> None:
        """Stay connected. Only a `DiscordError` that no other try would mend ends this."""
        while True:
            try:
                with network.reaching_discord(what):
                    await self._connect()
            except ReconnectWebSocket:
                if self._failures >= _QUIET_FAILURES:
                    self._lost(UnreachableError("The connection to Discord keeps closing."))
            except UnreachableError as fault:
                if self._failures:
                    self._lost(fault)
            except DiscordError:
                raise
            except Exception:  # A garbled frame, or an event that discord.py cannot read.
                if self._failures:
                    self._lost(UnreachableError("What Discord sends cannot be read."))
                else:
                    log.exception("Discord sent something that cannot be read.")
            self._failures += 1
            await asyncio.sleep(pacing.pause(self._failures))

    async def _connect(self) -> None:
        """Resume the session or start one, and take its events until something is raised."""
        last = self._socket
        is_worth_resuming = last and last.session_id and last.socket.close_code not in _SESSION_IS_GONE
        if last and is_worth_resuming and self._failures <= _RESUME_FAILURES:
            socket, opening = await self._resume(last), "RESUMED"
        else:
            socket, opening = await self._identify(), "READY"
        self._socket, code = socket, _TO_RESUME
        try:
            await self._listen(socket, opening)
        except asyncio.CancelledError:
            code = _FOR_GOOD
            raise
        finally:
            with suppress(aiohttp.ClientError, OSError):
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await socket.close(code)

    async def _resume(self, last: DiscordWebSocket) -> DiscordWebSocket:
        async with asyncio.timeout(_OPEN_SECONDS):
            return await DiscordWebSocket.from_client(
                self._client,
                gateway=last.gateway,
                shard_id=self._number,
                session=last.session_id,
                sequence=last.sequence,
                resume=True,
            )

    async def _identify(self) -> DiscordWebSocket:
        async with self._client.identifies.turn:
            if (wait := self._client.identifies.wait()) > pacing.IDENTIFY_GAP:
                self._lost(UnreachableError("Discord keeps ending the session, and allows only so many new ones."))
            await asyncio.sleep(wait)
            async with asyncio.timeout(_OPEN_SECONDS):
                return await DiscordWebSocket.from_client(self._client, gateway=self._gateway, shard_id=self._number)

    async def _listen(self, socket: DiscordWebSocket, opening: str) -> None:
        opened = socket.wait_for(opening, lambda _: True)
        async with asyncio.timeout(_OPEN_SECONDS):
            while not opened.done():
                await socket.poll_event()
        if opening == "READY":
            self._forget_servers_but({int(server["id"]) for server in opened.result()["guilds"]})
        held = asyncio.get_running_loop().call_later(_HELD_SECONDS, self._back)
        try:
            while True:
                await socket.poll_event()
        finally:
            held.cancel()

    def _forget_servers_but(self, listed: set[int]) -> None:
        """Drop the servers that removed the bot between two sessions. No event tells discord.py of those."""
        for server in self._client.guilds:
            if server.shard_id == self._number and server.id not in listed:
                self._client._connection.parse_guild_delete({"id": server.id})  # noqa: SLF001

    def _lost(self, fault: UnreachableError) -> None:
        self._client.outage.lost(self._number, fault)

    def _back(self) -> None:
        self._failures = 0
        self._client.outage.back(self._number)
