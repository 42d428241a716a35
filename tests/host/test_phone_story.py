"""A GM rewrites the story and moves it, in a real browser at a phone's width."""

from playwright.async_api import expect

from bot.host import demo
from scripts import browser
from tests.host.phone import IN_A_BROWSER, phone_on
from tests.sheets import LoadedDice

pytestmark = IN_A_BROWSER


async def test_a_rewritten_scene_reads_the_same_in_another_server(tmp_path, no_logged_errors):
    async with demo.table(LoadedDice()) as table:
        await table.gm.slash(table.channel, "gm scene start", name="Docks")
        for note in ("the watch", "a bad idea"):
            await table.ana.slash(table.channel, "roll", approach="finesse", note=note)
        await table.gm.slash(table.channel, "gm scene start", name="Tower")
        async with phone_on(table, table.channel, [table.gm], tmp_path) as phone:
            await browser.type_command(phone.page, "/recap")
            await phone.press("Edit (GM)")
            await browser.pick(phone.page, "Pick one", "Docks")
            await browser.submit(phone.page, {"Lines to leave out": "a bad idea"}, {"Your text": "Fog hides the quay."})
            await phone.sees("The story of Docks is edited")
        exported = await table.gm.slash(table.channel, "campaign export")
        data = await exported.response.attachments[0].read()
        guild = table.env.create_guild("Another")
        channel, gm = (
            guild.create_text_channel("table"),
            guild.add_member(table.gm.user, roles=[guild.create_role("GM")]),
        )
        await table.env.settle()
        await gm.slash(channel, "campaign import", file=("moved.json", data))
        await gm.slash(channel, "recap")
        async with phone_on(table, channel, [gm], tmp_path / "moved") as phone:
            await phone.sees("Docks", "Fog hides the quay.", "the watch")
            await expect(browser.conversation(phone.page)).not_to_contain_text("a bad idea")
