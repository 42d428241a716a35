"""Autocomplete suggestions. They include only what the caller may see, and load as few sheets as possible."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from bot.engine import names
from bot.engine.errors import RefusedError
from bot.engine.names import fold
from bot.engine.rules import HARM_TRACK
from bot.engine.terms import Tier
from bot.play import bestiary, campaigns, clocks, conditions
from bot.play.lookup import casts, roster
from bot.play.lookup import held as held_conditions
from bot.play.state.listing import Listing, group_name, ordered
from bot.play.state.table import Table
from bot.text import changes, topics, wording
from bot.text.wording import DOT

MOST = 25
LONGEST = 100
_OF_ANY_TABLE = (HARM_TRACK, "longest_track", "impact_assisted")


class Suggestion(NamedTuple):
    """An autocomplete choice. `detail` is displayed after the value."""

    value: str
    detail: str = ""


class Names(Enum):
    """Which characters a command option accepts."""

    ANYONE = auto()
    OWN = auto()
    GM_ONLY = auto()
    HIDDEN = auto()
    SHOWN = auto()  # NPCs who are not hidden.


def best(typed: str, options: Iterable[Suggestion], *, first: Collection[str] = ()) -> list[Suggestion]:
    """Return the options that match `typed`, ranked with those in `first` on top. If none match, allow for a typo."""
    name, known = names.unlabel(typed), list(options)
    ranked = [
        (rank, option) for option in known if (rank := names.closeness(name, names.unlabel(option.value))) is not None
    ]
    ranked.sort(key=lambda pair: (pair[1].value not in first, pair[0]))
    if not ranked and (near := names.nearest(name, (option.value for option in known))):
        return [option for option in known if option.value == near]
    return [option for _, option in ranked[:MOST]]


def in_list(typed: str, options: Iterable[Suggestion], *, first: Collection[str] = ()) -> list[Suggestion]:
    """Complete the last name in a comma-separated list, keeping the names before it."""
    *earlier, last = (names.tidy(name) for name in typed.split(","))
    used = {fold(name) for name in earlier}
    start = "".join(f"{name}, " for name in earlier if name)
    found = best(last, (option for option in options if fold(option.value) not in used), first=first)
    return [Suggestion(start + value, detail) for value, detail in found if names.units(start + value) <= LONGEST]


def characters(table: Table, typed: str, takes: Names, *, several: bool, retired: bool) -> list[Suggestion]:
    """Suggest characters of the sort in `takes`, the caller's own first. `several` allows a comma-separated list."""
    if not table.is_gm and takes in (Names.GM_ONLY, Names.HIDDEN, Names.SHOWN):
        return []
    last = names.unlabel(typed.rpartition(",")[2])
    gone = (each for each in table.index.values() if each.retired and fold(last) in fold(each.name))
    playing = table.viewer.in_play()
    known = ordered([*playing, *islice(filter(table.viewer.finds, gone), 2 * MOST)])  # Hundreds may be retired.
    handles = roster.handles(table, known)
    offered = {
        handles[each.id]: each
        for each in known
        if (retired or not each.retired)
        and (takes is Names.ANYONE or table.is_gm or table.owns(each))
        and (takes is not Names.HIDDEN or each.veiled or not table.everyone.sees(each))
        and (takes is not Names.SHOWN or not (each.player or each.hidden))
    }
    own = {value for value, each in offered.items() if table.owns(each)}
    everyone = groups(table, playing, takes) if several and table.is_gm else []
    found = (in_list if several else best)(typed, [*everyone[:1], *map(Suggestion, offered), *everyone[1:]], first=own)
    return _with_state(table, found, offered)


def catalogue(table: Table, typed: str, *, gm_only: bool, several: bool = False) -> list[Suggestion]:
    if gm_only and not table.is_gm:
        return []
    return (in_list if several else best)(
        typed, (Suggestion(entry.name, entry.tier.label) for entry in table.rules.conditions)
    )


def held(table: Table, typed: str, named: str | None, *, minors: bool, several: bool = False) -> list[Suggestion]:
    """Suggest to a GM the conditions on the characters in `named`, or on everyone in play if `named` is empty.

    `minors` leaves out all but Minor conditions. With `minors` or `several`, `typed` is a comma-separated list.
    """
    try:
        table.require_gm()
        holders = roster.resolve(table, named) if named else table.viewer.in_play()
    except RefusedError:
        return []
    options = {
        label: Suggestion(label, condition.tier.label)
        for character in table.viewer.sheets(holders[:MOST])
        for label, condition in held_conditions.labels(character).items()
        if not minors or condition.tier is Tier.MINOR
    }
    return (in_list if minors or several else best)(typed, options.values())


