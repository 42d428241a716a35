"""Queries for copies: the public messages that show live cards. A copy is "behind" if it may be out of date."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.store.database import Connection, first_value

BOARD, OLD_BOARD = "board/0/0", "old-board"

_DISTRUSTED = 10


class Copy(NamedTuple):
    message_id: int
    channel_id: int
    card: str
    shows: int | None  # A hash of the message's content, if known.
    is_open: bool
    behind: int = 0  # How many times the card has changed since this message was last checked.

    def link(self, server: int) -> str:
        return f"https://discord.com/channels/{server}/{self.channel_id}/{self.message_id}"


class Due(NamedTuple):
    """A copy that may be out of date, for the keeper to check and edit."""

    message: int
    campaign: int
    card: str


_SELECT = f"SELECT {', '.join(Copy._fields)} FROM copies "  # noqa: S608
_MARK = "UPDATE copies SET behind = behind + 1 WHERE campaign_id = ? AND "
_AMONG = "IN (SELECT value FROM json_each(?))"


def record(db: Connection, campaign: int, copy: Copy) -> bool:
    """Save a copy, and mark all but the newest copy of its card in that channel as behind.

    Return True if this marked any copy, or if `copy` was already behind.
    """
    db.execute(
        f"INSERT OR REPLACE INTO copies (campaign_id, {', '.join(Copy._fields)})"  # noqa: S608
        " SELECT id, ?, ?, ?, ?, ?, ? FROM campaigns WHERE id = ?",
        (*copy, campaign),
    )
    older = db.execute(
        _MARK  # noqa: S608
        + """card = ? AND channel_id = ? AND message_id < (
            SELECT max(message_id) FROM copies WHERE campaign_id = ? AND card = ? AND channel_id = ?)""",
        (campaign, copy.card, copy.channel_id) * 2,
    )
    return older.rowcount > 0 or copy.behind > 0


def mark(db: Connection, campaign: int, cards: Collection[str]) -> bool:
    """Mark every copy of these cards as behind. Return True if there were any."""
    return bool(cards) and db.execute(_MARK + f"card {_AMONG}", (campaign, json.dumps(list(cards)))).rowcount > 0


def mark_open(db: Connection, campaign: int, kinds: Collection[str]) -> bool:
    """Mark every copy of an open card of these kinds as behind. Return True if there were any."""
    marked = db.execute(
        """UPDATE copies SET behind = behind + 1 WHERE message_id IN (SELECT message_id FROM json_each(?) AS kind
        CROSS JOIN copies ON campaign_id = ? AND is_open AND card BETWEEN kind.value || '/' AND kind.value || '0')""",
        (json.dumps(list(kinds)), campaign),
    )
    return marked.rowcount > 0


def channels_behind(db: Connection, campaign: int) -> list[int]:
    rows = db.execute("SELECT DISTINCT channel_id FROM copies WHERE campaign_id = ? AND behind > 0", (campaign,))
    return [channel for (channel,) in rows]


def all_behind(db: Connection) -> list[tuple[int, int]]:
    """Return (server id, channel id) wherever a copy is behind. Skip servers that the bot has left."""
    rows = db.execute(
        """SELECT DISTINCT server_id, channel_id FROM copies JOIN campaigns ON campaigns.id = campaign_id
        WHERE behind > 0 AND left_at IS NULL"""
    )
    return [(server, channel) for server, channel in rows]


def due(db: Connection, server: int, channel: int, most: int) -> list[Due]:
    """Return a channel's copies that are behind: the board, then open cards, then closed ones, each newest first."""
    rows = db.execute(
        """SELECT message_id, campaign_id, card FROM copies CROSS JOIN campaigns ON campaigns.id = campaign_id
        WHERE channel_id = ? AND behind > 0 AND server_id = ?
        ORDER BY card = ? DESC, is_open DESC, message_id DESC LIMIT ?""",
        (channel, server, BOARD, most),
    )
    return [Due(*row) for row in rows]


def find(db: Connection, message: int) -> Copy | None:
    return _first(db, "WHERE message_id = ?", message)


