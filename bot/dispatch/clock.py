"""Tracks Discord's time from the Date headers of its responses, because the host's clock may be wrong."""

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
        """Return an `http_trace` for the client that sets this clock from each response."""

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
        """Return Discord's time, or the host's if no response has arrived yet."""
        return max(self._readings())

    def age(self, interaction: discord.Interaction) -> float:
        """Return the seconds since the interaction was sent, using the higher estimate."""
        return max(0.0, (self.now() - interaction.created_at).total_seconds())

    def has_expired(self, interaction: discord.Interaction) -> bool:
        """Return True if the 3-second deadline has passed, even by the lower estimate."""
        return (min(self._readings()) - interaction.created_at).total_seconds() > _DEADLINE

    def _readings(self) -> list[datetime]:
        if self._heard is None:
            return [discord.utils.utcnow()]
        then, monotonic, wall = self._heard
        # Use both clocks: the monotonic one stops while a laptop sleeps, and the wall clock can jump either way.
        elapsed = (time.monotonic() - monotonic, time.time() - wall)
        return [then + timedelta(seconds=_ROUNDED_OFF + max(0.0, seconds)) for seconds in elapsed]
