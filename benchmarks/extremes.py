"""Seeds campaigns at the limits. Each is played through the real use cases, and then its last rows are repeated."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.payloads import GM, Json, Server, snowflake
from benchmarks.seed import PLAYERS, caller
from bot.engine import limits
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Approach, Harm
from bot.play import characters, harm, rolling, transfer
from bot.play.game import Game, UseCase
from bot.store.database import open_database
from bot.store.formats import campaign_file
from bot.store.history import Row
from bot.store.rulebook import standard_rules

LONG = 100_000
"""Rows in a long history."""
OLD_ACTIONS = 15
"""How many actions of Wren's own, and of the GM's on Sable, lie under all the rest of a party's history."""
HIDDEN = "Shade"
SEATS = {name: seat for seat, name in enumerate(PLAYERS, 1)}

Move = tuple[int, UseCase]
"""A seat, and what is done from it."""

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


@dataclass(frozen=True)
class Plan:
    """A campaign's file, the moves that are made once, and those that fill its history, a row each."""

    server: Server
    file: bytes
    opening: Sequence[Move]
    filler: Sequence[Move]
    rows: int


def laden(number: int) -> str:
    """Name one of a heavy campaign's characters who have every condition that they can."""
    return f"Veteran {number}"


def heavy_file(server: Server) -> bytes:
    """Give the most that the limits allow. All are in the party, and only Mira is an ordinary character."""
    held = [{"name": f"Affliction {number}", "note": _NOTE} for number in range(limits.CONDITIONS)]
    seats = range(2, limits.CHARACTERS + 1)
    return _file(
        _member(server, "Mira", SEATS["Mira"]),
        *(_member(server, laden(seat), seat) | {"conditions": held} for seat in seats),
    )


def heavy(server: Server) -> Plan:
    """Plan a heavy campaign, with a long history."""
    return Plan(server, heavy_file(server), (), harm_and_heal(laden(2)), LONG)


def party(server: Server, filler: Sequence[Move], rows: int) -> Plan:
    """Plan a party of five and a hidden NPC."""
    file = _file(*(_member(server, *each) for each in SEATS.items()), {"name": HIDDEN, "hidden": True})
    opening: list[Move] = [
        (seat, partial(characters.edit, named=name, name=None, ratings={Approach.FORCE: 3 + turn % 2}))
        for turn in range(OLD_ACTIONS)
        for seat, name in ((SEATS["Wren"], "Wren"), (GM, "Sable"))
    ]
    return Plan(server, file, opening, filler, rows)


def harm_and_heal(name: str) -> list[Move]:
    """Give the GM's harm to a character, and its healing."""
    return [
        (GM, partial(harm.give, named=name, blow=Blow(Harm.PHYSICAL, 1, "a bandit's cudgel"))),
        (GM, partial(harm.heal, named=name, box=None, marks=None)),
    ]


def private_roll(name: str) -> list[Move]:
    """Give a roll that only its player and the GM may read."""
    return [(SEATS[name], partial(rolling.roll, named=name, approach=Approach.FORCE, attempt=Attempt(), private=True))]


async def add(path: Path, plan: Plan) -> None:
    """Put a campaign in a server that has none."""
    rules = standard_rules()
    arrival: Move = (GM, partial(transfer.import_campaign, imported=campaign_file.read(plan.file, rules)))
    async with open_database(path) as database:
        game = Game(database, rules)
        for seat, use_case in (arrival, *plan.opening, *plan.filler):
            report = await game.act(caller(plan.server, seat, snowflake()), use_case)
    with closing(sqlite3.connect(path)) as db, db:
        [(played,)] = db.execute("SELECT count(*) FROM history WHERE campaign_id = ?", (report.campaign,))
        db.execute(_REPEAT, {"rows": plan.rows - played, "period": len(plan.filler)})


def _member(server: Server, name: str, seat: int) -> Json:
    return {"name": name, "player": str(server.user(seat)), "active": True}


def _file(*members: Json) -> bytes:
    return msgspec.json.encode({"characters": members})
