"""Makes Discord requests with a short timeout and no retries.

By default discord.py waits five minutes for a response, and retries a failed edit four times with content that may be
stale. Cancelling it from outside is unsafe: during a global rate limit, that blocks every later request forever.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from http import HTTPStatus

import aiohttp

PATIENCE = 10.0
"""The timeout for each request, in seconds."""

_limit: ContextVar[asyncio.Timeout | None] = ContextVar("limit", default=None)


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
    """Add the hooks that `one_try` needs to a client's `http_trace`."""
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
