"""Runs the real bot on a simulated server in the browser, with no token, no network and a temporary database."""

import asyncio
import tempfile
import webbrowser
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import simcord

from bot import config
from bot.client import Harmtrack
from bot.engine.dice import Die
from bot.host import running
from bot.play.game import Game, system_die
from bot.store.database import open_database
from bot.store.rulebook import standard_rules

_WELCOME = """\
**You are the GM, and the fight at the well is going badly. Try this first:**
1. Press **GM screen** on the board above, then **Harm**. Pick Mira and Mental: one point makes her panic.
2. At the top, switch **Viewing as** to Ana, and press **Flight**. As the GM, press **Chase**. \
As Ana, **Roll Finesse** until a track fills.
3. As Ben, press **Sheet**, then **Roll**. Pick Force, and a Bandit to Clash with. \
As the GM, **Apply**: whoever came off worse is harmed.
4. On the GM screen, give a **Turn**, or **End scene**. **Undo** takes things back. Then type `/recap` or `/help`."""
_FROM_EMPTY = "The bot has just been added. As the GM, press **Start here**. Then, as anyone, press **Join**."
_TICK = 0.25
_EARLIER = timedelta(minutes=1)  # The simulated clock starts behind, so that the demo's history is in the past.


@dataclass(frozen=True)
class DemoTable:
    """A simulated server, with a GM, two players and their characters."""

    env: simcord.Env
    channel: simcord.ChannelHandle
    gm: simcord.MemberActor
    ana: simcord.MemberActor
    ben: simcord.MemberActor


@asynccontextmanager
async def table(die: Die = system_die, *, empty: bool = False) -> AsyncIterator[DemoTable]:
    """Start the bot on a simulated server and a temporary database. Create two characters unless `empty` is set."""
    with tempfile.TemporaryDirectory(prefix="harmtrack-demo-") as folder:
        async with open_database(Path(folder, "demo.db")) as database:
            # The page redraws only after an action, so board edits must not be delayed.
            bot = Harmtrack(Game(database, standard_rules(), die), shard_count=1, board_gap=0)
            env = simcord.Env(bot, check_errors=False, settle_timeout=30)
            env.backend.edit_bot_profile("Harmtrack")
            env.backend.advance_clock(max(0.0, (datetime.now(UTC) - _EARLIER - env.now()).total_seconds()))
            await env.start()
            try:
                yield await _seat_everyone(env, empty=empty)
            finally:
                await env.shutdown()


async def play(port: int | None, *, open_browser: bool, empty: bool = False) -> None:
    """Serve the demo on the loopback address until it is closed or stopped."""
    steps = _FROM_EMPTY if empty else _WELCOME
    async with table(empty=empty) as demo, AsyncExitStack() as stack:
        if not empty:
            await open_the_fight(demo)
            await demo.env.bot.get_partial_messageable(demo.channel.id).send(_WELCOME)
        preview = demo.env.preview(demo.channel, viewers=[demo.gm, demo.ana, demo.ben], layout="channel", port=port)
        try:
            await stack.enter_async_context(preview)
        except (OSError, simcord.SetupError) as error:
            raise config.ConfigError(f"The demo could not start: {error}") from None

        async def serve() -> None:
            print(f"The demo table is at {preview.url}\n\n{steps.replace('**', '')}\n")
            print(f"Nothing here is saved. Ctrl-C ends the demo, and `{config.command('setup')}` sets up the real bot.")
            if open_browser:
                await asyncio.to_thread(webbrowser.open, preview.url)
            await preview.wait_closed()

        clock = asyncio.create_task(_keep_time(demo.env))
        await running.until_signalled(serve())
        clock.cancel()


async def open_the_fight(demo: DemoTable) -> None:
    """Set up the demo's first scene and post the board. One more point of Mental harm will make Mira panic."""
    gm, channel = demo.gm, demo.channel
    await gm.slash(channel, "gm scene start", name="The old well")
    await gm.slash(channel, "gm npc", name="Bandit", count=4, boxes=2, force=2)
    await gm.slash(channel, "clock add", name="Reinforcements", size=6)
    await gm.slash(channel, "clock tick", name="Reinforcements", amount=4)
    await gm.slash(channel, "gm condition add", character="Tobin", name="Off-Balance")
    await gm.slash(channel, "gm harm", character="Mira", type="physical", amount=5, note="a bandit's cudgel")
    await gm.slash(channel, "gm harm", character="Mira", type="mental", amount=3, note="a voice from the well")
    await gm.slash(channel, "gm board")


async def _seat_everyone(env: simcord.Env, *, empty: bool) -> DemoTable:
    server = env.create_guild("Harmtrack demo")
    channel = server.create_text_channel("the-well", topic="A demo table. Nothing here is saved.")
    gm = server.add_member(env.create_user("GM"), roles=[server.create_role("GM")])
    ana, ben = (server.add_member(env.create_user(name)) for name in ("Ana", "Ben"))
    await env.settle()
    if empty:  # The first guild_join fired before the server had a channel, so fire it again.
        env.bot.dispatch("guild_join", env.bot.get_guild(server.id))
        await env.settle()
        return DemoTable(env, channel, gm, ana, ben)
    await ana.slash(channel, "character create", name="Mira", force=2, discipline=1, finesse=3, intuition=2)
    await ben.slash(channel, "character create", name="Tobin", force=3, discipline=2, empathy=2)
    return DemoTable(env, channel, gm, ana, ben)


async def _keep_time(env: simcord.Env) -> None:
    """Keep the simulated Discord's clock running. Otherwise the flood limit would see all commands as simultaneous."""
    while True:
        await asyncio.sleep(_TICK)
        env.backend.advance_clock(_TICK)
