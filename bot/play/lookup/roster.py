"""Resolves names and ids to characters that the caller may see. Only the matches have their sheets loaded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from bot.engine import names
from bot.engine.audience import GMS, PUBLIC
from bot.engine.errors import InputError, LimitError, NotFoundError, RefusedError, RuleError
from bot.engine.names import fold, listed
from bot.engine.sheet import Character
from bot.engine.terms import Fate
from bot.play.errors import NoCharacterError, StaleError
from bot.play.lookup import casts
from bot.play.state.listing import Listing, Someone, ordered
from bot.play.state.table import Table
from bot.text import changes
from bot.text.wording import DOT

Named = str | int | tuple[str | int, ...] | None
"""A typed name, an id from a button, the picks from a form, or None for the caller's active character."""

HIDDEN, PRIVATE, VISIBLE = "hidden", "private", "visible"
_UNNAMED = fold(names.UNNAMED)
_GROUP_WORDS = (names.PARTY, names.EVERYONE, names.NPCS)

_WITH_REASONS = 3


def sheets(table: Table, listings: Iterable[Listing]) -> list[Character]:
    """Load sheets with their secrets, for a use case to change. For display, use `Viewer.sheets`."""
    return table.characters.many(listing.id for listing in listings)


def party(table: Table) -> list[Listing]:
    found = [listing for listing in table.viewer.in_play() if listing.player]
    if not found:
        raise NotFoundError("Nobody is in the party yet. Each player joins with /character create.")
    return found


def active(table: Table, player: int) -> Listing | None:
    """Return the player's active character: the one in play that they created or chose last."""
    return active_among(table.index.values(), player)


def active_among(listings: Iterable[Listing], player: int | None) -> Listing | None:
    theirs = (each for each in listings if player and each.player == player and not each.retired)
    return max(theirs, key=lambda listing: (listing.chosen, fold(listing.name)), default=None)


