"""Refuses an action that touches another scene without a GM's consent, or comes from a used or undone button.

"Another scene" is a named scene open in another channel. Characters in no named scene can be reached from anywhere.
"""

from collections.abc import Iterable

from bot.play.errors import ElsewhereError, OtherScene, StaleError
from bot.play.lookup import casts
from bot.play.state.listing import Listing, Someone
from bot.play.state.records import OPEN
from bot.play.state.subjects import CHASE, HARM_OFFER, REACH, SCENE, Reach
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import Kind
from bot.text import deeds

_NO_SCENES_BUSINESS = (
    *(deeds.BECOMES_ACTIVE, deeds.STAYS_ACTIVE, deeds.IS_EDITED, deeds.IS_RENAMED),
    *(deeds.GOES_AWAY, deeds.IS_BACK, deeds.WRITES_NOTES),
)


def within(table: Table, among: Iterable[Listing]) -> list[Listing]:
    """Drop the characters who are in another channel's named scene."""
    others = casts.other_scenes(table)
    return [each for each in among if each.scene not in others]


def require_here(table: Table, character: Someone) -> None:
    """Raise ElsewhereError if the character is in another channel's scene. Call it before opening a form."""
    others = casts.other_scenes(table)
    if character.scene in others and not _is_exempt(table, character):
        raise ElsewhereError(others[character.scene], character.name)


def opened_by(table: Table, action: int | None) -> set[int]:
    """Return the ids of other channels' scenes that `action` changed from here. Its buttons may change them too."""
    made = table.subjects(REACH).stored(action) if action else None
    return set(made.scenes) if made and made.channel == table.caller.channel else set()


def allow(table: Table) -> None:
    """Let a GM's action touch any scene. Call this after the GM has named a target or confirmed the action."""
    if table.is_gm:
        table.permit.allow_anywhere()


def check(table: Table) -> None:
    """Raise ElsewhereError if the action changed another channel's scene without consent. Record the scenes changed."""
    log = table.log
    if log.kind is Kind.SETUP or not log.kept:
        return
    just_ended = [old for _, old, _ in table.subjects(SCENE).changes() if old and old.is_open]
    if not (others := casts.other_scenes(table, also=just_ended)):
        return
    touched = [each for each in _characters_touched(table) if each.scene in others]
    changed = _scenes_changed(table, others)
    if not (touched or changed):
        return
    if not _has_leave(table):
        opened = opened_by(table, log.cause) | opened_by(table, table.permit.followed)
        for each in touched:
            if each.scene not in opened and not _is_exempt(table, each):
                raise ElsewhereError(others[each.scene], each.name, table.permit.offer)
        for id_, scene in others.items():
            if id_ in changed - opened:
                raise ElsewhereError(scene, offer=table.permit.offer)
    reached = changed | {each.scene for each in touched}
    table.subjects(REACH)[table.caller.action] = Reach(table.caller.channel, tuple(sorted(reached)))


def _has_leave(table: Table) -> bool:
    """Return True if the action may change any scene, because a GM confirmed, typed a target or changed house rules."""
    permit = table.permit
    if permit.anywhere:
        return True
    return (
        table.is_gm and not (permit.offer or permit.named_nobody) and (table.house_changed or not table.caller.pressed)
    )


def _characters_touched(table: Table) -> list[Someone]:
    ids = [id_ for id_, _, _ in table.characters.changes()] + [*table.report.parts]
    ids += [offer.roller for _, *pair in table.subjects(HARM_OFFER).changes() for offer in pair if offer]
    ids += [offer.target for offer in table.report.cards.offers if offer.target]
    states = (each for id_ in dict.fromkeys(ids) for each in (table.characters.stored(id_), table.characters.get(id_)))
    return table.viewer.only(filter(None, states))


def _scenes_changed(table: Table, others: dict[int, OtherScene]) -> set[int]:
    changed = {id_ for id_, _, _ in table.subjects(SCENE).changes()}
    chases = (chase for _, *pair in table.subjects(CHASE).changes() for chase in pair)
    chased_in = {chase.channel for chase in chases if chase and not chase.ended}
    # Use the real channels, since `others` omits the channel of a scene that the caller may not know of.
    chasing = {id_ for id_, scene in casts.scenes(table).items() if scene.channel in chased_in}
    return others.keys() & (changed | chasing)


def _is_exempt(table: Table, character: Someone) -> bool:
    """Return True if this action may change a character even though they are in another channel's scene."""
    part, was = table.report.parts.get(character.id), table.characters.stored(character.id)
    if (part and part.deed in _NO_SCENES_BUSINESS) or (was and was.turn_in == table.caller.channel):
        return True
    chases = table.subjects(CHASE)
    before = filter(None, map(chases.stored, {*chases.tagged(OPEN), *(id_ for id_, _, _ in chases.changes())}))
    here = (each for each in before if each.channel == table.caller.channel and not each.ended)
    return any(character.id in each.runners for each in here)


def require_standing(table: Table, origin: int) -> None:
    """Raise if the action `origin` was undone. Otherwise allow changes to the same scenes that `origin` changed."""
    if history.was_undone(table.db, table.id, origin):
        raise StaleError("That was undone, so its buttons are no longer needed.")
    table.permit.follows(origin)


def spend(table: Table, origin: int, token: str) -> None:
    """Use up a one-time button, so that a double tap counts once."""
    require_standing(table, origin)
    require_unspent(table, token)
    table.log.uses_up(token)


def require_unspent(table: Table, token: str) -> None:
    if row := history.spender(table.db, table.id, token):
        raise (StaleError(f"That was already answered: {row.headline}.") if table.viewer.reads(row) else StaleError())


def note_of(table: Table, origin: int) -> str:
    """Return the note of the roll made in the action `origin`, or an empty string."""
    return next((row.note for row in history.standing(table.db, table.id, [origin]) if row.note), "")
