"""Starting, passing and ending turns, and tracking who has acted in each round."""

from collections.abc import Container
from dataclasses import dataclass, replace

from bot.engine import downtime, scenes
from bot.engine.errors import RuleError
from bot.engine.events import NeedsAttention, Outcome
from bot.engine.names import unlabel
from bot.engine.sheet import Character
from bot.play.errors import StaleError
from bot.play.lookup import casts, roster
from bot.play.lookup.roster import Named
from bot.play.state.listing import group_label, in_groups, ordered
from bot.play.state.records import CardKind, Key
from bot.play.state.report import TurnEnded, UpNext
from bot.play.state.table import Table
from bot.play.state.viewer import Viewer
from bot.text import deeds


@dataclass(frozen=True)
class Round:
    """Who could go next in a channel. `number` is the round that the next turn falls in."""

    number: int
    up_next: list[UpNext]


def round_in(table: Table, channel: int, viewer: Viewer) -> Round:
    """List who can take the next turn. Those who have not acted come first, and the current turn's holder last."""
    groups = in_groups(filter(casts.takes_part, casts.cast(table, viewer.in_play(), channel)))
    latest = {group[0].id: max(each.round for each in group) for group in groups if not group[0].hidden}
    current = max(latest.values(), default=0)
    is_over = all(number == current for number in latest.values())
    menu = []
    for first, *others in groups:
        label = group_label(first.name, len(others) + 1) if others else first.name
        menu.append(UpNext(first, label, has_acted=not is_over and latest.get(first.id) == current))
    menu.sort(key=lambda each: (each.character.turn_in == channel, each.has_acted))
    return Round(current + 1 if is_over else current, menu)


def start_turn(table: Table, named: Named) -> None:
    """Start the turn of a character or a group of extras, which ends the one open in this channel."""
    character = roster.controlled(table, _first_of_group(table, named))
    roster.require_standing(character)
    if character.turn_in is not None:
        where = "" if character.turn_in == table.caller.channel else " in another channel"
        raise RuleError(f"It is already {character.name}'s turn{where}, so nothing changed. /turn end ends it.")
    pass_turn(table, character.id)


def pass_turn(table: Table, named: Named, turn: int = 0) -> None:
    """Give the turn to `named`. Whoever has the turn may pass it to anyone. A nonzero `turn` must still be open."""
    channel, here, vacant = table.caller.channel, _taking_turn(table), dict(table.campaign.vacant_turns)
    if turn:
        require_open(table, turn)
    first = roster.find(table, named)
    if not any(map(table.owns, here)):
        table.require_control(first)
    alike = (
        each
        for each in table.index.values()
        if not each.retired and table.public.sees(each) == table.public.sees(first)
    )
    standing = filter(casts.takes_part, casts.cast(table, alike)) if first.extra else ()
    group = roster.sheets(table, ordered(casts.fellows(standing, first)))
    if group and first.down:  # A menu identifies a group by its first member, who may have gone down since.
        first = group[0]
    roster.require_standing(first)
    going = {each.id: each for each in (first, *group)}
    number, key = round_in(table, channel, table.public).number, Key(CardKind.TURN, table.caller.action)
    for other in here:
        if other.id not in going:
            ended = table.apply(scenes.end_turn(other, table.rules), deeds.ENDS_TURN)
            if other.turn:  # A turn started by release 1 has no id and no card.
                ended.cards[key] = ()
    for each in going.values():
        outcome = scenes.start_turn(each, channel, table.rules).then(downtime.lapse)
        is_here = each.scene not in casts.scenes(table) or casts.cast(table, [table.index[each.id]])
        is_counted = is_here and table.public.sees(each)
        started = replace(outcome.character, turn=key.id, away=False, round=number if is_counted else each.round)
        if each.away and table.public.sees(each):
            table.say(f"{each.name} is no longer away.")
        table.apply(Outcome(started, outcome.events), deeds.STARTS_TURN).cards[key] = (NeedsAttention,)
    table.report.cards.opens[key] = first.audience
    if table.public.sees(first):
        others = tuple(pair for pair in vacant.items() if pair[0] != channel and pair[1] != turn)
        table.campaign = replace(table.campaign, vacant_turns=others)


def end_turn(table: Table, named: Named) -> None:
    """End a character's turn. By default, end the turn open in this channel, if the caller controls it."""
    here = _taking_turn(table)
    if named is None and here and (table.is_gm or table.owns(here[0])):
        named = here[0].id
    elif named is None and table.is_gm and not roster.active(table, table.caller.user):
        raise RuleError("No turn is open in this channel. Start one with /turn start.")
    character = roster.controlled(table, _first_of_group(table, named))
    if character.turn_in is None:
        raise RuleError(f"It is not {character.name}'s turn. Start it with /turn start.")
    for each in _taking_turn(table, character.turn_in):
        table.apply(scenes.end_turn(each, table.rules), deeds.ENDS_TURN)
    if not table.is_gm:  # The GM may be absent, so list the next turn as pending.
        vacate(table, replace(character, turn=table.caller.action))
    up_next = round_in(table, table.caller.channel, table.viewer).up_next
    table.report.shows = TurnEnded(sorted(up_next, key=lambda each: each.character.id == character.id))


def require_open(table: Table, turn: int) -> None:
    if turn not in (*dict(table.campaign.vacant_turns).values(), *(each.turn for each in table.index.values())):
        raise StaleError("That turn is over, so nothing changed. Use the menu on the newest turn, or /turn start.")


def taking(table: Table, turn: int) -> list[Character]:
    """Return the characters whose turn has the id `turn`. Raise if it is over, or the caller may not act for them."""
    found = roster.sheets(table, (each for each in table.viewer.in_play() if each.turn == turn and not each.down))
    if not (turn and found):
        raise StaleError("That turn is over, so nothing changed.")
    table.require_control(found[0])
    return found


def vacate(table: Table, *gone: Character) -> None:
    """Mark the turns that the `gone` characters held as vacant, so that the turns can still be passed on."""
    vacant = dict(table.campaign.vacant_turns)
    vacant |= {each.turn_in: each.turn for each in gone if each.turn and each.turn_in and not each.hidden}
    if vacant:
        taken = {each.turn_in for each in table.index.values() if not each.hidden}  # No longer vacant.
        still = tuple((channel, turn) for channel, turn in vacant.items() if channel not in taken)
        table.campaign = replace(table.campaign, vacant_turns=still)


def close_vacant(table: Table, channels: Container[int]) -> None:
    vacant = tuple((channel, turn) for channel, turn in table.campaign.vacant_turns if channel not in channels)
    table.campaign = replace(table.campaign, vacant_turns=vacant)


def _first_of_group(table: Table, named: Named) -> Named:
    """If `named` is one group, such as `all Rat`, return its first member's id. Otherwise return `named`."""
    groups = in_groups(roster.alike(table, unlabel(named))) if isinstance(named, str) else []
    return groups[0][0].id if len(groups) == 1 else named


def _taking_turn(table: Table, channel: int | None = None) -> list[Character]:
    """List who has the turn in a channel: one character, or a group of extras."""
    channel = channel or table.caller.channel
    return roster.sheets(table, ordered(each for each in table.index.values() if each.turn_in == channel))
