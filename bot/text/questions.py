"""The text and buttons of each kind of question, and who answers it. `bot.play.answers` handles the presses."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from bot.engine import conditions, panic, track
from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition, Question
from bot.engine.terms import Action, Approach, Ask, Response, Tier
from bot.text import wording
from bot.text.markdown import bold, escape

DISMISS, DONE, ROLL, TAKE = "dismiss", "done", "roll", "take"
CHASE, NO_CHASE = "chase", "no-chase"
DROP, ALL = "drop", "all-"
DESCRIBE = "describe"  # Any answer that needs a form.
ESCALATE, KEEP, CLEAR = "escalate", "keep", "clear"
GM_ACTIONS = {"harm": "Harm", "condition": "Condition", "clock": "Clock"}
"""The buttons on a Freeze that open a form."""


class Choice(NamedTuple):
    """A button. Its `value` is stored in posted messages, so it must never change."""

    label: str
    value: str
    style: Literal["primary", "secondary", "danger"] = "primary"
    row: int | None = None


@dataclass(frozen=True)
class Asked:
    character: Character
    question: Question
    rules: Rules

    @property
    def kind(self) -> "QuestionKind":
        return kind_of(self.question.ask)

    @property
    def name(self) -> str:
        return bold(self.character.name)

    @property
    def held(self) -> Condition | None:
        return self.character.condition(self.question.condition)


@dataclass(frozen=True, kw_only=True)
class QuestionKind:
    """The text and buttons for one kind of question. The text is markdown, but plain from `waits` and `lapses`."""

    waits: Callable[[Question, Condition], str]  # A few words for a list, given the question's condition.
    lapses: Callable[[Question, str], str]  # Said when one is dropped. Others of its kind may still be open.
    to_one: Callable[[Asked], str]
    choices: Callable[[Asked], Iterable[Choice]]
    to_several: Callable[[Asked], str] = lambda _: "these wait for an answer."
    unanswered: Callable[[Asked], str] = lambda asked: f"waits: {escape(waiting(asked.question, asked.held))}"
    guide: Callable[[Asked], str] = lambda _: ""  # Help shown under a question to a single character.
    for_gm: Callable[[Question, Rules], bool] = lambda *_: False  # An NPC's questions are all the GM's.


@cache
def kind_of(ask: Ask) -> QuestionKind:
    match ask:
        case Ask.PANIC:
            return QuestionKind(
                waits=lambda *_: "Fight / Flight / Freeze",
                lapses=lambda *_: "The choice of Fight, Flight or Freeze is dropped.",
                to_one=lambda a: f"{a.name} {_panics_at(a) or 'panics'}. Fight, Flight or Freeze?",
                choices=lambda _: (Choice(response.label, response) for response in Response),
                to_several=lambda _: "Fight, Flight or Freeze?",
                unanswered=lambda a: ", and ".join(filter(None, [_panics_at(a), "has yet to answer"])),
                guide=lambda a: "\n".join(f"**{k.label}:** {escape(v.rule)}" for k, v in a.rules.responses.items()),
            )
        case Ask.STRESS:
            return QuestionKind(
                waits=lambda question, _: f"{question.points} Stress to place",
                lapses=lambda question, _: f"{question.points} Stress is dropped before it is placed.",
                to_one=lambda a: f"{a.name} {_where_stress_can_go(a)}{_quoted(a.question.note)}",
                choices=_stress_choices,
                to_several=lambda a: f"put your Stress into Fatigue or Fog.{_quoted(a.question.note)}",
                unanswered=lambda a: f"has {a.question.points} Stress to place",
            )
        case Ask.DESCRIBE:
            return QuestionKind(
                waits=lambda _, held: f"{held.name} {'needs an approach' if held.note else 'to describe'}",
                lapses=lambda _, held: f"The {held or 'condition'} needs no description now.",
                to_one=_describe,
                choices=lambda a: [Choice("Pick the approach" if is_described(a) else "Describe", DESCRIBE)],
                to_several=lambda _: "describe what that has left.",
                for_gm=lambda question, rules: bool(question.box and not rules.boxes[question.box].player_describes),
            )
        case Ask.RESIST:
            return QuestionKind(
                waits=lambda question, _: f"{_amount(question)} to resist or take",
                lapses=lambda question, _: f"{_amount(question)} is dropped before it is resisted or taken.",
                to_one=lambda a: f"{a.name} faces {_harm(a.question)}",
                choices=lambda a: [
                    *_by_approach("Resist: ", a.question.resist_with or Approach),
                    Choice("Take it", TAKE, "danger", 2),
                ],
                to_several=lambda a: f"you face {_harm(a.question)}",
                unanswered=lambda _: "has yet to answer",
            )
        case Ask.REMINDER:
            return QuestionKind(
                waits=lambda _, held: f"a reminder about {held.name}",
                lapses=lambda _, held: f"The reminder about {held} is dropped.",
                to_one=lambda a: f"{a.name} still has {bold(a.held.label() if a.held else '')}. What becomes of it?",
                choices=_reminder_choices,
                for_gm=lambda *_: True,
            )
        case Ask.CALL:
            return QuestionKind(
                waits=lambda question, _: f"a called roll ({_kind_of_roll(question)})",
                lapses=lambda question, _: f"The call for a roll ({_kind_of_roll(question)}) is dropped.",
                to_one=lambda a: f"{_calls(a)} from {a.name}: {_called_for(a.question)}",
                choices=_call_choices,
                to_several=lambda a: f"{_calls(a)}: {_called_for(a.question)}",
                unanswered=lambda _: "has yet to roll",
            )
        case Ask.FIGHT:
            return QuestionKind(
                waits=lambda *_: "Fight's Clash",
                lapses=lambda *_: "Fight is over.",
                to_one=_fights,
                choices=lambda a: (Choice(f"Roll Clash with {x.label}", x) for x in panic.worst_physical(a.character)),
            )
        case Ask.FLIGHT:
            return QuestionKind(
                waits=lambda *_: "Flight's threat on the next Chase roll",
                lapses=lambda *_: "Flight is over.",
                to_one=lambda a: (
                    f"{a.name} runs. Their first Chase roll has +{a.rules.responses[Response.FLIGHT].threat}t."
                ),
                choices=lambda a: (
                    [Choice("Chase", CHASE), Choice("No Chase", NO_CHASE, "secondary")] * a.question.needs_answer
                ),
                for_gm=lambda *_: True,
            )
        case Ask.FREEZE:
            return QuestionKind(
                waits=lambda *_: "Freeze, until the GM acts",
                lapses=lambda *_: "Freeze is over.",
                to_one=lambda a: f"{a.name} freezes. Pick what happens to them. If you call for a roll, it is Botched.",
                choices=lambda _: [
                    *(Choice(label, value, row=0) for value, label in GM_ACTIONS.items()),
                    Choice("Roll", ROLL, row=1),
                    Choice("Done", DONE, "secondary", 1),
                ],
                for_gm=lambda *_: True,
            )


def waiting(question: Question, about: Condition | None) -> str:
    """Return a short plain-text label for a pending question. `about` is its condition, if it has one."""
    return kind_of(question.ask).waits(question, about or Condition(0, "", Tier.MINOR))


def lapsed(question: Question, about: Condition | None) -> str:
    """Return the sentence shown when a question is dropped without an answer."""
    return kind_of(question.ask).lapses(question, about.name if about else "")


def _panics_at(asked: Asked) -> str:
    return f"is {asked.question.box.label}" if asked.question.box else ""


def is_described(asked: Asked) -> bool:
    """Return True if the question's condition already has a description, so only its penalty is left to pick."""
    return bool(asked.held and asked.held.note)


