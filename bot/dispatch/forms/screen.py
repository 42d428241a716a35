"""The forms of the GM's screen, in the order of its buttons. Each calls the same use case as its command."""

from collections.abc import Callable
from typing import NamedTuple

from bot.dispatch.forms import choices, secrets, sheet
from bot.dispatch.forms.form import ALL, Declaration, Form, PickFirst, named, terms, whole
from bot.engine import limits
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, NotFoundError
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Box, Fate
from bot.play import calls, characters, chases, clocks, conditions, harm, restraint, scenes, turns
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.ui.cards import MENU_SIZE

_MOST_TICKS = 6
_NEW_CLOCK = "new"


class ScreenForm(NamedTuple):
    """A form on the GM's screen, with its button's label."""

    label: str
    declare: Declaration
    needs_track: bool


SCREEN_FORMS: dict[str, ScreenForm] = {}


def _on_screen(name: str, label: str, *, needs_track: bool = False) -> Callable[[Declaration], None]:
    """Register a form in `SCREEN_FORMS`. Never change `name`: posted screens have it in their `custom_id`s."""
    return lambda declare: SCREEN_FORMS.update({name: ScreenForm(label, declare, needs_track)})


def _is_hidden(form: Form) -> bool:
    return form.menu("hidden", "Hidden from the players?", [("no", "No"), ("yes", "Yes")], "no") == "yes"


@_on_screen("harm", "Harm")
def _harm(form: Form) -> UseCase:
    who, (kind, points) = form.whom(choices.with_boxes), sheet.type_and_amount(form)
    ways = [("no", "It just lands"), *((f"resistible {n}", f"Resistible, at +{n}t") for n in range(5))]
    resist = form.menu(
        "resist", "Can they resist it?", ways if form.has_track and not form.about else [], "no"
    )  # A frozen character cannot resist.
    threat, blow = (resist or "").partition(" ")[2], Blow(kind, points, form.text("note", "What caused it"))
    return lambda table: harm.give(table, who, blow, resistible=bool(threat), threat=int(threat or 0))


@_on_screen("heal", "Heal")
def _heal(form: Form) -> UseCase:
    who = form.whom(choices.with_boxes)
    box, marks = sheet.box_and_marks(form, Box) if form.has_track else (None, sheet.boxes_to_clear(form, limits.BOXES))
    return lambda table: harm.heal(table, who, box, marks)


@_on_screen("call", "Call", needs_track=True)
def _call(form: Form) -> UseCase:
    who = form.whom(choices.anyone)
    approach = form.term("approach", "Approach, or leave it to them", Approach, None)
    action = form.term("action", "Action type", Action, Action.BASIC)
    threat = form.number("threat", "Added threat", 0, 10, 0)
    note = form.text("note", "What it is for")
    return lambda table: calls.call(table, who, approach, Attempt(action, threat=threat), note)


@_on_screen("restrain", "Restrain")
def _restrain(form: Form) -> UseCase:
    who = form.whom(choices.anyone)
    holds = [(str(level), hold.name) for level, hold in enumerate(form.table.rules.holds, 1)]
    level = form.menu("level", "Level", [("tighter", "One level tighter"), *holds, ("0", "Free")], "tighter")
    note = form.text("note", "What holds them") or None
    return lambda table: restraint.restrain(table, who, int(level) if level and level.isdigit() else None, note)


@_on_screen("condition", "Condition: add")
def _add_condition(form: Form) -> UseCase:
    who = form.whom(choices.anyone)
    known = form.menu("name", "Condition", choices.catalogue(form.table)[:MENU_SIZE])
    other = form.text("other", "Or type another, or make one up")
    penalty = approaches_in(form.several("penalty", "-1d on", terms(Approach) * form.has_track)) or None
    note = form.text("note", "Note") or None

    def add(table: Table) -> None:
        if bool(known) == bool(other):
            raise InputError(f"Pick a condition from the menu or type one{', but not both' if known else ''}.")
        conditions.add(table, who, known or other, Terms(note=note, penalty=penalty))

    return add


@_on_screen("change", "Condition: change")
def _change_conditions(form: Form) -> UseCase:
    held = form.who(choices.held_conditions, "Which")
    changes = [
        (each, each.capitalize()) for each in (conditions.REMOVE, conditions.WORSEN, conditions.EASE, conditions.REVEAL)
    ]
    change = form.menu("do", "What happens", changes, conditions.REMOVE, required=True) or conditions.REMOVE

    def change_each(table: Table) -> None:
        for character, condition, key in (map(int, each.split("/")) for each in held):
            conditions.change_held(table, character, condition, key, change)

    return change_each


