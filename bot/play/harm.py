"""Taking harm, giving it, healing it and setting the track by hand."""

from dataclasses import replace

from bot.engine import downtime, extras, limits, panic, resisting, track
from bot.engine.errors import InputError, RuleError
from bot.engine.events import Outcome, StressWaiting
from bot.engine.names import valid_note
from bot.engine.sheet import Blow, Character
from bot.engine.terms import Approach, Box, Harm
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.table import Table
from bot.text import deeds, wording
from bot.text.deeds import Deed


def take(table: Table, named: Named, harm: Harm, points: int) -> None:
    """Mark harm on the caller's own characters, or on anyone if the caller is a GM. A GM's harm can end a Freeze."""
    blow = Blow(harm, limits.within("Harm", points, 1, limits.HARM))
    characters = roster.all_controlled(table, named)
    blow = _as_played(table, blow, characters)
    for character in characters:
        rule = track.take_blow if table.owns(character) else resisting.give
        land(table, rule(character, blow, table.rules), blow, gathered=len(characters) > 1)


def give(
    table: Table,
    named: Named,
    blow: Blow,
    *,
    resistible: bool = False,
    threat: int = 0,
    resist_with: tuple[Approach, ...] = (),
) -> None:
    """Harm characters as the GM: at once or, if it is resistible, after each chooses whether to resist."""
    characters, resistible = roster.for_gm(table, named), resistible or bool(resist_with)
    limits.within("Harm", blow.points, 1, limits.HARM)
    if limits.within("Threat", threat, 0, limits.DICE) and not resistible:
        raise InputError("The threat option is for the roll to resist. Set resistible to True, or leave threat out.")
    blow = _as_played(table, replace(blow, note=valid_note(blow.note), wound=valid_note(blow.wound)), characters)

    def strike(character: Character) -> None:
        if not resistible:
            land(table, resisting.give(character, blow, table.rules), blow, gathered=len(characters) > 1)
        elif (outcome := resisting.offer(character, blow, threat, table.rules, resist_with)).events:
            land(table, outcome, blow)
        else:
            table.report.note = blow.note
            table.ask(outcome.then(downtime.lapse), Deed("{name} faces {about}"), wording.amount(blow))

    roster.for_each(table, characters, strike)


def _as_played(table: Table, blow: Blow, characters: list[Character]) -> Blow:
    """Return the blow to apply. With the Harm track off, only extras can be harmed, and the type is ignored."""
    _require_boxes(table, characters)
    return blow if table.rules.has_track else Blow(Harm.PHYSICAL, blow.points, blow.note)


def _require_boxes(table: Table, characters: list[Character]) -> None:
    if not table.rules.has_track and (other := next((each for each in characters if not each.extra), None)):
        raise RuleError(f"{other.name} has no boxes to mark in this campaign. Use a condition instead.")


def land(table: Table, outcome: Outcome, blow: Blow, *, gathered: bool = False) -> None:
    """Apply and report harm. Set `gathered` when several characters are hit, to ask about their Stress on one card."""
    table.report.note = blow.note
    if table.log.by_gm:
        outcome = outcome.then(downtime.lapse)
    is_hushed = table.in_private and blow.note  # Stress can be answered in public, so omit a private note.
    if gathered and outcome.events == (StressWaiting(blow.points),) and not is_hushed:
        *others, stress = outcome.character.questions
        noted = replace(outcome.character, questions=(*others, replace(stress, note=blow.note)))
        outcome = replace(outcome, character=noted)
        table.ask(outcome, deeds.TAKES, wording.amount(blow), shows=(StressWaiting,))
    else:
        table.apply(outcome, deeds.TAKES, wording.amount(blow) if table.rules.has_track else f"{blow.points} harm")


def heal(table: Table, named: Named, box: Box | None, marks: int | None) -> None:
    """Clear marks from one box, or from the whole track if `box` is None. If `marks` is None, clear them all."""
    characters = roster.for_gm(table, named)
    _require_boxes(table, characters)
    if marks is not None:
        limits.within("The amount", marks, 1, limits.HARM)
        if box is None and not all(each.extra for each in characters):
            raise InputError("All clears the whole track, and takes no amount.")

    def clear(character: Character) -> None:
        if character.extra:
            outcome = extras.heal(character, character.extra, marks)
        else:
            outcome = track.clear(character, box, marks) if box else track.clear_all(character)
        if not outcome.events:
            raise RuleError(
                f"{character.name} has {f'no {box.label}' if box and not character.extra else 'nothing'} marked."
            )
        table.apply(outcome, deeds.HEALS)

    roster.for_each(table, characters, clear)


def mark(table: Table, named: Named, box: Box, marks: int | None) -> None:
    """Set the number of marks in a box, or add one if `marks` is None. Nothing spills over and nobody panics."""
    table.require_track("Setting a box")
    characters, size = roster.for_gm(table, named), table.rules.boxes[box].size
    if marks is not None:
        limits.within(f"The amount of {box.label}", marks, 0, size)

    def set_marks(character: Character) -> None:
        if character.extra:
            raise RuleError(f"{character.name} is an extra, with plain boxes. Use /gm harm or /gm heal.")
        had = character.marked(box)
        wanted = min(size, had + 1) if marks is None else marks
        if wanted == had:
            raise RuleError(f"{character.name} has {box.label} like that already.")
        table.impose(
            track.set_by_hand(character, box, wanted, table.rules),
            Deed("{name} has their track set", may_be_secret=True),
        )

    roster.for_each(table, characters, set_marks)


def ask_panic(table: Table, named: Named) -> None:
    """Ask characters to choose Fight, Flight or Freeze, without marking a box."""
    table.require_track("Panic")
    roster.for_each(
        table, roster.for_gm(table, named), lambda character: table.ask(panic.ask(character), Deed("{name} panics"))
    )
