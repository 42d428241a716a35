import asyncio
import os
import re

import pytest
from playwright.async_api import expect

from benchmarks import loopback
from scripts import browser
from tests.host.test_command import start

pytestmark = pytest.mark.skipif(
    not browser.chromium() and not os.environ.get("CI"),
    reason="the demo's browser test needs Chromium, on the PATH or in CHROMIUM",
)


async def test_the_demo_plays_in_a_real_browser_from_gm_harm_to_the_clash(tmp_path):
    async with loopback.serve() as discord:
        demo = await start(discord.port, tmp_path, "demo", "--no-browser", token="")
        try:
            url = re.search(r"http://\S+", (await asyncio.wait_for(demo.stdout.readline(), 60)).decode())[0]
            async with browser.phone(url) as page:
                shown = expect(browser.conversation(page))
                await shown.to_contain_text("Try this first")
                await browser.type_command(page, "/gm harm", {"character": "Mira", "type": "Mental"}, {"amount": "4"})
                await browser.view_as(page, "Ana")
                await shown.to_contain_text("@Ana, Mira is Panicked")
                await browser.press(page, "Fight")
                await browser.press(page, "Roll Clash")
                await shown.to_contain_text("Mira · Clash with Discipline · 1d3t")
        finally:
            demo.terminate()
            await demo.wait()
