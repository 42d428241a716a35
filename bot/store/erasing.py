"""Erasing campaigns a piece at a time, so that a large one never holds up another table's write."""

from bot.store import campaigns
from bot.store.database import Connection, first_value

NO_SERVER = 0
"""The server of a campaign that was deleted, and still has rows to erase."""

# The most rows in a piece. A subject, or an old history row, can be tens of kilobytes, and all of it is overwritten.
_PIECE = (("subjects", 100), ("history", 400))
_MARK_DELETED = f"""UPDATE campaigns SET server_id = {NO_SERVER}, is_default = 0, settings = '{{}}',
    proposed_rules = NULL, left_at = NULL WHERE """  # noqa: S608


def delete_campaign(db: Connection, campaign: int) -> None:
    """Take a campaign out of play, and erase its first piece, which for most campaigns is all of it."""
    db.execute(_MARK_DELETED + "id = ?", (campaign,))
    campaigns.drop_upload(db, campaign)
    _erase_piece_of(db, campaign)


def delete_servers(db: Connection, left_before: int) -> int:
    """Take out of play the campaigns of servers that were left by then, and count them.

    A server can have the commands without having the bot as a member, so one that still plays is spared.
    """
    cursor = db.execute(
        _MARK_DELETED  # noqa: S608
        + """id IN (SELECT id FROM campaigns WHERE left_at <= :then AND NOT EXISTS (
            SELECT 1 FROM campaigns AS sibling JOIN history ON history.campaign_id = sibling.id
            WHERE sibling.server_id = campaigns.server_id AND at > :then))""",
        {"then": left_before},
    )
    return cursor.rowcount


def erase_piece(db: Connection) -> bool:
    """Erase a piece of some deleted campaign, and tell whether there was one."""
    campaign = first_value(db.execute("SELECT id FROM campaigns WHERE server_id = ? LIMIT 1", (NO_SERVER,)), int)
    if campaign is not None:
        _erase_piece_of(db, campaign)
    return campaign is not None


def _erase_piece_of(db: Connection, campaign: int) -> None:
    finished = True
    for table, most in _PIECE:
        some = f"SELECT rowid FROM {table} WHERE campaign_id = ? LIMIT ?"  # noqa: S608
        erased = db.execute(f"DELETE FROM {table} WHERE rowid IN ({some})", (campaign, most))  # noqa: S608
        finished &= erased.rowcount < most
    if finished:
        db.execute("DELETE FROM campaigns WHERE id = ?", (campaign,))
