"""Runs the hosting trial on a copy of the project under Wine. `.ci/windows` prepares its arguments."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from tests.host import trial


def main(python, project):
    elsewhere = Path(project).with_name("Chez Zoé")
    elsewhere.mkdir()
    (elsewhere / ".env").write_text('HARMTRACK_DB="données\\new.db"\n', encoding="utf-8")
    settings = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    settings["PYTHONPATH"] = f"Z:{project}/benchmarks/redirect"
    command = ["wine", python, f"Z:{project}/run.py"]
    ctrl_c = signal.SIGINT  # Wine turns it into the console's event.
    asyncio.run(trial.play(trial.Host(command, settings, ctrl_c, process_options={"cwd": elsewhere})))
    assert (elsewhere / "données" / "new.db").exists()


if __name__ == "__main__":
    main(*sys.argv[1:])
