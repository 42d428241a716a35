"""What can go wrong with the database, in words for whoever has to act on it."""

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
    """A file cannot be used. The message tells the host the cause, then what to do."""

    def __init__(self, cause: str, remedy: str = "", backup: Path | None = None) -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.backup = backup  # The one that the remedy says to restore.


class DamagedError(DatabaseFileError):
    """A database file is damaged, so trying again will not help."""


class UnavailableError(RefusedError):
    """The database cannot do this just now. The message is for a player."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The bot's database {cause}, so nothing changed. "
            "Try again in a moment, and tell whoever hosts the bot if it goes on."
        )


def cause_of(error: sqlite3.Error) -> str | None:
    """Put a fault of the file or the disk into words. A fault in the SQL has none."""
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
