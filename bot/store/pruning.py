"""Deletes rows that only old messages need: copies of long-closed cards, and old selections of characters."""

from bot.store.database import Connection

COPIES_KEPT, SELECTIONS_KEPT = 200, 50
"""How many of its newest closed copies and selections a campaign always keeps, however old they are."""
IDLE_SECONDS = 90 * 24 * 3600
"""How long older closed copies are still tracked, in case of an undo or a rename."""


def overgrown(db: Connection) -> list[int]:
    """Return the ids of the campaigns that have more than `COPIES_KEPT` copies or `SELECTIONS_KEPT` selections."""
    rows = db.execute(
        """SELECT id FROM campaigns
        WHERE (SELECT count(*) FROM copies WHERE campaign_id = campaigns.id) > ?
        OR (SELECT count(*) FROM subjects WHERE campaign_id = campaigns.id AND kind = 'selection') > ?""",
        (COPIES_KEPT, SELECTIONS_KEPT),
    )
    return [campaign for (campaign,) in rows]


def prune(db: Connection, campaign: int, now: int) -> None:
    """Delete a campaign's old copies and selections. The Discord messages are not touched."""
    db.execute(
        """UPDATE copies SET idle_since = ? WHERE idle_since IS NULL AND message_id IN (SELECT message_id FROM copies
        WHERE campaign_id = ? AND NOT is_open ORDER BY message_id DESC LIMIT -1 OFFSET ?)""",
        (now, campaign, COPIES_KEPT),
    )
    db.execute("DELETE FROM copies WHERE campaign_id = ? AND idle_since <= ?", (campaign, now - IDLE_SECONDS))
    db.execute(
        """DELETE FROM subjects WHERE rowid IN (SELECT rowid FROM subjects
        WHERE campaign_id = ? AND kind = 'selection' ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
        (campaign, SELECTIONS_KEPT),
    )
