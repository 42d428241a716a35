"""Forms that act on one character: rolling, harm, healing and breaking free."""

from collections.abc import Iterable

from bot.dispatch.forms.form import ALL, Form, numbers, terms, whole
from bot.engine import limits, panic, rolls
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt, Blow, Character
from bot.engine.terms import Action, Approach, Ask, Box, Harm, Side, Spend
from bot.play import buttons, dice, harm, harm_offers, restraint, rolling, turns
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import reach, roster
from bot.play.state.listing import group_name
from bot.ui import controls
from bot.ui.cards import MENU_SIZE
from bot.ui.pickers import option_for

_HELPED, _UNHINDERED = 1, 2
_EITHER = "either"


def roll(control: controls.SheetRoll, form: Form) -> UseCase:
    """Ask what to roll, and show each approach's pool."""
    character = roster.controlled(form.table, control.character)
    reach.require_here(form.table, character)
    is_private = control.private or not form.table.public.sees(character)
    form.title = f"{'Private roll' if is_private else 'Roll'}: {character.name}"
    if not form.has_track:
        return _own_dice(form, character, private=control.private)
    approach = _approach(form, "Approach", character, Attempt(), required=True)
    action = form.term("action", "Action type", Action, Action.BASIC)
    attempt = Attempt(
        action, form.number("bonus", "Bonus dice", -3, 6, 0), form.number("threat", "Added threat", 0, 10, 0)
    )
    foes = map(option_for, harm_offers.targets(form.table, character))
    foe = whole(form.menu("target", "Target, for a Clash", foes), "target")
    return lambda table: rolling.roll(
        table, character.id, Approach(approach or ""), attempt, private=control.private, target=foe
    )


def _own_dice(form: Form, character: Character, *, private: bool) -> UseCase:
    side, last = dice.last(form.table, character)
    typed = form.text("dice", "Dice", last, required=True, hint="Such as 2d6+1, 4d6kh3 or d%")
    chosen = form.radio("side", "Conditions to count", [*terms(Side), (_EITHER, "Both, each apart")], side or _EITHER)
    side, note = None if chosen == _EITHER else Side(chosen), form.text("note", "What it is for")
    return lambda table: dice.roll(table, typed, character.id, side=side, note=note, private=private)


def turn_roll(control: controls.TurnRoll, form: Form) -> UseCase:
    """Ask for a roll from a turn's card. For a Clash by a group of extras, also ask which of them attacks."""
    group = turns.taking(form.table, control.turn)
    if not control.is_clash:
        return roll(controls.SheetRoll(control.campaign, group[0].id, private=False), form)
    form.table.require_track("A Clash")
    clashes = filter(None, (harm_offers.last_clash(form.table, each.id) for each in group))
    first, last = group[0], max(clashes, key=lambda offer: offer.cause, default=None)
    form.title = f"{'Clash' if first.player else 'Attack'}: {group_name(first.name) if group[1:] else first.name}"
    attackers = [(str(each.id), each.name) for each in group[:MENU_SIZE] if group[1:]]
    who = whole(form.menu("who", "Who attacks", attackers, str(first.id)), "who") or first.id
    foes = [each for each in harm_offers.targets(form.table, first) if each.turn != control.turn]
    again = [each for each in foes if last and each.id == last.target]
    likely = next((str(each.id) for each in (*again, *form.table.public.only(foes))), None)
    foe = whole(form.menu("target", "Against", map(option_for, foes), likely), "target")
    if first.waiting(Ask.FIGHT):
        best = panic.worst_physical(first)[0]
    else:
        best = last.approach if last else max(Side.PHYSICAL.approaches, key=first.ratings.__getitem__)
    approach = _approach(form, "With", first, Attempt(Action.CLASH), default=best)
    bonus, threat = form.number("bonus", "Bonus dice", -3, 6, 0), form.number("threat", "Added threat", 0, 10, 0)
    note = "" if group[1:] else form.text("note", "What they do")
    attempt = Attempt(Action.CLASH, bonus, threat)
    return lambda table: rolling.roll(table, who, approach or best, attempt, target=foe, note=note)


def take_harm(control: controls.SheetHarm, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character)
    reach.require_here(form.table, character)
    if not character.extra:
        form.table.require_track("Harming anyone but an extra")
    form.title = f"Harm: {character.name}"
    kind, points = type_and_amount(form)
    return lambda table: harm.take(table, control.character, kind, points)


