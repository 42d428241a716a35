"""Draws the GM's screen."""

from dataclasses import replace

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Tier
from bot.play.errors import OtherScene
from bot.play.views.sheets import Lineup
from bot.text import markdown, wording
from bot.text.markdown import escape
from bot.ui import cards, controls, lineup, paging, tracks, waiting
from bot.ui.cards import MOST_BUTTONS, Card, button

OPEN, END_SCENE, DOWNTIME, WAITING, UNDO, BESTIARY = "open", "end-scene", "downtime", "waiting", "undo", "bestiary"
LABELS = {END_SCENE: "End scene", DOWNTIME: "Downtime"}
_AT_HAND = ("harm", "call", "condition", "foes", "turn")
_NOTES_SHOWN = 600


def draw(
    shown: Lineup, waits: int, elsewhere: dict[OtherScene, int], forms: dict[str, str], moment: int, number: int
) -> Card:
    """Draw the GM's screen. `forms` maps each form's name to its label, and `moment` is the `of_scene` checksum."""
    campaign = shown.campaign
    blocks = [*lineup.blocks(shown, _in_detail, nobody="Nobody is here." if elsewhere else lineup.NOBODY)]
    if elsewhere:
        blocks += ["\n**Elsewhere**", *waiting.elsewhere(elsewhere)]
    if shown.notes:
        blocks.append(f"\n**Your notes**\n{markdown.fitted([escape(shown.notes)], _NOTES_SHOWN)}")
    page = controls.Page(campaign, "screen", 0, number)
    card = paging.page(f"GM screen: {shown.name}", blocks, page, private=True, refresh=True)
    tasks = {name: button(label, controls.Screen(campaign, name), ButtonStyle.primary) for name, label in forms.items()}
    for name, label in LABELS.items() if shown.rules.has_track else [(END_SCENE, LABELS[END_SCENE])]:
        tasks[name] = button(label, controls.Screen(campaign, name, shown=moment), ButtonStyle.primary)
    first = [tasks.pop(name) for name in (*_AT_HAND, END_SCENE if shown.scenes else "scene") if name in tasks]
    always = [
        button(f"Waiting ({waits})" if waits else "Waiting", controls.Screen(campaign, WAITING)),
        button("Undo", controls.Screen(campaign, UNDO)),
        *card.items,
    ]
    room = MOST_BUTTONS - len(always)
    first.append(button("Notes", controls.Notes(campaign, 0)))
    looks = [
        button("Sheet", controls.PickSheet(campaign)),
        button("Bestiary", controls.Screen(campaign, BESTIARY)),
        button("View as player", controls.ViewAs(campaign)),
    ]
    return replace(card, items=cards.few(campaign, [*first[:room], *always, *first[room:], *tasks.values(), *looks]))


def _in_detail(character: Character, rules: Rules) -> str:
    lasting = [each for each in character.conditions if each.track or each.tier is Tier.PERMANENT]
    details = [wording.name(each, rules) + wording.details(each, rules) for each in lasting]
    details += wording.has_notes(character)
    return "\n  ".join([tracks.in_brief(character, rules, without=lasting), *map(escape, details)])
