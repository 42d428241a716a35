"""Draws the cards that wait for characters to answer: the questions that one action asked, and Downtime."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from discord import ButtonStyle

from bot.engine import downtime
from bot.engine.errors import RuleError
from bot.engine.events import ActionsLeft, Outcome
from bot.engine.names import counted
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Ask
from bot.engine.veils import Glimpse
from bot.play.state.records import CardLine, HarmOffer
from bot.play.state.report import Prompt
from bot.play.views.live import DowntimeCard, GatheredCard, Member
from bot.text import markdown, narration, questions
from bot.text.markdown import bold, escape
from bot.text.narration import Line, Role
from bot.text.wording import DOT, DOWNTIME_CHOICES
from bot.ui import cards, controls, summary_buttons
from bot.ui.cards import Address, Card, Item, button

_DROPPED = ": no longer waiting"

_MOST_OFFERS = 10


def draw(card: GatheredCard, number: int = 0) -> Card:
    """Draw page `number` of a card that shows the questions that one action asked, and the answers so far."""
    members = [each for each in card.members if each.prompts or _told(each)]
    asked = [member.prompts[0] for member in members if member.prompts]
    if card.offers and not asked:
        deals = sum(each.deals.points for each in card.offers if each.deals)
        takes = sum(each.takes.points for each in card.offers if each.takes)
        return paged(
            card,
            f"Together they deal {deals} harm, and take {takes}. That waits for the GM.",
            list(map(_line, members)),
            _settling(card),
            number,
        )
    if not asked:
        # A closed card with no results is normally deleted. This text shows only if deleting fails.
        return _closed(card, members, number) if has_results(card) else Card("Nothing more is needed here.")
    to = Address(() if card.key.for_gm else cards.players(each.character.player for each in asked), card.key.for_gm)
    if len(members) == 1:
        return replace(_asking(card, members[0]), to=to)
    items = [*answer_buttons(asked, partial(press, card)), *_settling(card)]
    return replace(paged(card, asked[0].kind.to_several(asked[0]), list(map(_line, members)), items, number), to=to)


def apply_all(campaign: int, offers: Sequence[HarmOffer], shortlist: str = controls.NO_LIST) -> list[Item]:
    if not offers:
        return []
    control = controls.ApplyAll(campaign, offers[0].cause, shortlist, shown=controls.offer_checksum(*offers))
    return [button("Apply all" + " (GM)" * (shortlist == controls.NO_LIST), control, ButtonStyle.danger)]


def _settling(card: GatheredCard) -> list[Item]:
    together = [each for each in card.offers if each.cause == card.offers[0].cause]
    one_by_one = [button("One by one (GM)", controls.Screen(card.campaign, "waiting"))] if together else []
    return [*apply_all(card.campaign, together), *one_by_one]


def has_results(card: GatheredCard) -> bool:
    """Return True if the card has a result or note that no other card shows."""
    lines = [line for member in card.members for line in _told(member)]
    return any(not line.told_apart or line.note for line in lines)


def press(card: GatheredCard, choice: str) -> controls.CardPress:
    shown = controls.newest_action(line for member in card.members for line in member.lines)
    return controls.CardPress(card.campaign, str(card.key), choice, shown=shown)


def paged(card: GatheredCard, content: str | None, blocks: list[str], items: Sequence[Item], number: int) -> Card:
    """Draw page `number` of the markdown `blocks`. The buttons and menus in `items` appear only on the first page."""
    text, number, total = cards.pick_page(blocks, number)
    more = [button("More", controls.CardPage(card.campaign, str(card.key), number + 1))] if number + 1 < total else []
    embed = cards.embed("", text, cards.WARNING if items else cards.PLAIN, cards.page_footer(number, total))
    return Card(
        content, embed, cards.with_more_menu(card.campaign, [*more, *(() if number else items)]), has_more=bool(more)
    )


def result(line: CardLine) -> str:
    """Format a character's result on one line, with any dice details on a second."""
    dice = DOT.join(text for text, role in line.told.lines if role is Role.WORKING)
    rest = [escape(text.rstrip(".")) for text, role in line.told.lines if role is Role.PLAIN]
    first = DOT.join([bold(line.told.headline), *filter(None, [escape(line.told.verdict or "")]), *rest])
    return f"{first}\n{cards.aside(dice)}" if dice else first


def _told(member: Member) -> list[CardLine]:
    """Return a character's results, except blank ones and the "no longer waiting" lines that old releases saved."""
    return [line for line in member.lines if line.told.headline and not line.told.headline.endswith(_DROPPED)]


def _asking(card: GatheredCard, member: Member) -> Card:
    prompt = member.prompts[0]
    drawn = draw_prompt(card.campaign, prompt)
    if not (so_far := "\n".join(map(result, _told(member)))):
        return drawn
    lines = markdown.fitted(filter(None, [so_far, prompt.kind.guide(prompt)]))
    return replace(drawn, embed=cards.embed("", lines, cards.WARNING))


