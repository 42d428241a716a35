"""The public messages that show live cards, and whether each may have fallen behind."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.store.database import Connection, first_value

BOARD, OLD_BOARD = "board/0/0", "old-board"

_DISTRUSTED = 10


class Copy(NamedTuple):
    """One message. The columns are explained in the migration."""

    message_id: int
    channel_id: int
    card: str
    shows: int | None
    is_open: bool
    behind: int = 0

    def link(self, server: int) -> str:
        """Give the address that jumps to it."""
        return f"https://discord.com/channels/{server}/{self.channel_id}/{self.message_id}"


class Due(NamedTuple):
    """A message that may be out of date."""

    message: int
    campaign: int
    card: str


_SELECT = f"SELECT {', '.join(Copy._fields)} FROM copies "  # noqa: S608
_MARK = "UPDATE copies SET behind = behind + 1 WHERE campaign_id = ? AND "
_AMONG = "IN (SELECT value FROM json_each(?))"


def record(db: Connection, campaign: int, copy: Copy) -> bool:
    """Note a message that now shows a card. Tell if it, or a copy that it takes the place of, is behind."""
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
    """Note that some cards may have changed, and tell if any has a copy."""
    return bool(cards) and db.execute(_MARK + f"card {_AMONG}", (campaign, json.dumps(list(cards)))).rowcount > 0


def mark_open(db: Connection, campaign: int, kinds: Collection[str]) -> bool:
    """Note that any open card of some kinds may have changed, and tell if there is a copy of one."""
    marked = db.execute(
        """UPDATE copies SET behind = behind + 1 WHERE message_id IN (SELECT message_id FROM json_each(?) AS kind
        CROSS JOIN copies ON campaign_id = ? AND is_open AND card BETWEEN kind.value || '/' AND kind.value || '0')""",
        (json.dumps(list(kinds)), campaign),
    )
    return marked.rowcount > 0


def channels_behind(db: Connection, campaign: int) -> list[int]:
    """List the channels where a campaign has a copy that may be out of date."""
    rows = db.execute("SELECT DISTINCT channel_id FROM copies WHERE campaign_id = ? AND behind > 0", (campaign,))
    return [channel for (channel,) in rows]


def all_behind(db: Connection) -> list[tuple[int, int]]:
    """List each server and channel with such a copy."""
    rows = db.execute(
        """SELECT DISTINCT server_id, channel_id FROM copies JOIN campaigns ON campaigns.id = campaign_id
        WHERE behind > 0 AND left_at IS NULL"""
    )
    return [(server, channel) for server, channel in rows]


def due(db: Connection, server: int, channel: int, most: int) -> list[Due]:
    """List a channel's copies that may be out of date: the board, then the open ones, each time the newest first."""
    rows = db.execute(
        """SELECT message_id, campaign_id, card FROM copies CROSS JOIN campaigns ON campaigns.id = campaign_id
        WHERE channel_id = ? AND behind > 0 AND server_id = ?
        ORDER BY card = ? DESC, is_open DESC, message_id DESC LIMIT ?""",
        (channel, server, BOARD, most),
    )
    return [Due(*row) for row in rows]


def find(db: Connection, message: int) -> Copy | None:
    """Find a message that is followed."""
    return _first(db, "WHERE message_id = ?", message)


def newest(db: Connection, campaign: int, card: str, channel: int | None = None) -> Copy | None:
    """Find the latest message that shows a card, in one channel or in any."""
    where = "WHERE campaign_id = ? AND card = ? AND channel_id = coalesce(?, channel_id)"
    return _first(db, where + " ORDER BY message_id DESC LIMIT 1", campaign, card, channel)


def caught_up(db: Connection, copy: Copy) -> None:
    """Note what a copy shows. A change since it was read leaves it behind."""
    db.execute(
        """UPDATE copies SET shows = ?, is_open = ?, behind = max(0, behind - ?), idle_since = NULL
        WHERE message_id = ? AND card = ?""",
        (copy.shows, copy.is_open, copy.behind, copy.message_id, copy.card),
    )


def doubt(db: Connection, message: int) -> None:
    """Note that there is no telling what a message shows, so that it is edited again."""
    db.execute("UPDATE copies SET shows = NULL, behind = behind + 1 WHERE message_id = ?", (message,))


def doubt_those_behind(db: Connection) -> None:
    """At a start, forget what the copies that are behind show, since the bot may have stopped during their edit."""
    db.execute("UPDATE copies SET shows = NULL WHERE behind > 0")


def retire_board(db: Connection, message: int) -> None:
    """Note that a message is no longer the board, and is to be taken down."""
    db.execute("UPDATE copies SET card = ?, is_open = 1, behind = 1 WHERE message_id = ?", (OLD_BOARD, message))


def forget(db: Connection, message: int) -> None:
    """Stop following a message."""
    db.execute("DELETE FROM copies WHERE message_id = ?", (message,))


def forget_channel(db: Connection, campaign: int, channel: int) -> None:
    """Stop following the cards of a channel that was deleted. A board stays until its GM can be told."""
    db.execute("DELETE FROM copies WHERE campaign_id = ? AND channel_id = ? AND card != ?", (campaign, channel, BOARD))


def everywhere(db: Connection) -> list[tuple[int, Copy]]:
    """List every copy with its campaign. The first release kept none."""
    rows = db.execute(f"SELECT campaign_id, {', '.join(Copy._fields)} FROM copies") if _are_kept(db) else ()  # noqa: S608
    return [(campaign, Copy(*rest)) for campaign, *rest in rows]


def after_restore(db: Connection, since: Iterable[tuple[int, Copy]]) -> None:
    """Have a restored backup redraw what play went on to change. `since` has the copies of the file it replaces."""
    if not _are_kept(db):
        return
    db.execute(
        """UPDATE copies SET shows = NULL, behind = 1 WHERE is_open OR message_id IN (SELECT message_id
        FROM copies AS own WHERE own.campaign_id = copies.campaign_id ORDER BY message_id DESC LIMIT ?)""",
        (_DISTRUSTED,),
    )
    for campaign, copy in since:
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
