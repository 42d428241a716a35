"""Queries for subjects and their listings, both stored as JSON. Here a `kind` is a type of subject, such as "scene"."""

import json
from collections.abc import Collection, Sequence

from bot.store.database import Connection, first_value

# sqlite3 releases the GIL for each row and each named parameter, and waits to get it back. So these queries use
# positional parameters, and return one JSON object, keyed by id.
_BY_ID = """SELECT '{{' || coalesce(group_concat('"' || id || '":' || {column}), '') || '}}' FROM {table}
    WHERE campaign_id = {campaign} AND kind = ?"""
_BODIES = _BY_ID.format(column="body", table="subjects", campaign="?")
_BY_TAG = "subjects INDEXED BY subjects_of_tag"
_TAGGED = _BY_ID.format(column="body", table=_BY_TAG, campaign="?")
_LISTINGS = _BY_ID.format(column="listing", table="listings", campaign="?")
OPEN_HERE = _BY_ID.format(column="body", table=_BY_TAG, campaign="here.id") + " AND tag = 'open'"
LISTINGS_HERE = _BY_ID.format(column="listing", table="listings", campaign="here.id")


def bodies(db: Connection, campaign: int, kind: str, ids: Sequence[int] | None) -> str:
    """Return the subjects with these ids, or all of the kind if `ids` is None, as a JSON object keyed by id."""
    if ids is None:
        return _by_id(db, _BODIES, campaign, kind)
    if len(ids) == 1:
        return _by_id(db, _BODIES + " AND id = ?", campaign, kind, ids[0])
    return _by_id(db, _BODIES + " AND id IN (SELECT value FROM json_each(?))", campaign, kind, json.dumps(ids))  # noqa: S608


def listings(db: Connection, campaign: int, kind: str) -> str:
    """Return every listing of a kind, as a JSON object keyed by id."""
    return _by_id(db, _LISTINGS, campaign, kind)


def tagged(db: Connection, campaign: int, kind: str, tag: str) -> str:
    """Return the subjects with this tag (an indexed label, such as "open"), as a JSON object keyed by id."""
    return _by_id(db, _TAGGED + " AND tag = ?", campaign, kind, tag)


def newest(db: Connection, campaign: int, kind: str, skip: int, count: int) -> list[int]:
    """Return a page of subject ids, sorted by their `tag` column, highest first. Skip subjects with no tag."""
    rows = db.execute(
        """SELECT id FROM subjects INDEXED BY subjects_of_tag WHERE campaign_id = ? AND kind = ? AND tag IS NOT NULL
        ORDER BY tag DESC LIMIT ? OFFSET ?""",
        (campaign, kind, count, skip),
    )
    return [id_ for (id_,) in rows]


def count_tagged(db: Connection, campaign: int, kind: str, ending: str) -> int:
    rows = db.execute(
        """SELECT count(*) FROM subjects INDEXED BY subjects_of_tag
        WHERE campaign_id = ? AND kind = ? AND tag IS NOT NULL AND tag GLOB '*' || ?""",
        (campaign, kind, ending),
    )
    return first_value(rows, int) or 0


def mentioning(db: Connection, campaign: int, kind: str, id_: int) -> list[int]:
    """Return the ids of subjects whose JSON contains `id_`. This is a substring search, so it may find too many."""
    rows = db.execute(
        "SELECT id FROM subjects WHERE campaign_id = ? AND kind = ? AND instr(body, ?)", (campaign, kind, str(id_))
    )
    return [found for (found,) in rows]


def owned(db: Connection, campaign: int, owner: int) -> list[tuple[str, int]]:
    """Return (kind, id) for each subject that belongs to the character `owner`."""
    rows = db.execute("SELECT kind, id FROM subjects WHERE campaign_id = ? AND owner = ?", (campaign, owner))
    return [(kind, id_) for kind, id_ in rows]


def last_clash(db: Connection, campaign: int, roller: int) -> int | None:
    """Return the id of the harm offer from a character's last public Clash, or None."""
    rows = db.execute(
        """SELECT id FROM subjects WHERE campaign_id = ? AND owner = ? AND kind = 'offer'
        AND json_extract(body, '$.again.action') = 'clash' AND NOT json_extract(body, '$.private')
        ORDER BY json_extract(body, '$.cause') DESC LIMIT 1""",
        (campaign, roller),
    )
    return first_value(rows, int)


def tags_owned(db: Connection, campaign: int, kind: str, owner: int) -> set[str]:
    rows = db.execute(
        "SELECT tag FROM subjects WHERE campaign_id = ? AND owner = ? AND kind = ?", (campaign, owner, kind)
    )
    return {tag for (tag,) in rows if tag}


def save_bodies(
    db: Connection, campaign: int, kind: str, written: Sequence[tuple[int, bytes, str | None, int | None]]
) -> None:
    """Insert or update subjects, each given as (id, UTF-8 body, tag, owner). An update does not change the owner."""
    db.executemany(
        """INSERT INTO subjects (campaign_id, kind, id, body, tag, owner) VALUES (?, ?, ?, CAST(? AS TEXT), ?, ?)
        ON CONFLICT (campaign_id, kind, id) DO UPDATE SET body = excluded.body, tag = excluded.tag""",
        [(campaign, kind, *row) for row in written],
    )


def save_listings(db: Connection, campaign: int, kind: str, written: Sequence[tuple[int, str]]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO listings (campaign_id, kind, id, listing) VALUES (?, ?, ?, ?)",
        [(campaign, kind, *row) for row in written],
    )


def remove(db: Connection, campaign: int, kind: str, ids: Collection[int]) -> None:
    gone = [(campaign, kind, id_) for id_ in ids]
    db.executemany("DELETE FROM subjects WHERE campaign_id = ? AND kind = ? AND id = ?", gone)
    db.executemany("DELETE FROM listings WHERE campaign_id = ? AND kind = ? AND id = ?", gone)


def _by_id(db: Connection, query: str, *values: object) -> str:
    return first_value(db.execute(query, values), str) or "{}"
