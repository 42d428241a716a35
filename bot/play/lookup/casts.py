"""Looks up the open scenes, a channel's cast, and the members of groups such as `party` or `all Rat`."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace

from bot.engine.errors import NotFoundError
from bot.engine.names import EVERYONE, NPCS, PARTY, fold, listed, quote
from bot.engine.sheet import Character
from bot.play.errors import UNKNOWN, OtherScene
from bot.play.state.listing import Listing, Someone, group_key, group_name
from bot.play.state.records import ELSEWHERE, OPEN, Scene
from bot.play.state.subjects import RECAP_OF_SCENE, SCENE, UNNAMED_RECAP
from bot.play.state.table import Table
from bot.play.state.viewer import Viewer
from bot.store.subjects import count_tagged

_GROUP = re.compile(r"(all|hidden)\s+(.+)", re.IGNORECASE)


def scenes(table: Table) -> dict[int, Scene]:
    """Return the open named scenes by id, oldest first."""
    open_ = (each for each in table.subjects(SCENE).tagged(OPEN).values() if each.name)
    return {each.id: each for each in sorted(open_, key=lambda each: (each.started, each.name))}


def seen_by(table: Table, viewer: Viewer) -> dict[int, Scene]:
    """Return the open named scenes that the viewer knows of, by id.

    The placeholder `ELSEWHERE` is added if the viewer can see a character who is in a scene hidden from them.
    """
    open_ = scenes(table)
    known = {id_: scene for id_, scene in open_.items() if viewer.sees(scene)}
    is_anyone_elsewhere = (
        any(each.scene in open_.keys() - known.keys() for each in viewer.in_play()) if known != open_ else False
    )
    return known | {ELSEWHERE.id: ELSEWHERE} if is_anyone_elsewhere else known


def other_scenes(table: Table, also: Iterable[Scene] = ()) -> dict[int, OtherScene]:
    """Return other channels' named scenes by id. A scene that the caller may not know of gets a nameless stand-in."""
    others = (scene for scene in (*scenes(table).values(), *also) if scene.channel != table.caller.channel)
    return {each.id: OtherScene(each.name, each.channel) if table.viewer.sees(each) else UNKNOWN for each in others}


def cast(table: Table, among: Iterable[Listing], channel: int | None = None) -> list[Listing]:
    """Return the characters in `among` who are in play in a channel's scene. `channel` defaults to the caller's."""
    open_, here = scenes(table), table.scene if channel is None else table.scene_in(channel)
    return [each for each in among if not each.retired and open_.get(each.scene) == here]


def takes_part(character: Someone) -> bool:
    return not (character.away or character.down or character.retired)


def brought_here(table: Table, newcomer: Character) -> Character:
    """Return the sheet, placed in this channel's named scene, if any. Only NPCs are placed in a private scene."""
    if newcomer.player and table.in_private:
        return newcomer
    scene = table.scene.id if table.scene else newcomer.scene
    return replace(newcomer, scene=scene, made_in=0 if newcomer.player else table.scene_id)


def fellows(among: Iterable[Listing], extra: Someone) -> list[Listing]:
    """Return the extras in the same group as `extra`. They share one turn and one line of the board."""
    key = group_key(extra)
    return [each for each in among if each.is_extra and group_key(each) == key]


def group(table: Table, typed: str, known: list[Listing], channel: int | None = None) -> list[Listing] | None:
    """Return the members of a group such as `party`, or None if `typed` is not one. Report any players left out."""
    key, named = fold(typed), _GROUP.fullmatch(typed.strip())
    here = list(filter(takes_part, cast(table, known, channel)))
    if key in (PARTY, EVERYONE):
        return _players(table, known, list(filter(takes_part, known)) if key == EVERYONE else here)
    if key == NPCS:
        return _npcs(table, [each for each in here if not each.player], "No NPC is here. /gm npc makes one.")
    if named is None:
        return None
    spellings = {fold(named[2]), fold(named[2]).removesuffix("s"), fold(named[2]).removesuffix("es")}
    alike = [each for each in known if not each.player and fold(group_name(each.name)) == fold(named[2])] or [
        each for each in known if not each.player and fold(group_name(each.name)) in spellings
    ]
    if not alike:
        return None
    return _npcs(
        table,
        [each for each in here if each in alike],
        f"None of {quote(typed)} is here and standing.",
        hidden=named[1].lower() == "hidden",
    )


def is_group(typed: str) -> bool:
    return fold(typed) in (PARTY, EVERYONE, NPCS) or bool(_GROUP.fullmatch(typed))


def scene_state(table: Table) -> tuple[int, int]:
    """Return a value to compare later, to detect that this channel has moved on to another scene, named or not."""
    ended = 0 if table.scene else count_tagged(table.db, table.id, RECAP_OF_SCENE.name, UNNAMED_RECAP)
    return table.scene.id if table.scene else 0, ended


def say_left_out(
    table: Table, known: Iterable[Listing], included: Iterable[Someone], running: Container[int] = ()
) -> None:
    """Say in the reply which player characters are not in `included`, and why. `running` holds the ids in a Chase."""
    ids, open_ = {each.id for each in included}, scenes(table)

    def why(each: Listing) -> str:
        if each.away or each.scene not in open_:
            return "away" if each.away else "in a Chase" if each.id in running else "not in this scene"
        return f"in {open_[each.scene].name}" if table.public.sees(open_[each.scene]) else "elsewhere"

    out = [f"{each.name} ({why(each)})" for each in known if each.player and not each.retired and each.id not in ids]
    if out:
        table.say(f"Left out: {listed(out)}.")


def _players(table: Table, known: list[Listing], here: list[Listing]) -> list[Listing]:
    players = [each for each in known if each.player and not each.retired]
    if not players:
        raise NotFoundError("Nobody is in the party yet. Each player joins with /character create.")
    found = [each for each in here if each.player]
    if all(each.away for each in players):
        raise NotFoundError("Every player character is away. Name them, or bring them back with Back on their sheet.")
    if not found:
        raise NotFoundError("Every player character is away or in another scene. Name them, or write everyone.")
    say_left_out(table, players, found)
    return found


def _npcs(table: Table, here: list[Listing], otherwise: str, *, hidden: bool = False) -> list[Listing]:
    found = [each for each in here if table.public.sees(each) != hidden]
    skipped = [] if hidden else [each.name for each in here if not table.public.sees(each)]
    passed_over = f"A group skips hidden NPCs, so it left out {listed(skipped)}." if skipped else ""
    if not found:
        raise NotFoundError(f"{otherwise} {passed_over}".strip())
    if passed_over:
        table.whisper(passed_over)
    return found
