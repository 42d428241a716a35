"""Chases: starting them, counting each runner's roll, and the GM's controls."""

from collections.abc import Collection
from dataclasses import replace

from bot.engine import chases, downtime, limits
from bot.engine import events as ev
from bot.engine.audience import PUBLIC
from bot.engine.chases import Chase, End
from bot.engine.errors import RuleError
from bot.engine.events import Outcome
from bot.engine.names import listed, valid_name, valid_note
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Ask
from bot.play.errors import StaleError
from bot.play.lookup import casts, roster
from bot.play.lookup.roster import Named
from bot.play.state.records import CHASE_TICKS, NEXT_ROUND, OPEN, CardKind, Key
from bot.play.state.report import Part
from bot.play.state.subjects import CHASE
from bot.play.state.table import Table, add_card_line, new_id
from bot.text.deeds import Deed

_SLOW_ROUND = 600_000 << 22  # Ten minutes. An action's id is a Discord id, which starts with milliseconds.


def start(
    table: Table, named: Named, against: str = "", length: int | None = None, threat: int = 0, note: str = ""
) -> None:
    """Start a Chase in this channel, or add runners to the one under way. Either way, post its card."""
    characters, old = roster.for_gm(table, named), in_channel(table)
    table.require_track("A Chase")
    if old and (against or length or threat or note):
        raise RuleError("This channel has a Chase already. Give only the character option, to have someone join it.")
    if length is not None:
        limits.within("A Chase's length", length, limits.SHORTEST, limits.TRACK)
    joining: list[int] = []
    key = Key(CardKind.CHASE, old.id if old else new_id())

    def enter(character: Character) -> None:
        if character.down or not table.public.sees(character):
            why = "down" if character.down else "hidden from this channel"
            raise RuleError(f"{character.name} is {why}, so cannot join a Chase.")
        if (running := of(table, character.id)) and running != old:
            raise RuleError(f"{character.name} already runs in another channel's Chase. End that from its card first.")
        # A Flight question stays open until the first roll, but at step 1 it no longer asks the GM anything.
        questions = tuple(replace(q, step=1) if q.ask is Ask.FLIGHT else q for q in character.questions)
        table.apply(downtime.lapse(replace(character, questions=questions)), Deed("{name} runs in the Chase")).cards[
            key
        ] = ()
        if not running:
            joining.append(character.id)

    roster.for_each(table, characters, enter)
    if not (joining or table.characters.changes()):
        table.log.skip()
    chase = old or Chase(
        key.id,
        table.caller.channel,
        length or chases.usual_length(len(joining)),
        tuple(joining),
        against and valid_name(against),
        valid_note(note),
        limits.within("Threat", threat, 0, limits.DICE),
        length_was_set=length is not None,
        cause=table.caller.action,
        left_in=table.scene_id if table.in_private and not table.scene else None,
        scene=table.scene_id,
    )
    for runner in joining if old else ():
        chase = chases.join(chase, runner)
    table.subjects(CHASE)[chase.id] = chase
    table.report.cards.opens[key] = PUBLIC


def under_way(table: Table) -> list[Chase]:
    """List the Chases that have not ended, oldest first."""
    return sorted(table.subjects(CHASE).tagged(OPEN).values(), key=lambda chase: chase.cause)


def in_channel(table: Table) -> Chase | None:
    return next((chase for chase in under_way(table) if chase.channel == table.caller.channel), None)


def of(table: Table, runner: int) -> Chase | None:
    """Return the open Chase that a character is running in, or None."""
    return next((chase for chase in under_way(table) if runner in chase.runners), None)


def require_open(table: Table, chase_id: int) -> Chase:
    """Return the Chase with this id. Raise StaleError if it has ended or is gone."""
    chase = table.subjects(CHASE).get(chase_id)
    if chase is None or chase.ended:
        raise StaleError("That Chase is over, so nothing changed.")
    return chase


def able(table: Table, chase: Chase) -> list[int]:
    """Return the ids of the runners who must roll before a round ends."""
    known = filter(None, map(table.index.get, chase.runners))
    present = roster.sheets(table, (each for each in known if casts.takes_part(each) and not each.hidden))
    return [each.id for each in present if chases.can_run(each)]


def checked_attempt(table: Table, character: Character, attempt: Attempt, action: Action) -> Attempt:
    """Add the Chase's threat to a runner's Chase roll. Raise if the roll is not allowed now, or is private."""
    chase = of(table, character.id) if action is Action.CHASE else None
    if chase is None:
        return attempt
    if table.report.is_private:
        raise RuleError(f"{character.name} runs in a Chase, so that roll must be public. Leave the private option out.")
    if not table.public.sees(chase):
        raise RuleError(f"{character.name} runs in a private Chase. Roll where its card is.")
    if chase.is_tied:
        raise RuleError("Both tracks of the Chase are full, so it is for the GM to decide.")
    if not (chases.can_run(character) or table.is_gm):
        why = (
            "Catatonic, and cannot run. Wait for that to clear"
            if character.is_catatonic
            else "held too tightly to run. Break free first"
        )
        raise RuleError(f"{character.name} is {why}, or ask the GM to roll.")
    if character.id not in (due := chases.due(chase, [*able(table, chase), character.id])):
        waiting = listed(table.index[runner].name for runner in due)
        raise RuleError(
            f"{character.name} has rolled in this round. It waits for {waiting}, or for the GM's Next round."
        )
    return replace(attempt, pursuit=chase.threat)


