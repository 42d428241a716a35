"""What the tests against the real process share."""

import asyncio

from benchmarks import loopback
from benchmarks.payloads import GM


async def until(condition):
    async with asyncio.timeout(loopback.PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)


def harm(server, **options):
    return server.command(GM, "gm harm", **{"character": "Sable", "type": "mental"} | options)