def newest(db: Connection, campaign: int, card: str, channel: int | None = None) -> Copy | None:
    where = "WHERE campaign_id = ? AND card = ? AND channel_id = coalesce(?, channel_id)"
    return _first(db, where + " ORDER BY message_id DESC LIMIT 1", campaign, card, channel)


def caught_up(db: Connection, copy: Copy) -> None:
    """Save what a copy now shows. It stays behind if its card changed again after `copy` was read."""
    db.execute(
        """UPDATE copies SET shows = ?, is_open = ?, behind = max(0, behind - ?), idle_since = NULL
        WHERE message_id = ? AND card = ?""",
        (copy.shows, copy.is_open, copy.behind, copy.message_id, copy.card),
    )


def doubt(db: Connection, message: int) -> None:
    """Mark a message's content as unknown, so that it is edited again."""
    db.execute("UPDATE copies SET shows = NULL, behind = behind + 1 WHERE message_id = ?", (message,))


def doubt_those_behind(db: Connection) -> None:
    """Force an edit of every copy that is behind. Call this at startup, in case an edit was sent but not recorded."""
    db.execute("UPDATE copies SET shows = NULL WHERE behind > 0")


def retire_board(db: Connection, message: int) -> None:
    """Flag a board's message as obsolete, so that the keeper takes it down."""
    db.execute("UPDATE copies SET card = ?, is_open = 1, behind = 1 WHERE message_id = ?", (OLD_BOARD, message))


def forget(db: Connection, message: int) -> None:
    """Stop tracking a message. The message itself is not deleted."""
    db.execute("DELETE FROM copies WHERE message_id = ?", (message,))


def forget_channel(db: Connection, campaign: int, channel: int) -> None:
    """Stop tracking the copies in a deleted channel. Keep the board's row until a GM can be told that it is gone."""
    db.execute("DELETE FROM copies WHERE campaign_id = ? AND channel_id = ? AND card != ?", (campaign, channel, BOARD))


def everywhere(db: Connection) -> list[tuple[int, Copy]]:
    """Return (campaign id, copy) for every copy. The list is empty if the database is too old to have the table."""
    rows = db.execute(f"SELECT campaign_id, {', '.join(Copy._fields)} FROM copies") if _are_kept(db) else ()  # noqa: S608
    return [(campaign, Copy(*rest)) for campaign, *rest in rows]


def after_restore(db: Connection, replaced: Iterable[tuple[int, Copy]]) -> None:
    """Mark for redrawing each posted card that may not match a database that was just restored from a backup.

    `replaced` has (campaign id, copy) for each posted card that the old database knew of.
    """
    if not _are_kept(db):
        return
    db.execute(
        """UPDATE copies SET shows = NULL, behind = 1 WHERE is_open OR message_id IN (SELECT message_id
        FROM copies AS own WHERE own.campaign_id = copies.campaign_id ORDER BY message_id DESC LIMIT ?)""",
        (_DISTRUSTED,),
    )
    for campaign, copy in replaced:
        known = find(db, copy.message_id)
        if known is None and copy.card == BOARD:
            _move_board(db, campaign, copy)
        if known is None or (copy.card == known.card and (copy.behind or copy.shows != known.shows)):
            record(db, campaign, copy._replace(shows=None, behind=1))


def _move_board(db: Connection, campaign: int, board: Copy) -> None:
    if old := newest(db, campaign, BOARD):
        retire_board(db, old.message_id)
    db.execute(
        """UPDATE campaigns SET settings = json_set(settings, '$.board', json_object('channel', ?, 'message', ?))
        WHERE id = ?""",
        (board.channel_id, board.message_id, campaign),
    )


def _are_kept(db: Connection) -> bool:
    return bool(first_value(db.execute("SELECT name FROM sqlite_master WHERE name = 'copies'"), str))


def _first(db: Connection, where: str, *values: object) -> Copy | None:
    return next((Copy(*row) for row in db.execute(_SELECT + where, values).fetchall()), None)
