"""Plays the demo's page in a real Chromium, as a person would. The pictures and the browser test share it."""

import os
import re
import shutil
from collections.abc import AsyncIterator, Iterable, Mapping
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
        browser = await playwright.chromium.launch(executable_path=chromium(), args=["--disable-gpu", *_OFFLINE])
        try:
            page = await browser.new_page(viewport={"width": PHONE, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(15_000)
            await page.goto(url)
            await settled(page)
            yield page
        finally:
            await browser.close()


async def settled(page: Page) -> None:
    """Wait until the page has drawn the last action's result. Before that, it ignores clicks."""
    for _ in range(600):
        await page.wait_for_timeout(50)
        if await page.evaluate("() => window.simcordPreview?.ready && window.simcordPreview.awaitingRevision === null"):
            return
    raise TimeoutError("The demo's page never settled.")


async def tap(control: Locator) -> None:
    """Check that a pointer can reach a control, and then click it with one event.

    A mouse click is two events. The page sometimes scrolls between them, and then the click misses.
    """
    await control.click(trial=True)
    await control.dispatch_event("click")


async def view_as(page: Page, name: str) -> None:
    """Become someone else at the table."""
    await page.get_by_label("Viewing as").select_option(label=name)
    await settled(page)


async def type_command(page: Page, command: str) -> None:
    """Type a command that needs no options, and send it."""
    await page.locator("#channel-composer-input").press_sequentially(command)
    await tap(page.locator("#channel-composer").get_by_role("option", name=command).first)
    await settled(page)
    await tap(page.get_by_role("button", name="Send"))
    await settled(page)


async def press(page: Page, label: str) -> None:
    """Press the newest button whose label starts with these words, or else pick it from the newest More menu."""
    buttons = conversation(page).get_by_role("button", name=_starting(label))
    if not await buttons.count():
        await pick(page, "More", label)
        return
    await tap(buttons.last)
    await settled(page)


async def pick(page: Page, menu: str, option: str) -> None:
    """Pick from the newest menu with this placeholder."""
    await _choose(page, conversation(page).get_by_role("combobox", name=menu).last, [option])


async def submit(page: Page, picked: Mapping[str, str | list[str]], typed: Mapping[str, str] | None = None) -> None:
    """Fill in the open form by its fields' labels, and submit it."""
    form = page.get_by_role("dialog")
    for label, options in picked.items():
        menu = form.get_by_role("combobox", name=_starting(label))
        group = form.get_by_role("radiogroup", name=_starting(label))
        await menu.or_(group).first.wait_for()  # Counting does not wait for the form to be drawn.
        if isinstance(options, str) and not await menu.count():
            await tap(group.get_by_role("radio", name=_starting(options)))
            continue
        await _choose(page, menu, [options] if isinstance(options, str) else options)
        if await menu.get_attribute("aria-expanded") == "true":  # A menu that takes several stays open.
            await menu.dispatch_event("click")
    for label, text in (typed or {}).items():
        await form.get_by_role("textbox", name=label).fill(text)
    await tap(form.get_by_role("button", name="Submit"))
    await expect(form).to_be_hidden()
    await settled(page)


def conversation(page: Page) -> Locator:
    """Give the channel's messages."""
    return page.locator("#channel-message-list")


async def _choose(page: Page, menu: Locator, options: Iterable[str]) -> None:
    await tap(menu)
    for option in options:
        await tap(page.get_by_role("listbox").get_by_role("option", name=_starting(option)).first)
    await settled(page)


def _starting(words: str) -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(words)}(?!\w)")
