"""Draws what is waiting: the private /pending list, news for the GM, and a reminder."""

import discord

from bot.engine.names import fit
from bot.play.errors import OtherScene
from bot.play.state.records import CardKind
from bot.play.state.report import News
from bot.play.views.live import ChaseCard, DowntimeCard, OfferCard, TurnCard
from bot.play.views.waiting import PAGE, Entry, Reminder, Waiting
from bot.text import markdown, questions
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, gathered, live, pickers, summary_buttons
from bot.ui.cards import Address, Card, Item, button

_MENU_ROW, _LAST_ROW = 3, 4


def draw(shown: Waiting) -> Card:
    chosen, shortlist = shown.chosen, str(shown.shortlist)
    if chosen is None:
        nothing = f"Nothing{' else' * shown.has_news} is waiting for you{' here' if shown.elsewhere else ''}."
        return Card(markdown.fitted([nothing, *elsewhere(shown.elsewhere)], markdown.CONTENT), private=True)
    if chosen.prompt:
        prompt = gathered.draw_prompt(shown.campaign, chosen.prompt, shortlist)
        content, items = prompt.content or "", list(prompt.items)
    else:
        content, items = escape(f"{chosen.name}: {chosen.what}."), _buttons(shown)
    buttons, numbered = len(items), list(enumerate(shown.entries, shown.start + 1))
    if shown.total > 1:
        options = [(str(each.item.id), f"{number}. {_about(each)}") for number, each in numbered]
        items.append(pickers.select("Answer another", controls.WaitingPage(shown.campaign, shortlist, 0), options))
        items[-1].row = _MENU_ROW
    lines = [_line(number, each, is_chosen=each.item is chosen) for number, each in numbered]
    embed = cards.embed(f"Waiting: {shown.total}", markdown.fitted([*lines, *elsewhere(shown.elsewhere)]))
    last_row = _last_row(shown, chosen.id, cards.MOST_BUTTONS - buttons)
    return Card(content[0].upper() + content[1:], embed, [*items, *last_row], private=True)


def elsewhere(counts: dict[OtherScene, int]) -> list[str]:
    """Return one line for each other scene, saying how many items wait there. A named scene links to its channel."""
    return [
        f"{count} waiting in {bold(scene.name)}{DOT}<#{scene.channel}>" if scene.name else f"{count} waiting elsewhere"
        for scene, count in counts.items()
    ]


def draw_news(campaign: int, news: News) -> Card:
    lines = [f"- {bold(name)}: {escape(what)}" for name, what in news.lines]
    items = [
        item
        for character, held in news.to_attend
        for item in summary_buttons.attend(campaign, character, held, f"{DOT}{fit(character.name, 30)}")
    ]
    embed = cards.embed("Out of the table's sight", markdown.fitted(lines))
    return Card(embed=embed, items=cards.with_more_menu(campaign, items), private=True)


def draw_reminder(reminder: Reminder) -> Card:
    if reminder.channel is None:
        return Card(f"A secret in {bold(reminder.name)} waits for you. Use /pending where you play.")
    items = [each.item for each in reminder.entries]
    lines = markdown.fitted(dict.fromkeys(map(_overdue_line, reminder.entries)))
    turns = [each.key.id for each in items if each.key and each.key.kind is CardKind.TURN]
    buttons = [button("Pass the turn on (GM)", controls.PassTurn(reminder.campaign, turn)) for turn in turns[:1]]
    players = cards.players(each.player for each in items)
    to = Address(players, pings_gm=any(each.player is None for each in items), unpinged=reminder.outsiders)
    return Card("the story waits for you.", cards.embed("", lines, cards.WARNING), buttons, to=to)


def _buttons(shown: Waiting) -> list[Item]:
    """Make the buttons that resolve the item selected in a /pending list."""
    match card := shown.card:
        case OfferCard(offer=offer) if offer:
            together = gathered.apply_all(shown.campaign, shown.rolled_together, str(shown.shortlist))
            return [*together, *live.offer_buttons(shown.campaign, offer, str(shown.shortlist))]
        case ChaseCard(chase=chase) if chase:
            return live.chase_buttons(card, chase)[: 2 if chase.is_tied else 6]
        case DowntimeCard():
            return gathered.downtime_buttons(card)
        case TurnCard():
            return [button("Pass the turn on", controls.PassTurn(shown.campaign, card.id))]
    return []


def _about(entry: Entry) -> str:
    return f"{entry.item.name}: {entry.item.what}"


def _line(number: int, entry: Entry, *, is_chosen: bool) -> str:
    about = escape(fit(_about(entry), 130))
    facts = [f"**{about}**" if is_chosen else about, *entry.item.audience.tag("private")]
    if entry.since:
        facts.append(discord.utils.format_dt(discord.utils.snowflake_time(entry.since), "R"))
    if entry.link:
        facts.append(f"[its card]({entry.link})")
    return f"{number}\\. {DOT.join(facts)}"


def _last_row(shown: Waiting, chosen: int, room: int) -> list[Item]:
    campaign, shortlist, number = shown.campaign, str(shown.shortlist), shown.start // PAGE
    wanted: list[tuple[str, controls.Control]] = []
    if shown.for_gm and shown.chosen and (prompt := shown.chosen.prompt):
        wanted.append(
            ("Dismiss", controls.Answer(campaign, chosen, prompt.question.step, questions.DISMISS, shortlist))
        )
    elif isinstance(shown.card, OfferCard) and (offer := shown.card.offer):
        wanted.append(("Dismiss", controls.DismissHarm(campaign, offer.id, shortlist, controls.offer_checksum(offer))))
    if shown.can_nudge:
        wanted.append(("Nudge", controls.Nudge(campaign, chosen, shortlist)))
    is_last = shown.start + PAGE >= shown.total
    if number and (is_last or room > len(wanted) + 1):  # The last page has Previous even if room is short.
        wanted.append(("Previous", controls.WaitingPage(campaign, shortlist, number - 1, turning=True)))
    if not is_last:
        wanted.append(("Next", controls.WaitingPage(campaign, shortlist, number + 1, turning=True)))
    return [button(label, control, row=_LAST_ROW) for label, control in wanted]


def _overdue_line(entry: Entry) -> str:
    what = escape(entry.item.what)
    return f"- {bold(entry.item.name)}: " + (f"[{what}]({entry.link})" if entry.link else what)
