"""Cleans up after characters who go down, die, retire or are cleared away, and brings NPCs back from offstage."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.names import counted, listed
from bot.engine.sheet import Character
from bot.engine.terms import Ask, Fate
from bot.play import bestiary, chases, harm_offers, recap, turns
from bot.play.errors import StaleError
from bot.play.lookup import casts, roster
from bot.play.state.listing import Listing, group_name, ordered
from bot.play.state.table import Table
from bot.store.history import UNDOABLE
from bot.text import deeds
from bot.text.deeds import Deed


def close_for_those_who_left(table: Table) -> None:
    for _, old, new in table.characters.changes() if table.log.kind in UNDOABLE else ():
        if old and new and (new.down, new.retired) != (old.down, old.retired) and (new.down or new.retired):
            close_for(table, new)


def close_for(table: Table, character: Character) -> None:
    """Drop a character's calls, end their turn, take them out of any Chase, and withdraw harm offered against them."""
    calls = [each for each in character.questions if each.ask is Ask.CALL]
    kept = tuple(each for each in character.questions if each not in calls)
    closed = replace(character, questions=kept, turn_in=None, turn=0)
    table.apply(Outcome(closed, tuple(ev.Dropped(call, None) for call in calls)))
    turns.vacate(table, character)
    chases.drop_out(table, closed)
    harm_offers.withdraw_from(table, character)


def clear_away(
    table: Table, scene: int | None = None, *, only_down: bool | None = False, others: roster.Named = ()
) -> None:
    """Take a scene's visible extras out of play, along with any NPCs named in `others`.

    `scene` defaults to this channel's. If `only_down` is True, only downed extras go. If it is None, only `others` go.
    """
    table.require_gm("clear extras away")
    extras = [] if only_down is None else [each for each in _extras(table, scene) if each.down or not only_down]
    going = roster.sheets(table, ordered(dict.fromkeys([*extras, *roster.resolve(table, others)])))
    if not going:
        which = "This" if scene is None else "That"
        raise RuleError(f"{which} scene has no extras{' who are down' if only_down else ''} to clear away.")
    for npc in going:
        table.apply(Outcome(replace(npc, retired=True, fate=Fate.OFFSTAGE, since=None)), deeds.IS_CLEARED_AWAY)
    for npc in going:
        close_for(table, table.characters[npc.id])
        recap.clear_away(table, npc)
    kept = [npc for npc in going if _is_worth_keeping(table, npc)]
    for npc in going:
        if npc not in kept:
            del table.characters[npc.id]
    if kept:
        table.whisper(f"Offstage, with their sheets: {listed(npc.name for npc in kept)}. Foes brings one back.")


def remove_the_gone(table: Table, fates: tuple[Fate, ...]) -> None:
    """Delete the NPCs who left play with one of these fates. They stay in the history and the recaps."""
    table.require_gm()
    if not (names := {each.id: each.name for each in gone(table, fates)}):
        raise RuleError("There is no such NPC to remove.")
    for npc in table.characters.many(names):
        del table.characters[npc.id]
    table.keep_private()
    removed = Deed("{about} removed", "The story keeps their names, and Undo brings them back.")
    table.announce(removed, counted(len(names), "NPC"), [ev.Said(f"{listed(names.values())}.")])


def gone(table: Table, fates: tuple[Fate, ...]) -> list[Listing]:
    return table.viewer.listings(lambda each: each.retired and not each.player and each.fate in fates)


def onstage(npc: Character) -> Character:
    """Return an offstage NPC's sheet, back in play but in no scene. An extra who was down is fully healed."""
    extra = replace(npc.extra, marked=0) if npc.extra and npc.down else npc.extra
    return replace(npc, retired=False, fate=Fate.RETIRES, scene=0, round=0, extra=extra)


def _extras(table: Table, scene: int | None) -> list[Listing]:
    seen = [each for each in table.viewer.in_play() if each.is_extra and table.public.inside(scene or 0).sees(each)]
    if scene is None:
        return casts.cast(table, seen)
    if here := [each for each in seen if each.scene == scene]:
        return here
    raise StaleError(
        "That scene's extras are gone, or went on into a later scene, so nothing changed. "
        "Clear away on /gm screen is for those who are here now."
    )


def _is_worth_keeping(table: Table, npc: Character) -> bool:
    """Return True if an NPC should go offstage when cleared away, instead of being deleted."""
    if not npc.extra or not (npc.down or group_name(npc.name) != npc.name):
        return True
    kind = bestiary.find(table, npc.name)
    usual = {(held.name, held.note) for held in kind.conditions} if kind else set()
    has_secret = any(held.is_secret and (held.name, held.note) not in usual for held in npc.conditions)
    return bool(npc.clocks or has_secret or npc.notes not in ("", kind.notes if kind else ""))
