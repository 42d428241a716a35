"""Draws the summary of what an action did."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.names import counted, listed
from bot.engine.terms import Side
from bot.engine.veils import Glimpse
from bot.play.state.listing import group_label
from bot.play.state.report import ImportAsked, OfferChanged, Part, RulesProposed, Settings, Who
from bot.play.views.replies import Summary
from bot.text import deeds, markdown, wording
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT
from bot.ui import cards, controls, dialogs, summary_buttons, tracks
from bot.ui.cards import Card

_FOR_ASIDES = 500
_IN_A_LINE = 25  # The maximum number of names per line, so that a line of long names still fits on a page.
_ARRIVALS = (deeds.JOINS, deeds.ENTERS, deeds.ENTERS_HIDDEN, deeds.IS_IMPORTED)
_SHOW_RATINGS = (*_ARRIVALS, deeds.IS_RENAMED, deeds.IS_EDITED, deeds.IS_ASSIGNED, deeds.IS_UNVEILED)
_TOLD_TOGETHER = (deeds.TAKES, deeds.HEALS, deeds.GAINS, deeds.IS_HELD, deeds.IS_FREE, deeds.IS_REVEALED)
_NAMED = deeds.Deed("{name}")
_SHOW_THE_TRACK = (deeds.IS_REVEALED, deeds.IS_UNVEILED)

_STEPS = ev.TookBack | ev.BroughtBack


def draw(summary: Summary, actor: str) -> Card | None:
    """Draw a summary, or return None if there is nothing to show. `actor` is the name of the user who acted."""
    match summary.shows:
        case Settings() as settings:
            return _settings(summary, settings)
        case ImportAsked() as asked:
            return dialogs.import_into(summary, asked)
        case RulesProposed():
            return dialogs.house_rules(summary)
        case OfferChanged():
            return None
    if not summary.has_news:
        return cards.notice("\n".join(summary.asides)) if summary.asides else None
    card = _summary(summary)
    return replace(card, content=f"Rolled by {escape(actor)}") if summary.whole.deed is deeds.POOL_IS_ROLLED else card


def page(told_whole: list[tuple[str, list[str]]], control: controls.SummaryPage) -> Card:
    """Draw one private page of a long summary. `told_whole` is the full summary, as (headline, details) pairs."""
    blocks = ("\n".join([bold(headline), *map(escape, details)]) for headline, details in told_whole)
    text, number, total = cards.pick_page(blocks, control.number)
    items = cards.page_buttons(control, number, more=number + 1 < total)
    return Card(embed=cards.embed("", text, footer=f"Page {number + 1} of {total}"), items=items, private=True)


def _summary(summary: Summary) -> Card:
    whole, parts = summary.whole.told(summary.rules), summary.parts
    title, blocks = cards.title_of(whole), [f"*“{escape(summary.note)}”*"] if summary.note else []
    blocks += cards.body_of(whole)
    alone = parts[0] if len(parts) == 1 and not summary.whole.deed else None
    if summary.whole.deed in (deeds.UNDONE, deeds.REDONE):
        title, blocks = _undone(summary)
    elif alone:
        own = alone.told(summary.rules)
        title, blocks = (
            cards.title_of(own) or alone.character.name,
            [*blocks, *cards.body_of(own), *_threat(summary, alone), *_ratings(summary, alone)],
        )
    elif parts and all(part.deed in (deeds.ENTERS, deeds.ENTERS_HIDDEN) for part in parts):
        title = f"{parts[0].character.name} {'to' if parts[2:] else 'and'} {parts[-1].character.name} enter"
        title += ", hidden from the players" if parts[0].deed is deeds.ENTERS_HIDDEN else ""
        blocks += _ratings(summary, parts[0])
    elif parts and all(part.deed is deeds.IS_CLEARED_AWAY for part in parts):
        title = f"{counted(len(parts), 'extra' if all(part.character.extra for part in parts) else 'NPC')} cleared away"
        blocks += [_names(parts), *_blocks(summary, [replace(part, deed=None) for part in parts if part.events])]
    elif parts[1:] and not summary.whole.deed and all(_ends_a_groups_turn(part, parts[0]) for part in parts):
        title = deeds.GROUP_ENDS_TURN.told("", group_label(parts[0].character.name, len(parts)))
        blocks += [_block(summary, part) for part in parts if part.events]
    else:
        blocks += _blocks(summary, parts)
    first, *more = markdown.pages(blocks, markdown.PAGE - _FOR_ASIDES)
    last = markdown.fitted(map(escape, summary.asides), _FOR_ASIDES)
    embed = cards.embed(title, f"{first}\n{last}".strip(), _colour(parts), "There is more." if more else None)
    for heading, marks in _track(summary, alone) if alone else ():
        embed.add_field(name=heading, value=marks, inline=False)
    if alone and (ev.roll_in(alone.events) or _shows_ratings(summary, alone)):
        cards.with_portrait(embed, alone.character.portrait)
    read_on = [cards.button("Read it all", controls.SummaryPage(summary.campaign, summary.action, 0))] if more else []
    items = cards.with_more_menu(summary.campaign, [*read_on, *summary_buttons.draw(summary)])
    is_players = alone and alone.character.player and _shows_ratings(summary, alone)
    return Card(tracks.player(alone.character) if alone and is_players else None, embed, items, private=summary.private)


def _names(parts: list[Part]) -> str:
    return markdown.fitted([escape(wording.join_names(part.character.name for part in parts))], _FOR_ASIDES)


def _ends_a_groups_turn(part: Part, first: Part) -> bool:
    turn, shared = (each.before.turn if each.before else 0 for each in (part, first))
    return part.deed is deeds.ENDS_TURN and bool(turn) and turn == shared


def _blocks(summary: Summary, parts: list[Part]) -> list[str]:
    """Return a block of markdown for each character. Extras with the same outcome share a line."""
    blocks = []
    fates: dict[tuple[deeds.Deed, str, tuple[str, ...]], list[str]] = {}
    for part in parts:
        if part.character.extra and part.deed in (*_TOLD_TOGETHER, None):
            fate = (part.deed or _NAMED, part.about, tuple(cards.body_of(part.told(summary.rules))))
            fates.setdefault(fate, []).append(part.character.name)
        else:
            blocks.append(_block(summary, part))
    lines = [
        DOT.join([bold(deed.told(_each_of(names[at : at + _IN_A_LINE]), about)), *body])
        for (deed, about, body), names in fates.items()
        for at in range(0, len(names), _IN_A_LINE)
    ]
    return [*blocks, "", *lines] if blocks and lines else [*blocks, *lines]


def _each_of(names: list[str]) -> str:
    *others, last = names
    return f"Each of {', '.join(others)} and {last}" if others else last


def _block(summary: Summary, part: Part) -> str:
    block = "\n".join(
        [
            cards.block_of(part.told(summary.rules), part.character.name),
            *_threat(summary, part),
            *map(DOT.join, _track(summary, part)),
        ]
    )
    return f"\n{block}" if "\n" in block else block


def _ratings(summary: Summary, part: Part) -> list[str]:
    if isinstance(part.character, Glimpse):
        is_met = part.deed in (deeds.ENTERS, deeds.IS_REVEALED) and part.character.tags
        return (
            [cards.aside(DOT.join([*part.character.tags, *wording.marks(part.character, summary.rules)]))]
            if is_met
            else []
        )
    if not _shows_ratings(summary, part):
        return []
    character, usual = part.character, summary.rules.number("default_rating")
    if character.player:
        return [tracks.ratings(character, side) for side in Side]
    facts = [f"Extra {tracks.segments(extra.marked, extra.boxes)}"] if (extra := character.extra) else []
    facts += [f"{each.label} {rating}" for each, rating in character.ratings.items() if rating != usual]
    return [cards.aside(DOT.join(facts))] if facts else []


def _shows_ratings(summary: Summary, part: Part) -> bool:
    return part.deed in _SHOW_RATINGS and summary.whole.deed is None


def _track(summary: Summary, part: Part) -> list[tuple[str, str]]:
    """Return (heading, boxes) for each side of the Harm track that the summary should show."""
    character, is_new = part.character, part.deed in _ARRIVALS and _shows_ratings(summary, part)
    if character.extra or isinstance(character, Glimpse):
        return []
    marked = {summary.rules.boxes[box].side for box in character.marks}
    # A revealed NPC shows both sides. A new character shows only the sides that have marks.
    sides = [side for side in Side if part.deed in _SHOW_THE_TRACK or (is_new and side in marked)]
    return [tracks.side_in_brief(character, side, summary.rules) for side in sides]


def _threat(summary: Summary, part: Part) -> list[str]:
    """Return a line such as "Physical +1t" if the action changed the character's threat, or else an empty list."""
    if part.before is None or part.deed in _SHOW_THE_TRACK or isinstance(part.before, Glimpse):
        return []
    was, now = (
        {side: tracks.heading(each, side, summary.rules) for side in Side} for each in (part.before, part.character)
    )
    changed = [now[side] for side in Side if now[side] != was[side]]
    return [DOT.join(changed)] if changed else []


