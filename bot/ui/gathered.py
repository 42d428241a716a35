"""Draws the questions that one action asked: a prompt for one character, or one card shared by several."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.engine.terms import Ask
from bot.play.state.records import CardLine
from bot.play.views.live import GatheredCard, Member
from bot.text import markdown
from bot.text.markdown import bold, escape
from bot.text.narration import Role
from bot.text.wording import DOT
from bot.ui import cards, controls, paging, prompts, told
from bot.ui.cards import Address, Card, Item, button

_DROPPED = ": no longer waiting"


def draw(card: GatheredCard, number: int = 0) -> Card:
    """Draw the card. A closed card with nothing to show is deleted, so its text is seen only if the deletion fails."""
    members = [each for each in card.members if each.prompts or _told(each)]
    asked = [member.prompts[0] for member in members if member.prompts]
    if not asked:
        return _closed(card, members, number) if has_story(card) else Card("That has passed.")
    to = Address(() if card.key.for_gm else cards.players(each.character.player for each in asked), card.key.for_gm)
    if len(members) == 1:
        return replace(_asking(card, members[0]), to=to)
    items = prompts.buttons(asked, partial(press, card))
    return replace(paged(card, asked[0].kind.to_several(asked[0]), list(map(_line, members)), items, number), to=to)


def has_story(card: GatheredCard) -> bool:
    """Return True if the card has a result or note that no other card shows."""
    lines = [line for member in card.members for line in _told(member)]
    return any(not line.told_apart or line.note for line in lines)


def press(card: GatheredCard, choice: str) -> controls.CardPress:
    shown = controls.of_lines(line for member in card.members for line in member.lines)
    return controls.CardPress(card.campaign, str(card.key), choice, shown=shown)


def paged(card: GatheredCard, content: str | None, blocks: list[str], items: Sequence[Item], number: int) -> Card:
    """Draw one page of a shared card. Only the first page has `items`, and More shows the next page privately."""
    text, number, total = paging.pick(blocks, number)
    more = [button("More", controls.CardPage(card.campaign, str(card.key), number + 1))] if number + 1 < total else []
    embed = cards.embed("", text, cards.WARNING if items else cards.PLAIN, paging.footer(number, total))
    return Card(content, embed, cards.few(card.campaign, [*more, *(() if number else items)]), has_more=bool(more))


def result(line: CardLine) -> str:
    """Format a character's result on one line, with any dice details on a second."""
    dice = DOT.join(text for text, role in line.told.lines if role is Role.WORKING)
    rest = [escape(text.rstrip(".")) for text, role in line.told.lines if role is Role.PLAIN]
    first = DOT.join([bold(line.told.headline), *filter(None, [escape(line.told.verdict or "")]), *rest])
    return f"{first}\n{told.aside(dice)}" if dice else first


def _told(member: Member) -> list[CardLine]:
    """Return the member's lines, except those with no headline and those that release 2 wrote for dropped questions."""
    return [line for line in member.lines if line.told.headline and not line.told.headline.endswith(_DROPPED)]


def _asking(card: GatheredCard, member: Member) -> Card:
    prompt = member.prompts[0]
    drawn = prompts.draw(card.campaign, prompt)
    if not (so_far := "\n".join(map(result, _told(member)))):
        return drawn
    lines = markdown.fitted(filter(None, [so_far, prompt.kind.guide(prompt)]))
    return replace(drawn, embed=cards.embed("", lines, cards.WARNING))


def _closed(card: GatheredCard, members: list[Member], number: int) -> Card:
    lines = [line for member in members for line in _told(member)]
    note = next((told.aside(f"“{line.note}”") for line in lines if line.note), None)
    heading = "Panic strikes." if card.key.kind is Ask.PANIC else note
    if len(lines) == 1 and not (lines[0].told.kept_lines or note):
        return Card(" ".join(filter(None, [heading, escape(f"{lines[0].told.headline}.")])))
    return paged(card, heading, list(map(_line, members)), [], number)


def _line(member: Member) -> str:
    waits = [f"{first.name} {first.kind.unanswered(first)}." for first in member.prompts[:1]]
    return "\n".join([*map(result, _told(member)), *waits])
