"""Draws the reminder that lists a channel's overdue questions and turns."""

from bot.play.views.reminders import Overdue, Reminder
from bot.text import markdown, questions
from bot.text.markdown import bold, escape
from bot.ui import cards, controls
from bot.ui.cards import Address, Card, button


def draw(reminder: Reminder) -> Card:
    overdue = reminder.overdue
    lines = markdown.fitted(dict.fromkeys(map(_line, overdue)))
    turns = [each.id for each in overdue if each.prompt is None]
    items = [button("Pass the turn on (GM)", controls.PassTurn(reminder.campaign, turn)) for turn in turns[:1]]
    players = cards.players(each.player for each in overdue)
    to = Address(players, pings_gm=any(each.player is None for each in overdue), unpinged=reminder.outsiders)
    return Card("the story waits for you.", cards.embed("", lines, cards.WARNING), items, to=to)


def _line(each: Overdue) -> str:
    what = questions.waiting(each.prompt.question, each.prompt.held) if each.prompt else "their turn"
    return f"- {bold(each.character.name)}: " + (f"[{escape(what)}]({each.link})" if each.link else escape(what))
