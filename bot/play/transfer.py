"""Exporting and importing characters and campaigns, and reading the files that come in."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from bot.engine import limits
from bot.engine.errors import InputError, LimitError
from bot.engine.events import RulesAdopted
from bot.engine.names import fold
from bot.engine.rules import HouseRules
from bot.play import characters, house_rules, roster
from bot.play.table import DEFAULT_NAME, Table
from bot.store.formats import campaign_file, character_file, rules_file
from bot.text import deeds

T = TypeVar("T")


@dataclass(frozen=True)
class Upload:
    """A file that someone attached, not yet downloaded."""

    size: int
    download: Callable[[], Awaitable[bytes]]


async def read_character(upload: Upload) -> character_file.CharacterFile:
    """Download and parse a character's file."""
    return await _read(upload, limits.FILE_BYTES, character_file.parse)


async def read_campaign(table: Table, upload: Upload) -> campaign_file.Imported:
    """Download and check a campaign's file, for a GM only."""
    table.require_gm()
    return await _read(upload, limits.CAMPAIGN_FILE_BYTES, lambda data: campaign_file.read(data, table.standard))


async def read_rules(table: Table, upload: Upload) -> HouseRules:
    """Download and check a file of house rules, for a GM only."""
    table.require_gm()
    return await _read(upload, limits.FILE_BYTES, lambda data: rules_file.read(data, table.standard))


def export_character(table: Table, named: str | None) -> tuple[str, bytes]:
    """Give a character's name and file."""
    character = roster.controlled(table, named, retired=True)
    return character.name, character_file.write(character)


def import_character(table: Table, file: character_file.CharacterFile, name: str | None) -> None:
    """Add a character as the caller's own. From a GM, an NPC stays an NPC, and a hidden one hidden."""
    if name is not None:
        file = msgspec.structs.replace(file, name=name)
    character = character_file.sheet_from_file(file, table.rules)
    if table.is_gm and (file.npc or file.hidden):
        table.require_gm()
        character = replace(character, hidden=file.hidden)
    else:
        character = replace(character, player=table.caller.user, chosen=characters.next_choice(table))
    characters.admit(table, character, deeds.IS_IMPORTED)


def export_campaign(table: Table) -> tuple[str, bytes]:
    """Give the campaign's name and file, hidden NPCs and all."""
    table.require_gm()
    members = roster.sheets(table, roster.in_order(table))
    playing = (roster.active(table, player) for player in {each.player for each in members if each.player})
    active = {character.id for character in playing if character}
    return table.campaign.name, campaign_file.write(table.campaign.name, table.house, members, active)


def import_campaign(table: Table, imported: campaign_file.Imported) -> None:
    """Add a file's characters and house rules to this campaign: all of them, or none."""
    table.require_gm()
    table.announce(deeds.CAMPAIGN_IS_IMPORTED)
    if imported.house not in (HouseRules(), table.house):
        if table.house != HouseRules():
            raise InputError(
                "This campaign has house rules of its own, and the file's would overwrite them. "
                "Import into a new campaign, or reset them with /campaign rules."
            )
        table.house = imported.house
        table.report.events.append(RulesAdopted())
    taken = {fold(campaign.name) for campaign in table.campaigns.values()}
    unused = table.campaign.name == DEFAULT_NAME and not table.index
    if unused and imported.name and fold(imported.name) not in taken:
        table.campaign = replace(table.campaign, name=imported.name)
    for character in imported.characters:
        characters.admit(table, character, deeds.IS_IMPORTED)
    house_rules.check_fit(table, table.standard.under(table.house))


async def _read(upload: Upload, limit: int, parse: Callable[[bytes], T]) -> T:
    if upload.size > limit:
        shown = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise LimitError(f"That file is {upload.size:,} bytes, and the limit is {shown}.")
    return await asyncio.to_thread(parse, await upload.download())
