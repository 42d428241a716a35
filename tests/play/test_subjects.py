from dataclasses import dataclass, replace

import pytest

from bot.engine.errors import NotAllowedError, RuleError
from bot.engine.rules import HouseRules
from bot.engine.terms import Approach, Harm
from bot.play import answers, characters, harm, house_rules, undo
from bot.play.errors import UndoRefusedError
from bot.play.lookup import roster
from bot.play.state import subjects
from bot.play.views import recap
from bot.text.deeds import Deed
from tests.direct import ANA, BEN, GM


@dataclass(frozen=True)
class Candle:
    name: str
    burnt: int = 0


@pytest.fixture
def candle():
    yield subjects.SubjectKind("candle", Candle)
    del subjects.KINDS["candle"]


@pytest.fixture
async def direct(direct):
    await direct.act(ANA, characters.create, "Mira", {})
    return direct


async def headlines(direct):
    page = await direct.game.view(direct.caller(ANA), lambda table: recap.history_page(table, None, 0))
    return [row.headline for row in page.rows]


async def test_a_new_kind_of_subject_is_saved_logged_and_undone(direct, candle):
    def put(table, id_, state):
        table.subjects(candle)[id_] = state
        table.announce(Deed("{about} burns"), state.name)

    def snuff(table, id_):
        del table.subjects(candle)[id_]

    async def candles():
        return await direct.game.view(direct.caller(GM), lambda table: dict(table.subjects(candle)))

    await direct.act(GM, put, 7, Candle("Tallow"))
    await direct.act(GM, put, 7, Candle("Tallow", 1))
    await direct.act(BEN, put, 8, Candle("Wax"))
    await direct.act(GM, snuff, 7)
    assert await candles() == {8: Candle("Wax")}
    assert (await headlines(direct))[1:4] == ["Wax burns", "Tallow burns", "Tallow burns"]
    for expected in ({7: Candle("Tallow", 1)}, {7: Candle("Tallow")}, {}):
        await direct.act(GM, undo.undo, None)
        assert await candles() == {8: Candle("Wax")} | expected

    await direct.act(GM, put, 8, Candle("Wax", 1))
    with pytest.raises(UndoRefusedError, match="what came after it"):
        await direct.act(BEN, undo.undo, None)


async def test_a_character_who_is_changed_but_not_reported_is_saved_and_undone(direct):
    def quietly(table):
        mira = roster.find(table, "Mira")
        table.characters[mira.id] = replace(mira, name="Sable", actions=3)

    before = await direct.look()
    await direct.act(GM, quietly)
    assert (await direct.character("Sable")).actions == 3
    assert [listing.name for listing in (await direct.look()).index.values()] == ["Sable"]
    await direct.act(GM, undo.undo, None)
    after = await direct.look()
    assert (after.characters, after.index) == (before.characters, before.index)


async def test_a_player_cannot_undo_an_action_that_would_take_a_roll_with_it(direct):
    hurt = await direct.act(ANA, harm.take, None, Harm.MENTAL, 5)
    await direct.act(ANA, answers.answer, hurt.prompts[0].question.id, 0, "fight")
    fight = (await direct.character("Mira")).questions[0]
    await direct.act(GM, answers.answer, fight.id, 0, "force")
    before = await direct.character("Mira")
    with pytest.raises(NotAllowedError, match="a roll would go with it"):
        await direct.act(ANA, undo.undo, None)
    assert await direct.character("Mira") == before


async def set_rulings(direct, **rulings):
    proposal = await direct.act(GM, house_rules.propose, HouseRules(rulings))
    await direct.act(GM, house_rules.apply, proposal.action)


async def test_undo_refuses_house_rules_that_a_sheet_has_outgrown(direct):
    await set_rulings(direct, max_rating=8)
    await direct.act(ANA, characters.edit, None, None, {Approach.FORCE: 8})
    with pytest.raises(RuleError, match="Mira would have a rating above"):
        await direct.act(GM, undo.undo, None)
    assert (await direct.look()).rules.number("max_rating") == 8


async def test_undo_refuses_a_sheet_that_the_house_rules_no_longer_allow(direct):
    for force in (5, 1):
        await direct.act(ANA, characters.edit, None, None, {Approach.FORCE: force})
    await set_rulings(direct, max_rating=3)
    with pytest.raises(RuleError, match="Mira would have a rating above"):
        await direct.act(ANA, undo.undo, None)
