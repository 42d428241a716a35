"""Fills a database with campaigns: one is played through the real use cases, and then copied to every server."""

import itertools
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.payloads import GM, Server
from bot.engine.conditions import Terms
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Approach, Harm
from bot.play import characters, conditions, harm, rolling
from bot.play.caller import Caller
from bot.play.game import Game, UseCase
from bot.store.database import open_database
from bot.store.rulebook import standard_rules

PLAYERS = ("Mira", "Tobin", "Sable", "Ferro", "Wren")
NPCS = 5
HISTORY_ROWS = 100

_COPY = """
PRAGMA cache_size = -600000;  -- In KiB. The rows land all over each index.
CREATE TEMP TABLE copies AS
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {copies})
    SELECT n, n << 22 AS shift, abs(random()) >> 11 AS campaign FROM numbers;
CREATE TEMP TABLE played AS SELECT * FROM history;
INSERT INTO subjects
    SELECT campaign, kind, id, json_set(body, '$.player', json_extract(body, '$.player') + shift), tag, owner
    FROM subjects, copies;
INSERT INTO listings
    SELECT campaign, kind, id, json_set(listing, '$[2]', json_extract(listing, '$[2]') + shift) FROM listings, copies;
INSERT INTO campaigns (id, server_id, is_default, settings)
    SELECT campaign, server_id + shift, 1, json_set(settings, '$.id', campaign, '$.server', server_id + shift,
        '$.last_gm', json_extract(settings, '$.last_gm') + shift)
    FROM campaigns, copies;
-- Interleaved, as it is when many tables play at once.
INSERT INTO history (campaign_id, action, user_id, at, kind, by_gm, subject_id, summary, audience, before)
    SELECT campaign, (action << 22) + n, user_id + shift, at, kind, by_gm, subject_id, summary, audience, before
    FROM played, copies ORDER BY played.id, n;
"""


def caller(server: Server, seat: int, action: int) -> Caller:
    """Give whoever sits in a seat, as a use case sees them."""
    return Caller(
        action=action, at=0, server=server.id, channel=1, parent=1, user=server.user(seat), has_gm_role=seat <= GM
    )


async def seed(path: Path, servers: int) -> None:
    """Give each server ten characters, some with conditions, and a hundred rows of history."""
    async with open_database(path) as database:
        game, first, actions = Game(database, standard_rules()), Server(0), itertools.count(1)

        async def act(seat: int, use_case: UseCase) -> int:
            return len((await game.act(caller(first, seat, next(actions)), use_case)).parts)

        rows = await act(GM, partial(characters.create_npcs, name="Bandit", number=NPCS, ratings={}, hidden=False))
        for seat, name in enumerate(PLAYERS, 1):
            rows += await act(seat, partial(characters.create, name=name, ratings={Approach.FORCE: 3}))
        for name in ("Winded", "Injured"):
            rows += await act(
                GM, partial(conditions.add, named="party", name=name, terms=Terms(note="from the last fight"))
            )
        round_: list[UseCase] = [
            partial(harm.give, named="party", blow=Blow(Harm.PHYSICAL, 2, "a bandit's cudgel")),
            partial(rolling.roll, named="party", approach=Approach.FORCE, attempt=Attempt()),
            partial(harm.heal, named="party", box=None, marks=None),
            partial(rolling.roll, named="party", approach=Approach.GUILE, attempt=Attempt()),
        ]
        for use_case in itertools.islice(itertools.cycle(round_), (HISTORY_ROWS - rows) // len(PLAYERS)):
            await act(GM, use_case)
    if servers > 1:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_COPY.format(copies=servers - 1))
