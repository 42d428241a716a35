"""Draws what an action did. Whatever touches a hidden NPC goes in a private message, and goes first."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.names import counted
from bot.engine.terms import Box, Side
from bot.play import casts
from bot.play.report import ImportAsked, Part, Report, Settings
from bot.store.history import Row
from bot.text import deeds
from bot.text.wording import DOT
from bot.ui import campaigns, cards, confirmations, controls, markdown, summary_buttons, told, tracks
from bot.ui.cards import Card
from bot.ui.markdown import bold, escape

_FOR_ASIDES = 500
_IN_A_LINE = 25  # Names. A page holds that many of the longest.
_ARRIVALS = (deeds.JOINS, deeds.ENTERS, deeds.ENTERS_HIDDEN, deeds.IS_IMPORTED)
_SHOW_RATINGS = (*_ARRIVALS, deeds.IS_RENAMED, deeds.IS_EDITED, deeds.IS_ASSIGNED)
_REMOVED = "They are removed from the campaign. Redo brings them back."
_EXTRAS_RESTORED: dict[deeds.Deed | None, dict[deeds.Deed, str]] = {
    deeds.UNDONE: {
        deeds.IS_CLEARED_AWAY: "Took back: {} cleared away",
        deeds.ENTERS: f"Took back: {{}} enter. {_REMOVED}",
        deeds.ENTERS_HIDDEN: f"Took back: {{}} enter, hidden. {_REMOVED}",
    },
    deeds.REDONE: {
        deeds.IS_CLEARED_AWAY: "Brought back: {} cleared away",
        deeds.ENTERS: "Brought back: {} enter",
        deeds.ENTERS_HIDDEN: "Brought back: {} enter, hidden",
    },
}
_TOLD_TOGETHER = (deeds.TAKES, deeds.HEALS, deeds.GAINS, deeds.IS_HELD, deeds.IS_FREE, deeds.IS_REVEALED)
_SHOW_TRACK = (
    deeds.TAKES,
    deeds.PLACES_STRESS,
    deeds.HEALS,
    deeds.HAS_TRACK_SET,
    deeds.RESTS,
    deeds.RECOVERS,
    deeds.IS_REVEALED,
)


def draw(report: Report, actor: str = "", *, even_if_empty: bool = True) -> list[Card]:
    """Draw a report, less its prompts. `actor` is the name of whoever acted."""
    if isinstance(report.result, Settings):
        return [campaigns.settings(report, report.result)]
    if isinstance(report.result, ImportAsked):
        return [confirmations.import_into(report, report.result)]
    parts = [part for part in report.parts.values() if part.deed or part.events]
    secret = [part for part in parts if part.character.hidden and report.for_gm]
    public = [part for part in parts if not part.character.hidden]
    if report.deed is deeds.POOL_IS_ROLLED:
        return [replace(_summary(report, [], private=False), content=f"Rolled by {escape(actor)}")]
    if report.private or report.secret:
        parts, drawn = secret + public, []
    else:
        parts, drawn = public, [_summary(report, secret, private=True, asides=False)] if secret else []
    if parts or even_if_empty or report.events or (report.deed and report.deed is not deeds.DOWNTIME_OPENS):
        return [*drawn, _summary(report, parts, private=report.private or report.secret)]
    return [*drawn, cards.notice("\n".join(report.asides))] if report.asides else drawn


def page(rows: list[Row], control: controls.SummaryPage) -> Card:
    """Draw privately a page of a summary that was too long for its message."""
    pages = markdown.pages("\n".join([bold(row.headline), *map(escape, row.details)]) for row in rows)
    number = min(control.number, len(pages) - 1)
    turns = {"Previous": number - 1, "Next": number + 1}
    items = [
        cards.button(label, controls.SummaryPage(control.campaign, control.action, to))
        for label, to in turns.items()
        if 0 <= to < len(pages)
    ]
    return Card(
        embed=cards.embed("", pages[number], footer=f"Page {number + 1} of {len(pages)}"), items=items, private=True
    )


def _summary(report: Report, parts: list[Part], *, private: bool, asides: bool = True) -> Card:
    whole = report.told()
    title, blocks = told.title(whole), [f"*“{escape(report.note)}”*"] if report.note else []
    blocks += told.body(whole)
    alone = parts[0] if len(parts) == 1 and not report.deed else None
    if alone:
        own = alone.told(report.rules)
        title, blocks = told.title(own), [*blocks, *told.body(own), *_ratings(report, alone)]
    elif parts and all(part.deed in (deeds.ENTERS, deeds.ENTERS_HIDDEN) for part in parts):
        title = f"{parts[0].character.name} {'to' if parts[2:] else 'and'} {parts[-1].character.name} enter"
        title += ", hidden from the players" if parts[0].character.hidden else ""
        blocks += _ratings(report, parts[0])
    elif parts and all(part.deed is deeds.IS_CLEARED_AWAY for part in parts):
        title = f"{counted(len(parts), 'extra')} cleared away"
        blocks += [_names(parts), *(_block(report, part) for part in parts if part.events)]
    elif parts[1:] and not report.deed and all(_ends_a_groups_turn(part, parts[0]) for part in parts):
        title = deeds.GROUP_ENDS_TURN.told("", f"{casts.group_name(parts[0].character.name)} ×{len(parts)}")
        blocks += [_block(report, part) for part in parts if part.events]
    else:
        blocks += _blocks(report, parts)
    first, *more = markdown.pages(blocks, markdown.PAGE - _FOR_ASIDES)
    last = markdown.fitted(map(escape, report.asides if asides else ()), _FOR_ASIDES)
    embed = cards.embed(title, f"{first}\n{last}".strip(), _colour(parts), "There is more." if more else None)
    for heading, marks in _track(report, alone) if alone else ():
        embed.add_field(name=heading, value=marks, inline=False)
    if alone and (ev.roll_in(alone.events) or _shows_ratings(report, alone)):
        cards.with_portrait(embed, alone.character.portrait)
    items = summary_buttons.draw(report, parts, private=private)
    if more:
        items.append(cards.button("Read it all", controls.SummaryPage(report.campaign, report.action, 0)))
    is_players = alone and alone.character.player and _shows_ratings(report, alone)
    return Card(tracks.player(alone.character) if alone and is_players else None, embed, items, private=private)


def _names(parts: list[Part]) -> str:
    return markdown.fitted([escape(", ".join(part.character.name for part in parts))], _FOR_ASIDES)


def _ends_a_groups_turn(part: Part, first: Part) -> bool:
    turn, shared = (each.before.turn if each.before else 0 for each in (part, first))
    return part.deed is deeds.ENDS_TURN and bool(turn) and turn == shared


def _blocks(report: Report, parts: list[Part]) -> list[str]:
    """Tell of each character, but together of the extras who fare alike, or whom an undo or a Redo moves."""
    blocks = []
    for deed, words in _EXTRAS_RESTORED.get(report.deed, {}).items():
        if len(alike := [part for part in parts if _only_restores(part, deed)]) > 1:
            blocks.append(f"{words.format(counted(len(alike), 'extra'))}\n{_names(alike)}")
            parts = [part for part in parts if not _only_restores(part, deed)]
    fates: dict[tuple[deeds.Deed, str, tuple[str, ...]], list[str]] = {}
    for part in parts:
        if part.character.extra and part.deed and part.deed in _TOLD_TOGETHER:
            fate = (part.deed, part.about, tuple(told.body(part.told(report.rules))))
            fates.setdefault(fate, []).append(part.character.name)
        else:
            blocks.append(_block(report, part))
    lines = [
        DOT.join([bold(deed.told(_each_of(names[at : at + _IN_A_LINE]), about)), *body])
        for (deed, about, body), names in fates.items()
        for at in range(0, len(names), _IN_A_LINE)
    ]
    return [*blocks, "", *lines] if blocks and lines else [*blocks, *lines]


def _each_of(names: list[str]) -> str:
    *others, last = names
    return f"Each of {', '.join(others)} and {last}" if others else last


def _only_restores(part: Part, deed: deeds.Deed) -> bool:
    restored = [event.what for event in part.events if isinstance(event, ev.TookBack | ev.BroughtBack)]
    return part.character.extra is not None and restored == [deed.told(part.character.name, "")]


def _block(report: Report, part: Part) -> str:
    lines = [
        told.block(part.told(report.rules), part.character.name),
        *(DOT.join(side) for side in _track(report, part)),
    ]
    block = "\n".join(lines)
    return f"\n{block}" if "\n" in block else block


def _ratings(report: Report, part: Part) -> list[str]:
    if not _shows_ratings(report, part):
        return []
    sides = [tracks.ratings(part.character, side) for side in Side]
    if extra := part.character.extra:
        sides.insert(0, f"Extra {tracks.segments(extra.marked, extra.boxes)}")
    return sides if part.character.player else [told.aside(DOT.join(sides))]


def _shows_ratings(report: Report, part: Part) -> bool:
    return part.deed in _SHOW_RATINGS and report.deed is None


def _track(report: Report, part: Part) -> list[tuple[str, str]]:
    if part.character.extra:
        return []
    if report.deed in (deeds.UNDONE, deeds.REDONE):
        shown = part.before is not None and part.before.marks != part.character.marks
    elif part.deed in _ARRIVALS:
        shown = _shows_ratings(report, part) and bool(part.character.marks)
    else:
        shown = part.deed in _SHOW_TRACK or bool(ev.only(ev.Resisted, part.events))
    before = part.before.marks if part.before else {}
    moved = {report.rules.boxes[box].side for box in Box if before.get(box, 0) != part.character.marked(box)}
    sides = tracks.sides(part.character, report.rules) if shown else {}
    return [drawn for side, drawn in sides.items() if side in moved or part.deed is deeds.IS_REVEALED]


def _colour(parts: list[Part]) -> int:
    events = [event for part in parts for event in part.events]
    if struggles := ev.only(ev.Struggled, events):
        return cards.GOOD if struggles[0].left else cards.HARM
    if len(parts) == 1 and (roll := ev.roll_in(events)):
        return cards.RESULTS[roll.result]
    if ev.only(ev.Marked, events) or any(each.extra.marked > each.before for each in ev.only(ev.BoxesMoved, events)):
        return cards.HARM
    if ev.only(ev.Gained, events):
        return cards.WARNING
    return cards.GOOD if ev.only(ev.Cleared, events) else cards.PLAIN
