"""Shared wording for conditions, pools, dice and Chases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.engine.chases import Chase, End
from bot.engine.dice import Throw
from bot.engine.downtime import RECOVERABLE, REST
from bot.engine.events import BotchedByFreeze, BuiltPool, Roll, Rolled
from bot.engine.names import counted, listed
from bot.engine.plain_dice import Fell, Total
from bot.engine.rules import Entry, Rules
from bot.engine.sheet import Attempt, Blow, Character, Condition
from bot.engine.terms import Action, Approach, Box, Harm, Lasts, Result, Secret, Side, Tier
from bot.engine.veils import Glimpse

DOT = " · "
DOWNTIME_CHOICES = {REST: "Rest"} | {box.value: f"Recover from {box.label}" for box in RECOVERABLE}


def approaches(chosen: tuple[Approach, ...]) -> str:
    """List the approaches by name. A full set is shortened, as in `every approach` or `mental approaches`."""
    if len(chosen) == len(Approach):
        return "every approach"
    side = next((side for side in Side if side.approaches == chosen), None)
    return f"{side} approaches" if side else listed(approach.label for approach in chosen)


def sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."


def marks(character: Character, rules: Rules) -> list[str]:
    """List the marked boxes, as in `Fog 4` and `Panicked`. For a veiled NPC, say only how hurt the NPC looks."""
    if isinstance(character, Glimpse):
        return [character.look] if character.look else []
    if extra := character.extra:
        return ["down" if extra.is_down else f"{extra.marked} of {extra.boxes} marked"]
    return [
        f"{box.label} {count}" if rules.boxes[box].size > 1 else box.label for box, count in character.marks.items()
    ]


def box_change(box: Box, before: int, after: int, rules: Rules) -> str:
    """Describe a change to a box, as in `Fog 1 → 3` or `now Panicked`."""
    if rules.boxes[box].size > 1:
        return f"{box.label} {before} → {after}"
    return f"{'now' if after else 'no longer'} {box.label}"


def amount(blow: Blow) -> str:
    """Format a blow as `2 Mental harm` or `1 Stress`."""
    return f"{blow.points} {blow.harm.label}{' harm' if blow.harm in (Harm.PHYSICAL, Harm.MENTAL) else ''}"


def name(condition: Condition, rules: Rules) -> str:
    if condition.level:
        return f"{condition.name} {condition.level}, {rules.holds[condition.level - 1].name}"
    return condition.name


def details(condition: Condition, rules: Rules) -> str:
    """Return the text that follows a condition's name, as in ` (left arm) · Minor · this scene`."""
    return DOT.join([f" ({condition.note})" if condition.note else "", *facts(condition, rules)])


def facts(condition: Condition, rules: Rules) -> list[str]:
    """Return short labels for a condition, such as `Minor`, `-1d Force`, `2 turns left` and `track 1/4`."""
    found = [] if condition.box or condition.tier is Tier.PERMANENT else [condition.tier.label]
    if condition.box and not condition.note and condition.penalty is None:
        found.append("not yet described")
    if rules.has_track and (penalty := condition.penalty_in(rules)):
        found.append(f"-1d {approaches(penalty)}")
    found += [f"strength {condition.threat}"] * bool(condition.threat)
    if condition.lasts is Lasts.TURNS:
        found.append(f"{counted(condition.turns_left, 'turn')} left")
    elif condition.lasts:
        found.append("this scene" if condition.lasts is Lasts.SCENE else "until cleared")
    if condition.remind_in:
        found.append(f"reminder in {counted(condition.remind_in, 'turn')}")
    if condition.track:
        found.append(f"track {condition.track.ticks}/{condition.track.length}")
    return found + condition.tags


def meaning(condition: Condition, rules: Rules) -> str:
    """Return a condition's rules text, or "" for a custom condition."""
    if condition.level:
        return rules.holds[condition.level - 1].limits
    entry = condition.entry_in(rules)
    return entry_meaning(entry).replace(f"{entry.tier} disadvantage", _disadvantage(condition)) if entry else ""


