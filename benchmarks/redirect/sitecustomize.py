"""Points discord.py at the loopback server in any Python that has this folder on its PYTHONPATH.

That way the unmodified `harmtrack` command is what runs, and the bot needs no setting for it.
"""

import os
from importlib.util import find_spec

if find_spec("discord"):  # The Python that starts run.py has none.
    import yarl
    from discord.gateway import DiscordWebSocket
    from discord.http import Route

    _ADDRESS = f"127.0.0.1:{os.environ['LOOPBACK_PORT']}"
    _WEB, _SOCKET = ("https", "wss") if os.environ.get("LOOPBACK_TLS") else ("http", "ws")

    Route.BASE = f"{_WEB}://{_ADDRESS}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{_SOCKET}://{_ADDRESS}/gateway")
