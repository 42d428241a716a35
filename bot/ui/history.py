"""Draws the history."""

from bot.engine.names import units
from bot.play import views
from bot.store.history import Audience, Row
from bot.text.wording import DOT
from bot.ui import cards, controls, markdown, paging
from bot.ui.cards import Card
from bot.ui.markdown import bold, escape, mention


def page(shown: views.HistoryPage) -> Card:
    """Draw a page of history. It is private, because each reader is shown what they may know."""
    title = bold(f"History of {shown.character.name}" if shown.character else "History")
    control = controls.Page(shown.campaign, "history", shown.character.id if shown.character else 0, shown.number)
    title += f", page {shown.number + 1}"
    entries = [_entry(row) for row in shown.rows] or ["Nothing has happened yet."]
    card = Card("\n".join([title, *entries]), private=True, whole=True)
    card.items = paging.turners(control, shown.number, more=shown.more, labels=("Newer", "Older"))
    if units(card.content or "") > markdown.CONTENT:  # An embed holds twice as much.
        card.content, card.embed = title, cards.embed("", "\n".join(markdown.shared_out(entries, markdown.PAGE)))
    return card


def _entry(row: Row) -> str:
    """Draw a row as its headline, with who did it and all the rest in small print."""
    small = [f"<t:{row.at}:R>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}"]
    if row.undone:
        small.append("**undone**")
    if row.audience is not Audience.ALL:
        small.append("private")
    headline = bold(row.headline) + (f" ({row.whom})" if row.whom else "")
    return f"{headline}\n-# {DOT.join([*small, *(escape(line.rstrip('.')) for line in row.details)])}"
