"""Erases campaigns in small batches, so that a large one never blocks other campaigns' writes."""

from bot.store import campaigns
from bot.store.database import Connection, first_value

NO_SERVER = 0
"""The server id given to a deleted campaign that still has rows to erase."""

# Rows per batch. A subject, or an old history row, can be tens of kilobytes, and secure_delete overwrites all of it.
_PIECE = (("subjects", 100), ("history", 400))
_MARK_DELETED = f"""UPDATE campaigns SET server_id = {NO_SERVER}, is_default = 0, settings = '{{}}',
    proposed_rules = NULL, left_at = NULL WHERE """  # noqa: S608


def delete_campaign(db: Connection, campaign: int) -> None:
    """Mark a campaign as deleted and erase its first batch of rows, which for most campaigns is all of them."""
    db.execute(_MARK_DELETED + "id = ?", (campaign,))
    campaigns.drop_upload(db, campaign)
    _erase_piece_of(db, campaign)


def delete_servers(db: Connection, left_before: int) -> int:
    """Mark as deleted the campaigns of servers that the bot left by `left_before`, and return how many.

    A server can have the commands without having the bot as a member, so a server with newer history is skipped.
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
    """Erase one batch of rows from any deleted campaign. Return False if there was nothing left to erase."""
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
