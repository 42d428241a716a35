"""Draws a character sheet, the party, a user's character list, the GM's screen and the bestiary."""

from collections.abc import Iterator
from dataclasses import replace

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Side, Tier
from bot.engine.veils import Glimpse
from bot.play.errors import OtherScene
from bot.play.views.sheets import Lineup, OwnCharacters, Sheet
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, pickers, summary_buttons, tracks, waiting
from bot.ui.cards import MOST_BUTTONS, Card, button

_EMPTY = "No kinds yet. An NPC is saved here when you make it with ratings, boxes, a portrait or a veil."

OPEN, END_SCENE, DOWNTIME, WAITING, UNDO, BESTIARY = "open", "end-scene", "downtime", "waiting", "undo", "bestiary"
SCREEN_LABELS = {END_SCENE: "End scene", DOWNTIME: "Downtime"}
_AT_HAND = ("harm", "call", "condition", "foes", "turn")
GROUPS = {
    "Conditions": ("change", "secret", "combine"),
    "Clock": ("clock", "own-clock", "clock-edit"),
    "Scene": ("scene", END_SCENE, "last-word", "privacy"),
    "Characters": ("sheet", "away", "fate", "hide", BESTIARY, "view-as"),
}
"""The submenus of the GM's screen. Picking one from the More menu replaces the screen's buttons with those listed."""
_NOTES_SHOWN = 600


def sheet(shown: Sheet, number: int, *, own: bool, rolls_in_private: bool) -> Card:
    """Draw page `number` of a character's sheet. `own` is True if the sheet was opened with a "Sheet" button."""
    campaign, character = shown.campaign, shown.character
    items = [
        button("Roll", controls.SheetRoll(campaign, character.id, rolls_in_private, own), ButtonStyle.primary),
    ]
    if tracks.takes_harm(character):
        items.append(button("Harm", controls.SheetHarm(campaign, character.id, own), ButtonStyle.danger))
    if character.restraint:
        items.append(button("Break free", controls.BreakFree(campaign, 0, character.id, own=own)))
        items.append(button("Help", controls.BreakFree(campaign, 0, character.id, own=own, helping=True)))
    if character.player:
        away = controls.Away(campaign, character.id, not character.away, own)
        items.append(button("Back" if character.away else "Away", away))
    if shown.waiting:
        items.append(button(f"Waiting ({len(shown.waiting)})", controls.WaitingFor(campaign, character.id)))
    if character.player or shown.is_gms_own:
        items.append(button("Edit", controls.EditSheet(campaign, character.id, own, on_sheet=True)))
    if character.player:
        items.append(button("My notes", controls.PlayerNotes(campaign, character.id, own)))
    if shown.for_gm and tracks.takes_harm(character):
        items.append(button("Heal (GM)", controls.SheetHeal(campaign, character.id, own), ButtonStyle.success))
    page = controls.Page(campaign, "own" if own else "sheet", character.id, number)
    blocks, items = _sheet_blocks(character, shown.waiting, shown.rules), [] if character.retired else items
    if shown.is_gms_own:
        items.append(button("Notes", controls.Notes(campaign, character.id)))
        items += [] if character.player else [button("Save", controls.SaveKind(campaign, character.id))]
    card = cards.page(character.name, blocks, page, items, private=shown.private, refresh=True)
    reveals = [summary_buttons.reveal(campaign, character, held, on_sheet=True) for held in shown.to_reveal]
    turners = card.items[len(items) :]
    room = MOST_BUTTONS - len(turners)
    card = replace(card, items=cards.with_more_menu(campaign, [*items[:room], *turners, *items[room:], *reveals]))
    content = DOT.join([tracks.player(character), *tracks.status_labels(character)])
    return replace(card, content=content, embed=card.embed and cards.with_portrait(card.embed, character.portrait))


def party(shown: Lineup, number: int) -> Card:
    control = controls.Page(shown.campaign, "party", 0, number)
    return cards.page("The party", tracks.lineup(shown), control, private=False)


def listing(shown: OwnCharacters) -> Card:
    blocks = [
        DOT.join([bold(each.name), tracks.player(each), *["active"] * (each.id == shown.active)])
        for each in shown.characters
    ]
    turners = cards.page_buttons(controls.Page(shown.campaign, "list", 0, 0), shown.number, more=shown.more)
    text = "\n".join(markdown.shared_out(blocks or [escape(shown.why_none)], markdown.CONTENT))
    return Card(text, items=turners, private=True)


