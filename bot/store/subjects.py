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


def bodies(db: Connection, campaign: int, kind: str, ids: Collection[int] | None) -> str:
    """Fetch the subjects of a kind that have these ids, or with None all of them."""
    wanted = {"campaign": campaign, "kind": kind, "ids": json.dumps(list(ids or ()))}
    query = _BODIES if ids is None else _BODIES + " AND id IN (SELECT value FROM json_each(:ids))"  # noqa: S608
    return first_value(db.execute(query, wanted), str) or "{}"


def listings(db: Connection, campaign: int, kind: str) -> str:
    """Fetch every listing of a kind."""
    return first_value(db.execute(_LISTINGS, {"campaign": campaign, "kind": kind}), str) or "{}"


def tagged(db: Connection, campaign: int, kind: str, tag: str) -> str:
    """Fetch the subjects of a kind that have a tag."""
    return (
        first_value(db.execute(_BODIES + " AND tag = :tag", {"campaign": campaign, "kind": kind, "tag": tag}), str)
        or "{}"
    )


def owned(db: Connection, campaign: int, owner: int) -> list[tuple[str, int]]:
    """List the kind and id of each subject that goes with a character."""
    rows = db.execute("SELECT kind, id FROM subjects WHERE campaign_id = ? AND owner = ?", (campaign, owner))
    return [(kind, id_) for kind, id_ in rows]


def tags_owned(db: Connection, campaign: int, kind: str, owner: int) -> set[str]:
    """Give the tags of the subjects of a kind that go with a character."""
    rows = db.execute(
        "SELECT tag FROM subjects WHERE campaign_id = ? AND owner = ? AND +kind = ?", (campaign, owner, kind)
    )
    return {tag for (tag,) in rows if tag}


def save_bodies(
    db: Connection, campaign: int, kind: str, written: Sequence[tuple[int, str, str | None, int | None]]
) -> None:
    """Add or change subjects, each given as its id, body, tag and owner."""
    db.executemany(
        """INSERT INTO subjects (campaign_id, kind, id, body, tag, owner) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT (campaign_id, kind, id) DO UPDATE SET body = excluded.body, tag = excluded.tag""",
        [(campaign, kind, *row) for row in written],
    )


def save_listings(db: Connection, campaign: int, kind: str, written: Sequence[tuple[int, str]]) -> None:
    """Add or change listings."""
    db.executemany(
        "INSERT OR REPLACE INTO listings (campaign_id, kind, id, listing) VALUES (?, ?, ?, ?)",
        [(campaign, kind, *row) for row in written],
    )


def remove(db: Connection, campaign: int, kind: str, ids: Collection[int]) -> None:
    """Remove subjects, with their listings."""
    gone = [(campaign, kind, id_) for id_ in ids]
    db.executemany("DELETE FROM subjects WHERE campaign_id = ? AND kind = ? AND id = ?", gone)
    db.executemany("DELETE FROM listings WHERE campaign_id = ? AND kind = ? AND id = ?", gone)
