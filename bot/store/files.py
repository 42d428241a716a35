"""The database as a file: who owns it, whether it is ours and sound, and copying it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import filelock

from bot.store.errors import DatabaseFileError, cause_of

APPLICATION_ID = int.from_bytes(b"HRMT")
_MAGIC = b"SQLite format 3\x00"
_APPLICATION_ID_AT = slice(68, 72)
_WAY_BACK = "The file was left as it was. Put a backup in its place with the restore command."


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a fault of the file or the disk into a sentence."""
    try:
        yield
    except sqlite3.Error as error:
        cause = cause_of(error) or "cannot be read"
        advice = _WAY_BACK if cause == "is damaged" else "Mend that, and try again."
        raise DatabaseFileError(f"{path} {cause} ({error}).", advice) from error
    except OSError as error:
        raise DatabaseFileError(f"Cannot use {error.filename or path}: {error.strerror}.") from error


@contextmanager
def owned(path: Path) -> Iterator[None]:
    """Hold the operating system's lock on a database. It goes when the process does, however that ends."""
    lock = filelock.FileLock(f"{path.resolve()}.lock", timeout=0)
    with explained(path):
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
    """Tell whether there is no database here yet."""
    return not path.exists() or path.stat().st_size == 0


def address(path: Path, *, read_only: bool = False) -> str:
    """Give the URI that SQLite opens a database by."""
    return path.resolve().as_uri() + "?mode=ro" * read_only


def require_ours(path: Path) -> None:
    """Refuse another program's file by its header, so that SQLite never touches it.

    Closing a file drops all of a process's POSIX locks on it, so call this before opening the database.
    """
    with explained(path), path.open("rb") as file:
        header = file.read(_APPLICATION_ID_AT.stop)
    if not header.startswith(_MAGIC):
        raise DatabaseFileError(
            f"{path} is not a database, or is damaged.", f"{_WAY_BACK} Or set HARMTRACK_DB to another file."
        )
    if int.from_bytes(header[_APPLICATION_ID_AT]) != APPLICATION_ID:
        raise DatabaseFileError(
            f"{path} is not a Harmtrack database: another program made it.",
            "The file was left as it was. Set HARMTRACK_DB to another file.",
        )


def check(path: Path, newest: int, *, thorough: bool) -> int:
    """Give the version of a database that is ours, sound and no newer than this program."""
    require_ours(path)
    with explained(path), closing(sqlite3.connect(address(path, read_only=True), uri=True)) as db:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise DatabaseFileError(
                f"{path} was written by a newer Harmtrack: its version is {version}, and this one knows {newest}.",
                "The file was left as it was. Upgrade Harmtrack, or restore a backup from before the upgrade.",
            )
        verdict = db.execute("PRAGMA integrity_check(1)" if thorough else "PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        raise DatabaseFileError(f"{path} is damaged ({verdict.splitlines()[-1]}).", _WAY_BACK)
    return version


def require_writable(path: Path) -> None:
    """Refuse a read-only file, which SQLite would open without a word."""
    if path.exists() and not os.access(path, os.W_OK):
        raise DatabaseFileError(f"{path} is read-only. Let this user write to it, and try again.")


def copy(source: Path, target: Path) -> None:
    """Copy a database as it is at one instant, even while it is in use. The copy is whole or absent."""
    partial = target.with_name(target.name + ".partial")
    with explained(target):
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            with (
                closing(sqlite3.connect(address(source, read_only=True), uri=True)) as old,
                closing(sqlite3.connect(partial)) as new,
            ):
                old.backup(new)
                new.execute("PRAGMA journal_mode = DELETE")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def backup_folder(path: Path) -> Path:
    """Give the folder for a database's backups."""
    return path.parent / "backups"


def backup_name(path: Path, reason: str) -> Path:
    """Give an unused name for a backup made now."""
    stem = f"{path.stem}-{reason}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    while (name := backup_folder(path) / f"{stem}.db").exists():
        stem += "+"
    return name
