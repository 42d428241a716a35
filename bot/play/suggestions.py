"""What autocomplete offers. It shows nothing that the caller should not see, and reads few sheets for it."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from bot.engine import names
from bot.engine.errors import RefusedError
from bot.engine.names import fold
from bot.engine.terms import Tier
from bot.play import campaigns, conditions, roster
from bot.play import held as held_conditions
from bot.play.listing import Listing
from bot.play.table import Table
from bot.text import topics, wording
from bot.text.wording import DOT

MOST = 25
LONGEST = 100


class Suggestion(NamedTuple):
    """A value, and what is shown after it."""

    value: str
    detail: str = ""


class Scope(Enum):
    """Whose names an option takes."""

    ANYONE = auto()
    OWN = auto()
    GM_ONLY = auto()
    HIDDEN = auto()


def best(typed: str, options: Iterable[Suggestion], *, first: Collection[str] = ()) -> list[Suggestion]:
    """Rank the options that match, with those in `first` ahead. If none does, offer the nearest."""
    name, known = names.unlabel(typed), list(options)
    ranked = [
        (rank, option) for option in known if (rank := names.closeness(name, names.unlabel(option.value))) is not None
    ]
    ranked.sort(key=lambda pair: (pair[1].value not in first, pair[0]))
    if not ranked and (near := names.nearest(name, (option.value for option in known))):
        return [option for option in known if option.value == near]
    return [option for _, option in ranked[:MOST]]


def in_list(typed: str, options: Iterable[Suggestion], *, first: Collection[str] = ()) -> list[Suggestion]:
    """Complete the last name of a list, and keep those before it."""
    *earlier, last = (names.tidy(name) for name in typed.split(","))
    used = {fold(name) for name in earlier}
    start = "".join(f"{name}, " for name in earlier if name)
    found = best(last, (option for option in options if fold(option.value) not in used), first=first)
    return [Suggestion(start + value, detail) for value, detail in found if len(start + value) <= LONGEST]


def characters(table: Table, typed: str, scope: Scope, *, several: bool, retired: bool) -> list[Suggestion]:
    """Suggest characters, the caller's own first."""
    if not table.is_gm and scope in (Scope.GM_ONLY, Scope.HIDDEN):
        return []
    known = roster.in_order(table)
    handles = roster.handles(known)
    offered = {
        handles[each.id]: each
        for each in known
        if (retired or not each.retired)
        and (scope is Scope.ANYONE or table.is_gm or table.owns(each))
        and (scope is not Scope.HIDDEN or each.hidden)
    }
    own = {value for value, each in offered.items() if table.owns(each)}
    everyone = [Suggestion(names.PARTY, "every player character")] if several and scope is Scope.GM_ONLY else []
    found = (in_list if several else best)(typed, [*everyone, *map(Suggestion, offered)], first=own)
    return _with_state(table, found, offered)


def catalogue(table: Table, typed: str, *, gm_only: bool) -> list[Suggestion]:
    """Suggest conditions from the catalogue."""
    if gm_only and not table.is_gm:
        return []
    return best(typed, (Suggestion(entry.name, entry.tier.label) for entry in table.rules.conditions))


def held(table: Table, typed: str, named: str | None, *, minors: bool) -> list[Suggestion]:
    """Suggest the conditions that the named characters have, or a list of their Minors."""
    try:
        table.require_gm()
        holders = roster.listed(table, named) if named else roster.in_play(table)
    except RefusedError:
        return []
    options = {
        label: Suggestion(label, condition.tier.label)
        for character in roster.sheets(table, holders[:MOST])
        for label, condition in held_conditions.labels(character).items()
        if not minors or condition.tier is Tier.MINOR
    }
    return (in_list if minors else best)(typed, options.values())


def penalties(table: Table, typed: str) -> list[Suggestion]:
    """Suggest a list of approaches to lose a die."""
    return in_list(typed, (Suggestion(word.capitalize()) for word in conditions.PENALTY_WORDS if table.is_gm))


def campaign_names(table: Table, typed: str) -> list[Suggestion]:
    """Suggest the campaigns that the caller could give this channel to."""
    allowed = (each for each in table.campaigns.values() if campaigns.may_set_up(table, each))
    return best(typed, (Suggestion(each.name) for each in allowed if campaigns.may_set_up(table, table.campaign)))


def rule_topics(table: Table, typed: str) -> list[Suggestion]:
    """Suggest topics of the rules in force."""
    return best(typed, map(Suggestion, topics.index(table.rules)))


def _with_state(table: Table, found: list[Suggestion], offered: dict[str, Listing]) -> list[Suggestion]:
    """Show how each character is doing who ends a suggestion."""
    shown = {value: offered[last] for value, _ in found if (last := value.rpartition(", ")[2]) in offered}
    details = {}
    for value, character in zip(shown, roster.sheets(table, shown.values()), strict=True):
        flags = {roster.HIDDEN: character.hidden, "retired": character.retired} if DOT not in value else {}
        details[value] = DOT.join([*filter(flags.get, flags), *wording.marks(character, table.rules)])
    return [Suggestion(value, details.get(value, detail)) for value, detail in found]
