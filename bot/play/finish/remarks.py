"""Adds to every reply what was lost, which conditions are not in the catalogue, and any new active character."""

from dataclasses import replace
from itertools import chain

from bot.engine import events as ev
from bot.engine import losses, names, veils
from bot.engine.names import fold
from bot.engine.terms import Tier
from bot.play.lookup import roster
from bot.play.state.listing import Listing
from bot.play.state.table import Table
from bot.store.history import UNDOABLE, Kind
from bot.text import deeds


def add(table: Table, index_before: dict[int, Listing]) -> None:
    _losses(table)
    _looks(table)
    if table.log.kind in UNDOABLE:
        _made_up(table)
    if table.report.whole.deed is not deeds.CAMPAIGN_ARRIVES:  # The index is then another campaign's.
        _active(table, index_before)
    if table.log.kind is not Kind.SETUP and (warning := other_campaign(table)):
        table.whisper(warning)


def other_campaign(table: Table) -> str:
    """Return a warning if the pressed button's campaign is no longer this channel's, or else an empty string."""
    every = table.campaigns.values()
    bound = (each for each in every if table.caller.parent in each.channels)
    here = next(chain(bound, (each for each in every if each.is_default)), None)
    if not table.caller.pressed or here is None or here.id == table.id:
        return ""
    return (
        f"This is {table.name}'s, but the channel now plays {here.name}, and so does a typed /undo. "
        f"Undo on {table.name}'s GM screen is for {table.name}."
    )


def _losses(table: Table) -> None:
    report = table.report
    for id_, before, after in table.characters.changes():
        parts = report.parts_of(id_) if id_ in report.parts else []
        if before and after and not (parts and parts[0].names_losses):
            told = [event for part in parts for event in part.events]
            # An undo can remove a veil, but what was lost while veiled must stay secret.
            table.add_events(
                replace(after, veiled=True) if before.veiled and not after.veiled else after,
                list(losses.untold(before, after, told, table.answered, table.rules)),
            )


def _looks(table: Table) -> None:
    """Report how hurt a veiled NPC looks whenever that changes, whatever the cause."""
    for part in table.report.parts.values():
        now, was = part.character, part.before
        is_shown = table.rules.has_track or now.extra
        if is_shown and now.veiled and not now.hidden and was and was.veiled and now.id in table.index:
            look = veils.look_of(now)
            if look is not veils.look_of(was) and not ev.only(ev.Looks, part.events):
                part.events.append(ev.Looks(look))


def _made_up(table: Table) -> None:
    """Warn about new conditions that are not in the catalogue, since they may be typos."""
    rules, found = table.rules_now, dict[str, None]()
    for part in table.report.parts.values():
        before = part.before.conditions if part.before else ()
        if part.character.conditions is before or len(found) > names.SHOWN:
            continue
        had = {fold(held.name) for held in before}
        for held in part.character.conditions:
            if not (fold(held.name) in had or held.entry_in(rules) or held.box or held.tier is Tier.PERMANENT):
                found[held.name] = None
    said = []
    for name in list(found)[: names.SHOWN]:
        near = names.hint(name, (entry.name for entry in rules.conditions))
        said.append(f"{name} is not in the catalogue, so it was made up.{near}")
    if len(found) > names.SHOWN:
        said.append("So were others.")
    if said:
        table.whisper(" ".join([*said, "/undo takes that back."]))


def _active(table: Table, index_before: dict[int, Listing]) -> None:
    """Announce a change of a player's active character, as a remark so that it stays out of the history."""
    moved = [(index_before.get(id_), table.index.get(id_)) for id_, _, _ in table.characters.changes()]
    for player in {
        each.player for old, new in moved if _standing(old) != _standing(new) for each in (old, new) if each
    }:
        was, now = (roster.active_among(index.values(), player) for index in (index_before, table.index))
        if was and now and was.id != now.id:
            part = table.report.parts.get(now.id)
            if not (part and part.deed is deeds.BECOMES_ACTIVE):
                table.say(f"{now.name} is now the active character, in place of {was.name}.")


def _standing(listing: Listing | None) -> object:
    return listing and (listing.player, listing.retired, listing.chosen)
