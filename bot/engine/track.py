"""The Harm track: marking it, Stress, spills, threat, and clearing it."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine import extras
from bot.engine.events import Outcome
from bot.engine.rules import Rules
from bot.engine.sheet import PERMANENT_MARK, Blow, Character, Condition, Project, Question
from bot.engine.terms import Ask, Box, Harm, Side, Tier

_NOT_DESCRIBED = ev.Said("That harm left no Wound or Scar, so its description was not used.")
STRESS_BOXES = (Box.FATIGUE, Box.FOG)


def is_full(character: Character, box: Box, rules: Rules) -> bool:
    return character.marked(box) >= rules.boxes[box].size


def threat(character: Character, side: Side, rules: Rules) -> dict[Box, int]:
    """Return the threat dice that each full box on a side adds."""
    return {box: rules.boxes[box].threat for box in rules.side(side) if is_full(character, box, rules)}


def take_blow(character: Character, blow: Blow, rules: Rules) -> Outcome:
    if character.extra:
        outcome = extras.take_blow(character, character.extra, blow)
        return outcome.noting(_NOT_DESCRIBED) if blow.wound or blow.approach else outcome
    if blow.harm in (Harm.PHYSICAL, Harm.MENTAL):
        outcome = take_harm(character, Side(blow.harm), blow.points, rules)
    else:
        named = None if blow.harm is Harm.STRESS else Box(blow.harm)
        outcome = take_stress(character, blow.points, rules, named)
    return _describe_first_lasting(outcome, blow) if blow.wound or blow.approach else outcome


def take_harm(character: Character, side: Side, points: int, rules: Rules) -> Outcome:
    """For each point, mark the first box on that side that is not full."""
    outcome = Outcome(character)
    for left in range(points, 0, -1):
        box = next((box for box in rules.side(side) if not is_full(outcome.character, box, rules)), None)
        if box is None:
            return outcome.noting(ev.LeftOver(left))
        outcome = outcome.then(_mark, box, rules)
    return outcome


def take_stress(character: Character, points: int, rules: Rules, named: Box | None = None) -> Outcome:
    """Apply Stress. If Fatigue and Fog both have room, ask the player which to mark, unless `named` says which."""
    outcome = Outcome(character)
    for left in range(points, 0, -1):
        room = room_for_stress(outcome.character, rules)
        if not room:
            return outcome.noting(ev.StressDropped(left))
        if named is None and len(room) > 1:
            asked = character.with_question(Question(Ask.STRESS, points=left))
            return Outcome(asked, (ev.StressWaiting(left),))
        if named not in room:
            named = room[0]
            full = next(box for box in STRESS_BOXES if box not in room)
            outcome = outcome.noting(ev.Said(f"{full.label} is full, so the rest goes to {named.label}."))
        outcome = outcome.then(_mark, named, rules)
    return outcome


def place_stress(character: Character, question: Question, box: Box, rules: Rules) -> Outcome:
    """Put one pending point of Stress in `box`. Once Fatigue or Fog is full, place the rest without asking."""
    character, left = character.without_question(question), question.points
    if len(room_for_stress(character, rules)) < len(STRESS_BOXES):
        return take_stress(character, left, rules, box)
    outcome, left = _mark(character, box, rules), left - 1
    if left and len(room_for_stress(outcome.character, rules)) == len(STRESS_BOXES):
        asked = outcome.character.with_question(replace(question, points=left, step=question.step + 1))
        return Outcome(asked, (*outcome.events, ev.StressWaiting(left)))
    return outcome.then(take_stress, left, rules)


def clear(character: Character, box: Box, marks: int | None = None) -> Outcome:
    """Clear `marks` marks from a box, or all if None. Also remove the box's condition and pending questions."""
    before = character.marked(box)
    after = 0 if marks is None else max(0, before - marks)
    if after == before:
        return Outcome(character)
    questions = tuple(question for question in character.questions if question.box is not box)
    character = replace(character.with_marks(box, after), questions=questions)
    cleared = ev.Cleared(box, before, after)
    if lasting := next((held for held in character.conditions if held.box is box), None):
        return Outcome(character.without_condition(lasting), (cleared, ev.Lost(lasting)))
    return Outcome(character, (cleared,))


