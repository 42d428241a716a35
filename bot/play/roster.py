"""Finds the characters that someone means, among those that exist for them."""

import re

from bot.engine import names
from bot.engine.errors import InputError, NotFoundError, RuleError
from bot.engine.names import fold
from bot.engine.sheet import Character
from bot.play.errors import StaleError
from bot.play.table import Table

Named = str | int | None
"""A character as typed, or the id in a button, or None for the caller's active one."""

HIDDEN, VISIBLE = "hidden", "visible"
_NUMBER = re.compile(r"\d+")


def in_order(table: Table) -> list[Character]:
    """List all who exist for the caller: player characters first, and Bandit 2 before Bandit 10."""
    return sorted(
        filter(table.can_see, table.characters.values()),
        key=lambda c: (
            c.player is None,
            _NUMBER.sub(lambda number: number[0].zfill(4), fold(c.name)),
            c.hidden,
        ),
    )


def in_play(table: Table) -> list[Character]:
    """List those who exist for the caller and are not retired."""
    return [character for character in in_order(table) if not character.retired]


def party(table: Table) -> list[Character]:
    """List the player characters in play."""
    found = [character for character in in_play(table) if character.player]
    if not found:
        raise NotFoundError("Nobody is in the party yet. Each player joins with /character create.")
    return found


def active(table: Table, player: int) -> Character | None:
    """Give the character in play that a player made or chose last."""
    theirs = (c for c in table.characters.values() if c.player == player and not c.retired)
    return max(theirs, key=lambda character: (character.chosen, fold(character.name)), default=None)


def find(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Find one character, whoever plays them."""
    if named is None:
        character = active(table, table.caller.user)
        if character is None:
            otherwise = ", or name one with the character option" if table.is_gm else ""
            raise NotFoundError(f"You have no character here yet. Make one with /character create{otherwise}.")
    elif isinstance(named, int):
        character = table.characters.get(named)
        if character is None or not table.can_see(character):
            raise StaleError
    else:
        character = _by_name(table, named, retired=retired)
    if character.retired and not retired:
        raise RuleError(f"{character.name} is retired. Bring them back with /character use.")
    table.report.discreet |= character.hidden
    return character


def several(table: Table, named: Named) -> list[Character]:
    """Find one character, a list of them, or the party. Each comes once."""
    if not isinstance(named, str):
        return [find(table, named)]
    found: dict[int, Character] = {}
    for name in names.split(named):
        meant = party(table) if fold(names.unlabel(name)) == names.PARTY else [find(table, name)]
        found |= {character.id: character for character in meant}
    return list(found.values())


def controlled(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Find one character whom the caller may act for."""
    character = find(table, named, retired=retired)
    table.require_control(character)
    return character


def all_controlled(table: Table, named: Named) -> list[Character]:
    """Find some characters, all of whom the caller may act for."""
    characters = several(table, named)
    for character in characters:
        table.require_control(character)
    return characters


def for_gm(table: Table, named: Named) -> list[Character]:
    """Find the characters of a command that only a GM may use."""
    table.require_gm()
    return several(table, named)


def require_free(table: Table, name: str, *, for_id: int | None = None, hidden: bool = False) -> None:
    """Refuse a name that is taken. A hidden NPC's is taken only for another hidden one, or nobody could be told."""
    for other in table.characters.values():
        if other.id != for_id and other.hidden == hidden and fold(other.name) == fold(name):
            state = "a retired character" if other.retired else "a character"
            raise InputError(f"This campaign already has {state} named {other.name}. Pick another name.")


def _by_name(table: Table, typed: str, *, retired: bool) -> Character:
    name, _, label = typed.partition(names.LABEL_MARK)
    key = fold(name)
    known = list(filter(table.can_see, table.characters.values()))
    if not any(fold(character.name) == key for character in known):
        if key == names.PARTY or "," in name:
            raise InputError("This command takes one character at a time.")
        choices = {fold(c.name): c.name for c in in_order(table) if retired or not c.retired}
        key = fold(names.pick(name.strip(), choices.values(), "character", _where_to_look(table)))
    matches = [character for character in known if fold(character.name) == key]
    if len(matches) > 1 and not label:
        shared = matches[0].name
        raise InputError(f'A hidden NPC shares that name. Write "{shared} · {HIDDEN}" or "{shared} · {VISIBLE}".')
    return next((character for character in matches if character.hidden == (HIDDEN in label)), matches[0])


def _where_to_look(table: Table) -> str:
    where = f" This channel plays the campaign {table.campaign.name}." if len(table.campaigns) > 1 else ""
    return f"{where} /party shows who is here, and /character create makes someone new."
