"""The bestiary, which only GMs see. It holds NPC templates ("kinds"): unmarked sheets."""

from dataclasses import replace

from bot.engine import conditions, limits, names
from bot.engine.audience import GMS
from bot.engine.errors import LimitError, NotFoundError, RuleError
from bot.engine.events import KindWritten
from bot.engine.names import fold
from bot.engine.sheet import Character, Extra, Project
from bot.engine.terms import Secret
from bot.play.errors import StaleError
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.listing import Listing, group_name, ordered
from bot.play.state.subjects import BESTIARY
from bot.play.state.table import Table, new_id
from bot.text.deeds import Deed

FULL = f"The bestiary can hold {limits.BESTIARY} kinds. Make room on the GM screen, with More → Characters → Bestiary."


def index(table: Table) -> list[Listing]:
    """Return the kinds sorted by name, or an empty list if the caller is not a GM."""
    return ordered(table.subjects(BESTIARY).index.values()) if table.is_gm else []


def sheets(table: Table) -> list[Character]:
    return table.subjects(BESTIARY).many(each.id for each in index(table))


def called(table: Table, name: str) -> Character | None:
    found = next((each for each in table.subjects(BESTIARY).index.values() if fold(each.name) == fold(name)), None)
    return table.subjects(BESTIARY)[found.id] if found and table.is_gm else None


def find(table: Table, name: str) -> Character | None:
    """Return the kind with this name, or else the kind named without the number, so "Rat 2" finds "Rat"."""
    return called(table, name) or called(table, group_name(name))


def is_full(table: Table) -> bool:
    return len(table.subjects(BESTIARY).index) >= limits.BESTIARY


def keep(table: Table, sheet: Character) -> Character:
    """Store a sheet as a kind, replacing any kind of the same name, and return the kind."""
    old = called(table, sheet.name)
    if old is None and is_full(table):
        raise LimitError(FULL)
    kind = replace(unmarked(sheet), id=old.id if old else new_id())
    table.subjects(BESTIARY)[kind.id] = kind
    return kind


def write(table: Table, sheet: Character) -> None:
    """Store a sheet as a kind and report it to the GMs. Raise if nothing would change."""
    old, kind = called(table, sheet.name), keep(table, sheet)
    if kind == old:
        raise RuleError(f"The bestiary has {kind.name} like that already.")
    table.confide(GMS, Deed("{about} is in the bestiary"), kind.name, [KindWritten(kind, old)])


def save(table: Table, named: Named) -> None:
    [npc] = roster.for_gm(table, named)
    if npc.player:
        raise RuleError(f"{npc.name} is a player's character, and the bestiary is for NPCs.")
    old = find(table, npc.name)
    had = {each.name for each in old.conditions} if old else set()
    # Keep, as GM secrets, the conditions that are secret, custom, or already on the kind being replaced.
    weaknesses = (
        each for each in npc.conditions if each.is_secret or each.name in had or not each.entry_in(table.rules)
    )
    held = tuple(replace(each, secret=Secret.GM) for each in weaknesses if conditions.can_be_secret(each))
    write(
        table,
        replace(
            npc,
            name=old.name if old else names.tidy(group_name(npc.name)),
            conditions=held,
            hidden=npc.hidden or bool(old and old.hidden),
        ),
    )


def forget(table: Table, kind_id: int) -> None:
    table.require_gm()
    if (kind := table.subjects(BESTIARY).get(kind_id)) is None:
        raise StaleError("That kind is no longer in the bestiary, so nothing changed.")
    del table.subjects(BESTIARY)[kind_id]
    table.confide(GMS, Deed("{about} leaves the bestiary", "NPCs of that kind stay as they are."), kind.name)


def by_id(table: Table, kind_id: str) -> Character:
    """Return the kind whose id was picked from a menu. Raise if it no longer exists."""
    if not kind_id.isdigit() or (kind := table.subjects(BESTIARY).get(int(kind_id))) is None:
        raise NotFoundError("That kind is no longer in the bestiary, so nothing changed.")
    return kind


def unmarked(sheet: Character) -> Character:
    """Return a sheet as a bestiary template: no harm and no public conditions. Secret conditions start afresh."""
    name, extra = sheet.name, sheet.extra and Extra(sheet.extra.boxes)
    kind = Character(
        0,
        name,
        sheet.ratings,
        portrait=sheet.portrait,
        extra=extra,
        hidden=sheet.hidden,
        veiled=sheet.veiled,
        notes=sheet.notes,
    )
    for held in (each for each in sheet.conditions if each.is_secret):
        fresh = replace(
            held,
            turns_left=held.turns,
            remind_in=held.remind_after,
            track=held.track and Project(0, held.track.length),
            counting=False,
            new_duration=False,
            new_reminder=False,
        )
        if not any(each.name == held.name and each.note == held.note for each in kind.conditions):
            kind = kind.with_condition(conditions.with_secrecy(kind, fresh, held.secret))
    return kind
