"""File operations on the database, and their errors: locking, permissions, integrity checks and copying."""

import glob
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import filelock

from bot.engine.errors import RefusedError

APPLICATION_ID = int.from_bytes(b"HRMT")
DURABLE = ("synchronous = FULL", "fullfsync = ON")
"""Settings for any connection that writes. On macOS a plain fsync leaves the data in the drive's cache."""
ABANDONED_SECONDS = 3600
"""An unfinished copy that has not changed for this long counts as abandoned."""
SUFFIXES = ("", "-wal", "-shm", "-journal")
"""The suffixes of a database's main file and SQLite's side files."""
PRIVATE = 0o600

_MAGIC = b"SQLite format 3\x00"
_PAGE_COUNT_AT = slice(28, 32)
_APPLICATION_ID_AT = slice(68, 72)
_TEXT_COLUMNS = """SELECT tables.name, columns.name
    FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.type = 'TEXT'"""
_ZEROS = bytes(128)
_REMEDY = "The file was left as it was. Put a backup in its place with the restore command."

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


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    """Turn an error from SQLite or the disk into a `DatabaseFileError` that the host can act on."""
    try:
        yield
    except sqlite3.Error as error:
        cause = cause_of(error) or "cannot be read"
        if cause == "is damaged":
            raise DamagedError(f"{path} {cause} ({error}).", _REMEDY) from error
        raise DatabaseFileError(f"{path} {cause} ({error}).", "Mend that, and try again.") from error
    except OSError as error:
        raise DatabaseFileError(f"Cannot use {error.filename or path}: {error.strerror}.") from error


