"""Draws what is waiting: the private /pending list, and a channel's reminder."""

import discord

from bot.engine.names import fit, listed
from bot.play.errors import OtherScene
from bot.play.state.listing import group_label
from bot.play.state.report import Prompt
from bot.play.views.live import ChaseCard, OfferCard, TurnCard
from bot.play.views.waiting import PAGE, Item, Overdue, Reminder, Waiting
from bot.text import markdown, questions
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, gathered, live, pickers, tracks
from bot.ui.cards import Address, Card, button

_MENU_ROW, _LAST_ROW = 3, 4


def draw(shown: Waiting) -> Card:
    chosen, shortlist = shown.chosen, str(shown.shortlist)
    if chosen is None:
        lines = [f"Nothing is waiting for you{' here' if shown.elsewhere else ''}.", *elsewhere(shown.elsewhere)]
        return Card(markdown.fitted(lines, markdown.CONTENT), private=True)
    if isinstance(chosen.what, Prompt):
        prompt = gathered.draw_prompt(shown.campaign, chosen.what, shortlist)
        content, items = prompt.content or "", list(prompt.items)
    elif isinstance(chosen.what, OfferCard):
        content = escape(f"Give {live.offered_harm(chosen.what)}?")
        items = live.offer_buttons(shown.campaign, chosen.what.offer, shortlist) if chosen.what.offer else []
    else:
        content, items = escape(f"{_about(chosen)}. Its card has the buttons."), []
    buttons, numbered = len(items), list(enumerate(shown.items, shown.start + 1))
    if shown.total > 1:
        options = [(str(item.id), f"{number}. {_about(item)}") for number, (item, _) in numbered]
        items.append(pickers.select("Answer another", controls.WaitingPage(shown.campaign, shortlist, 0), options))
        items[-1].row = _MENU_ROW
    lines = [_line(number, item, link, shown) for number, (item, link) in numbered]
    embed = cards.embed(f"Waiting: {shown.total}", markdown.fitted([*lines, *elsewhere(shown.elsewhere)]))
    content = content[0].upper() + content[1:]
    return Card(content, embed, [*items, *_last_row(shown, chosen, cards.MOST_BUTTONS - buttons)], private=True)


def elsewhere(counts: dict[OtherScene, int]) -> list[str]:
    """Return a line for each other scene with its number of pending items and, if it is named, a channel link."""
    return [
        f"{count} waiting in {bold(scene.name)}{DOT}<#{scene.channel}>" if scene.name else f"{count} waiting elsewhere"
        for scene, count in counts.items()
    ]


def _about(item: Item) -> str:
    what = item.what
    if isinstance(what, Prompt):
        return f"{what.character.name}: {tracks.waiting(what.character, what.question)}"
    if isinstance(what, ChaseCard):
        return f"{listed(each.name for each in what.runners)}: the Chase is a dead heat"
    if isinstance(what, TurnCard):
        name = what.character.name if what.character else ""
        return (
            f"{group_label(name, what.sharing)}: their turn is open" if what.sharing > 1 else f"{name}'s turn is open"
        )
    return f"{what.roller.name if what.roller else ''}'s roll offers {live.offered_harm(what)}"


def _line(number: int, item: Item, link: str | None, shown: Waiting) -> str:
    about = escape(fit(_about(item), 130))
    facts = [f"**{about}**" if item is shown.chosen else about]
    facts += item.audience.tag("private")
    if item.cause:
        facts.append(discord.utils.format_dt(discord.utils.snowflake_time(item.cause), "R"))
    if link:
        facts.append(f"[its card]({link})")
    return f"{number}\\. {DOT.join(facts)}"


def _last_row(shown: Waiting, chosen: Item, room: int) -> list[cards.Item]:
    campaign, shortlist, number = shown.campaign, str(shown.shortlist), shown.start // PAGE
    wanted: list[tuple[str, controls.Control]] = []
    if shown.for_gm and isinstance(chosen.what, Prompt):
        step = chosen.what.question.step
        wanted.append(("Dismiss", controls.Answer(campaign, chosen.id, step, questions.DISMISS, shortlist)))
    elif isinstance(chosen.what, OfferCard) and (offer := chosen.what.offer):
        wanted.append(("Dismiss", controls.DismissHarm(campaign, offer.id, shortlist, controls.offer_checksum(offer))))
    if shown.can_nudge:
        wanted.append(("Nudge", controls.Nudge(campaign, chosen.id, shortlist)))
    is_last = shown.start + PAGE >= shown.total
    if number and (is_last or room > len(wanted) + 1):  # If there is no room, the last page still has Previous.
        wanted.append(("Previous", controls.WaitingPage(campaign, shortlist, number - 1, turning=True)))
    if not is_last:
        wanted.append(("Next", controls.WaitingPage(campaign, shortlist, number + 1, turning=True)))
    return [button(label, control, row=_LAST_ROW) for label, control in wanted]


def draw_reminder(reminder: Reminder) -> Card:
    overdue = reminder.overdue
    lines = markdown.fitted(dict.fromkeys(map(_overdue_line, overdue)))
    turns = [each.id for each in overdue if each.prompt is None]
    items = [button("Pass the turn on (GM)", controls.PassTurn(reminder.campaign, turn)) for turn in turns[:1]]
    players = cards.players(each.player for each in overdue)
    to = Address(players, pings_gm=any(each.player is None for each in overdue), unpinged=reminder.outsiders)
    return Card("the story waits for you.", cards.embed("", lines, cards.WARNING), items, to=to)


def _overdue_line(each: Overdue) -> str:
    what = questions.waiting(each.prompt.question, each.prompt.held) if each.prompt else "their turn"
    return f"- {bold(each.character.name)}: " + (f"[{escape(what)}]({each.link})" if each.link else escape(what))
