"""Seeded random evenings through the real cogs. A new law is a class with `check(step)`, added to `laws` below.

`--full` is the long run, and `--evenings 7:8` plays one seed again.
"""

import random
from contextlib import contextmanager

from tests.laws import controls, moves, secret_moves
from tests.laws.evening import Evening, Press, Typed
from tests.laws.moves import OPENING, Chooser, habits, keep_secrets, prepare
from tests.laws.no_guess import NoGuess
from tests.laws.no_trace import NoTrace
from tests.laws.no_track import NoTrack
from tests.laws.nothing_lost import NothingLost
from tests.laws.one_card import OneCard
from tests.laws.one_list import OneList
from tests.laws.one_press import NotStale, OnePress
from tests.laws.one_step import OneStep
from tests.laws.own_scene import OwnScene
from tests.laws.round_trip import RoundTrip
from tests.laws.stays_here import StaysHere
from tests.laws.true_cards import TrueCards

MOVES, TWIN_MOVES, TRACKLESS_MOVES = 150, 90, 70
LULL = 16 * 60  # Seconds enough for a GM to count as away, and for every reply's token to run out.
QUICK, FULL = range(2), range(130)


def pytest_generate_tests(metafunc):
    seeds = FULL if metafunc.config.getoption("--full") else QUICK
    if chosen := metafunc.config.getoption("--evenings"):
        seeds = range(*map(int, chosen.split(":")))
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", seeds, scope="module")
    if "rarer_seed" in metafunc.fixturenames:
        metafunc.parametrize("rarer_seed", seeds[:1] if seeds is QUICK else seeds, scope="module")


@contextmanager
def judged(law, evening):
    try:
        yield
    except AssertionError as error:
        error.add_note(f"{type(law).__name__} was broken. The last steps:\n{evening.transcript(8)}")
        raise


async def under_the_laws(evening, rng, opening=OPENING, *more_laws):
    """Open an evening, and give the function that plays and judges each further move."""
    elsewhere = await evening.server.simulation.add_server("Elsewhere")
    laws = [NothingLost(evening), NoGuess(evening), OneStep(), RoundTrip(evening, elsewhere)]
    laws += [
        OneCard(evening),
        TrueCards(evening),
        OnePress(evening),
        NotStale(evening),
        OneList(evening),
        OwnScene(),
        stays_here := StaysHere(evening),
        *more_laws,
    ]

    async def judge(move):
        step = await evening.play(move, rng.random())
        for law in laws:
            with judged(law, evening):
                await law.check(step)
        return step

    async def play(move):
        step = await judge(stays_here.marked(move))
        if isinstance(move, Press) and step.logged and not step.forms and move.copy.message.id in evening.messages:
            await judge(move)
        return step

    for move in opening:
        await play(move)
    return play


async def test_every_step_of_an_evening_keeps_the_laws(seed, simulation):
    rng, evening = random.Random(seed), await Evening.start(simulation, locked=bool(seed % 2))
    weights = habits(rng)
    play = await under_the_laws(evening, rng)
    for _ in range(MOVES):
        if rng.random() < 0.02:
            await simulation.env.advance_time(LULL)
            for _ in range(6):
                await play(Chooser(rng, evening).without_a_gm())
        await play(Chooser(rng, evening).choose(weights))
    await play(Typed("gm", "campaign export"))
    assert sum(bool(step.changed) for step in evening.steps) > MOVES / 10, "too little happened to prove anything"


async def test_an_evening_without_the_track_keeps_the_laws_and_never_speaks_of_it(rarer_seed, simulation):
    rng, evening = random.Random(rarer_seed), await Evening.start(simulation)
    weights, law = moves.habits_without_track(rng), NoTrack(evening)
    play = await under_the_laws(evening, rng, moves.OPENING_WITHOUT_TRACK, law)
    for _ in range(TRACKLESS_MOVES):
        await play(Chooser(rng, evening).choose(weights))
    await play(Typed("gm", "campaign export"))
    await law.check_suggestions()
    assert sum(bool(step.changed) for step in evening.steps) > TRACKLESS_MOVES / 10, "too little happened"


async def test_an_evening_keeps_the_laws_while_the_track_is_switched_off_and_on(rarer_seed, simulation):
    rng, evening = random.Random(rarer_seed), await Evening.start(simulation)
    weights = habits(rng)
    play = await under_the_laws(evening, rng)
    for number in range(1, TRACKLESS_MOVES):
        chooser = Chooser(rng, evening)
        await play(chooser.choose(weights) if number % 20 else moves.switch_the_track(chooser))
    await play(Typed("gm", "campaign export"))
    assert not all(step.after.rules.has_track for step in evening.steps)


