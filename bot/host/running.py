"""Runs the bot until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import discord

from bot import config
from bot.client import Harmtrack
from bot.play.game import Game
from bot.store.database import open_database
from bot.store.rulebook import standard_rules

_AUTHENTICATION_FAILED = 4004

log = logging.getLogger(__name__)


class DiscordError(Exception):
    """Discord cannot be reached, or will not have us."""


class RefusedTokenError(DiscordError):
    """Discord does not know this token."""


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        return line.replace(self._token, "[token]") if self._token else line


def start_logging(token: str = "", level: int = logging.INFO) -> None:
    """Log to standard error, with the token blanked wherever a library might let it slip."""
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("bot", "cogs"):
        logging.getLogger(package).setLevel(level)


@contextmanager
def reaching_discord(token: str) -> Iterator[None]:
    """Turn a failure to log in or to connect into a sentence."""
    try:
        yield
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code != _AUTHENTICATION_FAILED:
            raise DiscordError(f"Discord closed the connection with code {error.code}. Try again later.") from None
        raise RefusedTokenError(f"Discord refused {token}. It may be cut short, or it may have been reset.") from None
    except discord.HTTPException as error:
        raise DiscordError(
            f"Discord, or a proxy in the way, answered with error {error.status}. Check the network, and try again."
        ) from None
    except (aiohttp.ClientError, discord.GatewayNotFound, OSError) as error:
        raise DiscordError(
            f"Cannot reach Discord ({type(error).__name__}). Check the network connection, and try again."
        ) from None


async def until_signalled(work: Awaitable[None], wind_down: Callable[[], Awaitable[None]]) -> None:
    """Await some work until it ends, or until Ctrl-C or SIGTERM. Either way, wind it down before going on."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    working, stopping = asyncio.ensure_future(work), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            working.result()
    finally:
        await wind_down()
        working.cancel()
        stopping.cancel()
        await asyncio.gather(working, stopping, return_exceptions=True)


async def run(token: config.Setting, path: Path) -> None:
    """Open the database, connect, and play until stopped."""
    log.info("The database is %s", path)
    async with open_database(path) as database, Harmtrack(Game(database, standard_rules()), announce=print) as bot:
        with reaching_discord(f"the token from {token.source}"):
            await until_signalled(bot.start(token.value), bot.close)
    log.info("Stopped.")
