"""Runs a use case as one transaction."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import msgspec

from bot.engine.dice import Die
from bot.engine.rules import HouseRules, Rules
from bot.play import mending, saving
from bot.play.caller import Caller
from bot.play.errors import AlreadyAppliedError, StaleError
from bot.play.recent import Recent
from bot.play.report import Report
from bot.play.table import Table
from bot.store import campaigns
from bot.store.campaigns import Snapshot
from bot.store.database import Connection, Database

T = TypeVar("T")
UseCase = Callable[[Table], None]


def system_die(sides: int) -> int:
    """Throw a die with the operating system's randomness."""
    return secrets.randbelow(sides) + 1


class Game:
    """Every campaign in one database."""

    def __init__(self, database: Database, standard: Rules, die: Die = system_die) -> None:
        self.database = database
        self._standard = standard
        self._die = die
        self._recent = Recent()
        self._rules = lru_cache(maxsize=256)(self._rules_under)

    async def look(self, caller: Caller) -> Table:
        """Load the caller's campaign to read from. Nothing that is done to it is saved."""
        known = self._recent.find(caller.server, caller.parent, caller.campaign)
        return self._table(None, caller, known or await self.database.read(lambda db: _load(db, caller)))

    async def read(self, caller: Caller, view: Callable[[Table], T]) -> T:
        """Run a view on the reader's thread, where it can make queries of its own."""
        return await self.database.read(lambda db: view(self._table(db, caller, _load(db, caller))))

    async def act(self, caller: Caller, use_case: UseCase) -> Report:
        """Run a use case, and report once its changes and their history are on disk."""

        def run(db: Connection) -> tuple[Report, Snapshot]:
            table = self._table(db, caller, _load(db, caller))
            if table.snapshot.already_applied:
                raise AlreadyAppliedError
            use_case(table)
            table.report.notices += mending.mend(table)
            saving.save(table)
            return table.report, table.as_saved()

        remember = self._recent.begin_write(caller.server)
        report, saved = await self.database.write(run)
        remember(saved)
        return report

    async def tend(self, chore: Callable[[Connection], T]) -> T:
        """Change or erase campaigns on nobody's behalf, in one transaction."""
        try:
            return await self.database.write(chore)
        finally:
            self._recent.clear()

    def _table(self, db: Connection | None, caller: Caller, snapshot: Snapshot) -> Table:
        return Table(db, caller, snapshot, self._standard, *self._rules(snapshot.house_rules), self._die)

    def _rules_under(self, stored: str) -> tuple[HouseRules, Rules]:
        house = msgspec.json.decode(stored, type=HouseRules)
        return house, self._standard.under(house)


def _load(db: Connection, caller: Caller) -> Snapshot:
    snapshot = campaigns.load(db, caller.server, channel=caller.parent, campaign=caller.campaign, action=caller.action)
    if caller.campaign is not None and snapshot.here is None:
        raise StaleError
    return snapshot
