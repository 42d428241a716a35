"""What a GM does from buttons alone, in a real browser at a phone's width."""

import simcord

from scripts import browser
from tests.host.phone import IN_A_BROWSER, at_the_table
from tests.laws.true_cards import check_copies
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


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


async def test_a_gm_prepares_keeps_and_reveals_secrets_and_brings_a_kind_back(tmp_path, no_logged_errors):
    dice = LoadedDice()
    async with at_the_table(dice, tmp_path) as (table, phone):
        await browser.type_command(phone.page, "/gm board")
        await prepare_a_ghoul(phone)
        await poison_mira(phone)
        await fight_the_ghoul(phone, dice)
        await reveal_both(phone)
        await bring_ghouls_back(phone)
        assert await check_copies(table.env, table.env.bot.game) > 3


async def players_see(phone, *phrases, but_not):
    for player in ("Ben", "Ana"):
        await phone.be(player)
        shown = await browser.conversation(phone.page).inner_text()
        assert [words for words in but_not if words in shown] == []
    await phone.sees(*phrases)
    await phone.be("GM")


async def prepare_a_ghoul(phone):
    await phone.press("GM screen")
    await phone.press("Start scene", {}, {"Name": "The crypt"})
    await phone.press("Foes", {"Boxes each": "5", "Hidden": "Hidden, and"}, {"Name": "Ghoul", "Ratings": "3 1 2 0 1 0"})
    await phone.more("Secret condition", {"Who": "Ghoul"}, {"Condition": "Fears fire"})
    await phone.sees("Fears fire")
    await phone.more("Sheet")
    await browser.pick(phone.page, "Pick one", "Ghoul")
    await phone.press("Save")
    await phone.sees("bestiary")


async def poison_mira(phone):
    await phone.more("Secret condition", {"Who": "Mira", "Who knows": "GM only"}, {"Condition": "Poisoned"})
    await phone.more("View as player")
    await browser.pick(phone.page, "Pick one", "Mira")
    await phone.sees("player gets")
    await players_see(phone, "The crypt", but_not=("Ghoul", "Fears fire", "Poisoned"))


async def fight_the_ghoul(phone, dice):
    await phone.more("Reveal", {"What": "Ghoul ·"})
    await phone.press("Turn", {"Whose turn": "Mira"})
    await phone.sees("Poisoned")
    await phone.be("Ana")
    await phone.press("Sheet")
    dice.load(6, 1, 1)
    await phone.press("Roll", {"Approach": "Finesse", "Target": "Ghoul"})
    await phone.be("GM")
    await phone.press("Apply")
    await phone.sees("of 5")
    await players_see(phone, "hurt", but_not=("of 5", "Fears fire", "Poisoned"))


async def reveal_both(phone):
    await phone.more("Reveal", {"What": ["Ghoul: Fears fire", "Mira: Poisoned"]})
    await players_see(phone, "Fears fire", "Poisoned", but_not=("of 5",))


async def bring_ghouls_back(phone):
    await phone.press("End scene")
    await phone.press("Clear away")
    await phone.press("GM screen")
    await phone.press("Start scene", {}, {"Name": "The road"})
    await phone.press("Foes")
    await browser.pick(phone.page, "Pick one", "Ghoul")
    await browser.submit(phone.page, {"How many": "2"})
    await phone.press("GM screen")
    await phone.sees("Ghoul 2", "Fears fire")
    await players_see(phone, but_not=("Ghoul 2",))
    await phone.more("Reveal", {"What": ["Ghoul 1 ·", "Ghoul 2 ·"]})
    await players_see(phone, "Ghoul 2", but_not=("of 5",))


async def test_a_press_lands_though_the_page_moves_under_the_pointer(tmp_path):
    async with at_the_table(LoadedDice(), tmp_path) as (_, phone):
        await browser.type_command(phone.page, "/gm board")
        await browser.conversation(phone.page).evaluate(
            "list => list.addEventListener('mousedown', () => list.style.translate = '0 -60px')"
        )
        await phone.press("GM screen")
        await phone.sees("GM screen: Main")
