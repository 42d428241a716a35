"""Reads the standard rules."""

import tomllib
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

import msgspec

from bot.engine.rules import Rules


class RulebookError(Exception):
    """A file in `data/` is missing or wrong."""


def read_rules(folder: Traversable) -> Rules:
    """Join a folder's TOML files into the rules."""
    tables: dict[str, object] = {}
    for file in folder.iterdir():
        if file.name.endswith(".toml"):
            try:
                tables |= tomllib.loads(file.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise RulebookError(f"The rule file {file.name} is damaged: {error}.") from error
    try:
        return msgspec.convert(tables, Rules)
    except msgspec.ValidationError as error:
        raise RulebookError(f"The rule files are damaged: {error}.") from error


@cache
def standard_rules() -> Rules:
    """Give the rules that ship with the bot."""
    return read_rules(resources.files("data"))
