"""Runs a use case as one transaction."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import msgspec

from bot.engine.dice import Die
from bot.engine.rules import HouseRules, Rules
from bot.play import house_rules, leaving, recap
from bot.play.caller import Caller
from bot.play.errors import AlreadyAppliedError, StaleError
from bot.play.finish import attendance, cards, privacy, remarks, saving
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
        return await self.database.read(lambda db: view(self._open(db, caller, is_view=True)), caller.server)

    async def act(self, caller: Caller, use_case: UseCase) -> Report:
        """Run a use case, and return its report once the changes and their history are on disk."""

        def run(db: Connection) -> Report:
            table = self._open(db, caller)
            if table.snapshot.already_applied:
                raise AlreadyAppliedError
            index = dict(table.index)
            use_case(table)
            # These steps change the game, so they run before the steps that report on it. `reach.check` must run
            # before the automatic changes below it, so that those are not held against the caller.
            house_rules.close_what_needs_the_track(table)
            reach.check(table)
            leaving.close_for_those_who_left(table)
            attendance.welcome_back(table)
            # These record the outcome: who is in the scene by now, and what the recap will need.
            privacy.record(table)
            recap.note_changes(table)
            recap.record_moments(table)
            # Losses are found by comparing the final sheets, and card lines copy the finished report.
            remarks.add(table, index)
            cards.write_lines(table)
            remarks.repair_campaigns(table)  # This can run at any point before the save.
            saving.save(table)
            return table.report

        return await self.database.write(run, caller.server)

    async def tend(self, chore: Callable[[Connection], T]) -> T:
        """Run a maintenance write, which has no caller, in one transaction."""
        return await self.database.write(chore)

    def _open(self, db: Connection, caller: Caller, *, is_view: bool = False) -> Table:
        found = campaigns.load(db, caller.server, channel=caller.parent, campaign=caller.campaign, action=caller.action)
        if caller.campaign is not None and found.here is None:
            raise StaleError
        return Table(db, caller, found, self._standard, *self._rules(found.house_rules), self._die, is_view=is_view)

    def _rules_under(self, stored: str | None) -> tuple[HouseRules | None, Rules]:
        if stored is None:
            return None, self._standard
        house = msgspec.json.decode(stored, type=HouseRules)
        return house, self._standard.under(house)
