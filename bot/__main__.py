"""Runs the `harmtrack` command as `python -m bot`, which is how run.py starts it."""

import sys

from bot.cli import main

sys.exit(main())
