"""Rolls whose dice pool is built from a character's sheet."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine import limits, resisting, rolls, veils
from bot.engine.audience import Audience
from bot.engine.errors import InputError
from bot.engine.names import valid_note
from bot.engine.sheet import Attempt, Character, Question
from bot.engine.terms import Action, Approach, Ask
from bot.play import chases, harm_offers, scenes
from bot.play.lookup import casts, groups, roster
from bot.play.lookup.roster import Named
from bot.play.state.table import Table
from bot.text import deeds, wording
from bot.text.deeds import Deed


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

    `basic` and `own_bonus` are True if the user explicitly gave a Basic action or a bonus of 0.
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
        met = None if private else _question_met(table, character, approach, action)
        made = chases.pursued(table, character, attempt, (met.attempt if met else attempt).action)
        if met:
            made = made if own_bonus or made.bonus else replace(made, bonus=met.attempt.bonus)
            meet = rolls.meet_call if met.ask is Ask.CALL else resisting.meet_harm
            outcome = meet(character, met, approach, made, table.rules, table.die)
            table.answered.add(met.id)
            table.log.answers(met.cause)
            table.log.uses_up(str(met.id))
            if met.blow and len(characters) == 1:
                table.report.note = table.report.note or met.blow.note
        else:  # A GM's roll for a player's character counts as a called roll.
            rule = rolls.called_roll if character.player and not table.owns(character) else rolls.roll
            outcome = rule(character, approach, made, table.rules, table.die)
        record(table, outcome, deeds.ROLLS, foe)
        if fight := character.waiting(Ask.FIGHT):  # If this roll resolved a Fight, show it on the Fight's card.
            table.answered |= {fight.id} - set(table.index[character.id].questions)

    groups.each(table, characters, roll_for)


def check(attempt: Attempt) -> None:
    """Raise if the bonus or the threat is out of range."""
    limits.within("The bonus", attempt.bonus, -limits.DICE, limits.DICE)
    limits.within("Threat", attempt.threat, 0, limits.DICE)


def record(table: Table, outcome: ev.Outcome, deed: Deed = deeds.ROLLS_WHEN_ASKED, target: int | None = None) -> None:
    """Apply and report an outcome that starts with a roll, then advance any Chase and create any harm offer."""
    [made] = filter(None, [ev.roll_in(veils.with_result_apart(outcome).events)])
    table.log.roll()
    part = table.apply(outcome, deed, wording.roll(made))
    chases.count(table, part)
    harm_offers.make(table, part, target)
    if part.before and (panic := part.before.waiting(Ask.PANIC)):
        audience = table.prompt(part.before, panic).audience
        table.say(f"{part.character.name}'s panic still waits: Fight, Flight or Freeze, from /pending.", audience)


def _question_met(table: Table, character: Character, approach: Approach, action: Action | None) -> Question | None:
    """Return the oldest question that a roll answers, among those that this channel may know about, or None."""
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
    if foe in rollers:
        raise InputError(f"{foe.name} cannot be their own target.")
    is_open = not (table.report.is_private or table.privacy.is_private(table.scene_id))
    if is_open and (foe.player is None or foe.scene not in casts.scenes(table)):
        scenes.draw_in(table, foe)
    return foe.id
