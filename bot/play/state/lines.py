"""Creates `CardLine`s, which record each character's result on a live card."""

from bot.engine.sheet import Character
from bot.play.state.kinds import CARD_LINE, HARM_OFFER
from bot.play.state.records import NO_ONE, CardKind, CardLine, Key
from bot.play.state.table import Table, new_id
from bot.store import subjects
from bot.text.narration import Told


def add(table: Table, key: Key, character: Character) -> None:
    """Add a line to a card with what this action did to a character, unless the channel cannot see the character."""
    if table.public.sees(character):
        told = table.report.parts[character.id].told(table.rules)
        table.subjects(CARD_LINE)[new_id()] = make(table, key, character, told)


def make(table: Table, key: Key, character: Character, told: Told) -> CardLine:
    by_gm = not table.owns(character)
    return CardLine(str(key), character.id, table.caller.action, told, by_gm=by_gm, name=character.name)


def mark_erasure(table: Table, character: Character) -> None:
    """Add a blank line to each harm offer of a character being deleted, so that its card can report the deletion."""
    owned = subjects.owned(table.db, table.id, character.id)
    cards = {str(Key(CardKind.OFFER, id_)) for kind, id_ in owned if kind == HARM_OFFER.name}
    for card in cards:
        table.subjects(CARD_LINE)[new_id()] = CardLine(card, NO_ONE, table.caller.action, Told("", []))


def has_erasure(table: Table, key: Key) -> bool:
    """Return True if `mark_erasure` has marked this card."""
    return any(line.character == NO_ONE for line in table.subjects(CARD_LINE).tagged(str(key)).values())
