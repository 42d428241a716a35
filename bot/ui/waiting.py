"""Draws what waits as one private list, with the buttons of whichever item is chosen."""

import discord

from bot.engine.names import fit
from bot.play import answers
from bot.play.report import Prompt
from bot.play.waiting import PAGE, Item, Waiting
from bot.store.copies import Copy
from bot.text.wording import DOT
from bot.ui import cards, controls, harm_offers, markdown, pickers, prompts, tracks
from bot.ui.cards import Card, button
from bot.ui.markdown import escape

_MENU_ROW, _LAST_ROW = 3, 4


def draw(shown: Waiting) -> Card:
    """Draw a page of the list."""
    chosen = shown.chosen
    if chosen is None:
        return Card("Nothing is waiting for you.", private=True, whole=True, lists_waiting=True)
    if isinstance(chosen.what, Prompt):
        prompt = prompts.draw(chosen.what, scope=shown.scope)
        content, items = prompt.content or "", list(prompt.items or ())
    else:
        content, items = (
            escape(f"Give {harm_offers.terms(chosen.what)}?"),
            harm_offers.buttons(shown.campaign, chosen.id, shown.scope),
        )
    numbered = list(enumerate(shown.items, shown.start + 1))
    if shown.total > 1:
        options = [(str(item.id), f"{number}. {_about(item)}") for number, (item, _) in numbered]
        items.append(pickers.select("Answer another", controls.WaitingPage(shown.campaign, shown.scope, 0), options))
        items[-1].row = _MENU_ROW
    lines = [_line(number, item, copy, shown) for number, (item, copy) in numbered]
    embed = cards.embed(f"Waiting: {shown.total}", markdown.fitted(lines, markdown.PAGE))
    content = content[0].upper() + content[1:]
    return Card(content, embed, [*items, *_last_row(shown, chosen)], private=True, whole=True, lists_waiting=True)


def _about(item: Item) -> str:
    what = item.what
    if isinstance(what, Prompt):
        return f"{what.character.name}: {tracks.waiting(what.character, what.question)}"
    return f"{what.roller.name if what.roller else ''}'s roll offers {harm_offers.terms(what)}"


def _line(number: int, item: Item, copy: Copy | None, shown: Waiting) -> str:
    about = escape(fit(_about(item), 130))
    facts = [f"**{about}**" if item is shown.chosen else about]
    if item.secret:
        facts.append("private")
    facts.append(discord.utils.format_dt(discord.utils.snowflake_time(item.cause), "R"))
    if copy and not item.secret:
        facts.append(f"[its card](https://discord.com/channels/{shown.server}/{copy.channel_id}/{copy.message_id})")
    return f"{number}\\. {DOT.join(facts)}"


def _last_row(shown: Waiting, chosen: Item) -> list[cards.Item]:
    campaign, scope, number = shown.campaign, shown.scope, shown.start // PAGE
    wanted: list[tuple[str, controls.Control]] = []
    if shown.for_gm and isinstance(chosen.what, Prompt):
        wanted.append(
            ("Dismiss", controls.Answer(campaign, chosen.id, chosen.what.question.step, answers.DISMISS, scope))
        )
    elif shown.for_gm:
        wanted.append(("Dismiss", controls.DismissHarm(campaign, chosen.id, scope)))
    if shown.for_gm and not chosen.secret:
        wanted.append(("Nudge", controls.Nudge(campaign, chosen.id, scope)))
    if number:
        wanted.append(("Previous", controls.WaitingPage(campaign, scope, number - 1, turning=True)))
    if shown.start + PAGE < shown.total:
        wanted.append(("Next", controls.WaitingPage(campaign, scope, number + 1, turning=True)))
    return [button(label, control, row=_LAST_ROW) for label, control in wanted]
