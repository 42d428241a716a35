"""Discord's clock, as the Date headers of its responses give it. The host's own may be wrong."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

import aiohttp
import discord

_ROUNDED_OFF = 0.5  # A Date header drops the fraction of its second.


class DiscordClock:
    """Tells the time to within half a second, once Discord has answered any request."""

    def __init__(self) -> None:
        self._heard: tuple[datetime, float, float] | None = None

    def trace(self) -> aiohttp.TraceConfig:
        """Give the `http_trace` for a client, which sets this clock from each response."""

        async def on_response(_session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
            headers = ended.response.headers
            if "Age" not in headers:  # A cached file's Date can be as old as the copy.
                with suppress(ValueError):
                    self._heard = parsedate_to_datetime(headers.get("Date", "")), time.monotonic(), time.time()

        config = aiohttp.TraceConfig()
        config.on_request_end.append(on_response)
        return config

    def now(self) -> datetime:
        """Give Discord's time, or the host's until Discord has been heard from."""
        if self._heard is None:
            return discord.utils.utcnow()
        then, monotonic, wall = self._heard
        # The first stands still while a laptop sleeps, and the second can be set back.
        since = max(time.monotonic() - monotonic, time.time() - wall)
        return then + timedelta(seconds=_ROUNDED_OFF + since)

    def age(self, interaction: discord.Interaction) -> float:
        """Give the seconds since someone sent an interaction."""
        return max(0.0, (self.now() - interaction.created_at).total_seconds())
