"""Draws the questions that one action asked: a prompt for one character, or one card shared by several."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.engine.terms import Ask
from bot.play.state.records import CardLine
from bot.play.state.report import Prompt
from bot.play.views.live import GatheredCard, Member
from bot.text import markdown
from bot.text.markdown import bold, escape
from bot.text.narration import Role
from bot.text.questions import QuestionKind, kind_of
from bot.text.wording import DOT
from bot.ui import cards, controls, paging, prompts, told
from bot.ui.cards import Address, Card, Item, button


def draw(card: GatheredCard, number: int = 0) -> Card:
    """Draw a card as it stands."""
    if not card.members:
        return Card(
            "That was for a character who has since been deleted." if card.erased else "That is no longer needed."
        )
    kind, asked = kind_of(Ask(card.key.kind)), [member.prompts[0] for member in card.members if member.prompts]
    to = Address(() if card.key.for_gm else cards.players(each.character.player for each in asked), card.key.for_gm)
    if len(card.members) == 1 and (asked or not card.erased):
        return replace(_asking(card, asked[0]), to=to) if asked else _answered(card, kind)
    blocks = [_line(member) for member in card.members]
    if not asked:
        return paged(card, f"{kind.topic}: nothing more is waiting.{_note(card)}", blocks, [], number)
    items = prompts.buttons(asked, partial(press, card))
    return replace(paged(card, kind.to_several(asked[0]), blocks, items, number), to=to)


def press(card: GatheredCard, choice: str) -> controls.CardPress:
    """Make the control of one of a card's choices."""
    shown = controls.of_lines(line for member in card.members for line in member.lines)
    return controls.CardPress(card.campaign, str(card.key), choice, shown=shown)


def paged(card: GatheredCard, content: str, blocks: list[str], items: Sequence[Item], number: int) -> Card:
    """Lay out a card that has a block for each member. Its later pages are read privately."""
    text, number, total = paging.pick(blocks, number)
    more = [button("More", controls.CardPage(card.campaign, str(card.key), number + 1))] if number + 1 < total else []
    embed = cards.embed("", text, cards.WARNING if items else cards.PLAIN, paging.footer(number, total))
    return Card(content, embed, [*(() if number else items), *more], has_more=bool(more))


def result(line: CardLine) -> str:
    """Sum up a character's result in a line or two, with the outcome before the dice."""
    verdict = [bold(line.told.verdict)] if line.told.verdict else []
    working = [text for text, role in line.told.lines if role is Role.WORKING]
    rest = [escape(text.rstrip(".")) for text, role in line.told.lines if role is Role.PLAIN]
    first = "\n".join([bold(line.told.headline), DOT.join([*verdict, *rest])]).strip()
    return f"{first}\n{told.aside(DOT.join(working))}" if working else first


def _asking(card: GatheredCard, prompt: Prompt) -> Card:
    drawn = prompts.draw(card.campaign, prompt)
    if not (so_far := "\n".join(map(result, card.members[0].lines))):
        return drawn
    lines = markdown.fitted(filter(None, [so_far, prompt.kind.guide(prompt)]))
    return replace(drawn, embed=cards.embed("", lines, cards.WARNING))


def _answered(card: GatheredCard, kind: QuestionKind) -> Card:
    [member] = card.members
    so_far = "\n\n".join(told.block(line.told) for line in member.lines if not line.told_apart)
    last, name = member.lines[-1], bold(member.character.name)
    who = "The GM" if last.by_gm else "The player"
    did = kind.did(last.told.verdict is not None) or f"chose {bold(last.choice)}"
    content = f"{who} {did} for {name}." if last.choice else kind.unneeded(name)
    return Card(content + _note(card), cards.embed("", markdown.fitted([so_far])) if so_far else None)


def _note(card: GatheredCard) -> str:
    note = next((line.note for member in card.members for line in member.lines if line.note), "")
    return f" {told.aside(f'“{note}”')}" if note else ""


def _line(member: Member) -> str:
    waits = [f"{first.name} {first.kind.unanswered(first)}." for first in member.prompts[:1]]
    return "\n".join([*map(result, member.lines), *waits])
