"""Erasing what was deleted or is no longer needed, and the data of a server that the bot left long ago."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial

from bot.play.game import Game
from bot.store import erasing, pruning, upkeep
from bot.store.database import Connection

GRACE = timedelta(days=30)


async def left(game: Game, server: int, now: datetime) -> None:
    """Start the clock on a server that removed the bot."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, int(now.timestamp())))


async def joined(game: Game, server: int) -> None:
    """Stop the clock on a server that took the bot back."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, None))


async def sweep(game: Game, present: Collection[int], now: datetime) -> int:
    """Catch up on removals that sent no event, erase what is overdue, and count the campaigns erased.

    `present` must include servers that are only unavailable: an outage is not a removal.
    """

    def run(db: Connection) -> int:
        upkeep.mark_servers(db, present, int(now.timestamp()))
        return erasing.delete_servers(db, int((now - GRACE).timestamp()))

    deleted = await game.tend(run)
    await finish_erasing(game)
    return deleted


async def finish_erasing(game: Game) -> None:
    """Erase what is left of deleted campaigns, a piece to a transaction, and then empty the write-ahead log."""
    while await game.tend(erasing.erase_piece):
        pass
    await game.database.scrub()


async def prune(game: Game, now: datetime) -> None:
    """Drop the notes about messages that are long past, a campaign to a transaction."""
    for campaign in await game.database.read(pruning.overgrown):
        await game.tend(partial(pruning.prune, campaign=campaign, now=int(now.timestamp())))
