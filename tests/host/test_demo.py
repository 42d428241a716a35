import asyncio
import re

from playwright.async_api import expect

from benchmarks import loopback
from scripts import browser
from tests.host.command import start
from tests.host.phone import IN_A_BROWSER, at_the_table
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


async def lines_of_buttons(page, label):
    """Count the lines that the buttons take, from the newest with this label to the end of the channel."""
    buttons = browser.conversation(page).get_by_role("button")
    first = await browser.conversation(page).get_by_role("button", name=label, exact=True).last.bounding_box()
    boxes = [await each.bounding_box() for each in await buttons.all()]
    return len({box["y"] for box in boxes if box and box["y"] >= first["y"]})


async def test_the_demo_plays_in_a_real_browser_as_its_welcome_says(tmp_path):
    async with loopback.serve() as discord:
        demo = await start(discord.port, tmp_path, "demo", "--no-browser", token="")
        try:
            url = re.search(r"http://\S+", (await asyncio.wait_for(demo.stdout.readline(), 60)).decode())[0]
            async with browser.phone(url) as page:
                shown = expect(browser.conversation(page))
                await shown.to_contain_text("Try this first")
                await browser.press(page, "GM screen")
                assert await lines_of_buttons(page, "Harm") == 4
                await browser.press(page, "Harm")
                await browser.submit(page, {"Who": "Mira", "Type": "Mental"})
                await browser.view_as(page, "Ana")
                await shown.to_contain_text("@Ana, Mira is Panicked")
                await browser.press(page, "Flight")
                await browser.view_as(page, "GM")
                await browser.press(page, "Chase")
                await browser.view_as(page, "Ana")
                await browser.press(page, "Roll Finesse")
                await shown.to_contain_text("Mira · Chase with Finesse · 3d3t")
                assert await lines_of_buttons(page, "Roll Force") == 4
                await browser.view_as(page, "Ben")
                await browser.press(page, "Sheet")
                # Until the sheet is drawn, the newest button that starts with Roll is the Chase's.
                await browser.conversation(page).get_by_role("button", name="Roll", exact=True).wait_for()
                await browser.press(page, "Roll")
                await browser.submit(page, {"Approach": "Force", "Target": "Bandit 1"})
                await browser.view_as(page, "GM")
                await browser.press(page, "Apply")
                # The dice are real, and what a Perfect leaves over keeps the offer open.
                await shown.to_contain_text(re.compile(r"(Tobin|Bandit 1) takes \d|No harm is given"))
                await browser.press(page, "GM screen")
                await browser.press(page, "Clock")
                await browser.press(page, "Tick or start")
                await browser.submit(page, {"Tick a clock": "Reinforcements"})
                await shown.to_contain_text("Reinforcements: 4 → 5/6")
                await browser.press(page, "End scene")
                await browser.type_command(page, "/recap")
                await shown.to_contain_text("panicked and fled")
        finally:
            demo.terminate()
            await demo.wait()


async def test_a_table_plays_a_fight_and_downtime_on_a_phone_from_buttons(tmp_path, no_logged_errors):
    dice = LoadedDice()
    async with at_the_table(dice, tmp_path) as (table, phone):
        await table.gm.slash(table.channel, "gm npc", name="Bandit", count=2, force=2)
        await browser.type_command(phone.page, "/gm board")
        await phone.sees("Campaign: Main")
        await an_ambush(phone, dice)
        await a_panic(phone, dice)
        await a_grapple(phone, dice)
        await the_aftermath(phone)


async def an_ambush(phone, dice):
    await phone.press("GM screen")
    volley = {"Who": "The party", "Amount": "6", "Can they resist it": "Resistible, at +1t"}
    await phone.press("Harm", volley, {"What caused it": "crossbows"})
    await phone.sees("@Ana @Ben, you face 6 Physical harm")
    await phone.be("Ana")
    dice.load(5, 2, 1, 3)
    await phone.press("Resist: Finesse")
    await phone.sees("Messy", "Tobin has yet to answer")
    await phone.be("Ben")
    await phone.press("Take it")
    await phone.be("GM")
    await phone.sees("describe Tobin's Wound")
    await phone.press("Describe", {"-1d on": "Discipline"}, {"What is it?": "a bolt in the thigh"})
    await phone.press("Condition", {"Who": ["Mira", "Tobin"], "Condition": "Winded"})
    await phone.sees("a bolt in the thigh", "Winded")


async def a_panic(phone, dice):
    await phone.press("Harm", {"Who": "Mira", "Type": "Mental", "Amount": "4"})
    await phone.be("Ana")
    await phone.sees("@Ana, Mira is Panicked")
    await phone.press("Fight")
    dice.load(5, 1, 2, 3)
    await phone.press("Roll Clash")
    await phone.sees("Mira · Clash with Discipline · 1d3t")
    await phone.be("GM")
    await phone.press("Apply")
    await browser.pick(phone.page, "Pick one", "Bandit 1")
    await phone.sees("Bandit 1 takes")


async def a_grapple(phone, dice):
    await phone.press("Restrain", {"Who": "Tobin", "Level": "Controlled"}, {"What holds them": "a headlock"})
    await phone.press("Condition", {"Who": "Tobin", "Condition": "Bleeding"})
    await phone.press("Turn", {"Whose turn": "Tobin"})
    await phone.be("Ben")
    await phone.sees("@Ben, Tobin's turn.", "Needs attention")
    await phone.press("Sheet")
    await phone.sees("next: Maimed")
    dice.load(6, 2, 1, 1, 2, 3)
    await phone.press("Break free", {"Let the bot roll with": "Force"})
    await phone.sees("breaks free, but is still in any Engagement.")
    await browser.pick(phone.page, "Start the next turn", "Mira")
    await phone.be("GM")
    await phone.press("GM screen")
    await phone.sees("@Ana, Mira's turn.")


async def the_aftermath(phone):
    await phone.more("End scene")
    await phone.sees("Winded clears")
    await phone.more("Downtime")
    await phone.be("Ana")
    await phone.sees("@Ana @Ben, Downtime is open.")
    await phone.press("Recover from Panicked")
    await phone.be("Ben")
    await phone.press("Rest")
    await phone.sees("1 action left")
    await phone.press("Rest")
    await phone.sees("Downtime is over.")
