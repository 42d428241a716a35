"""Exports and imports the `clocks` key of a character or campaign file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct

from bot.engine import clocks, limits
from bot.engine.sheet import Clock
from bot.store.formats import shape

MOST_ON_A_SHEET = 2 * limits.CLOCKS_ON_A_SHEET  # Hidden and visible clocks each have their own limit.


class ClockFile(Struct):
    """A clock, with `ticks` of its `size` segments filled."""

    name: str
    size: Annotated[int, Meta(ge=limits.SHORTEST, le=limits.TRACK)]
    ticks: Annotated[int, Meta(ge=0, le=limits.TRACK)] = 0
    hidden: bool = False


def to_file(held: Iterable[Clock]) -> list[dict[str, object]]:
    return [{"name": c.name, "size": c.size, "ticks": c.ticks} | ({"hidden": True} if c.hidden else {}) for c in held]


def from_file(files: list[ClockFile], place: str, *, on_a_sheet: bool) -> tuple[Clock, ...]:
    """Validate a file's clocks, and return them with ids that count from 1."""
    read: list[Clock] = []
    for index, file in enumerate(files):
        here = shape.item_at(place, index, file.name)
        with shape.at(here):
            alike = [each for each in read if each.hidden == file.hidden] if on_a_sheet else read
            clock = clocks.make(
                file.name, file.size, alike, MOST_ON_A_SHEET if on_a_sheet else limits.CLOCKS, hidden=file.hidden
            )
            read.append(replace(clock, id=index + 1, ticks=limits.within("Its ticks", file.ticks, 0, file.size)))
    return tuple(read)
