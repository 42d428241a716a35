"""Sets Harmtrack up in `.venv` beside this file, the first time, and runs it.

python run.py            runs the bot, or offers the demo if it has no token
python run.py test       runs the tests
python run.py --help     lists everything else
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)


def install(extra: str) -> None:
    """Install the bot with an extra, unless that was done for this very pyproject.toml in this very folder."""
    stamp = ENVIRONMENT / f"installed-{extra}"
    wanted = hashlib.sha256((HERE / "pyproject.toml").read_bytes() + os.fsencode(HERE)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Harmtrack into {ENVIRONMENT}. This takes a minute, once.", flush=True)
    usable = PYTHON.exists() and any(PROGRAMS.glob("pip*"))
    if not usable and subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, run: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extra}]"], cwd=HERE):
        sys.exit("The installation failed, for the reason above. Check the network connection, and try again.")
    stamp.write_text(wanted)


def main() -> int:
    """Hand over to the bot or to the tests."""
    arguments = sys.argv[1:]
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Harmtrack needs Python 3.11 or later. Get it from https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=auto", *arguments[1:]], cwd=HERE)
    install("demo")
    os.environ["HARMTRACK_LAUNCHER"] = str(HERE / "run.py")
    command = [str(PROGRAMS / "harmtrack"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)  # The bot takes this process over, so signals reach it.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the bot too. Let it finish.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
