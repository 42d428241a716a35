"""The history log: who did what, and what undo needs to take it back."""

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
    """Who may read a row. A GM reads them all."""

    ALL = auto()
    ACTOR = auto()
    GM = auto()


class Row(NamedTuple):
    """One action's effect on one character, or on none. The columns are explained in the first migration."""

    id: int | None
    campaign_id: int
    action: int
    user_id: int
    at: int
    kind: Kind
    by_gm: int
    character_id: int | None
    summary: str
    audience: Audience
    cause: int | None
    spends: str | None
    undone: int
    before: str | None

    @property
    def headline(self) -> str:
        """The first line of the summary."""
        return self.summary.partition("\n")[0]


class Touch(NamedTuple):
    """Just enough of a row to tell whether it stands in the way of an undo."""

    action: int
    cause: int | None
    character_id: int | None


_COLUMNS = ", ".join(Row._fields)
_INSERT = f"INSERT INTO history ({_COLUMNS}) VALUES ({', '.join('?' * len(Row._fields))})"  # noqa: S608
_SELECT = f"SELECT {_COLUMNS} FROM history "  # noqa: S608
_FROM_ACTION_ON = "campaign_id = :campaign AND id >= (SELECT min(id) FROM history WHERE action = :action)"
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
    return _select(
        db,
        """WHERE campaign_id = :campaign AND (:character IS NULL OR character_id = :character)
        AND (:player IS NULL OR audience = 'all' OR audience = 'actor' AND user_id = :player)
        AND coalesce(character_id, 0) NOT IN (SELECT value FROM json_each(:hidden))
        ORDER BY id DESC LIMIT :count OFFSET :skip""",
        {"campaign": campaign, "character": character, "player": player}
        | {"hidden": json.dumps(list(hidden)), "skip": skip, "count": count},
    )


def last(
    db: Connection, campaign: int, *, user: int | None, character: int | None, changing: bool = False
) -> Row | None:
    """Find the newest row that undo could take back. `changing` passes over those that changed nothing."""
    rows = _select(
        db,
        """WHERE campaign_id = :campaign AND NOT undone AND kind IN ('play', 'roll')
        AND (:user IS NULL OR user_id = :user) AND (:character IS NULL OR character_id = :character)
        AND (NOT :changing OR before IS NOT NULL) ORDER BY id DESC LIMIT 1""",
        {"campaign": campaign, "user": user, "character": character, "changing": changing},
    )
    return next(iter(rows), None)


def standing(db: Connection, campaign: int, actions: Collection[int]) -> list[Row]:
    """List the rows of some actions, oldest first, less any that were undone."""
    wanted = {"campaign": campaign, "actions": json.dumps(list(actions))}
    return _select(db, f"WHERE {_OF_ACTIONS} AND NOT undone ORDER BY id", wanted)


def with_answers(db: Connection, campaign: int, action: int) -> list[Row]:
    """List the standing rows of an action and of the answers to its questions, oldest first."""
    return _select(
        db,
        f"WHERE {_FROM_ACTION_ON} AND NOT undone AND :action IN (action, cause) ORDER BY id",
        {"campaign": campaign, "action": action},
    )


def changes_since(db: Connection, campaign: int, action: int) -> list[Touch]:
    """List every standing change from an action on, its own included, oldest first."""
    rows = db.execute(
        f"SELECT action, cause, character_id FROM history WHERE {_FROM_ACTION_ON}"  # noqa: S608
        " AND NOT undone AND before IS NOT NULL ORDER BY id",
        {"campaign": campaign, "action": action},
    )
    return [Touch(*row) for row in rows]


def spender(db: Connection, campaign: int, button: str) -> Row | None:
    """Find the newest standing use of a one-time button."""
    rows = _select(
        db,
        "WHERE campaign_id = :campaign AND spends = :button AND NOT undone ORDER BY id DESC LIMIT 1",
        {"campaign": campaign, "button": button},
    )
    return next(iter(rows), None)


def mark_undone(db: Connection, campaign: int, actions: Collection[int]) -> None:
    """Strike actions out. They stay readable, but their before-images have done their work."""
    db.execute(
        f"UPDATE history SET undone = 1, before = NULL WHERE {_OF_ACTIONS}",  # noqa: S608
        {"campaign": campaign, "actions": json.dumps(list(actions))},
    )


def erase(db: Connection, campaign: int, character: int) -> None:
    """Delete every row about a character."""
    db.execute("DELETE FROM history WHERE campaign_id = ? AND character_id = ?", (campaign, character))


def _select(db: Connection, clause: str, values: Mapping[str, object]) -> list[Row]:
    return msgspec.convert(db.execute(_SELECT + clause, values).fetchall(), list[Row])
