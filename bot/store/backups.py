"""Makes, prunes and restores backups, and detects when one is overdue."""

import glob
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from bot.store import copies, files, inventory, schema, upkeep
from bot.store.database import Connection, first_value
from bot.store.files import DamagedError, DatabaseFileError

DAILY_KEPT = 7
_SLACK = timedelta(days=1)  # Play may run past midnight before the next day's backup is made.
_FAILED_ON = "backup failed on"
_NOT_COPIED = "Any copy of it is damaged too, so none was kept."


def make(path: Path, target: Path | None) -> Path:
    """Back up a database to a new file or into a folder, and return the backup's path. Safe while the bot runs."""
    inventory.require_not_lost(path)
    with inventory.advised(path, outcome=_NOT_COPIED), files.translate_errors(path):
        if files.is_blank(path):
            raise DatabaseFileError(f"There is no database at {path} yet, so there is nothing to back up.")
        files.check(path, schema.VERSION, thorough=False)
        usual = files.backup_name(path, "backup")
        target = usual if target is None else target / usual.name if target.is_dir() else target
        if target.exists():
            raise DatabaseFileError(f"{target} already exists. Name a new file.")
        files.clear_partials(target.parent, files.any_backup(path))
        files.copy(path, target)
    return target


def make_daily(path: Path, today: date) -> Path | None:
    """Make today's backup and return its path, or None if today has a valid one. Keep seven valid daily backups."""
    target = files.backup_folder(path) / f"{path.stem}-daily-{today}.db"
    with inventory.advised(path, today, _NOT_COPIED), files.translate_errors(target.parent):
        if files.is_blank(path):
            raise DamagedError(f"{path} was deleted or emptied while the bot ran.")
        if needed := not inventory.is_good(target):
            files.copy(path, target)
        _prune([file for file, day in inventory.list_backups(path, "daily") if day <= today])
    return target if needed else None


def tidy(path: Path) -> None:
    """Delete temporary files left by a killed backup or restore. Call this only while holding the database's lock."""
    with files.translate_errors(path):
        files.clear_partials(files.backup_folder(path), files.any_backup(path))
        files.clear_partials(path.parent, glob.escape(_incoming(path).name))
        _incoming(path).unlink(missing_ok=True)


def restore(path: Path, source: Path) -> Path | None:
    """Check the backup `source` and replace the database with it. Return the old database's new path, if it existed."""
    with files.owned(path), files.translate_errors(path):
        try:
            files.check(source, schema.VERSION, thorough=True)
        except DatabaseFileError as error:
            raise DatabaseFileError(f"Nothing was restored. {error.cause}") from error
        incoming = _incoming(path)
        files.copy(source, incoming)
        with closing(sqlite3.connect(incoming)) as db, db:
            copies.after_restore(db, _copies_in(path))
        parts = {suffix: part for suffix in files.SUFFIXES if (part := Path(f"{path}{suffix}")).exists()}
        kept = files.backup_name(path, "replaced")
        files.backup_folder(path).mkdir(mode=0o700, exist_ok=True)
        # Moved, not copied, so that a damaged database is kept too, with any log that a crash left.
        moved = [part.replace(f"{kept}{suffix}") for suffix, part in parts.items()]
        incoming.replace(path)
        files.make_private(path)
    return moved[0] if moved else None


def note_failure(db: Connection, today: date) -> None:
    upkeep.save_fact(db, _FAILED_ON, today.isoformat())


def is_overdue(db: Connection, backed_up: date | None, today: date) -> bool:
    """Return True if the game was played, or a backup failed, over a day after `backed_up` (the last good backup)."""
    played = [min(found, today) for end in ("min", "max") if (found := _played_on(db, end))]
    noted = upkeep.fact(db, _FAILED_ON)
    failed = [date.fromisoformat(noted)] if noted and noted <= today.isoformat() else []
    if backed_up is None or backed_up > today:
        return bool(failed) or any(day - played[0] > _SLACK for day in played)
    return any(day - backed_up > _SLACK for day in (*played, *failed))


def _played_on(db: Connection, end: str) -> date | None:
    at = first_value(db.execute(f"SELECT {end}(at) FROM history"), int)  # noqa: S608
    return None if at is None else datetime.fromtimestamp(at, UTC).date()


def _copies_in(path: Path) -> list[tuple[int, copies.Copy]]:
    if files.is_blank(path):  # Opening it would delete its write-ahead log.
        return []
    with suppress(sqlite3.Error), closing(sqlite3.connect(files.address(path, read_only=True), uri=True)) as db:
        return copies.everywhere(db)
    return []


def _incoming(path: Path) -> Path:
    return path.with_name(path.name + ".incoming")


def _prune(newest_first: list[Path]) -> None:
    if len(newest_first) <= DAILY_KEPT:
        return
    good = 0
    for daily in newest_first:
        if good == DAILY_KEPT:
            daily.unlink()
        elif inventory.is_good(daily):
            good += 1
