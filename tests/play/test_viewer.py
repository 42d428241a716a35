from dataclasses import replace

import pytest

from bot.engine import secrecy
from bot.engine.audience import GMS, PUBLIC, Audience
from bot.engine.events import Event
from bot.engine.sheet import Clock, Condition
from bot.engine.terms import Secret, Tier
from bot.play import characters
from bot.play.views import recap
from tests.direct import ANA, BEN, GM


@pytest.fixture
async def viewers(direct):
    """The readers of a campaign with Ana's Mira and a hidden Spy."""
    await direct.act(ANA, characters.create, "Mira", {})
    await direct.act(GM, characters.create_npcs, "Spy", 1, {}, hidden=True)
    found = {name: (await direct.look(user)).viewer for name, user in {"gm": GM, "ana": ANA, "ben": BEN}.items()}
    return found | {"channel": found["gm"].public}


def who(viewers, can):
    return {name for name, viewer in viewers.items() if can(viewer)}


@pytest.mark.parametrize(
    ("audience", "readers"),
    [(PUBLIC, {"gm", "ana", "ben", "channel"}), (Audience.of(ANA), {"gm", "ana"}), (GMS, {"gm"})],
)
async def test_an_audience_is_the_gms_and_whom_it_names(viewers, audience, readers):
    assert who(viewers, lambda viewer: viewer.knows(audience)) == readers


async def test_a_hidden_npc_exists_only_for_a_gm(viewers, direct):
    spy, everyone = await direct.character("Spy"), viewers["gm"].listings()
    assert who(viewers, lambda viewer: viewer.sees(spy)) == {"gm"}
    assert who(viewers, lambda viewer: viewer.listing(spy.id)) == {"gm"}
    assert who(viewers, lambda viewer: viewer.hears_of(spy.id)) == {"gm"}
    for name, viewer in viewers.items():
        for found in (viewer.listings(), viewer.in_play(), viewer.only(everyone), viewer.sheets(everyone)):
            assert [each.name for each in found] == (["Mira", "Spy"] if name == "gm" else ["Mira"])


async def test_everyone_may_hear_of_a_character_who_has_gone(viewers, direct):
    gone = 1 + max((await direct.look()).index)
    assert who(viewers, lambda viewer: viewer.listing(gone)) == set()
    assert who(viewers, lambda viewer: viewer.hears_of(gone)) == set(viewers)


async def test_a_sheet_loses_only_what_its_reader_may_not_know(viewers, direct):
    debt, curse = Clock(1, "Debt", 4), Clock(2, "Curse", 4, hidden=True)
    mira = replace(await direct.character("Mira"), clocks=(debt, curse))
    for name, viewer in viewers.items():
        assert viewer.sheet(mira) == (mira if name == "gm" else replace(mira, clocks=(debt,)))


async def test_a_row_of_history_about_a_hidden_npc_is_read_only_by_a_gm(viewers, direct):
    page = await direct.game.view(direct.caller(GM), lambda table: recap.history_page(table, None, 0))
    rows = {row.subject_id: row for row in page.rows}
    mira, spy = (rows[each.id] for each in viewers["gm"].listings())
    assert who(viewers, lambda viewer: viewer.reads(mira)) == set(viewers)
    assert who(viewers, lambda viewer: viewer.reads(spy)) == {"gm"}
    assert who(viewers, lambda viewer: viewer.reads(mira._replace(subject_id=spy.subject_id))) == {"gm"}
    assert who(viewers, lambda viewer: viewer.reads(spy._replace(subject_id=mira.subject_id))) == {"gm"}


async def test_a_secret_minor_that_a_scene_cleared_is_known_only_to_a_gm(viewers, direct):
    secret = Condition(1, "Shaken", Tier.MINOR, secret=Secret.GM)
    mira = replace(await direct.character("Mira"), ignored=(secret,))
    assert who(viewers, lambda viewer: viewer.known_of(mira).ignored) == {"gm"}


async def test_an_event_that_nobody_has_thought_about_is_kept_under_a_veil(viewers, direct):
    class Forgotten(Event):
        pass

    mira = await direct.character("Mira")
    assert secrecy.of_event(mira, Forgotten()) == PUBLIC
    assert secrecy.of_event(replace(mira, veiled=True), Forgotten()) == GMS
