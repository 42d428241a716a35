"""Draws the questions that one action asked: as a prompt if they are one character's, or else gathered."""

from collections.abc import Iterable, Sequence

from bot.engine.terms import Ask
from bot.play.card_keys import CardLine
from bot.play.live import Gathered, Member
from bot.play.report import Prompt, Who
from bot.text import wording
from bot.text.narration import Role
from bot.text.wording import DOT
from bot.ui import cards, controls, markdown, prompts, told
from bot.ui.cards import Card, Item, button
from bot.ui.markdown import bold, escape

_MOST_PINGED = 50  # Their mentions leave room for the question in a message's 2,000 characters.


def draw(card: Gathered, number: int = 0) -> Card:
    """Draw a card as it stands."""
    if not card.members:
        return Card("That is no longer needed.")
    asked = [_prompt(card, member) for member in card.members if member.questions]
    if len(card.members) == 1:
        return _alone(card, card.members[0], asked)
    blocks = [_line(member) for member in card.members]
    if not asked:
        return paged(card, f"{_ABOUT[Ask(card.key.kind)]}: nothing more is waiting.{_note(card)}", blocks, [], number)
    items = prompts.buttons(asked, lambda choice: controls.CardPress(card.campaign, str(card.key), choice))
    drawn = paged(card, prompts.to_all(asked), blocks, items, number)
    return addressed(
        drawn, () if card.key.for_gm else (each.character.player for each in asked), for_gm=card.key.for_gm
    )


def paged(card: Gathered, content: str, blocks: list[str], items: Sequence[Item], number: int) -> Card:
    """Lay out a card that has a block for each member. Its later pages are read privately."""
    pages = markdown.pages(blocks)
    number = min(number, len(pages) - 1)
    footer = f"Page {number + 1} of {len(pages)}" if len(pages) > 1 else None
    more = [button("More", controls.CardPage(card.campaign, str(card.key), number + 1))] if pages[number + 1 :] else []
    embed = cards.embed("", pages[number], cards.WARNING if items else cards.PLAIN, footer)
    return Card(content, embed, [*(() if number else items), *more], is_open=bool(items), has_more=bool(more))


def addressed(card: Card, players: Iterable[int | None], *, for_gm: bool = False) -> Card:
    """Open a card with those whom it is for, and ping each of them once."""
    card.pings = [Who(player) for player in dict.fromkeys(players) if player][:_MOST_PINGED]
    opening = " ".join(who.mention for who in card.pings) or "GM"
    card.content, card.wants_gm = f"{opening}, {card.content}", for_gm
    return card


def result(line: CardLine) -> str:
    """Put how it went for a character in a line or two, outcome first."""
    verdict = [bold(line.told.verdict)] if line.told.verdict else []
    working = [text for text, role in line.told.lines if role is Role.WORKING]
    rest = [escape(text.rstrip(".")) for text, role in line.told.lines if role is Role.PLAIN]
    first = "\n".join([bold(line.told.headline), DOT.join([*verdict, *rest])]).strip()
    return f"{first}\n{told.aside(DOT.join(working))}" if working else first


def _prompt(card: Gathered, member: Member) -> Prompt:
    return Prompt(card.campaign, member.character, member.questions[0], None, card.rules, card.key)


def _alone(card: Gathered, member: Member, asked: list[Prompt]) -> Card:
    if asked:
        so_far = "\n".join(map(result, member.lines))
        drawn = prompts.draw(asked[0])
        if so_far:
            guide = drawn.embed.description if drawn.embed else None
            drawn.embed = cards.embed(
                "", markdown.fitted(filter(None, [so_far, "", guide]), markdown.PAGE), cards.WARNING
            )
        drawn.is_open = True
        player = None if card.key.for_gm else member.character.player
        return addressed(drawn, [player], for_gm=card.key.for_gm)
    so_far = "\n\n".join(told.block(line.told) for line in member.lines if not line.told_apart)
    last, name = member.lines[-1], bold(member.character.name)
    who = "The GM" if last.by_gm else "The player"
    did = _DID.get(last.choice) or f"chose {bold(last.choice)}"
    content = f"{who} {did} for {name}." if last.choice else f"That is no longer needed from {name}."
    return Card(content + _note(card), cards.embed("", markdown.fitted([so_far], markdown.PAGE)) if so_far else None)


def _note(card: Gathered) -> str:
    note = next((line.note for member in card.members for line in member.lines if line.note), "")
    return f" {told.aside(f'“{note}”')}" if note else ""


def _line(member: Member) -> str:
    character, lines = member.character, [result(line) for line in member.lines]
    if member.questions:
        first = member.questions[0]
        waits = {
            Ask.CALL: "has yet to roll",
            Ask.STRESS: f"has {first.points} Stress to place",
            Ask.PANIC: f"is {first.box.label}, and has yet to answer" if first.box else "has yet to answer",
            Ask.RESIST: "has yet to answer",
        }.get(first.ask) or f"waits: {escape(wording.waiting(first, character.condition(first.condition)))}"
        lines.append(f"{bold(character.name)} {waits}.")
    return "\n".join(lines)


_DID = {"Roll": "rolled", "Describe": "gave the description"}
_ABOUT = {
    Ask.PANIC: "Panic",
    Ask.STRESS: "Stress",
    Ask.DESCRIBE: "Describing",
    Ask.RESIST: "Resistible harm",
    Ask.REMINDER: "Reminders",
    Ask.CALL: "The GM's call",
    Ask.FIGHT: "Fight",
    Ask.FLIGHT: "Flight",
    Ask.FREEZE: "Freeze",
}