def targets(table: Table, typed: str) -> list[Suggestion]:
    """Suggest Clash targets in this scene: visible NPCs first, then player characters, then hidden NPCs."""
    playing = table.viewer.in_play()
    here = [each for each in casts.cast(table, playing) if casts.takes_part(each) and not table.owns(each)]
    handles = roster.handles(table, playing)
    offered = {handles[each.id]: each for each in sorted(here, key=lambda each: (each.hidden, bool(each.player)))}
    return _with_state(table, best(typed, map(Suggestion, offered)), offered)


def clock_names(table: Table, typed: str, named: str | None) -> list[Suggestion]:
    try:
        known = clocks.within_reach(table, named or None)
    except RefusedError:
        return []
    return best(typed, (Suggestion(name, f"{clock.ticks}/{clock.size}") for name, clock in known.items()))


def kinds(table: Table, typed: str) -> list[Suggestion]:
    """Suggest bestiary entries to a GM. Typos are not corrected, because the GM may be typing a new name."""
    found = best(typed, (Suggestion(each.name, "in the bestiary") for each in bestiary.index(table)))
    return [each for each in found if names.closeness(names.unlabel(typed), each.value) is not None]


def rulings(table: Table, typed: str) -> list[Suggestion]:
    rules = table.rules
    known = [pair for pair in rules.rulings.items() if table.is_gm and (rules.has_track or pair[0] in _OF_ANY_TABLE)]
    return best(
        typed.replace(" ", "_"), (Suggestion(key, f"now {r.value}, from {r.least} to {r.most}") for key, r in known)
    )


def penalties(table: Table, typed: str) -> list[Suggestion]:
    """Suggest approaches for a condition's penalty. `typed` is a comma-separated list."""
    words = conditions.PENALTY_WORDS if table.is_gm and table.rules.has_track else ()
    return in_list(typed, (Suggestion(word.capitalize()) for word in words))


def campaign_names(table: Table, typed: str) -> list[Suggestion]:
    """Suggest the campaigns that the caller may switch this channel to."""
    allowed = (each for each in table.campaigns.values() if campaigns.may_set_up(table, each))
    return best(typed, (Suggestion(each.name) for each in allowed if campaigns.may_set_up(table, table.campaign)))


def rule_topics(table: Table, typed: str) -> list[Suggestion]:
    return best(typed, map(Suggestion, topics.index(table.rules)))


def groups(table: Table, known: list[Listing], takes: Names) -> list[Suggestion]:
    """Suggest group names, such as `party` or `all Rat`, for the characters in this scene."""
    here = casts.cast(table, known)
    if takes is Names.HIDDEN:  # If no hidden group here has the name, a reveal uses one that is in no scene.
        present = {group_name(each.name) for each in here if each.hidden}
        here += [each for each in casts.cast(table, known, 0) if group_name(each.name) not in present]
    npcs = [each for each in here if not each.player and casts.takes_part(each)]
    sizes = Counter((group_name(each.name), not table.public.sees(each)) for each in npcs)
    alike = [
        Suggestion(f"{'hidden' if hidden else 'all'} {name}", f"{size} of them")
        for (name, hidden), size in sizes.items()
        if size > 1 and (hidden or takes is not Names.HIDDEN)
    ]
    if takes is not Names.GM_ONLY:
        return alike if takes is Names.HIDDEN else []
    found = [Suggestion(names.PARTY, "the player characters here"), *alike]
    if sum(not each.hidden for each in npcs) > 1:
        found.append(Suggestion(names.NPCS, "the NPCs here"))
    return [*found, Suggestion(names.EVERYONE, "every player character")] if casts.scenes(table) else found


def _with_state(table: Table, found: list[Suggestion], offered: dict[str, Listing]) -> list[Suggestion]:
    """Add details such as "hidden" and marked boxes to each suggestion. For a list, describe only its last name."""
    shown = {value: offered[last] for value, _ in found if (last := value.rpartition(", ")[2]) in offered}
    details = {}
    for value, character in zip(shown, table.viewer.sheets(shown.values()), strict=True):
        flags = [*character.tags, *[changes.FATES[character.fate]] * character.retired] if DOT not in value else []
        details[value] = DOT.join([*flags, *wording.marks(character, table.rules)])
    return [Suggestion(value, details.get(value, detail)) for value, detail in found]
