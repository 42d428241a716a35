"""The history: who did what, and the patches that undo it. Every query uses an index.

A patch lists the edits that turn a new state back into the old one. An edit is `[path, value]`, or
`[path, start, stop, items]` for a slice of a list. If either state is None, the patch is the whole old state.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum, auto
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple, TypeVar

import msgspec

from bot.engine.audience import GMS, PUBLIC, Audience
from bot.store.database import Connection, first_value

T = TypeVar("T")
_Path = tuple[str | int, ...]


class Kind(StrEnum):
    """The kind of action that a row belongs to. Only PLAY and ROLL can be undone."""

    PLAY = auto()
    ROLL = auto()
    SETUP = auto()
    PASSED = auto()  # A SETUP row whose user has since undone something older. It no longer blocks an undo.
    UNDO = auto()
    REDO = auto()  # The row's `cause` is the action that was redone.


class AudienceCode(StrEnum):
    """Who may read a history row, in the form that the database stores."""

    ALL = auto()
    ACTOR = auto()  # The GMs and the user who acted.
    PLAYER = auto()  # The GMs and the user in the row's `player` column.
    GM = auto()
    NOBODY = auto()  # The row has no text, only undo data.

    @classmethod
    def of(cls, audience: Audience, actor: int) -> "AudienceCode":
        """Return the code for an audience that names at most one player. `actor` is the id of the user who acted."""
        if not audience.players:
            return cls.ALL if audience.is_public else cls.GM
        return cls.ACTOR if actor in audience.players else cls.PLAYER


class Row(NamedTuple):
    """A history row: one action's change to one subject, or to none. The SQL in `migrations/` explains the columns."""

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
    audience: AudienceCode
    cause: int | None
    spends: str | None
    undone: int
    before: str | None
    whom: str | None = None
    undone_by: int | None = None
    after: str | None = None
    left_as: int | None = None
    press: int | None = None
    note: str | None = None
    player: int | None = None
    scene: int | None = None
    dice: str | None = None

    @property
    def known_to(self) -> Audience:
        reader = {AudienceCode.ACTOR: self.user_id, AudienceCode.PLAYER: self.player}.get(self.audience)
        players = PUBLIC if self.audience is AudienceCode.ALL else Audience.of(reader) if reader else GMS
        return players & Audience.inside(self.scene)

    @property
    def made_its_subject(self) -> bool:
        return self.before == "null"

    @property
    def headline(self) -> str:
        return self.summary.partition("\n")[0]

    @property
    def bare_headline(self) -> str:
        """The headline without the note that was typed with the action."""
        return self.headline.removesuffix(f' · "{self.note}"')

    @property
    def details(self) -> list[str]:
        return self.summary.split("\n")[1:]

    @property
    def roll_result(self) -> list[str]:
        """The line that gives a roll's result, or no lines if this row is not a roll."""
        return self.details[:1] if self.kind is Kind.ROLL else []


UNDOABLE = (Kind.PLAY, Kind.ROLL)
_COLUMNS = ", ".join(Row._fields)
_INSERT = f"INSERT INTO history ({_COLUMNS}) VALUES ({', '.join('?' * len(Row._fields))})"  # noqa: S608
_SELECT = f"SELECT {_COLUMNS} FROM history "  # noqa: S608
_NO_REDO = "UPDATE history SET undone_by = NULL, before = NULL, after = NULL, left_as = NULL WHERE "
_OF_CHARACTER = "subject_id = :character AND subject_kind = 'character'"
# The unary plus makes SQLite use the index on `action`, instead of scanning the campaign's whole history.
_OF_ACTIONS = "action IN (SELECT value FROM json_each(:actions)) AND +campaign_id = :campaign"


def append(db: Connection, rows: Iterable[Row]) -> None:
    db.executemany(_INSERT, rows)


def page(
    db: Connection, campaign: int, *, character: int | None, player: int | None, skip: int, count: int
) -> list[Row]:
    """Return a page of rows, newest first. With `player`, omit rows meant only for GMs or for another player."""
    index, whose = ("history_of_audience", "") if character is None else ("history_of_subject", f"AND {_OF_CHARACTER}")
    here = f"WHERE campaign_id = :campaign {whose}"
    if player is None:
        readable = f"INDEXED BY {index} {here} AND audience IN ('all', 'actor', 'player', 'gm')"
    else:
        readable = f"""INDEXED BY {index} {here} AND audience = 'all'
        UNION ALL {_SELECT} INDEXED BY history_of_player {here} AND audience = 'player' AND player = :player
        UNION ALL {_SELECT} INDEXED BY history_of_actor {here} AND audience = 'actor' AND user_id = :player"""
    wanted = {"campaign": campaign, "character": character, "player": player, "skip": skip, "count": count}
    return _select(db, f"{readable} ORDER BY id DESC LIMIT :count OFFSET :skip", wanted)


