"""Whether a backup is overdue. Days on which the bot was off do not count against it."""

from datetime import UTC, date, datetime, timedelta

from bot.store import upkeep
from bot.store.database import Connection, first_value

SLACK = timedelta(days=1)
"""Play may run past midnight before the next day's backup is made."""

_FAILED_ON = "backup failed on"


def note_failure(db: Connection, today: date) -> None:
    """Record that the bot ran today and could not back up."""
    upkeep.save_fact(db, _FAILED_ON, today.isoformat())


def is_overdue(db: Connection, backed_up: date | None, today: date) -> bool:
    """Tell whether the database was in use well past the day of its newest good backup, or past its chance of one."""
    played = [min(found, today) for end in ("min", "max") if (found := _played_on(db, end))]
    noted = upkeep.fact(db, _FAILED_ON)
    failed = [date.fromisoformat(noted)] if noted and noted <= today.isoformat() else []
    if backed_up is None or backed_up > today:
        return bool(failed) or any(day - played[0] > SLACK for day in played)
    return any(day - backed_up > SLACK for day in (*played, *failed))


def _played_on(db: Connection, end: str) -> date | None:
    at = first_value(db.execute(f"SELECT {end}(at) FROM history"), int)  # noqa: S608
    return None if at is None else datetime.fromtimestamp(at, UTC).date()
