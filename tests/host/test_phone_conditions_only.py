"""A table that plays only the conditions, in a real browser at a phone's width."""

from bot.host import demo
from scripts import browser
from tests.host.phone import IN_A_BROWSER, phone_on
from tests.laws.no_track import check_silent
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


async def test_a_grapple_is_played_from_the_welcome_to_the_recap(tmp_path, no_logged_errors):
    async with (
        demo.table(LoadedDice(5, 4, 4, 1), empty=True) as table,
        phone_on(table, table.channel, [table.gm, table.ana], tmp_path) as phone,
    ):
        await phone.press("Start here", {"Which game": "Conditions alone"})
        await phone.be("Ana")
        await phone.press("Join", {}, {"Name": "Mira"})
        await phone.sees("Mira")
        await phone.be("GM")
        await phone.press("GM screen")
        for name in ("Injured", "Winded"):
            await phone.press("Condition", {"Who": "Mira", "Condition": name})
        await phone.more("Restrain", {"Who": "Mira"})
        await phone.press("Turn", {"Whose turn": "Mira"})
        await phone.sees("Mira's turn")
        await phone.be("Ana")
        await phone.press("Roll", {"Conditions": "Physical"}, {"Dice": "4d6kh3", "What it is for": "twist loose"})
        await phone.sees("Total 13", "dropped 1", "Injured · Winded", "+1 Effort, -1 Impact")
        await phone.press("Break free", {}, {"The Impact": "6"})
        await phone.sees("breaks free", "1 Injured")
        await phone.be("GM")
        await phone.more("End with a note", {}, {"line": "Out of the ogre's grip"})
        await browser.type_command(phone.page, "/recap")
        await phone.sees("twist loose: 13 for Mira", "gained Injured")
        check_silent(await browser.conversation(phone.page).inner_text())