def last(
    db: Connection,
    campaigns: Iterable[int],
    *,
    user: int | None,
    character: int | None,
    kinds: Collection[Kind] = UNDOABLE,
) -> Row | None:
    """Return the newest row of these kinds that is not undone, filtered by user, by character, or by both."""
    if user is None:  # Naming every audience lets SQLite stop at the newest row of each.
        index, whose = "history_of_subject", f"{_OF_CHARACTER} AND audience IN ({_listed(AudienceCode)})"
    else:
        index, whose = "history_of_user", f"user_id = :user AND (:character IS NULL OR {_OF_CHARACTER})"
    rows = _select(
        db,
        f"""INDEXED BY {index} WHERE campaign_id IN ({", ".join(map(str, campaigns))}) AND {whose} AND NOT undone
        AND kind IN ({_listed(kinds)}) ORDER BY id DESC LIMIT 1""",
        {"user": user, "character": character},
    )
    return next(iter(rows), None)


def standing(db: Connection, campaign: int, actions: Collection[int]) -> list[Row]:
    """Return the rows of these actions that are not undone, oldest first."""
    wanted = {"campaign": campaign, "actions": json.dumps(list(actions))}
    return _select(db, f"WHERE {_OF_ACTIONS} AND NOT undone ORDER BY id", wanted)


def answers_to(db: Connection, campaign: int, actions: Collection[int]) -> list[Row]:
    """Return the rows of answers to the questions that `actions` raised, oldest first. Skip undone rows."""
    return _select(
        db,
        """INDEXED BY history_of_cause WHERE cause IN (SELECT value FROM json_each(:actions))
        AND cause IS NOT NULL AND campaign_id = :campaign AND NOT undone AND kind != 'redo' ORDER BY id""",
        {"campaign": campaign, "actions": json.dumps(list(actions))},
    )


def changes_after(db: Connection, row: Row, most: int) -> list[int]:
    """Return the ids of up to `most` later actions that changed the row's subject and are not undone, oldest first."""
    rows = db.execute(
        """SELECT action FROM history INDEXED BY history_of_changes
        WHERE campaign_id = ? AND subject_id = ? AND subject_kind = ? AND id > ? AND before IS NOT NULL AND NOT undone
        ORDER BY id LIMIT ?""",
        (row.campaign_id, row.subject_id, row.subject_kind, row.id, most),
    )
    return [action for (action,) in rows]


def spender(db: Connection, campaign: int, button: str) -> Row | None:
    """Return the row of the action that used up a single-use button. Ignore actions that were undone."""
    rows = _select(
        db,
        """WHERE campaign_id = :campaign AND spends = :button AND NOT undone AND +audience != 'nobody'
        ORDER BY id DESC LIMIT 1""",
        {"campaign": campaign, "button": button},
    )
    return next(iter(rows), None)


def last_dice(db: Connection, campaign: int, character: int) -> list[Row]:
    """Return a character's last 20 rolls of typed dice, such as 2d8+1, newest first."""
    return _select(
        db,
        f"""INDEXED BY history_of_dice WHERE campaign_id = :campaign AND {_OF_CHARACTER} AND dice IS NOT NULL
        ORDER BY id DESC LIMIT 20""",
        {"campaign": campaign, "character": character},
    )


def last_secret_keeper(db: Connection, campaign: int) -> int | None:
    """Return the user id of the last GM whose action was shown only to the GMs, or to them and one player."""
    rows = db.execute(
        """SELECT user_id FROM history INDEXED BY history_of_audience
        WHERE campaign_id = ? AND audience IN ('gm', 'player') AND by_gm ORDER BY id DESC LIMIT 1""",
        (campaign,),
    )
    return first_value(rows, int)


def was_pressed(db: Connection, press: int) -> bool:
    """Return whether the press with this hash already caused an action, even one that was later undone."""
    return db.execute("SELECT 1 FROM history WHERE press = ? LIMIT 1", (press,)).fetchone() is not None


def knows_scene(db: Connection, campaign: int, scene: int) -> bool:
    """Return whether the history records which rows belong to this scene. Older releases did not record that."""
    rows = db.execute(
        """SELECT scene IS NOT NULL FROM history INDEXED BY history_of_subject
        WHERE campaign_id = ? AND subject_id = ? AND subject_kind = 'scene' ORDER BY id LIMIT 1""",
        (campaign, scene),
    )
    return bool(first_value(rows, int))


def has_acted_in(db: Connection, campaign: int, user: int, scene: int) -> bool:
    rows = db.execute(
        """SELECT 1 FROM history INDEXED BY history_of_user WHERE campaign_id = ? AND user_id = ? AND scene = ?
        AND kind IN ('play', 'roll') AND NOT undone LIMIT 1""",
        (campaign, user, scene),
    )
    return rows.fetchone() is not None


def set_patch(db: Connection, row: Row, patch: str) -> None:
    db.execute("UPDATE history SET before = ? WHERE id = ?", (patch, row.id))