def _sheet_blocks(character: Character, waits: list[str], rules: Rules) -> Iterator[str]:
    if not isinstance(character, Glimpse):
        yield from _numbers(character, rules)
    elif character.look or not character.conditions:
        yield bold(character.look.label) if character.look else "No conditions."
    permanent = [held for held in character.conditions if held.tier is Tier.PERMANENT]
    sections = {
        "Conditions": [_condition(held, rules) for held in character.conditions if held not in permanent],
        "Permanent": ["- " + escape(held.note or "a mark") for held in permanent],
        "Clocks": [f"- {tracks.clock(clock)}" for clock in character.clocks],
        "Waiting": [f"- {escape(what)}" for what in waits],
        "Player's notes": [escape(line) for line in character.player_notes.splitlines()],
        "Your notes": [escape(line) for line in character.notes.splitlines()],
    }
    for heading, blocks in sections.items():
        if blocks:
            yield f"\n**{heading}**\n{blocks[0]}"
            yield from blocks[1:]


def _numbers(character: Character, rules: Rules) -> Iterator[str]:
    if extra := character.extra:
        yield f"**{'Down' if extra.is_down else 'Boxes'}** {tracks.segments(extra.marked, extra.boxes)}"
    else:
        yield from (f"\n{tracks.whole_side(character, side, rules)}" for side in Side)
    if character.ratings:
        yield "\n" + cards.aside("Ratings: " + DOT.join(tracks.ratings(character, side) for side in Side))


def _condition(held: Condition, rules: Rules) -> str:
    name = bold(wording.name(held, rules)) + (f" ({escape(held.note)})" if held.note else "")
    line = "- " + DOT.join([name, *map(escape, wording.facts(held, rules))])
    return f"{line}: {escape(meaning)}" if (meaning := wording.meaning(held, rules)) else line


def bestiary(kinds: list[Character], rules: Rules, page: controls.Page, forget: controls.Forget) -> Card:
    blocks = [f"- {bold(kind.name)}{DOT}{escape(wording.kind(kind, rules))}" for kind in kinds] or [_EMPTY]
    menu = pickers.menu("Forget a kind", forget, [(str(kind.id), f"Forget {kind.name}") for kind in kinds])
    return cards.page("Bestiary", blocks, page, menu, private=True)


def screen(
    shown: Lineup,
    waits: int,
    elsewhere: dict[OtherScene, int],
    forms: dict[str, str],
    moment: int,
    number: int,
    group: str,
) -> Card:
    """Draw page `number` of the GM's screen. If `group` is a key of `GROUPS`, show only its buttons and "Back".

    `waits` counts the /pending items here, and `elsewhere` those in each other scene. `forms` maps form names to
    labels. `moment` is a checksum with which "End scene" and "Downtime" detect a stale press.
    """
    campaign = shown.campaign
    blocks = [*tracks.lineup(shown, _in_detail, nobody="Nobody is here." if elsewhere else tracks.NOBODY)]
    if elsewhere:
        blocks += ["\n**Elsewhere**", *waiting.elsewhere(elsewhere)]
    if shown.notes:
        blocks.append(f"\n**Your notes**\n{markdown.fitted([escape(shown.notes)], _NOTES_SHOWN)}")
    page = controls.Page(campaign, "screen", 0, number)
    card = cards.page(f"GM screen: {shown.name}", blocks, page, private=True, refresh=True)
    tasks = {name: button(label, controls.Screen(campaign, name), ButtonStyle.primary) for name, label in forms.items()}
    for name, label in SCREEN_LABELS.items():
        tasks[name] = button(label, controls.Screen(campaign, name, shown=moment), ButtonStyle.primary)
    tasks["sheet"] = button("Sheet", controls.PickSheet(campaign))
    tasks[BESTIARY] = button("Bestiary", controls.Screen(campaign, BESTIARY))
    tasks["view-as"] = button("View as player", controls.ViewAs(campaign))
    if group:
        return replace(card, items=[*(tasks[name] for name in GROUPS[group]), button("Back", page)])
    first = [tasks.pop(name) for name in (*_AT_HAND, END_SCENE if shown.scenes else "scene")]
    always = [
        button(f"Waiting ({waits})" if waits else "Waiting", controls.Screen(campaign, WAITING)),
        button("Undo", controls.Screen(campaign, UNDO)),
        *card.items,
    ]
    room = MOST_BUTTONS - len(always)
    first.append(button("Notes", controls.Notes(campaign, 0)))
    more = [item for name, item in tasks.items() if not any(name in each for each in GROUPS.values())]
    more += [button(name, controls.Screen(campaign, name)) for name in GROUPS]
    return replace(card, items=cards.with_more_menu(campaign, [*first[:room], *always, *first[room:], *more]))


def _in_detail(character: Character, rules: Rules) -> str:
    lasting = [each for each in character.conditions if each.track or each.tier is Tier.PERMANENT]
    details = [wording.name(each, rules) + wording.details(each, rules) for each in lasting]
    details += wording.has_notes(character)
    return "\n  ".join([tracks.in_brief(character, rules, without=lasting), *map(escape, details)])