def _disadvantage(condition: Condition) -> str:
    return f"{condition.tier} disadvantage" if condition.tier in (Tier.MINOR, Tier.MAJOR) else "disadvantage"


def entry_meaning(entry: Entry) -> str:
    figures = [f"{n:+} {word}" for n, word in ((entry.effort, "Effort"), (entry.impact, "Impact")) if n]
    return "; ".join(filter(None, [*figures, entry.meaning]))


def reminder(condition: Condition, rules: Rules) -> str:
    """Return a condition's name, note and meaning on one line."""
    named = name(condition, rules) + (f" ({condition.note})" if condition.note else "")
    return ": ".join(filter(None, [named, meaning(condition, rules)]))


def bearing(conditions: Sequence[Condition], rules: Rules) -> str:
    """Name in one line the conditions that affect a roll, with their total Effort and Impact."""
    figures = _figures(conditions, rules)
    held = _in_a_row(conditions, rules)
    return f"{held}{DOT}{figures}{' in all' * (len(conditions) > 1)}" if figures else held


def bearing_by_side(conditions: Sequence[Condition], rules: Rules) -> list[str]:
    """Return a line of condition names, then their Effort and Impact totals on a physical line and a mental line."""
    held = _in_a_row(conditions, rules)
    sums = {side: _figures([each for each in conditions if side in each.sides_in(rules)], rules) for side in Side}
    return [held, *(f"{side.label}: {figures}" for side, figures in sums.items() if figures)]


def _in_a_row(conditions: Sequence[Condition], rules: Rules) -> str:
    return DOT.join(name(each, rules) if each.level else each.label(20) for each in conditions)


def _figures(conditions: Sequence[Condition], rules: Rules) -> str:
    entries = [entry for entry in dict.fromkeys(held.entry_in(rules) for held in conditions) if entry]
    sums = {"Effort": sum(entry.effort for entry in entries), "Impact": sum(entry.impact for entry in entries)}
    return ", ".join(f"{total:+} {word}" for word, total in sums.items() if total)


def sums(rolled: Total) -> Iterator[str]:
    """Yield the notes under a roll such as 2d8+1: labelled subtotals, which faces count, and over or under a target."""
    parsed = rolled.parsed
    if parsed.labels:
        yield DOT.join(f"{label}: {value}" for label, value in zip(parsed.labels, rolled.sums, strict=True))
    yield from dict.fromkeys(
        f"Counting the dice that show {each.at_least} or more." for each in parsed.dice if each.at_least
    )
    if (target := parsed.target) is not None:
        yield f"{'Over' if rolled.total > target else 'Under' if rolled.total < target else 'Equal to'} {target}."


def fell(total: Total) -> str:
    """List the faces in a roll such as 2d8+1, dropped dice last. A die that exploded (rolled again) shows as `6+3`."""

    def kind(dice: Sequence[Fell]) -> str:
        kept, dropped = (
            ", ".join("+".join(map(str, each.faces)) for each in dice if each.is_kept is which)
            for which in (True, False)
        )
        return f"{kept} (dropped {dropped})" if dropped else kept

    return "Dice " + DOT.join(map(kind, total.fell))


def kind(sheet: Character, rules: Rules) -> str:
    """Summarize a bestiary template in one line, with its ratings, boxes and conditions."""
    ratings = [", ".join(f"{each.label} {sheet.ratings[each]}" for each in Approach)] * rules.has_track
    boxes = f"boxes: {sheet.extra.boxes}" if sheet.extra else "the whole track" if rules.has_track else "no boxes"
    held = (name(each, rules) for each in sheet.conditions)
    return DOT.join([*ratings, boxes, *sheet.tags, *held, *["a portrait"] * bool(sheet.portrait), *has_notes(sheet)])


