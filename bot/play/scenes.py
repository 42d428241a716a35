"""Turns, scenes and Downtime."""

from collections.abc import Callable
from dataclasses import replace

from bot.engine import downtime, limits, scenes
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.sheet import Character
from bot.engine.terms import Box
from bot.play import groups, harm_offers, roster
from bot.play.card_keys import DOWNTIME, TURN, Key
from bot.play.errors import StaleError
from bot.play.report import TurnPassed
from bot.play.roster import Named
from bot.play.table import Table, new_id
from bot.text import deeds
from bot.text.deeds import Deed

DOWNTIME_CHOICES = {downtime.REST: "Rest"} | {box.value: f"Recover from {box.label}" for box in downtime.RECOVERABLE}


def start_turn(table: Table, named: Named) -> None:
    """Start a character's turn, which ends the one open in this channel."""
    character = roster.controlled(table, named)
    if character.turn_in is not None:
        where = "" if character.turn_in == table.caller.channel else " in another channel"
        raise RuleError(f"It is already {character.name}'s turn{where}, so nothing changed. /turn end ends it.")
    pass_turn(table, character.id)


def pass_turn(table: Table, named: Named, turn: int = 0) -> None:
    """Start the next turn. Whoever has this one may pass it to anyone. `turn` is the one whose card was used."""
    here, vacant = _open_turn(table), dict(table.campaign.vacant_turns)
    if turn and turn not in (*vacant.values(), *(each.turn for each in table.index.values())):
        raise StaleError("That turn is over, so nothing changed. Use the menu on the newest turn, or /turn start.")
    character = roster.find(table, named)
    if not (here and table.owns(here)):
        table.require_control(character)
    if here and here.id != character.id:
        table.apply(scenes.end_turn(here, table.rules), deeds.ENDS_TURN)
    outcome = scenes.start_turn(character, table.caller.channel, table.rules)
    started = replace(outcome.character, turn=new_id())
    table.apply(Outcome(started, outcome.events), deeds.STARTS_TURN)
    table.report.opens.append(Key(TURN, started.turn))
    if not started.hidden:
        others = tuple(pair for pair in vacant.items() if pair[0] != table.caller.channel and pair[1] != turn)
        table.campaign = replace(table.campaign, vacant_turns=others)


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
    _for_all_or(table, named, lambda each: scenes.end_scene(each, table.rules), deeds.SCENE_ENDS, deeds.SCENE_ENDS_FOR)
    harm_offers.lapse(table, _leaving_the_scene(table, named))


def breather(table: Table, named: str | None) -> None:
    """Give a brief rest, to everyone unless some are named."""
    _for_all_or(table, named, lambda each: scenes.breather(each, table.rules), deeds.BREATHER, deeds.BREATHER_FOR)


def open_downtime(table: Table, named: str | None, actions: int | None) -> None:
    """End the scene and give the party its actions. With 0, just close Downtime."""
    table.require_gm()
    given = limits.within(
        "Actions", table.rules.number("downtime_actions") if actions is None else actions, 0, limits.ACTIONS
    )
    if given == 0:
        _for_all_or(table, named, downtime.close, deeds.DOWNTIME_CLOSES, deeds.DOWNTIME_CLOSES_FOR)
        return
    if not named:
        roster.party(table)
    key = Key(DOWNTIME, new_id())

    def begin(character: Character) -> Outcome:
        outcome = scenes.end_scene(character, table.rules)
        if not (named or character.player):
            return outcome
        return Outcome(replace(outcome.character, downtime=key.id), outcome.events).then(downtime.grant, given)

    _for_all_or(table, named, begin, deeds.DOWNTIME_OPENS, deeds.DOWNTIME_OPENS_FOR)
    harm_offers.lapse(table, _leaving_the_scene(table, named))
    if any(each.downtime == key.id for each in roster.seen_by_all(table)):
        table.report.opens.append(key)


def spend(table: Table, named: Named, choice: str) -> None:
    """Make one of the choices on Downtime's card."""
    if choice not in DOWNTIME_CHOICES:
        raise StaleError
    if choice == downtime.REST:
        rest(table, named, None)
    else:
        recover(table, named, Box(choice))


def rest(table: Table, named: Named, fatigue: int | None) -> None:
    """Spend a Downtime action on Rest."""
    characters = roster.all_controlled(table, named)
    groups.each(table, characters, lambda each: table.apply(downtime.rest(each, fatigue, table.rules), deeds.RESTS))


def recover(table: Table, named: Named, box: Box) -> None:
    """Spend Downtime actions to clear Exhausted or Panicked."""
    characters = roster.all_controlled(table, named)
    groups.each(table, characters, lambda each: table.apply(downtime.recover(each, box, table.rules), deeds.RECOVERS))


def _for_all_or(
    table: Table, named: str | None, rule: Callable[[Character], Outcome], for_all: Deed, for_one: Deed
) -> None:
    """Apply a rule to everyone under one headline, or to those named under a headline each."""
    table.require_gm()
    if named is None:
        table.announce(for_all)
    for character in roster.sheets(table, roster.in_play(table) if named is None else roster.listed(table, named)):
        table.apply(rule(character), None if named is None else for_one)


def _leaving_the_scene(table: Table, named: str | None) -> set[int]:
    """Give those whose scene has just ended. When it ends for everyone, that includes the retired."""
    return set(table.index if named is None else table.report.parts)


def _open_turn(table: Table) -> Character | None:
    here = (each for each in table.index.values() if each.turn_in == table.caller.channel)
    return next(iter(roster.sheets(table, here)), None)


def _offer_next(table: Table, current: Character) -> None:
    """Offer everyone in play, with whoever just had the turn last."""
    table.report.result = TurnPassed(sorted(roster.in_play(table), key=lambda each: each.id == current.id))
