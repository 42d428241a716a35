"""Draws the views that come in pages: a sheet, the party, a list of characters."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Side, Tier
from bot.play import boards, roster, views
from bot.play.table import Table
from bot.text import wording
from bot.text.wording import DOT
from bot.ui import cards, controls, lineup, markdown, paging, told, tracks
from bot.ui.cards import Card, button
from bot.ui.markdown import bold, escape


def sheet(table: Table, named: roster.Named, *, private: bool, number: int = 0, own: bool = False) -> Card:
    """Draw a character's sheet. One that is `own` is private, but rolls in public. A hidden NPC's is always private."""
    character = views.sheet(table, named)
    items = [
        button("Roll", controls.SheetRoll(table.id, character.id, private and not own, own), ButtonStyle.primary),
        button("Harm", controls.SheetHarm(table.id, character.id, own), ButtonStyle.danger),
    ]
    if character.restraint:
        items.append(button("Break free", controls.BreakFree(table.id, 0, character.id, own=own)))
    if character.player:
        away = controls.Away(table.id, character.id, not character.away, own)
        items.append(button("Back" if character.away else "Away", away))
    if table.is_gm:
        items.append(button("Heal (GM)", controls.SheetHeal(table.id, character.id, own), ButtonStyle.success))
    page = controls.Page(table.id, "own" if own else "sheet", character.id, number)
    blocks, items = _sheet_blocks(character, table.rules), [] if character.retired else items
    card = paging.page(character.name, blocks, page, items, private=private or character.hidden, refresh=True)
    card.content = DOT.join([tracks.player(character), *tracks.standing(character)])
    card.embed = card.embed and cards.with_portrait(card.embed, character.portrait)
    return card


def party(table: Table, number: int = 0) -> Card:
    """Draw everyone whom the players know of."""
    blocks = lineup.blocks(boards.sight(table, most=None))
    return paging.page("The party", blocks, controls.Page(table.id, "party", 0, number), private=False)


def listing(table: Table, number: int = 0) -> Card:
    """Draw the caller's characters."""
    active = roster.active(table, table.caller.user)
    blocks = [
        DOT.join([bold(each.name), tracks.player(each)]) + (f"{DOT}active" if active and each.id == active.id else "")
        for each in views.own(table)
    ]
    nothing = escape(roster.why_no_character(table))
    pages = markdown.pages(blocks or [nothing], markdown.CONTENT)
    number = min(number, len(pages) - 1)
    turners = paging.turners(controls.Page(table.id, "list", 0, number), number, more=number + 1 < len(pages))
    return Card(pages[number], items=turners, private=True)


def _sheet_blocks(character: Character, rules: Rules) -> Iterator[str]:
    if extra := character.extra:
        yield f"**{'Down' if extra.is_down else 'Boxes'}** {tracks.segments(extra.marked, extra.boxes)}"
    else:
        yield from (f"\n{tracks.whole_side(character, side, rules)}" for side in Side)
    yield "\n" + told.aside("Ratings: " + DOT.join(tracks.ratings(character, side) for side in Side))
    sections = {
        "Conditions": [_condition(held, rules) for held in character.conditions if held.tier is not Tier.PERMANENT],
        "Permanent": [
            "- " + escape(held.note or "a mark not yet described")
            for held in character.conditions
            if held.tier is Tier.PERMANENT
        ],
        "Clocks": [f"- {tracks.clock(clock)}" for clock in character.clocks],
        "Waiting": ["- " + escape(tracks.waiting(character, question)) for question in character.questions],
    }
    for heading, blocks in sections.items():
        if blocks:
            yield f"\n**{heading}**\n{blocks[0]}"
            yield from blocks[1:]


def _condition(held: Condition, rules: Rules) -> str:
    name = bold(wording.name(held, rules)) + (f" ({escape(held.note)})" if held.note else "")
    meaning = wording.meaning(held, rules)
    return (
        "- " + DOT.join([name, *map(escape, wording.facts(held, rules))]) + (f": {escape(meaning)}" if meaning else "")
    )
