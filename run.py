"""Installs Harmtrack's dependencies in `.venv`, the first time, and runs the source beside this file.

python run.py                   runs the bot, or offers the demo if it has no token
python run.py test              runs the tests
python run.py --install-demo    adds the demo's packages, as the bot does when it is asked for the demo
python run.py --help            lists everything else
"""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE / "pyproject.toml"
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
MOST_TEST_WORKERS = 12
VERSION = ".".join(map(str, sys.version_info[:3]))

# What pip says, and the advice for it. The first match wins, since pip ends most failures with "No matching".
ADVICE = (
    ("No space left|not enough space|quota exceeded", "The disk is full. Make some room, and try again."),
    (
        "Permission denied|Access is denied|Read-only file system|used by another process",
        "A file could not be written. Stop Harmtrack if it is running, and check that this folder is yours.",
    ),
    (
        "Failed building wheel|Getting requirements to build wheel|metadata-generation-failed",
        f"A package has no ready build for Python {VERSION} on this system. Try the Python release before it.",
    ),
    ("CERTIFICATE_VERIFY_FAILED", "Python does not trust the server's certificate. Check the clock, and any proxy."),
    (
        "connection broken by|ConnectionError|ProxyError|timed out|Failed to (establish|connect|resolve)",
        "The packages could not be fetched. Check the network connection, and try again.",
    ),
    ("No matching distribution", f"pip found no release of that package for Python {VERSION} on this system."),
)


def environment_fits() -> bool:
    """Tell whether `.venv` was made by this very Python, and still works."""
    probe = "import os, pip, sys; sys.exit(not os.path.samefile(sys.base_prefix, sys.argv[1]))"
    try:
        made_by = (ENVIRONMENT / "pyvenv.cfg").read_text(encoding="utf-8", errors="replace").splitlines()
        answer = subprocess.call([PYTHON, "-I", "-c", probe, sys.base_prefix], stderr=subprocess.DEVNULL)
    except OSError:
        return False
    return answer == 0 and f"version = {VERSION}" in made_by


def make_environment() -> None:
    """Make `.venv` afresh, unless it fits."""
    if environment_fits():
        return
    if ENVIRONMENT.exists():
        print(f"{ENVIRONMENT} does not work with this Python, {VERSION}, so it is being rebuilt.", flush=True)
    attempt(
        [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
        otherwise="On Debian or Ubuntu, run: sudo apt install python3-venv",
    )


def requirements(extra: str = "") -> "list[str]":
    """Return the bot's dependencies from pyproject.toml, with those of an extra and of any extra that it names."""
    import tomllib  # A Python that is too old has none, and must get as far as being told so.

    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    packages = list(project["dependencies"])
    for package in project["optional-dependencies"][extra] if extra else []:
        own = re.fullmatch(r"harmtrack\[(\w+)\]", package)
        packages += requirements(own[1]) if own else [package]
    return list(dict.fromkeys(packages))


def install(part: str, packages: "list[str]") -> None:
    """Install one part's packages, unless the same list was installed before."""
    stamp, wanted = ENVIRONMENT / f"installed-{part}", "\n".join(packages).encode()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing the {part} into {ENVIRONMENT}. This takes a minute, once.", flush=True)
    attempt([str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages])
    stamp.write_bytes(wanted)


def attempt(command: "list[str]", otherwise: str = "") -> None:
    """Run a step of the installation. If it fails, exit with the advice that fits what it said."""
    said = ""
    with subprocess.Popen(command, cwd=HERE, stderr=subprocess.PIPE, text=True, errors="replace") as step:
        for line in step.stderr or ():
            print(line, end="", file=sys.stderr)
            said += line
    if step.returncode:
        advice = next((advice for sign, advice in ADVICE if re.search(sign, said)), otherwise)
        sys.exit(f"The installation failed, for the reason above. {advice}".strip())


def run_tests(arguments: "list[str]") -> int:
    """Run pytest on every core. The slow tests mostly wait, so they get two workers to a core."""
    install("tests", requirements("test"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each bot that a test starts would compile the source again.
    workers = min((2 if "--slow" in arguments else 1) * (os.cpu_count() or 1), MOST_TEST_WORKERS)
    return subprocess.call([PYTHON, "-m", "pytest", f"-n{workers}", "--dist=worksteal", *arguments], cwd=HERE)


def main() -> int:
    """Hand over to the bot or to the tests."""
    arguments = sys.argv[1:]
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Harmtrack needs Python 3.11 or later. Get it from https://www.python.org/downloads/")
    make_environment()
    # An editable install would need a .pth file, which Python 3.11 misreads on Windows and skips if macOS hides it.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
    if arguments[:1] == ["test"]:
        return run_tests(arguments[1:])
    install("bot", requirements())
    if arguments == ["--install-demo"]:
        install("demo", requirements("demo"))
        return 0
    os.environ["HARMTRACK_LAUNCHER"] = str(HERE / "run.py")
    command = [str(PYTHON), "-P", "-m", "bot", *arguments]  # With -P, nothing is imported from the current folder.
    if os.name != "nt":
        os.execv(command[0], command)  # The bot takes this process over, so signals reach it.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the bot too. Let it finish.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
