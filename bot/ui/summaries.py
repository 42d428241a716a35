"""Draws what an action did. Whatever touches a hidden NPC goes in a private message, and goes first."""

from bot.engine import events as ev
from bot.engine.terms import Result
from bot.play.report import Part, Report
from bot.ui import calls, cards, offers, settings, tracks
from bot.ui.cards import Card
from bot.ui.text import bold, escape, mention

_RESULT_COLOURS = {
    Result.DIRE: cards.HARM,
    Result.BOTCHED: cards.HARM,
    Result.MESSY: cards.WARNING,
    Result.GOOD: cards.GOOD,
    Result.PERFECT: cards.GOOD,
}


def draw(report: Report) -> list[Card]:
    """Draw a report, less its prompts."""
    if report.settings:
        return [settings.draw(report)]
    parts = [part for part in report.parts.values() if part.headline or part.lines]
    secret = [part for part in parts if part.character.hidden and report.for_gm]
    public = [part for part in parts if not part.character.hidden]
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
    alone = len(parts) == 1 and not report.title
    blocks = [f"*“{escape(report.note)}”*"] if report.note else []
    if report.pool:
        result, *rest = report.lines
        blocks += [bold(result), *map(escape, rest), f"Rolled by {mention(report.user)}"]
    else:
        blocks += map(escape, report.lines)
    blocks += [_block(part, report, headed=not alone) for part in parts]
    title = parts[0].headline if alone else report.title
    return cards.spread(title, blocks, _colour(parts), offers.draw(report, parts, private=private), private=private)


def _block(part: Part, report: Report, *, headed: bool) -> str:
    lines = [bold(line) if _result(part) and not n else escape(line) for n, line in enumerate(part.lines)]
    if headed:
        lines.insert(0, "\n" + bold(part.headline or part.character.name))
    below = []
    if part.with_ratings:
        below += [
            tracks.ratings(part.character),
            f"Played by {tracks.player(part.character)}" if part.character.player else "An NPC",
        ]
    if part.with_track:
        below.append(tracks.both_sides(part.character, report.rules))
    gap = [""] if lines and below and not headed else []
    return "\n".join(lines + gap + below)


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
