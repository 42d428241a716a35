"""What a GM does from buttons alone, in a real browser at a phone's width."""

import simcord

from scripts import browser
from tests.host.phone import NEEDS_CHROMIUM, at_the_table
from tests.laws.true_cards import check_copies
from tests.sheets import LoadedDice

pytestmark = NEEDS_CHROMIUM


async def test_a_mob_clashes_and_is_cleared_away_while_another_scene_runs_in_a_thread(tmp_path, no_logged_errors):
    dice = LoadedDice()
    async with at_the_table(dice, tmp_path) as (table, phone):
        env, gm, docks = table.env, table.gm, table.channel

        async def sees(*phrases):
            await phone.sees(*phrases)
            assert await check_copies(env, env.bot.game) > 3

        crypt = simcord.ChannelHandle(env, docks.guild, env.backend.create_thread(docks.id, "crypt", gm.id))
        await gm.slash(crypt, "gm scene start", name="The crypt", character="Tobin")
        await gm.slash(crypt, "gm panic", character="Tobin")
        await gm.slash(docks, "gm scene start", name="The docks")
        await gm.slash(docks, "gm npc", name="Cultist", count=3, boxes=2)
        await browser.type_command(phone.page, "/gm board")
        await phone.press("GM screen")
        await sees("1 waiting in The crypt")
        call = {"Who": "all Cultist", "Approach": "Force", "Action type": "Clash"}
        await phone.press("Call", call, {"What it is for": "they rush the pier"})
        await sees("Cultist 3 has yet to roll")
        dice.load(4, 4, 4)
        await phone.press("Roll")
        await sees("Cultist 1 · Clash with Force", "Cultist 3 · Clash with Force")
        await phone.press("GM screen")
        await phone.press("Waiting")
        for left, target in ((3, "Mira"), (2, "No one"), (1, "Mira")):  # The page ignores the same pick twice running.
            await sees(f"Waiting: {left}", "1 waiting in The crypt")
            await phone.press_on("Waiting:", "Apply")
            await browser.pick(phone.page, "Pick one", target)
        await sees("Nothing is waiting for you here.", "Fatigue 2")
        await phone.more("Clear away", {})
        await sees("3 extras cleared away", "Cultist 3 · Clash with Force", "they rush the pier")
