"""Draws the pieces of a sheet that summaries and views share."""

from collections.abc import Container

from bot.engine import rolls, track
from bot.engine.names import counted
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Clock, Condition, Question
from bot.engine.terms import Box, Fate, Look, Side
from bot.engine.veils import Glimpse
from bot.text import questions, wording
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT

_GONE = {Fate.RETIRES: "retired", Fate.DIES: "dead"}


def side_in_brief(character: Character, side: Side, rules: Rules) -> tuple[str, str]:
    """Return (heading with threat, line of marks) for one side of the Harm track."""
    first, *others = rules.side(side)
    boxes = [f"{first.label} {segments(character.marked(first), rules.boxes[first].size)}"]
    return heading(character, side, rules), DOT.join(boxes + [box.label for box in others if character.marked(box)])


def whole_side(character: Character, side: Side, rules: Rules) -> str:
    """Format one side of the Harm track in full: every box, the next box to be marked, and each approach's pool."""
    boxes = []
    for box in rules.side(side):
        marks, size = character.marked(box), rules.boxes[box].size
        boxes.append(f"{box.label} {_dots(marks, size)}" + (f" {marks}/{size}" if size > 1 else ""))
    empty = (box for box in rules.side(side) if not track.is_full(character, box, rules))
    following = next((box.label for box in empty), "nothing, as the side is full")
    marked = [box.label for box in rules.side(side)[1:] if character.marked(box)]
    pools = (f"{each.label} {rolls.build_pool(character, each, Attempt(), rules).pool}" for each in side.approaches)
    title = DOT.join([f"**{heading(character, side, rules)}**", *marked, f"next: {following}"])
    return "\n".join([title, boxes[0], DOT.join(boxes[1:]), DOT.join(pools)])


def ratings(character: Character, side: Side) -> str:
    return DOT.join(f"{approach.label} {character.ratings[approach]}" for approach in side.approaches)


def takes_harm(character: Character) -> bool:
    """Return False if the sheet has nothing to mark: a `Glimpse` with no `look`."""
    return not isinstance(character, Glimpse) or character.look is not None


def player(character: Character) -> str:
    """Return a label with the character's player or NPC type. Keep it out of embeds, where mentions can show as ids."""
    whose = f"Player character ({mention(character.player)})" if character.player else _npc(character)
    return whose + (f", {_GONE[character.fate]}" if character.retired else "")


def segments(filled: int, size: int) -> str:
    """Return a row of boxes and its count, such as "●●○ 2/3"."""
    return f"{_dots(filled, size)} {filled}/{size}"


def clock(shown: Clock) -> str:
    return DOT.join([f"{bold(shown.name)} {segments(shown.ticks, shown.size)}", *shown.tags])


def extra_state(character: Character, rules: Rules) -> list[str]:
    """Return an extra's marks and conditions, for its group's line in the party list."""
    extra = character.extra
    marks: list[str] = []
    if isinstance(character, Glimpse):
        marks = [character.look] if character.look and character.look is not Look.UNHURT else []
    elif extra and extra.marked:
        marks = ["down" if extra.is_down else _dots(extra.marked, extra.boxes)]
    return [*marks, *(_brief(held, rules) for held in character.conditions)]


def in_brief(
    character: Character, rules: Rules, without: Container[Condition] = (), *, with_standing: bool = True
) -> str:
    """Format a character in up to three lines: name and harm, conditions and open questions, and clocks."""
    marks = wording.marks(character, rules)
    threats = [f"+{n}t {side}" for side in Side if (n := sum(track.threat(character, side, rules).values()))]
    first = [
        bold(character.name),
        *([] if character.player else [_npc(character)]),
        *(marks or ["unharmed"] * takes_harm(character)),
        *threats,
    ]
    second = [_brief(held, rules) for held in character.conditions if held not in without]
    if with_standing:
        second += standing(character)
    if character.questions:
        second.append("waiting: " + ", ".join(dict.fromkeys(waiting(character, q) for q in character.questions)))
    lines = [DOT.join(first), escape(DOT.join(second)), DOT.join(map(clock, character.clocks))]
    return "\n  ".join(filter(None, lines))


def standing(character: Character) -> list[str]:
    """Return the labels that apply to the character: away, taking their turn, Downtime actions left."""
    found = ["away"] if character.away else []
    found += ["taking their turn"] if character.turn_in else []
    return [*found, f"{counted(character.actions, 'Downtime action')} left"] if character.actions else found


def waiting(character: Character, question: Question) -> str:
    return questions.waiting(question, character.condition(question.condition))


def _dots(filled: int, size: int) -> str:
    return "●" * filled + "○" * (size - filled)


def _npc(character: Character) -> str:
    kind = " ".join([*character.tags, "extra" if character.extra else "NPC"])
    return kind[0].upper() + kind[1:]


def heading(character: Character, side: Side, rules: Rules) -> str:
    """Return a side's name and threat, such as "Physical +1t"."""
    return f"{side.label} +{sum(track.threat(character, side, rules).values())}t"


def _brief(condition: Condition, rules: Rules) -> str:
    shares_a_box_name = condition.name.lower() in tuple(Box)
    notes = ", ".join([*[condition.tier.label] * shares_a_box_name, *condition.tags])
    return wording.name(condition, rules) + (f" ({notes})" if notes else "")
