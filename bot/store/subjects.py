"""The rows that hold subjects and their listings, as JSON."""

import json
from collections.abc import Collection, Sequence

from bot.store.database import Connection, first_value

# sqlite3 gives up the GIL for each row, and waits to get it back. So a query gives one JSON object, keyed by id.
_BY_ID = """SELECT '{{' || coalesce(group_concat('"' || id || '":' || {column}), '') || '}}' FROM {table}
    WHERE campaign_id = {campaign} AND kind = :kind"""
_BODIES = _BY_ID.format(column="body", table="subjects", campaign=":campaign")
_LISTINGS = _BY_ID.format(column="listing", table="listings", campaign=":campaign")
LISTINGS_HERE = _BY_ID.format(column="listing", table="listings", campaign="here.id")

Written = Sequence[tuple[int, str | None]]
"""Each id with its JSON, or with None to remove it."""


def bodies(db: Connection, campaign: int, kind: str, ids: Collection[int] | None) -> str:
    """Fetch the subjects of a kind that have these ids, or with None all of them."""
    wanted = {"campaign": campaign, "kind": kind, "ids": json.dumps(list(ids or ()))}
    query = _BODIES if ids is None else _BODIES + " AND id IN (SELECT value FROM json_each(:ids))"  # noqa: S608
    return first_value(db.execute(query, wanted), str) or "{}"


def listings(db: Connection, campaign: int, kind: str) -> str:
    """Fetch every listing of a kind."""
    return first_value(db.execute(_LISTINGS, {"campaign": campaign, "kind": kind}), str) or "{}"


def save_bodies(db: Connection, campaign: int, kind: str, written: Written) -> None:
    """Add, change and remove subjects."""
    _save(db, "subjects", "body", campaign, kind, written)


def save_listings(db: Connection, campaign: int, kind: str, written: Written) -> None:
    """Add, change and remove listings."""
    _save(db, "listings", "listing", campaign, kind, written)


def _save(db: Connection, table: str, column: str, campaign: int, kind: str, written: Written) -> None:
    if gone := [(campaign, kind, id_) for id_, value in written if value is None]:
        db.executemany(f"DELETE FROM {table} WHERE campaign_id = ? AND kind = ? AND id = ?", gone)  # noqa: S608
    if kept := [(campaign, kind, id_, value) for id_, value in written if value is not None]:
        db.executemany(
            f"INSERT INTO {table} (campaign_id, kind, id, {column}) VALUES (?, ?, ?, ?)"  # noqa: S608
            f" ON CONFLICT (campaign_id, kind, id) DO UPDATE SET {column} = excluded.{column}",
            kept,
        )
