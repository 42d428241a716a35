"""The stored side of the board."""

from dataclasses import dataclass, replace

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock
from bot.play import casts, clocks, roster, views
from bot.play.caller import Caller
from bot.play.card_keys import BOARD, Key, Scene
from bot.play.game import Game
from bot.play.table import Table
from bot.store import campaigns, copies
from bot.store.campaigns import Board, Campaign
from bot.store.copies import Copy
from bot.store.database import Connection
from bot.store.history import Kind
from bot.text import deeds

MOST_SHOWN = 150


@dataclass(frozen=True)
class Sight:
    """A campaign as a bystander sees it, or a GM. `more` is whether there are characters past these."""

    campaign: Campaign
    party: list[Character]
    more: bool
    scenes: dict[int, Scene]
    clocks: list[Clock]
    rules: Rules


def sight(table: Table, most: int | None = MOST_SHOWN) -> Sight:
    """Give what the board shows, or /party."""
    shown = [each for each in roster.seen_by_all(table) if not each.retired]
    party, seen = roster.sheets(table, shown[:most]), clocks.of_campaign(table, with_hidden=False)
    return Sight(table.campaign, party, len(shown) > len(party), casts.scenes(table), seen, table.rules)


def behind_the_screen(table: Table) -> Sight:
    """Give a GM the same, with all that is hidden."""
    everyone, known = views.screen(table), clocks.of_campaign(table, with_hidden=True)
    return Sight(table.campaign, everyone, False, casts.scenes(table), known, table.rules)


def to_post(table: Table) -> Sight:
    """Give a GM what a new board would show."""
    table.require_gm()
    return sight(table)


def place(table: Table, board: Board, shows: int | None = None) -> None:
    """Make a message that was just posted the campaign's board."""
    table.require_gm()
    if old := table.campaign.board:
        copies.retire_board(table.db, old.message)
    table.campaign = replace(table.campaign, board=board)
    campaigns.save_campaign(table.db, table.campaign)
    # It starts behind, since someone may have acted while it was being posted.
    copies.record(table.db, table.id, [Copy(board.message, board.channel, str(Key(BOARD)), shows, True, behind=1)])
    table.log.kind, table.report.private, table.report.cards_behind = Kind.SETUP, True, True
    table.announce(deeds.BOARD_IS_UP)


def bystander(server: int, campaign: int) -> Caller:
    """Describe nobody in particular, who may see what every player may."""
    return Caller(action=0, at=0, server=server, channel=0, parent=0, user=0, campaign=campaign)


async def look(game: Game, server: int, campaign: int) -> Sight:
    """Load a campaign to draw its board."""
    return await game.view(bystander(server, campaign), sight)


async def behind(game: Game) -> list[tuple[int, int]]:
    """List the server and campaign of each board, or other live card, that may be out of date."""
    return await game.database.read(copies.campaigns_behind)


async def give_up(game: Game, seen: Sight, trouble: str) -> None:
    """Record why a board cannot be edited, for its GM's next command. One that has since moved is left alone."""
    was = seen.campaign

    def record(db: Connection) -> None:
        for campaign in campaigns.load(db, was.server, campaign=was.id).campaigns:
            if campaign.board and campaign.board == was.board:
                campaigns.save_campaign(db, replace(campaign, board=replace(campaign.board, trouble=trouble)))
                copies.retire_board(db, campaign.board.message)

    await game.tend(record)
