"""The forms of the GM's screen, in the order of its menu. Each calls the same use case as its command."""

from collections.abc import Callable
from typing import NamedTuple

from bot.dispatch.forms import ALL, Declaration, Form, PickFirst, named, numbers, parse_int, terms
from bot.engine import limits, ratings
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, NotFoundError
from bot.engine.names import counted
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Box, Fate, Secret
from bot.play import (
    bestiary,
    characters,
    chases,
    clocks,
    conditions,
    harm,
    leaving,
    notes,
    places,
    revealing,
    rolling,
    scenes,
    turns,
)
from bot.play.game import UseCase
from bot.play.lookup import casts
from bot.play.state.table import Table
from bot.text.wording import DOT
from bot.ui import controls
from bot.ui.cards import MENU_SIZE
from cogs import fields

_MOST_TICKS = 6
_TIMERS = {"turns": "Lasts", "remind": "Remind me after"}
_NEW_CLOCK = "new"
_TO_REMOVE = {"dead": ("dead NPC", (Fate.DIES,)), "gone": ("dead, retired or offstage NPC", tuple(Fate))}

_NEW_KIND, _AS_IT_IS = "new", "same"
_SEEN_AS = {
    "no": ("Seen in full", False, False),
    "veiled": ("Veiled: seen, with no numbers", False, True),
    "yes": ("Hidden", True, False),
    "both": ("Hidden, and veiled once revealed", True, True),
}


class ScreenForm(NamedTuple):
    label: str
    declare: Declaration
    needs_track: bool


SCREEN_FORMS: dict[str, ScreenForm] = {}


def _on_screen(name: str, label: str, *, needs_track: bool = False) -> Callable[[Declaration], None]:
    """Make a decorator that adds a form to the GM's screen. Never change `name`: posted buttons store it."""
    return lambda declare: SCREEN_FORMS.update({name: ScreenForm(label, declare, needs_track)})


def _size_and_hidden(form: Form) -> tuple[int, bool]:
    size = form.number("size", "Its segments", limits.SHORTEST, limits.TRACK, 4)
    return size, form.menu("hidden", "Hidden from the players?", [("no", "No"), ("yes", "Yes")], "no") == "yes"


@_on_screen("harm", "Harm")
def _harm(form: Form) -> UseCase:
    who, (kind, points) = form.whom(fields.with_boxes), fields.type_and_amount(form)
    ways = [("no", "Not resistible"), *((f"resistible {n}", f"Resistible, at +{n}t") for n in range(5))]
    resist = form.menu(
        "resist", "Can they resist it?", ways if form.has_track and not form.about else [], "no"
    )  # A frozen character cannot resist.
    threat, blow = (resist or "").partition(" ")[2], Blow(kind, points, form.text("note", "What caused it"))
    return lambda table: harm.give(table, who, blow, resistible=bool(threat), threat=int(threat or 0))


@_on_screen("heal", "Heal")
def _heal(form: Form) -> UseCase:
    who = form.whom(fields.with_boxes)
    box, marks = (
        fields.box_and_marks(form, Box) if form.has_track else (None, fields.boxes_to_clear(form, limits.BOXES))
    )
    return lambda table: harm.heal(table, who, box, marks)


@_on_screen("call", "Call")
def _call(form: Form) -> UseCase:
    who = form.whom(fields.anyone)
    approach, action, threat = None, Action.BASIC, 0
    if form.has_track:
        approach = form.term("approach", "Approach, or leave it to them", Approach, None)
        action, threat = (
            form.term("action", "Action type", Action, action),
            form.number("threat", "Added threat", 0, 10, 0),
        )
    note = form.text("note", "What it is for")
    return lambda table: rolling.call(table, who, approach, Attempt(action, threat=threat), note)


@_on_screen("restrain", "Restrain")
def _restrain(form: Form) -> UseCase:
    who = form.whom(fields.anyone)
    holds = [(str(level), hold.name) for level, hold in enumerate(form.table.rules.holds, 1)]
    level = form.menu(
        "level", "Level", [("tighter", "Tighten, or just set its strength"), *holds, ("0", "Free")], "tighter"
    )
    note = form.text("note", "What holds them") or None
    threat = form.number("threat", "How strong the hold is, if that changes", 0, 10, None)
    return lambda table: conditions.restrain(
        table, who, int(level) if level and level.isdigit() else None, note, threat
    )


