"""The benchmark counts what goes wrong, and plays on."""

import math

import pytest

from benchmarks import age, load, loopback, outcomes, processes, seed
from benchmarks.builds import CURRENT
from benchmarks.outcomes import Outcome, Tally
from benchmarks.payloads import GM
from scripts import fill_docs


@pytest.mark.slow
async def test_refusals_and_missed_deadlines_are_counted_and_flatter_no_figure(tmp_path):
    def late(server, turn):
        return load.sheet(server.ago(4), turn)

    def refused(server, _turn):
        return server.command(1, "gm harm", character="Mira", type="physical")

    await seed.seed(tmp_path / processes.DATABASE, 2)
    async with loopback.serve(2) as discord, processes.running(discord, tmp_path) as bot:
        tally = Tally()
        driver = load.Driver(bot, CURRENT, tally)
        assert (await driver.mix(load.ROUND)).per_second > 0
        assert tally.report() == "In all: 0 refused and 0 late, of 20 commands."

        assert await driver.burst(4, load.sheet, late, refused, late) < math.inf
        assert await driver.median(refused, 3, after_roll=False) == math.inf
        assert tally.report().splitlines() == [
            "In all: 4 refused and 2 late, of 27 commands.",
            "- Harmtrack with 2 servers, bursts: 1 refused and 2 late, of 4 commands.",
            "- Harmtrack with 2 servers, single commands: 3 refused and 0 late, of 3 commands.",
        ]

        for server in discord.servers:  # The mix harms this NPC, and presses a button on the answer.
            renamed = await discord.send(server.command(GM, "character edit", character="Bandit 1", name="Zed"))
            assert await outcomes.of(renamed, "Zed") is Outcome.ANSWERED
        await driver.mix(load.ROUND)
        assert "the mix: 2 refused and 0 late, of 39 commands." in tally.report()


def test_the_age_benchmark_times_every_command_that_needs_no_file_user_or_other_campaign():
    others = {
        "character import",
        "gm assign",
        *(f"campaign {name}" for name in ("import", "gm add", "gm remove", "create", "use")),
    }
    assert age.COMMANDS.keys() | others == {each.qualified_name for each in fill_docs.commands()}
