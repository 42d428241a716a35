"""Runs a use case as one transaction."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import msgspec

from bot.engine.dice import Die
from bot.engine.rules import HouseRules, Rules
from bot.play import house_rules, recap
from bot.play.caller import Caller
from bot.play.errors import AlreadyAppliedError, StaleError
from bot.play.finish import attendance, cards, remarks, saving
from bot.play.lookup import reach
from bot.play.state.report import Report
from bot.play.state.table import Table
from bot.store import campaigns
from bot.store.database import Connection, Database

T = TypeVar("T")
UseCase = Callable[[Table], None]


def system_die(sides: int) -> int:
    return secrets.randbelow(sides) + 1


class Game:
    """The entry point for reading and changing any campaign in one database."""

    def __init__(self, database: Database, standard: Rules, die: Die = system_die) -> None:
        self.database = database
        self._standard = standard
        self._die = die
        self._rules = lru_cache(maxsize=256)(self._rules_under)

    async def view(self, caller: Caller, view: Callable[[Table], T]) -> T:
        """Run a view on the reader's thread. Subjects are loaded on demand, and no change is saved."""
        return await self.database.read(lambda db: view(self._open(db, caller)), caller.server)

    async def act(self, caller: Caller, use_case: UseCase) -> Report:
        """Run a use case, and return its report once the changes and their history are on disk."""

        def run(db: Connection) -> Report:
            table = self._open(db, caller)
            if table.snapshot.already_applied:
                raise AlreadyAppliedError
            index = dict(table.index)
            use_case(table)
            house_rules.close_what_needs_the_track(
                table
            )  # First, as it closes things, which every later step must see.
            reach.check(table)  # Judges what the caller did, before the steps below change more on their behalf.
            attendance.welcome_back(table)  # May add characters to the scene, so it comes before the next step.
            attendance.record_witnesses(table)
            recap.note_changes(table)  # The last step that changes a sheet.
            recap.record_moments(table)
            remarks.add(table, index)  # Compares the final sheets, and reports what no event has.
            cards.write_lines(table)  # Copies the report's text, so that must be complete.
            remarks.repair_campaigns(table)
            saving.save(table)
            return table.report

        return await self.database.write(run, caller.server)

    async def tend(self, chore: Callable[[Connection], T]) -> T:
        """Run a maintenance write, which has no caller, in one transaction."""
        return await self.database.write(chore)

    def _open(self, db: Connection, caller: Caller) -> Table:
        found = campaigns.load(db, caller.server, channel=caller.parent, campaign=caller.campaign, action=caller.action)
        if caller.campaign is not None and found.here is None:
            raise StaleError
        return Table(db, caller, found, self._standard, *self._rules(found.house_rules), self._die)

    def _rules_under(self, stored: str | None) -> tuple[HouseRules | None, Rules]:
        if stored is None:
            return None, self._standard
        house = msgspec.json.decode(stored, type=HouseRules)
        return house, self._standard.under(house)
