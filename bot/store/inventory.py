"""Lists and checks the backups, and detects a database that has gone missing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from bot.store import files, schema
from bot.store.files import DamagedError, DatabaseFileError

_RESTORABLE = r"daily|backup|before-version-\d+"


class Backup(NamedTuple):
    """A backup file, and the UTC date in its name."""

    file: Path
    day: date


def list_backups(path: Path, reasons: str) -> list[Backup]:
    """List backups, newest first. `reasons` is a regex for the label in the file name, such as "daily"."""
    name = re.compile(rf"{re.escape(path.stem)}-(?:{reasons})-(\d{{4}}-\d\d-\d\d)(?:-\d{{6}}\+*)?\.db")
    folder, found = files.backup_folder(path), []
    with files.translate_errors(folder):
        for file in folder.glob(files.any_backup(path)):
            if match := name.fullmatch(file.name):
                with suppress(ValueError, FileNotFoundError):  # An invalid date, or the file was just deleted.
                    found.append((date.fromisoformat(match[1]), file.stat().st_mtime, file))
    return [Backup(file, day) for day, _, file in sorted(found, reverse=True)]


def is_good(backup: Path) -> bool:
    """Return whether a backup passes the checks that a restore makes."""
    try:
        files.check(backup, schema.VERSION, thorough=True)
    except DatabaseFileError:
        return False
    return True


def newest_good(path: Path, today: date) -> Backup | None:
    """Return the newest restorable backup, or None. Future-dated backups are tried last, as their age is unknown."""
    found = sorted(list_backups(path, _RESTORABLE), key=lambda backup: backup.day > today)
    return next((backup for backup in found if is_good(backup.file)), None)


def require_not_lost(path: Path) -> None:
    """Raise if the database is missing or empty but has backups or a write-ahead log. Call this before opening it."""
    log = Path(f"{path}-wal")
    with files.translate_errors(path):
        if not (files.is_blank(path) or files.has_no_tables(path)):
            return
        traces = [] if files.is_blank(log) else [str(log)]  # SQLite would delete it, with the newest changes.
        traces += (
            [f"the backups in {files.backup_folder(path)}"] if list_backups(path, f"{_RESTORABLE}|replaced") else []
        )
        if not traces:
            return
        cause = f"{path} is {'empty' if path.exists() else 'missing'}, but there was a database here."
        afresh = " and ".join(traces if files.is_blank(path) else [str(path), *traces])
    advice, backup = _way_back(path, datetime.now(UTC).date())
    remedy = f"If you moved it, put it back. {advice} To start afresh instead, move {afresh} to another folder."
    raise DatabaseFileError(cause, remedy, backup)


@contextmanager
def advised(path: Path, today: date | None = None, outcome: str = "The file was left as it was.") -> Iterator[None]:
    """Re-raise a `DamagedError` from the block with advice on which backup to restore."""
    try:
        yield
    except DamagedError as error:
        advice, backup = _way_back(path, today or datetime.now(UTC).date())
        elsewhere = "If it is not Harmtrack's file, set HARMTRACK_DB to another."
        raise DamagedError(f"{error.cause} {outcome}", f"{advice} {elsewhere}", backup) from error


def _way_back(path: Path, today: date) -> tuple[str, Path | None]:
    good = newest_good(path, today)
    if good is None:
        folder = files.backup_folder(path)
        other = " You could also try the database there that a restore replaced." * bool(list_backups(path, "replaced"))
        return f"There is no good backup in {folder}, so restore one from elsewhere, if you have one.{other}", None
    advice = "With the bot stopped, put that in its place with the restore command."
    return f"The newest good backup is {good.file}. {advice}", good.file
