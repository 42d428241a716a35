"""Keeps the commands that Discord holds in step with the bot's own."""

import hashlib
import json
import logging
from collections.abc import Mapping
from typing import Any

from discord import app_commands

from bot.store import upkeep
from bot.store.database import Database

_COMPARED = ("name", "description", "type", "min_value", "max_value")

log = logging.getLogger(__name__)


def differing(tree: app_commands.CommandTree[Any], fetched: list[app_commands.AppCommand]) -> list[str]:
    """Name the commands that Discord lacks, has as well, or has with other options."""
    ours = {command.name: _outline(command.to_dict(tree)) for command in tree.get_commands()}
    held = {command.name: _outline(command.to_dict()) for command in fetched}
    return sorted(name for name in ours | held if ours.get(name) != held.get(name))


async def sync_if_changed(tree: app_commands.CommandTree[Any], database: Database) -> dict[str, int]:
    """Sync unless these very commands were sent last, and nothing has replaced them since. Give their ids by name."""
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
    """Keep what a user would notice. Discord adds keys of its own, and drops those that hold their default."""
    return [
        *(node.get(key) for key in _COMPARED),
        *(bool(node.get(key)) for key in ("required", "autocomplete")),
        [(choice["name"], choice["value"]) for choice in node.get("choices") or ()],
        [_outline(option) for option in node.get("options") or ()],
    ]
