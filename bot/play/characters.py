"""Making, changing and removing characters."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from bot.engine import limits
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.events import Outcome
from bot.engine.names import fold, numbered, valid_character_name
from bot.engine.sheet import Character
from bot.engine.terms import Approach
from bot.play import roster
from bot.play.roster import Named
from bot.play.table import Table, new_id
from bot.store import history
from bot.store.history import Kind

Ratings = Mapping[Approach, int | None]
MOST_AT_ONCE = 25


def create(table: Table, name: str, ratings: Ratings) -> None:
    """Make the caller a character, and make it their active one."""
    name = valid_character_name(name)
    character = Character(0, name, _rated(table, {}, ratings), table.caller.user, chosen=next_choice(table))
    admit(table, character, f"{name} joins the party")


def create_npcs(table: Table, name: str, number: int, ratings: Ratings, *, hidden: bool) -> None:
    """Make an NPC, or several with the next free numbers."""
    table.require_gm()
    name, rated = valid_character_name(name), _rated(table, {}, ratings)
    limits.within("The count", number, 1, MOST_AT_ONCE)
    taken = {fold(other.name) for other in table.characters.values()}
    free = (each for each in numbered(name) if fold(each) not in taken)
    for each in islice(free, number) if number > 1 else [name]:
        character = Character(0, valid_character_name(each), rated, hidden=hidden)
        admit(table, character, f"{each} enters{', hidden from the players' if hidden else ''}")


def admit(table: Table, character: Character, headline: str) -> None:
    """Add a new character to the campaign, if there is room and the name is free."""
    if len(table.characters) >= limits.CHARACTERS:
        raise LimitError(f"A campaign can hold {limits.CHARACTERS} characters. Make room with /character delete.")
    roster.require_free(table, character.name, hidden=character.hidden)
    part = table.apply(Outcome(replace(character, id=new_id(table.characters))), headline)
    part.with_ratings, part.with_track = True, bool(character.marks)


def edit(table: Table, named: Named, name: str | None, ratings: Ratings) -> None:
    """Rename a character, or change their ratings."""
    character = roster.controlled(table, named, retired=True)
    edited = replace(character, ratings=_rated(table, character.ratings, ratings))
    if name is not None:
        edited = replace(edited, name=valid_character_name(name))
        roster.require_free(table, edited.name, for_id=character.id, hidden=character.hidden)
    if edited == character:
        raise InputError(f"That changes nothing about {character.name}. Give a new name or a new rating.")
    renamed = edited.name != character.name
    part = table.apply(
        Outcome(edited), f"{character.name} is now {edited.name}" if renamed else f"{edited.name} changes"
    )
    part.lines += [
        f"{approach.label} {character.ratings[approach]} → {edited.ratings[approach]}"
        for approach in Approach
        if character.ratings[approach] != edited.ratings[approach]
    ]
    part.with_ratings = True


def use(table: Table, named: Named) -> None:
    """Make a character the caller's active one, and bring them out of retirement if need be."""
    character = roster.controlled(table, named, retired=True)
    if table.owns(character):
        chosen = replace(character, retired=False, chosen=next_choice(table))
        table.apply(Outcome(chosen), f"{character.name} is now the active character")
    elif character.retired:
        table.apply(Outcome(replace(character, retired=False)), f"{character.name} is back in play")
    else:
        raise RuleError(f"{character.name} is not yours. Act for them with the character option, or use /gm assign.")


def retire(table: Table, named: Named) -> None:
    """Take characters out of play and keep their record. Their questions and their turn lapse."""
    for character in roster.all_controlled(table, named):
        retired = replace(character, retired=True, questions=(), turn_in=None)
        table.apply(Outcome(retired), f"{character.name} retires").lines.append("/character use brings them back.")


def delete(table: Table, named: Named) -> None:
    """Erase a character and their history for good."""
    character = roster.controlled(table, named, retired=True)
    del table.characters[character.id]
    history.erase(table.db, table.id, character.id)
    report = table.report
    report.kind, report.title, report.private = Kind.SETUP, "A character was erased, with their history", True


def assign(table: Table, named: Named, player: int) -> None:
    """Hand characters to a player. An NPC becomes a player character."""
    for character in roster.for_gm(table, named):
        if character.hidden:
            raise RuleError(f"{character.name} is hidden. Show them with /gm reveal first.")
        if character.player == player:
            raise RuleError(f"{character.name} is already theirs.")
        playing = roster.active(table, player)  # It stays their active one.
        assigned = replace(character, player=player, chosen=playing.chosen - 1 if playing else next_choice(table))
        table.apply(Outcome(assigned), f"{character.name} has a new player").with_ratings = True


def reveal(table: Table, named: Named, name: str | None) -> None:
    """Show hidden NPCs to the players, under a new name if theirs was taken meanwhile."""
    characters = roster.for_gm(table, named)
    if name is not None and len(characters) > 1:
        raise InputError("A new name is for one NPC at a time.")
    for character in characters:
        if not character.hidden:
            raise RuleError(f"{character.name} is not hidden.")
        shown = replace(character, hidden=False, name=valid_character_name(name or character.name))
        try:
            roster.require_free(table, shown.name)
        except InputError:
            raise InputError(f"The name {shown.name} is taken. Run /gm reveal again, with a new name.") from None
        table.apply(Outcome(shown), f"{shown.name} is revealed").with_track = True


def next_choice(table: Table) -> int:
    """Give the `chosen` that makes a character their player's active one."""
    return 1 + max((0, *(character.chosen for character in table.characters.values())))


def _rated(table: Table, current: Mapping[Approach, int], given: Ratings) -> dict[Approach, int]:
    default, most = table.rules.number("default_rating"), table.rules.number("max_rating")
    return {
        approach: current.get(approach, default)
        if (rating := given.get(approach)) is None
        else limits.within(approach.label, rating, 0, most)
        for approach in Approach
    }