def clear_all(character: Character) -> Outcome:
    outcome = Outcome(character)
    for box in Box:
        outcome = outcome.then(clear, box)
    return outcome


def set_by_hand(character: Character, box: Box, marks: int, rules: Rules) -> Outcome:
    """Set a box's marks without causing a spill or a panic. The box still adds its lasting condition."""
    before = character.marked(box)
    if marks <= before:
        return clear(character, box, before - marks)
    return Outcome(character.with_marks(box, marks), (ev.Marked(box, before, marks),)).then(_leave_lasting, box, rules)


def lasting_condition(character: Character, box: Box, rules: Rules) -> Condition:
    """Create the Wound, Scar or Instability that a box causes, with no description yet."""
    name = rules.boxes[box].lasting
    project = Project(0, rules.number(f"{name.lower()}_track"))
    return Condition(character.next_condition_id, name, Tier.LASTING, track=project, box=box)


def room_for_stress(character: Character, rules: Rules) -> list[Box]:
    return [box for box in STRESS_BOXES if not is_full(character, box, rules)]


def _mark(character: Character, box: Box, rules: Rules) -> Outcome:
    """Add one mark. If that fills the box, apply its panic, lasting condition and spill."""
    rule, before = rules.boxes[box], character.marked(box)
    character = character.with_marks(box, before + 1)
    marked = ev.Marked(box, before, before + 1)
    if not is_full(character, box, rules):
        return Outcome(character, (marked,))
    if rule.panic:
        character = character.with_question(Question(Ask.PANIC, box=box))
    outcome = Outcome(character, (marked,)).then(_leave_lasting, box, rules)
    return outcome.then(_spill, rule.spills, rules) if rule.spills else outcome


def _spill(character: Character, into: Box, rules: Rules) -> Outcome:
    room = not is_full(character, into, rules)
    outcome = Outcome(character, (ev.Spilled(into, room),))
    return outcome.then(_mark, into, rules) if room else outcome


def _leave_lasting(character: Character, box: Box, rules: Rules) -> Outcome:
    if not rules.boxes[box].lasting:
        return Outcome(character)
    lasting = lasting_condition(character, box, rules)
    question = Question(Ask.DESCRIBE, box=box, condition=lasting.id)
    gained = [lasting]
    if rules.boxes[box].permanent:
        gained.append(Condition(lasting.id + 1, PERMANENT_MARK, Tier.PERMANENT))
        question = replace(question, mark=gained[-1].id)
    character = replace(character.with_question(question), conditions=(*character.conditions, *gained))
    return Outcome(character, tuple(map(ev.Gained, gained)))


def _describe_first_lasting(outcome: Outcome, blow: Blow) -> Outcome:
    """Give the first Wound, Scar or Instability in `outcome` the description and -1d approach set in `blow`."""
    gained = ev.only(ev.Gained, outcome.events)
    if not gained:
        return outcome.noting(_NOT_DESCRIBED)
    character, lasting = outcome.character, gained[0].condition
    question = next(q for q in character.questions if q.condition == lasting.id)
    described = {lasting: replace(lasting, note=blow.wound, penalty=(blow.approach,) if blow.approach else None)}
    if mark := character.condition(question.mark):
        described[mark] = replace(mark, note=blow.wound)
    for condition in described.values():
        character = character.with_condition(condition)
    if blow.wound and blow.approach:  # Nothing is left to ask about the condition.
        character = character.without_question(question)
    retold: dict[ev.Event, ev.Event] = {ev.Gained(old): ev.Gained(new) for old, new in described.items()}
    return Outcome(character, tuple(retold.get(event, event) for event in outcome.events))
