"""What `one_try` makes of discord.py's requests, against the loopback Discord."""

import asyncio

import aiohttp
import pytest
from discord.http import HTTPClient, Route

from benchmarks import loopback
from benchmarks.channels import ApiError
from bot.keeper import http
from tests.faults.playing import until


@pytest.fixture
async def link(monkeypatch):
    """A server, and the way to edit its one message."""
    async with loopback.serve(1) as discord:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{discord.port}/api/v10")
        client = HTTPClient(asyncio.get_running_loop(), http_trace=http.watching(aiohttp.TraceConfig()))
        await client.static_login(loopback.TOKEN)
        channel = discord.channel(discord.servers[0])
        message = channel.add({"content": "old"})["id"]

        async def edit():
            async with http.one_try():
                await client.request(Route("PATCH", f"/channels/{channel.server.channel}/messages/{message}"), json={})

        yield discord, channel, message, edit
        await client.close()


@pytest.mark.parametrize(("error", "pause"), [(ApiError(502, 0, ""), 0), (ApiError(429, 30046, "", retry_after=7), 7)])
async def test_a_refusal_is_not_sent_again(link, error, pause):
    _, channel, message, edit = link
    channel.failing[message] = error
    with pytest.raises(http.NotNowError) as raised:
        await edit()
    assert (channel.refusals, raised.value.pause) == (1, pause)


async def test_an_edit_that_hangs_is_given_up_and_the_next_gets_through(link, monkeypatch):
    discord, channel, _, edit = link
    with monkeypatch.context() as patch:
        patch.setattr(http, "PATIENCE", 0.05)
        patch.setattr(discord, "handle", lambda _: asyncio.Event().wait())
        with pytest.raises(TimeoutError):
            await edit()
    await edit()
    assert channel.edits == 1


async def test_a_global_rate_limit_is_left_to_discord_py(link):
    _, channel, message, edit = link
    channel.failing[message] = ApiError(429, 0, "", retry_after=0.1, **{"global": True})
    editing = asyncio.create_task(edit())
    await until(lambda: channel.refusals)
    channel.failing.clear()
    await editing
    assert channel.edits == channel.refusals + 1
