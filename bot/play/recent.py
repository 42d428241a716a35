"""Remembers what each server last saved, so that a table in play is shown without a trip to the database's thread."""

from collections import OrderedDict
from collections.abc import Callable

from bot.store.campaigns import Snapshot

SERVERS = 128


class Recent:
    """Only this process writes to the file, so a snapshot holds until the next write to its server begins."""

    def __init__(self) -> None:
        self._servers: OrderedDict[int, list[Snapshot]] = OrderedDict()

    def find(self, server: int, channel: int, campaign: int | None) -> Snapshot | None:
        """Give what `campaigns.load` would, if it is known."""
        return next((each for each in self._servers.get(server, ()) if each.is_for(channel, campaign)), None)

    def begin_write(self, server: int) -> Callable[[Snapshot], None]:
        """Forget a server, and give the way to remember what this write commits. A later write voids that."""
        place = self._servers[server] = []
        self._servers.move_to_end(server)
        if len(self._servers) > SERVERS:
            self._servers.popitem(last=False)
        return place.append

    def clear(self) -> None:
        """Forget every server."""
        self._servers.clear()
