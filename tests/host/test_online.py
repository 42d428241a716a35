"""`doctor --online` as a process of its own, against the loopback Discord."""

import re
from dataclasses import replace

import pytest
from discord import Permissions

from benchmarks import loopback, processes
from tests.host.command import finish

pytestmark = pytest.mark.slow


async def doctor(discord, folder, **options):
    code, output = await finish(discord.port, folder, "doctor", "--online", **options)
    return code, {line[4:].partition(":")[0]: line for line in output.splitlines()}


async def test_it_passes_beside_a_running_bot_and_changes_nothing(tmp_path):
    async with loopback.serve(201) as discord, processes.running(discord, tmp_path):
        code, lines = await doctor(discord, tmp_path)
        assert (code, discord.syncs, discord.identifies) == (0, 1, 1), lines
        assert {"Discord", "Clock", "Commands", "Interactions Endpoint URL", 'Server "Server 200"'} < lines.keys()
        assert ("anyone may add" in lines["Invites"], "201 servers" in lines["Servers"]) == (True, True)
        assert re.search("Install Link to None .*/installation, then turn off Public Bot", lines["Invites"])
        await discord.ask(discord.servers[0].command(1, "dice", pool="1"))


async def test_each_fault_gets_its_remedy_and_a_restart_mends_the_commands(tmp_path):
    async with loopback.serve(2, skew=300) as discord:
        async with processes.running(discord, tmp_path):
            pass
        next(command for command in discord.commands if command["name"] == "roll")["options"].pop()
        discord.application |= {"interactions_endpoint_url": "http://127.0.0.1/", "bot_require_code_grant": True}
        discord.servers[1] = replace(discord.servers[1], permissions=Permissions(view_channel=True).value)
        code, lines = await doctor(discord, tmp_path)
        remedies = {
            "Clock": "behind Discord's",
            "Commands": "in /roll. Start or restart",
            "Interactions Endpoint URL": "Empty that field",
            "Requires OAuth2 Code Grant": "Turn it off",
            'Server "Server 1"': "lacks Send Messages, Embed Links and Send Messages in Threads",
        }
        assert (code, {subject for subject, line in lines.items() if line.startswith("FIX")}) == (1, remedies.keys())
        assert [subject for subject, remedy in remedies.items() if remedy not in lines[subject]] == []
        async with processes.running(discord, tmp_path):
            assert (await doctor(discord, tmp_path))[1]["Commands"].startswith("ok")


async def test_a_refused_token_no_server_and_no_network_are_each_a_line(tmp_path):
    async with loopback.serve(0) as discord:
        assert "oauth2/authorize" in (await doctor(discord, tmp_path))[1]["Servers"]
        assert "takes a new one" in (await doctor(discord, tmp_path, token="not.the.token"))[1]["Discord"]
    code, lines = await doctor(discord, tmp_path)
    assert (code, "Cannot reach Discord" in lines["Discord"], "Rule files" in lines) == (1, True, True)
