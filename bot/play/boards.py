"""The stored side of the live board."""

from dataclasses import dataclass, replace

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.play import views
from bot.play.caller import Caller
from bot.play.game import Game
from bot.play.table import Table
from bot.store import campaigns, upkeep
from bot.store.campaigns import Board, Campaign
from bot.store.database import Connection
from bot.store.history import Kind
from bot.text import deeds


@dataclass(frozen=True)
class Sight:
    """A campaign as a bystander sees it, no older than the action `shows`."""

    campaign: Campaign
    party: list[Character]
    rules: Rules
    shows: int | None


def to_post(table: Table) -> Sight:
    """Give a GM what a new board would show."""
    table.require_gm()
    return _sight(table)


def place(table: Table, board: Board) -> None:
    """Make a message that was just posted the campaign's board."""
    table.require_gm()
    table.campaign = replace(table.campaign, board=board)
    table.log.kind, table.report.private = Kind.SETUP, True
    table.announce(deeds.BOARD_IS_UP)


async def look(game: Game, server: int, campaign: int) -> Sight:
    """Load a campaign to draw its board."""
    return await game.view(
        Caller(action=0, at=0, server=server, channel=0, parent=0, user=0, campaign=campaign), _sight
    )


async def drawn(game: Game, sight: Sight) -> None:
    """Record how far a board has got, so that a restart redraws only those that are behind."""
    seen = sight.campaign
    await game.database.write(lambda db: upkeep.save_board_shows(db, seen.id, sight.shows), seen.server)


async def behind(game: Game) -> list[tuple[int, int]]:
    """List the server and campaign of each board that may be out of date."""
    return await game.database.read(upkeep.boards_behind)


async def give_up(game: Game, sight: Sight, trouble: str) -> None:
    """Record why a board cannot be edited, for its GM's next command. One that has since moved is left alone."""
    seen = sight.campaign

    def record(db: Connection) -> None:
        for campaign in campaigns.load(db, seen.server, campaign=seen.id).campaigns:
            if campaign.board and campaign.board == seen.board:
                campaigns.save_campaign(db, replace(campaign, board=replace(campaign.board, trouble=trouble)))

    await game.tend(record)


def _sight(table: Table) -> Sight:
    return Sight(table.campaign, views.party(table), table.rules, upkeep.newest_action(table.db, table.id))
