"""Records each player who joins a scene's cast, so that they can still read about it if it is ever private."""

from bot.play.state.kinds import WITNESS
from bot.play.state.records import Witness
from bot.play.state.table import Table, new_id
from bot.store.history import UNDOABLE


def note(table: Table) -> None:
    """Store a separate `Witness` for each arrival, so that undoing one arrival does not affect another."""
    for _, before, after in table.characters.changes() if table.log.kind in UNDOABLE else ():
        is_new = after and not (before and (before.scene, before.player) == (after.scene, after.player))
        if after and after.player and is_new and table.privacy.is_open(after.scene):
            table.subjects(WITNESS)[new_id()] = Witness(after.scene, after.player)
