"""Time passing: turns, a brief rest, and the end of a scene. None of it touches the Harm track."""

from dataclasses import replace

from bot.engine import conditions, downtime, panic
from bot.engine import events as ev
from bot.engine.events import Outcome
from bot.engine.names import fold
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition, Question
from bot.engine.terms import Ask, Lasts, Response, Tier


def start_turn(character: Character, channel: int, rules: Rules) -> Outcome:
    """Start a turn. Only the conditions that the character has now will count this turn toward their duration."""
    outcome = _close_turn(character)
    counting = tuple(
        replace(held, counting=True, new_duration=False, new_reminder=False) for held in outcome.character.conditions
    )
    started = replace(outcome.character, turn_in=channel, conditions=counting)
    return Outcome(started, outcome.events).then(_call_attention, rules)


def end_turn(character: Character, rules: Rules) -> Outcome:
    """End the character's turn, if one is open, and count down durations and reminders."""
    if character.turn_in is None:
        return Outcome(character)
    return _close_turn(character).then(_call_attention, rules)


def keep(character: Character, condition: Condition) -> Outcome:
    """Answer a reminder by keeping the condition, and restart the reminder's countdown."""
    kept = replace(condition, remind_in=condition.remind_after)
    return Outcome(character.with_condition(kept), (ev.Edited(kept),))


def breather(character: Character, rules: Rules) -> Outcome:
    """Take a brief rest: clear every Minor except those set to last until cleared."""
    outcome = Outcome(character)
    for held in filter(_is_passing, character.conditions):
        outcome = outcome.then(conditions.remove, held)
    return outcome.then(_call_attention, rules)


def end_scene(character: Character, rules: Rules) -> Outcome:
    """End the character's turn and Downtime, and clear scene-long conditions, calls, Fight, Flight and Freeze."""
    outcome = _close_turn(character)
    for held in outcome.character.conditions:
        if _is_passing(held) or held.lasts is Lasts.SCENE:
            outcome = outcome.then(conditions.remove, held)
            if held.tier is Tier.MINOR and (entry := held.entry_in(rules)) and entry.upgrade:
                outcome = outcome.noting(ev.Ignored(held))
    for response in Response:
        outcome = outcome.then(panic.end, response)
    return _settle_questions(outcome).then(downtime.close).then(_call_attention, rules)


def _close_turn(character: Character) -> Outcome:
    outcome = Outcome(replace(character, turn_in=None, turn=0))
    for held in character.conditions if character.turn_in else ():
        if held.counting:
            outcome = outcome.then(_count_turn, held)
    return outcome


def _is_passing(condition: Condition) -> bool:
    return condition.tier is Tier.MINOR and condition.lasts is not Lasts.CLEARED


def _count_turn(character: Character, condition: Condition) -> Outcome:
    duration, reminder = int(not condition.new_duration), int(not condition.new_reminder)
    if duration and condition.turns_left == 1:
        return conditions.remove(character, condition)
    counted = replace(
        condition,
        counting=False,
        new_duration=False,
        new_reminder=False,
        turns_left=max(0, condition.turns_left - duration),
        remind_in=max(0, condition.remind_in - reminder),
    )
    character = character.with_condition(counted)
    asked = any(q.ask is Ask.REMINDER and q.condition == condition.id for q in character.questions)
    if not reminder or condition.remind_in != 1 or asked:
        return Outcome(character)
    return Outcome(character.with_question(Question(Ask.REMINDER, condition=condition.id)), (ev.ReminderDue(counted),))


def _call_attention(character: Character, rules: Rules) -> Outcome:
    urgent = (held for held in character.conditions if held.is_urgent_in(rules))
    return Outcome(character, tuple(map(ev.NeedsAttention, urgent)))


def _settle_questions(outcome: Outcome) -> Outcome:
    """Tidy up at a scene's end: drop unanswered calls, and flag unanswered panics as `late`.

    Minors that the GM can still escalate are saved in `Character.ignored`.
    """
    character = outcome.character
    questions = (
        replace(q, late=True) if q.ask is Ask.PANIC else q for q in character.questions if q.ask is not Ask.CALL
    )
    # Keep the Minors ignored earlier: opening Downtime ends the scene again while Escalate is still offered for them.
    cleared = (event.condition for event in ev.only(ev.Ignored, outcome.events))
    ignored = tuple({fold(minor.handle): minor for minor in (*character.ignored, *cleared)}.values())
    gone = [due for due in ev.only(ev.ReminderDue, outcome.events) if not character.condition(due.condition.id)]
    return Outcome(
        replace(character, questions=tuple(questions), ignored=ignored),
        tuple(event for event in outcome.events if event not in gone),
    )
