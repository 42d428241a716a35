"""Cleanup of deleted campaigns, old rows, and the data of servers that removed the bot over `GRACE` ago."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial

from bot.play.game import Game
from bot.store import erasing, pruning, upkeep
from bot.store.database import Connection

GRACE = timedelta(days=30)


async def left(game: Game, server: int, now: datetime) -> None:
    """Record when a server removed the bot, which starts its grace period."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, int(now.timestamp())))


async def joined(game: Game, server: int) -> None:
    """Cancel the grace period of a server that added the bot again."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, None))


async def sweep(game: Game, present: Collection[int], now: datetime) -> int:
    """Record missed removals, erase servers past their grace period, and return the number of campaigns erased.

    `present` must include servers that are only unavailable: an outage is not a removal.
    """

    def run(db: Connection) -> int:
        upkeep.mark_servers(db, present, int(now.timestamp()))
        return erasing.delete_servers(db, int((now - GRACE).timestamp()))

    deleted = await game.tend(run)
    await finish_erasing(game)
    return deleted


async def finish_erasing(game: Game) -> None:
    """Erase what is left of deleted campaigns, one batch per transaction, then empty the write-ahead log."""
    while await game.tend(erasing.erase_piece):
        pass
    await game.database.scrub()


async def prune(game: Game, now: datetime) -> None:
    """Delete old card copies and selections, one campaign per transaction."""
    for campaign in await game.database.read(pruning.overgrown):
        await game.tend(partial(pruning.prune, campaign=campaign, now=int(now.timestamp())))
