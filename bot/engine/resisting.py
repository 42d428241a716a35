"""Harm from the GM, and resisting it."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine import panic, rolls, track
from bot.engine.dice import Die
from bot.engine.events import Outcome
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Blow, Character, Question
from bot.engine.terms import Action, Approach, Ask, Result


def give(character: Character, blow: Blow, rules: Rules) -> Outcome:
    """Apply harm from the GM, which ends a Freeze."""
    return panic.after_gm_action(track.take_blow(character, blow, rules))


def offer(
    character: Character, blow: Blow, threat: int, rules: Rules, resist_with: tuple[Approach, ...] = ()
) -> Outcome:
    """Ask the player to take or resist harm. A frozen character or an extra takes it at once."""
    if character.extra:
        return give(character, blow, rules)
    if character.waiting(Ask.FREEZE):
        return Outcome(character, (ev.Said("Frozen, so it cannot be resisted."),)).then(give, blow, rules)
    question = Question(Ask.RESIST, blow=blow, attempt=Attempt(Action.REACTION, threat=threat), resist_with=resist_with)
    return Outcome(character.asked(question))


def resist(character: Character, blow: Blow, approach: Approach, attempt: Attempt, rules: Rules, die: Die) -> Outcome:
    """Roll a Reaction, then apply the harm: none on Good or Perfect, less on Messy, all on Botched, more on Dire."""
    outcome = rolls.roll(character, approach, attempt, rules, die, capped=True)
    taken = {
        Result.MESSY: max(0, blow.points - rules.number("resist_messy")),
        Result.BOTCHED: blow.points,
        Result.DIRE: blow.points + rules.number("resist_dire"),
    }.get(ev.only(ev.Rolled, outcome.events)[0].result, 0)
    outcome = outcome.noting(ev.Resisted(blow.points, taken))
    return outcome.then(track.take_blow, replace(blow, points=taken), rules) if taken else outcome


def harm_met(character: Character, approach: Approach, action: Action | None) -> Question | None:
    """Return the oldest pending harm that this roll would resist, or None. Only a Reaction resists harm."""
    if action is not Action.REACTION or character.waiting(Ask.FREEZE):
        return None
    harms = (question for question in character.questions if question.ask is Ask.RESIST)
    return next((each for each in harms if approach in (each.resist_with or Approach)), None)


def meet_harm(
    character: Character, harm: Question, approach: Approach, attempt: Attempt, rules: Rules, die: Die
) -> Outcome:
    """Resist pending harm with a Reaction from /roll, using the higher of the roll's threat and the harm's."""
    [blow] = filter(None, [harm.blow])
    joined = replace(attempt, threat=max(attempt.threat, harm.attempt.threat))
    return resist(character.without_question(harm), blow, approach, joined, rules, die)
