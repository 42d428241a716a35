"""Steps of play that the tests of several areas share."""

import json

import discord
import simcord

from tests.simulated import Seen, told

GOOD, MESSY, PERFECT = (6, 1, 1), (4, 1, 1), (6, 6, 1)
SOAKED = '\n[[conditions]]\nname = "Soaked"\ntier = "minor"\nmeaning = "drips"\npenalty = ["finesse"]\n'


def thread(table, name, *, private=False):
    kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
    made = table.env.backend.create_thread(table.channel.id, name, table.gm.id, type=kind.value)
    return simcord.ChannelHandle(table.env, table.guild, made)


def locked_channel(table, *people):
    sees = {table.guild.default_role: False, table.gm_role: True, table.env.bot.user: True}
    sees |= {each.actor: True for each in people}
    rights = {who: discord.PermissionOverwrite(view_channel=can) for who, can in sees.items()}
    return table.guild.create_text_channel("shut", overwrites=rights)


def new(seen):
    """The messages that a press added, where its response was an edit."""
    return Seen(seen.result.followups)


def menu(seen):
    return next(label for label in seen.labels if isinstance(label, list))


def choices(opened, field):
    """The labels in one menu of a form."""
    fields = (row["component"] for row in opened.result.modal["components"])
    return {each["label"]: each["value"] for one in fields if one["custom_id"] == field for each in one["options"]}


async def settled(table):
    """Let the keeper's pause pass."""
    for _ in range(2):
        await table.env.advance_time(2.5)


async def mob(gm, count=5, boxes=2, name="Cultist", **options):
    return await gm("gm npc", name=name, count=count, boxes=boxes, **options)


async def boxes(table):
    """Each extra's marked boxes, by name."""
    return {each.name: each.extra.marked for each in (await table.characters()).values() if each.extra}


async def held(table, name):
    return [condition.name for condition in (await table.character(name)).conditions]


async def clash(player, faces, target="Cultist 2", **options):
    player.server.simulation.dice.load(*faces)
    aim = {"target": target} if target else {"action": "clash"}
    return await player("roll", approach="finesse", **aim, **options)


async def volley(table, who="party"):
    return await table.gm("gm harm", character=who, type="physical", amount=2, resistible=True, note="crossbows")


async def adopt(table, text):
    """Put a file of house rules in force."""
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")


async def copy_of(table):
    """Import the campaign into another server."""
    other, exported = await table.simulation.add_server("Another"), await table.gm("campaign export")
    await other.gm("campaign import", file=("well.json", await exported.file()))
    return other


def upload(content, name="file.json"):
    return name, content if isinstance(content, bytes) else json.dumps(content).encode()


async def edited_rules(table, old="rest_clears = 3", new="rest_clears = 4", added=SOAKED):
    text = (await (await table.gm("campaign rules")).file()).decode()
    assert old in text
    return upload((text.replace(old, new) + added).encode(), "rules.toml")


async def nudge(gm, **options):
    """Post again the card of the first thing that waits."""
    return told(await gm.press(await gm("pending", **options), "Nudge")).public


async def on_screen(gm, label, /, **values):
    """Press a button of a new screen, and fill in its form if there are values."""
    seen = await gm.press(await gm("gm screen"), label)
    return await gm.fill(seen, **values) if values else told(seen)


async def reveal_form(gm):
    return await gm.press(await gm("gm screen"), "Reveal")


async def reveal_first(gm, form):
    return await gm.fill(form, who=next(iter(choices(form, "who").values())))


async def readable(person, *characters):
    """All that someone is shown by the commands that only look."""
    seen = [await person(command) for command in ("party", "history", "recap", "pending", "character list")]
    seen += [await person(command, character=name) for name in characters for command in ("sheet", "history")]
    return " ".join(each.everything for each in seen)


async def put_up_the_board(table):
    await table.gm("gm board")
    return table.shown_to(table.ana)[-1]
