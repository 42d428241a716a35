"""Tunes Python, sets up logging, and runs the bot until Ctrl-C or SIGTERM."""

import asyncio
import atexit
import ctypes
import gc
import logging
import platform
import queue
import signal
import sys
from collections.abc import Awaitable
from contextlib import suppress
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path

from bot import config
from bot.host import network
from bot.host.connection import Supervisor
from bot.play.game import Game
from bot.store.database import open_database
from bot.store.rulebook import standard_rules

log = logging.getLogger(__name__)

_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 5000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.


class _WithoutSecrets(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._blanks = {token: "[token]"}
        with suppress(network.DiscordError):  # An invalid proxy's password is never sent, so it cannot be logged.
            if proxy := network.proxy():
                self._blanks[proxy.credentials] = "[password]"

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in filter(None, self._blanks):
            line = line.replace(secret, self._blanks[secret])
        return line


def start_logging(token: str = "", level: int = logging.INFO) -> None:
    """Log to standard error, with the token and the proxy's password redacted in case a library logs them.

    A separate thread does the writing, because a write blocks when a pipe is full or a click pauses a Windows console.
    """
    handler = QueueHandler(queue.SimpleQueue())
    writer = QueueListener(handler.queue, logging.StreamHandler())
    writer.start()
    atexit.register(writer.stop)
    logging.captureWarnings(capture=True)
    sys.excepthook = lambda _kind, error, _trace: log.critical("The bot crashed.", exc_info=error)
    handler.setFormatter(_WithoutSecrets(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("bot", "cogs"):
        logging.getLogger(package).setLevel(level)


async def until_signalled(work: Awaitable[None]) -> None:
    """Await `work`. On Ctrl-C or SIGTERM, cancel it and wait for its cleanup."""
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
        working.cancel()
        stopping.cancel()
        await asyncio.gather(working, stopping, return_exceptions=True)


async def run(token: config.Setting, path: Path) -> None:
    log.info("The database is %s", path)
    async with open_database(path) as database:
        game = Game(database, standard_rules())
        await until_signalled(Supervisor().run(game, token.value, f"the token from {token.source}"))
    log.info("Stopped.")


def tune() -> None:
    """Tune the GIL, the garbage collector and malloc. Call this after all imports, so `gc.freeze` covers them."""
    # A command acquires the GIL dozens of times. During a large campaign import, it waits this long each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Garbage collection stops every thread, so have it skip what was imported, and run less often.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    if platform.libc_ver()[0] == "glibc":
        # Pin these thresholds, or a large campaign import raises them and each thread keeps up to 64 MB that it freed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2 << 20)
