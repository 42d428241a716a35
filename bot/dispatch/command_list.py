"""Syncs the bot's slash commands to Discord."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import discord
from discord import app_commands

from bot.dispatch.client import GameClient
from bot.engine.errors import RefusedError
from bot.keeper.http import NotNowError, one_try
from bot.store import upkeep
from bot.store.database import Database
from bot.ui.posts import DELIVERY_FAULTS

_COMPARED = ("name", "description", "type", "min_value", "max_value")
RETRY_SECONDS = 30.0
_MEANWHILE = "Until then, a new or changed command may be missing."
_REFUSALS = {  # By Discord's error code.
    50001: "The application may not have commands. Add the bot to a server again with its link, and restart it.",
    50035: "One of them breaks Discord's rules. Update Harmtrack, or undo any change to its commands, and restart it.",
    50240: "The application has an Activity, whose launch command they would replace. "
    "Make a new application for Harmtrack, and run setup with its token.",
}

log = logging.getLogger(__name__)


def differing(tree: app_commands.CommandTree[Any], fetched: list[app_commands.AppCommand]) -> list[str]:
    """Return the names of the commands that are missing, extra or different on Discord."""
    ours = {command.name: _outline(command.to_dict(tree)) for command in tree.get_commands()}
    held = {command.name: _outline(command.to_dict()) for command in fetched}
    return sorted(name for name in ours | held if ours.get(name) != held.get(name))


async def keep_sending(client: GameClient) -> None:
    """Sync the commands, retrying until that succeeds or Discord rejects them."""
    while True:
        pause = RETRY_SECONDS
        try:
            async with one_try():
                client.command_ids = await sync_if_changed(client.tree, client.game.database)
        except discord.HTTPException as error:  # `one_try` turns temporary errors into NotNowError.
            cause = _REFUSALS.get(error.code, "Update Harmtrack, and restart it.")
            log.error("Discord refused the bot's commands. %s %s Discord said: %s", cause, _MEANWHILE, error)
            return
        except (NotNowError, RefusedError, *DELIVERY_FAULTS) as error:
            cause = f"The commands could not be sent ({str(error) or type(error).__name__})."
            if isinstance(error, NotNowError) and error.pause:
                cause, pause = "Discord limits how often a bot may send its commands.", error.pause
            wait = timedelta(seconds=round(pause))
            log.warning("%s Leave the bot running, and it tries again in %s. %s", cause, wait, _MEANWHILE)
        else:
            return
        await asyncio.sleep(pause)


async def sync_if_changed(tree: app_commands.CommandTree[Any], database: Database) -> dict[str, int]:
    """Upload the commands if they differ from the last upload or from Discord's list. Return their ids by name."""
    payload = [tree.client.application_id, [command.to_dict(tree) for command in tree.get_commands()]]
    digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
    sent_last = await database.read(lambda db: upkeep.fact(db, "commands"))
    held = await tree.fetch_commands() if digest == sent_last else []
    if differing(tree, held):
        held = await tree.sync()
        await database.write(lambda db: upkeep.save_fact(db, "commands", digest))
        log.info("Sent Discord the commands.")
    return {command.name: command.id for command in held}


def _outline(node: Mapping[str, Any]) -> list[object]:
    """Normalize a command or option for comparison, because Discord's copy has extra keys and omits defaults."""
    return [
        *(node.get(key) for key in _COMPARED),
        *(bool(node.get(key)) for key in ("required", "autocomplete")),
        [(choice["name"], choice["value"]) for choice in node.get("choices") or ()],
        [_outline(option) for option in node.get("options") or ()],
    ]