def _colour(parts: list[Part]) -> int:
    events = [event for part in parts for event in part.events]
    if struggles := ev.only(ev.Struggled, events):
        return cards.GOOD if struggles[0].left else cards.HARM
    if len(parts) == 1 and (roll := ev.roll_in(events)):
        return cards.RESULTS[roll.result]
    is_struck = any(part.deed is deeds.TAKES and ev.only(ev.Looks, part.events) for part in parts)
    if (
        is_struck
        or ev.only(ev.Marked, events)
        or any(each.extra.marked > each.before for each in ev.only(ev.BoxesMoved, events))
    ):
        return cards.HARM
    if ev.only(ev.Gained, events):
        return cards.WARNING
    return cards.GOOD if ev.only(ev.Cleared, events) else cards.PLAIN


def _settings(summary: Summary, shown: Settings) -> Card:
    campaign, others = shown.campaign, shown.others
    gms = [
        *(f"{'you' if user == shown.user else 'a member'} ({mention(user)})" for user in campaign.gm_users),
        *(f"a role ({Who(role, is_role=True).mention})" for role in campaign.gm_roles),
    ]
    channels = listed(f"<#{channel}>" for channel in campaign.channels) or "none"
    board = campaign.board
    lines = [
        f"**Campaign:** {escape(campaign.name)}",
        f"**GMs:** {', '.join(gms) or 'anyone with Manage Server or a role named GM, until someone is listed'}",
        f"**Channels:** {'all that no other campaign uses' if campaign.is_default else channels}",
        f"**Board:** {f'in <#{board.channel}>' if board and not board.trouble else 'none. Post one with /gm board.'}",
        f"**Reminders:** {'after ' + counted(campaign.remind_after, 'hour') if campaign.remind_after else 'off'}",
    ]
    if others:
        lines.append(f"**Other campaigns here:** {escape(listed(other.name for other in others))}")
    return Card(
        markdown.fitted([escape(summary.whole.told(summary.rules).headline), *lines], markdown.CONTENT),
        private=summary.private,
    )


