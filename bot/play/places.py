"""The GM's switches that make a scene, or a whole channel or thread, private or public."""

from dataclasses import replace

from bot.engine.audience import Audience
from bot.engine.errors import RuleError
from bot.engine.names import fold
from bot.play import recap
from bot.play.errors import StaleError
from bot.play.lookup import reach
from bot.play.state.records import CardKind, Key, Scene, Witness
from bot.play.state.subjects import SCENE, WITNESS
from bot.play.state.table import Table, new_id
from bot.store import history
from bot.store.history import Kind
from bot.text.deeds import Deed


def set_place(table: Table, *, private: bool) -> None:
    """Make this channel or thread private or public. Making it public also makes its open scenes public."""
    table.require_gm("say who plays here")
    open_ = _open_here(table)
    if private == table.is_secluded and (private or not any(each.private for each in open_)):
        raise RuleError(f"This place is {'private' if private else 'open to the table'} already.")
    if private:
        here = (table.caller.place, table.caller.channel)
        table.campaign = replace(
            table.campaign, open_places=tuple(each for each in table.campaign.open_places if each not in here)
        )
        table.announce(Deed("This place is private again", "What is typed here from now on stays here."))
    else:
        open_to_the_table(table)
        for scene in table.subjects(SCENE).many(each.id for each in open_ if each.private):
            _require_free_names(table, scene)
            table.subjects(SCENE)[scene.id] = replace(scene, private=False)
        if not table.aside_is_new:
            recap.close_asides(table)
        table.announce(
            Deed("The whole table plays here", "To make it private again, use More → Scene → Privacy on the GM screen.")
        )
    table.log.file_as(Kind.SETUP)
    table.keep_private()


def open_to_the_table(table: Table) -> None:
    """Make this place public from now on. What was done here before stays private."""
    table.campaign = replace(table.campaign, open_places=tuple({*table.campaign.open_places, table.caller.place}))
    for scene in _open_here(table):
        table.subjects(SCENE)[scene.id] = replace(scene, in_private_thread=False)


def _open_here(table: Table) -> list[Scene]:
    return [
        each for each in (*table.asides(), table.scene) if each and not (table.aside_is_new and each == table.aside)
    ]


def set_privacy(table: Table, scene_id: int, *, private: bool) -> None:
    """Make a scene private or public, even one that has ended."""
    table.require_gm("make a scene private or public")
    reach.allow(table)
    if (scene := table.subjects(SCENE).get(scene_id)) is None:
        raise StaleError
    if scene.private == private:
        raise RuleError(f"{scene.name} is {'private' if private else 'public'} already.")
    if not private:
        _require_free_names(table, scene)
    table.subjects(SCENE)[scene.id] = replace(scene, private=private)
    table.log.belongs_to(scene.id)
    table.keep_private()
    table.announce(
        Deed("{about} is now private", "Only the GMs and those who were in it can read about it.")
        if private
        else Deed("{about} is now public", "Everyone can read about it, and sees the NPCs and clocks made in it."),
        scene.name or "That scene",
    )
    table.report.cards.updates = Key(CardKind.SCENE, scene.id)
    if private and scene.name and not history.knows_scene(table.db, table.id, scene.id):
        told_of = {line.character for line in recap.lines_under(table, scene.id).values()}
        for each in table.index.values():
            if each.player and (each.scene == scene.id or each.id in told_of):
                table.subjects(WITNESS)[new_id()] = Witness(scene.id, each.player)
        table.say("It is older than private scenes: its name and recap are hidden, but its old history stays readable.")


def _require_free_names(table: Table, scene: Scene) -> None:
    taken = {fold(each.name) for each in table.everyone.listings()}
    for each in table.index.values():
        if each.audience == Audience.inside(scene.id) and fold(each.name) in taken:
            raise RuleError(f"The table knows another {each.name}. Rename one of them with /character edit first.")
