"""The history log: who did what, and what undo needs to take it back. Each query is served by an index."""

import json
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

import msgspec

from bot.store.database import Connection


class Kind(StrEnum):
    """What sort of action a row belongs to. Undo takes back plays and rolls, and passes over the rest."""

    PLAY = auto()
    ROLL = auto()
    SETUP = auto()
    UNDO = auto()


class Audience(StrEnum):
    """Who may read a row. A GM reads them all, but for those that have no words and are only there for undo."""

    ALL = auto()
    ACTOR = auto()
    GM = auto()
    NOBODY = auto()


class Row(NamedTuple):
    """One action's effect on one subject, or on none. The columns are explained in the migrations."""

    id: int | None
    campaign_id: int
    action: int
    user_id: int
    at: int
    kind: Kind
    by_gm: int
    subject_kind: str
    subject_id: int | None
    summary: str  # The headline, and then a line for each detail.
    audience: Audience
    cause: int | None
    spends: str | None
    undone: int
    before: str | None

    @property
    def headline(self) -> str:
        """What happened, in a line."""
        return self.summary.partition("\n")[0]

    @property
    def details(self) -> list[str]:
        """The lines under the headline."""
        return self.summary.split("\n")[1:]


UNDOABLE = (Kind.PLAY, Kind.ROLL)
_COLUMNS = ", ".join(Row._fields)
_INSERT = f"INSERT INTO history ({_COLUMNS}) VALUES ({', '.join('?' * len(Row._fields))})"  # noqa: S608
_SELECT = f"SELECT {_COLUMNS} FROM history "  # noqa: S608
# The plus keeps SQLite on the index of actions, and off the campaign's whole history.
_OF_ACTIONS = "action IN (SELECT value FROM json_each(:actions)) AND +campaign_id = :campaign"


def append(db: Connection, rows: Iterable[Row]) -> None:
    """Log an action."""
    db.executemany(_INSERT, rows)


def page(
    db: Connection,
    campaign: int,
    *,
    character: int | None,
    player: int | None,
    hidden: Collection[int],
    skip: int,
    count: int,
) -> list[Row]:
    """List rows, newest first: all of them, or those that one player may read."""
    wanted = {"campaign": campaign, "character": character, "player": player, "hidden": json.dumps(list(hidden))}
    if character is not None:
        index, whose = "history_of_subject", "subject_id = :character"
    else:
        index, whose = "history_of_audience", "coalesce(subject_id, 0) NOT IN (SELECT value FROM json_each(:hidden))"
    here = f"WHERE campaign_id = :campaign AND {whose}"
    if player is None:
        readable = f"INDEXED BY {index} {here} AND audience IN ('all', 'actor', 'gm')"
    else:
        readable = f"""INDEXED BY {index} {here} AND audience = 'all'
        UNION ALL {_SELECT} INDEXED BY history_of_actor {here} AND audience = 'actor' AND user_id = :player"""
    return _select(
        db, f"{readable} ORDER BY id DESC LIMIT :count OFFSET :skip", wanted | {"skip": skip, "count": count}
    )


def last(
    db: Connection, campaign: int, *, user: int | None, character: int | None, kinds: Collection[Kind] = UNDOABLE
) -> Row | None:
    """Find the newest standing row of some kinds: a user's, or on a character, or both."""
    if user is None:  # Naming every audience lets SQLite stop at the newest row of each.
        index, whose = "history_of_subject", f"subject_id = :character AND audience IN ({_listed(Audience)})"
    else:
        index, whose = "history_of_user", "user_id = :user AND (:character IS NULL OR subject_id = :character)"
    rows = _select(
        db,
        f"""INDEXED BY {index} WHERE campaign_id = :campaign AND {whose} AND NOT undone
        AND kind IN ({_listed(kinds)}) ORDER BY id DESC LIMIT 1""",
        {"campaign": campaign, "user": user, "character": character},
    )
    return next(iter(rows), None)


def standing(db: Connection, campaign: int, actions: Collection[int]) -> list[Row]:
    """List the rows of some actions, oldest first, less any that were undone."""
    wanted = {"campaign": campaign, "actions": json.dumps(list(actions))}
    return _select(db, f"WHERE {_OF_ACTIONS} AND NOT undone ORDER BY id", wanted)


def answers_to(db: Connection, campaign: int, actions: Collection[int]) -> list[Row]:
    """List the standing rows of the answers to some actions' questions, oldest first."""
    return _select(
        db,
        """INDEXED BY history_of_cause WHERE cause IN (SELECT value FROM json_each(:actions))
        AND cause IS NOT NULL AND campaign_id = :campaign AND NOT undone ORDER BY id""",
        {"campaign": campaign, "actions": json.dumps(list(actions))},
    )


def changes_after(db: Connection, row: Row, most: int) -> list[int]:
    """List the first few standing actions that changed a row's subject after it."""
    rows = db.execute(
        """SELECT action FROM history INDEXED BY history_of_changes
        WHERE campaign_id = ? AND subject_id = ? AND subject_kind = ? AND id > ? AND before IS NOT NULL AND NOT undone
        ORDER BY id LIMIT ?""",
        (row.campaign_id, row.subject_id, row.subject_kind, row.id, most),
    )
    return [action for (action,) in rows]


def spender(db: Connection, campaign: int, button: str) -> Row | None:
    """Find the newest standing use of a one-time button."""
    rows = _select(
        db,
        """WHERE campaign_id = :campaign AND spends = :button AND NOT undone AND +audience != 'nobody'
        ORDER BY id DESC LIMIT 1""",
        {"campaign": campaign, "button": button},
    )
    return next(iter(rows), None)


def mark_undone(db: Connection, campaign: int, actions: Collection[int]) -> None:
    """Strike actions out. They stay readable, but their way back has done its work."""
    db.execute(
        f"UPDATE history SET undone = 1, before = NULL WHERE {_OF_ACTIONS}",  # noqa: S608
        {"campaign": campaign, "actions": json.dumps(list(actions))},
    )


def erase(db: Connection, campaign: int, kind: str, subject: int) -> None:
    """Delete every row about a subject."""
    db.execute(
        "DELETE FROM history WHERE campaign_id = ? AND subject_id = ? AND subject_kind = ?", (campaign, subject, kind)
    )


def _listed(members: Iterable[StrEnum]) -> str:
    return ", ".join(f"'{member}'" for member in members)


def _select(db: Connection, clause: str, values: Mapping[str, object]) -> list[Row]:
    return msgspec.convert(db.execute(_SELECT + clause, values).fetchall(), list[Row])
