"""Brings a database file up to this version, through the numbered scripts in `migrations/`."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib import resources
from pathlib import Path

from bot.store import files
from bot.store.errors import DatabaseFileError

MIGRATIONS = tuple(
    script.read_text(encoding="utf-8")
    for script in sorted((resources.files("bot.store") / "migrations").iterdir(), key=lambda file: file.name)
    if script.name.endswith(".sql")
)
VERSION = len(MIGRATIONS)


def prepare(path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Check the file, back it up if it is behind, and migrate it. A file that is refused is left as it was."""
    files.require_writable(path)
    _recover(path)
    version = 0 if files.is_blank(path) else files.check(path, len(migrations), thorough=False)
    if version == len(migrations):
        return
    if version:
        files.copy(path, files.backup_name(path, f"before-version-{version + 1}"))
    with files.explained(path), closing(sqlite3.connect(path, isolation_level=None)) as db:
        files.make_durable(db)
        # A script that rebuilds a table must not set off its cascades, and this cannot change mid-transaction.
        db.execute("PRAGMA foreign_keys = OFF")
        for number, script in enumerate(migrations[version:], version + 1):
            try:
                _apply(db, number, script)
            except sqlite3.Error as error:
                db.rollback()
                raise DatabaseFileError(
                    f"Could not bring {path} up to version {number}: {error}. It is still whole at version "
                    f"{number - 1}. Mend the cause and try again, or go back to the Harmtrack that you had."
                ) from error


def _recover(path: Path) -> None:
    """Roll back a migration that was killed half way, which a read-only connection cannot do."""
    if Path(f"{path}-journal").exists() and not files.is_blank(path):
        files.require_ours(path)
        with files.explained(path), closing(sqlite3.connect(path)) as db:
            files.make_durable(db)
            db.execute("PRAGMA user_version")


def _apply(db: sqlite3.Connection, number: int, script: str) -> None:
    db.execute("BEGIN IMMEDIATE")
    for statement in _statements(script):  # `executescript` would commit first.
        db.execute(statement)
    if db.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError("it would leave rows that refer to nothing")
    db.execute(f"PRAGMA application_id = {files.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {number}")
    db.commit()


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
