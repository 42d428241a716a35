"""Loads the standard rules from `data/`, and rejects values that the code could not run or export."""

import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

import msgspec

from bot.engine import limits
from bot.engine.downtime import RECOVERABLE
from bot.engine.errors import RefusedError
from bot.engine.names import fold, listed, quote, valid_name
from bot.engine.rules import Rules
from bot.engine.terms import Box, Response, Result, Side
from bot.engine.track import STRESS_BOXES
from bot.store.formats import rules_file, shape

# Stored sheets, exported files and the commands' options all depend on these values.
_STRESS_MARKS = 4
_HOLDS = 3
_MOST_LASTING = 3
_FIRST_BOX = {Side.PHYSICAL: Box.FATIGUE, Side.MENTAL: Box.FOG}

_POINTS, _TRACK, _COST = (1, limits.HARM), (1, limits.TRACK), (1, limits.ACTIONS)
_RULINGS = {
    "default_rating": (0, limits.RATING),
    "max_rating": (1, limits.RATING),
    "resist_messy": (0, limits.HARM),
    "resist_dire": (0, limits.HARM),
    "longest_track": _TRACK,
    "downtime_actions": _COST,
    "rest_cost": _COST,
    "rest_clears": (0, _STRESS_MARKS * len(STRESS_BOXES)),
    "rest_ticks": _TRACK,
    **{f"recover_{box}": _COST for box in RECOVERABLE},
    **{f"impact_{source}": (0, limits.IMPACT) for source in (*Result, "assisted")},
}
"""The rulings that the code reads by name, each with the widest range that the code supports."""


class RulebookError(Exception):
    """A file in `data/` is missing or wrong."""


def read_rules(folder: Traversable) -> Rules:
    """Merge a folder's TOML files into `Rules`. Raise `RulebookError` if they are invalid."""
    tables: dict[str, object] = {}
    for file in folder.iterdir():
        if file.name.endswith(".toml"):
            try:
                tables |= tomllib.loads(file.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise RulebookError(f"The rule file {file.name} is damaged: {error}.") from error
    try:
        rules = msgspec.convert(tables, Rules)
    except msgspec.ValidationError as error:
        raise RulebookError(f"The rule files are damaged: {error}.") from error
    try:
        for check in (_check_track, _check_lasting, _check_rolls, _check_holds, _check_rulings, _check_passages):
            check(rules)
        _check_catalogue(rules)
        rules_file.check(rules, "")
    except RefusedError as error:
        raise RulebookError(f"The rule files cannot be played. {error}") from error
    return rules


@cache
def standard_rules() -> Rules:
    return read_rules(resources.files("data"))


def _check_track(rules: Rules) -> None:
    _require_all("boxes in track.toml", Box, rules.boxes)
    for box, rule in rules.boxes.items():
        size = _STRESS_MARKS if box in STRESS_BOXES else 1
        if rule.size != size:
            shape.refuse(f"boxes.{box}.size in track.toml", f"it must be {size}, as in stored sheets and exports.")
        _require_within(f"boxes.{box}.threat in track.toml", rule.threat, 0, limits.DICE)
        if rule.spills is box:
            shape.refuse(f"boxes.{box}.spills in track.toml", "a box cannot spill into itself.")
    for side, first in _FIRST_BOX.items():
        if rules.side(side)[:1] != [first]:
            shape.refuse(f"boxes.{first} in track.toml", f"it must be the first box of the {side} side.")


def _check_lasting(rules: Rules) -> None:
    lasting = {box: rule.lasting for box, rule in rules.boxes.items() if rule.lasting}
    for box, name in lasting.items():
        with shape.at(place := f"boxes.{box}.lasting in track.toml"):
            valid_name(name)
        if box in STRESS_BOXES:
            shape.refuse(place, "only a box of one mark can bring a condition.")
        if sum(fold(other) == fold(name) for other in lasting.values()) > 1:
            shape.refuse(place, f"another box brings {quote(name)} too.")
    if len(lasting) > _MOST_LASTING:
        shape.refuse("boxes in track.toml", f"{_MOST_LASTING} boxes at most can bring a lasting condition.")


def _check_rolls(rules: Rules) -> None:
    _require_all("responses in responses.toml", Response, rules.responses)
    _require_all("results in results.toml", Result, rules.results)
    for response, rule in rules.responses.items():
        _require_within(f"responses.{response}.threat in responses.toml", rule.threat, 0, limits.DICE)


def _check_holds(rules: Rules) -> None:
    if len(rules.holds) != _HOLDS:
        shape.refuse("holds in restrained.toml", f"there must be {_HOLDS}, as in /gm restrain and exports.")
    for index, hold in enumerate(rules.holds):
        with shape.at(f"{shape.item_at('holds', index)} in restrained.toml"):
            valid_name(hold.name)


def _check_rulings(rules: Rules) -> None:
    meanings = [meaning for rule in rules.results.values() for meaning in rule.actions.values()]
    harms = {key: _POINTS for meaning in meanings for key in (meaning.takes, meaning.deals) if key}
    tracks = {f"{rule.lasting.lower()}_track": _TRACK for rule in rules.boxes.values() if rule.lasting}
    _require_all("rulings in rulings.toml", _RULINGS | harms | tracks, rules.rulings)
    for key, (least, most) in (*_RULINGS.items(), *harms.items(), *tracks.items()):
        _require_within(f"rulings.{key}.least in rulings.toml", rules.rulings[key].least, least, most)
        _require_within(f"rulings.{key}.most in rulings.toml", rules.rulings[key].most, least, most)
    for key, ruling in rules.rulings.items():
        _require_within(f"rulings.{key}.value in rulings.toml", ruling.value, ruling.least, ruling.most)


def _check_passages(rules: Rules) -> None:
    numbers = {key: ruling.value for key, ruling in rules.rulings.items()}
    passages = {
        **{f"boxes.{box} in track.toml": rule for box, rule in rules.boxes.items()},
        **{f"responses.{response} in responses.toml": rule for response, rule in rules.responses.items()},
        **{f"procedures.{name} in procedures.toml": rule for name, rule in rules.procedures.items()},
    }
    for place, passage in passages.items():
        try:
            passage.rule.format_map(numbers)
            passage.ruling.format_map(numbers)
            passage.without_track.format_map(numbers)
        except (LookupError, ValueError, AttributeError, TypeError) as error:
            shape.refuse(place, f"braces must hold the name of a number in rulings.toml ({error}).")


def _check_catalogue(rules: Rules) -> None:
    """Check that the standard conditions are valid in a rules file, since /campaign rules exports them in one."""
    files = []
    for entry in rules.conditions:
        try:
            files.append(rules_file.entry_to_file(entry))
        except msgspec.ValidationError as error:
            shape.refuse(f"conditions ({entry.name}) in conditions.toml", f"{error}.")
    rules_file.catalogue_from_file(files, "conditions")


def _require_all(place: str, wanted: Iterable[str], given: Collection[str]) -> None:
    if missing := [key for key in wanted if key not in given]:
        shape.refuse(place, f"{listed(missing)} {'is' if len(missing) == 1 else 'are'} missing.")


def _require_within(place: str, value: int, least: int, most: int) -> None:
    with shape.at(place):
        limits.within("it", value, least, most)