def find(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Return one character's full sheet, secrets included, without checking that the caller controls them."""
    return table.characters[_one(table, named, retired=retired).id]


def resolve(table: Table, named: Named, *, channel: int | None = None, retired: bool = False) -> list[Listing]:
    """Return the characters meant by a name, a list or a group. A group comes from `channel`, by default this one."""
    if isinstance(named, tuple):
        return list(
            {listing.id: listing for each in named for listing in resolve(table, each, channel=channel)}.values()
        )
    if not isinstance(named, str):
        return [_one(table, named)]
    found: dict[int, Listing] = {}
    for name in dict.fromkeys(names.split(named)):
        typed = names.unlabel(name)
        meant = None if _called(table, typed) else casts.group(table, typed, table.viewer.in_play(), channel)
        meant = meant or [_one(table, name, retired=retired)]
        found |= {listing.id: listing for listing in meant}
    for listing in found.values():
        table.looked_up(listing.audience)
    return list(found.values())


def alike(table: Table, typed: str) -> list[Listing]:
    """Resolve an NPC group such as `all Rat` or `hidden Rat`. Return an empty list for any other text."""
    if _called(table, typed) or fold(typed) in _GROUP_WORDS:
        return []
    return casts.group(table, typed, table.viewer.in_play()) or []


def several(table: Table, named: Named) -> list[Character]:
    """Return the full sheets, secrets included, of the characters meant by a name, a list or a group."""
    return sheets(table, resolve(table, named))


def controlled(table: Table, named: Named, *, retired: bool = False) -> Character:
    """Like `find`, but raise unless the caller may act for the character."""
    character = find(table, named, retired=retired)
    table.require_control(character)
    return character


def all_controlled(table: Table, named: Named) -> list[Character]:
    """Like `several`, but raise unless the caller may act for all of the characters."""
    found = resolve(table, named)
    for listing in found:
        table.require_control(listing)
    return sheets(table, found)


def for_gm(table: Table, named: Named) -> list[Character]:
    """Like `several`, but raise unless the caller is a GM."""
    table.require_gm()
    return several(table, named)


def require_in_play(character: Someone) -> None:
    if character.retired:
        if character.offstage:
            raise RuleError(f"{character.name} is offstage. Bring them back with /gm npc or /gm scene join.")
        how = "dead" if character.fate is Fate.DIES else "retired"
        raise RuleError(f"{character.name} is {how}. Bring them back with /character use.")


def require_standing(character: Someone) -> None:
    if character.down:
        raise RuleError(f"{character.name} is down. /gm heal stands them up.")


def require_free(
    table: Table, name: str, *, for_id: int | None = None, hidden: bool = False, advice: str = "Pick another name."
) -> None:
    """Raise InputError if the name is taken. `for_id` is a character who may keep it, as in a rename."""
    for other in table.index.values():
        if other.id != for_id and clashes(table, other, name, hidden=hidden):
            state = "a retired character" if other.retired and not other.offstage else "a character"
            raise InputError(f"This campaign already has {state} named {other.name}. {advice}")


def clashes(table: Table, other: Listing, name: str, *, hidden: bool) -> bool:
    """Return True if `other` makes this name unavailable.

    A secret character never blocks a public name, because the error would reveal that they exist.
    """
    return fold(other.name) == fold(name) and (other.hidden if hidden else table.public.sees(other))


def tag_of(table: Table, character: Someone) -> str:
    """Return the word that a user types after a name to pick between characters who share it."""
    return HIDDEN if character.hidden else VISIBLE if table.everyone.sees(character) else PRIVATE


def _one(table: Table, named: Named, *, retired: bool = False) -> Listing:
    if named is None:
        found = active(table, table.caller.user)
        if found is None:
            raise NoCharacterError(why_no_character(table))
        table.permit.names(someone=False)
    elif isinstance(named, int):
        found = table.viewer.listing(named)
        if found is None:
            raise StaleError
    elif isinstance(named, tuple):
        return _one(table, named[0], retired=retired)
    else:
        found = _by_name(table, named, retired=retired)
    if not retired:
        require_in_play(found)
    table.looked_up(found.audience)
    return found


def _by_name(table: Table, typed: str, *, retired: bool) -> Listing:
    name, _, label = typed.partition(names.LABEL_MARK)
    if not (matches := _called(table, name)):
        if fold(name) in _GROUP_WORDS or "," in name:
            raise InputError("This command takes one character at a time.")
        if group := alike(table, name):
            return _only_one_of(group, name)
        choices = {fold(c.name): c.name for c in table.viewer.listings(lambda each: retired or not each.retired)}
        matches = _called(table, names.pick(name.strip(), choices.values(), "character", _where_to_look(table)))
    if len(matches) == 1:
        if label.strip() == (VISIBLE if matches[0].hidden else HIDDEN):
            raise NotFoundError(f"No {label.strip()} character is called {matches[0].name}. Leave out the tag.")
        table.looked_up(GMS if label.strip() in (HIDDEN, VISIBLE) else PUBLIC)
        return matches[0]
    known = handles(table, matches)
    meant = [each for each in matches if known[each.id].partition(DOT)[2] == label.strip()]
    if len({tag_of(table, each) for each in matches}) > 1:
        table.looked_up(GMS)
    elif not meant:
        meant = [each for each in matches if each.name == names.tidy(name)]
    if len(meant) != 1:
        who = "A hidden NPC shares" if any(each.hidden for each in matches) else "Several characters share"
        either = names.listed((f'"{each}"' for each in known.values()), "or")
        raise InputError(f"{who} that name. Write {either}.")
    return meant[0]


def _only_one_of(group: list[Listing], typed: str) -> Listing:
    if len(group) > 1:
        raise InputError(f"{names.quote(typed)} is {names.listed(each.name for each in group)}. Which one?")
    return group[0]


def handles(table: Table, listings: Iterable[Listing]) -> dict[int, str]:
    """Return the text to type for each character, by id: the name, plus a tag or number if the name is ambiguous."""
    alike = defaultdict(list)
    for listing in listings:
        alike[fold(_spoken(listing))].append(listing)
    found = {}
    for group in alike.values():
        if len(group) == 1:
            found[group[0].id] = _spoken(group[0])
            continue
        mixed = len({tag_of(table, each) for each in group}) > 1
        for each in group:
            twins = sorted((twin.name, twin.id) for twin in group if tag_of(table, twin) == tag_of(table, each))
            tags = [tag_of(table, each)] if mixed else []
            seen = [twin.id for twin in group if (twin.name, twin.id) in twins and table.public.sees(twin)]
            if len(twins) > 1 and seen != [each.id]:  # Numbering the only visible one would reveal a secret twin.
                tags.append(f"#{twins.index((each.name, each.id)) + 1}")
            found[each.id] = DOT.join(filter(None, [_spoken(each), " ".join(tags)]))
    return found


def _spoken(listing: Listing) -> str:
    """Return the name, or a placeholder if it cannot be typed. Old data may have names of invisible characters."""
    return listing.name if fold(listing.name) else names.UNNAMED


def _called(table: Table, name: str) -> list[Listing]:
    key = fold(name)
    return [each for each in table.index.values() if (fold(each.name) or _UNNAMED) == key and table.viewer.finds(each)]


def why_no_character(table: Table) -> str:
    user = table.caller.user
    known = ordered(each for each in table.index.values() if user in (each.player, each.former_player))
    otherwise = ", or name one with the character option" if table.is_gm else ""
    if gone := [f"{each.name} {changes.FATES[each.fate]}" for each in known if each.player == user]:
        return (
            f"You have no character in play: {names.listed(gone)}. "
            f"Bring one back with /character use, or make one with /character create{otherwise}."
        )
    if given := [each.name for each in known if each.former_player == user]:
        return (
            f"You have no character now: the GM gave {names.listed(given)} to another player, and can give them back "
            f"with /gm assign. Or make one with /character create{otherwise}."
        )
    return f"You have no character here yet. Make one with Join or /character create{otherwise}."


def _where_to_look(table: Table) -> str:
    where = f" This channel plays the campaign {table.campaign.name}." if len(table.campaigns) > 1 else ""
    return f"{where} /party shows who is here, and /character create makes someone new."


def for_each(table: Table, characters: Sequence[Character], do: Callable[[Character], object]) -> None:
    """Call `do` on each character, skipping those whom it refuses. Raise only if every character is refused.

    `do` must raise before it changes anything, since a skipped character's changes are not rolled back.
    """
    skipped: list[tuple[Character, RefusedError]] = []
    for character in characters:
        try:
            do(character)
        except (RuleError, LimitError, NotFoundError) as error:
            skipped.append((character, error))
    if skipped and len(skipped) == len(characters):
        first = skipped[0][1]
        reasons = list(dict.fromkeys(str(error) for _, error in skipped))
        raise type(first)(" ".join(reasons[:_WITH_REASONS])) from first
    for sentence in _told(skipped):  # Whispered, since the reason may be a secret.
        table.whisper(sentence)


def _told(skipped: list[tuple[Character, RefusedError]]) -> list[str]:
    if len(skipped) > _WITH_REASONS:
        return [f"Skipped {listed(character.name for character, _ in skipped)}, as that does not apply to them."]
    return [f"Skipped {character.name}. {error}" for character, error in skipped]