@_on_screen("condition", "Condition")
def _add_condition(form: Form) -> UseCase:
    who = form.whom(fields.anyone)
    known = form.menu("name", "Condition", fields.catalogue(form.table)[:MENU_SIZE])
    other = form.text("other", "Or type another, or make one up")
    penalty = approaches_in(form.several("penalty", "-1d on", terms(Approach) * form.has_track)) or None
    note = form.text("note", "Note") or None

    def add(table: Table) -> None:
        if bool(known) == bool(other):
            raise InputError(f"Pick a condition from the menu or type one{', but not both' if known else ''}.")
        conditions.add(table, who, known or other, Terms(note=note, penalty=penalty))

    return add


@_on_screen("change", "Change a condition")
def _change_conditions(form: Form) -> UseCase:
    held = form.who(fields.held_conditions, "Which")
    changes = [
        (each, each.capitalize()) for each in (conditions.REMOVE, conditions.WORSEN, conditions.EASE, conditions.REVEAL)
    ]
    change = form.menu("do", "What happens", changes, conditions.REMOVE, required=True) or conditions.REMOVE

    def change_each(table: Table) -> None:
        for character, condition, key in (map(int, each.split("/")) for each in held):
            conditions.change_held(table, character, condition, key, change)

    return change_each


@_on_screen("combine", "Combine")
def _combine(form: Form) -> UseCase:
    picks = form.who(fields.held_minors, "Two or more Minors of one character")
    name, note = form.text("into", "The Major that they become", required=True), form.text("note", "Note") or None

    def combine(table: Table) -> None:
        held = [conditions.picked(table, *map(int, each.split("/"))) for each in picks]
        conditions.combine_picked(table, held, name, note)

    return combine


@_on_screen("secret", "Secret condition")
def _secret_condition(form: Form) -> UseCase:
    who = form.whom(fields.anyone)
    name = form.text("name", "Condition", required=True, hint="From the catalogue, or made up")
    secret = form.radio("secret", "Who knows", [(Secret.GM, "GM only"), (Secret.PLAYER, "Player and GM")], Secret.GM)
    # Three questions share a menu, because a form has five fields.
    options = [(each.value, f"-1d {each.label}") for each in Approach if form.has_track]
    options += [
        (f"{key} {n}", f"{label} {counted(n, 'turn')}") for key, label in _TIMERS.items() for n in (1, 2, 3, 4, 5, 10)
    ]
    picks = form.several("penalty", "Its penalty, duration and reminder", options)
    timers = [each.partition(" ")[::2] for each in picks if " " in each]
    turns, remind_after = (parse_int(dict(timers).get(key), key) for key in _TIMERS)
    penalty = approaches_in([each for each in picks if " " not in each]) or None
    note = form.text("note", "Note") or None

    def add(table: Table) -> None:
        if len(dict(timers)) < len(timers):
            raise InputError("Pick one duration and one reminder at most.")
        given = Terms(note=note, penalty=penalty, turns=turns, remind_after=remind_after, secret=Secret(secret))
        conditions.add(table, who, name, given)

    return add


@_on_screen("foes", "Foes")
def _foes(form: Form) -> UseCase:
    """Create NPCs of a kind from the bestiary, or of a new kind."""
    known = [(str(each.id), each.name) for each in bestiary.index(form.table)]
    known += [(str(each.id), f"{each.name}{DOT}offstage") for each in leaving.gone(form.table, (Fate.OFFSTAGE,))]
    if known and form.entered is None and form.picked is None:
        form.pick_first = PickFirst("Foes: which kind?", [(_NEW_KIND, "A new kind"), *known])
    picked = (form.entered or {}).get("kind") or form.picked
    return _new_foes(form) if picked in (None, _NEW_KIND) else _known_foes(form, picked or "")


@_on_screen("reveal", "Reveal")
def _reveal(form: Form) -> UseCase:
    picked = form.who(fields.to_reveal, "What")
    ways = [
        (_AS_IT_IS, "One step more than now"),
        ("yes", "Veiled: its name, portrait and how hurt it is"),
        ("no", "In full, with its numbers and open conditions"),
    ]
    veiled = {"yes": True, "no": False}.get(form.radio("veiled", "How an NPC is shown", ways, _AS_IT_IS))
    name = form.text("name", "A new name for an NPC to go by")

    def reveal_each(table: Table) -> None:
        npcs: list[str | int] = []
        for each in picked:
            match each.split("/"):
                case [fields.CONDITION, character, condition, key]:
                    conditions.change_held(table, int(character), int(condition), int(key), conditions.REVEAL)
                case [fields.CLOCK, owner, clock, _]:
                    clocks.edit(table, int(clock), int(owner), hidden=False)
                case [fields.NPC, npc, _]:
                    npcs.append(int(npc))
                case _:
                    npcs.append(each)
        if npcs:
            revealing.reveal(table, tuple(npcs), name or None, veiled=veiled)

    return reveal_each


