"""Drops the notes that only old messages could need: where long-closed cards are, and whom old lists were for."""

from bot.store.database import Connection

COPIES_KEPT, SELECTIONS_KEPT = 200, 50
"""How many of its newest a campaign keeps, however long it rests."""
IDLE_SECONDS = 90 * 24 * 3600
"""How long any other closed card is still followed, in case of an undo or a change of name."""


def overgrown(db: Connection) -> list[int]:
    """List the campaigns that have more than are always kept."""
    rows = db.execute(
        """SELECT id FROM campaigns
        WHERE (SELECT count(*) FROM copies WHERE campaign_id = campaigns.id) > ?
        OR (SELECT count(*) FROM subjects WHERE campaign_id = campaigns.id AND kind = 'selection') > ?""",
        (COPIES_KEPT, SELECTIONS_KEPT),
    )
    return [campaign for (campaign,) in rows]


def prune(db: Connection, campaign: int, now: int) -> None:
    """Prune one campaign. The messages themselves stay as they are."""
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