def was_undone(db: Connection, campaign: int, action: int) -> bool:
    """Return whether an action was undone. Return False if its rows were erased along with a deleted character."""
    rows = db.execute("SELECT min(undone) FROM history WHERE action = ? AND +campaign_id = ?", (action, campaign))
    return bool(first_value(rows, int))


def mark_undone(db: Connection, rows: list[Row], undo: int) -> None:
    """Mark rows as undone, and save the patches needed to redo them. `undo` is the id of the undoing action."""
    db.executemany(
        "UPDATE history SET undone = 1, undone_by = ?, after = ?, left_as = ? WHERE id = ?",
        [(undo, row.after, row.left_as, row.id) for row in rows],
    )
    # If these actions were redone earlier, those Redo rows now count as undone too.
    db.executemany(
        """UPDATE history INDEXED BY history_of_cause SET undone = 1
        WHERE cause = ? AND campaign_id = ? AND kind = 'redo'""",
        {(row.action, row.campaign_id) for row in rows},
    )


def undone_by(db: Connection, campaign: int, undo: int) -> list[Row]:
    """Given the action id of an Undo, return the rows it took back, oldest first. Skip any that cannot be redone."""
    return _select(
        db, "WHERE undone_by = :undo AND +campaign_id = :campaign ORDER BY id", {"undo": undo, "campaign": campaign}
    )


def repeat(db: Connection, rows: list[Row], at: int) -> None:
    """Record a Redo: append copies of undone rows with the time `at`, and drop the originals' redo data."""
    db.execute(_NO_REDO + "undone_by = ?", (rows[0].undone_by,))
    append(db, (row._replace(id=None, at=at, undone=0, undone_by=None, after=None, left_as=None) for row in rows))


def pass_set_up(db: Connection, campaigns: Iterable[int], user: int, after: int) -> None:
    """Stop the user's set-up actions after row id `after` from blocking an undo, by changing SETUP to PASSED."""
    db.executemany(
        """UPDATE history INDEXED BY history_of_user SET kind = 'passed'
        WHERE campaign_id = ? AND user_id = ? AND kind = 'setup' AND NOT undone AND id > ?""",
        [(campaign, user, after) for campaign in campaigns],
    )


def erase(db: Connection, campaign: int, kind: str, subject: int) -> None:
    """Delete every row about a subject. An undone action that had one of those rows can no longer be redone."""
    about, wanted = "campaign_id = ? AND subject_id = ? AND subject_kind = ?", (campaign, subject, kind)
    db.execute(_NO_REDO + f"undone_by IN (SELECT undone_by FROM history WHERE {about})", wanted)  # noqa: S608
    db.execute(f"DELETE FROM history WHERE {about}", wanted)  # noqa: S608


def _listed(members: Iterable[StrEnum]) -> str:
    return ", ".join(f"'{member}'" for member in members)


def _select(db: Connection, clause: str, values: Mapping[str, object]) -> list[Row]:
    return msgspec.convert(db.execute(_SELECT + clause, values).fetchall(), list[Row])


def reverse_patch(old: T | None, new: T | None) -> str:
    """Return a JSON patch that turns the dataclass `new` back into `old`."""
    patch = old if old is None or new is None else list(_edits(old, new, ()))
    return msgspec.json.encode(patch).decode()


def apply_patch(patch: str, new: T | None, shape: type[T]) -> T | None:
    state = edits = msgspec.json.decode(patch)
    if isinstance(edits, list):
        state = msgspec.json.decode(msgspec.json.encode(new))
        for edit in edits:
            _edit(state, *edit)
    return None if state is None else msgspec.convert(state, shape, str_keys=True)


def fingerprint(state: object) -> int:
    """Hash a value to 56 bits, so that the hash fits in an SQLite integer."""
    return int.from_bytes(hashlib.blake2b(msgspec.json.encode(state), digest_size=7).digest())


def _edits(old: object, new: object, path: _Path) -> Iterator[tuple[object, ...]]:
    if old is new or old == new:
        return
    if is_dataclass(old) and type(old) is type(new):
        for field in fields(old):
            if (was := getattr(old, field.name)) is not (now := getattr(new, field.name)):
                yield from _edits(was, now, (*path, field.name))
    elif not (isinstance(old, tuple) and isinstance(new, tuple)):
        yield path, old
    elif len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _edits(*pair, (*path, index))
    else:
        start = _common_prefix(old, new)
        end = _common_prefix(old[start:][::-1], new[start:][::-1])
        yield path, start, len(new) - end, old[start : len(old) - end]


def _common_prefix(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one is not other and one != other), min(len(old), len(new)))


def _edit(state: Any, path: list[str | int], *change: Any) -> None:  # noqa: ANN401
    match change:
        case [value]:
            reduce(getitem, path[:-1], state)[path[-1]] = value
        case [start, stop, items]:
            reduce(getitem, path, state)[start:stop] = items
