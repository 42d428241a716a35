"""Builds the buttons under a summary from the action's events."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.engine import downtime
from bot.engine import events as ev
from bot.engine.names import counted, fit
from bot.engine.sheet import Character, Condition
from bot.engine.terms import Tier
from bot.play.state.records import CAMPAIGN, name_checksum
from bot.play.state.report import CampaignMade, Part, SceneEnded, TurnEnded
from bot.play.views.replies import Summary
from bot.text import deeds
from bot.ui import controls, pickers, tracks
from bot.ui.cards import Item, button

_MOST = 15


def draw(summary: Summary) -> list[Item]:
    """Return a summary's buttons and menu. If it covers several characters, labels include the character's name."""
    parts = summary.parts
    items = [*_ticks(summary, CAMPAIGN, summary.whole.events), *_clearing_away(summary)]
    if summary.whole.deed is deeds.POOL_IS_ROLLED or any(part.deed is deeds.ROLLS_DICE for part in parts):
        items.append(button("Roll again", controls.DiceAgain(summary.campaign, "", summary.action)))
    if summary.whole.deed is deeds.UNDONE:
        items.append(button("Redo", controls.Redo(summary.campaign, summary.action)))
    if isinstance(summary.shows, CampaignMade):
        items.append(button("Use here", controls.UseHere(summary.shows.campaign), ButtonStyle.primary))
    for part in parts:
        whose = f" · {fit(part.character.name, 30)}" if len(parts) > 1 else ""
        items += _again(summary, part, whose)
        if summary.for_gm or not summary.private:
            items += [
                *_escalations(summary, part, whose),
                *_restraint(summary, part, whose),
                *_attention(summary, part, whose),
            ]
        items += _ticks(summary, part.character.id, part.events)
        if part.deed is deeds.RESTS:
            items += after_rest(summary.campaign, part.character)
    items += [reveal(summary.campaign, character, held, named=len(parts) > 1) for character, held in summary.to_reveal]
    items = list({item.custom_id: item for item in items}.values())
    if len(items) > _MOST:
        items = items[:_MOST]
        if any(ev.only(ev.Ignored, part.events) for part in parts):
            items.append(button("Escalate another (GM)", controls.EscalateAny(summary.campaign)))
    if isinstance(turn := summary.shows, TurnEnded) and turn.up_next:
        control = controls.NextTurn(summary.campaign, summary.action, 0)
        items.append(
            pickers.select("Start the next turn", control, [pickers.turn_option(each) for each in turn.up_next])
        )
    return items


def attend(campaign: int, character: Character, held: Condition, whose: str = "") -> list[Item]:
    about = f"{fit(held.name, 20)}{whose} (GM)"
    harm = controls.Attend(campaign, character.id, held.id, name_checksum(held.name))
    treated = button(f"Treated: {about}", _clearing(campaign, character, held), ButtonStyle.success)
    return [button(f"Harm: {about}", harm, ButtonStyle.danger), treated] if tracks.takes_harm(character) else [treated]


def reveal(
    campaign: int, character: Character, held: Condition, *, on_sheet: bool = False, named: bool = False
) -> Item:
    """Make the button that reveals a secret condition. `named` adds the character's name to the label."""
    control = controls.RevealHeld(campaign, character.id, held.id, name_checksum(held.name), on_sheet)
    return button(f"Reveal {fit(held.name, 30)}" + f" · {fit(character.name, 30)}" * named, control)


def after_rest(campaign: int, character: Character) -> list[Item]:
    """Make the GM's "Treated" buttons, one for each Major condition that a Rest may clear."""
    return [
        button(
            f"Treated: {fit(held.label(12), 32)} · {fit(character.name, 30)} (GM)", _clearing(campaign, character, held)
        )
        for held in downtime.needing_rest(character)
    ]


def _clearing(campaign: int, character: Character, held: Condition) -> controls.ClearHeld:
    return controls.ClearHeld(campaign, character.id, held.id, name_checksum(held.name))


def _ticks(summary: Summary, owner: int, events: list[ev.Event]) -> Iterator[Item]:
    for event in ev.only(ev.ClockEvent, events) if summary.whole.deed not in (deeds.UNDONE, deeds.REDONE) else ():
        whose = "" if owner else " (GM)"
        if not isinstance(event, ev.ClockRemoved):
            for amount in (1, -1):
                yield button(
                    f"{amount:+}{whose}",
                    controls.ClockPress(summary.campaign, owner, event.clock.id, amount, summary.action),
                )


def _clearing_away(summary: Summary) -> Iterator[Item]:
    if isinstance(ended := summary.shows, SceneEnded) and ended.extras:
        scene = (summary.campaign, summary.action, ended.scene)
        yield button(f"Clear away {counted(ended.extras, 'extra')} (GM)", controls.ClearAway(*scene, only_down=False))
        if 0 < ended.down < ended.extras:
            yield button(f"Clear away the {ended.down} down (GM)", controls.ClearAway(*scene, only_down=True))


def _again(summary: Summary, part: Part, whose: str) -> Iterator[Item]:
    who, private = part.character.id, summary.rolled_in_private
    rolled = ev.roll_in(part.events) if part.deed is deeds.ROLLS and not ev.only(ev.Resisted, part.events) else None
    if rolled and rolled.approach and not isinstance(rolled, ev.BotchedByFreeze):
        roll = (rolled.approach, rolled.attempt.action, rolled.attempt.bonus, rolled.attempt.threat)
        control = controls.RollAgain(summary.campaign, summary.action, who, *roll, private, summary.offers.get(who, 0))
        yield button(f"Roll again{whose}", control)


def _attention(summary: Summary, part: Part, whose: str) -> Iterator[Item]:
    for event in ev.only(ev.NeedsAttention, part.events) if part.deed is not deeds.STARTS_TURN else ():
        yield from attend(summary.campaign, part.character, event.condition, whose)


def _escalations(summary: Summary, part: Part, whose: str) -> Iterator[Item]:
    minors = {
        name_checksum(event.condition.handle): event.condition
        for event in part.events
        if isinstance(event, ev.Ignored | ev.Renewed) and event.condition.tier is Tier.MINOR
    }
    for key, minor in minors.items():
        entry = minor.entry_in(summary.rules)
        label = f"Escalate {fit(minor.name, 20)} to {fit(entry.upgrade, 20) if entry and entry.upgrade else 'Major'}"
        control = controls.Escalate(summary.campaign, summary.action, part.character.id, key)
        yield button(f"{label}{whose} (GM)", control)


def _restraint(summary: Summary, part: Part, whose: str) -> Iterator[Item]:
    held, origin = part.character.restraint, (summary.campaign, summary.action, part.character.id)
    about_it = any(
        isinstance(event, ev.Struggled) or (isinstance(event, ev.ConditionEvent) and event.condition.level)
        for event in part.events
    )
    if held and about_it and summary.whole.deed not in (deeds.UNDONE, deeds.REDONE):
        if held.level < len(summary.rules.holds):
            yield button(
                f"Tighten{whose} (GM)", controls.Hold(*origin, tighten=True, shown=controls.hold_checksum(held))
            )
        yield button(f"Loosen{whose} (GM)", controls.Hold(*origin, tighten=False, shown=controls.hold_checksum(held)))
        yield button(f"Break free{whose}", controls.BreakFree(*origin), ButtonStyle.primary)
        yield button(f"Help{whose}", controls.BreakFree(*origin, helping=True))