@contextmanager
def owned(path: Path) -> Iterator[None]:
    """Hold an OS lock on the database, or raise if it is taken. The OS releases the lock if the process dies."""
    lock = filelock.FileLock(f"{path.resolve()}.lock", timeout=0, mode=PRIVATE)
    with translate_errors(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise DatabaseFileError(f"Harmtrack is already running on {path}. Stop that one first.") from None
    try:
        yield
    finally:
        lock.release()


def is_blank(path: Path) -> bool:
    """Return whether the file is missing or empty."""
    try:
        return path.stat().st_size == 0  # From Python 3.14, `exists` returns False in an unreadable folder.
    except FileNotFoundError:
        return True


def has_no_tables(path: Path) -> bool:
    """Return True for an SQLite file that has only its header page.

    Closing a file drops all of a process's POSIX locks on it, so call this before opening the database.
    """
    header = _header(path)
    return header.startswith(_MAGIC) and int.from_bytes(header[_PAGE_COUNT_AT]) == 1


def _header(path: Path) -> bytes:
    with translate_errors(path), path.open("rb") as file:
        return file.read(_APPLICATION_ID_AT.stop)


def make_private(path: Path) -> None:
    """Let only the owner access a database and its backups. SQLite gives new log files the same permissions."""
    parts = [Path(f"{path.resolve()}{suffix}") for suffix in (*SUFFIXES, ".lock")]
    for file in (*parts, *backup_folder(path).glob(f"{any_backup(path)}*")):
        with suppress(OSError):  # The file is missing, is another user's, or is on a disk without permissions.
            file.chmod(file.stat().st_mode & 0o700)


def address(path: Path, *, read_only: bool = False) -> str:
    """Return the SQLite URI for a database file."""
    uri = path.resolve().as_uri()
    if not uri.startswith("file:///"):
        # A Windows share. SQLite rejects a server name as the URI's authority, but accepts it in the path.
        uri = uri.replace("file://", "file:////", 1)
    return uri + "?mode=ro" * read_only


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a read-only SQLite connection. Unlike the built-in `open`, closing it keeps the process's POSIX locks."""
    with translate_errors(path), closing(sqlite3.connect(address(path, read_only=True), uri=True)) as db:
        yield db


def make_durable(db: sqlite3.Connection) -> None:
    """Configure a connection so that its commits survive a power cut."""
    for setting in DURABLE:
        db.execute(f"PRAGMA {setting}")


def require_ours(path: Path) -> None:
    """Raise unless the file has Harmtrack's header, so that SQLite never touches another program's file.

    Closing a file drops all of a process's POSIX locks on it, so call this before opening the database.
    """
    header = _header(path)
    if not header.startswith(_MAGIC):
        raise DamagedError(f"{path} is not a database, or is damaged.", _REMEDY)
    if int.from_bytes(header[_APPLICATION_ID_AT]) != APPLICATION_ID:
        raise DatabaseFileError(
            f"{path} is not a Harmtrack database: another program made it.",
            "The file was left as it was. Set HARMTRACK_DB to another file.",
        )


def check(path: Path, newest: int, *, thorough: bool) -> int:
    """Return a database's schema version. Raise if it is another program's, is corrupt, or is newer than `newest`."""
    require_ours(path)
    with reading(path) as db:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise DatabaseFileError(
                f"{path} was written by a newer Harmtrack: its version is {version}, and this one knows {newest}.",
                "The file was left as it was. Upgrade Harmtrack, or restore the newest backup that has "
                f"before-version-{newest + 1} in its name.",
            )
        _require_sound(db, path, thorough=thorough)
    return version


def _require_sound(db: sqlite3.Connection, path: Path, *, thorough: bool) -> None:
    verdict: str = db.execute("PRAGMA integrity_check(1)" if thorough else "PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        raise DamagedError(f"{path} is damaged ({verdict.splitlines()[-1]}).", _REMEDY)
    # SQLite's own check misses a long value whose last page was zeroed, because that page has no structure.
    for table, column in db.execute(_TEXT_COLUMNS).fetchall() if thorough else ():
        query = f"SELECT 1 FROM {_quoted(table)} WHERE substr(CAST({_quoted(column)} AS BLOB), ?) = ?"  # noqa: S608
        if db.execute(query, (-len(_ZEROS), _ZEROS)).fetchone():
            raise DamagedError(f"{path} is damaged (part of a value in {table}.{column} is zeroed).", _REMEDY)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def require_writable(path: Path) -> None:
    """Raise if the file is read-only, because SQLite would open it without an error."""
    if path.exists() and not os.access(path, os.W_OK):
        raise DatabaseFileError(f"{path} is read-only. Let this user write to it, and try again.")


def copy(source: Path, target: Path) -> None:
    """Write a compacted snapshot of a database to `target`, even while the database is in use.

    The copy is atomic: it is renamed to `target` only after it is synced to disk and passes an integrity check.
    """
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    with reading(source) as old:
        # Check first: VACUUM rebuilds the file, so it could turn a corrupt database into a valid one with data missing.
        _require_sound(old, source, thorough=True)
        make_durable(old)
        with translate_errors(target):
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            clear_partials(target.parent, glob.escape(target.name))
            partial.unlink(missing_ok=True)
            try:
                partial.touch(PRIVATE)
                old.execute("VACUUM INTO ?", (address(partial),))
                _check_and_rename(partial, target)
            finally:
                partial.unlink(missing_ok=True)
                Path(f"{partial}-journal").unlink(missing_ok=True)


def _check_and_rename(partial: Path, target: Path) -> None:
    with partial.open("r+b") as file:
        os.fsync(file.fileno())  # An older SQLite does not sync what VACUUM INTO writes.
    try:
        with reading(partial) as new:
            _require_sound(new, partial, thorough=True)
    except DamagedError as error:
        raise DatabaseFileError(
            f"The copy at {target} is damaged, and was not kept.", "The original is sound, so check that disk."
        ) from error
    partial.replace(target)


def clear_partials(folder: Path, pattern: str) -> None:
    """Delete temporary files that `copy` abandoned over an hour ago. `pattern` is a glob for their intended names."""
    for ending in ("partial", "partial-journal"):
        for partial in folder.glob(f"{pattern}.*{ending}"):
            with suppress(FileNotFoundError):  # The copy has just finished, and was renamed.
                if abs(time.time() - partial.stat().st_mtime) > ABANDONED_SECONDS:
                    partial.unlink()


def backup_folder(path: Path) -> Path:
    return path.parent / "backups"


def any_backup(path: Path) -> str:
    """Return a glob for the names of a database's backups."""
    return f"{glob.escape(path.stem)}-*.db"


def backup_name(path: Path, reason: str) -> Path:
    stem = f"{path.stem}-{reason}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    while (name := backup_folder(path) / f"{stem}.db").exists():
        stem += "+"
    return name


def cause_of(error: sqlite3.Error) -> str | None:
    """Return a phrase such as "is read-only" for a file or disk error, or None for others, such as bad SQL."""
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
