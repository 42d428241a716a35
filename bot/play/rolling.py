"""Rolls from a character's sheet or from typed dice, and the GM's calls for them."""

import re
from dataclasses import replace

from bot.engine import dice, limits, plain_dice, resisting, restrained, rolls, veils
from bot.engine import events as ev
from bot.engine.audience import Audience
from bot.engine.errors import InputError
from bot.engine.events import Outcome
from bot.engine.names import listed, valid_note
from bot.engine.sheet import Attempt, Character, Question
from bot.engine.terms import Action, Approach, Ask, Side
from bot.play import chases, harm_offers, scenes
from bot.play.errors import StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.lookup.roster import Named
from bot.play.state.records import CardKind, Key
from bot.play.state.subjects import CHASE
from bot.play.state.table import Table
from bot.store import history
from bot.store.history import AudienceCode
from bot.text import deeds, questions, wording
from bot.text.deeds import Deed

_MAY_MEAN_THREAT = re.compile(r"([0-9]|1[0-9]|20)d([23579])")


def roll(
    table: Table,
    named: Named,
    approach: Approach,
    attempt: Attempt,
    *,
    private: bool = False,
    basic: bool = False,
    own_bonus: bool = False,
    target: Named = None,
    note: str = "",
) -> None:
    """Roll from the sheet. A public roll also answers the oldest call or resistible harm that it matches.

    Set `basic` if the user typed the action Basic, so that a call or a target does not change it.
    Set `own_bonus` if they typed a bonus of 0, so that a call's bonus is not used.
    """
    table.require_track("A roll with an approach", "/dice rolls your own dice.")
    check(attempt)
    characters = roster.all_controlled(table, named)
    table.report.note = valid_note(note)
    table.keep_private(private)
    if target is not None and attempt.action is Action.BASIC and not basic:
        attempt = replace(attempt, action=Action.CLASH)
    foe = None if target is None else _aim_at(table, target, attempt.action, characters)
    action = attempt.action if basic or attempt.action is not Action.BASIC else None

    def roll_for(character: Character) -> None:
        roster.require_standing(character)
        met = None if private else _question_met(table, character, approach, action)
        made = chases.checked_attempt(table, character, attempt, (met.attempt if met else attempt).action)
        if met:
            made = made if own_bonus or made.bonus else replace(made, bonus=met.attempt.bonus)
            meet = rolls.meet_call if met.ask is Ask.CALL else resisting.meet_harm
            outcome = meet(character, met, approach, made, table.rules, table.die)
            _answer(table, met)
            if met.blow and len(characters) == 1:
                table.report.note = table.report.note or met.blow.note
        else:  # A GM's roll for a player's character counts as a called roll.
            rule = rolls.called_roll if character.player and not table.owns(character) else rolls.roll
            outcome = _if_approved(table, character, rule(character, approach, made, table.rules, table.die))
        chase = chases.of(table, character.id) if made.action is Action.CHASE else None
        record(table, outcome, deeds.ROLLS, foe)
        if chase and len(characters) == 1:
            table.tell_on(key := Key(CardKind.CHASE, chase.id))
            if table.subjects(CHASE)[chase.id].ended and not table.caller.pressed:  # An edit could go unseen.
                table.report.cards.opens[key] = chase.audience
        if fight := character.waiting(Ask.FIGHT):  # If this roll resolved a Fight, show it on the Fight's card.
            table.answered |= {fight.id} - set(table.index[character.id].questions)

    roster.for_each(table, characters, roll_for)


def _if_approved(table: Table, character: Character, outcome: ev.Outcome) -> ev.Outcome:
    """If a player rolls for their own helpless character, start the report with a note that the GM must approve."""
    why = restrained.helpless(character, table.rules) if table.owns(character) else []
    return replace(outcome, events=(ev.NeedsApproval(listed(why)), *outcome.events)) if why else outcome


def check(attempt: Attempt) -> None:
    limits.within("The bonus", attempt.bonus, -limits.DICE, limits.DICE)
    limits.within("Threat", attempt.threat, 0, limits.DICE)


def record(table: Table, outcome: ev.Outcome, deed: Deed = deeds.ROLLS_WHEN_ASKED, target: int | None = None) -> None:
    """Apply and report an outcome that starts with a roll, then advance any Chase and create any harm offer."""
    [made] = filter(None, [ev.roll_in(veils.with_result_apart(outcome).events)])
    table.log.roll()
    part = table.apply(outcome, deed, wording.roll(made))
    chases.count_roll(table, part)
    harm_offers.make(table, part, target)
    if part.before and (panic := part.before.waiting(Ask.PANIC)):
        audience = table.prompt(part.before, panic).audience
        table.say(f"{part.character.name}'s panic still waits: Fight, Flight or Freeze, from /pending.", audience)


def waiting_call(table: Table, character: Character) -> Question | None:
    """Return the oldest call or resistible harm that a public roll in this channel could answer, or None."""
    return next((each for each in table.public.sheet(character).questions if each.ask in (Ask.CALL, Ask.RESIST)), None)


def _answer(table: Table, question: Question) -> None:
    table.answered.add(question.id)
    table.log.answers(question.cause)
    table.log.uses_up(str(question.id))


def _question_met(table: Table, character: Character, approach: Approach, action: Action | None) -> Question | None:
    """Return the oldest call or resistible harm that this roll answers, or None."""
    known = (each for each in character.questions if table.public.knows(Audience.inside(each.scene)))
    character = replace(character, questions=tuple(known))
    met = (rolls.call_met(character, approach, action), resisting.harm_met(character, approach, action))
    return min(filter(None, met), key=character.questions.index, default=None)


