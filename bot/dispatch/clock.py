"""Discord's clock, as the Date headers of its responses give it. The host's own may be wrong."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

import aiohttp
import discord

_DEADLINE = 3.0
_ROUNDED_OFF = 0.5  # A Date header drops the fraction of its second.


class DiscordClock:
    """Tells the time to within half a second, once Discord has answered any request."""

    def __init__(self) -> None:
        self._heard: tuple[datetime, float, float] | None = None
        self._date = ""

    def trace(self) -> aiohttp.TraceConfig:
        """Give the `http_trace` for a client, which sets this clock from each response."""

        async def on_response(_session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
            headers = ended.response.headers
            date = headers.get("Date", "")
            if date != self._date and "Age" not in headers:  # A cached file's Date can be as old as the copy.
                with suppress(ValueError):
                    self._heard, self._date = (parsedate_to_datetime(date), time.monotonic(), time.time()), date

        config = aiohttp.TraceConfig()
        config.on_request_end.append(on_response)
        return config

    def now(self) -> datetime:
        """Give Discord's time, or the host's until Discord has been heard from."""
        return max(self._readings())

    def age(self, interaction: discord.Interaction) -> float:
        """Give the most seconds that can have passed since someone sent an interaction."""
        return max(0.0, (self.now() - interaction.created_at).total_seconds())

    def has_expired(self, interaction: discord.Interaction) -> bool:
        """Tell whether it is surely too late to answer an interaction."""
        return (min(self._readings()) - interaction.created_at).total_seconds() > _DEADLINE

    def _readings(self) -> list[datetime]:
        if self._heard is None:
            return [discord.utils.utcnow()]
        then, monotonic, wall = self._heard
        # The first stands still while a laptop sleeps, and the second can be set either way.
        elapsed = (time.monotonic() - monotonic, time.time() - wall)
        return [then + timedelta(seconds=_ROUNDED_OFF + max(0.0, seconds)) for seconds in elapsed]
