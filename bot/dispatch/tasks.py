"""Reads each of the GM's forms back, and calls the same use case as the command that does the same thing."""

from collections.abc import Callable, Mapping

from bot.dispatch import presses
from bot.engine.conditions import Terms
from bot.engine.errors import InputError
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Box, Harm
from bot.play import calls, characters, chases, clocks, conditions, harm, restraint, scenes, turns
from bot.play.roster import Named
from bot.play.table import Table
from bot.ui import forms, tasks

Values = Mapping[str, str]


def _who(values: Values) -> Named:
    return tuple(int(each) if each.isdigit() else each for each in values["who"].split(presses.BETWEEN))


def _harm(table: Table, values: Values) -> None:
    blow = Blow(
        forms.term(values, "type", Harm) or Harm.PHYSICAL, forms.number(values, "amount") or 1, values.get("note", "")
    )
    resisting, _, threat = values.get("resist", "").partition(" ")
    harm.give(table, _who(values), blow, resistible=resisting == tasks.RESISTIBLE, threat=int(threat or 0))


def _heal(table: Table, values: Values) -> None:
    harm.heal(table, _who(values), forms.term(values, "box", Box), forms.number(values, "amount"))


def _add_condition(table: Table, values: Values) -> None:
    if ("name" in values) == ("other" in values):
        raise InputError("Pick a condition from the menu or type one, but not both.")
    penalty = approaches_in(values.get("penalty", "").split(presses.BETWEEN)) or None
    conditions.add(
        table, _who(values), values.get("name") or values["other"], Terms(note=values.get("note"), penalty=penalty)
    )


def _change_conditions(table: Table, values: Values) -> None:
    change = {tasks.REMOVE: conditions.REMOVE, tasks.WORSEN: conditions.WORSEN, tasks.EASE: conditions.EASE}
    for pair in values["who"].split(presses.BETWEEN):
        character, condition, key = map(int, pair.split("/"))
        conditions.change_held(table, character, condition, key, change[values["do"]])


def _restrain(table: Table, values: Values) -> None:
    level = values.get("level", tasks.TIGHTER)
    restraint.restrain(table, _who(values), None if level == tasks.TIGHTER else int(level), values.get("note"))


def _call(table: Table, values: Values) -> None:
    attempt = Attempt(forms.term(values, "action", Action) or Action.BASIC, threat=forms.number(values, "threat") or 0)
    calls.call(table, _who(values), forms.term(values, "approach", Approach), attempt, values.get("note", ""))


def _foes(table: Table, values: Values) -> None:
    count, hidden = forms.number(values, "count") or 1, values.get("hidden") == tasks.YES
    characters.create_npcs(table, values.get("name", ""), count, {}, hidden=hidden, boxes=forms.number(values, "boxes"))


def _chase(table: Table, values: Values) -> None:
    length, threat = forms.number(values, "length"), forms.number(values, "threat") or 0
    chases.start(table, _who(values), values.get("against", ""), length, threat, values.get("note", ""))


def _clock(table: Table, values: Values) -> None:
    if ("clock" in values) == ("name" in values):
        raise InputError("Pick a clock to tick or name a new one, but not both.")
    if "name" in values:
        clocks.add(table, values["name"], forms.number(values, "size") or 4, hidden=values.get("hidden") == tasks.YES)
    else:
        owner, clock = map(int, values["clock"].split("/"))
        clocks.tick(table, clock, forms.number(values, "amount") or 1, owner)


DO: dict[str, Callable[[Table, Values], None]] = {
    "harm": _harm,
    "heal": _heal,
    "condition": _add_condition,
    "change": _change_conditions,
    "restrain": _restrain,
    "call": _call,
    "turn": lambda table, values: turns.start_turn(table, int(values["who"])),
    "foes": _foes,
    "reveal": lambda table, values: characters.reveal(table, _who(values), values.get("name")),
    "clear": lambda table, values: characters.clear_away(table, only_down=values["which"] == tasks.DOWN),
    "scene": lambda table, values: scenes.start_scene(
        table, values.get("name", ""), _who(values) if "who" in values else None
    ),
    "chase": _chase,
    "clock": _clock,
    "away": lambda table, values: scenes.set_away(table, _who(values)),
}
