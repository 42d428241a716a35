"""A simulated table in Chromium, at a phone's width."""

import os
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from bot.host import demo
from scripts import browser
from tests.simulated import group_of

IN_A_BROWSER = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not browser.chromium() and not os.environ.get("CI"),
        reason="the browser tests need Chromium, on the PATH or in CHROMIUM",
    ),
]


class Phone:
    """One page that the table passes round. It leaves a picture of each step in `folder`."""

    def __init__(self, page, env, folder):
        self.page, self.env, self.folder = page, env, folder
        self.steps = 0

    async def be(self, name):
        await browser.view_as(self.page, name)

    async def press(self, label, picked=None, typed=None):
        self.env.backend.advance_clock(2)
        await browser.press(self.page, label)
        if picked is not None:
            await browser.submit(self.page, picked, typed)

    async def more(self, label, picked=None, typed=None):
        """Open a new screen, and pick from its More menu."""
        await self.press("GM screen")
        await browser.pick(self.page, "More", group_of(label) or label)
        if group_of(label):
            await self.press(label)
        if picked is not None:
            await browser.submit(self.page, picked, typed)

    async def press_on(self, words, label):
        """Press a button of the newest message that has some words."""
        self.env.backend.advance_clock(2)
        message = browser.conversation(self.page).locator("> *").filter(has_text=words).last
        await browser.tap(message.get_by_role("button", name=label, exact=True))
        await browser.settled(self.page)

    async def sees(self, *phrases):
        for words in phrases:
            await expect(browser.conversation(self.page)).to_contain_text(words)
        assert await browser.conversation(self.page).evaluate("list => list.scrollWidth <= list.clientWidth")
        self.steps += 1
        await browser.conversation(self.page).locator("> *").last.scroll_into_view_if_needed()
        await self.page.screenshot(path=self.folder / f"{self.steps:02}.png")


@asynccontextmanager
async def phone_on(table, channel, viewers, folder):
    async with (
        table.env.preview(channel, viewers=viewers, layout="channel") as preview,
        browser.phone(preview.url) as page,
    ):
        yield Phone(page, table.env, folder)


@asynccontextmanager
async def at_the_table(dice, folder):
    """Give the demo's table, with its two characters, and a phone on its channel."""
    async with (
        demo.table(dice) as table,
        phone_on(table, table.channel, [table.gm, table.ana, table.ben], folder) as phone,
    ):
        yield table, phone