def shared_secret(character: Character, held: Condition, rules: Rules) -> str:
    what = DOT.join(filter(None, [held.name + details(replace(held, secret=Secret.NO), rules), meaning(held, rules)]))
    return f"Only you and the GM know this of {character.name}: {what}."


def has_notes(character: Character) -> list[str]:
    return ["has notes"] if character.notes else []


def asked(approach: Approach | None, attempt: Attempt) -> str:
    """Name a roll, as in `Clash with Force`."""
    if approach is None:
        return "Roll" if attempt.action is Action.BASIC else attempt.action.label
    return approach.label if attempt.action is Action.BASIC else f"{attempt.action.label} with {approach.label}"


def roll(made: Roll) -> str:
    """Name a finished roll with its pool, as in `Clash with Force · 2d1t`."""
    pool = [str(made.throw.pool)] if isinstance(made, Rolled) else ["frozen"] * isinstance(made, BotchedByFreeze)
    return DOT.join([asked(made.approach, made.attempt), *pool])


def verdict(result: Result, action: Action, rules: Rules, name: str = "") -> str:
    """Return a result and its meaning, as in `Botched: you take harm`. If `name` is given, it replaces "you"."""
    meant = rules.meaning(result, action)
    return f"{result.label}: {f'{name} {meant.told}' if name and meant.told else meant.meaning}"


def sources(built: BuiltPool) -> str:
    rating, *others = built.dice
    dice = [f"{rating.dice}d {rating.name}", *(f"{source.dice:+}d {source.name}".strip() for source in others)]
    threat = [f"{source.dice:+}t {source.name}".strip() for source in built.threat]
    return DOT.join(", ".join(half) for half in (dice, threat) if half)


def thrown(throw: Throw) -> str:
    """Format a pool's rolled dice, and say how threat changed the result."""
    pieces = [f"Dice {', '.join(map(str, throw.dice))}" + ("" if throw.pool.dice else " (no dice: the lower counts)")]
    if throw.threat:
        pieces.append(f"Threat {', '.join(map(str, throw.threat))}")
    if throw.result is not throw.uncut:
        cutters = f"the {throw.cuts[0]} cuts" if len(throw.cuts) == 1 else f"{len(throw.cuts)} threat dice cut"
        pieces.append(f"{cutters} {throw.uncut.label} to {throw.result.label}")
    elif throw.cuts:
        pieces.append(f"{throw.result.label} is never cut")
    return DOT.join(pieces)


def join_names(names: Iterable[str]) -> str:
    """Join names with commas, shortening a numbered group to `Cultist 1, 2, 4`."""
    found, last = [], None
    for name in names:
        group, _, number = name.rpartition(" ")
        found.append(number if number.isdigit() and group and group == last else name)
        last = group if number.isdigit() else None
    return ", ".join(found)


def chase_standing(chase: Chase) -> str:
    return f"runners {chase.ours}/{chase.length}, {chase.against or 'opposition'} {chase.theirs}/{chase.length}"


def chase_result(chase: Chase) -> str:
    return f"{chase_end(chase)}: {chase_standing(chase)}."


def chase_told(chase: Chase, runners: Sequence[str]) -> str:
    """Describe a Chase's result and score for the recap."""
    against, note = f" against {chase.against}" * bool(chase.against), f" “{chase.note}”" * bool(chase.note)
    return f"{chase_end(chase, runners)}, {chase.ours} to {chase.theirs}{against}.{note}"


def chase_end(chase: Chase, runners: Sequence[str] = ()) -> str:
    """Say who won a Chase, if anyone. For a Chase that has not ended, say that the GM must settle the tie."""
    who, is_one = listed(runners) or "The runners", len(runners) == 1
    return {
        End.RUNNERS: f"{who} {'wins' if is_one else 'win'} the Chase",
        End.OPPOSITION: f"{who} {'loses' if is_one else 'lose'} the Chase"
        if runners
        else "The opposition wins the Chase",
        End.STOPPED: "The Chase ends with no winner",
        None: "Both tracks are full, so the GM decides",
    }[chase.ended]
