"""Clocks. GMs control them all, and players control their own characters' clocks. Only a GM can hide or show one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from bot.engine import clocks, limits, names
from bot.engine import events as ev
from bot.engine.errors import InputError, NotFoundError
from bot.engine.events import Outcome
from bot.engine.sheet import Character, Clock
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.records import CAMPAIGN
from bot.play.state.subjects import CLOCK
from bot.play.state.table import Table, new_id
from bot.play.state.viewer import Viewer
from bot.text import deeds
from bot.text.deeds import Deed


def of_campaign(table: Table, viewer: Viewer) -> list[Clock]:
    """Return the campaign's clocks that `viewer` may see, sorted by name. They are for display: never save them."""
    return sorted(viewer.clocks(table.subjects(CLOCK).values()), key=lambda clock: names.fold(clock.name))


def add(table: Table, name: str, size: int, named: Named = None, *, hidden: bool = False) -> None:
    """Start a clock on a character, or on the campaign if a GM names no character."""
    owner = _owner(table, named)
    if hidden:
        table.require_gm("hide a clock")
    clock = clocks.make(name, size, _clocks_of(table, owner), _most(owner), hidden=hidden)
    _change(table, owner, ev.ClockStarted(replace(clock, id=new_id(), made_in=table.scene_id)), deeds.CLOCK_STARTS)


def tick(table: Table, name: str | int, amount: int = 1, named: Named = None) -> None:
    owner, clock = _find(table, name, named)
    ticked = clocks.tick(clock, amount)
    _change(table, owner, ticked, deeds.CLOCK_FILLS if ticked.clock.ticks == clock.size else deeds.CLOCK_TICKS)


def edit(
    table: Table,
    name: str | int,
    named: Named = None,
    *,
    new_name: str | None = None,
    size: int | None = None,
    hidden: bool | None = None,
) -> None:
    """Rename, resize, hide or show a clock. `hidden=False` also makes public a clock known only in a private scene."""
    owner, old = _find(table, name, named)
    clock = replace(old, name=names.valid_name(new_name or old.name))
    clock = clock if size is None else clocks.resized(clock, size)
    if hidden is not None:
        table.require_gm("hide or show a clock")
        clock = replace(clock, hidden=hidden, made_in=old.made_in if hidden else _scene_once_shown(table, old))
    if clock == old:
        raise InputError(f"That leaves {old.name} as it is. Give a new name or size, or say whether it is hidden.")
    if clock.name != old.name and table.everyone.sees(clock):
        table.require_unknown(old)
    is_shown = not clock.hidden and clock.audience != old.audience
    if clock.audience != old.audience or names.fold(clock.name) != names.fold(old.name):
        others = [each for each in _clocks_of(table, owner) if each.id != old.id]
        clocks.make(clock.name, clock.size, others, len(others) + 1)  # Raises if the name is taken.
    event, deed = (
        (ev.ClockStarted(clock), deeds.CLOCK_STARTS) if is_shown else (ev.ClockEdited(clock, old), deeds.CLOCK_CHANGES)
    )
    _change(table, owner, event, deed)


def remove(table: Table, name: str, named: Named = None) -> None:
    owner, clock = _find(table, name, named)
    _change(table, owner, ev.ClockRemoved(clock), deeds.CLOCK_GOES)


def within_reach(table: Table, named: Named) -> dict[str, Clock]:
    """Return a character's clocks, keyed by the name to type. A GM who names no character gets the campaign's."""
    return _handles(table, _clocks_of(table, _owner(table, named)))


def _owner(table: Table, named: Named) -> Character | None:
    if named == CAMPAIGN or (named is None and table.is_gm):
        table.require_gm("change the campaign's clocks")
        return None
    return roster.controlled(table, named)


def _scene_once_shown(table: Table, clock: Clock) -> int:
    """Return the `made_in` to give a clock that a GM shows: the scene whose readers will see it, or 0 for everyone."""
    if clock.hidden:
        return table.scene_id
    return clock.made_in if table.everyone.sees(clock) else 0


def _most(owner: Character | None) -> int:
    return limits.CLOCKS_ON_A_SHEET if owner else limits.CLOCKS


def _clocks_of(table: Table, owner: Character | None) -> list[Clock]:
    if owner:
        return table.viewer.only(owner.clocks)
    return sorted(table.viewer.only(table.subjects(CLOCK).values()), key=lambda clock: names.fold(clock.name))


def _handles(table: Table, known: list[Clock]) -> dict[str, Clock]:
    """Key clocks by name. A secret clock and a public one can share a name, so duplicates get a tag like `[hidden]`."""
    uses = Counter(names.fold(clock.name) for clock in known)
    return {
        "".join([clock.name, *(f" [{tag}]" for tag in shown.tags if uses[names.fold(clock.name)] > 1)]): clock
        for clock, shown in zip(known, table.viewer.clocks(known), strict=True)
    }


def _find(table: Table, name: str | int, named: Named) -> tuple[Character | None, Clock]:
    owner = _owner(table, named)
    known = _clocks_of(table, owner)
    if isinstance(name, int):
        if clock := next((clock for clock in known if clock.id == name), None):
            return owner, clock
        raise StaleError("That clock is gone, so nothing changed.")
    by_name = _handles(table, known)
    typed, *label = (part.strip() for part in name.split(names.LABEL_MARK))  # Autocomplete may have added the label.
    if roster.HIDDEN in label:
        by_name = {handle: clock for handle, clock in by_name.items() if clock.hidden}
        if not by_name:
            raise NotFoundError(f"No hidden clock is called {names.quote(typed)}. Leave out the tag.")
    typed = _with_tag(typed, label, by_name)
    if owner is None:
        advice = " For a character's, give the character option."
        return None, by_name[names.pick(typed, by_name, "clock of the campaign's called", advice)]
    if not _is_among(typed, known) and _is_among(typed, of_campaign(table, table.viewer)):
        table.require_gm("change the campaign's clocks")
        raise NotFoundError(f"{names.quote(typed)} is the campaign's clock. Leave the character option out.")
    return owner, by_name[names.pick(typed, by_name, f"clock of {owner.name}'s called")]


def _with_tag(name: str, label: list[str], handles: Iterable[str]) -> str:
    tagged = {names.fold(f"{name} [{word}]") for word in label}
    return next((each for each in handles if names.fold(each) in tagged), name)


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
    table.confide(clock.audience, deed, clock.name, [event])