def _describe(asked: Asked) -> str:
    if asked.held and is_described(asked):
        return f"which approach gets -1d from {asked.name}'s {escape(asked.held.label())}?"
    mark = ", and the permanent mark" if asked.question.mark else ""
    return f"describe {asked.name}'s {asked.held.name if asked.held else 'condition'}{mark}."


def _fights(asked: Asked) -> str:
    tied = len(panic.worst_physical(asked.character)) > 1
    return f"{asked.name} lashes out.{' The worst physical approaches tie, so pick one.' if tied else ''}"


def _calls(asked: Asked) -> str:
    return "the GM calls for a roll" if asked.character.player else "a roll is due"


def _call_choices(asked: Asked) -> Iterable[Choice]:
    only = DESCRIBE if asked.question.own_dice else asked.question.approach
    return [Choice("Roll", only)] if only else _by_approach("Roll ", Approach)


def _reminder_choices(asked: Asked) -> Iterator[Choice]:
    if (held := asked.held) and held.tier is not Tier.MAJOR and conditions.has_tiers(held):
        yield Choice("Escalate", ESCALATE)
    yield from (Choice("Keep", KEEP), Choice("Clear", CLEAR))


def _by_approach(verb: str, approaches: Iterable[Approach]) -> Iterator[Choice]:
    """Return a button for each approach, two per row so that they fit on a phone."""
    return (Choice(verb + approach.label, approach, row=index // 2) for index, approach in enumerate(approaches))


def _stress_choices(asked: Asked) -> Iterator[Choice]:
    room = track.room_for_stress(asked.character, asked.rules)
    yield from (Choice(box.label, box, row=0) for box in room)
    if not room:
        yield Choice("Drop it", DROP, "secondary", 0)
    if asked.question.points > 1:
        yield from (Choice(f"All {box.label}", ALL + box, "secondary", 1) for box in room)


def _where_stress_can_go(asked: Asked) -> str:
    room, points = track.room_for_stress(asked.character, asked.rules), asked.question.points
    if room:
        return f"must put {points} Stress into {listed((box.label for box in room), 'or')}."
    return f"has {points} Stress to place, but Fatigue and Fog are both full."


def _amount(question: Question) -> str:
    return wording.amount(question.blow) if question.blow else "harm"


def _harm(question: Question) -> str:
    note, threat = _quoted(question.blow.note if question.blow else ""), question.attempt.threat
    return f"{_amount(question)}.{note} Resist with a Reaction{f' at +{threat}t' if threat else ''}, or take it?"


def is_any_roll(question: Question) -> bool:
    """Return True if a GM's call for a roll names no approach, and no action type such as Clash."""
    return question.approach is None and question.attempt.action is Action.BASIC


def _kind_of_roll(question: Question) -> str:
    if question.own_dice:
        return "own dice"
    return "any approach" if is_any_roll(question) else wording.asked(question.approach, question.attempt)


def _called_for(question: Question) -> str:
    attempt = question.attempt
    terms = [bold(_kind_of_roll(question))]
    if not (question.approach or is_any_roll(question)):
        terms.append("with any approach")
    if added := [f"{number:+}{unit}" for number, unit in ((attempt.bonus, "d"), (attempt.threat, "t")) if number]:
        terms.append(f"at {' '.join(added)}")
    return f"{', '.join(terms)}.{_quoted(question.note)}"


def _quoted(note: str) -> str:
    return f" *“{escape(note)}”*" if note else ""
