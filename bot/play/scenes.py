"""Turns, scenes and Downtime."""

from bot.engine import downtime, limits, scenes
from bot.engine.errors import RuleError
from bot.engine.sheet import Character
from bot.engine.terms import Box
from bot.play import roster
from bot.play.report import TurnPassed
from bot.play.roster import Named
from bot.play.table import Table
from bot.text import deeds


def start_turn(table: Table, named: Named) -> None:
    """Start a character's turn, which ends the one open in this channel."""
    character, other = roster.controlled(table, named), _open_turn(table)
    if other and other.id != character.id:
        table.apply(scenes.end_turn(other, table.rules), deeds.ENDS_TURN)
    table.apply(scenes.start_turn(character, table.caller.channel, table.rules), deeds.STARTS_TURN)
    _offer_next(table, character)


def end_turn(table: Table, named: Named) -> None:
    """End a character's turn: by default the one open here, if the caller may."""
    here = _open_turn(table)
    if named is None and here and (table.is_gm or table.owns(here)):
        named = here.id
    elif named is None and table.is_gm and not roster.active(table, table.caller.user):
        raise RuleError("No turn is open in this channel. Start one with /turn start.")
    character = roster.controlled(table, named)
    if character.turn_in is None:
        raise RuleError(f"It is not {character.name}'s turn. Start it with /turn start.")
    table.apply(scenes.end_turn(character, table.rules), deeds.ENDS_TURN)
    _offer_next(table, character)


def end_scene(table: Table, named: str | None) -> None:
    """End the scene, for everyone unless some are named."""
    for character in _everyone_or(table, named):
        table.apply(scenes.end_scene(character, table.rules))
    table.announce(deeds.SCENE_ENDS)


def breather(table: Table, named: str | None) -> None:
    """Give a brief rest, to everyone unless some are named."""
    for character in _everyone_or(table, named):
        table.apply(scenes.breather(character, table.rules))
    table.announce(deeds.BREATHER)


def open_downtime(table: Table, named: str | None, actions: int | None) -> None:
    """End the scene and give the party its actions. With 0, just close Downtime."""
    characters = _everyone_or(table, named)
    actions = table.rules.number("downtime_actions") if actions is None else actions
    if limits.within("Actions", actions, 0, limits.ACTIONS) == 0:
        for character in characters:
            table.apply(downtime.close(character))
        table.announce(deeds.DOWNTIME_CLOSES)
        return
    resting = {each.id for each in (characters if named else roster.party(table))}
    for character in characters:
        outcome = scenes.end_scene(character, table.rules)
        table.apply(outcome.then(downtime.grant, actions) if character.id in resting else outcome)
    table.announce(deeds.DOWNTIME_OPENS)


def rest(table: Table, named: Named, fatigue: int | None) -> None:
    """Spend a Downtime action on Rest."""
    for character in roster.all_controlled(table, named):
        table.apply(downtime.rest(character, fatigue, table.rules), deeds.RESTS)


def recover(table: Table, named: Named, box: Box) -> None:
    """Spend Downtime actions to clear Exhausted or Panicked."""
    for character in roster.all_controlled(table, named):
        table.apply(downtime.recover(character, box, table.rules), deeds.RECOVERS)


def _everyone_or(table: Table, named: str | None) -> list[Character]:
    table.require_gm()
    return roster.sheets(table, roster.in_play(table)) if named is None else roster.several(table, named)


def _open_turn(table: Table) -> Character | None:
    here = (each for each in table.index.values() if each.turn_in == table.caller.channel)
    return next(iter(roster.sheets(table, here)), None)


def _offer_next(table: Table, current: Character) -> None:
    """Offer everyone in play, with whoever just had the turn last."""
    table.report.result = TurnPassed(sorted(roster.in_play(table), key=lambda each: each.id == current.id))
