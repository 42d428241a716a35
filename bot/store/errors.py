"""Database errors, with messages for the host or for a player."""

import sqlite3
from pathlib import Path

from bot.engine.errors import RefusedError

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_LOCKED: "is locked by another program",
    sqlite3.SQLITE_FULL: "is on a disk that is full",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_IOERR: "is on a disk that is full, read-only or failing",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_NOTADB: "is damaged",
}


class DatabaseFileError(Exception):
    """A database or backup file cannot be used. The message tells the host the cause, then what to do."""

    def __init__(self, cause: str, remedy: str = "", backup: Path | None = None) -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.backup = backup  # The backup that the message says to restore, if any.


class DamagedError(DatabaseFileError):
    """A database file is corrupt, so a retry will not help."""


class UnavailableError(RefusedError):
    """The database cannot be used right now, for example because it is locked. The message is for a player."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The bot's database {cause}, so nothing changed. "
            "Try again in a moment, and tell whoever hosts the bot if it goes on."
        )


def cause_of(error: sqlite3.Error) -> str | None:
    """Return a phrase such as "is read-only" for a file or disk error, or None for others, such as bad SQL."""
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
