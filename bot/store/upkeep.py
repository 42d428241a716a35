"""Queries for the bot's own chores: boards, servers that it has left, and facts about the installation."""

import json
from collections.abc import Collection

from bot.store.database import Connection

_NEWEST_ACTION = "(SELECT action FROM history WHERE campaign_id = campaigns.id ORDER BY id DESC LIMIT 1)"


async def fact(db: Connection, key: str) -> str | None:
    """Fetch a fact about this installation."""
    rows = await db.execute_fetchall("SELECT value FROM facts WHERE key = ?", (key,))
    return next((row[0] for row in rows), None)


async def save_fact(db: Connection, key: str, value: str) -> None:
    """Record a fact about this installation."""
    await db.execute_fetchall("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", (key, value))


async def newest_action(db: Connection, campaign: int) -> int | None:
    """Give the last thing that happened in a campaign."""
    rows = await db.execute_fetchall(f"SELECT {_NEWEST_ACTION} FROM campaigns WHERE id = ?", (campaign,))  # noqa: S608
    return next((row[0] for row in rows), None)


async def save_board_shows(db: Connection, campaign: int, action: int | None) -> None:
    """Record how far a board has got."""
    await db.execute_fetchall("UPDATE campaigns SET board_shows = ? WHERE id = ?", (action, campaign))


async def boards_behind(db: Connection) -> list[tuple[int, int]]:
    """List the server and campaign of each working board that has not drawn the newest action."""
    rows = await db.execute_fetchall(
        "SELECT server_id, id FROM campaigns WHERE json_extract(settings, '$.board.trouble') = ''"  # noqa: S608
        f" AND left_at IS NULL AND board_shows IS NOT {_NEWEST_ACTION}"
    )
    return [(server, campaign) for server, campaign in rows]


async def mark_server(db: Connection, server: int, left_at: int | None) -> None:
    """Record when the bot was removed from a server, or with None that it is back."""
    await db.execute_fetchall("UPDATE campaigns SET left_at = ? WHERE server_id = ?", (left_at, server))


async def mark_servers(db: Connection, present: Collection[int], now: int) -> None:
    """Bring every server's mark into line with the list of those that the bot is in."""
    await db.execute_fetchall(
        """UPDATE campaigns SET left_at = CASE WHEN left_at IS NULL THEN :now END
        WHERE (left_at IS NULL) = (server_id NOT IN (SELECT value FROM json_each(:present)))""",
        {"present": json.dumps(list(present)), "now": now},
    )


async def erase_servers(db: Connection, left_before: int) -> int:
    """Erase the campaigns of servers that were left by then, and count them.

    A server can have the commands without having the bot as a member, so one that still plays is spared.
    """
    cursor = await db.execute(
        """DELETE FROM campaigns WHERE left_at <= :then AND NOT EXISTS (
            SELECT 1 FROM campaigns AS sibling WHERE sibling.server_id = campaigns.server_id
            AND (SELECT at FROM history WHERE campaign_id = sibling.id ORDER BY id DESC LIMIT 1) > :then)""",
        {"then": left_before},
    )
    return cursor.rowcount
