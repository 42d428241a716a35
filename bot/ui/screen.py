"""Draws the GM's screen."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Tier
from bot.play.errors import OtherScene
from bot.play.views.sheets import Lineup
from bot.text import wording
from bot.text.markdown import escape
from bot.ui import controls, lineup, paging, tracks, waiting
from bot.ui.cards import Card, button

OPEN, END_SCENE, DOWNTIME, WAITING, UNDO = "open", "end-scene", "downtime", "waiting", "undo"
LABELS = {END_SCENE: "End scene", DOWNTIME: "Downtime"}
_LAST_ROW = 4


def draw(
    shown: Lineup, waits: int, elsewhere: dict[OtherScene, int], forms: Iterable[tuple[str, str, int]], number: int
) -> Card:
    """Draw this scene for the GM. `forms` has the name, label and row of each button that opens a form."""
    items = [
        button(label, controls.Screen(shown.campaign, name), ButtonStyle.primary, row) for name, label, row in forms
    ]
    here = controls.of_scene(next(iter(shown.scenes.values()), None))
    items += [
        button(label, controls.Screen(shown.campaign, name, shown=here), ButtonStyle.primary, _LAST_ROW - 1)
        for name, label in LABELS.items()
    ]
    items.append(button(f"Waiting ({waits})" if waits else "Waiting", controls.Screen(shown.campaign, WAITING)))
    items.append(button("Undo", controls.Screen(shown.campaign, UNDO)))
    page = controls.Page(shown.campaign, "screen", 0, number)
    blocks = [*lineup.blocks(shown, _in_detail, nobody="Nobody is here." if elsewhere else lineup.NOBODY)]
    if elsewhere:
        blocks += ["\n**Elsewhere**", *waiting.elsewhere(elsewhere)]
    card = paging.page(f"GM screen: {shown.name}", blocks, page, items, private=True, refresh=True)
    for item in card.items:
        if item.row is None:
            item.row = _LAST_ROW
    return card


def _in_detail(character: Character, rules: Rules) -> str:
    lasting = [each for each in character.conditions if each.track or each.tier is Tier.PERMANENT]
    details = [wording.name(each, rules) + wording.details(each, rules) for each in lasting]
    return "\n  ".join([tracks.in_brief(character, rules, without=lasting), *map(escape, details)])
