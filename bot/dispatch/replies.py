"""Assembles a reply, in at most three public messages and two private ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import discord

from bot.dispatch.callers import reachable
from bot.engine.audience import GMS
from bot.engine.names import listed, units
from bot.keeper import follower
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.report import Prompt, Report, Who
from bot.play.state.table import Table
from bot.play.views import replies, waiting
from bot.play.views.replies import Summary
from bot.store import copies
from bot.text import markdown
from bot.text.markdown import escape
from bot.ui import dialogs, summaries
from bot.ui import waiting as waiting_card
from bot.ui.cards import Address, Buttons, Card, notice
from bot.ui.posts import Post

MOST_PUBLIC, MOST_PRIVATE = 3, 2
_MORE_WAITS = "More is waiting: /pending has it."
_WHY_PRIVATE = "Done. This reply is private because the command's options give away a secret."


def addressed(
    cards: list[Card], interaction: discord.Interaction, gm: Who | None, *, is_gm: bool, acted: bool, wake_gm: bool
) -> list[Post]:
    """Decide whom each card pings, and return the cards as Posts.

    `is_gm`: the user is a GM. `acted`: an action was committed. `wake_gm`: ping `gm` even if no card asks to.
    """
    user, public = interaction.user.id, [card for card in cards if not card.private]
    for_gm = [card for card in public if card.to and card.to.pings_gm] or (public[-1:] if wake_gm else [])

    def post(card: Card) -> Post:
        players = card.to.pinged if card.to and not card.private else ()
        if is_gm or (card.to and not card.to.pings_actor):  # A GM is never pinged by their own command.
            players = tuple(each for each in players if each != user)
        elif not acted:  # A player who changed nothing pings no other player.
            players = tuple(each for each in players if each == user)
        wants_gm = not is_gm and any(card is each for each in for_gm)
        may = wants_gm and interaction.app_permissions.mention_everyone
        return Post(card, players, reachable(gm, interaction.guild, may_ping_any_role=may) if wants_gm else None)

    return list(map(post, cards))


def what_waits(table: Table, shortlist: Shortlist, chosen: int = 0, number: int = 0) -> Card:
    """Draw the private /pending list, opened at the item with id `chosen` or at page `number`."""
    return waiting_card.draw(waiting.page(table, waiting.items(table, shortlist), shortlist, chosen, number))


class Followed(NamedTuple):
    """What sending a reply needs from the database: the GM to ping, and what the keeper needs to track live cards."""

    campaign: int
    gm: Who | None
    drawn_after: int | None  # The campaign's newest action id when the cards were drawn.


@dataclass(frozen=True)
class Reply:
    """New messages to send, and an optional edit of the pressed message."""

    cards: Sequence[Card] = ()
    edit: Card | Buttons | None = None
    report: Report | None = None  # From the action or read-only view that this replies to.
    committed: bool = False
    followed: Followed | None = None


def summarise(report: Report, actor: str, shown: Collection[Key] = ()) -> list[Card]:
    """Draw an action's summaries, without repeating what is on the live cards in `shown`. `actor` names the user."""
    return _drawn(replies.summaries(report, shown), actor)


def has_cards(report: Report) -> bool:
    """Return True if an action's reply needs cards as well as its summaries."""
    cards = report.cards
    return bool(
        cards.opens
        or cards.updates
        or cards.offers
        or cards.prompts
        or cards.news
        or cards.wake_gm
        or cards.is_private_place
    )


def with_cards(table: Table, report: Report, actor: str, *, pressed: bool, in_reach: bool) -> list[Card]:
    """Draw an action's summaries, the live cards that it opens, and any questions for the GM who ran it.

    If the action updates a live card that is already posted, the summaries omit what that card will show. That needs
    `pressed` (the user pressed that card) or `in_reach` (the bot can view this channel, so it can edit a copy).
    """
    keys, answered = replies.cards(report), report.cards.updates
    copy = copies.newest(table.db, table.id, str(answered)) if answered and in_reach and not pressed else None
    is_posted = pressed or (copy and (copy.channel_id == table.caller.channel or not table.in_private))
    will_show = (
        answered and is_posted and not report.is_private and not follower.draw_live_card(table, answered).has_more
    )
    told = replies.summaries(report, [*keys, answered] if answered and will_show else keys)
    cards = _drawn(told, actor)
    if len(keys) > MOST_PUBLIC - sum(not card.private for card in cards):
        keys = dict(list(keys.items())[: MOST_PUBLIC - 1])
        cards = _drawn([*told[:-1], replace(told[-1], asides=[*told[-1].asides, _MORE_WAITS])], actor)
    cards += [follower.draw_live_card(table, key, private=private) for key, private in keys.items()]
    if (own := replies.asked_of_actor(report)) or (
        len(report.cards.offers) > 1 and report.viewer.is_gm and not report.cards.offers[0].call
    ):
        cards.append(for_gm(table, own, report.action))
    if answered and answered.kind is CardKind.CHASE and will_show and not pressed and report.parts:
        cards.append(notice(f"{replies.headline(report)}."))  # The card may be far up the channel.
    if report.cards.news:
        cards.append(waiting_card.draw_news(table.id, report.cards.news))
    if report.cards.is_private_place:
        cards.append(dialogs.private_place(table.id, is_still=table.is_secluded))
    unpinged = {each for card in cards if card.to for each in card.to.unpinged} - {table.caller.user}
    if left_out := [each.name for each in table.public.in_play() if each.player in unpinged] if unpinged else []:
        report.remarks[f"Not pinged, as they have not played here: the players of {listed(left_out)}."] = GMS
    if report.cards.wake_gm and all(card.private for card in cards):  # An edit pings nobody.
        cards.append(Card(escape(f"over to you. {replies.headline(report)}."), to=Address(pings_gm=True)))
    return cards


def for_gm(table: Table, prompts: list[Prompt], action: int = 0) -> Card:
    """Draw the private /pending list for a GM, opened at the first of `prompts`."""
    causes = {prompt.question.cause for prompt in prompts} or {action}
    shortlist = Shortlist("action", causes.pop()) if len(causes) == 1 else Shortlist()
    return what_waits(table, shortlist, prompts[0].question.id if prompts else 0)


def with_notices(cards: list[Card], report: Report | None) -> list[Card]:
    """Add the report's notices as a private card. If no more private cards fit, prepend the notices to the last one."""
    private, notices = [card for card in cards if card.private], replies.notices(report) if report else []
    if len(private) > MOST_PRIVATE:
        cards = [card for card in cards if not any(card is other for other in private[MOST_PRIVATE:])]
        private, notices = private[:MOST_PRIVATE], [*notices, _MORE_WAITS]
    if not notices:
        return cards
    if len(private) < MOST_PRIVATE:
        return [*cards, notice("\n".join(notices))]
    last = private[-1]
    room = max(markdown.CONTENT - units(last.text or ""), 100)
    joined = replace(last, content=f"{markdown.fitted(map(escape, notices), room)}\n{last.text or ''}", to=None)
    return [joined if card is last else card for card in cards]


def private_first(cards: list[Card]) -> list[Card]:
    """Put a private message first, because anyone can read a command's options if its first reply is public."""
    first = next((card for card in cards if card.private), None) or notice(_WHY_PRIVATE)
    return [first, *(card for card in cards if card is not first)]


def _drawn(told: list[Summary], actor: str) -> list[Card]:
    return [card for summary in told if (card := summaries.draw(summary, actor))]
