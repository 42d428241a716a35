"""Gives a request one try, of limited length.

Left to itself, discord.py waits five minutes for an answer, and sends a refused edit four more times with what may by
then be false. Cancelling it from outside is not safe: in a global rate limit, that stops every request for good.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from http import HTTPStatus

import aiohttp

PATIENCE = 10.0
"""How long Discord has to answer."""

_limit: ContextVar[asyncio.Timeout | None] = ContextVar("limit", default=None)


class NotNowError(Exception):
    """Discord has an outage, or has asked for a pause of some seconds."""

    def __init__(self, status: int, pause: float = 0) -> None:
        super().__init__(f"status {status}")
        self.pause = pause


@asynccontextmanager
async def one_try() -> AsyncIterator[None]:
    """Have the requests of a block raise `NotNowError` or `TimeoutError`, in place of trying again or waiting on."""
    async with asyncio.timeout(None) as limit:
        before = _limit.set(limit)
        try:
            yield
        finally:
            _limit.reset(before)


def watching(trace: aiohttp.TraceConfig) -> aiohttp.TraceConfig:
    """Add to a client's `http_trace` what `one_try` needs."""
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
        with suppress(aiohttp.ContentTypeError, ValueError, KeyError):  # It is a ban, which discord.py does not retry.
            body = await response.json()
            if not body.get("global"):  # That holds for every request, so discord.py must hear of it.
                raise NotNowError(response.status, float(body["retry_after"]))
