"""Refused and stale forms, in Chromium at a phone's width."""

from playwright.async_api import expect

from scripts import browser
from tests.host.phone import IN_A_BROWSER, at_the_table
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


async def test_a_refused_join_is_mended_and_two_gms_lose_no_notes(tmp_path, no_logged_errors):
    async with at_the_table(LoadedDice(), tmp_path) as (table, phone):
        await table.gm.slash(table.channel, "gm board")
        await phone.be("GM")
        await phone.press("Join", {}, {"Name": "Wren", "Physical": "7 1 1", "A link": "https://example.com/w.png"})
        await phone.sees("must be from 0 to 5")
        await phone.press("Try again", {}, {"Physical": "3 1 1"})
        await phone.sees("Wren joins the party", "Force 3")

        mine, theirs = "My plot.\n" * 300, "Their plot. " * 200
        await phone.press("GM screen")
        await phone.press("Notes")
        await table.gm.slash(table.channel, "gm notes", text=theirs)
        await browser.submit(phone.page, {}, {"Only GMs": mine})
        await phone.sees("changed while the form was open", "what-you-wrote.txt")
        [file] = table.channel.history(viewer=table.gm)[-1].attachments
        assert file.size == len(mine)
        await phone.press("Try again")
        await expect(phone.page.get_by_role("dialog").get_by_role("textbox")).to_have_value(theirs.strip())
