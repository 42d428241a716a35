"""Draws what an action did. Whatever touches a hidden NPC goes in a private message, and goes first."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.terms import Result, Side
from bot.play.report import Called, ImportAsked, Part, Report, Settings
from bot.text import deeds
from bot.text.narration import Role, Told
from bot.text.wording import DOT
from bot.ui import calls, campaigns, cards, confirmations, summary_buttons, tracks
from bot.ui.cards import Card
from bot.ui.markdown import bold, escape

_ARRIVALS = (deeds.JOINS, deeds.ENTERS, deeds.ENTERS_HIDDEN, deeds.IS_IMPORTED)
_SHOW_RATINGS = (*_ARRIVALS, deeds.IS_RENAMED, deeds.IS_EDITED, deeds.IS_ASSIGNED)
_SHOW_TRACK = (
    deeds.TAKES,
    deeds.PLACES_STRESS,
    deeds.HEALS,
    deeds.HAS_TRACK_SET,
    deeds.RESTS,
    deeds.RECOVERS,
    deeds.IS_REVEALED,
)
_RESULT_COLOURS = {
    Result.DIRE: cards.HARM,
    Result.BOTCHED: cards.HARM,
    Result.MESSY: cards.WARNING,
    Result.GOOD: cards.GOOD,
    Result.PERFECT: cards.GOOD,
}


def draw(report: Report, actor: str = "") -> list[Card]:
    """Draw a report, less its prompts. `actor` is the name of whoever acted."""
    if isinstance(report.result, Settings):
        return [campaigns.settings(report, report.result)]
    if isinstance(report.result, ImportAsked):
        return [confirmations.import_into(report, report.result)]
    parts = [part for part in report.parts.values() if part.deed or part.events]
    secret = [part for part in parts if part.character.hidden and report.for_gm]
    public = [part for part in parts if not part.character.hidden]
    if report.deed is deeds.POOL_IS_ROLLED:
        [card] = _summary(report, [], private=False)
        return [replace(card, content=f"Rolled by {escape(actor)}")]
    if report.private or report.secret:
        return _summary(report, secret + public, private=True, asides=True)
    drawn = _summary(report, secret, private=True) if secret else []
    if isinstance(report.result, Called):
        drawn += [calls.draw(report.campaign, gathering) for gathering in report.result.gatherings]
        return drawn + [cards.notice(aside) for aside in report.asides]
    return drawn + _summary(report, public, private=False, asides=True)


def _summary(report: Report, parts: list[Part], *, private: bool, asides: bool = False) -> list[Card]:
    alone = parts[0] if len(parts) == 1 and not report.deed else None
    whole = report.told()
    title, blocks = whole.headline, [f"*“{escape(report.note)}”*"] if report.note else []
    blocks += _lines(whole)
    for part in parts:
        told = part.told(report.rules)
        lines = _lines(told)
        if _shows_ratings(report, part):
            lines += [tracks.ratings(part.character, side) for side in Side]
        if alone:
            title = told.headline
        else:
            lines.insert(0, "\n" + bold(told.headline or part.character.name))
            lines += [DOT.join(side) for side in _track(report, part)]
        blocks.append("\n".join(lines))
    if asides:
        blocks += map(escape, report.asides)
    items = summary_buttons.draw(report, parts, private=private)
    drawn = cards.spread(title, blocks, _colour(parts), items, private=private)
    if alone and drawn[0].embed:
        for heading, marks in _track(report, alone):
            drawn[0].embed.add_field(name=heading, value=marks, inline=False)
    if parts and _shows_ratings(report, parts[0]):
        drawn[0].content = tracks.player(parts[0].character)
    return drawn


def _lines(told: Told) -> list[str]:
    """Escape the lines. Under a roll's verdict and its dice, the rest are a list."""
    bullets = {Role.PLAIN: "- "} if told.verdict else {}
    return [bold(text) if role is Role.VERDICT else bullets.get(role, "") + escape(text) for text, role in told.lines]


def _shows_ratings(report: Report, part: Part) -> bool:
    return part.deed in _SHOW_RATINGS and report.deed is None


def _track(report: Report, part: Part) -> list[tuple[str, str]]:
    if report.deed in (deeds.UNDONE, deeds.REDONE):
        shown = part.before is not None and part.before.marks != part.character.marks
    elif part.deed in _ARRIVALS:
        shown = _shows_ratings(report, part) and bool(part.character.marks)
    else:
        shown = part.deed in _SHOW_TRACK or bool(ev.only(ev.Resisted, part.events))
    return list(tracks.sides(part.character, report.rules).values()) if shown else []


def _colour(parts: list[Part]) -> int:
    events = [event for part in parts for event in part.events]
    if struggles := ev.only(ev.Struggled, events):
        return cards.GOOD if struggles[0].left else cards.HARM
    if len(parts) == 1 and (roll := ev.roll_in(events)):
        return _RESULT_COLOURS[roll.result]
    if ev.only(ev.Marked, events):
        return cards.HARM
    if ev.only(ev.Gained, events):
        return cards.WARNING
    return cards.GOOD if ev.only(ev.Cleared, events) else cards.PLAIN
