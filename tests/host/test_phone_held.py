"""A strong hold, an ally's Help and a Rest, at each kind of table, in a real browser at a phone's width."""

import pytest

from scripts import browser
from tests.host.phone import IN_A_BROWSER, at_the_table
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


@pytest.mark.parametrize("track", [1, 0])
async def test_someone_pinned_is_helped_free_and_treated(track, tmp_path, no_logged_errors):
    async with at_the_table(LoadedDice(*[1] * 9), tmp_path) as (table, phone):
        if not track:
            await table.gm.slash(table.channel, "campaign rules", ruling="harm_track", value=0)
        await table.gm.slash(table.channel, "gm condition add", character="Mira", name="Injured")
        await browser.type_command(phone.page, "/gm board")
        await phone.more("Restrain", {"Who": "Mira", "Level": "Pinned", "How strong": "2"})
        await phone.sees("Mira is Pinned", "strength 2")
        await phone.be("Ana")
        await phone.press("Break free", *([{"Let the bot": "Force"}] if track else [{}, {"The Impact": "4"}]))
        await phone.sees("Mira is still held")
        await phone.be("Ben")
        for _ in range(3):
            await phone.press("Help", {}, {"Impact that you rolled": "3"})
        await phone.sees("Tobin helps Mira", "Mira breaks free")
        await table.gm.slash(table.channel, "gm downtime")
        await phone.be("Ana")
        await phone.press("Rest")
        await phone.sees("Injured lasts until healed")
        await phone.be("GM")
        await phone.press("Treated: Injured · Mira (GM)")
        await phone.sees("Mira's Injured is cleared")
