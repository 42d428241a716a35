"""Draws what an action did. Whatever touches a hidden NPC goes in a private message, and goes first."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.terms import Result, Side
from bot.play.report import Part, Report
from bot.play.wording import DOT
from bot.ui import calls, cards, offers, settings, tracks
from bot.ui.cards import Card
from bot.ui.text import bold, escape

_RESULT_COLOURS = {
    Result.DIRE: cards.HARM,
    Result.BOTCHED: cards.HARM,
    Result.MESSY: cards.WARNING,
    Result.GOOD: cards.GOOD,
    Result.PERFECT: cards.GOOD,
}


def draw(report: Report, actor: str = "") -> list[Card]:
    """Draw a report, less its prompts. `actor` is the name of whoever acted."""
    if report.settings:
        return [settings.draw(report)]
    parts = [part for part in report.parts.values() if part.headline or part.lines]
    secret = [part for part in parts if part.character.hidden and report.for_gm]
    public = [part for part in parts if not part.character.hidden]
    if report.pool:
        [card] = _summary(report, [], private=False)
        return [replace(card, content=f"Rolled by {escape(actor)}")]
    if report.private:
        return _summary(report, secret + public, private=True)
    drawn = []
    if secret:
        drawn += _summary(report, secret, private=True)
    elif report.discreet:  # Anyone can read the options behind a first reply that is public.
        drawn.append(cards.notice("Done. This reply is private because the command touches a hidden NPC."))
    if report.gatherings:
        drawn += [calls.draw(report.campaign, gathering) for gathering in report.gatherings]
    elif public or (not report.discreet and (report.title or not secret)):
        drawn += _summary(report, public, private=False)
    return drawn


def _summary(report: Report, parts: list[Part], *, private: bool) -> list[Card]:
    alone = parts[0] if len(parts) == 1 and not report.title else None
    blocks = [f"*“{escape(report.note)}”*"] if report.note else []
    blocks += _lines(report.lines, rolled=report.pool is not None)
    for part in parts:
        lines = _lines(part.lines, rolled=_result(part) is not None)
        if part.with_ratings:
            lines += [tracks.ratings(part.character, side) for side in Side]
        if not alone:
            lines.insert(0, "\n" + bold(part.headline or part.character.name))
            lines += [DOT.join(side) for side in _track(report, part)]
        blocks.append("\n".join(lines))
    items = offers.draw(report, parts, private=private)
    drawn = cards.spread(alone.headline if alone else report.title, blocks, _colour(parts), items, private=private)
    if alone and drawn[0].embed:
        for heading, marks in _track(report, alone):
            drawn[0].embed.add_field(name=heading, value=marks, inline=False)
    if parts and parts[0].with_ratings:
        drawn[0].content = tracks.player(parts[0].character)
    return drawn


def _lines(lines: list[str], *, rolled: bool) -> list[str]:
    """Escape the lines. A roll's are its result, its dice, their sources, and then a list of reminders."""
    if not rolled:
        return [escape(line) for line in lines]
    return [bold(lines[0]), *map(escape, lines[1:3]), *(f"- {escape(line)}" for line in lines[3:])]


def _track(report: Report, part: Part) -> list[tuple[str, str]]:
    return list(tracks.sides(part.character, report.rules).values()) if part.with_track else []


def _result(part: Part) -> Result | None:
    return next((e.result for e in part.events if isinstance(e, ev.Rolled | ev.BotchedByFreeze)), None)


def _colour(parts: list[Part]) -> int:
    events = [event for part in parts for event in part.events]
    if len(parts) == 1 and (result := _result(parts[0])):
        return _RESULT_COLOURS[result]
    if ev.only(ev.Marked, events):
        return cards.HARM
    if ev.only(ev.Gained, events):
        return cards.WARNING
    return cards.GOOD if ev.only(ev.Cleared, events) else cards.PLAIN