def _aim_at(table: Table, named: Named, action: Action, rollers: list[Character]) -> int:
    """Return the id of a Clash's target. A target who is an NPC, or is in no scene, joins this channel's scene.

    Nobody joins if the scene or the roll is private.
    """
    if action is not Action.CLASH:
        raise InputError("Only a Clash has a target. Set the action option to Clash, or leave the target option out.")
    foe = roster.find(table, named)
    table.permit.names(someone=True)
    roster.require_standing(foe)
    if foe in rollers:
        raise InputError(f"{foe.name} cannot be their own target.")
    is_open = not (table.report.is_private or table.in_private)
    if is_open and (foe.player is None or foe.scene not in casts.scenes(table)):
        scenes.draw_in(table, foe)
    return foe.id


def call(table: Table, named: Named, approach: Approach | None, attempt: Attempt, note: str) -> None:
    """Ask characters for a roll. Hidden NPCs are asked on a separate, private card."""
    characters = roster.for_gm(table, named)
    is_own = not table.rules.has_track
    if is_own and (approach or attempt != Attempt()):
        raise InputError("At this table everyone rolls their own dice, so a call takes only a character and a note.")
    check(attempt)
    table.report.note = valid_note(note)
    question = Question(Ask.CALL, attempt=attempt, approach=approach, note=table.report.note, own_dice=is_own)
    asked = "any roll" if questions.is_any_roll(question) else wording.asked(approach, attempt)

    def ask(character: Character) -> None:
        roster.require_standing(character)
        table.ask(Outcome(character.asked(question)), Deed("{name} is called on: {about}"), asked)

    roster.for_each(table, characters, ask)


def roll_dice(
    table: Table,
    text: str,
    named: Named = None,
    *,
    side: Side | None = None,
    note: str = "",
    private: bool = False,
    call: Question | None = None,
) -> None:
    """Roll typed dice. If no character is named and the Harm track is off, roll for the caller's active character.

    A public roll answers `call`, or else the character's oldest call that asks for typed dice.
    """
    is_theirs = named is not None or (not table.rules.has_track and roster.active(table, table.caller.user))
    character = roster.controlled(table, named) if is_theirs else None
    if side and not character:
        raise InputError("The side option picks which of a character's conditions to list. Name a character too.")
    written, typed_note, made = _throw(table, text)
    table.report.note = valid_note(" ".join(filter(None, [typed_note, note])))
    table.log.roll(f"{side or ''} {written}")
    table.keep_private(private)
    is_veiled = character is not None and character.veiled and not character.hidden
    if table.rules.has_track and _MAY_MEAN_THREAT.fullmatch(written):
        (table.whisper if is_veiled else table.say)(f"These are plain dice. The pool is written {written}t.")
    if character is None:
        table.announce(deeds.POOL_IS_ROLLED, written, [made])
        return
    bearing = ev.Bearing(rolls.bearing_on(character, side, table.rules), side)
    outcome = ev.Outcome(character, (made, bearing) if bearing.conditions else (made,))
    calls = (
        q for q in character.questions if q.own_dice and not private and table.public.knows(Audience.inside(q.scene))
    )
    if call is None and (call := next(calls, None)):
        table.say("That answers the GM's call for a roll.")
    if call:
        _answer(table, call)
        outcome = replace(outcome, character=character.without_question(call))
    table.apply(
        outcome if call else _if_approved(table, character, outcome),
        deeds.ROLLS_DICE,
        "a roll" if is_veiled else written,
    )


def roll_dice_again(table: Table, origin: int) -> None:
    """Repeat the roll made in the action `origin`, with the same character and note."""
    reach.require_standing(table, origin)
    if not (row := next((each for each in history.standing(table.db, table.id, [origin]) if each.dice), None)):
        raise StaleError
    side, written = _dice_of(row)
    roll_dice(
        table, written, row.subject_id, side=side, note=row.note or "", private=row.audience is AudienceCode.ACTOR
    )


def last_dice(table: Table, character: Character) -> tuple[Side | None, str]:
    """Return the side and dice text of the character's last roll that the caller may see, or (None, "")."""
    row = next(filter(table.viewer.reads, history.last_dice(table.db, table.id, character.id)), None)
    return _dice_of(row) if row else (None, "")


def _dice_of(row: history.Row) -> tuple[Side | None, str]:
    side, _, written = (row.dice or "").partition(" ")
    return Side(side) if side else None, written


def _throw(table: Table, text: str) -> tuple[str, str, ev.PoolRolled | ev.SumRolled]:
    """Roll `text`, and return (dice text, note, event). `3d6` is a pool if the Harm track is on, or else a sum."""
    try:
        parsed = plain_dice.parse(text)
    except InputError:
        if not (found := plain_dice.as_pool(text)):
            raise
        table.require_track("A pool")
        return str(found[0]), found[1], ev.PoolRolled(dice.throw(found[0], table.die))
    if table.rules.has_track and plain_dice.counts_as_both(parsed.written):
        throw = dice.throw(dice.parse_pool(parsed.written), table.die)
        return parsed.written, parsed.note, ev.PoolRolled(throw, with_total=True)
    return parsed.written, parsed.note, ev.SumRolled(plain_dice.roll(parsed, table.die))
