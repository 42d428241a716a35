"""A campaign as JSON: its name, house rules and characters. GMs, channels and history stay behind."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta, Struct, field

from bot.engine import limits
from bot.engine.names import fold, quote, valid_name
from bot.engine.rules import HouseRules, Rules
from bot.engine.sheet import Character
from bot.store.formats import character_file, decoding, rules_file, shape

FORMAT = "harmtrack.campaign"
VERSION = 1


class MemberFile(character_file.SheetFile, kw_only=True):
    """A character in a campaign. One with no player is an NPC."""

    player: Annotated[int, Meta(ge=1, le=2**63 - 1)] | None = None
    active: bool = False


class HouseRulesFile(Struct):
    """The campaign's departures from the standard rules."""

    rulings: dict[str, object] = {}
    conditions: rules_file.Catalogue = []
    dropped: Annotated[list[str], Meta(max_length=limits.CATALOGUE)] = []


class CampaignFile(Struct, kw_only=True):
    """The whole file."""

    format: str = FORMAT
    version: Annotated[int, Meta(ge=1, le=VERSION)] = VERSION
    name: str = ""
    house_rules: HouseRulesFile = field(default_factory=HouseRulesFile)
    characters: Annotated[list[MemberFile], Meta(max_length=limits.CHARACTERS)]


@dataclass(frozen=True)
class Imported:
    """A campaign that was read and checked. Its characters have no ids yet."""

    name: str
    house: HouseRules
    characters: list[Character]


def write(name: str, house: HouseRules, characters: Iterable[Character], active: set[int]) -> bytes:
    """Export a campaign. A player's id is text, because some editors round long numbers."""
    members = [
        character_file.sheet_to_keys(character)
        | ({"player": str(character.player), "active": character.id in active} if character.player else {})
        for character in characters
    ]
    house_rules = {
        "rulings": house.rulings,
        "conditions": [rules_file.entry_to_file(entry) for entry in house.conditions],
        "dropped": house.dropped,
    }
    return character_file.dump(
        {
            "format": FORMAT,
            "version": VERSION,
            "name": name,
            "house_rules": house_rules,
            "characters": members,
        }
    )


def read(data: bytes, standard: Rules) -> Imported:
    """Read a campaign, and check its characters against its own house rules."""
    file = shape.fit(decoding.read_json(data), CampaignFile, format_name=FORMAT, version=VERSION)
    with shape.at("name"):
        name = file.name and valid_name(file.name)
    for dropped in file.house_rules.dropped:
        if not standard.entry(dropped):
            shape.refuse("house_rules.dropped", f"there is no standard condition {quote(dropped)}.")
    rules = standard.under(
        HouseRules(
            rules_file.rulings_from_file(file.house_rules.rulings, standard, "house_rules.rulings"),
            rules_file.catalogue_from_file(file.house_rules.conditions, "house_rules.conditions"),
            tuple(file.house_rules.dropped),
        )
    )
    rules_file.check(rules, "house_rules")
    characters: dict[tuple[str, bool], Character] = {}
    for index, member in enumerate(file.characters):
        place = shape.item_at("characters", index, member.name)
        if member.player and (member.npc or member.hidden):
            shape.refuse(place, "a character with a player cannot be an NPC or hidden.")
        key = (fold(member.name), member.hidden)  # A player may have taken a hidden NPC's name.
        if key in characters:
            shape.refuse(place, f"the name {characters[key].name} is in the file twice.")
        character = character_file.sheet_from_file(member, rules, place)
        characters[key] = replace(character, player=member.player, hidden=member.hidden, chosen=int(member.active))
    return Imported(name, standard.departures(rules), list(characters.values()))
