"""View as player shows a GM the very cards that a player gets."""

import pytest

from tests.evening import on_screen


@pytest.fixture
async def table(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm npc", name="Ogre", force=4, veiled=True)
    await table.gm("gm notes", character="Mira", text="an heir")
    await table.gm("gm condition add", character="Mira", name="Hexed", tier="major", secret="gm")
    await table.gm("gm condition add", character="Mira", name="Marked", tier="major", secret="player")
    await table.gm("gm panic", character="Mira")
    return table


async def view(table, whose):
    return await table.gm.pick(await on_screen(table.gm, "View as player"), whose)


@pytest.mark.parametrize(
    ("whose", "label", "command"),
    [("Tobin", "Party", "party"), ("Mira", "History", "history"), ("Mira", "Waiting", "pending")],
)
async def test_a_view_has_the_words_that_the_player_gets(table, whose, label, command):
    shown = await table.gm.press(await view(table, whose), label)
    own = (await (table.ana if whose == "Mira" else table.ben)(command))[0]
    assert (shown.is_private, own.text in shown) == (True, True)


@pytest.mark.parametrize("whose", ["Mira", "Tobin"])
async def test_no_view_has_a_secret_that_the_player_lacks_or_a_button_that_acts(table, whose):
    shown = await view(table, whose)
    read, labels = shown.text, set(shown.labels)
    for label in ("Party", "History", "Recap", "Waiting"):
        await table.gm.press(shown, label)
        read, labels = read + shown.text, labels | set(shown.labels)
    assert [word for word in ("Shade", "Force 4", "heir", "Hexed", "Marked") if word in read] == ["Marked"] * (
        whose == "Mira"
    )
    assert labels.isdisjoint({"Roll", "Harm", "Fight", "Away", "Notes"})


async def test_looking_does_not_count_as_telling_the_player(table):
    await view(table, "Mira")
    assert "Marked" in await table.ana("dice", pool="1")
