"""Points discord.py at the loopback server in any Python that has this folder on its PYTHONPATH.

That way the unmodified `harmtrack` command is what runs, and the bot needs no setting for it.
"""

import os

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

Route.BASE = f"http://127.0.0.1:{os.environ['LOOPBACK_PORT']}/api/v10"
DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{os.environ['LOOPBACK_PORT']}/gateway")