async def test_undoing_every_action_gives_the_start_and_no_button_that_they_posted_changes_it(seed, simulation):
    rng, evening = random.Random(seed), await Evening.start(simulation)
    play = await under_the_laws(evening, rng)
    start, opened = evening.state, len(evening.steps)
    weights = dict.fromkeys([moves.give_harm, moves.give_condition, moves.ask, moves.act, moves.answer], 1)
    for _ in range(45):
        await play(Chooser(rng, evening).draw(weights))
    assert evening.state.characters != start.characters
    posted = [each for each in evening.copies if each.step >= opened and each.owner is None]

    while rows := [row for row in evening.state.history if row.action in evening.state.standing - start.standing]:
        who = evening.state.characters.get(rows[0].subject_id)
        actor = next(name for name, person in evening.people.items() if person.id == rows[0].user_id)
        undo = Typed("gm", "undo", {"character": who.name}) if who else Typed(actor, "undo")
        assert "Undone: " in (await play(undo)).text
    assert evening.state.characters == start.characters

    offered = [(each, *control) for each in posted for control in controls.labels(each.components).items()]
    pressed = [Press("gm", each, label) for each, label, (control, _) in offered if controls.asking([control])]
    assert len(pressed) > 2
    for press in pressed:
        if press.copy.message.id in evening.messages:
            assert not (await play(press)).changed


async def test_so_do_the_turns_of_a_scene_that_chance_seldom_reaches(simulation):
    play = await under_the_laws(await Evening.start(simulation), random.Random(0))

    async def gm(command, **options):
        return await play(Typed("gm", command, options))

    async def press(step, label):
        return await play(Press("gm", step.posted[-1], label))

    end = await gm("gm scene end")
    await gm("gm npc", name="Cultist", count=2, boxes=1)
    assert (await press(end, "Clear away 2 extras (GM)")).changed
    await gm("gm scene start", name="Docks")
    chase = await gm("gm chase", character="party")
    await press(chase, "-1 runners (GM)")  # Its track is empty.
    await gm("character retire", character="Tobin")
    await press(chase, "End it (GM)")
    await gm("gm scene end", character="Mira")
    assert (await gm("gm scene end")).after.recaps
    for _ in range(4):
        assert (await gm("undo")).changed


async def test_so_does_a_players_undo_from_under_a_gms_secrets(simulation):
    play = await under_the_laws(await Evening.start(simulation), random.Random(0))
    start = (await play(Typed("ana", "condition", {"name": "Shaken"}))).before.characters
    await play(Typed("gm", "gm condition add", {"character": "Mira", "name": "Cursed", "secret": "gm"}))
    assert (await play(Typed("ana", "undo"))).changed
    assert (await play(Typed("gm", "undo"))).after.characters == start


async def test_an_old_apply_is_judged_by_the_laws(simulation):
    play = await under_the_laws(await Evening.start(simulation), random.Random(0))
    await play(Typed("gm", "gm npc", {"name": "Bat", "count": 2, "boxes": 1}))
    for _ in range(30):
        roll = await play(Typed("ana", "roll", {"approach": "finesse", "target": "Bat 1", "bonus": 3}))
        if "Good: " in (offer := roll.posted[-1]).text:
            break
        await play(Typed("gm", "undo", {"character": "Mira"}))
    listed = (await play(Typed("gm", "pending"))).posted[-1]
    assert (await play(Press("gm", listed, "Apply"))).changed  # A point is left over, for Bat 2.
    await play(Press("gm", offer, "Apply (GM)"))


async def twin_evenings(simulation, rng):
    law = NoTrace(await Evening.start(simulation), await Evening.start(simulation))
    for move in (*OPENING, *secret_moves.OPENING):
        await law.play_shared(move, 0)
    return law, secret_moves.Keeper(law, rng)


async def test_no_reader_can_tell_an_evening_from_the_same_one_without_its_secrets(seed, simulation):
    rng = random.Random(seed)
    law, keeper = await twin_evenings(simulation, rng)
    weights = habits(
        rng, without=[keep_secrets, prepare, moves.leave_a_form_open, moves.delete_late]
    )  # They would give away what only one evening has.
    unplayed = rng.sample(keeper.kinds, len(keeper.kinds))
    with judged(law, law.full):
        for _ in range(TWIN_MOVES):
            if rng.random() < 0.3:
                await (unplayed.pop() if unplayed else keeper.play_one)()
            else:
                await law.play_shared(Chooser(rng, law.bare).choose(weights), rng.random())
        assert not unplayed, "the evening was too short for every kind of secret"
        await keeper.look_around()
        await keeper.campaign_file()
        await keeper.look_around()
