"""The public messages that show live cards, and whether each may have fallen behind."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.store.database import Connection, first_value

FOLLOWED = 2
"""How many copies of a card are kept true. An older one corrects itself when it is pressed."""
OLD_BOARD = "old-board"

_DISTRUSTED = 10


class Copy(NamedTuple):
    """One message. The columns are explained in the migration."""

    message_id: int
    channel_id: int
    card: str
    shows: int | None
    is_open: bool
    behind: int = 0


_SELECT = f"SELECT {', '.join(Copy._fields)} FROM copies "  # noqa: S608


def record(db: Connection, campaign: int, copies: Iterable[Copy]) -> None:
    """Note messages that now show cards, and stop following the copies before the newest."""
    for copy in copies:
        db.execute(
            f"INSERT OR REPLACE INTO copies (campaign_id, {', '.join(Copy._fields)})"  # noqa: S608
            " SELECT id, ?, ?, ?, ?, ?, ? FROM campaigns WHERE id = ?",
            (*copy, campaign),
        )
        db.execute(
            """DELETE FROM copies WHERE message_id IN (SELECT message_id FROM copies
            WHERE campaign_id = ? AND card = ? ORDER BY message_id DESC LIMIT -1 OFFSET ?)""",
            (campaign, copy.card, FOLLOWED),
        )


def mark_behind(db: Connection, campaign: int, named: Collection[str], *, spared: str) -> bool:
    """Note that some cards may have changed, as may any open one but of the spared kind. Tell if any has a copy."""
    mark = "UPDATE copies SET behind = behind + 1 WHERE campaign_id = ? AND "
    marked = db.execute(mark + "is_open AND card NOT LIKE ?", (campaign, f"{spared}/%")).rowcount
    if named:
        marked += db.execute(
            mark + "card IN (SELECT value FROM json_each(?))",  # noqa: S608
            (campaign, json.dumps(list(named))),
        ).rowcount
    return marked > 0


def behind(db: Connection, campaign: int) -> list[Copy]:
    """List the copies that may be out of date: the open ones first, and then the newest."""
    rows = db.execute(_SELECT + "WHERE campaign_id = ? AND behind > 0", (campaign,))
    return sorted((Copy(*row) for row in rows), key=lambda copy: (not copy.is_open, -copy.message_id))


def campaigns_behind(db: Connection) -> list[tuple[int, int]]:
    """List the server and the id of each campaign with such a copy."""
    rows = db.execute(
        """SELECT server_id, id FROM campaigns
        WHERE left_at IS NULL AND id IN (SELECT campaign_id FROM copies WHERE behind > 0)"""
    )
    return [(server, campaign) for server, campaign in rows]


def caught_up(db: Connection, copies: Iterable[Copy]) -> None:
    """Note what some copies show. A change since they were read leaves them behind."""
    db.executemany(
        "UPDATE copies SET shows = ?, is_open = ?, behind = max(0, behind - ?) WHERE message_id = ? AND card = ?",
        [(copy.shows, copy.is_open, copy.behind, copy.message_id, copy.card) for copy in copies],
    )


def newest(db: Connection, campaign: int, card: str) -> Copy | None:
    """Find the latest message that shows a card."""
    rows = db.execute(_SELECT + "WHERE campaign_id = ? AND card = ? ORDER BY message_id DESC LIMIT 1", (campaign, card))
    return next((Copy(*row) for row in rows.fetchall()), None)


def retire_board(db: Connection, message: int) -> None:
    """Note that a message is no longer the board, and is to be taken down."""
    db.execute("UPDATE copies SET card = ?, is_open = 1, behind = 1 WHERE message_id = ?", (OLD_BOARD, message))


def forget(db: Connection, message: int) -> None:
    """Stop following a message."""
    db.execute("DELETE FROM copies WHERE message_id = ?", (message,))


def distrust(db: Connection) -> None:
    """In a restored backup, forget what the open and the latest cards show, since play went on after it was made."""
    if first_value(db.execute("SELECT name FROM sqlite_master WHERE name = 'copies'"), str):
        db.execute(
            """UPDATE copies SET shows = NULL, behind = 1 WHERE is_open OR message_id IN (SELECT message_id
            FROM copies AS own WHERE own.campaign_id = copies.campaign_id ORDER BY message_id DESC LIMIT ?)""",
            (_DISTRUSTED,),
        )
