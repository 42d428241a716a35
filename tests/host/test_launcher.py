"""run.py and the demo's late install, in a folder of their own and with nothing fetched."""

import asyncio
import gzip
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from benchmarks import loopback, processes
from bot import cli, config
from bot.host import first_run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch):
    folder = tmp_path / "Zoé and friends"
    folder.mkdir()
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    return module


@pytest.fixture
def steps(run, monkeypatch):
    """A working .venv with a stand-in for pip, and the steps that run.py would take on it."""
    venv.create(run.ENVIRONMENT, symlinks=os.name != "nt")
    (next(run.ENVIRONMENT.rglob("site-packages")) / "pip.py").touch()
    taken = []
    monkeypatch.setattr(run, "attempt", lambda command, **_: taken.append(" ".join(command)))
    return taken


@pytest.mark.slow
def test_the_bot_installs_only_its_dependencies_and_the_demo_comes_when_asked_for_each_once(run, steps, monkeypatch):
    monkeypatch.setattr(os, "execv", lambda *_: sys.exit(0))
    monkeypatch.setattr(run.signal, "signal", lambda *_: sys.exit(0))
    monkeypatch.setattr(sys, "argv", ["run.py"])
    with pytest.raises(SystemExit):
        run.main()
    assert len(steps) == 1
    monkeypatch.setattr(sys, "argv", ["run.py", "--install-demo"])
    assert run.main() == run.main() == 0
    bot, demo = steps
    assert ("discord.py" in bot, "simcord" in bot, "simcord" in demo) == (True, False, True)


@pytest.mark.parametrize("extra", ["", "demo", "test"])
def test_pip_is_never_asked_for_harmtrack_itself(run, extra):
    names = {Requirement(package).name for package in run.requirements(extra)}
    assert ("harmtrack" in names, "discord.py" in names, "simcord" in names) == (False, True, bool(extra))


def test_a_changed_dependency_or_the_stamp_of_release_3_installs_again(run, steps):
    (run.ENVIRONMENT / "installed-bot").write_text("0123456789abcdef" * 4)
    for packages in (["one"], ["one"], ["one>=2"]):
        run.install("bot", packages)
    assert [step.split()[-1] for step in steps] == ["one", "one>=2"]


@pytest.mark.slow
async def test_it_runs_the_source_beside_it_and_not_a_bot_in_the_current_folder(run, steps, tmp_path):
    for package in ("bot", "cogs", "data"):
        shutil.copytree(ROOT / package, run.HERE / package)
    (run.HERE / "bot" / "__init__.py").write_text("__version__ = 'beside run.py'")
    run.install("bot", run.requirements())
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "__init__.py").write_text("raise SystemExit('The wrong bot')")
    command = [sys.executable, str(run.HERE / "run.py")]
    async with loopback.serve() as discord:
        # The new .venv borrows this one's packages. Python reads no .pth file in a folder on PYTHONPATH.
        borrowed = [str(processes.HERE / "redirect"), sysconfig.get_path("purelib")]
        settings = processes.environment(discord.port, tmp_path) | {"PYTHONPATH": os.pathsep.join(borrowed)}
        version = subprocess.check_output([*command, "--version"], env=settings, cwd=tmp_path, text=True)
        assert version == "harmtrack beside run.py\n"
        async with processes.started(tmp_path, settings, command):
            await asyncio.wait_for(discord.connected.wait(), 120)
            packed = discord.attach("mira.json.gz", gzip.compress(b'{"name": "Mira"}'))  # Parsed by a child process.
            await discord.ask(discord.servers[0].command(1, "character import", file=packed), "is imported")


@pytest.mark.slow
@pytest.mark.parametrize("change", ["another Python", "upgraded", "removed", "packages lost"])
def test_an_environment_that_no_longer_fits_is_rebuilt(run, steps, change, monkeypatch, tmp_path):
    run.make_environment()
    assert not steps
    match change:
        case "another Python":
            monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
        case "upgraded":
            monkeypatch.setattr(run, "VERSION", "3.99.0")
        case "removed":
            run.PYTHON.unlink()
        case "packages lost":
            next(run.ENVIRONMENT.rglob("pip.py")).unlink()
    run.make_environment()
    [step] = steps
    assert "venv --clear" in step


@pytest.mark.slow
@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("ERROR: Failed building wheel for pillow", "no ready build"),
        ("Retrying after connection broken by 'ReadTimeoutError'\nFailed building wheel for regex", "no ready build"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied", "could not be written"),
        ("connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'", "certificate"),
        ("connection broken by 'NewConnectionError'\nNo matching distribution found", "Check the network"),
        ("ERROR: No matching distribution found for simcord", "no release"),
        ("Something new", "for the reason above.$"),
    ],
)
def test_a_failed_step_gets_the_advice_for_its_cause(run, said, advice, capsys):
    with pytest.raises(SystemExit, match=advice):
        run.attempt([sys.executable, "-c", f"raise SystemExit({said!r})"])
    assert said in capsys.readouterr().err


def test_the_demo_lists_all_that_simcords_preview_needs_but_av(run):
    needs = [need for need in map(Requirement, requires("simcord")) if need.marker]
    preview = {need.name for need in needs if need.marker.evaluate({"extra": "preview"})}
    ours = [Requirement(package) for package in run.requirements("demo")]
    assert preview - {package.name for package in ours} == {"av"}
    assert not any(package.extras for package in ours)


@pytest.mark.slow
def test_the_command_line_loads_none_of_the_demos_packages():
    check = f"import sys, bot.cli; sys.exit(any(name in sys.modules for name in {first_run._MODULES}))"
    assert subprocess.call([sys.executable, "-c", check], cwd=ROOT) == 0


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["demo"], []], ids=["by name", "at the prompt"])
def test_when_the_demo_cannot_be_installed_only_it_is_missing(arguments, tmp_path, monkeypatch, capfd):
    (tmp_path / "run.py").write_text("import sys; sys.exit(f'Failed at {sys.argv[1]}')")
    monkeypatch.setenv(config.LAUNCHER, str(tmp_path / "run.py"))
    monkeypatch.setattr(cli, "_has_terminal", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "1")
    assert cli.main(arguments) == 1
    assert "Failed at --install-demo\nOnly the demo is missing" in capfd.readouterr().err.replace("\r", "")


def test_without_the_launcher_a_missing_package_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(config.ConfigError, match="pip install"):
        first_run.install_demo()
