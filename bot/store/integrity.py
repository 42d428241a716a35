"""Finding damage in an open database."""

import sqlite3

_TEXT_COLUMNS = """SELECT tables.name, columns.name
    FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.type = 'TEXT'"""
_ZEROS = bytes(128)


def damage(db: sqlite3.Connection, *, thorough: bool) -> str | None:
    """Describe the first damage found, if there is any."""
    verdict: str = db.execute("PRAGMA integrity_check(1)" if thorough else "PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        return verdict.splitlines()[-1]
    return _zeroed_text(db) if thorough else None


def _zeroed_text(db: sqlite3.Connection) -> str | None:
    """Find a long value whose last page was zeroed. That page has no structure, so SQLite's own check passes it."""
    for table, column in db.execute(_TEXT_COLUMNS).fetchall():
        query = f"SELECT 1 FROM {_quoted(table)} WHERE substr(CAST({_quoted(column)} AS BLOB), ?) = ?"  # noqa: S608
        if db.execute(query, (-len(_ZEROS), _ZEROS)).fetchone():
            return f"part of a value in {table}.{column} is zeroed"
    return None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
