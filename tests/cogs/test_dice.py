"""/dice and /odds, which need no character."""

import pytest


@pytest.mark.parametrize(
    ("pool", "faces", "total"),
    [
        ("d20", [17], 17),
        ("2d8+1", [3, 8], 12),
        ("1D100", [100], 100),
        ("d4 - 2d6  + 1", [1, 6, 6], -10),
        ("30d6", [2] * 30, 60),
        ("100d1000", [1000] * 100, 100_000),
        ("d2" + "+1" * 29, [1], 30),
    ],
)
async def test_plain_dice_give_a_total_and_roll_again(table, pool, faces, total):
    table.simulation.dice.load(*faces, *faces)
    seen = await table.ana("dice", pool=pool)
    again = await table.ben.press(seen, "Roll again")
    assert [each.messages[0].embeds[0].title for each in (seen, again)] == [f"Total {total}"] * 2
    assert table.simulation.dice.thrown == 2 * len(faces)


async def test_3d6_stays_a_pool_and_shows_its_total(table):
    table.simulation.dice.load(6, 2, 1, 6, 2, 1)
    seen = await table.ana("dice", pool="3d6")
    for each in (seen, await table.ana.press(seen, "Roll again")):
        assert ("Good" in each, "Total 9" in each) == (True, True)
    assert "Total" not in await table.ana("dice", pool="3d2t")


@pytest.mark.parametrize(
    ("pool", "words"),
    [
        ("101d6", "1 to 100"),
        ("60d4+41d8", "1 to 100"),
        ("d1001", "2 to 1000"),
        ("0d8+d4", "1 to 100"),
        ("d0", "2 to 1000"),
        ("d4" + "+1" * 30, "60 characters"),
        ("2d8*3", "2d8+1"),
    ],
)
async def test_plain_dice_past_a_limit_are_refused(table, pool, words):
    assert (await table.ana("dice", pool=pool)).refuses(words)


async def test_dice_and_odds(table, simulation):
    simulation.dice.load(6, 4, 1)
    rolled = await table.ben("dice", pool="0D 1T")
    assert "Rolled by Ben\nMessy: success at a price\nRoll of 0d1t\n*Dice 6, 4 (no dice" in rolled
    assert "Roll of 0d1t" in await table.ana.press(rolled, "Roll again")
    assert "Perfect 7.4%\nGood 19.5%\nMessy 38.5%\nBotched 26.2%\nDire 8.3%" in await table.ana("odds", pool="3d2t")
    assert (await table.ana("odds", pool="3d20")).refuses("3d2t")
    assert (await table.ana("dice", pool="99999999d")).refuses("20 dice")
