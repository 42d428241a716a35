"""Exports and imports a campaign as JSON. Its GMs, channels and history are not exported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct, field, json

from bot.engine import limits, notes
from bot.engine.errors import LimitError
from bot.engine.names import fold, numbered, quote, tidy, valid_name
from bot.engine.rules import HouseRules, Rules
from bot.engine.sheet import Character, Clock
from bot.store.formats import character_file, decoding, rules_file, shape

FORMAT = "harmtrack.campaign"
VERSION = 1
_LONGEST_LINE, _LATEST = 100_000, 2**34


class MemberFile(character_file.SheetFile, kw_only=True):
    """A character in a campaign file. A character with no `player` is an NPC."""

    player: Annotated[int, Meta(ge=1, le=2**63 - 1)] | None = None
    active: bool = False


class HouseRulesFile(Struct):
    rulings: dict[str, object] = {}
    conditions: rules_file.Catalogue = []
    dropped: Annotated[list[str], Meta(max_length=limits.CATALOGUE)] = []


class SceneFile(Struct, omit_defaults=True):
    """A scene in a campaign file. If `readers` (user ids) is present, even as an empty list, the scene is private."""

    name: str = ""
    date: str = ""
    text: Annotated[str, Meta(max_length=limits.NOTES)] = ""
    lines: list[Annotated[str, Meta(max_length=_LONGEST_LINE)]] = []
    gm_lines: list[Annotated[str, Meta(max_length=_LONGEST_LINE)]] = []
    readers: list[Annotated[int, Meta(ge=1, le=2**63 - 1)]] | None = None


class CampaignFile(Struct, kw_only=True):
    format: str = FORMAT
    version: Annotated[int, Meta(ge=1, le=VERSION)] = VERSION
    name: str = ""
    house_rules: HouseRulesFile = field(default_factory=HouseRulesFile)
    characters: Annotated[list[MemberFile], Meta(max_length=limits.CHARACTERS)] = []
    clocks: Annotated[list[character_file.ClockFile], Meta(max_length=limits.CLOCKS)] = []
    notes: Annotated[str, Meta(max_length=limits.NOTES)] = ""
    bestiary: Annotated[list[character_file.SheetFile], Meta(max_length=limits.BESTIARY)] = []
    story: Annotated[list[SceneFile], Meta(max_length=limits.SCENES_IN_A_FILE)] = []


@dataclass(frozen=True)
class ToldScene:
    """A scene as text, for export or import. `at` is its Unix time, or 0 if that is unknown."""

    name: str
    at: int
    text: str
    lines: tuple[str, ...]
    gm_lines: tuple[str, ...]
    readers: tuple[int, ...] | None


@dataclass(frozen=True)
class Prepared:
    notes: str = ""
    bestiary: tuple[Character, ...] = ()
    story: tuple[ToldScene, ...] = ()


_NOTHING = Prepared()


@dataclass(frozen=True)
class Imported:
    """A parsed and validated campaign. Its characters have no ids yet."""

    name: str
    house: HouseRules
    characters: list[Character]
    renamed: tuple[tuple[str, str], ...] = ()  # (old, new) for each duplicate name that was given a number.
    clocks: tuple[Clock, ...] = ()
    prepared: Prepared = Prepared()


def write(
    name: str,
    house: HouseRules,
    rules: Rules,
    characters: Sequence[Character],
    active: set[int],
    clocks: Sequence[Clock] = (),
    prepared: Prepared = _NOTHING,
) -> bytes:
    """Export a campaign. Player ids are written as strings, because some editors round long numbers."""
    held = sum(len(each.conditions) + len(each.questions) for each in (*characters, *prepared.bestiary))
    if held > limits.HELD_IN_A_FILE:
        raise LimitError(
            f"A file holds {limits.HELD_IN_A_FILE:,} conditions, marks and questions, and this campaign has more. "
            "Whoever hosts the bot can save it with `harmtrack backup`."
        )
    members = [
        character_file.sheet_to_keys(character, rules)
        | ({"player": str(character.player), "active": character.id in active} if character.player else {})
        for character in characters
    ]
    house_rules = {
        "rulings": house.rulings,
        "conditions": [rules_file.entry_to_file(entry) for entry in house.conditions],
        "dropped": house.dropped,
    }
    keys: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "house_rules": house_rules,
        "characters": members,
    }
    optional = {
        "clocks": character_file.clocks_to_file(clocks),
        "notes": prepared.notes,
        "bestiary": [character_file.sheet_to_keys(kind, rules) for kind in prepared.bestiary],
        "story": list(map(_scene_to_keys, prepared.story)),
    }
    return decoding.pack(keys | {key: value for key, value in optional.items() if value}, decoding.CAMPAIGN)


def read(data: bytes, standard: Rules) -> Imported:
    """Parse a campaign file. Its characters are validated against the house rules in the same file."""
    file = shape.fit(decoding.read_json(data, decoding.CAMPAIGN), CampaignFile, format_name=FORMAT, version=VERSION)
    held = sum(
        len(each.conditions) + len(each.permanent) + len(each.waiting) for each in (*file.characters, *file.bestiary)
    )
    if held > limits.HELD_IN_A_FILE:
        shape.refuse("characters", f"the limit is {limits.HELD_IN_A_FILE:,} conditions, marks and questions in all.")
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
    characters = []
    for index, member in enumerate(file.characters):
        place = shape.item_at("characters", index, member.name)
        if member.player and (member.npc or member.hidden or member.extra or member.veiled):
            shape.refuse(place, "a character with a player cannot be an NPC, an extra, veiled or hidden.")
        character = character_file.sheet_from_file(member, rules, place)
        character = replace(character, player=member.player, hidden=member.hidden, veiled=member.veiled)
        characters.append(replace(character, chosen=int(member.active)))
    if len(json.encode(characters)) > limits.STORED_BYTES:
        shape.refuse("characters", f"the limit is {limits.STORED_BYTES >> 20} MiB of sheets. Import them in two files.")
    renamed = tuple(_number_twins(characters, [member.name for member in file.characters]))
    clocks = character_file.clocks_from_file(file.clocks, "clocks", on_a_sheet=False)
    return Imported(name, standard.departures(rules), characters, renamed, clocks, _prepared(file, rules))


def _prepared(file: CampaignFile, rules: Rules) -> Prepared:
    kinds: list[Character] = []
    for index, kind in enumerate(file.bestiary):
        place = shape.item_at("bestiary", index, kind.name)
        sheet = character_file.sheet_from_file(kind, rules, place)
        if sheet.marks or sheet.clocks or sheet.questions or any(not held.is_secret for held in sheet.conditions):
            shape.refuse(place, 'a kind is unmarked, with no clocks, and its conditions need "secret": "gm".')
        if any(fold(other.name) == fold(sheet.name) for other in kinds):
            shape.refuse(place, "this kind is in the file twice.")
        kinds.append(replace(sheet, hidden=kind.hidden, veiled=kind.veiled))
    story = tuple(_scene_from_file(each, shape.item_at("story", at, each.name)) for at, each in enumerate(file.story))
    with shape.at("notes"):
        return Prepared(notes.valid(file.notes), tuple(kinds), story)


def _scene_to_keys(scene: ToldScene) -> dict[str, object]:
    date = datetime.fromtimestamp(scene.at, UTC).isoformat()
    keys = {"name": scene.name, "date": date, "text": scene.text, "lines": scene.lines, "gm_lines": scene.gm_lines}
    readers = {} if scene.readers is None else {"readers": list(map(str, scene.readers))}
    return {**{key: value for key, value in keys.items() if value}, **readers}


def _scene_from_file(file: SceneFile, place: str) -> ToldScene:
    try:
        date = datetime.fromisoformat(file.date) if file.date else None
        at = int(date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC).timestamp()) if date else 0
    except (ValueError, OverflowError):
        at = -1
    if not 0 <= at < _LATEST:
        shape.refuse(
            shape.inside(place, "date"), f"expected a date of play such as 2026-12-30, not {quote(file.date)}."
        )
    lines, gm_lines = (tuple(filter(None, map(tidy, each))) for each in (file.lines, file.gm_lines))
    readers = None if file.readers is None else tuple(dict.fromkeys(file.readers))
    with shape.at(place):
        return ToldScene(file.name and valid_name(file.name), at, notes.valid(file.text), lines, gm_lines, readers)


def _number_twins(characters: list[Character], written: list[str]) -> Iterator[tuple[str, str]]:
    """Append a number, in place, to each name that normalizes to an earlier one. Yield (old name, new name).

    Older releases allowed non-ASCII lookalikes. Raise if the names as `written` in the file are equal or both ASCII.
    """
    taken = {fold(character.name) for character in characters}
    first: dict[tuple[str, bool], int] = {}  # A player may have taken a hidden NPC's name.
    for index, character in enumerate(characters):
        twin = first.setdefault((fold(character.name), character.hidden), index)
        if twin == index:
            continue
        if written[index] == written[twin] or (written[index] + written[twin]).isascii():
            place = shape.item_at("characters", index, character.name)
            shape.refuse(place, f"the name {characters[twin].name} is in the file twice.")
        numbers = islice(numbered(character.name[: limits.NAME - 4].rstrip()), 1, None)
        free = next(name for name in numbers if fold(name) not in taken)
        taken.add(fold(free))
        characters[index] = replace(character, name=free)
        yield character.name, free
