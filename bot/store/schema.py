"""Migrates a database to the current version, by running the numbered scripts in `migrations/`."""

import filecmp
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path

from bot.store import files
from bot.store.files import DatabaseFileError

MIGRATIONS = tuple(
    script.read_text(encoding="utf-8")
    for script in sorted((resources.files("bot.store") / "migrations").iterdir(), key=lambda file: file.name)
    if script.name.endswith(".sql")
)
VERSION = len(MIGRATIONS)

log = logging.getLogger(__name__)


def prepare(path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Create the database or check the existing one. If it is old, back it up and migrate it.

    A rejected file is left unchanged. All the migrations share one transaction, so an upgrade is all or nothing.
    """
    with files.translate_errors(path):
        files.require_writable(path)
        _recover(path)
        if files.is_blank(path):
            log.warning("There is no database at %s, so a new, empty one is being made.", path)
            path.touch(files.PRIVATE)
            version = 0
        else:
            version = files.check(path, len(migrations), thorough=False)
        files.make_private(path)
        if version == len(migrations):
            return
        if version:
            backup = _back_up(path, version)
            log.info("Upgrading the database to version %d. To go back, restore %s", len(migrations), backup)
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            files.make_durable(db)
            # A script that rebuilds a table must not trigger cascades. This pragma is ignored in a transaction.
            db.execute("PRAGMA foreign_keys = OFF")
            try:
                _apply(db, migrations[version:], len(migrations))
            except sqlite3.Error as error:
                db.rollback()
                raise DatabaseFileError(
                    f"Could not bring {path} up to version {len(migrations)}: {error}. It is still whole at version "
                    f"{version}, and needs no restoring. Mend the cause and try again, or go back to the Harmtrack "
                    "that you had."
                ) from error


def _back_up(path: Path, version: int) -> Path:
    """Back up before a migration and return the backup's path. Delete identical backups from earlier attempts."""
    reason = f"before-version-{version + 1}"
    backup = files.backup_name(path, reason)
    files.copy(path, backup)
    for earlier in backup.parent.glob(files.any_backup(path.with_stem(f"{path.stem}-{reason}"))):
        with suppress(OSError):  # Failing to delete a duplicate must not stop the upgrade.
            if earlier != backup and filecmp.cmp(earlier, backup, shallow=False):
                earlier.unlink()
    return backup


def _recover(path: Path) -> None:
    """Roll back an interrupted migration. Run this before the checks, whose read-only connection cannot roll back."""
    if Path(f"{path}-journal").exists() and not files.is_blank(path):
        files.require_ours(path)
        with closing(sqlite3.connect(path)) as db:
            files.make_durable(db)
            db.execute("PRAGMA user_version")


def _apply(db: sqlite3.Connection, scripts: Sequence[str], version: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    for script in scripts:
        for statement in _statements(script):  # `executescript` would commit first.
            db.execute(statement)
    if db.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError("it would leave rows that refer to nothing")
    db.execute(f"PRAGMA application_id = {files.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {version}")
    db.commit()


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
