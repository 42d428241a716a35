"""Seeded random evenings through the real cogs. A new law is a class with `check(step)`, added to `laws` below.

`--full` is the long run, and `--evenings 7:8` plays one seed again.
"""

import random
from contextlib import contextmanager

from tests.laws.evening import Evening, Typed
from tests.laws.moves import OPENING, Chooser, habits
from tests.laws.no_guess import NoGuess
from tests.laws.no_trace import NoTrace
from tests.laws.nothing_lost import NothingLost
from tests.laws.one_card import OneCard
from tests.laws.one_step import OneStep
from tests.laws.round_trip import RoundTrip
from tests.laws.true_cards import TrueCards

MOVES = 150
LULL = 16 * 60  # Seconds enough for a GM to count as away, and for every reply's token to run out.
QUICK, FULL = range(2), range(130)


def pytest_generate_tests(metafunc):
    seeds = FULL if metafunc.config.getoption("--full") else QUICK
    if chosen := metafunc.config.getoption("--evenings"):
        seeds = range(*map(int, chosen.split(":")))
    metafunc.parametrize("seed", seeds, scope="module")


@contextmanager
def judged(law, evening):
    try:
        yield
    except AssertionError as error:
        error.add_note(f"{type(law).__name__} was broken. The last steps:\n{evening.transcript()}")
        raise


async def test_every_step_of_an_evening_keeps_the_laws(seed, simulation):
    rng, evening = random.Random(seed), await Evening.start(simulation)
    weights = habits(rng)
    laws = [NothingLost(evening), NoGuess(), OneStep(), RoundTrip(await simulation.add_server("Elsewhere"))]
    laws += [OneCard(evening), TrueCards(evening)]

    async def play(move):
        step = await evening.play(move, rng.random())
        for law in laws:
            with judged(law, evening):
                await law.check(step)

    for move in OPENING:
        await play(move)
    for _ in range(MOVES):
        if rng.random() < 0.02:
            await simulation.env.advance_time(LULL)
            for _ in range(6):
                await play(Chooser(rng, evening).without_a_gm())
        await play(Chooser(rng, evening).choose(weights))
    await play(Typed("gm", "campaign export"))
    assert sum(bool(step.changed) for step in evening.steps) > MOVES / 10, "too little happened to prove anything"


async def test_players_cannot_tell_an_evening_from_the_same_one_without_its_secrets(seed, simulation):
    rng, full, bare = random.Random(seed), await Evening.start(simulation), await Evening.start(simulation)
    law, weights = NoTrace(full, bare), habits(rng)
    with judged(law, full):
        for move in OPENING:
            await law.play_shared(move, 0)
        for _ in range(MOVES):
            if rng.random() < 0.25:
                await law.play_secret(rng)
                await law.check_suggestions(rng)
            else:
                await law.play_shared(Chooser(rng, bare).choose(weights), rng.random())
        for who in ("ana", "ben"):
            await law.play_shared(Typed(who, "history"), 0)
    assert law.secrets
