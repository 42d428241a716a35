"""After an action, records who may read each scene, and the scene in which any new text on a sheet was typed."""

from dataclasses import replace

from bot.engine import words
from bot.engine.sheet import Character
from bot.play.state.records import Witness
from bot.play.state.subjects import WITNESS
from bot.play.state.table import Table, new_id
from bot.store import history
from bot.store.history import UNDOABLE
from bot.text import deeds

_REMEMBERED = 50


def record(table: Table) -> None:
    if table.log.kind not in UNDOABLE or not table.log.kept:
        return
    is_imported = {
        id_ for id_, part in table.report.parts.items() if part.deed is deeds.IS_IMPORTED and table.report.whole.deed
    }
    for id_, before, after in table.characters.changes():
        _move_readers(table, before, after)
        if after and id_ not in is_imported:  # An imported campaign file already marks what is private.
            table.characters[id_] = words.noted(before, after, table.log.scene or table.scene_id)
        if after and after.player and table.in_private and table.is_gm:
            _say_who_cannot_answer(table, before, after, after.player)
    if table.in_private:
        (_explain if table.is_gm else _admit)(table)


def _move_readers(table: Table, before: Character | None, after: Character | None) -> None:
    """Let a player read a scene that their character joins. Revoke that if they leave a private one without acting."""
    if not after or (before and (before.scene, before.player) == (after.scene, after.player)):
        return
    witnesses, privacy = table.subjects(WITNESS), table.privacy
    if after.player and privacy.is_open(after.scene):
        witnesses[new_id()] = Witness(after.scene, after.player)  # One per arrival, so each can be undone alone.
    # A player who leaves a private scene without having acted there can no longer read it.
    if before and before.player and privacy.is_open(before.scene) and privacy.is_private(before.scene):
        stays = any((each.player, each.scene) == (before.player, before.scene) for each in table.index.values())
        if not (stays or history.has_acted_in(table.db, table.id, before.player, before.scene)):
            for id_ in witnesses.tagged(f"{before.player}/{before.scene}"):
                del witnesses[id_]


def _say_who_cannot_answer(table: Table, before: Character | None, after: Character, player: int) -> None:
    is_asked = any(q.scene == table.scene_id and not (before and q in before.questions) for q in after.questions)
    if is_asked and not table.privacy.has_had(table.scene_id, player):
        table.whisper(f"{after.name}'s player can see and answer that only in here. If they cannot come, /undo it.")


def _admit(table: Table) -> None:
    """Let the caller read the private scene that they act in, if no player's character is in that scene."""
    scene, user = table.scene_id, table.caller.user
    has_cast = any(each.player and each.scene == scene for each in table.index.values())
    if not (has_cast or table.privacy.has_had(scene, user)):
        table.subjects(WITNESS)[new_id()] = Witness(scene, user)


def _explain(table: Table) -> None:
    """Tell a GM, once, that this channel or thread is private."""
    explained, place = table.campaign.explained, table.caller.place
    if table.is_secluded and place not in explained:
        table.campaign = replace(table.campaign, explained=(*explained, place)[-_REMEMBERED:])
        table.report.cards.is_private_place = True
