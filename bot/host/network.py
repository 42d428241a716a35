"""Connects to Discord: proxy and certificate setup, and a readable message for each kind of failure."""

import asyncio
import base64
import ssl
import sys
import urllib.request
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
import truststore
from aiohttp.connector import Connection
from yarl import URL

FAULTS = (
    discord.LoginFailure,
    discord.ConnectionClosed,
    discord.PrivilegedIntentsRequired,
    discord.GatewayNotFound,
    discord.HTTPException,
    aiohttp.ClientError,
    OSError,
)
_LOGIN_SECONDS = 30
_AUTHENTICATION_FAILED = 4004
_FINAL_CLOSE_CODES = range(4010, 4014)  # The shards, the API's version or the intents are wrong.


class DiscordError(Exception):
    """Discord cannot be reached, or has refused the bot."""


class RefusedTokenError(DiscordError):
    """The bot token is wrong or was reset, so retrying cannot help."""


class UnreachableError(DiscordError):
    """Discord cannot be reached now. A retry may work."""


class BlockedError(UnreachableError):
    """A bad certificate, a proxy or a network filter blocks the connection. Whoever runs the bot may have to fix it."""


@dataclass(frozen=True)
class Proxy:
    """An HTTP proxy. The password is kept out of `address`, because libraries put addresses in their errors."""

    address: URL
    credentials: str = field(repr=False)  # "user:password" in base64, for Basic authentication, or empty.


def proxy() -> Proxy | None:
    """Return the proxy in https_proxy or HTTPS_PROXY, or None. Errors omit the value, which may hold a password."""
    typed = urllib.request.getproxies_environment().get("https", "").strip().strip("\"'")
    if not typed:
        return None
    if typed.lower().startswith("socks") and "://" in typed:
        raise DiscordError("HTTPS_PROXY names a SOCKS proxy, which the bot cannot use. Name an http:// one.")
    try:
        url = URL(typed if "://" in typed else f"http://{typed}")
        usable = url.scheme in ("http", "https") and url.host and " " not in url.host and url.port
    except ValueError:
        usable = False
    if not usable or url.path != "/" or url.query_string or url.fragment:
        raise DiscordError(
            "HTTPS_PROXY is not a proxy's address. Write it as http://host:port or http://user:password@host:port, "
            "with %2F for a / in the password, %23 for a # and %3F for a ?."
        )
    login = f"{url.user or ''}:{url.password or ''}" if url.user or url.password else ""
    return Proxy(url.origin(), base64.b64encode(login.encode()).decode())


class Connector(aiohttp.TCPConnector):
    """Makes all of a client's connections: REST, replies, downloads and the gateway.

    discord.py's own `proxy` option applies to every host, so it cannot honour NO_PROXY.
    """

    def __init__(self) -> None:
        self._proxy = proxy()
        super().__init__(limit=0, ssl=_trust())

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:  # noqa: ANN401
        """Connect through the proxy, unless there is none or NO_PROXY names the host."""
        if (through := self._proxy) and not urllib.request.proxy_bypass(f"{req.url.host}:{req.url.port}"):
            headers = {"Proxy-Authorization": f"Basic {through.credentials}"} if through.credentials else {}
            req.update_proxy(through.address, None, headers)
        return await super().connect(req, *args, **kwargs)


@asynccontextmanager
async def logged_in(token: str, what: str, **options: Any) -> AsyncIterator[discord.Client]:  # noqa: ANN401
    """Yield a client logged in over REST only. Network and API errors, in the block too, become `DiscordError`.

    `what` names the token in error messages, and `options` go to `discord.Client`.
    """
    with reaching_discord(what):
        async with discord.Client(intents=discord.Intents(guilds=True), connector=Connector(), **options) as client:
            await log_in(client, token)
            yield client


async def log_in(client: discord.Client, token: str) -> None:
    """Log in with a timeout. Raise `BlockedError` if something other than Discord answers, such as a sign-in page."""
    try:
        async with asyncio.timeout(_LOGIN_SECONDS):
            await client.login(token)
    except (TypeError, KeyError, ValueError) as error:  # discord.py assumes that any 200 response is Discord's JSON.
        if client.application or isinstance(error, FAULTS):  # A certificate error is a ValueError too.
            raise
        raise BlockedError(
            "Something other than Discord answered. Check whether this network wants a sign-in, or filters Discord."
        ) from None


@contextmanager
def reaching_discord(what: str) -> Iterator[None]:
    """Convert a login or connection error to a readable `DiscordError`. `what` names the token in the message."""
    try:
        yield
    except FAULTS as error:
        raise _explained(error, what) from None


def _explained(error: BaseException, what: str) -> DiscordError:
    refused = RefusedTokenError(f"Discord refused {what}. It may be cut short, or it may have been reset.")
    match error:
        case discord.GatewayNotFound(__cause__=discord.HTTPException() as cause):
            return _explained(cause, what)
        case discord.LoginFailure() | discord.HTTPException(status=HTTPStatus.UNAUTHORIZED):
            return refused
        case discord.ConnectionClosed(code=code) if code == _AUTHENTICATION_FAILED:
            return refused
        case discord.ConnectionClosed(code=code) if code in _FINAL_CLOSE_CODES:
            return DiscordError(f"Discord closed the connection with code {code}. Restart the bot, or else update it.")
        case discord.PrivilegedIntentsRequired():
            return DiscordError("Discord closed the connection with code 4014. Update the bot.")
        case discord.HTTPException(status=HTTPStatus.BAD_REQUEST, code=code, text=text) if code:
            return DiscordError(f"Discord refused a request, with error {code}: {text}")
    return _unreachable(error)


def _unreachable(error: BaseException) -> UnreachableError:
    match error:
        case aiohttp.ClientConnectorCertificateError(host=host, certificate_error=cause):
            return BlockedError(
                f"The certificate of {host} is not trusted ({getattr(cause, 'verify_message', None) or cause}). "
                "Check this computer's date, and install its root certificates (on Linux, the ca-certificates "
                "package). If a proxy or an antivirus inspects traffic, add its certificate to the system's store."
            )
        case aiohttp.ClientHttpProxyError(status=HTTPStatus.PROXY_AUTHENTICATION_REQUIRED):
            return BlockedError("The proxy wants a user and password that it knows. Check those in HTTPS_PROXY.")
        case aiohttp.ClientHttpProxyError(status=status):
            return UnreachableError(
                f"The proxy in HTTPS_PROXY answered with error {status}. Check that it can reach Discord."
            )
        case aiohttp.ClientProxyConnectionError(host=host, port=port):
            return UnreachableError(f"Cannot reach the proxy at {host}:{port}. Check HTTPS_PROXY, and the network.")
        case discord.HTTPException(status=status) | aiohttp.ClientResponseError(status=status):
            return UnreachableError(f"Discord, or a proxy in the way, answered with error {status}.")
    return UnreachableError(f"Cannot reach Discord ({type(error).__name__}). Check the network connection.")


def _trust() -> ssl.SSLContext:
    """Return an SSL context that uses the system's root certificates, even if Python came with none."""
    # On Linux, Python already reads the system's certificates, and truststore would reread them for every connection.
    if sys.platform == "linux" and (context := ssl.create_default_context()).get_ca_certs():
        return context
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
