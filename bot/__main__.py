"""The `harmtrack` command, as run.py starts it."""

import sys

from bot.cli import main

sys.exit(main())
