"""What every way of hosting must manage. `.ci/windows` and `.ci/docker` each run it with their own command."""

import asyncio
import json
import os
import signal
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from benchmarks import loopback
from benchmarks.payloads import GM
from bot import __version__
from bot.engine import limits

PATIENCE = 300
PLAYER = 1


@dataclass
class Host:
    """A command that runs Harmtrack, with the redirect folder on the PYTHONPATH of its settings."""

    command: list
    settings: dict
    stop_signal: int
    run_arguments: list = field(default_factory=list)
    process_options: dict = field(default_factory=dict)
    harmless_errors: tuple = ()  # Lines that may each introduce one traceback.

    @asynccontextmanager
    async def started(self, discord, *arguments):
        process = await asyncio.create_subprocess_exec(
            *self.command,
            *arguments,
            env=self.settings | {"LOOPBACK_PORT": str(discord.port), "DISCORD_TOKEN": loopback.TOKEN},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
            **self.process_options,
        )
        output = asyncio.create_task(read_and_show(process))
        try:
            async with asyncio.timeout(PATIENCE):
                yield process, output
                said = await output
                assert await process.wait() == 0
            assert said.count("Traceback") == sum(map(said.count, self.harmless_errors))
            assert loopback.TOKEN not in said
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    async def run(self, discord, *arguments):
        print("--", *arguments, flush=True)
        async with self.started(discord, *arguments) as (_, output):
            return await output

    @asynccontextmanager
    async def playing(self, discord):
        discord.connected.clear()
        async with self.started(discord, *self.run_arguments) as (process, output):
            connected = asyncio.create_task(discord.connected.wait())
            await asyncio.wait([connected, output], return_when=asyncio.FIRST_COMPLETED)
            assert connected.done(), "The bot ended before it connected."
            yield
            os.killpg(process.pid, self.stop_signal)
            assert "Stopped." in await output


async def read_and_show(process):
    said = ""
    async for line in process.stdout:
        said += (text := line.decode(errors="replace"))
        print("   ", text.rstrip(), flush=True)
    return said


async def play(host):
    async with loopback.serve(servers=2) as discord:
        table, crowd = discord.servers
        assert f"harmtrack {__version__}" in await host.run(discord, "--version")

        print("-- A fight, and a large import", flush=True)
        async with host.playing(discord):
            await discord.ask(table.command(PLAYER, "character create", name="Zoé", force=2), "Zoé")
            await (await discord.send(table.command(PLAYER, "roll", approach="force", action="clash"))).public()
            harm = await discord.send(table.command(GM, "gm harm", character="Zoé", type="mental", amount=5))
            await discord.ask(table.press(PLAYER, await harm.saying("Freeze"), "Fight"), "Zoé fights")
            file = discord.attach("crowd.json", large_campaign())
            await discord.ask(crowd.command(GM, "campaign import", file=file), "is imported")
            await host.run(discord, "backup", "saved é.db")
            await discord.ask(table.command(PLAYER + 1, "character create", name="Tobin"), "Tobin")

        assert "Restored" in await host.run(discord, "restore", "saved é.db")
        await host.run(discord, "doctor")

        print("-- The restored campaign", flush=True)
        async with host.playing(discord):
            party = str(await (await discord.send(table.command(GM, "party"))).saying("Zoé"))
            assert "Tobin" not in party


def large_campaign():
    """Return a file of about half a megabyte, which is parsed in a child process."""
    conditions = [{"name": "Shaken", "note": "é" * limits.NOTE}]
    return json.dumps({"characters": [{"name": f"Extra {n}", "conditions": conditions} for n in range(200)]}).encode()
