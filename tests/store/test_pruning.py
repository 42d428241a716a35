"""Notes about old messages are dropped once they are long past."""

from datetime import UTC, datetime, timedelta

from bot.play import characters, chores
from bot.play.state.subjects import SELECTION, Selection
from bot.play.views import waiting
from bot.store import copies, upkeep
from bot.store.copies import Copy
from tests.direct import ANA

START = datetime(2026, 1, 1, tzinfo=UTC)


async def test_closed_copies_go_when_they_are_far_back_and_have_long_been_left_alone(direct):
    campaign = (await direct.act(ANA, characters.create, "Mira", {})).campaign
    posted = [Copy(n, 5, f"call/{n}/0", 0, is_open=n == 1) for n in range(1, upkeep.COPIES_KEPT + 5)]
    await direct.game.tend(lambda db: [copies.record(db, campaign, copy) for copy in posted])

    async def gone_after(days):
        await chores.prune(direct.game, START + timedelta(days=days))
        kept = {copy for _, copy in await direct.game.database.read(copies.everywhere)}
        return [copy.message_id for copy in posted if copy not in kept]

    assert (await gone_after(0), await gone_after(89)) == ([], [])
    await direct.game.tend(lambda db: copies.caught_up(db, posted[2]))
    assert (await gone_after(90), await gone_after(1000)) == ([2, 4], [2, 3, 4])


async def test_only_the_newest_selections_are_kept(direct):
    campaign = (await direct.act(ANA, characters.create, "Mira", {})).campaign
    made = [Selection((1, n)) for n in range(upkeep.SELECTIONS_KEPT + 3)]
    await direct.game.tend(lambda db: [waiting.keep(db, campaign, each) for each in made])
    await chores.prune(direct.game, START)
    kept = await direct.game.view(direct.caller(ANA), lambda table: set(table.subjects(SELECTION).values()))
    assert (kept, (await direct.character("Mira")).name) == (set(made[3:]), "Mira")
