"""The proxy setting, the certificates, the pace of retries and the log of an outage, with no process."""

import logging
import os
import ssl

import pytest
import truststore
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from discord.http import Route

from benchmarks.loopback import TOKEN
from bot.host import network, pacing
from bot.host.outage import Outage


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


def test_the_first_retry_is_at_once_and_later_ones_are_between_a_second_and_half_a_minute_apart():
    assert pacing.pause(1) == 0
    assert all(0.75 <= pacing.pause(failures) <= 30 for failures in (*range(2, 20), 10**6))
    assert pacing.pause(10) > 20


@pytest.mark.parametrize("shards", [1, 16])
def test_a_day_of_sessions_that_are_dropped_at_once_uses_about_half_of_discords_limit(shards):
    now, sent = 0.0, []
    identifies = pacing.Identifies(shards, lambda: now)
    while (now := now + identifies.wait()) < 24 * 3600 and len(sent) < 1000:
        identifies.spend()
        sent.append(now)
    assert sent[: shards + 10] == [5.0 * each for each in range(shards + 10)]
    assert 480 <= len(sent) <= 510


def test_an_outage_is_two_lines_and_one_more_for_a_cause_that_the_host_can_mend(caplog):
    caplog.set_level(logging.INFO, "bot")
    outage = Outage()
    outage.back(0)
    for shard in (0, 1, 0):
        outage.lost(shard, network.UnreachableError(f"Shard {shard}."))
        outage.lost(shard, network.BlockedError("A certificate."))
    outage.back(0)
    assert caplog.messages == [f"Offline. {cause} The bot keeps trying." for cause in ("Shard 0.", "A certificate.")]
    outage.back(1)
    assert [line.split(",")[0] for line in caplog.messages[2:]] == ["Online"]
