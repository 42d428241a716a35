"""Takes the README's pictures from the running demo, at a phone's width. It needs Chromium.

python -m scripts.pictures
"""

import asyncio
import itertools
from pathlib import Path

from playwright.async_api import Page

from bot.host import demo
from scripts import browser

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


async def take_pictures() -> None:
    """Play the demo's first steps, with dice that always fall the same way."""
    faces = itertools.cycle([6, 2, 3, 4, 1])
    async with demo.table(lambda _sides: next(faces)) as table:
        await demo.open_the_fight(table)
        await _play(table)


async def _play(table: demo.DemoTable) -> None:
    async with (
        table.env.preview(table.channel, viewers=[table.gm, table.ana], layout="channel") as preview,
        browser.phone(preview.url, height=1400, scale=2) as page,
    ):
        await browser.press(page, "GM screen")
        await _picture(page, "screen.png", messages=1)
        await browser.press(page, "Harm")
        picked = {"Who": "Mira", "Type": "Mental"}
        await browser.submit(page, picked, {"What caused it": "the thing in the well speaks"})
        await browser.view_as(page, "Ana")
        await _picture(page, "panic.png", messages=2)
        await browser.press(page, "Flight")
        await browser.view_as(page, "GM")
        await browser.press(page, "Chase")
        await browser.view_as(page, "Ana")
        await browser.press(page, "Roll Finesse")
        await _picture(page, "chase.png", messages=1)


async def _picture(page: Page, name: str, messages: int) -> None:
    """Save the last few messages of the channel."""
    await page.mouse.move(0, 0)
    await page.evaluate("document.activeElement?.blur()")  # A message that has the focus shows its Reply button.
    shown = browser.conversation(page).locator("> *")
    first, last = await shown.nth(await shown.count() - messages).bounding_box(), await shown.last.bounding_box()
    if first is None or last is None:
        raise RuntimeError("The messages are not on the page.")
    height = last["y"] + last["height"] - first["y"]
    await page.screenshot(
        path=PICTURES / name, clip={"x": 0, "y": first["y"], "width": browser.PHONE, "height": height}
    )


if __name__ == "__main__":
    asyncio.run(take_pictures())
