"""Runs the hosting trial on a copy of the project under Wine. `.ci/windows` prepares its arguments."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from tests.host import trial

# Wine refuses one of two simultaneous sends on a socket. At Ctrl-C, Python and asyncio both send a byte to wake the
# loop. One is enough, but Python prints this if its own is refused.
WAKE_UP_REFUSED = "Exception ignored when trying to send to the signal wakeup fd"


def main(python, project):
    elsewhere = Path(project).with_name("Chez Zoé")
    elsewhere.mkdir()
    (elsewhere / ".env").write_text('HARMTRACK_DB="données\\new.db"\n', encoding="utf-8")
    settings = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    settings["PYTHONPATH"] = f"Z:{project}/benchmarks/redirect"
    command = ["wine", python, f"Z:{project}/run.py"]
    ctrl_c = signal.SIGINT  # Wine turns it into the console's event.
    host = trial.Host(command, settings, ctrl_c, process_options={"cwd": elsewhere}, harmless_errors=(WAKE_UP_REFUSED,))
    asyncio.run(trial.play(host))
    assert (elsewhere / "données" / "new.db").exists()


if __name__ == "__main__":
    main(*sys.argv[1:])