def count_roll(table: Table, part: Part) -> None:
    """Advance a character's Chase if they just made a Chase roll. Call this after every roll."""
    rolled, runner = ev.roll_in(part.events), part.character.id
    if rolled and rolled.attempt.action is Action.CHASE and (chase := of(table, runner)):
        moved = chases.roll(chase, runner, rolled.result, able(table, chase), table.rules)
        # The line is written before ChaseMoved is added, since the card shows the tracks itself.
        add_card_line(table, Key(CardKind.CHASE, chase.id), part.character, table.report.note)
        if moved.is_tied:  # Post the card again, since an edit would not notify the GM, who must decide.
            table.report.cards.opens[Key(CardKind.CHASE, chase.id)] = chase.audience
        elif not moved.ended:
            part.events.append(ev.ChaseMoved(moved))
        _keep(table, moved if moved.rolled else _next_round(table, moved))


def steer(table: Table, chase_id: int, choice: str) -> None:
    """Apply a GM's choice: add or remove a tick, start the next round, or end the Chase."""
    table.require_gm("do that to a Chase")
    chase, key = require_open(table, chase_id), Key(CardKind.CHASE, chase_id)
    if choice in CHASE_TICKS:
        moved = chases.tick(chase, *CHASE_TICKS[choice])
        table.announce(
            Deed("The GM moves the Chase"),
            events=[] if moved.ended or moved.is_tied else [ev.ChaseMoved(moved)],
            on=key,
        )
    elif choice == NEXT_ROUND:
        if not chase.rolled:
            raise RuleError("Nobody has rolled in this round yet, so everyone is already due.")
        moved = _next_round(table, chase)
        table.announce(Deed("The Chase's next round starts"), on=key)
    elif choice in tuple(End):
        moved = replace(chase, ended=End(choice))
    else:
        raise StaleError
    _keep(table, moved)
    table.tell_on(key)


def drop_out(table: Table, character: Character, *, unless_in: int | None = None) -> None:
    """Remove a character from their Chase. Do nothing if `unless_in` is the id of that Chase's channel."""
    if (chase := of(table, character.id)) and chase.channel != unless_in:
        left = table.subjects(CHASE)[chase.id] = chases.leave(chase, _gone(table, chase, [character.id]))
        table.apply(
            Outcome(table.characters[character.id], (ev.SaidOpenly("No longer in the Chase."),)), to=chase.audience
        )
        if left.rolled and not left.ended and set(able(table, left)) <= set(left.rolled):
            table.subjects(CHASE)[chase.id] = _next_round(table, left)
        if left.ended:
            table.confide(left.audience, None, events=[ev.ChaseEnded(left)])


def forget(table: Table, deleted: Character) -> None:
    """End a Chase if its last runner was deleted."""
    # Deleted ids stay in `runners`, or undo would miscount the runners.
    if (chase := of(table, deleted.id)) and _is_emptied(table, chase, ()):
        table.subjects(CHASE)[chase.id] = replace(chase, ended=End.STOPPED)


def close_with_scene(table: Table, runners: Collection[int], *, also_here: bool) -> None:
    """Remove `runners` from their Chases and end any left empty. `also_here` ends this channel's Chase too."""
    for chase in under_way(table):
        if (also_here and chase.channel == table.caller.channel) or _is_emptied(table, chase, runners):
            closed = table.subjects(CHASE)[chase.id] = replace(chase, ended=End.STOPPED)
            table.confide(closed.audience, None, events=[ev.ChaseEnded(closed)])
        else:
            for character in table.characters.many(each for each in chase.runners if each in runners):
                drop_out(table, character)


def _next_round(table: Table, chase: Chase) -> Chase:
    # After a slow round, post the Chase's card again, since an edit notifies nobody.
    if not chase.ended and table.caller.action - (chase.round_began or chase.cause) > _SLOW_ROUND:
        table.report.cards.opens[Key(CardKind.CHASE, chase.id)] = chase.audience
    return replace(chase, rolled=(), round_began=table.caller.action)


def _gone(table: Table, chase: Chase, leaving: Collection[int]) -> list[int]:
    return [each for each in chase.runners if each in leaving or each not in table.index]


def _is_emptied(table: Table, chase: Chase, leaving: Collection[int]) -> bool:
    return len(_gone(table, chase, leaving)) == len(chase.runners)


def _keep(table: Table, chase: Chase) -> None:
    table.subjects(CHASE)[chase.id] = chase
    if chase.ended or chase.is_tied:
        deed = Deed("The Chase is over") if chase.ended else Deed("The Chase is a dead heat")
        table.confide(chase.audience, deed, events=[ev.ChaseEnded(chase)], on=Key(CardKind.CHASE, chase.id))
