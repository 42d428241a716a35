"""Runs the `harmtrack` command against the loopback Discord."""

import asyncio

from benchmarks import processes
from benchmarks.loopback import TOKEN


async def start(port, folder, *arguments, token=TOKEN, settings=(), **streams):
    streams = {
        "stdin": asyncio.subprocess.DEVNULL,
        "stdout": asyncio.subprocess.PIPE,
        "stderr": asyncio.subprocess.STDOUT,
    } | streams
    environment = processes.environment(port, folder) | {"DISCORD_TOKEN": token, "BROWSER": "true"} | dict(settings)
    return await asyncio.create_subprocess_exec(
        *processes.COMMAND, *arguments, cwd=folder, env=environment, start_new_session=True, **streams
    )


async def finish(port, folder, *arguments, token=TOKEN, settings=()):
    process = await start(port, folder, *arguments, token=token, settings=settings)
    output = (await asyncio.wait_for(process.communicate(), 60))[0].decode()
    assert "Traceback" not in output
    assert not token or token not in output
    return process.returncode, output
