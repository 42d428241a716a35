"""House rules: handing them out, showing what a new file would change, and applying it."""

import msgspec

from bot.engine.errors import InputError, RuleError
from bot.engine.events import RulesChanged
from bot.engine.rules import HouseRules, Rules
from bot.engine.sheet import Character
from bot.play.errors import StaleError
from bot.play.table import Table
from bot.store import campaigns
from bot.store.formats import rules_file
from bot.store.history import Kind
from bot.text import deeds


def export(table: Table) -> bytes:
    """Write out the rules in force."""
    table.require_gm()
    return rules_file.write(table.rules)


def propose(table: Table, house: HouseRules) -> None:
    """Say what these house rules would change, and keep them until the GM applies them."""
    table.require_gm()
    change = _change(table, house)
    if change.before.departures(change.after) == HouseRules():
        raise InputError("Those are the rules already in force, so there is nothing to change.")
    table.announce(deeds.RULES_ARE_PROPOSED, events=[change])
    table.log.kind, table.report.private = Kind.SETUP, True
    campaigns.save_campaign(table.db, table.campaign)
    campaigns.save_proposal(table.db, table.id, table.caller.action, campaigns.to_json(house))


def apply(table: Table, proposed_in: int) -> None:
    """Put the proposed house rules in force."""
    table.require_gm()
    stored = campaigns.proposal(table.db, table.id, proposed_in)
    if stored is None:
        raise StaleError("That proposal is no longer needed: it was applied, or another replaced it.")
    table.house = msgspec.json.decode(stored, type=HouseRules)
    table.announce(deeds.RULES_CHANGE, events=[_change(table, table.house)])


def check_fit(table: Table, rules: Rules, characters: list[Character] | None = None) -> None:
    """Refuse limits that some characters, or any, are already past. They could be exported but not imported."""
    for character in table.characters.values() if characters is None else characters:
        if max(character.ratings.values()) > rules.number("max_rating"):
            raise RuleError(f"{character.name} has a rating above the new max_rating. Lower it first.")
        if any(held.track and held.track.length > rules.number("longest_track") for held in character.conditions):
            raise RuleError(
                f"{character.name} has a project track longer than the new longest_track. Shorten it first."
            )


def _change(table: Table, house: HouseRules) -> RulesChanged:
    new = table.standard.under(house)
    check_fit(table, new)
    return RulesChanged(table.rules, new)
