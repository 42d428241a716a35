"""Exports and imports a character's open questions, as the `waiting` key of a file."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from bot.engine import limits, panic
from bot.engine.errors import InputError
from bot.engine.names import valid_note
from bot.engine.rules import Rules, approaches_in
from bot.engine.sheet import Attempt, Blow, Character, Condition, Question
from bot.engine.terms import Action, Approach, Ask, Box, Harm, Response, Tier
from bot.store.formats import shape

_Position = Annotated[int, Meta(ge=1, le=1000)]


class WaitingFile(Struct, omit_defaults=True):
    """An unanswered question, as it is written in a character's file."""

    ask: Ask
    box: Box | None = None
    late: bool = False
    harm: Harm | None = None
    points: Annotated[int, Meta(ge=1, le=2 * limits.HARM)] | None = None
    condition: _Position | None = None  # A position in the file's `conditions` list, counted from 1.
    mark: _Position | None = None  # A position in the file's `permanent` list, counted from 1.
    approach: Approach | None = None
    action: Action | None = None
    bonus: Annotated[int, Meta(ge=-limits.DICE, le=limits.DICE)] = 0
    threat: Annotated[int, Meta(ge=0, le=limits.DICE)] = 0
    note: str = ""
    wound: str = ""
    resist_with: Annotated[list[Approach], Meta(max_length=20)] = []
    before_freeze: bool = False
    own_dice: bool = False


def to_file(character: Character) -> list[WaitingFile]:
    """Export every question except Fight, Flight and Freeze, which go under the `responses` key."""
    positions = {held.id: at for group in _as_listed(character) for at, held in enumerate(group, 1)}
    found = []
    for question in character.questions:
        if question.ask in map(Ask, Response):
            continue
        blow = question.blow
        keys = {
            "ask": question.ask,
            "box": question.box,
            "late": question.late,
            "harm": blow and blow.harm,
            "points": blow.points if blow else question.points or None,
            "condition": positions.get(question.condition) if question.ask is not Ask.DESCRIBE else None,
            "mark": positions.get(question.mark),
            "approach": blow.approach if blow else question.approach,
            "action": question.attempt.action if question.ask is Ask.CALL else None,
            "bonus": question.attempt.bonus,
            "threat": question.attempt.threat,
            "note": blow.note if blow else question.note,
            "wound": blow.wound if blow else "",
            "resist_with": question.resist_with,
            "own_dice": question.own_dice,
            "before_freeze": panic.came_before_freeze(character, question),
        }
        found.append(msgspec.convert(msgspec.to_builtins(keys), WaitingFile))
    return found


def from_file(files: list[WaitingFile], character: Character, rules: Rules, place: str) -> Iterator[Question]:
    """Yield a file's questions. Raise `InputError` for a question that is impossible on this sheet."""
    conditions, marks = _as_listed(character)
    for index, file in enumerate(files):
        with shape.at(shape.item_at(place, index)):
            yield _question(file, character, conditions, marks, rules)


def _question(  # noqa: C901 - A case for each kind.
    file: WaitingFile, character: Character, conditions: list[Condition], marks: list[Condition], rules: Rules
) -> Question:
    match ask := file.ask:
        case Ask.FIGHT | Ask.FLIGHT | Ask.FREEZE:
            raise InputError(f"{ask.label} goes under the key responses.")
        case Ask.PANIC:
            if file.box and not (rules.boxes[file.box].panic and character.marked(file.box)):
                raise InputError("A panic's box must be panicked or unstable, and be in harm.boxes.")
            return Question(ask, box=file.box, late=file.late)
        case Ask.CALL:
            attempt = Attempt(file.action or Action.BASIC, file.bonus, file.threat)
            return Question(
                ask, attempt=attempt, approach=file.approach, note=valid_note(file.note), own_dice=file.own_dice
            )
        case Ask.STRESS:
            return Question(ask, points=file.points or 1, note=valid_note(file.note))
        case Ask.DESCRIBE:
            lasting = next((held for held in conditions if file.box and held.box is file.box), None)
            if lasting is None:
                raise InputError("Its box must be wounded, maimed or unstable, and be in harm.boxes.")
            mark = _at(marks, file.mark, "mark", "permanent").id if file.mark else 0
            return Question(ask, box=file.box, condition=lasting.id, mark=mark)
        case Ask.REMINDER:
            return Question(ask, condition=_at(conditions, file.condition, "condition", "conditions").id)
        case Ask.RESIST:
            if file.harm is None:
                raise InputError("The key harm is missing.")
            points = limits.within("Its points", file.points or 1, 1, limits.HARM)
            blow = Blow(file.harm, points, valid_note(file.note), valid_note(file.wound), file.approach)
            return Question(
                ask,
                blow=blow,
                attempt=Attempt(Action.REACTION, threat=file.threat),
                resist_with=approaches_in(file.resist_with),
            )
    about = _at(conditions, file.condition, "condition", "conditions").id if file.condition else 0
    box = file.box if file.box and character.marked(file.box) else None
    note, points = valid_note(file.note), file.points or 0
    return Question(ask, box=box, points=points, condition=about, approach=file.approach, note=note)


def _as_listed(character: Character) -> tuple[list[Condition], list[Condition]]:
    held = character.conditions
    return [c for c in held if c.tier is not Tier.PERMANENT], [c for c in held if c.tier is Tier.PERMANENT]


def _at(among: list[Condition], position: int | None, key: str, listed_in: str) -> Condition:
    if position is None or position > len(among):
        raise InputError(f"Its {key} must be a place in {listed_in}, counting from 1. There are {len(among)}.")
    return among[position - 1]