def _undone(summary: Summary) -> tuple[str, list[str]]:
    """Return the title (plain text) and the body (markdown lines) of an Undo or Redo summary."""
    rules, is_undo = summary.rules, summary.whole.deed is deeds.UNDONE
    gone = [part for part in summary.parts if part.character.id in summary.removed]
    back = [part for part in summary.parts if part.before is None]
    groups = {
        "enter" if is_undo else "cleared away": _several(gone),
        "cleared away" if is_undo else "enter": _several(back),
    }
    alone = [part for part in summary.parts if not any(part in group for group in groups.values())]
    steps = [step for each in (summary.whole, *alone) for step in each.events if isinstance(step, _STEPS)]
    what = [DOT.join([step.what, *(step.details if isinstance(step, ev.BroughtBack) else ())]) for step in steps]
    what += [f"{counted(len(group), 'extra')} {how}" for how, group in groups.items() if group]
    whole = replace(summary.whole, deed=None, events=_state(summary.whole.events))
    lines = [escape(line.text) for line in whole.told(rules).lines]
    for part in alone:
        told, name = replace(part, deed=None, events=_state(part.events)).told(rules), part.character.name
        said = " ".join(line.text for line in told.lines) or (f"{name} is back." if part in back else "")
        lines += [escape(said if said.startswith(name) else f"{name}: {said}")] if said else []
    lines += [_names(group) for group in groups.values() if group]
    minor = (deeds.IN_SECRET, deeds.PLACES_STRESS)
    vague = {deeds.UNNAMED.headline, *(deed.told(part.character.name, "") for deed in minor for part in summary.parts)}
    what = [each for each in what if each not in vague] or what
    return f"{'Undone' if is_undo else 'Redone'}: {listed(dict.fromkeys(what))}", lines


def _several(parts: list[Part]) -> list[Part]:
    extras = [part for part in parts if part.character.is_extra]
    return extras if extras[1:] else []


def _state(events: list[ev.Event]) -> list[ev.Event]:
    return [event for event in events if not isinstance(event, _STEPS)]
