"""Follows the Dockerfile with no Docker engine, and runs the hosting trial on the result. `.ci/docker` starts it.

A folder stands in for the image's root, and a virtual environment for its Python. Nothing is isolated, so a RUN step
may name only paths below its WORKDIR.
"""

import asyncio
import json
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from bot.client import DRAIN_SECONDS
from tests.host import trial

ROOT = Path(__file__).parents[2]


def lines_of(name):
    text = (ROOT / name).read_text(encoding="utf-8").replace("\\\n", " ")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def is_sent(path):
    """Return whether .dockerignore lets a file reach the builder. The last pattern that matches decides."""
    sent = True
    for line in lines_of(".dockerignore"):
        pattern = line.removeprefix("!")
        name = pattern.removeprefix("**/")
        assert "/" not in name, f"The replay cannot follow: {line}"
        if any(fnmatchcase(part, name) for part in (path.parts[:1] if name == pattern else path.parts)):
            sent = line != pattern
    return sent


def copy(source, target):
    folder = (ROOT / source).is_dir()
    found = filter(Path.is_file, (ROOT / source).rglob("*") if folder else [ROOT / source])
    files = [file for file in found if is_sent(file.relative_to(ROOT))]
    assert files, f"{source} is missing, or .dockerignore leaves it out."
    for file in files:
        copied = target / (file.relative_to(ROOT / source) if folder else file.name)
        copied.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copied)


def build(python, image):
    """Replay each step, and return how to run the result and the path of its volume."""
    steps = [line.split(maxsplit=1) for line in lines_of("Dockerfile")]
    last = dict(steps)
    assert int(last["USER"].split(":")[0]) != 0
    # Only root can become the image's user, who must then be able to reach this Python.
    switches = os.getuid() == 0 and all(each.stat().st_mode & stat.S_IXOTH for each in Path(python).resolve().parents)
    owner = last["USER"] if switches else f"{os.getuid()}:{os.getgid()}"
    print(f"The bot will run as user {owner}.")
    folder, settings = image, {"PATH": f"{image}/usr/local/bin:{os.defpath}"}
    for instruction, rest in steps:
        print("--", instruction, rest, flush=True)
        match instruction:
            case "FROM":
                subprocess.run([python, "-m", "venv", image / "usr/local"], check=True)
            case "WORKDIR":
                folder = Path(f"{image}{rest}")
                folder.mkdir(parents=True)
            case "COPY":
                *sources, target = rest.split()
                for source in sources:
                    copy(source, folder / target)
            case "RUN":
                assert not re.search(r"[\s=>\"']/|\.\.|~", rest), "This step would reach outside the replay's folder."
                script = rest.replace(last["USER"], owner)
                subprocess.run(["sh", "-c", script], cwd=folder, env=os.environ | settings, check=True)
            case "ENV":
                name, value = rest.split("=", 1)
                settings[name] = f"{image}{value}" if value.startswith("/") else value
            case _:
                assert instruction in ("VOLUME", "USER", "ENTRYPOINT", "CMD"), "The replay does not know this step."
    assert "DISCORD_TOKEN" not in settings
    assert Path(settings["HARMTRACK_DB"]).is_relative_to(f"{image}{last['VOLUME']}")
    settings["PYTHONPATH"] = str(shutil.copytree(ROOT / "benchmarks/redirect", image.with_name("redirect")))
    user, group = map(int, owner.split(":"))
    options = {"cwd": folder} | ({"user": user, "group": group, "extra_groups": []} if switches else {})
    host = trial.Host(json.loads(last["ENTRYPOINT"]), settings, signal.SIGTERM, json.loads(last["CMD"]), options)
    return host, last["VOLUME"]


def check_compose(compose, folder, volume):
    folder.mkdir()
    shutil.copy(ROOT / "compose.yaml", folder)
    command = [*compose, "config", "--format", "json"]
    refused = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (refused.returncode != 0, "Copy .env.example" in refused.stderr) == (True, True), refused.stderr
    (folder / ".env").write_text("DISCORD_TOKEN=from-the-file\nHARMTRACK_DB=outside-the-volume.db\n")
    [service] = json.loads(subprocess.check_output(command, cwd=folder))["services"].values()
    assert service["environment"] == {"DISCORD_TOKEN": "from-the-file"}
    assert [(each["type"], each["target"]) for each in service["volumes"]] == [("volume", volume)]
    assert int(service["stop_grace_period"].removesuffix("s")) > DRAIN_SECONDS


def main(scratch, python, *compose):
    for private in (".env", "harmtrack.db", "backups/old.db", "data/harmtrack.db-wal", "bot/.env", ".git/config"):
        assert not is_sent(Path(private)), f".dockerignore lets {private} through."
    host, volume = build(python, Path(scratch, "image"))
    asyncio.run(trial.play(host))
    if compose:
        check_compose(compose, Path(scratch, "project"), volume)


if __name__ == "__main__":
    main(*sys.argv[1:])
