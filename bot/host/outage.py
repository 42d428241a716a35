"""Tells the log when Discord is lost and when it is back, however many tries and shards lie between."""

import logging
import time
from datetime import timedelta

from bot.host.network import BlockedError, UnreachableError

log = logging.getLogger(__name__)


class Outage:
    """Lasts from the first shard that is lost until the last one is back. Logging in counts as shard 0."""

    def __init__(self) -> None:
        self._down: set[int] = set()
        self._said: set[str] = set()
        self._since = 0.0

    def lost(self, shard: int, fault: UnreachableError) -> None:
        """Log the first fault. Of the later ones, log only a new one that the host may have to mend."""
        if not self._down:
            self._since = time.monotonic()
        if not self._down or (isinstance(fault, BlockedError) and str(fault) not in self._said):
            log.warning("Offline. %s The bot keeps trying.", fault)
            self._said.add(str(fault))
        self._down.add(shard)

    def back(self, shard: int) -> None:
        """Log the end, if this was the last shard that was lost."""
        if self._down == {shard}:
            log.info("Online, after %s without Discord.", timedelta(seconds=round(time.monotonic() - self._since)))
            self._said.clear()
        self._down.discard(shard)
