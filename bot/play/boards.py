"""The stored side of the live board."""

from dataclasses import dataclass, replace

from bot.play.caller import Caller
from bot.play.game import Game
from bot.play.table import Table
from bot.store import campaigns, upkeep
from bot.store.campaigns import Board
from bot.store.database import Connection
from bot.store.history import Kind


@dataclass(frozen=True)
class Sight:
    """A campaign as a bystander sees it, no older than the action `shows`."""

    table: Table
    shows: int | None


def place(table: Table, board: Board) -> None:
    """Make a message that was just posted the campaign's board."""
    table.require_gm()
    report = table.report
    report.old_board, table.campaign = table.campaign.board, replace(table.campaign, board=board)
    report.moves_board = True  # Someone may have acted since the message was drawn.
    report.kind, report.title, report.private = Kind.SETUP, "The board is up", True
    report.lines.append("It follows every change. Run /gm board again to move it to the bottom of a channel.")


async def look(game: Game, server: int, campaign: int) -> Sight:
    """Load a campaign to draw its board."""
    shows = await game.database.read(lambda db: upkeep.newest_action(db, campaign))
    bystander = Caller(action=0, at=0, server=server, channel=0, parent=0, user=0, campaign=campaign)
    return Sight(await game.look(bystander), shows)


async def drawn(game: Game, sight: Sight) -> None:
    """Record how far a board has got, so that a restart redraws only those that are behind."""
    await game.database.write(lambda db: upkeep.save_board_shows(db, sight.table.id, sight.shows))


async def behind(game: Game) -> list[tuple[int, int]]:
    """List the server and campaign of each board that may be out of date."""
    return await game.database.read(upkeep.boards_behind)


async def give_up(game: Game, sight: Sight, trouble: str) -> None:
    """Record why a board cannot be edited, for its GM's next command. One that has since moved is left alone."""
    seen = sight.table.campaign

    def record(db: Connection) -> None:
        for campaign in campaigns.load(db, seen.server, campaign=seen.id).campaigns:
            if campaign.board and campaign.board == seen.board:
                campaigns.save_campaign(db, replace(campaign, board=replace(campaign.board, trouble=trouble)))

    await game.tend(record)
