"""Making backups, finding the good ones, telling when one is overdue, and putting one back."""

import glob
import re
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from bot.store import copies, files, schema, upkeep
from bot.store.database import Connection, first_value
from bot.store.errors import DamagedError, DatabaseFileError

DAILY_KEPT = 7
_SLACK = timedelta(days=1)  # Play may run past midnight before the next day's backup is made.
_FAILED_ON = "backup failed on"


class Backup(NamedTuple):
    """A file in the backups folder, and the day in UTC that its name gives."""

    file: Path
    day: date


def make(path: Path, target: Path | None) -> Path:
    """Back a database up, to a new file or into a folder. The bot may be running, in another process."""
    try:
        with files.explained(path):
            if files.is_blank(path):
                raise DatabaseFileError(f"There is no database at {path} yet, so there is nothing to back up.")
            files.check(path, schema.VERSION, thorough=False)
            usual = files.backup_name(path, "backup")
            target = usual if target is None else target / usual.name if target.is_dir() else target
            if target.exists():
                raise DatabaseFileError(f"{target} already exists. Name a new file.")
            files.clear_partials(target.parent, _any_backup(path))
        files.copy(path, target)
    except DamagedError as error:
        raise _refusal(error, path, datetime.now(UTC).date()) from error
    return target


def make_daily(path: Path, today: date) -> Path | None:
    """Make today's backup unless a good one is there. Then delete those older than the last seven good ones."""
    target = files.backup_folder(path) / f"{path.stem}-daily-{today}.db"
    if needed := not _is_good(target):
        try:
            files.copy(path, target)
        except DamagedError as error:
            raise _refusal(error, path, today) from error
    with files.explained(target.parent):
        _prune([backup.file for backup in _listed(path, "daily") if backup.day <= today])
    return target if needed else None


def tidy(path: Path) -> None:
    """Clear away what a killed backup or restore left. Call it only while owning the database."""
    with files.explained(path):
        files.clear_partials(files.backup_folder(path), _any_backup(path))
        files.clear_partials(path.parent, glob.escape(_incoming(path).name))
        _incoming(path).unlink(missing_ok=True)


def newest_good(path: Path, today: date) -> Backup | None:
    """Find the newest backup that would restore. One dated in the future is of unknown age, and is the last resort."""
    with files.explained(files.backup_folder(path)):
        found = _listed(path, r"daily|backup|before-version-\d+")
    found.sort(key=lambda backup: backup.day > today)
    return next((backup for backup in found if _is_good(backup.file)), None)


def restore(path: Path, source: Path) -> Path | None:
    """Put a checked backup in the database's place, and say where what it replaced was kept."""
    with files.owned(path), files.explained(path):
        try:
            files.check(source, schema.VERSION, thorough=True)
        except DatabaseFileError as error:
            raise DatabaseFileError(f"Nothing was restored. {error.cause}") from error
        incoming = _incoming(path)
        files.copy(source, incoming)
        with closing(sqlite3.connect(incoming)) as db, db:
            copies.after_restore(db, _copies_in(path))
        kept = files.backup_name(path, "replaced") if path.exists() else None
        files.backup_folder(path).mkdir(mode=0o700, exist_ok=True)
        # Moved, not copied, so that a damaged database is kept too, with any log that a crash left.
        for suffix in ("", "-wal", "-shm", "-journal"):
            part = Path(f"{path}{suffix}")
            if kept and part.exists():
                part.replace(f"{kept}{suffix}")
            part.unlink(missing_ok=True)
        incoming.replace(path)
    return kept


def note_failure(db: Connection, today: date) -> None:
    """Record that the bot ran today and could not back up."""
    upkeep.save_fact(db, _FAILED_ON, today.isoformat())


def is_overdue(db: Connection, backed_up: date | None, today: date) -> bool:
    """Tell whether the bot has been in use for over a day with no new backup. Days when it was off do not count."""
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
    """List the live cards that a database follows, unless it is missing or too damaged to say."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(files.address(path, read_only=True), uri=True)) as db:
        return copies.everywhere(db)
    return []


def _incoming(path: Path) -> Path:
    return path.with_name(path.name + ".incoming")


def _any_backup(path: Path) -> str:
    return f"{glob.escape(path.stem)}-*.db"


def _listed(path: Path, reasons: str) -> list[Backup]:
    """List the backups whose reason matches a regular expression, newest first."""
    name = re.compile(rf"{re.escape(path.stem)}-(?:{reasons})-(\d{{4}}-\d\d-\d\d)(?:-\d{{6}}\+*)?\.db")
    found = []
    for file in files.backup_folder(path).glob(_any_backup(path)):
        if match := name.fullmatch(file.name):
            with suppress(ValueError, FileNotFoundError):  # No such date, or the bot has just dropped it.
                found.append((date.fromisoformat(match[1]), file.stat().st_mtime, file))
    return [Backup(file, day) for day, _, file in sorted(found, reverse=True)]


def _is_good(backup: Path) -> bool:
    try:
        files.check(backup, schema.VERSION, thorough=True)
    except DatabaseFileError:
        return False
    return True


def _prune(newest_first: list[Path]) -> None:
    if len(newest_first) <= DAILY_KEPT:
        return
    good = 0
    for daily in newest_first:
        if good == DAILY_KEPT:
            daily.unlink()
        elif _is_good(daily):
            good += 1


def _refusal(error: DamagedError, path: Path, today: date) -> DamagedError:
    good = newest_good(path, today)
    return DamagedError(
        f"{error.cause} Any copy of it is damaged too, so none was kept.",
        f"The newest good backup is {good.file}. Stop the bot, and put that in its place with the restore command."
        if good
        else f"There is no good backup in {files.backup_folder(path)}. Restore one from elsewhere, if you have one.",
    )