def _closed(card: GatheredCard, members: list[Member], number: int) -> Card:
    lines = [line for member in members for line in _told(member)]
    note = next((cards.aside(f"“{line.note}”") for line in lines if line.note), None)
    heading = "Panic strikes." if card.key.kind is Ask.PANIC else note
    if len(lines) == 1 and not (lines[0].told.kept_lines or note):
        return Card(" ".join(filter(None, [heading, escape(f"{lines[0].told.headline}.")])))
    return paged(card, heading, list(map(_line, members)), [], number)


def _line(member: Member) -> str:
    waits = [f"{first.name} {first.kind.unanswered(first)}." for first in member.prompts[:1]]
    return "\n".join([*map(result, _told(member)), *waits])


def draw_prompt(campaign: int, prompt: Prompt, shortlist: str = controls.NO_LIST) -> Card:
    """Draw one character's question, without a mention. On a /pending list, `shortlist` is the list's filter."""
    question, guide = prompt.question, prompt.kind.guide(prompt)

    def control(choice: str) -> controls.Control:
        if choice == questions.DESCRIBE:
            return controls.Describe(campaign, question.id, question.step, shortlist)
        if choice in questions.GM_ACTIONS:
            return controls.GmAction(campaign, question.id, choice, shortlist)
        return controls.Answer(campaign, question.id, question.step, choice, shortlist)

    late = "That scene is over, so the answer changes no roll." if question.late else None
    embed = cards.embed("", guide, cards.WARNING, late) if guide else None
    return Card(prompt.kind.to_one(prompt), embed, answer_buttons([prompt], control))


def answer_buttons(asked: Sequence[Prompt], control: Callable[[str], controls.Control]) -> list[Item]:
    """Make a button for each distinct choice in `asked`. `control` turns a choice's value into its control."""
    choices = {choice.value: choice for prompt in asked for choice in prompt.kind.choices(prompt)}
    return [
        cards.button(label, control(value), ButtonStyle[style], row) for label, value, style, row in choices.values()
    ]


def draw_downtime(card: DowntimeCard, number: int = 0) -> Card:
    resting = [member for member in card.members if card.has_actions(member)]
    blocks = [
        f"\n{_downtime_block(card, member)}" for member in card.members if member.lines or card.has_actions(member)
    ]
    items = downtime_buttons(card)
    items += [item for each in card.rested for item in summary_buttons.after_rest(card.campaign, each)][:_MOST_OFFERS]
    if resting:
        to = Address(cards.players(member.character.player for member in resting))
        return replace(paged(card, "Downtime is open.", blocks, items, number), to=to)
    return paged(card, "Downtime is over.", blocks, items, number) if blocks else Card("Downtime is over.")


def downtime_buttons(card: DowntimeCard) -> list[Item]:
    resting = [member.character for member in card.members if card.has_actions(member)]
    items = [
        button(label, press(card, choice), ButtonStyle.primary)
        for choice, label in DOWNTIME_CHOICES.items()
        if any(
            (isinstance(each, Glimpse) and each.look and choice == downtime.REST) or _preview(each, choice, card.rules)
            for each in resting
        )
    ]
    items += [button("Something else", press(card, downtime.ELSE)), button("Done", press(card, downtime.DONE))]
    return items if resting else []


def _downtime_block(card: DowntimeCard, member: Member) -> str:
    character = member.character
    done = [f"{bold(line.told.headline)}: {escape(_joined(line.told.kept_lines))}" for line in member.lines]
    if not card.has_actions(member):
        return "\n".join(done)
    bare = replace(character, conditions=tuple(replace(held, note="") for held in character.conditions))
    choices = []
    for choice, label in DOWNTIME_CHOICES.items():
        if outcome := _preview(bare, choice, card.rules):
            events = [event for event in outcome.events if not isinstance(event, ActionsLeft)]
            effects = _joined(narration.tell(None, "", "", events, card.rules).kept_lines)
            cost = counted(character.actions - outcome.character.actions, "action")
            choices.append(f"- Could {label} ({cost}): {escape(effects)}")
    left = f"{counted(character.actions, 'action')} left"
    *earlier, last = done or [bold(character.name)]
    is_whole = not (choices or done or isinstance(character, Glimpse))
    return "\n".join([*earlier, DOT.join([last, left, *["nothing to clear"] * is_whole]), *choices])


def _joined(lines: list[Line]) -> str:
    return DOT.join(line.text.rstrip(".") for line in lines)


def _preview(character: Character, choice: str, rules: Rules) -> Outcome | None:
    try:
        return downtime.spend(character, choice, rules)
    except RuleError:
        return None
