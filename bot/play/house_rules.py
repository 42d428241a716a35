"""House rules: handing them out, showing what a new file would change, and applying it."""

from collections.abc import Iterator
from dataclasses import fields

import msgspec

from bot.engine.errors import InputError, RuleError
from bot.engine.rules import Entry, HouseRules, Rules
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.store import campaigns
from bot.store.formats import rules_file
from bot.store.history import Kind


def export(table: Table) -> bytes:
    """Write out the rules in force."""
    table.require_gm()
    return rules_file.write(table.rules)


def propose(table: Table, house: HouseRules) -> None:
    """Say what these house rules would change, and keep them until the GM applies them."""
    table.require_gm()
    report = table.report
    report.lines += _changes(table, house)
    if not report.lines:
        raise InputError("Those are the rules already in force, so there is nothing to change.")
    report.kind, report.title, report.private = Kind.SETUP, "House rules proposed", True
    campaigns.save_campaign(table.db, table.campaign)
    campaigns.save_proposal(table.db, table.id, table.caller.action, campaigns.to_json(house))


def apply(table: Table, proposed_in: int) -> None:
    """Put the proposed house rules in force."""
    table.require_gm()
    stored = campaigns.proposal(table.db, table.id, proposed_in)
    if stored is None:
        raise StaleError("That proposal is no longer needed: it was applied, or another replaced it.")
    table.house = msgspec.json.decode(stored, type=HouseRules)
    table.report.title = "The house rules change"
    table.report.lines += _changes(table, table.house)


def check_fit(table: Table, rules: Rules) -> None:
    """Refuse limits that someone is already past, who could then be exported but not imported."""
    for character in table.characters.values():
        if max(character.ratings.values()) > rules.number("max_rating"):
            raise RuleError(f"{character.name} has a rating above the new max_rating. Lower it first.")
        if any(held.track and held.track.length > rules.number("longest_track") for held in character.conditions):
            raise RuleError(
                f"{character.name} has a project track longer than the new longest_track. Shorten it first."
            )


def _changes(table: Table, house: HouseRules) -> list[str]:
    old, new = table.rules, table.standard.under(house)
    check_fit(table, new)
    difference = old.departures(new)
    return [
        *(f"{key}: {old.number(key)} → {value}" for key, value in difference.rulings.items()),
        *(line for entry in difference.conditions for line in _entry_changes(old.entry(entry.name), entry)),
        *(f"Drops {name}. Anyone who has it keeps it." for name in difference.dropped),
    ]


def _entry_changes(old: Entry | None, new: Entry) -> Iterator[str]:
    if old is None:
        yield f"Adds {new.name} ({new.tier.label}). {new.meaning}".strip()
        old = Entry(new.name, new.tier, new.meaning)
    for field in fields(Entry):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if before != after:
            yield f"{new.name}, {field.name}: {_shown(before)} → {_shown(after)}"


def _shown(value: object) -> str:
    return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"
