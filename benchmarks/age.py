"""What a campaign's age costs: every command, and every button on its reply, after 150 scenes and after 1,500."""

import asyncio
import itertools
import json
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import neighbours, outcomes, seed
from benchmarks.bench import Bench, print_table
from benchmarks.builds import CURRENT
from benchmarks.load import Driver
from benchmarks.loopback import Loopback, Reply
from benchmarks.payloads import GM, Json, Server, snowflake
from benchmarks.processes import Bot
from benchmarks.seed import PLAYERS
from bot.engine.conditions import Terms
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Approach, Fate, Harm
from bot.play import characters, clocks, conditions, harm, leaving, rolling, scenes
from bot.play.game import Game, UseCase
from bot.store.database import open_database
from bot.store.rulebook import standard_rules

OTHERS = 100
YOUNG, OLD, EMPTY = (Server(OTHERS + number) for number in range(3))
SCENES = {YOUNG: 150, OLD: 1500}
SAMPLES, LIMIT = 9, 1.5
_MIRA: Json = {"character": "Mira"}
_WINDED = _MIRA | {"name": "Winded"}
COMMANDS: dict[str, Json] = {
    **{name: {} for name in ("party", "history", "recap", "pending", "undo", "rules", "help", "character list")},
    **{f"gm {name}": {} for name in ("screen", "notes", "downtime", "scene end", "scene breather", "board")},
    **{f"campaign {name}": {} for name in ("settings", "rules", "export", "delete")},
    **dict.fromkeys(
        ("sheet", "rest", "turn start", "turn end", "gm panic", "gm restrain", "gm call", "gm chase"), _MIRA
    ),
    **{f"character {name}": _MIRA for name in ("use", "retire", "delete", "export")},
    **{f"gm {name}": {"character": "Duke"} for name in ("reveal", "hide", "scene join", "scene leave")},
    **{f"gm condition {name}": _WINDED for name in ("add", "remove", "upgrade", "tick")},
    **{f"clock {name}": {"name": "Alarm"} for name in ("tick", "remove")},
    **dict.fromkeys(("harm", "gm harm"), _MIRA | {"type": "physical"}),
    **dict.fromkeys(("gm heal", "gm mark"), _MIRA | {"box": "fatigue"}),
    **{name: {"pool": "2d"} for name in ("dice", "odds")},
    **{name: {"name": "Zed"} for name in ("character create", "gm npc", "gm scene start")},
    "character edit": _MIRA | {"force": 5},
    "roll": _MIRA | {"approach": "force", "target": "Duke"},
    "condition": _WINDED,
    "breakfree": _MIRA | {"impact": 1},
    "recover": _MIRA | {"box": "exhausted"},
    "clock add": {"name": "Doom", "size": 4},
    "clock edit": {"name": "Alarm", "size": 8},
    "gm condition edit": _WINDED | {"note": "badly"},
    "gm condition downgrade": _WINDED | {"to": "Shaken"},
    "gm condition combine": _MIRA | {"name": "Winded, Singed", "into": "Injured"},
}
"""Every command but those that need a file or a user, or that change which campaign is played."""
_AS_A_PLAYER = ("history", "recap", "pending", "sheet", "party")
_FOR_GOOD = ("Delete for good", "Undo:", "Undo both", "Undo all")
_WHOLE = ("Journal", "campaign export", "campaign delete")
_seats = itertools.count(GM - 1, -1)  # A new GM each time stays under the flood limit, and has only that to undo.


def _a_scene(number: int) -> Iterator[tuple[int, UseCase]]:
    """Yield a scene's moves. One in five is private, and in one in five an NPC dies."""
    yield (
        GM,
        partial(scenes.start_scene, name=f"Scene {number}", named="Mira, Tobin" if number % 5 == 0 else "everyone"),
    )
    yield GM, partial(characters.create_npcs, name=f"Kind {chr(97 + number % 20)}", number=2, ratings={}, boxes=2)
    for seat, name in enumerate(PLAYERS[:2], 1):
        yield (
            seat,
            partial(rolling.roll, named=name, approach=Approach.GUILE, attempt=Attempt(), note=f"try {name}'s way"),
        )
    yield GM, partial(harm.give, named="Mira", blow=Blow(Harm.PHYSICAL, 5, "a cudgel"))
    yield GM, partial(harm.heal, named="Mira", box=None, marks=None)
    yield GM, partial(conditions.add, named="Tobin", name="Shaken", terms=Terms(note="by what he saw"))
    if number % 5 == 1:
        yield GM, partial(characters.create_npcs, name=f"Villain {number}x", number=1, ratings={})
        yield GM, partial(characters.retire, named=f"Villain {number}x", fate=Fate.DIES, note="in the river")
    yield GM, leaving.clear_away
    yield GM, partial(scenes.end_scene, named=None, note="The party gets away, and somebody pays for it.")


