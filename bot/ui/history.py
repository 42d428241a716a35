"""Draws the history."""

from bot.play import views
from bot.store.history import Audience, Row
from bot.text.wording import DOT
from bot.ui import controls, markdown, paging
from bot.ui.cards import Card
from bot.ui.markdown import bold, escape, mention


def page(shown: views.HistoryPage) -> Card:
    """Draw a page of history. It is private, because each reader is shown what they may know."""
    title = bold(f"History of {shown.character.name}" if shown.character else "History")
    control = controls.Page(shown.campaign, "history", shown.character.id if shown.character else 0, shown.number)
    room = (markdown.CONTENT - 2 * len(title)) // max(1, len(shown.rows))
    entries = [_entry(row, room) for row in shown.rows] or ["Nothing has happened yet."]
    turners = paging.turners(control, shown.number, more=shown.more, labels=("Newer", "Older"))
    return Card("\n".join([f"{title}, page {shown.number + 1}", *entries]), items=turners, private=True)


def _entry(row: Row, room: int) -> str:
    marks = ["**undone**"] if row.undone else []
    if row.audience is not Audience.ALL:
        marks.append("private")
    heading = "-# " + DOT.join([f"<t:{row.at}:f>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}", *marks])
    return f"{heading}\n{markdown.fitted(map(escape, [row.headline, *row.details[:2]]), room - len(heading) - 2)}"
