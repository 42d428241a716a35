"""Keeps what this version stores and posts as a folder of fixtures, which every later version must still open.

python -m scripts.freeze_release tests/fixtures/release-4
"""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import cast

import discord
import simcord

from bot.client import Harmtrack
from bot.host import demo
from bot.store import files

HOUSE_RULE = b'\n[[conditions]]\nname = "Soaked"\ntier = "minor"\nmeaning = "cold and heavy"\npenalty = ["finesse"]\n'


async def freeze(folder: Path) -> None:
    """Play a table that has one of everything, and save what it made."""
    folder.mkdir(parents=True)
    async with demo.table(lambda _sides: 4) as table:
        bot = cast(Harmtrack, table.env.bot)

        async def gm(command: str, /, **options: object) -> simcord.ResponseMessage:
            table.env.backend.advance_clock(1)
            result = await table.gm.slash(table.channel, command, **options)
            return [message for message in (result.response, *result.followups) if message][-1]

        async def download(command: str, /, **options: object) -> bytes:
            return await (await gm(command, **options)).attachments[0].read()

        await gm("gm npc", name="Bandit", count=2, force=2)
        await gm("gm harm", character="Mira", type="physical", amount=5, note="a bandit's cudgel")
        await gm("gm board")
        rules = (await download("campaign rules")).replace(b"rest_clears = 3", b"rest_clears = 4") + HOUSE_RULE
        await table.gm.click(await gm("campaign rules", file=("rules.toml", rules)), label="Apply")
        await gm("campaign gm add", who=table.gm)
        await gm("campaign create", name="The North")
        await gm("gm npc", name="Shade", hidden=True)
        await gm("character retire", character="Bandit 2")
        await gm("gm downtime")
        await gm("gm harm", character="Mira", type="physical", amount=2, wound="torn shoulder", approach="force")
        await gm("gm restrain", character="Mira", level=2, note="a net", threat=2)
        await gm("gm condition add", character="Mira", name="Soaked", turns=3, remind_after=1)
        await gm("gm condition add", character="Mira", name="Cursed", penalty="mental", track=5, lasts="cleared")
        await gm("gm condition tick", character="Mira", name="Wound")
        await table.ana.click(await gm("gm panic", character="Mira"), label="Flight")
        for name in ("Mira", "Tobin"):
            await gm("turn start", character=name)
        await gm("gm harm", character="Tobin", type="stress", amount=2)
        await gm("gm harm", character="Tobin", type="mental", resistible=True, threat=1)
        await gm("gm call", character="party", approach="guile", note="keep quiet")
        await gm("roll", character="Tobin", approach="force", action="clash")
        await gm("sheet", character="Mira")
        await _keep_secrets(gm)
        await _write_in_private(table, gm)
        await _run_a_scene(gm)
        await gm("gm harm", character="Mira", type="mental", amount=4)

        posted = table.env.backend.messages[table.channel.id].values()
        about = {
            "server": table.channel.guild.id if table.channel.guild else None,
            "gm": table.gm.id,
            "posted": [message.components for message in posted if message.components],
        }
        made = {
            "character.json": await download("character export", character="Mira"),
            "campaign.json": await download("campaign export"),
            "house-rules.toml": await download("campaign rules"),
            "commands.json": _json([command.to_dict(bot.tree) for command in bot.tree.get_commands()]),
            "table.json": _json(about),
        }
        for name, data in made.items():
            (folder / name).write_bytes(data)
        files.copy(bot.game.database.path, folder / "harmtrack.db")


async def _keep_secrets(gm: Callable[..., Awaitable[object]]) -> None:
    """Leave one of each kind of secret, a bestiary and a death, after a private scene that has ended."""
    await gm("campaign settings", remind_after=24)
    await gm("gm notes", text="The priest is lying.")
    await gm("gm notes", character="Shade", text="Owes the priest a debt.")
    await gm("gm npc", name="Ghoul", count=0, boxes=3, veiled=True)
    await gm("gm npc", name="Priest", guile=3, veiled=True)
    for who, name, known_to in (("Priest", "Fears fire", "gm"), ("Tobin", "Poisoned", "player")):
        await gm("gm condition add", character=who, name=name, secret=known_to, lasts="cleared")
    await gm("clock add", name="The fever", size=4, character="Tobin", hidden=True)
    await gm("gm npc", name="Sexton")
    await gm("gm scene start", name="The crypt", character="Sexton", private=True)
    await gm("dice", pool="4d6kh3", character="Sexton", note="lift the lid")
    await gm("character retire", character="Sexton", fate="dies")
    await gm("gm scene end", note="The lid falls shut.")
    await gm("sheet", character="Priest", private=True)


async def _write_in_private(table: demo.DemoTable, gm: Callable[..., Awaitable[simcord.ResponseMessage]]) -> None:
    """Leave a player's notes, an edited scene, an offstage NPC, and words that were typed in a private thread."""
    form = await table.gm.click(await gm("sheet", character="Mira", private=True), label="My notes")
    await table.gm.submit_modal(form, {"notes": "Rope, and 12 silver."})
    picker = (await table.gm.click(await gm("recap"), label="Edit (GM)")).response
    if picker is None:
        raise RuntimeError("Edit did not ask for a scene.")
    form = await table.gm.select(picker, [picker.components[0]["components"][0]["options"][-1]["value"]])
    await table.gm.submit_modal(form, {"name": "Before the crypt", "text": "It had rained for a week."})
    await gm("gm scene start", name="The ferry", character="Priest")
    await gm("gm npc", name="Ferryman", boxes=2)
    await table.gm.click(await gm("gm scene end"), label="Clear away 1 extra (GM)")
    kind = discord.ChannelType.private_thread.value
    thread = table.env.backend.create_thread(table.channel.id, "aside", table.gm.id, type=kind)
    inside = simcord.ChannelHandle(table.env, table.channel.guild, thread)
    await table.gm.slash(inside, "gm condition add", character="Mira", name="Injured", note="by the duke's knife")


async def _run_a_scene(gm: Callable[..., Awaitable[object]]) -> None:
    """Leave a named scene open, with extras, clocks, a Chase and harm on offer."""
    await gm("gm scene start", name="The docks", character="Mira, Tobin")
    await gm("gm npc", name="Rat", count=2, boxes=2, portrait="https://example.com/rat.png")
    await gm("gm harm", character="Rat 1", type="physical", amount=2)
    await gm("clock add", name="Tide", size=6)
    await gm("clock add", name="Betrayal", size=4, hidden=True)
    await gm("clock add", name="The boat", size=8, character="Tobin")
    await gm("gm chase", character="Tobin", against="The watch", threat=1)
    await gm("roll", character="Tobin", approach="force", target="Rat 2", note="a boathook")
    await gm("gm harm", character="Tobin", type="physical", resist_with="physical")
    await gm("turn start", character="Rat 2")
    await gm("dice", pool="2d8+1", character="Tobin", note="haul the rope")
    for command in ("recap", "pending", "help", "gm screen"):
        await gm(command)


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1, ensure_ascii=False).encode() + b"\n"


if __name__ == "__main__":
    asyncio.run(freeze(Path(sys.argv[1])))