@_on_screen("hide", "Hide")
def _hide(form: Form) -> UseCase:
    who = form.whom(fields.to_hide)
    return lambda table: revealing.hide(table, who)


@_on_screen("clear", "Clear away")
def _clear_away(form: Form) -> UseCase:
    form.acts_on_scene()
    form.acts_on(sorted(each.id for each in casts.cast(form.table, form.table.public.in_play()) if each.is_extra))
    options = [(ALL, "All of them"), ("down", "Those who are down"), ("none", "None: only those picked below")]
    options += [
        (value, f"Instead, remove the {counted(len(gone), label)}")
        for value, (label, fates) in _TO_REMOVE.items()
        if (gone := leaving.gone(form.table, fates))
    ]
    which = form.menu("which", "Which of this scene's extras", options, ALL, required=True) or ALL
    others = named(form.several("others", "Other NPCs, who go offstage", fields.npcs_here(form.table)))
    if which in _TO_REMOVE:
        return lambda table: leaving.remove_the_gone(table, _TO_REMOVE[which][1])
    only_down = None if which == "none" else which == "down"
    return lambda table: leaving.clear_away(table, only_down=only_down, others=others)


@_on_screen("turn", "Turn")
def _turn(form: Form) -> UseCase:
    who = form.whom(fields.standing, "Whose turn", several=False)
    return lambda table: turns.start_turn(table, who)


@_on_screen("chase", "Chase", needs_track=True)
def _chase(form: Form) -> UseCase:
    form.acts_on((running := chases.in_channel(form.table)) and running.id)
    who, against = form.whom(fields.anyone, "Who runs"), form.text("against", "Against whom")
    length = form.number("length", "Length, if not the usual", limits.SHORTEST, limits.TRACK, None)
    threat = form.number("threat", "Threat on each roll", 0, 10, 0)
    note = form.text("note", "What it is about")
    return lambda table: chases.start(table, who, against, length, threat, note)


@_on_screen("clock", "Tick or start")
def _clock(form: Form) -> UseCase:
    known = [option for option in fields.all_clocks(form.table) if form.picked in (None, option[0])]
    if len(known) > MENU_SIZE and form.entered is None:
        form.pick_first = PickFirst("Clock: which?", [(_NEW_CLOCK, "Start a new clock"), *known])
    elif not known and form.picked not in (None, _NEW_CLOCK):
        raise NotFoundError("That clock is gone, so nothing changed.")
    amounts = [(str(n), f"{n:+}") for n in range(-3, _MOST_TICKS + 1) if n and known]
    ticked = form.menu(
        "clock", "Tick a clock", known if form.entered else known[:MENU_SIZE], form.picked, required=bool(form.picked)
    )
    amount = parse_int(form.menu("amount", "By", amounts, "1"), "amount") or 1
    name, size, hidden = "", 0, False
    if not (known and form.picked):
        name = form.text("name", "Or start one, called" if known else "Start a clock, called", required=not known)
        size, hidden = _size_and_hidden(form)

    def tick_or_start(table: Table) -> None:
        if bool(ticked) == bool(name):
            raise InputError(f"Pick a clock to tick or name a new one{', but not both' if name else ''}.")
        if ticked:
            owner, clock = map(int, ticked.split("/"))
            clocks.tick(table, clock, amount, owner)
        else:
            clocks.add(table, name, size, hidden=hidden)

    return tick_or_start


@_on_screen("own-clock", "Start on a character")
def _clock_on_a_sheet(form: Form) -> UseCase:
    who, name = form.whom(fields.everyone_here, "Whose", several=False), form.text("name", "Called", required=True)
    size, hidden = _size_and_hidden(form)
    return lambda table: clocks.add(table, name, size, who, hidden=hidden)


@_on_screen("clock-edit", "Edit a clock")
def _edit_clock(form: Form) -> UseCase:
    which = form.who(fields.all_clocks, "Which clock", several=False)
    name = form.text("name", "A new name") or None
    size = form.number("size", "A new size", limits.SHORTEST, limits.TRACK, None)
    ways = [(_AS_IT_IS, "As it is"), ("yes", "Hidden"), ("no", "Shown")]
    hidden = {"yes": True, "no": False}.get(form.radio("hidden", "For the players", ways, _AS_IT_IS))

    def edit(table: Table) -> None:
        owner, clock = map(int, which[0].split("/"))
        clocks.edit(table, clock, owner, new_name=name, size=size, hidden=hidden)

    return edit