async def _seed(path: Path, _servers: int) -> None:
    await seed.seed(path, OTHERS)
    async with open_database(path) as database:
        game = Game(database, standard_rules())
        for server, count in SCENES.items():

            async def play(seat: int, use_case: UseCase, thread: int = 0, server: Server = server) -> None:
                here = replace(seed.caller(server, seat, snowflake()), at=int(time.time()), parent=server.channel)
                await game.act(
                    replace(here, channel=thread or server.channel, in_private_thread=bool(thread)), use_case
                )

            for seat, name in enumerate(PLAYERS, 1):
                await play(seat, partial(characters.create, name=name, ratings={}))
            for number in range(count):
                for move in _a_scene(number):
                    await play(*move, thread=0 if number % 5 else number + 1)
            await play(GM, partial(scenes.start_scene, name="Tonight", named=None))
            await play(GM, partial(characters.create_npcs, name="Duke", number=1, ratings={}))
            await play(GM, partial(clocks.add, name="Alarm", size=6))
            await play(GM, partial(harm.give, named="Mira", blow=Blow(Harm.PHYSICAL, 2)))
            await play(GM, partial(conditions.add, named="Mira", name="Winded, Singed", terms=Terms(track=4)))
            await play(GM, partial(conditions.restrain, named="Mira", level=1))


async def measure(bench: Bench) -> None:
    bot = await bench.start(replace(CURRENT, seed=_seed), OTHERS + 3)
    others, times = Driver(bot, CURRENT, bench.tally), dict[str, list[float]]()
    for name, options in COMMANDS.items():
        times |= await _time(bot.discord, name, options, None)
    for seat, name in enumerate(_AS_A_PLAYER, 1):
        times |= await _time(bot.discord, name, {"private": True} if name == "recap" else {}, seat)
    for name in ("gm harm", "sheet"):
        pairs = [
            [
                await _ask(bot.discord, each.command(next(_seats), name, focused="character", character="M"))
                for each in SCENES
            ]
            for _ in range(SAMPLES)
        ]
        times[f"suggestions for /{name}"] = [
            median(seconds for _, seconds in each) for each in zip(*pairs, strict=True)
        ]
    ranked = sorted(times.items(), key=lambda pair: -pair[1][1] / pair[1][0])
    rows = [[name, f"{young:.1f}", f"{old:.1f}", f"{old / young:.2f} ×"] for name, (young, old) in ranked]
    print_table(["Median ms", *(f"{count:,} scenes" for count in SCENES.values()), "Ratio"], rows)
    rest = [old / young for name, (young, old) in ranked if not name.endswith(_WHOLE)]
    print(f"Of {len(rest)} that do not give the whole campaign, the median ratio is {median(rest):.2f}, the highest is")
    print(f"{max(rest):.2f}, and {sum(each > LIMIT for each in rest)} are over {LIMIT}.\n")
    beside = partial(neighbours.beside, others, bench.tally, below=OTHERS)
    rows = [await beside("A player presses Journal", _journal)]
    print(f"The bot then uses {others.megabytes:.0f} MB.\n")
    print_table(
        ["While, in the older campaign", *neighbours.HEADS], [*rows, await beside("It is exported and imported", _move)]
    )


async def _time(discord: Loopback, name: str, options: Json, player: int | None) -> dict[str, list[float]]:
    """Time a command at both ages by turns, and then each button on its reply. Every change is undone."""
    found: dict[str, list[float]] = {}
    todo: list[str] = [""]
    for label in todo:
        taken: dict[Server, list[float]] = {server: [] for server in SCENES}
        for server in [*SCENES] * (3 if player and label else SAMPLES):
            seat = player or next(_seats)
            reply, ms = await _ask(discord, server.command(seat, name, **options))
            buttons = {
                each["label"]: message
                for message in reply.messages
                for row in message.get("components", ())
                for each in row.get("components", ())
                if "label" in each
            }
            if label in buttons:
                await asyncio.sleep(ms / 1000)  # A large reply is still being cleared up after it arrives.
                _, ms = await _ask(discord, server.press(seat, buttons[label], label))
            todo += [
                each
                for each in buttons
                if not label
                and each not in todo
                and not each.startswith(_FOR_GOOD)
                and (not player or each == "Journal")
            ]
            taken[server].append(ms)
            for _ in range(0 if player else 2):
                await _ask(discord, server.command(seat, "undo"))
        found[f"{'a player: ' * bool(player)}/{name}{f', {label}' * bool(label)}"] = list(map(median, taken.values()))
        discord.forget()
    return found


async def _ask(discord: Loopback, interaction: Json) -> tuple[Reply, float]:
    """Return the reply, and the milliseconds to its first message. Then wait for any follow-up."""
    reply = await discord.ask(interaction)
    taken = (time.perf_counter() - reply.sent) * 1000
    await asyncio.sleep(0.003)
    return reply, taken


async def _journal(bot: Bot) -> list[outcomes.Outcome]:
    card = await (await bot.discord.ask(OLD.command(len(PLAYERS) + 1, "recap"))).saying("Journal")
    return [await outcomes.of(await bot.discord.send(OLD.press(1, card, "Journal")), "the story of")]


async def _move(bot: Bot) -> list[outcomes.Outcome]:
    async def export(server: Server) -> bytes:
        return bot.discord.download(
            await (await bot.discord.send(server.command(GM, "campaign export"))).saying("Here is")
        )

    sent = await export(OLD)
    imported = await bot.discord.send(EMPTY.command(GM, "campaign import", file=bot.discord.attach("old.json", sent)))
    await imported.saying("is imported")
    is_whole = json.loads(await export(EMPTY))["story"] == json.loads(sent)["story"]
    return [outcomes.Outcome.ANSWERED if is_whole else outcomes.Outcome.REFUSED]