_on_screen("secret", "Secret condition")(secrets.secret_condition)
_on_screen("foes", "Foes")(secrets.foes)
_on_screen("reveal", "Reveal")(secrets.reveal)
_on_screen("hide", "Hide")(secrets.hide)


@_on_screen("clear", "Clear away")
def _clear_away(form: Form) -> UseCase:
    options = [(ALL, "All of them"), ("down", "Those who are down")]
    which = form.menu("which", "Which of this scene's extras", options, ALL, required=True)
    return lambda table: characters.clear_away(table, only_down=which == "down")


@_on_screen("turn", "Turn")
def _turn(form: Form) -> UseCase:
    who = form.whom(choices.standing, "Whose turn", several=False)
    return lambda table: turns.start_turn(table, who)


@_on_screen("chase", "Chase", needs_track=True)
def _chase(form: Form) -> UseCase:
    who, against = form.whom(choices.anyone, "Who runs"), form.text("against", "Against whom")
    length = form.number("length", "Length, if not the usual", limits.SHORTEST, limits.TRACK, None)
    threat = form.number("threat", "Threat on each roll", 0, 10, 0)
    note = form.text("note", "What it is about")
    return lambda table: chases.start(table, who, against, length, threat, note)


@_on_screen("clock", "Clock")
def _clock(form: Form) -> UseCase:
    known = [option for option in choices.all_clocks(form.table) if form.picked in (None, option[0])]
    if len(known) > MENU_SIZE:
        form.pick_first = PickFirst("Clock: which?", [(_NEW_CLOCK, "Start a new clock"), *known])
    elif not known and form.picked not in (None, _NEW_CLOCK):
        raise NotFoundError("That clock is gone, so nothing changed.")
    amounts = [(str(n), f"{n:+}") for n in range(-3, _MOST_TICKS + 1) if n and known]
    ticked = form.menu("clock", "Tick a clock", known[:MENU_SIZE], form.picked, required=bool(form.picked))
    amount = whole(form.menu("amount", "By", amounts, "1"), "amount") or 1
    name, size, hidden = "", 0, False
    if not (known and form.picked):
        name = form.text("name", "Or start one, called" if known else "Start a clock, called", required=not known)
        size, hidden = form.number("size", "Its segments", limits.SHORTEST, limits.TRACK, 4), _is_hidden(form)

    def tick_or_start(table: Table) -> None:
        if bool(ticked) == bool(name):
            raise InputError(f"Pick a clock to tick or name a new one{', but not both' if name else ''}.")
        if ticked:
            owner, clock = map(int, ticked.split("/"))
            clocks.tick(table, clock, amount, owner)
        else:
            clocks.add(table, name, size, hidden=hidden)

    return tick_or_start


@_on_screen("own-clock", "Clock: on a character")
def _clock_on_a_sheet(form: Form) -> UseCase:
    who, name = form.whom(choices.everyone_here, "Whose", several=False), form.text("name", "Called", required=True)
    size, hidden = form.number("size", "Its segments", limits.SHORTEST, limits.TRACK, 4), _is_hidden(form)
    return lambda table: clocks.add(table, name, size, who, hidden=hidden)


_on_screen("clock-edit", "Clock: edit")(secrets.edit_clock)


@_on_screen("away", "Away")
def _away(form: Form) -> UseCase:
    who = form.whom(choices.away_or_back, "Who is away, or back")
    return lambda table: scenes.set_away(table, who)


@_on_screen("scene", "Scene")
def _scene(form: Form) -> UseCase:
    name = form.text("name", "Name", required=True)
    cast = form.several("who", "Cast, if not the players in no scene", choices.seen_by_all(form.table))
    ways = [("auto", "Only if you name its cast in a private place"), ("yes", "Yes"), ("no", "No")]
    private = {"yes": True, "no": False}.get(form.radio("private", "Private?", ways, "auto"))
    return lambda table: scenes.start_scene(table, name, named(cast) or None, private=private)


@_on_screen("last-word", "Scene: end with a line")
def _end_scene(form: Form) -> UseCase:
    note = form.text("note", "Your own line for the recap", required=True)
    return lambda table: scenes.end_scene(table, None, note)


@_on_screen("fate", "Retire or die")
def _retire(form: Form) -> UseCase:
    who, fate = form.whom(choices.everyone_here), Fate(form.radio("fate", "Who leaves play", terms(Fate), Fate.DIES))
    note = form.text("note", "How")
    return lambda table: characters.retire(table, who, fate, note)


_on_screen("privacy", "Scene: privacy")(secrets.scene_privacy)
