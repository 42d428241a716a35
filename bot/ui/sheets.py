"""Draws the views that come in pages: a sheet, the party, the GM's screen, a list of characters, the history."""

from collections.abc import Iterable, Iterator, Sequence

from discord import ButtonStyle

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Tier
from bot.play import roster, views, wording
from bot.play.table import Table
from bot.play.wording import DOT
from bot.store.history import Audience, Row
from bot.ui import cards, controls, text, tracks
from bot.ui.cards import Card, Item, button
from bot.ui.text import bold, escape, mention


def sheet(table: Table, named: roster.Named, *, private: bool, number: int = 0) -> Card:
    """Draw a character's sheet. A hidden NPC's is always private."""
    character = views.sheet(table, named)
    items = [
        button("Roll", controls.SheetRoll(table.id, character.id, private), ButtonStyle.primary),
        button("Harm", controls.SheetHarm(table.id, character.id), ButtonStyle.danger),
    ]
    if table.is_gm:
        items.append(button("Heal", controls.SheetHeal(table.id, character.id), ButtonStyle.success))
    page = controls.Page(table.id, "sheet", character.id, number)
    blocks = _sheet_blocks(character, table.rules)
    card = _page(character.name, blocks, page, [] if character.retired else items, private=private or character.hidden)
    card.content = DOT.join([tracks.player(character), *tracks.standing(character)])
    return card


def party(table: Table, number: int = 0) -> Card:
    """Draw everyone whom the players know of."""
    blocks = tracks.all_in_brief(views.party(table), table.rules)
    return _page("The party", blocks, controls.Page(table.id, "party", 0, number), private=False)


def screen(table: Table, number: int = 0) -> Card:
    """Draw everyone for the GM, with all that is waiting."""
    characters = views.screen(table)
    blocks = tracks.all_in_brief(characters, table.rules)
    if any(character.questions for character in characters):
        blocks.append("\n/pending posts what is waiting, to answer or dismiss.")
    return _page(
        f"GM screen: {table.campaign.name}",
        blocks,
        controls.Page(table.id, "screen", 0, number),
        private=True,
    )


def listing(table: Table, number: int = 0) -> Card:
    """Draw the caller's characters."""
    active = roster.active(table, table.caller.user)
    blocks = [
        DOT.join([bold(character.name), tracks.player(character), *["active"] * (character is active)])
        for character in views.own(table)
    ]
    nothing = "You have no character here yet. Make one with /character create."
    pages = text.pages(blocks or [nothing], text.CONTENT)
    number = min(number, len(pages) - 1)
    turners = _turners(controls.Page(table.id, "list", 0, number), number, more=number + 1 < len(pages))
    return Card(pages[number], items=turners, private=True)


def history(page: views.HistoryPage) -> Card:
    """Draw a page of history. It is private, because each reader is shown what they may know."""
    title = bold(f"History of {page.character.name}" if page.character else "History")
    control = controls.Page(page.campaign, "history", page.character.id if page.character else 0, page.number)
    room = (text.CONTENT - 2 * len(title)) // max(1, len(page.rows))
    entries = [_history_entry(row, room) for row in page.rows] or ["Nothing has happened yet."]
    turners = _turners(control, page.number, more=page.more, labels=("Newer", "Older"))
    return Card("\n".join([f"{title}, page {page.number + 1}", *entries]), items=turners, private=True)


def _sheet_blocks(character: Character, rules: Rules) -> Iterator[str]:
    for side, (heading, marks) in tracks.sides(character, rules).items():
        yield f"\n**{heading}**\n{marks}\n{tracks.ratings(character, side)}"
    sections = {
        "Conditions": [_condition(held, rules) for held in character.conditions if held.tier is not Tier.PERMANENT],
        "Permanent": [
            "- " + escape(held.note or "a mark not yet described")
            for held in character.conditions
            if held.tier is Tier.PERMANENT
        ],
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


def _history_entry(row: Row, room: int) -> str:
    marks = ["**undone**"] * row.undone + ["private"] * (row.audience is not Audience.ALL)
    heading = "-# " + DOT.join([f"<t:{row.at}:f>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}", *marks])
    return f"{heading}\n{text.fitted(map(escape, row.summary.splitlines()[:3]), room - len(heading) - 2)}"


def _page(
    title: str, blocks: Iterable[str], control: controls.Page, items: Sequence[Item] = (), *, private: bool
) -> Card:
    pages = text.pages(blocks)
    number = min(control.number, len(pages) - 1)
    footer = f"Page {number + 1} of {len(pages)}" if len(pages) > 1 else None
    turners = _turners(control, number, more=number + 1 < len(pages))
    return Card(embed=cards.embed(title, pages[number], footer=footer), items=[*items, *turners], private=private)


def _turners(
    control: controls.Page, number: int, *, more: bool, labels: tuple[str, str] = ("Previous", "Next")
) -> list[Item]:
    wanted = [(labels[0], number - 1)] * (number > 0) + [(labels[1], number + 1)] * more
    return [button(label, controls.Page(control.campaign, control.view, control.character, to)) for label, to in wanted]