def attend(control: controls.Attend, form: Form) -> UseCase:
    """Ask the GM how much harm an unattended condition does."""
    [character] = roster.for_gm(form.table, control.character)
    if character.condition(control.condition) is None:
        raise StaleError
    form.title, blow = f"Harm: {character.name}", Blow(*type_and_amount(form))
    return lambda table: harm.give(table, character.id, blow)


def heal(control: controls.SheetHeal, form: Form) -> UseCase:
    """Ask which of the character's marked boxes to clear."""
    [character] = roster.for_gm(form.table, control.character)
    form.title = f"Heal: {character.name}"
    if character.extra:
        box, marks = None, boxes_to_clear(form, character.extra.marked)
    else:
        form.table.require_track("Healing anyone but an extra")
        box, marks = box_and_marks(form, filter(character.marked, Box))
    return lambda table: harm.heal(table, character.id, box, marks)


def break_free(control: controls.BreakFree, form: Form) -> UseCase:
    """Ask for the Impact, or for an approach to roll. Empty fields default to the control's values."""
    buttons.require_standing(form.table, control.origin)
    character = form.table.viewer.sheet(restraint.struggler(form.table, control.character, Struggle()))
    form.title = f"Break free: {character.name}"
    if form.has_track:
        approach = _approach(
            form, "Let the bot roll with", character, Attempt(bonus=control.bonus, threat=control.threat)
        )
        impact = whole(form.text("impact", "Or give the Impact that you rolled"), "impact")
        threat = form.number("threat", "Opposition's threat, if the bot rolls", 0, limits.DICE, control.threat)
    else:
        approach, threat = None, 0
        impact = whole(form.text("impact", "The Impact that you rolled", required=True), "impact")
    spend = form.term("spend", "Spend what is left to", Spend, control.spend)
    # Two yes-or-no questions share a menu, because a form has five fields.
    ways = [(0, "Nothing"), (_HELPED, "An ally helps")]
    entries = (held.entry_in(form.table.rules) for held in character.in_force)
    if control.ignore_injury or any(entry and entry.impact for entry in entries):
        ways.append((_UNHINDERED, "The injury has no bearing"))
        ways.append((_HELPED | _UNHINDERED, "An ally helps, and the injury has no bearing"))
    given = str(_HELPED * control.assisted | _UNHINDERED * control.ignore_injury)
    chosen = int(form.menu("assisted", "What else counts", [(str(n), label) for n, label in ways], given) or given)
    struggle = Struggle(spend, assisted=bool(chosen & _HELPED), ignore_injury=bool(chosen & _UNHINDERED))
    attempt = Attempt(bonus=control.bonus, threat=threat) if approach else Attempt()
    return lambda table: restraint.break_free(table, character.id, impact, approach, attempt, struggle)


def type_and_amount(form: Form) -> tuple[Harm, int]:
    kind = form.term("type", "Type", Harm, Harm.PHYSICAL) if form.has_track else Harm.PHYSICAL
    return kind, form.number("amount", "Amount", 1, limits.HARM, 1)


def boxes_to_clear(form: Form, most: int) -> int | None:
    """Ask how many of an extra's boxes to clear. Return None for all of them."""
    return whole(form.menu("amount", "How many boxes", [(ALL, "All of them"), *numbers(1, most)], ALL), "amount")


def box_and_marks(form: Form, boxes: Iterable[Box]) -> tuple[Box | None, int | None]:
    """Ask which box to clear, and how many marks. None means all, in either position."""
    box = form.menu("box", "Clear", [*terms(boxes), (ALL, "All")], required=True)
    marks = form.menu("amount", "How much Fatigue or Fog", [(ALL, "All of it"), *numbers(1, 3)], ALL)
    return Box(box) if box and box != ALL else None, whole(marks, "amount")


def _approach(
    form: Form,
    label: str,
    character: Character,
    attempt: Attempt,
    *,
    required: bool = False,
    default: Approach | None = None,
) -> Approach | None:
    sheet, rules = form.table.viewer.sheet(character), form.table.rules
    pools = ((each.value, f"{each.label} {rolls.build_pool(sheet, each, attempt, rules).pool}") for each in Approach)
    chosen = form.menu("approach", label, pools, default, required=required)
    return Approach(chosen) if chosen else None
