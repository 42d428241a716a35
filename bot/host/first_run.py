"""The first run: the guided set-up for someone who has never run a bot, and installing the demo."""

import asyncio
import getpass
import importlib
import os
import subprocess
import sys
from importlib.util import find_spec

from bot import config
from bot.host import network
from bot.ui.boards import invite_link

_CHOICE = """
What would you like to do?

  1. Try the demo: a table in your browser, with no Discord account
  2. Set the bot up for your Discord server, in about three minutes
"""
_STEPS = """
Discord gives every bot a secret token. To get yours:

  1. Open https://discord.com/developers/applications and log in.
  2. Press New Application, name it Harmtrack, and press Create.
  3. Open Bot in the menu on the left, press Reset Token, then Copy.

Leave everything else as it is: the bot needs no privileged intent.
"""

_MODULES = ("linkify_it", "markdown_it", "PIL", "regex", "simcord")


def wants_demo() -> bool:
    print(_CHOICE)
    return _choose("Type 1 or 2, then Enter [1]: ", ("1", "demo"), ("2", "setup"))


def set_up() -> config.Setting:
    """Ask for a token until Discord accepts one, save it, and print the invite link.

    Discord shows a token only once, so the user may save it unchecked if Discord cannot be reached.
    """
    print(_STEPS)
    while True:
        try:
            token = config.valid_token(getpass.getpass("Paste the token, then Enter. It will not show: "), "That")
            if token:
                application = _check(token)
                break
        except (config.ConfigError, network.RefusedTokenError) as error:
            print(error)
    try:
        file = config.save_token(token)
    except OSError as error:
        raise config.ConfigError(
            f"The token is not saved: {error.filename} cannot be written: {error.strerror}."
        ) from None
    if application is None:
        print(f"\nThe token is saved unchecked in {file}, for your user alone.")
        print("The bot prints the link that adds it to your server once it reaches Discord.\n")
    else:
        print(f"\nThe token works. It is saved in {file}, for your user alone.")
        print(f"Add the bot to your server with this link, then type /help there:\n{invite_link(application)}\n")
    return config.Setting(token, str(file))


def _check(token: str) -> int | None:
    """Return the token's application id, or None if the check fails and the user chooses to save it unchecked."""
    while True:
        try:
            return asyncio.run(_application_of(token))
        except network.RefusedTokenError:
            raise
        except network.DiscordError as error:
            print(error)
        if _choose("Save the token unchecked? Type y, or n to check it again [y]: ", ("y", "yes"), ("n", "no")):
            return None


def _choose(question: str, default: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Prompt until one of two choices is typed. Return True for the default, which an empty answer also picks."""
    while (typed := input(question).strip(" .").lower()) not in ("", *default, *other):
        pass
    return typed not in other


async def _application_of(token: str) -> int:
    async with network.logged_in(token, "that token") as client:
        return client.application_id or 0


def install_demo() -> None:
    """Install the demo's packages if run.py launched the bot. Raise ConfigError if they are still missing."""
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
