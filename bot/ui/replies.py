"""Puts an action's whole reply together, in at most three public messages and two private."""

from collections import defaultdict
from dataclasses import replace

from bot.engine import events as ev
from bot.engine.names import units
from bot.engine.terms import Ask
from bot.play import waiting
from bot.play.card_keys import DOWNTIME, OFFER, RACE, TURN, Key
from bot.play.report import Part, Prompt, Report
from bot.play.table import Table
from bot.store import copies
from bot.text import deeds
from bot.ui import live, markdown, summaries
from bot.ui import waiting as waiting_card
from bot.ui.cards import Card, notice
from bot.ui.markdown import escape

MOST_PUBLIC, MOST_PRIVATE = 3, 2
_MORE_WAITS = "More is waiting: /pending has it."


def draw(table: Table, report: Report, actor: str, shown_on: Key | None, *, pressed: bool) -> list[Card]:
    """Draw the summary, the live cards that the action opened, and what it asks of a GM who made it.

    What went onto the card `shown_on` is not told again, if that is `pressed` or has a copy that will show it.
    """
    if shown_on and not _will_show(table, report, shown_on, pressed=pressed):
        shown_on = None
    raised = [prompt for prompt in report.prompts if not prompt.question.step or report.deed]
    own = [prompt for prompt in raised if _is_for_actor(report, prompt)]
    keys = list(dict.fromkeys([*report.opens, *(each.key for each in raised if not _is_for_actor(report, each))]))
    asked: defaultdict[int, set[Ask]] = defaultdict(set)
    for prompt in report.prompts:
        if prompt.key in keys:
            asked[prompt.character.id].add(prompt.question.ask)
    told = {
        id_: part for id_, part in report.parts.items() if not _is_on_a_card(report, part, keys, asked[id_], shown_on)
    }
    if any(key.kind == DOWNTIME for key in keys):
        told = {id_: _less_actions_left(part) for id_, part in told.items()}
    opened = [live.draw(table, key, private=_is_secret_turn(report, key)) for key in keys]
    if len(report.offers) == 1:
        [offer] = report.offers
        opened.insert(0, live.draw(table, Key(OFFER, offer.id), private=offer.private))
        told.pop(offer.roller, None)
    rest = replace(report, parts=told, asides=list(report.asides))
    if report.deed is deeds.SCENE_STARTS or (shown_on and report.deed in (deeds.CHASE_MOVES, deeds.CHASE_GOES_ON)):
        rest.deed, rest.events = None, []
    if len(report.offers) > 1 and not report.for_gm:
        rest.asides.append("The GM's /pending has the harm that these offer.")
    cards = summaries.draw(rest, actor, even_if_empty=False)
    if len(opened) > MOST_PUBLIC - sum(not card.private for card in cards):
        opened, rest.asides = opened[: MOST_PUBLIC - 1], [*rest.asides, _MORE_WAITS]
        cards = summaries.draw(rest, actor, even_if_empty=False)
    cards += opened
    if own or (len(report.offers) > 1 and report.for_gm):
        cards.append(for_gm(table, own, report.action))
    return _waking_gm(report, [_unless_started(card, report) for card in cards])


def for_gm(table: Table, prompts: list[Prompt], action: int = 0) -> Card:
    """Draw the one private card with what is asked of a GM."""
    causes = {prompt.question.cause for prompt in prompts} or {action}
    scope = causes.pop() if len(causes) == 1 else waiting.EVERYTHING
    first = prompts[0].question.id if prompts else 0
    return waiting_card.draw(waiting.page(table, waiting.items(table, scope), scope, first))


def with_notices(cards: list[Card], notices: list[str]) -> list[Card]:
    """Add what the caller alone is told: as a message of its own, or above the last private one if there is no room."""
    private = [card for card in cards if card.private]
    if len(private) > MOST_PRIVATE:
        cards = [card for card in cards if not any(card is other for other in private[MOST_PRIVATE:])]
        private, notices = private[:MOST_PRIVATE], [*notices, _MORE_WAITS]
    if not notices:
        return cards
    if len(private) < MOST_PRIVATE:
        return [*cards, notice("\n".join(notices))]
    last = private[-1]
    room = markdown.CONTENT - units(last.content or "")
    joined = replace(last, content=f"{markdown.fitted(map(escape, notices), max(room, 100))}\n{last.content or ''}")
    return [joined if card is last else card for card in cards]


def _will_show(table: Table, report: Report, key: Key, *, pressed: bool) -> bool:
    is_posted = pressed or copies.newest(table.db, table.id, str(key)) is not None
    return is_posted and not report.private and not live.draw(table, key).has_more


def _is_for_actor(report: Report, prompt: Prompt) -> bool:
    return report.for_gm and (prompt.key.for_gm or prompt.character.hidden)


def _is_on_a_card(report: Report, part: Part, opened: list[Key], asked: set[Ask], shown_on: Key | None) -> bool:
    """Tell whether a live card already says all that a summary would about a character, who is `asked` on some."""
    kinds = {key.kind for key in opened}
    if part.deed is deeds.STARTS_TURN:
        return all(isinstance(event, ev.NeedsAttention) for event in part.events)
    if part.character.hidden:
        return part.deed is deeds.ENDS_TURN and not part.events and TURN in kinds
    if shown_on:  # A Freeze can tick the clock of someone who is not on its card.
        return part.deed not in deeds.ON_A_SHEET.values()
    if part.deed is deeds.RUNS:
        return not part.events and RACE in kinds
    if part.deed is deeds.ENDS_TURN:
        return not part.events and TURN in kinds and bool(part.before and part.before.turn)
    if DOWNTIME in kinds and part.deed in (None, deeds.DOWNTIME_OPENS_FOR):
        return all(isinstance(event, ev.ActionsLeft) for event in part.events)
    if part.deed is deeds.TAKES and Ask.STRESS in asked and len(report.parts) > 1 and not report.note:
        return all(isinstance(event, ev.StressWaiting) for event in part.events)
    return part.deed in (deeds.FACES, deeds.PANICS, deeds.IS_CALLED_ON) and bool(asked) and not part.events


def _less_actions_left(part: Part) -> Part:
    """Leave a character's actions to Downtime's card. A hidden NPC is not on it."""
    if part.character.hidden:
        return part
    return replace(part, events=[event for event in part.events if not isinstance(event, ev.ActionsLeft)])


def _is_secret_turn(report: Report, key: Key) -> bool:
    return key.kind == TURN and any(
        part.character.hidden and part.character.turn == key.id for part in report.parts.values()
    )


def _unless_started(card: Card, report: Report) -> Card:
    """Spare whoever started their own turn its ping."""
    if card.live and card.live.kind == TURN:
        return replace(card, pings=[who for who in card.pings if who.id != report.user])
    return card


def _waking_gm(report: Report, cards: list[Card]) -> list[Card]:
    """Ping a GM who has stepped away, on the last public message or on one of its own, since an edit pings nobody."""
    if not report.wakes_gm or any(card.wants_gm for card in cards):
        return cards
    if public := [card for card in cards if not card.private]:
        return [replace(card, wants_gm=True) if card is public[-1] else card for card in cards]
    headline = next(part.told(report.rules).headline for part in report.parts.values() if not part.character.hidden)
    return [*cards, Card(escape(f"GM, there is an answer: {headline}."), wants_gm=True)]
