"""Records which message is the board, and stores warnings for the GM when cards cannot be edited."""

from dataclasses import replace

from bot.play.state.table import Table
from bot.store import campaigns, copies
from bot.store.campaigns import Board, Campaign
from bot.store.copies import Copy
from bot.store.database import Connection
from bot.store.history import Kind
from bot.text.deeds import Deed


def place(table: Table, board: Board, shows: int | None = None) -> None:
    """Make a message that was just posted the campaign's board."""
    table.require_gm()
    if old := table.campaign.board:
        copies.retire_board(table.db, old.message)
    table.campaign = replace(table.campaign, board=board)
    campaigns.save_campaign(table.db, table.campaign)
    # Mark the copy as out of date, since someone may have acted while it was being posted.
    copies.record(table.db, table.id, Copy(board.message, board.channel, copies.BOARD, shows, True, behind=1))
    table.log.file_as(Kind.SETUP)
    table.report.cards.behind = True
    table.keep_private()
    table.announce(
        Deed("The board is up", "It follows every change. Run /gm board again to move it to the bottom of a channel.")
    )


def give_up(db: Connection, server: int, message: int, trouble: str) -> None:
    """Stop editing a board, and store why for the GM's next command. Do nothing if the board has since moved."""
    for campaign in campaigns.load(db, server).campaigns:
        if campaign.board and campaign.board.message == message:
            campaigns.save_campaign(db, replace(campaign, board=replace(campaign.board, trouble=trouble)))
            copies.retire_board(db, message)


def advise(db: Connection, server: int, campaign_id: int, trouble: str) -> None:
    """Store why some live cards cannot be edited for now, to show at the GM's next command."""

    def with_trouble(campaign: Campaign) -> Campaign:
        known = campaign.card_troubles
        return campaign if trouble in known else replace(campaign, card_troubles=(*known, trouble))

    campaigns.update(db, server, campaign_id, with_trouble)
