"""Queries for the bot's own chores: servers that it has welcomed or left, and facts about the installation."""

import json
from collections.abc import Collection

from bot.store.database import Connection, first_value
from bot.store.erasing import NO_SERVER

_NEWEST_ACTION = """(SELECT action FROM history WHERE campaign_id = campaigns.id
    AND audience IN ('all', 'actor', 'player', 'gm') ORDER BY id DESC LIMIT 1)"""


def fact(db: Connection, key: str) -> str | None:
    """Fetch a fact about this installation."""
    rows = db.execute("SELECT value FROM facts WHERE key = ?", (key,))
    return first_value(rows, str)


def save_fact(db: Connection, key: str, value: str) -> None:
    """Record a fact about this installation."""
    db.execute("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", (key, value))


def mark_welcomed(db: Connection, servers: Collection[int]) -> list[int]:
    """Record that these servers need no more welcome, and list those that had neither a welcome nor a campaign."""
    mark = "INSERT OR IGNORE INTO facts (key, value) VALUES ('welcomed ' || ?1, ?1)"
    new = [server for server in servers if db.execute(mark, (server,)).rowcount]
    return [each for each in new if not db.execute("SELECT 1 FROM campaigns WHERE server_id = ?", (each,)).fetchone()]


def forget_welcome(db: Connection, server: int) -> None:
    """Erase the record of a server's welcome."""
    db.execute("DELETE FROM facts WHERE key = 'welcomed ' || ?", (server,))


def newest_action(db: Connection, campaign: int) -> int | None:
    """Give the last thing that happened in a campaign."""
    rows = db.execute(f"SELECT {_NEWEST_ACTION} FROM campaigns WHERE id = ?", (campaign,))  # noqa: S608
    return first_value(rows, int)


def with_reminders(db: Connection) -> list[tuple[int, int]]:
    """List the server and id of each campaign that has asked for reminders."""
    rows = db.execute(
        """SELECT server_id, id FROM campaigns INDEXED BY campaigns_with_reminders
        WHERE json_extract(settings, '$.remind_after') > 0 AND left_at IS NULL AND server_id != ?""",
        (NO_SERVER,),
    )
    return [(server, campaign) for server, campaign in rows]


def mark_server(db: Connection, server: int, left_at: int | None) -> None:
    """Record when the bot was removed from a server, or with None that it is back."""
    db.execute("UPDATE campaigns SET left_at = ? WHERE server_id = ?", (left_at, server))
    if left_at is not None:
        forget_welcome(db, server)


def mark_servers(db: Connection, present: Collection[int], now: int) -> None:
    """Bring every server's mark into line with the list of those that the bot is in."""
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
