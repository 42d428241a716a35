"""Draws the GM's screen."""

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Tier
from bot.play import boards, waiting
from bot.play.table import Table
from bot.text import wording
from bot.text.wording import DOT
from bot.ui import controls, lineup, paging, tracks
from bot.ui.cards import Card, button
from bot.ui.markdown import escape
from bot.ui.tasks import TASKS

OPEN, END_SCENE, DOWNTIME, WAITING, UNDO = "open", "end-scene", "downtime", "waiting", "undo"
_ROWS = (
    ("harm", "heal", "call", "restrain"),
    ("condition", "change", "foes", "reveal", "clear"),
    ("turn", "chase", "clock", "away"),
    ("scene", END_SCENE, DOWNTIME),
)
"""A message has five rows. The fifth has Waiting, Undo, Refresh and the pages. On a phone, only the second wraps."""


def draw(table: Table, number: int = 0) -> Card:
    """Draw everyone for the GM, with their lasting harm and all that is waiting."""
    blocks, waits = lineup.blocks(boards.behind_the_screen(table), _in_detail), len(waiting.items(table))
    labels = {key: task.label for key, task in TASKS.items()} | {END_SCENE: "End scene", DOWNTIME: "Downtime"}
    items = [
        button(labels[key], controls.Screen(table.id, key), ButtonStyle.primary, row)
        for row, keys in enumerate(_ROWS)
        for key in keys
    ]
    items += [
        button(f"Waiting ({waits})" if waits else "Waiting", controls.Screen(table.id, WAITING)),
        button("Undo", controls.Screen(table.id, UNDO)),
    ]
    page = controls.Page(table.id, "screen", 0, number)
    card = paging.page(f"GM screen: {table.name}", blocks, page, items, private=True, refresh=True)
    for item in card.items or ():
        if item.row is None:
            item.row = len(_ROWS)
    return card


def _in_detail(character: Character, rules: Rules) -> str:
    lasting = [each for each in character.conditions if each.track or each.tier is Tier.PERMANENT]
    details = [DOT.join([wording.name_and_note(each, rules), *wording.facts(each, rules)]) for each in lasting]
    return "\n  ".join([tracks.in_brief(character, rules, without=lasting), *map(escape, details)])
