"""Background writes: recording failed card edits and sent reminders, and erasing old or deleted data."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from bot.play.game import Game
from bot.store import campaigns, copies, upkeep
from bot.store.campaigns import Campaign
from bot.store.database import Connection

GRACE = timedelta(days=30)


def give_up_board(db: Connection, server: int, message: int, trouble: str) -> None:
    """Stop editing the board in `message`, and store the reason to show at the GM's next command."""
    for campaign in campaigns.load(db, server).campaigns:
        if campaign.board and campaign.board.message == message:
            campaigns.save_campaign(db, replace(campaign, board=replace(campaign.board, trouble=trouble)))
            copies.retire_board(db, message)


def record_card_trouble(db: Connection, server: int, campaign_id: int, trouble: str) -> None:
    """Store why some live cards cannot be edited for now, to show at the GM's next command."""

    def with_trouble(campaign: Campaign) -> Campaign:
        known = campaign.card_troubles
        return campaign if trouble in known else replace(campaign, card_troubles=(*known, trouble))

    campaigns.update(db, server, campaign_id, with_trouble)


def record_reminders(
    db: Connection, server: int, campaign_id: int, add: set[int], keep: set[int], unsent_in: int = 0
) -> None:
    """Record the question and turn ids in `add` as reminded, and forget every id that is not in `keep`.

    `unsent_in` is a channel where a reminder could not be sent, or 0.
    """

    def noted(campaign: Campaign) -> Campaign:
        reminded = tuple(sorted({*campaign.reminded, *add} & keep))
        return replace(campaign, reminded=reminded, unreminded=tuple({*campaign.unreminded, unsent_in} - {0}))

    campaigns.update(db, server, campaign_id, noted)


async def server_left(game: Game, server: int, now: datetime) -> None:
    """Record when a server removed the bot. `sweep` erases its data 30 days later."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, int(now.timestamp())))


async def server_joined(game: Game, server: int) -> None:
    """Cancel the pending erasure of a server's data, because it added the bot again."""
    await game.database.write(lambda db: upkeep.mark_server(db, server, None))


async def sweep(game: Game, present: Collection[int], now: datetime) -> int:
    """Erase servers that removed the bot over 30 days ago, and return the number of campaigns erased.

    Any server not in `present` counts as removed, so include those that are only unavailable in an outage.
    """

    def run(db: Connection) -> int:
        upkeep.mark_servers(db, present, int(now.timestamp()))
        return upkeep.delete_servers(db, int((now - GRACE).timestamp()))

    deleted = await game.tend(run)
    await finish_erasing(game)
    return deleted


async def finish_erasing(game: Game) -> None:
    """Erase what is left of deleted campaigns, one batch per transaction, then empty the write-ahead log."""
    while await game.tend(upkeep.erase_piece):
        pass
    await game.database.scrub()


async def prune(game: Game, now: datetime) -> None:
    """Delete the records of old copies and old /pending filters, one campaign per transaction."""
    for campaign in await game.database.read(upkeep.overgrown):
        await game.tend(partial(upkeep.prune, campaign=campaign, now=int(now.timestamp())))
