"""House rules: exporting, previewing and applying them, and closing what needs the Harm track when it is off."""

from dataclasses import replace

import msgspec

from bot.engine import events as ev
from bot.engine import limits
from bot.engine.chases import End
from bot.engine.errors import InputError, RuleError
from bot.engine.events import RulesChanged
from bot.engine.names import fold, listed, pick, unlabel
from bot.engine.rules import TRACK_IS_OFF, HouseRules, Rules
from bot.engine.sheet import Character, Question
from bot.engine.terms import Ask
from bot.play import chases, harm_offers
from bot.play.errors import StaleError
from bot.play.state.records import DISMISSED
from bot.play.state.report import RulesProposed
from bot.play.state.subjects import CHASE, HARM_OFFER
from bot.play.state.table import Table
from bot.store import campaigns
from bot.store.formats import rules_file
from bot.store.history import UNDOABLE, Kind
from bot.text import deeds
from bot.text.deeds import Deed


def export(table: Table) -> bytes:
    table.require_gm()
    return rules_file.write(table.rules)


def propose(table: Table, house: HouseRules) -> None:
    """Show what these house rules would change, and store them until the GM applies them."""
    table.require_gm()
    change = _change(table, house)
    if change.before.departures(change.after) == HouseRules():
        raise InputError("Those are the rules already in force, so there is nothing to change.")
    table.announce(Deed("House rules proposed"), events=[change])
    table.log.file_as(Kind.SETUP)
    table.log.skip()
    table.report.shows = RulesProposed()
    table.keep_private()
    campaigns.save_campaign(table.db, table.campaign)
    campaigns.save_proposal(table.db, table.id, table.caller.action, campaigns.to_json(house))


def apply(table: Table, proposed_in: int) -> None:
    table.require_gm()
    stored = campaigns.proposal(table.db, table.id, proposed_in)
    if stored is None:
        raise StaleError("That proposal is no longer needed: it was applied, or another replaced it.")
    change = _change(table, house := msgspec.json.decode(stored, type=HouseRules))
    adopt(table, house)
    table.announce(deeds.RULES_CHANGE, events=[change])


def set_ruling(table: Table, ruling: str, value: int | None) -> None:
    table.require_gm()
    key = pick(
        unlabel(ruling).replace(" ", "_"), table.rules.rulings, "ruling", " /campaign rules hands you all of them."
    )
    rule = table.rules.rulings[key]
    if value is None or value == rule.value:
        raise InputError(
            f"{key} is {rule.value}. {rule.about} Give the value option from {rule.least} to {rule.most} to change it."
        )
    rulings = dict(table.house.rulings) | {key: limits.within(key, value, rule.least, rule.most)}
    house = table.standard.departures(table.standard.under(replace(table.house, rulings=rulings)))
    rules_file.check(table.standard.under(house), "")
    table.announce(deeds.RULES_CHANGE, events=[_change(table, house)])
    adopt(table, house)


def adopt(table: Table, house: HouseRules) -> None:
    """Set the house rules. A condition that is dropped from the catalogue keeps its definition on existing sheets."""
    table.house, rules = house, table.standard.under(house)
    dropped = {fold(entry.name): entry for entry in table.rules.conditions if not rules.entry(entry.name)}
    for character in table.characters.values() if dropped else ():
        kept = tuple(replace(held, entry=dropped.get(fold(held.name), held.entry)) for held in character.conditions)
        table.characters[character.id] = replace(character, conditions=kept)


def check_fit(table: Table, rules: Rules) -> None:
    """Raise if any character exceeds the limits in `rules`. Such a sheet could be exported but not imported again."""
    for character in table.characters.values():
        if past := misfit(character, rules):
            raise RuleError(
                f"{character.name} has {past}. Lower theirs first, with /character edit or /gm condition edit."
            )


def misfit(character: Character, rules: Rules) -> str | None:
    what = {"max_rating": "a rating", "longest_track": "a project track"}
    past = [
        f"{what[key]} above the {key} of {rules.number(key)} (it is {value})"
        for key, value in needs(character, rules).items()
    ]
    return listed(past) or None


def needs(character: Character, rules: Rules) -> dict[str, int]:
    """Map each limit that a character exceeds, such as `max_rating`, to the value that their sheet needs."""
    tracks = (held.track.length for held in character.conditions if held.track)
    has = {"max_rating": max(character.ratings.values()), "longest_track": max(tracks, default=0)}
    return {key: value for key, value in has.items() if value > rules.number(key)}


def _change(table: Table, house: HouseRules) -> RulesChanged:
    new = table.standard.under(house)
    check_fit(table, new)
    return RulesChanged(table.rules, new)


def close_what_needs_the_track(table: Table) -> None:
    """If the Harm track is off, close the questions, Chases and offers that need it. Marks and ratings are kept."""
    if table.rules_now.has_track or (table.log.kind is Kind.SETUP and not table.house_changed):
        return
    changes = table.characters.changes()
    changed = [*table.characters.values()] if table.house_changed else [new for _, _, new in changes if new]
    is_stirred = table.house_changed or table.subjects(CHASE).changes() or table.subjects(HARM_OFFER).changes()
    running, offered = (chases.under_way(table), harm_offers.waiting(table)) if is_stirred else ([], [])
    is_marked = any(old and new and (old.marks, old.ratings) != (new.marks, new.ratings) for _, old, new in changes)
    is_open = running or offered or any(map(_has_open, changed))
    may_lapse = table.log.kind in UNDOABLE  # An undo or a Redo must leave things exactly as they were.
    if (is_marked and not table.house_changed) or (is_open and not may_lapse):
        raise RuleError(f"Nothing changed, as that needs the Harm track. {TRACK_IS_OFF}")
    for character in filter(_has_open, changed):
        table.apply(ev.Outcome(replace(character, questions=_kept(character))))
    for chase in running:
        table.subjects(CHASE)[chase.id] = stopped = replace(chase, ended=End.STOPPED)
        table.confide(chase.audience, None, events=[ev.ChaseEnded(stopped)])
    if offered:
        harm_offers.lapse(table, table.index, DISMISSED)


def _kept(character: Character) -> tuple[Question, ...]:
    return tuple(each for each in character.questions if each.ask is Ask.REMINDER or each.own_dice)


def _has_open(character: Character) -> bool:
    return _kept(character) != character.questions
