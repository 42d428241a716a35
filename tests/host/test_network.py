"""The proxy setting, the certificates, the pace of retries and the log of an outage, with no process."""

import logging
import os
import ssl
import time
from itertools import pairwise

import pytest
import truststore
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from discord.http import Route

from benchmarks.loopback import TOKEN
from bot.host import network
from bot.host.connection import Supervisor


@pytest.fixture(autouse=True)
def no_proxy_of_the_developers(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("typed", ["127.0.0.1:3128", "http://127.0.0.1:3128/", ' "http://a:b@c@127.0.0.1:3128"'])
def test_a_proxy_is_read_however_it_is_written_and_its_address_has_no_password(monkeypatch, typed):
    monkeypatch.setenv("HTTPS_PROXY", typed)
    assert str(network.proxy().address) == "http://127.0.0.1:3128"


@pytest.mark.parametrize(
    "typed",
    [
        "socks5h://ana:hunter2@127.0.0.1:1080",
        "ftp://ana:hunter2@127.0.0.1",
        "http://ana:hunter2@",
        "http://ana:hunter2@127.0.0.1:port",
        "http://ana:hunter2/x@127.0.0.1:3128",
        "http://ana:12#hunter2@127.0.0.1:3128",
        "http://ana:12?hunter2@127.0.0.1:3128",
        "http://[hunter2",
        "hunter2 and more",
    ],
)
def test_a_proxy_that_cannot_be_used_is_refused_unshown(monkeypatch, typed):
    monkeypatch.setenv("HTTPS_PROXY", typed)
    with pytest.raises(network.DiscordError, match="HTTPS_PROXY") as refusal:
        network.proxy()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_a_python_with_no_root_certificates_asks_the_system(monkeypatch, platform):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        patch.setattr("ssl.create_default_context", lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        context = network._trust()
    assert (type(context), context.verify_mode, context.check_hostname) == (
        truststore.SSLContext,
        ssl.CERT_REQUIRED,
        True,
    )


@pytest.mark.parametrize(
    ("status", "kind", "sentence"),
    [
        (200, network.BlockedError, "Something other than Discord"),
        (401, network.RefusedTokenError, "refused that token"),
        (403, network.UnreachableError, "error 403"),
        (429, network.UnreachableError, "error 429"),
        (503, network.UnreachableError, "error 503"),
    ],
)
async def test_a_page_in_place_of_discord_gets_a_sentence(monkeypatch, status, kind, sentence):
    async def page(request):
        return web.Response(status=status, text="<html>")

    async with RawTestServer(page) as server:
        monkeypatch.setattr(Route, "BASE", str(server.make_url("/api")))
        with pytest.raises(kind, match=sentence):
            async with network.logged_in(TOKEN, "that token"):
                pass


def test_retries_start_within_a_second_and_are_never_over_half_a_minute_apart():
    supervisor, pauses = Supervisor(), []
    for _ in range(2000):
        supervisor.lost(network.UnreachableError())
        pauses.append(supervisor.pause(0, shards=1))
    assert 0.5 < pauses[0] <= 1
    assert 20 < min(pauses[10:]) <= max(pauses) <= 30


@pytest.mark.parametrize("shards", [1, 16])
@pytest.mark.parametrize("lifetime", [0, 11, 90])
def test_a_day_of_sessions_that_keep_dropping_stays_well_under_discords_1000(shards, lifetime):
    supervisor, now, sessions = Supervisor(), 0.0, []
    while now < 24 * 3600:
        for _ in range(shards):
            now += supervisor.count_session(now)
            sessions.append(now)
        now += lifetime
        supervisor.back(now)
        supervisor.lost(network.UnreachableError())
        now += supervisor.pause(now, shards)
    assert 400 < len(sessions) < 600
    assert min(later - earlier for earlier, later in pairwise(sessions)) > 4.99


def test_an_outage_is_two_lines_and_one_more_for_a_cause_that_the_host_can_mend(caplog):
    caplog.set_level(logging.INFO, "bot")
    supervisor = Supervisor()
    supervisor.back(time.monotonic())
    for number in range(3):
        supervisor.lost(network.UnreachableError(f"Try {number}."))
        supervisor.lost(network.BlockedError("A certificate."))
    assert caplog.messages == [f"Offline. {cause} The bot keeps trying." for cause in ("Try 0.", "A certificate.")]
    supervisor.back(time.monotonic())
    assert [line.split(",")[0] for line in caplog.messages[2:]] == ["Online"]
