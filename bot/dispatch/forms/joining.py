"""The Start here, Join and Edit forms. Join and Edit have the same fields."""

from collections.abc import Mapping

from bot.dispatch.forms.form import Form
from bot.engine import limits, ratings
from bot.engine.terms import Approach, Side
from bot.play import characters
from bot.play.game import UseCase
from bot.play.lookup import roster
from bot.play.state.table import Table
from bot.ui import controls

CHANNEL, GAME = "channel", "game"
_GAMES = [("1", "The Harm track, its dice pools, and conditions"), ("0", "Conditions alone, with our own dice")]


def start_here(form: Form) -> UseCase:
    """Ask a GM for the channel and the game. `boards.set_up` does the work, so the use case only checks for a GM."""
    form.table.require_gm("set the table up")
    form.title = "Start here"
    form.channel(CHANNEL, "Which channel do you play in?")
    form.radio(GAME, "Which game do you play?", _GAMES, str(int(form.has_track)))
    return lambda table: table.require_gm("set the table up")


def join(form: Form) -> UseCase:
    form.title, usual = "Join", dict.fromkeys(Approach, form.table.rules.number("default_rating"))
    name, typed, portrait = _sheet(form, "", usual, "")
    return lambda table: characters.create(table, name, _read(typed), portrait)


def edit(control: controls.EditSheet, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character, retired=True)
    form.title = f"Edit: {character.name}"
    name, typed, portrait = _sheet(form, character.name, character.ratings, character.portrait)

    def change(table: Table) -> None:
        new_name, new_portrait = (None if name == character.name else name), portrait or "-"
        characters.edit(
            table, character.id, new_name, _read(typed), None if portrait == character.portrait else new_portrait
        )

    return change


def _sheet(form: Form, name: str, rated: Mapping[Approach, int], portrait: str) -> tuple[str, dict[Side, str], str]:
    name, most = form.text("name", "Name", name, required=True), form.table.rules.number("max_rating")
    typed = {
        side: form.text(
            side,
            f"{side.label}: {', '.join(each.label for each in side.approaches)}",
            " ".join(str(rated[each]) for each in side.approaches),
            hint=f"Three ratings from 0 to {most}, as in 2 1 3",
        )
        for side in Side
        if form.has_track
    }
    return name, typed, form.text("portrait", "A link to a portrait", portrait, most=limits.LINK)


def _read(typed: dict[Side, str]) -> dict[Approach, int]:
    return {each: n for side, row in typed.items() for each, n in ratings.in_a_row(row, side.approaches).items()}
