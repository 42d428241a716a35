"""Eight extras against three players, in a real browser at a phone's width."""

from playwright.async_api import expect

from scripts import browser
from tests.host.phone import IN_A_BROWSER, at_the_table
from tests.laws.true_cards import check_copies
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


async def test_every_card_is_true_as_a_mob_is_fought_and_cleared_away_in_its_turn(tmp_path, no_logged_errors):
    dice = LoadedDice()
    async with at_the_table(dice, tmp_path) as (table, phone):

        async def sees(*phrases, but_not=()):
            await phone.sees(*phrases)
            for words in but_not:
                await expect(browser.conversation(phone.page)).not_to_contain_text(words)
            assert await check_copies(table.env, table.env.bot.game)

        cy = table.channel.guild.add_member(table.env.create_user("Cy"))
        await cy.slash(table.channel, "character create", name="Wren")
        await table.gm.slash(table.channel, "gm scene start", name="The docks")
        await browser.type_command(phone.page, "/gm board")
        await phone.press("GM screen")
        await phone.press("Foes", {"How many": "8", "Boxes each": "1"}, {"Name": "Cultist"})
        await sees("Mira", "Tobin", "Wren", "Cultist")
        await leave_a_point_over(phone, dice, sees)
        await call_the_mob_and_fell_one(phone, dice, sees)
        await clear_away_in_their_turn(phone, sees)


async def leave_a_point_over(phone, dice, sees):
    await phone.press("Turn", {"Whose turn": "Mira"})
    await phone.be("Ana")
    dice.load(6, 1, 1)
    await phone.press("Sheet")
    await phone.press("Roll", {"Approach": "Finesse", "Target": "Cultist 1"})
    await phone.be("GM")
    await sees("For the GM: 2 Physical harm to Cultist 1")
    await phone.press("Apply")
    await sees("1 point left over", "For the GM: 1 Physical harm to Cultist 2")


async def call_the_mob_and_fell_one(phone, dice, sees):
    await phone.press("GM screen")
    await phone.press("Turn", {"Whose turn": "Cultist"})
    await sees("Cultist ×7: their turn")
    await phone.press("GM screen")
    await phone.press("Call", {"Who": "all Cultist", "Approach": "Force", "Action type": "Clash"})
    await sees("Cultist 2 has yet to roll", "Cultist 8 has yet to roll", but_not=["Cultist 1 has yet"])
    await phone.press("GM screen")
    await phone.press("Harm", {"Who": "Cultist 2"})
    await sees("Cultist ×6: their turn", "For the GM: 1 Physical harm to Cultist 3", but_not=["Cultist 2 has yet"])
    dice.load(6, 1, 1, 1, 1, 4)
    await phone.press_on("has yet to roll", "Roll")
    await sees("Cultist 3 · Clash with Force", "Cultist 8 · Clash with Force", but_not=["Cultist 2 · Clash"])


async def clear_away_in_their_turn(phone, sees):
    await phone.more("Clear away", {})
    await sees(
        "8 extras cleared away",
        "Cultist 1 takes 2 Physical harm",
        "The harm left over is dropped",
        "Who goes next?",
        but_not=["For the GM:", "No harm is given", "Cultist ×6: their turn"],
    )
    await phone.press("Apply all")
    await browser.pick(phone.page, "Pick one", "Wren")
    await sees("Wren takes 3 Physical harm", "Cultist 8 · Clash with Force", but_not=["Together they deal"])
    await phone.press("GM screen")
    await phone.press("Waiting")
    await sees("Waiting: 1", "The next turn")
    await phone.press("Pass the turn on")
    await browser.pick(phone.page, "Pick one", "Tobin")
    await sees("Tobin's turn", but_not=["is out of play"])
