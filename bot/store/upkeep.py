"""Queries for housekeeping: servers that the bot has welcomed or left, and the `facts` key-value table."""

import json
from collections.abc import Collection

from bot.store.database import Connection, first_value
from bot.store.erasing import NO_SERVER

_NEWEST_ACTION = """(SELECT action FROM history WHERE campaign_id = campaigns.id
    AND audience IN ('all', 'actor', 'player', 'gm') ORDER BY id DESC LIMIT 1)"""


def fact(db: Connection, key: str) -> str | None:
    rows = db.execute("SELECT value FROM facts WHERE key = ?", (key,))
    return first_value(rows, str)


def save_fact(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", (key, value))


def not_welcomed(db: Connection, servers: Collection[int]) -> list[int]:
    """Return those of the servers that have had no welcome and have no campaign."""
    known = "SELECT 1 FROM facts WHERE key = 'welcomed ' || ?1 UNION ALL SELECT 1 FROM campaigns WHERE server_id = ?1"
    return [server for server in servers if not db.execute(known, (server,)).fetchone()]


def mark_welcomed(db: Connection, server: int) -> None:
    save_fact(db, f"welcomed {server}", str(server))


def newest_action(db: Connection, campaign: int) -> int | None:
    """Return the id of the newest action shown in a campaign's history, or None."""
    rows = db.execute(f"SELECT {_NEWEST_ACTION} FROM campaigns WHERE id = ?", (campaign,))  # noqa: S608
    return first_value(rows, int)


def with_reminders(db: Connection) -> list[tuple[int, int]]:
    """Return (server id, campaign id) for each campaign that has reminders turned on."""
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
    """Update every server's `left_at` and welcome record, given the servers that the bot is in now."""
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
