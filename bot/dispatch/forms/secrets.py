"""The GM's forms for notes, foes, secret conditions, revealing, hiding, clocks and scene privacy."""

from bot.dispatch.forms import choices
from bot.dispatch.forms.form import ALL, Form, PickFirst, numbers, terms, whole
from bot.engine import limits, ratings
from bot.engine.conditions import Terms
from bot.engine.errors import InputError
from bot.engine.rules import approaches_in
from bot.engine.terms import Approach, Secret
from bot.play import bestiary, characters, clocks, conditions, notes, private_scenes, revealing
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.state.table import Table
from bot.ui import controls

_NEW_KIND, _AS_IT_IS = "new", "same"
_SEEN_AS = {
    "no": ("Seen in full", False, False),
    "veiled": ("Veiled: seen, with no numbers", False, True),
    "yes": ("Hidden", True, False),
    "both": ("Hidden, and veiled once revealed", True, True),
}


def write_notes(control: controls.Notes, form: Form) -> UseCase:
    """Edit a character's or the campaign's notes. Refuse to save if they changed while the form was open."""
    owner = notes.owner(form.table, control.character)
    form.title, old = f"Notes: {owner.name if owner else form.table.name}", notes.of(form.table, owner)
    typed = form.paragraph("notes", "Only GMs can read these", old, limits.NOTES)

    def write(table: Table) -> None:
        if control.shown and control.shown != controls.of_notes(old):
            raise InputError(f"Those notes changed while the form was open, so it was not saved. It held: {typed}")
        notes.write(table, control.character, typed)

    form.control = controls.Notes(control.campaign, control.character, controls.of_notes(old))
    return write


def foes(form: Form) -> UseCase:
    """Create NPCs of a kind from the bestiary, or of a new kind."""
    known = [(str(each.id), each.name) for each in bestiary.listed(form.table)]
    if known and form.values is None and form.picked is None:
        form.pick_first = PickFirst("Foes: which kind?", [(_NEW_KIND, "A new kind"), *known])
    picked = (form.values or {}).get("kind") or form.picked
    return _new_foes(form) if picked in (None, _NEW_KIND) else _known_foes(form, picked or "")


def _known_foes(form: Form, kind_id: str) -> UseCase:
    kind = bestiary.named(form.table, kind_id)
    form.menu("kind", "Kind", [(kind_id, kind.name)], kind_id, required=True)
    count = form.number("count", "How many", 1, characters.MOST_AT_ONCE, 1)
    hidden, veiled = _seen_as(form, "veiled" if kind.veiled else "no")
    return lambda table: characters.create_npcs(table, kind.name, count, {}, hidden=hidden, veiled=veiled)


def _new_foes(form: Form) -> UseCase:
    name = form.text("name", "Name", required=True)
    counts = [("0", "None yet: only write it in the bestiary"), *numbers(1, characters.MOST_AT_ONCE - 1)]
    count = whole(form.menu("count", "How many", counts, "1") or "1", "count") or 0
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
    typed = form.text("ratings", "Ratings, as 2 1 1 0 1 0", hint=hint) if form.has_track else ""
    hidden, veiled = _seen_as(form, "no")

    def create(table: Table) -> None:
        given, size = ratings.in_a_row(typed, list(Approach)), whole(boxes, "boxes") or 0
        characters.create_npcs(table, name, count, given, hidden=hidden, boxes=size, veiled=veiled)

    return create


def _seen_as(form: Form, default: str) -> tuple[bool, bool]:
    options = [(value, label) for value, (label, _, _) in _SEEN_AS.items()]
    _, hidden, veiled = _SEEN_AS[form.menu("hidden", "Hidden from the players?", options, default) or default]
    return hidden, veiled


def secret_condition(form: Form) -> UseCase:
    who = form.whom(choices.anyone)
    name = form.text("name", "Condition", required=True, hint="From the catalogue, or made up")
    secret = form.radio("secret", "Who knows", [(Secret.GM, "GM only"), (Secret.PLAYER, "Player and GM")], Secret.GM)
    penalty = approaches_in(
        form.several("penalty", "-1d on (for a player, once it is revealed)", terms(Approach) * form.has_track)
    )
    given = Terms(note=form.text("note", "Note") or None, penalty=penalty or None, secret=Secret(secret))
    return lambda table: conditions.add(table, who, name, given)


def reveal(form: Form) -> UseCase:
    """Reveal NPCs, secret conditions and clocks. Each choice says what the players will learn."""
    picked = form.who(choices.to_reveal, "What")
    ways = [
        (_AS_IT_IS, "As its line above says"),
        ("yes", "Veiled: its name, portrait and how hurt it is"),
        ("no", "In full, with its numbers and open conditions"),
    ]
    veiled = {"yes": True, "no": False}.get(form.radio("veiled", "An NPC comes out", ways, _AS_IT_IS))
    name = form.text("name", "A new name for an NPC to go by")

    def reveal_each(table: Table) -> None:
        table.require_gm()
        offered = dict(choices.to_reveal(table))
        if any(each.startswith((f"{choices.NPC}/", f"{choices.CLOCK}/")) and each not in offered for each in picked):
            raise StaleError("Some of that has changed since the form opened, so nothing was told. Open Reveal again.")
        npcs: list[str | int] = []
        for each in picked:
            match each.split("/"):
                case [choices.CONDITION, character, condition, key]:
                    conditions.change_held(table, int(character), int(condition), int(key), conditions.REVEAL)
                case [choices.CLOCK, owner, clock, _]:
                    clocks.edit(table, int(clock), int(owner), hidden=False)
                case [choices.NPC, npc, _]:
                    npcs.append(int(npc))
                case _:
                    npcs.append(each)
        if npcs:
            revealing.reveal(table, tuple(npcs), name or None, veiled=veiled)

    return reveal_each


def hide(form: Form) -> UseCase:
    who = form.whom(choices.to_hide)
    return lambda table: revealing.hide(table, who)


def edit_clock(form: Form) -> UseCase:
    """Rename, resize, hide or show a clock."""
    which = form.who(choices.all_clocks, "Which clock", several=False)
    name = form.text("name", "A new name") or None
    size = form.number("size", "A new size", limits.SHORTEST, limits.TRACK, None)
    ways = [(_AS_IT_IS, "As it is"), ("yes", "Hidden"), ("no", "Shown")]
    hidden = {"yes": True, "no": False}.get(form.radio("hidden", "For the players", ways, _AS_IT_IS))

    def edit(table: Table) -> None:
        owner, clock = map(int, which[0].split("/"))
        clocks.edit(table, clock, owner, new_name=name, size=size, hidden=hidden)

    return edit


def scene_privacy(form: Form) -> UseCase:
    which = form.who(choices.scenes, "Which scene", several=False)
    ways = [("yes", "Private: only GMs and its cast read of it"), ("no", "Public")]
    private = form.radio("private", "It is to be", ways, "yes") == "yes"
    return lambda table: private_scenes.switch(table, int(which[0]), private=private)
