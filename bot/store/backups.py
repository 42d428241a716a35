"""Making backups, and putting one back."""

import glob
from datetime import date
from pathlib import Path

from bot.store import files, schema
from bot.store.errors import DatabaseFileError

DAILY_KEPT = 7


def make(path: Path, target: Path | None) -> Path:
    """Back a database up, to a new file or into a folder. The bot may be running."""
    with files.explained(path):
        if files.is_blank(path):
            raise DatabaseFileError(f"There is no database at {path} yet, so there is nothing to back up.")
        files.check(path, schema.VERSION, thorough=False)
        usual = files.backup_name(path, "backup")
        target = usual if target is None else target / usual.name if target.is_dir() else target
        if target.exists():
            raise DatabaseFileError(f"{target} already exists. Name a new file.")
    files.copy(path, target)
    return target


def make_daily(path: Path, today: date) -> Path | None:
    """Make today's backup unless it is there, and drop the daily ones before the last seven."""
    folder = files.backup_folder(path)
    target = folder / f"{path.stem}-daily-{today}.db"
    if target.exists():
        return None
    files.copy(path, target)
    with files.explained(folder):
        for old in sorted(folder.glob(f"{glob.escape(path.stem)}-daily-????-??-??.db"))[:-DAILY_KEPT]:
            old.unlink()
    return target


def restore(path: Path, source: Path) -> Path | None:
    """Put a checked backup in the database's place, and say where what it replaced was kept."""
    with files.owned(path), files.explained(path):
        try:
            files.check(source, schema.VERSION, thorough=True)
        except DatabaseFileError as error:
            raise DatabaseFileError(f"Nothing was restored. {error.cause}") from error
        incoming = path.with_name(path.name + ".incoming")
        files.copy(source, incoming)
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
