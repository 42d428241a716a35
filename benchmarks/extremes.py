"""Seeds a campaign at the limits. It is played through the real use cases, and then its last rows are repeated."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.payloads import GM, Json, Server, snowflake
from benchmarks.seed import caller
from bot.engine import limits
from bot.engine.sheet import Blow
from bot.engine.terms import Harm
from bot.play import harm, transfer
from bot.play.game import Game, UseCase
from bot.store.database import open_database
from bot.store.formats import campaign_file
from bot.store.history import Row
from bot.store.rulebook import standard_rules

_HISTORY_ROWS = 100_000
_NOTE = ("The wound aches in the cold, and will not close. " * 7)[: limits.NOTE - 1] + "."
_COPIED = ", ".join(column for column in Row._fields if column not in ("id", "action"))
_REPEAT = f"""
INSERT INTO history (action, {_COPIED})
WITH RECURSIVE
    numbers(n) AS (SELECT 0 WHERE :rows > 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :rows),
    newest(id) AS (SELECT max(id) FROM history)
SELECT (newest.id << 22) + n, {_COPIED} FROM newest CROSS JOIN numbers CROSS JOIN history
WHERE history.id = newest.id - :period + 1 + n % :period
"""  # noqa: S608


def heavy_file(server: Server) -> bytes:
    """Return a campaign with the most characters that the limits allow. All but Mira have the most conditions."""
    held = [{"name": f"Affliction {number}", "note": _NOTE} for number in range(limits.CONDITIONS)]
    others = ({"name": f"Veteran {seat}", "conditions": held} for seat in range(2, limits.CHARACTERS + 1))
    members: list[Json] = [{"name": "Mira"}, *others]
    return msgspec.json.encode(
        {
            "characters": [
                each | {"player": str(server.user(seat)), "active": True} for seat, each in enumerate(members, 1)
            ]
        }
    )


async def add_heavy(path: Path, server: Server) -> None:
    """Put that campaign, with a long history, in a server that has none."""
    rules = standard_rules()
    arrival: UseCase = partial(transfer.import_campaign, imported=campaign_file.read(heavy_file(server), rules))
    filler: list[UseCase] = [
        partial(harm.give, named="Veteran 2", blow=Blow(Harm.PHYSICAL, 1, "a bandit's cudgel")),
        partial(harm.heal, named="Veteran 2", box=None, marks=None),
    ]
    async with open_database(path) as database:
        game = Game(database, rules)
        for use_case in (arrival, *filler):
            report = await game.act(caller(server, GM, snowflake()), use_case)
    with closing(sqlite3.connect(path)) as db, db:
        [(played,)] = db.execute("SELECT count(*) FROM history WHERE campaign_id = ?", (report.campaign,))
        db.execute(_REPEAT, {"rows": _HISTORY_ROWS - played, "period": len(filler)})
