"""Damages a database file."""

import subprocess
import sys

PAGE = 4096

_ZERO = f"""import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
[page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'subjects'").fetchone()
db.close()
with open(sys.argv[1], "r+b") as file:
    file.seek((page - 1) * {PAGE})
    file.write(bytes({PAGE}))"""


def zero_a_page(path):
    """From another process, since closing the file in this one would drop a running bot's locks."""
    subprocess.run([sys.executable, "-c", _ZERO, path], check=True)
