"""Writes the lines from which a live card tells how it went for each character."""

from bot.engine.sheet import Character
from bot.play.state.kinds import CARD_LINE
from bot.play.state.records import CardLine, Key
from bot.play.state.table import Table, new_id
from bot.text.narration import Told


def add(table: Table, key: Key, character: Character) -> None:
    """Put on a card what this action did to a character, if the table may know of them."""
    if table.public.sees(character):
        told = table.report.parts[character.id].told(table.rules)
        table.subjects(CARD_LINE)[new_id()] = make(table, key, character, told)


def make(table: Table, key: Key, character: Character, told: Told) -> CardLine:
    """Make a line of this action's."""
    return CardLine(str(key), character.id, table.caller.action, told, by_gm=not table.owns(character))
