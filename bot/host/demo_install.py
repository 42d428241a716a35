"""Installs or checks for the optional packages that only the demo needs."""

import importlib
import os
import subprocess
import sys
from importlib.util import find_spec

from bot import config

_MODULES = ("linkify_it", "markdown_it", "PIL", "regex", "simcord")


def ensure() -> None:
    """Raise if the demo's packages are missing. Install them first only if run.py manages this environment."""
    if launcher := os.environ.get(config.LAUNCHER):
        if subprocess.call([sys.executable, launcher, "--install-demo"]):
            raise config.ConfigError(
                f"Only the demo is missing. The bot itself is ready, and `{config.command('setup')}` sets it up."
            )
        importlib.invalidate_caches()
    if not all(map(find_spec, _MODULES)):
        raise config.ConfigError(
            f'The demo is not installed. In Harmtrack\'s folder, run: {sys.executable} -m pip install ".[demo]"'
        )
