"""Revealing NPCs to the players, veiled or in full, and hiding them again. A reveal is never a side effect."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine import veils
from bot.engine.audience import GMS
from bot.engine.errors import InputError, NotFoundError, RuleError
from bot.engine.events import Outcome
from bot.engine.names import counted, listed, new_character_name
from bot.engine.sheet import Character
from bot.play import chases, harm_offers, scenes, turns
from bot.play.lookup import casts, roster
from bot.play.lookup.roster import Named
from bot.play.state.records import WITHDRAWN
from bot.play.state.table import Table
from bot.text import deeds
from bot.text.deeds import Deed


def reveal(table: Table, named: Named, name: str | None, *, veiled: bool | None = None) -> None:
    """Remove one layer of secrecy from each NPC: hidden, veiled, or known only in a private scene.

    `name` renames the NPC, which is required if another character has taken its name.
    """
    try:
        characters = roster.for_gm(table, named)
    except NotFoundError:  # A group may have been made before this scene started, and so be in none.
        characters = roster.sheets(table, roster.resolve(table, named, channel=0))
    if name is not None and len(characters) > 1:
        raise InputError("A new name is for one NPC at a time.")
    roster.for_each(table, characters, lambda each: _show(table, each, name, veiled))


def as_revealed(table: Table, npc: Character, veiled: bool | None = None) -> Character:
    """Return the NPC's sheet as it would be after Reveal. Raise if there is nothing to reveal."""
    if npc.player:
        raise RuleError(f"{npc.name} is not hidden.")
    is_unseen = not table.public.sees(npc)
    shown = replace(npc, hidden=False, veiled=(npc.veiled and is_unseen) if veiled is None else veiled)
    if npc.hidden:  # Record the scene that first sees the NPC, in case that scene is private.
        shown = replace(shown, made_in=table.scene_id)
        return veils.keep_back(shown, table.rules).character if shown.veiled else shown
    if not table.everyone.sees(npc) and (is_unseen or shown.veiled == npc.veiled):
        return replace(shown, made_in=0)
    if shown == npc:
        raise RuleError(f"{npc.name} is {'veiled already' if npc.veiled else 'not hidden'}.")
    return shown


def learned(table: Table, shown: Character) -> str:
    """Return a phrase that lists what the players can see of an NPC."""
    seen = table.public.sheet(shown)
    numbers = ["state of health"] if shown.veiled else ["ratings", "boxes" if shown.extra else "track"]
    if not table.rules.has_track:
        numbers = numbers[-1:] if shown.extra else []
    held = [each.label(20) for each in seen.conditions] + [f"the clock {each.name}" for each in seen.clocks]
    return listed(["name", *["portrait"] * bool(seen.portrait), *numbers, *held])


def hide(table: Table, named: Named) -> None:
    """Hide NPCs again. This ends their turn, removes them from any Chase, and closes their harm offers."""

    def withdraw(npc: Character) -> None:
        if npc.player or npc.hidden:
            raise RuleError(f"{npc.name} is {'hidden already' if npc.hidden else 'a player character, whom all see'}.")
        roster.require_free(table, npc.name, hidden=True, advice="Rename one of them with /character edit.")
        chases.drop_out(table, npc)
        harm_offers.lapse(table, [npc.id], WITHDRAWN)
        hidden = replace(table.characters[npc.id], hidden=True, turn_in=None, turn=0, since=None)
        table.apply(
            Outcome(hidden),
            Deed("{name} is hidden again", "Messages that the players have already seen stay in the channel."),
        )
        turns.vacate(table, npc)

    roster.for_each(table, roster.for_gm(table, named), withdraw)


def _show(table: Table, npc: Character, name: str | None, veiled: bool | None) -> None:
    name = new_character_name(name or npc.name, npc.name)
    is_new = not table.public.sees(npc) or as_revealed(table, npc, veiled).made_in != npc.made_in
    try:
        roster.require_free(table, name, for_id=npc.id)
    except InputError:
        raise RuleError(f"The name {name} is taken. Run /gm reveal again, with a new name.") from None
    if not table.public.sees(npc) and (npc.hidden or npc.scene not in casts.scenes(table)):
        scenes.draw_in(table, npc)
    moved = table.characters[npc.id]
    # Drop an ended scene's id, so that its Clear away button does not remove a newly revealed NPC.
    scene = moved.scene if moved.scene in casts.scenes(table) or not is_new else 0
    shown = replace(as_revealed(table, moved, veiled), name=name, scene=scene, since=None if is_new else moved.since)
    if name != npc.name:
        table.require_unknown(npc)
    if is_new or not shown.veiled:
        part = table.apply(Outcome(shown), deeds.IS_REVEALED if is_new else deeds.IS_UNVEILED)
        part.names_losses, part.events = True, [] if is_new else part.events
        table.add_events(shown, _joined_to_secrets(table, moved) if moved.hidden and shown.veiled else [])
        who, more = (
            ("The table", "") if table.everyone.sees(shown) else ("This private scene", " Reveal again for everyone.")
        )
        table.whisper(f"{who} now knows {name}'s {learned(table, shown)}.{_kept(table, shown)}{more}")
    else:
        table.apply(
            Outcome(replace(shown, since=None)),
            Deed("{name} is veiled", "The table sees how hurt they look, and none of their numbers."),
            to=GMS,
        )


def _joined_to_secrets(table: Table, npc: Character) -> list[ev.Event]:
    """Return a `Concealed` event for each condition that veiling the NPC would merge into a secret one it has."""
    concealed = ev.only(ev.Concealed, veils.keep_back(npc, table.rules).events)
    return [each for each in concealed if npc.condition(each.condition.id)]


def _kept(table: Table, npc: Character) -> str:
    secrets = sum(each.is_secret for each in npc.conditions), len(npc.clocks) - len(table.public.only(npc.clocks))
    kept = ["the numbers"] * npc.veiled + ["your notes"] * bool(npc.notes)
    kept += [counted(n, noun) for n, noun in zip(secrets, ("secret condition", "hidden clock"), strict=True) if n]
    return f" Still only yours: {listed(kept)}." if kept else ""