@_on_screen("away", "Away")
def _away(form: Form) -> UseCase:
    picks = form.who(fields.away_or_back, "Who is away, or back")
    return lambda table: scenes.set_away(table, tuple(int(each.partition("/")[0]) for each in picks))


@_on_screen("scene", "Start scene")
def _scene(form: Form) -> UseCase:
    form.acts_on_scene()
    name = form.text("name", "Name", required=True)
    cast = form.several("who", "Cast (default: players who are in no scene)", fields.seen_by_all(form.table))
    ways = [("auto", "Yes, if this channel or thread is private"), ("yes", "Yes"), ("no", "No")]
    private = {"yes": True, "no": False}.get(form.radio("private", "Private?", ways, "auto"))
    return lambda table: scenes.start_scene(table, name, named(cast) or None, private=private)


@_on_screen("last-word", "End with a note")
def _end_scene(form: Form) -> UseCase:
    form.acts_on_scene()
    note = form.text("note", "Your own line for the recap", required=True)
    return lambda table: scenes.end_scene(table, None, note)


@_on_screen("fate", "Retire or die")
def _retire(form: Form) -> UseCase:
    who, fate = (
        form.whom(fields.everyone_here),
        Fate(form.radio("fate", "What happens", terms([Fate.RETIRES, Fate.DIES]), Fate.DIES)),
    )
    note = form.text("note", "How")
    return lambda table: characters.retire(table, who, fate, note)


@_on_screen("privacy", "Privacy")
def _scene_privacy(form: Form) -> UseCase:
    which = form.who(fields.scenes, "Which scene", several=False)
    ways = [("yes", "Private: only GMs and its cast can read it"), ("no", "Public")]
    private = form.radio("private", "Make it", ways, "yes") == "yes"
    if which == [fields.HERE]:
        return lambda table: places.set_place(table, private=private)
    return lambda table: places.set_privacy(table, int(which[0]), private=private)


def write_notes(control: controls.Notes, form: Form) -> UseCase:
    owner = notes.owner(form.table, control.character)
    form.title = f"Notes: {owner.name if owner else form.table.name}"
    typed = form.text("notes", "Only GMs can read these", notes.of(form.table, owner), most=limits.NOTES)
    return lambda table: notes.write(table, control.character, typed)


def _known_foes(form: Form, kind_id: str) -> UseCase:
    offstage = form.table.characters.get(int(kind_id))
    kind = offstage if offstage and offstage.offstage else bestiary.by_id(form.table, kind_id)
    form.menu("kind", "Kind", [(kind_id, kind.name)], kind_id, required=True)
    count = 1 if offstage else form.number("count", "How many", 1, characters.MOST_AT_ONCE, 1)
    hidden, veiled = _seen_as(form, next(key for key, way in _SEEN_AS.items() if way[1:] == (kind.hidden, kind.veiled)))
    return lambda table: characters.create_npcs(table, kind.name, count, {}, hidden=hidden, veiled=veiled)


def _new_foes(form: Form) -> UseCase:
    name = form.text("name", "Name", required=True)
    counts = [("0", "None yet: only write it in the bestiary"), *numbers(1, characters.MOST_AT_ONCE - 1)]
    count = parse_int(form.menu("count", "How many", counts, "1") or "1", "count") or 0
    boxes = (
        form.menu(
            "boxes",
            "Boxes each",
            [(ALL, "The whole Harm track" if form.has_track else "No boxes"), *numbers(1, limits.BOXES)],
            "2",
        )
        or "2"
    )
    hint = ", ".join(each.label for each in Approach)
    typed = form.text("ratings", "Six ratings, such as 2 1 1 0 1 0", hint=hint) if form.has_track else ""
    hidden, veiled = _seen_as(form, "no")

    def create(table: Table) -> None:
        given, size = ratings.in_a_row(typed, list(Approach)), parse_int(boxes, "boxes") or 0
        characters.create_npcs(table, name, count, given, hidden=hidden, boxes=size, veiled=veiled)

    return create


def _seen_as(form: Form, default: str) -> tuple[bool, bool]:
    options = [(value, label) for value, (label, _, _) in _SEEN_AS.items()]
    _, hidden, veiled = _SEEN_AS[form.menu("hidden", "Hidden from the players?", options, default) or default]
    return hidden, veiled
