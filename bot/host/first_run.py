"""The guided set-up, for someone who has never run a bot."""

import asyncio
import getpass

import discord

from bot import config
from bot.client import invite_link
from bot.host import running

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


def wants_demo() -> bool:
    """Offer the demo or the set-up."""
    print(_CHOICE)
    answers = {"": True, "1": True, "demo": True, "2": False, "setup": False}
    while (typed := input("Type 1 or 2, then Enter [1]: ").strip(" .").lower()) not in answers:
        pass
    return answers[typed]


def set_up() -> config.Setting:
    """Ask for a token until Discord takes one, save it, and print the invite link."""
    print(_STEPS)
    while True:
        try:
            token = config.valid_token(getpass.getpass("Paste the token, then Enter. It will not show: "), "That")
            if token:
                application = asyncio.run(_application_of(token))
                break
        except (config.ConfigError, running.RefusedTokenError) as error:
            print(error)
    try:
        file = config.save_token(token)
    except OSError as error:
        raise config.ConfigError(
            f"The token works, but {error.filename} cannot be written: {error.strerror}."
        ) from None
    print(f"\nThe token works. It is saved in {file}, for your user alone.")
    print(f"Add the bot to your server with this link, then type /help there:\n{invite_link(application)}\n")
    return config.Setting(token, str(file))


async def _application_of(token: str) -> int:
    with running.reaching_discord("that token"):
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(token)
            return client.application_id or 0
