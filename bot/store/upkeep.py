"""Housekeeping queries: the `facts` key-value table, servers joined and left, pruning, and batched erasing."""

import json
from collections.abc import Collection

from bot.store import campaigns
from bot.store.database import Connection, first_value

_NEWEST_ACTION = """(SELECT action FROM history WHERE campaign_id = campaigns.id
    AND audience IN ('all', 'actor', 'player', 'gm') ORDER BY id DESC LIMIT 1)"""

NO_SERVER = 0
"""The server id given to a deleted campaign that still has rows to erase."""

# Rows per batch. A subject, or an old history row, can be tens of kilobytes, and secure_delete overwrites all of it.
_PIECE = (("subjects", 100), ("history", 400))
_MARK_DELETED = f"""UPDATE campaigns SET server_id = {NO_SERVER}, is_default = 0, settings = '{{}}',
    proposed_rules = NULL, left_at = NULL WHERE """  # noqa: S608

COPIES_KEPT, SELECTIONS_KEPT = 200, 50
"""How many closed copies, and how many `Selection` subjects, a campaign keeps however old. It keeps the newest."""
IDLE_SECONDS = 90 * 24 * 3600
"""How long a closed copy beyond `COPIES_KEPT` is still tracked, in case an undo or a rename changes its card."""


def fact(db: Connection, key: str) -> str | None:
    rows = db.execute("SELECT value FROM facts WHERE key = ?", (key,))
    return first_value(rows, str)


def save_fact(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", (key, value))


def not_welcomed(db: Connection, servers: Collection[int]) -> list[int]:
    """Return the servers that still need a welcome message. A server with a campaign needs none."""
    known = "SELECT 1 FROM facts WHERE key = 'welcomed ' || ?1 UNION ALL SELECT 1 FROM campaigns WHERE server_id = ?1"
    return [server for server in servers if not db.execute(known, (server,)).fetchone()]


def mark_welcomed(db: Connection, server: int) -> None:
    save_fact(db, f"welcomed {server}", str(server))


def newest_action(db: Connection, campaign: int) -> int | None:
    """Return the latest action's id, or None. Ignore rows that have no text and hold only undo data."""
    rows = db.execute(f"SELECT {_NEWEST_ACTION} FROM campaigns WHERE id = ?", (campaign,))  # noqa: S608
    return first_value(rows, int)


def with_reminders(db: Connection) -> list[tuple[int, int]]:
    """Return (server id, campaign id) for each campaign with reminders on. Skip servers that the bot has left."""
    rows = db.execute(
        """SELECT server_id, id FROM campaigns INDEXED BY campaigns_with_reminders
        WHERE json_extract(settings, '$.remind_after') > 0 AND left_at IS NULL AND server_id != ?""",
        (NO_SERVER,),
    )
    return [(server, campaign) for server, campaign in rows]


def mark_server(db: Connection, server: int, left_at: int | None) -> None:
    """Record when the bot was removed from a server. Pass None when it rejoins."""
    db.execute("UPDATE campaigns SET left_at = ? WHERE server_id = ?", (left_at, server))
    if left_at is not None:
        db.execute("DELETE FROM facts WHERE key = 'welcomed ' || ?", (server,))


def mark_servers(db: Connection, present: Collection[int], now: int) -> None:
    """Record which servers the bot has left or rejoined. `present` holds the ids of the servers it is in now."""
    # Forget that a server was welcomed once the bot has left it.
    db.execute(
        "DELETE FROM facts WHERE key GLOB 'welcomed *' AND CAST(value AS INT) NOT IN (SELECT value FROM json_each(?))",
        (json.dumps(list(present)),),
    )
    db.execute(
        """UPDATE campaigns SET left_at = CASE WHEN left_at IS NULL THEN :now END
        WHERE server_id != :nobody
        AND (left_at IS NULL) = (server_id NOT IN (SELECT value FROM json_each(:present)))""",
        {"present": json.dumps(list(present)), "now": now, "nobody": NO_SERVER},
    )


def delete_campaign(db: Connection, campaign: int) -> None:
    """Mark a campaign as deleted and erase its first batch of rows, which for most campaigns is all of them."""
    db.execute(_MARK_DELETED + "id = ?", (campaign,))
    campaigns.drop_upload(db, campaign)
    _erase_piece_of(db, campaign)


def delete_servers(db: Connection, left_before: int) -> int:
    """Mark campaigns as deleted if the bot left their server by the time `left_before`. Return how many.

    Skip a server where anyone played after that time, because commands can work where the bot is not a member.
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


def overgrown(db: Connection) -> list[int]:
    """Return the ids of the campaigns that have enough copies or /pending filters for `prune` to be worth running."""
    rows = db.execute(
        """SELECT id FROM campaigns
        WHERE (SELECT count(*) FROM copies WHERE campaign_id = campaigns.id) > ?
        OR (SELECT count(*) FROM subjects WHERE campaign_id = campaigns.id AND kind = 'selection') > ?""",
        (COPIES_KEPT, SELECTIONS_KEPT),
    )
    return [campaign for (campaign,) in rows]


def prune(db: Connection, campaign: int, now: int) -> None:
    """Delete a campaign's oldest /pending filters, and stop tracking its old closed cards. No message is deleted."""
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
