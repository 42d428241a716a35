"""Hooks on discord.py's HTTP session, which read Discord's clock and can turn off retries for a request.

By default discord.py waits five minutes for a response, and retries a failed edit four times with content that may be
stale. Cancelling it from outside is unsafe: during a global rate limit, that blocks every later request forever.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import aiohttp
import discord

_DEADLINE = 3.0
_ROUNDED_OFF = 0.5  # A Date header drops the fraction of its second.

PATIENCE = 10.0
"""The timeout for each request, in seconds."""

_limit: ContextVar[asyncio.Timeout | None] = ContextVar("limit", default=None)


class DiscordClock:
    """Estimates Discord's time, to within half a second, from the Date headers of its responses."""

    def __init__(self) -> None:
        self._heard: tuple[datetime, float, float] | None = None
        self._date = ""

    def trace(self) -> aiohttp.TraceConfig:
        """Return a `TraceConfig` that sets this clock from each response. Pass it to the client as `http_trace`."""

        async def on_response(_session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
            headers = ended.response.headers
            date = headers.get("Date", "")
            if date != self._date and "Age" not in headers:  # A cached file's Date can be as old as the copy.
                with suppress(ValueError):
                    self._heard, self._date = (parsedate_to_datetime(date), time.monotonic(), time.time()), date

        config = aiohttp.TraceConfig()
        config.on_request_end.append(on_response)
        return config

    def now(self) -> datetime:
        """Return Discord's time, or the host's if no response has arrived yet."""
        return max(self._readings())

    def age(self, interaction: discord.Interaction) -> float:
        """Return the seconds since the interaction was sent, using the highest estimate of Discord's time."""
        return max(0.0, (self.now() - interaction.created_at).total_seconds())

    def has_expired(self, interaction: discord.Interaction) -> bool:
        """Return True if the 3 seconds to acknowledge an interaction are over, even by its lowest estimated age."""
        return (min(self._readings()) - interaction.created_at).total_seconds() > _DEADLINE

    def _readings(self) -> list[datetime]:
        if self._heard is None:
            return [discord.utils.utcnow()]
        then, monotonic, wall = self._heard
        # Use both clocks: the monotonic one stops while a laptop sleeps, and the wall clock can jump either way.
        elapsed = (time.monotonic() - monotonic, time.time() - wall)
        return [then + timedelta(seconds=_ROUNDED_OFF + max(0.0, seconds)) for seconds in elapsed]


class NotNowError(Exception):
    """Discord has an outage, or has rate limited the request for `pause` seconds."""

    def __init__(self, status: int, pause: float = 0) -> None:
        super().__init__(f"status {status}")
        self.pause = pause


@asynccontextmanager
async def one_try() -> AsyncIterator[None]:
    """Make requests in this block raise `NotNowError` or `TimeoutError` instead of retrying or hanging."""
    async with asyncio.timeout(None) as limit:
        before = _limit.set(limit)
        try:
            yield
        finally:
            _limit.reset(before)


def watching(trace: aiohttp.TraceConfig) -> aiohttp.TraceConfig:
    """Hook into a client's `http_trace`, so that `one_try` can time each request and stop discord.py's retries."""
    trace.on_request_start.append(_on_start)
    trace.on_request_end.append(_on_end)
    return trace


async def _on_start(*_: object) -> None:
    if limit := _limit.get():
        limit.reschedule(asyncio.get_running_loop().time() + PATIENCE)


async def _on_end(_session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
    if not (limit := _limit.get()):
        return
    response = ended.response
    await response.read()
    limit.reschedule(None)
    if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise NotNowError(response.status)
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        with suppress(aiohttp.ContentTypeError, ValueError, KeyError):  # A ban, which discord.py does not retry.
            body = await response.json()
            if not body.get("global"):  # A global limit affects every request, so discord.py must handle it.
                raise NotNowError(response.status, float(body["retry_after"]))
