"""Who may know of each condition, question and event. A reader must also be able to see the character."""

from bot.engine import events as ev
from bot.engine.audience import GMS, PUBLIC, Audience
from bot.engine.sheet import Character, Condition, Question
from bot.engine.terms import Ask, Secret, Tier

_ASKED_IN_THE_OPEN = (Ask.CALL, Ask.RESIST, Ask.REMINDER)  # Every other kind comes from the track.
_SEEN_THROUGH_A_VEIL = (  # Any other event about a veiled character is for the GMs alone.
    *(ev.SaidOpenly, ev.Looks, ev.RolledUnseen, ev.TotalUnseen, ev.Bearing, ev.Resisted, ev.Struggled, ev.ActionsLeft),
    *(ev.ClockEvent, ev.ChaseMoved, ev.TookBack, ev.BroughtBack),
)


def of_condition(character: Character, held: Condition) -> Audience:
    """Return who may know of a condition. A veiled NPC's Harm track conditions, such as a Wound, are for GMs only."""
    if held.is_secret:
        return Audience.of(character.player) if held.secret is not Secret.GM and character.player else GMS
    return GMS if character.veiled and (held.box or held.tier is Tier.PERMANENT) else PUBLIC


def of_player_notes(character: Character) -> Audience:
    return Audience.of(character.player) if character.player else GMS


def of_question(character: Character, question: Question, about: Condition | None = None) -> Audience:
    """Return who may know of a question. If it concerns a condition that has left the sheet, pass that as `about`."""
    if character.veiled and question.ask not in _ASKED_IN_THE_OPEN:
        return GMS
    about = about or (character.condition(question.condition) if question.condition else None)
    return (of_condition(character, about) if about else PUBLIC) & Audience.inside(question.scene)


def of_event(character: Character, event: ev.Event) -> Audience:
    if isinstance(event, ev.ConditionEvent):
        return of_condition(character, event.condition)
    if isinstance(event, ev.Dropped):
        return of_question(character, event.question, event.about)
    return GMS if character.veiled and not isinstance(event, _SEEN_THROUGH_A_VEIL) else event.audience
