"""Clocks. A campaign's are the GM's, and can be hidden. A character's are their player's too."""

from dataclasses import replace

from bot.engine import clocks, limits, names
from bot.engine import events as ev
from bot.engine.errors import InputError, NotFoundError
from bot.engine.events import Outcome
from bot.engine.sheet import Character, Clock
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.kinds import CLOCK
from bot.play.state.records import CAMPAIGN
from bot.play.state.table import Table, new_id
from bot.play.state.viewer import Viewer
from bot.text import deeds, narration
from bot.text.deeds import Deed


def of_campaign(table: Table, viewer: Viewer) -> list[Clock]:
    """List by name the campaign's clocks that a reader sees."""
    return sorted(viewer.only(table.subjects(CLOCK).values()), key=lambda clock: names.fold(clock.name))


def add(table: Table, name: str, size: int, named: Named = None, *, hidden: bool = False) -> None:
    """Start a clock: the campaign's if a GM names nobody, and else a character's."""
    owner = _owner(table, named)
    if owner and hidden:
        raise InputError("Only a campaign's clock can be hidden. A GM makes one by leaving the character option out.")
    most = limits.CLOCKS_ON_A_SHEET if owner else limits.CLOCKS
    clock = replace(clocks.make(name, size, _clocks_of(table, owner), most, hidden=hidden), id=new_id())
    _change(table, owner, ev.ClockStarted(clock), deeds.CLOCK_STARTS)


def tick(table: Table, name: str | int, amount: int = 1, named: Named = None) -> None:
    """Add ticks to a clock, or take them away."""
    owner, clock = _find(table, name, named)
    ticked = clocks.tick(clock, amount)
    _change(table, owner, ticked, deeds.CLOCK_FILLS if ticked.clock.ticks == clock.size else deeds.CLOCK_TICKS)


def remove(table: Table, name: str, named: Named = None) -> None:
    """Take a clock away."""
    owner, clock = _find(table, name, named)
    _change(table, owner, ev.ClockRemoved(clock), deeds.CLOCK_GOES)


def within_reach(table: Table, named: Named) -> list[Clock]:
    """List the clocks that a command with this character option could mean."""
    return _clocks_of(table, _owner(table, named))


def _owner(table: Table, named: Named) -> Character | None:
    if named == CAMPAIGN or (named is None and table.is_gm):
        table.require_gm("change the campaign's clocks")
        return None
    return roster.controlled(table, named)


def _clocks_of(table: Table, owner: Character | None) -> list[Clock]:
    return table.viewer.only(owner.clocks) if owner else of_campaign(table, table.viewer)


def _find(table: Table, name: str | int, named: Named) -> tuple[Character | None, Clock]:
    owner = _owner(table, named)
    known = _clocks_of(table, owner)
    if isinstance(name, int):
        if clock := next((clock for clock in known if clock.id == name), None):
            return owner, clock
        raise StaleError("That clock is gone, so nothing changed.")
    by_name, typed = {clock.name: clock for clock in known}, names.unlabel(name)
    if owner is None:
        advice = " For a character's, give the character option."
        return None, by_name[names.pick(typed, by_name, "clock of the campaign's called", advice)]
    if not _is_among(typed, known) and _is_among(typed, of_campaign(table, table.viewer)):
        table.require_gm("change the campaign's clocks")
        raise NotFoundError(f"{names.quote(typed)} is the campaign's clock. Leave the character option out.")
    return owner, by_name[names.pick(typed, by_name, f"clock of {owner.name}'s called")]


def _is_among(typed: str, known: list[Clock]) -> bool:
    return any(names.fold(clock.name) == names.fold(typed) for clock in known)


def _change(table: Table, owner: Character | None, event: ev.ClockEvent, deed: Deed) -> None:
    clock, is_gone = event.clock, isinstance(event, ev.ClockRemoved)
    if owner:
        by_id = {each.id: each for each in (*owner.clocks, clock)}
        kept = tuple(each for each in by_id.values() if not (is_gone and each.id == clock.id))
        table.apply(Outcome(replace(owner, clocks=kept), (event,)), deeds.ON_A_SHEET[deed], clock.name)
        return
    if is_gone:
        del table.subjects(CLOCK)[clock.id]
    else:
        table.subjects(CLOCK)[clock.id] = clock
    if not table.public.sees(clock) and table.report.parts:  # The rest of this action is public.
        table.log.for_gms = told = narration.tell(deed, "", clock.name, [event], table.rules)
        table.whisper(f"{told.headline}. {told.lines[0].text}.")
        return
    table.announce(deed, clock.name, [event])
    table.report.whole.audience, table.report.names_a_secret = clock.audience, not table.public.sees(clock)
