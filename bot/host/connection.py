"""Keeps the bot connected. When a connection fails for good, it waits and then starts a new client.

Clients connect with `reconnect=False`, so a network failure raises instead of starting discord.py's backoff of up to
17 minutes. discord.py still reopens a closed socket, at once and endlessly, so `_Client` gives up if that repeats.
"""

import asyncio
import logging
import random
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from bot.client import Harmtrack
from bot.dispatch.client import Told
from bot.host import network
from bot.host.network import BlockedError, UnreachableError
from bot.play.game import Game

LONGEST_PAUSE = 30.0
PATIENCE = 30.0  # Seconds to wait for a session to open or resume.
HELD = 10.0  # A connection that lasts fewer seconds than this counts as a failure.
SESSION_GAP = 5.0  # Discord allows one new session in this many seconds.
SPARE_SESSIONS, SESSION_REFILL = 100, 180.0  # Allows 580 sessions a day. At 1,000 Discord resets the token.

log = logging.getLogger(__name__)
logging.getLogger("discord.shard").setLevel(logging.CRITICAL)  # It logs a traceback every 5 seconds in an outage.


class Supervisor:
    """Keeps the bot online, with a new client after each disconnect. It paces gateway sessions and logs each outage."""

    def __init__(self) -> None:
        self.told = Told()
        self._failures = 0
        self._last_session = self._refilled_at = float("-inf")
        self._lost_at = 0.0
        self._causes: set[str] = set()

    async def run(self, game: Game, token: str, what: str) -> None:
        """Run the bot until cancelled, or until Discord refuses it permanently. `what` names the token in errors."""
        while True:
            client = _Client(game, self)
            try:
                with network.reaching_discord(what):
                    await client.play(token)
            except UnreachableError as fault:
                self.lost(fault)
            await asyncio.sleep(self.pause(time.monotonic(), client.shard_count or 1))

    def pause(self, now: float, shards: int) -> float:
        """Return the seconds until reconnecting: a backoff, or longer when near the daily limit on gateway sessions."""
        backoff = min(2.0 ** min(self._failures - 1, 10), LONGEST_PAUSE) * random.uniform(0.75, 1)  # noqa: S311
        return max(backoff, self._refilled_at - (SPARE_SESSIONS - shards) * SESSION_REFILL - now)

    def count_session(self, now: float) -> float:
        """Count a new session against the rate limits, and return the seconds to wait before opening it."""
        self._last_session = max(now, self._last_session + SESSION_GAP)
        self._refilled_at = max(now, self._refilled_at) + SESSION_REFILL
        return self._last_session - now

    def lost(self, fault: UnreachableError) -> None:
        """Count a failed connection. Log an outage's first failure, and each different `BlockedError` during it."""
        if not self._failures:
            self._lost_at = time.monotonic()
        if not self._failures or (isinstance(fault, BlockedError) and str(fault) not in self._causes):
            log.warning("Offline. %s The bot keeps trying.", fault)
            self._causes.add(str(fault))
        self._failures += 1

    def back(self, since: float) -> None:
        """Reset the backoff, and log the end of any outage. `since` is the monotonic time of the reconnection."""
        if self._failures:
            log.info("Online, after %s without Discord.", timedelta(seconds=round(since - self._lost_at)))
        self._failures, self._causes = 0, set()


class _Client(Harmtrack):
    """A client that is used for one gateway session. A reused client would keep listing servers that the bot left."""

    def __init__(self, game: Game, supervisor: Supervisor) -> None:
        super().__init__(game, connector=network.Connector())
        self.told, self._supervisor = supervisor.told, supervisor
        self._started: set[int | None] = set()
        self._up: set[int] = set()
        self._drops = 0
        self._gave_up: asyncio.Future[Any] = asyncio.Future()
        self._timer: asyncio.TimerHandle | None = None

    async def play(self, token: str) -> None:
        """Like `Client.start`, but with timeouts. It never returns, and raises an error when the connection ends."""
        async with self:
            await network.log_in(self, token)
            self._watch()
            connection = asyncio.create_task(self.connect(reconnect=False))
            try:
                await asyncio.wait([connection, self._gave_up], return_when=asyncio.FIRST_COMPLETED)
                if not connection.done():
                    raise UnreachableError(self._gave_up.result())
                if isinstance(error := connection.exception(), network.FAULTS):
                    raise error
                log.debug("The connection ended.", exc_info=error)
                raise UnreachableError("What Discord sends cannot be read." if error else "Discord hung up.")
            finally:
                await self.close()  # Close first: discord.py ignores a cancellation while it reopens a socket.
                self._watch()
                connection.cancel()
                await asyncio.gather(connection, return_exceptions=True)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:  # noqa: ARG002
        if shard_id in self._started:
            self._give_up("Discord ended the session.")
            await asyncio.Future()  # Block until `play` cancels the connection.
        self._started.add(shard_id)
        await asyncio.sleep(self._supervisor.count_session(time.monotonic()))

    async def on_shard_connect(self, shard: int) -> None:
        self._up.add(shard)
        self._watch()

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        self._up.discard(shard)
        self._drops += 1
        if self._drops > 3 * len(self._started):
            self._give_up("The connection to Discord keeps closing.")
        self._watch()

    def _watch(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.is_closed():
            return
        if len(self._up) == self.shard_count:
            self._timer = self.loop.call_later(HELD, self._held, time.monotonic())
        else:
            self._timer = self.loop.call_later(PATIENCE, self._give_up, "Discord's gateway does not answer.")

    def _held(self, since: float) -> None:
        self._drops = 0
        self._supervisor.back(since)

    def _give_up(self, cause: str) -> None:
        with suppress(asyncio.InvalidStateError):
            self._gave_up.set_result(cause)
