"""Plays the demo's page in a real Chromium, as a person would. The pictures and the browser test share it."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Locator, Page, async_playwright, expect

PHONE = 390
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium() -> str | None:
    """Find the browser: the one that CHROMIUM names, or one on the PATH."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


@asynccontextmanager
async def phone(url: str, height: int = 900, scale: int = 1) -> AsyncIterator[Page]:
    """Open the demo at a phone's width."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=_OFFLINE)
        try:
            page = await browser.new_page(viewport={"width": PHONE, "height": height}, device_scale_factor=scale)
            await page.goto(url)
            await settled(page)
            yield page
        finally:
            await browser.close()


async def settled(page: Page) -> None:
    """Wait until the page has drawn all that it was sent."""
    for _ in range(600):
        await page.wait_for_timeout(50)
        if await page.evaluate("() => window.simcordPreview?.ready"):
            return
    raise TimeoutError("The demo's page never settled.")


async def view_as(page: Page, name: str) -> None:
    """Become someone else at the table."""
    await page.get_by_label("Viewing as").select_option(label=name)
    await settled(page)


async def type_command(page: Page, command: str, required: dict[str, str], optional: dict[str, str]) -> None:
    """Type a command, pick its required options from their lists, type the others, and send it."""
    await page.locator("#channel-composer-input").press_sequentially(command)
    await _pick(page, command)
    for name, value in required.items():
        await page.get_by_role("combobox", name=name).press_sequentially(value)
        await _pick(page, value)
    for name, value in optional.items():
        await page.locator("#channel-composer").get_by_role("button", name="more").click()
        await _pick(page, name)
        await page.keyboard.type(value)
    await page.get_by_role("button", name="Send").click()
    await settled(page)


async def press(page: Page, label: str) -> None:
    """Press the newest button with this label."""
    await conversation(page).get_by_role("button", name=label).last.click()
    await settled(page)


def conversation(page: Page) -> Locator:
    """Give the channel's messages."""
    return page.locator("#channel-message-list")


async def _pick(page: Page, text: str) -> None:
    option = page.locator("#channel-composer").get_by_role("option", name=text).first
    await expect(option).to_be_visible()
    await option.click()
    await settled(page)
