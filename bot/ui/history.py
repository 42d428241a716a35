"""Draws the history."""

from bot.engine.names import units
from bot.play.views.history import HistoryPage, Row
from bot.text import markdown
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT
from bot.ui import cards, controls, paging
from bot.ui.cards import Card


def page(shown: HistoryPage) -> Card:
    """Draw a page of history. It is private, because each reader is shown what they may know."""
    title = f"{bold(f'History of {shown.name}' if shown.character else 'History')}, page {shown.number + 1}"
    control = controls.Page(shown.campaign, "history", shown.character, shown.number)
    items = paging.turners(control, shown.number, more=shown.more, labels=("Newer", "Older"))
    entries = [_entry(row) for row in shown.rows] or ["Nothing has happened yet."]
    if units(whole := "\n".join([title, *entries])) <= markdown.CONTENT:
        return Card(whole, items=items, private=True)
    embed = cards.embed("", "\n".join(markdown.shared_out(entries, markdown.PAGE)))  # Embeds hold more text.
    return Card(title, embed, items, private=True)


def _entry(row: Row) -> str:
    """Format a row as a headline, with its time, user and details in small print below."""
    small = [f"<t:{row.at}:R>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}"]
    if row.undone:
        small.append("**undone**")
    small += row.known_to.tag("private")
    headline = bold(row.headline) + (f" ({row.whom})" if row.whom else "")
    return f"{headline}\n-# {DOT.join([*small, *(escape(line.rstrip('.')) for line in row.details)])}"
