import gc
import logging
import os

import pytest
from hypothesis import HealthCheck, settings

from bot import config
from bot.host import running
from bot.play.game import Game
from bot.store.database import open_database
from bot.store.rulebook import standard_rules
from tests.direct import Direct
from tests.sheets import LoadedDice
from tests.simulated import Simulation, just_started

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")
    parser.addoption("--full", action="store_true", help="run the fault tests and the laws at their full size")
    parser.addoption("--evenings", metavar="FIRST:END", help="the seeds of the random evenings in tests/laws")


def pytest_collection_modifyitems(config, items):
    if not any(map(config.getoption, ("--slow", "--full", "--evenings"))):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_collection_finish():
    """Set Python up as the real bot does. Untuned, the collector takes a quarter of a simulated test's time."""
    running.tune()
    gc.set_threshold(100_000)  # Each test leaves a whole bot behind, and nobody is waiting for a reply.


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path):
    """Keep every test away from the developer's own token and database."""
    for name in [name for name in os.environ if name in (config.TOKEN, config.DATABASE, config.LAUNCHER)]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "config")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_logged_errors(caplog):
    """The bot answers an unexpected error politely, so a test would otherwise miss it."""
    yield
    faults = [
        record
        for record in caplog.get_records("call")
        if record.name.startswith(("bot", "cogs", "discord"))
        and (record.levelno >= logging.ERROR or "did not take a reply" in record.message)
    ]
    assert not faults


@pytest.fixture
async def simulation(tmp_path, no_logged_errors):
    async with Simulation.after(just_started, tmp_path) as running:
        yield running


@pytest.fixture
async def table(simulation):
    return await simulation.add_table()


@pytest.fixture
async def direct(tmp_path):
    """The use cases with no Discord in front, so that many can run at once."""
    async with open_database(tmp_path / "harmtrack.db") as database:
        yield Direct(Game(database, standard_rules(), LoadedDice()))
