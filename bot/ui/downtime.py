"""Draws Downtime, with what each choice would cost and clear for each character."""

from dataclasses import replace

from discord import ButtonStyle

from bot.engine import downtime
from bot.engine.errors import RuleError
from bot.engine.events import ActionsLeft, Outcome
from bot.engine.names import counted
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.veils import Glimpse
from bot.play.views.live import DowntimeCard, Member
from bot.text import narration
from bot.text.markdown import bold, escape
from bot.text.narration import Line
from bot.text.wording import DOT, DOWNTIME_CHOICES
from bot.ui import cards, gathered, summary_buttons
from bot.ui.cards import Address, Card, Item, button

_MOST_OFFERS = 10


def draw(card: DowntimeCard, number: int = 0) -> Card:
    resting = [member for member in card.members if card.has_actions(member)]
    blocks = [f"\n{_block(card, member)}" for member in card.members if member.lines or card.has_actions(member)]
    items: list[Item] = []
    for choice, label in DOWNTIME_CHOICES.items():
        if any(isinstance(each.character, Glimpse) or _preview(each.character, choice, card.rules) for each in resting):
            items.append(button(label, gathered.press(card, choice), ButtonStyle.primary))
    items += [item for each in card.rested for item in summary_buttons.after_rest(card.campaign, each)][:_MOST_OFFERS]
    if resting:
        to = Address(cards.players(member.character.player for member in resting))
        return replace(gathered.paged(card, "Downtime is open.", blocks, items, number), to=to)
    return gathered.paged(card, "Downtime is over.", blocks, items, number) if blocks else Card("Downtime is over.")


def _block(card: DowntimeCard, member: Member) -> str:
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
    return DOT.join(line.text.rstrip(".") for line in lines) or "the GM may clear Exhausted"


def _preview(character: Character, choice: str, rules: Rules) -> Outcome | None:
    try:
        return downtime.spend(character, choice, rules)
    except RuleError:
        return None
