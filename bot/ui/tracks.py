"""Formats the parts of a sheet that several cards use, such as the Harm track, and the list of characters in play."""

from collections.abc import Callable, Container, Iterator

from bot.engine import rolls, track
from bot.engine.names import counted, listed
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Character, Clock, Condition, Question
from bot.engine.terms import Box, Fate, Look, Side, Tier
from bot.engine.veils import Glimpse
from bot.play.state.listing import group_name, in_groups
from bot.play.views.sheets import Lineup
from bot.text import questions, wording
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT

_GONE = {Fate.RETIRES: "retired", Fate.DIES: "dead", Fate.OFFSTAGE: "offstage"}

NOBODY = "Nobody is here yet. Each player presses Join on the board, or types /character create."
_MOST_IN_A_LINE = 12


def side_in_brief(character: Character, side: Side, rules: Rules) -> tuple[str, str]:
    """Return a heading such as "Physical +1t" and a line of marked boxes, for one side of the Harm track."""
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
    """Return False if the character has no boxes to mark, which happens only when the Harm track is off."""
    return not isinstance(character, Glimpse) or character.look is not None


def player(character: Character) -> str:
    """Return "Player character (@user)" or the type of NPC. Not for embeds, where a mention can show as a raw id."""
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
    """Format a character in up to three lines: (1) name and harm, (2) conditions and open questions, (3) clocks.

    Conditions in `without` are left out. `with_standing` adds labels such as "away" to the second line.
    """
    marks = wording.marks(character, rules)
    threats = [f"+{n}t {side}" for side in Side if (n := sum(track.threat(character, side, rules).values()))]
    is_well = all(held.tier is Tier.MINOR for held in character.conditions)
    first = [
        bold(character.name),
        *([] if character.player else [_npc(character)]),
        *(marks or ["unharmed"] * (takes_harm(character) and is_well)),
        *threats,
    ]
    second = [_brief(held, rules) for held in character.conditions if held not in without]
    if with_standing:
        second += status_labels(character)
    if character.questions:
        second.append("waiting: " + ", ".join(dict.fromkeys(waiting(character, q) for q in character.questions)))
    lines = [DOT.join(first), escape(DOT.join(second)), DOT.join(map(clock, character.clocks))]
    return "\n  ".join(filter(None, lines))


def status_labels(character: Character) -> list[str]:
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


def lineup(shown: Lineup, draw: Callable[[Character, Rules], str] = in_brief, nobody: str = NOBODY) -> Iterator[str]:
    """Yield the party list as markdown: characters by scene, then clocks. `nobody` is the text for an empty list."""
    if not shown.characters:
        yield nobody
    is_split = len(shown.scenes) > 1 or any(each.player and each.scene not in shown.scenes for each in shown.characters)
    for scene in (*shown.scenes.values(), None):
        cast = [each for each in shown.characters if shown.scenes.get(each.scene) == scene]
        if scene:
            yield DOT.join(
                [f"\n{bold(scene.name)}", *scene.tags, *[f"<#{scene.channel}>"] * bool(is_split and scene.channel)]
            )
        elif cast and shown.scenes:
            yield "\n**In no named scene**"
        for first, *others in in_groups(cast):
            yield f"- {_group([first, *others], shown.rules) if others else draw(first, shown.rules)}"
    if shown.clocks:
        yield "\n**Clocks**"
        yield from (f"- {clock(each)}" for each in shown.clocks)


def _group(extras: list[Character], rules: Rules) -> str:
    """Format a group of extras on one line: how many are standing, and who is down, hurt or has conditions."""
    standing = sum(not each.down for each in extras)
    facts = [
        f"{standing} of {len(extras)} standing",
        *extras[0].tags,
        *["their turn"] * any(each.turn_in for each in extras),
    ]
    down = [each.name for each in extras if each.down]
    states = [
        f"{each.name}: {', '.join(state)}" for each in extras if not each.down and (state := extra_state(each, rules))
    ]
    if more := len(states[_MOST_IN_A_LINE:]):
        states = [*states[:_MOST_IN_A_LINE], f"And {more} more"]
    if down and standing:
        states.insert(0, f"{listed(down)} {'are' if down[1:] else 'is'} down")
    return ". ".join([f"{bold(group_name(extras[0].name))}: {', '.join(facts)}", *map(escape, states)])
