"""Draws the buttons under a summary, from what happened."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.engine import events as ev
from bot.engine.names import clip
from bot.engine.sheet import Character
from bot.engine.terms import Harm, Tier
from bot.play import conditions
from bot.play.report import CampaignMade, Part, Report, TurnPassed
from bot.text import deeds
from bot.ui import controls
from bot.ui.cards import MENU_SIZE, Card, Item, button, menu, notice


def draw(report: Report, parts: list[Part], *, private: bool) -> list[Item]:
    """List a summary's buttons. Where it tells of several characters, each label says whose it is."""
    items = [
        button("Roll again", controls.DiceAgain(report.campaign, str(rolled.throw.pool)))
        for rolled in ev.only(ev.PoolRolled, report.events)
    ]
    if report.deed is deeds.UNDONE:
        items.append(button("Redo", controls.Redo(report.campaign, report.action)))
    if isinstance(report.result, CampaignMade):
        items.append(button("Use here", controls.UseHere(report.result.campaign), ButtonStyle.primary))
    for part in parts if report.deed not in (deeds.UNDONE, deeds.REDONE) else ():
        whose = f" · {clip(part.character.name, 30)}" if len(parts) > 1 else ""
        items += [*_again(report, part, whose), *harm(report, part, whose)]
        items += [*_escalations(report, part, whose), *_restraint(report, part, whose)]
    turn = report.result
    if isinstance(turn, TurnPassed) and (up_next := [each for each in turn.up_next if private or not each.hidden]):
        items.append(menu("Start the next turn", controls.NextTurn(report.campaign, report.action, 0), up_next))
    return items


def harm(report: Report, part: Part, whose: str) -> Iterator[Item]:
    """Offer the GM the harm that a Clash or a Reaction calls for, on the side of the approach that was rolled."""
    if ev.only(ev.Resisted, part.events):
        return
    for event in part.events:
        if isinstance(event, ev.Rolled | ev.BotchedByFreeze) and event.approach:
            meaning = report.rules.meaning(event.result, event.attempt.action)
            kind, origin = Harm(event.approach.side), (report.campaign, report.action, part.character.id)
            if meaning.takes:
                points = report.rules.number(meaning.takes)
                label = f"Harm {clip(part.character.name, 50)}: {points} {kind.label}"
                yield button(label, controls.HarmRoller(*origin, kind, points), ButtonStyle.danger)
            if meaning.deals:
                points = report.rules.number(meaning.deals)
                yield button(f"Harm foe: {points} {kind.label}{whose}", controls.HarmFoe(*origin, kind, points))


def foe_menu(control: controls.HarmFoe, foes: list[Character]) -> Card:
    """Ask the GM who takes the harm that a character dealt."""
    if not foes:
        return notice("Nobody else has a Harm track here. Give a foe one with /gm npc.")
    others = " For anyone not listed, use /gm harm." * (len(foes) > MENU_SIZE)
    return notice(
        f"Who takes {control.points} {control.harm.label} harm?{others}", [menu("Pick the foe", control, foes)]
    )


def _again(report: Report, part: Part, whose: str) -> Iterator[Item]:
    for rolled in ev.only(ev.Rolled, part.events) if part.deed is deeds.ROLLS else ():
        asked = rolled.attempt
        control = controls.RollAgain(
            report.campaign,
            report.action,
            part.character.id,
            rolled.approach,
            asked.action,
            asked.bonus,
            asked.threat,
            report.private,
        )
        yield button(f"Roll again{whose}", control)


def _escalations(report: Report, part: Part, whose: str) -> Iterator[Item]:
    minors = {
        conditions.key_of(event.condition.name): event.condition
        for event in part.events
        if isinstance(event, ev.Ignored | ev.Renewed) and event.condition.tier is Tier.MINOR
    }
    for key, minor in minors.items():
        entry = minor.entry_in(report.rules)
        label = f"Escalate {clip(minor.name, 20)} to {clip(entry.upgrade, 20) if entry and entry.upgrade else 'Major'}"
        yield button(label + whose, controls.Escalate(report.campaign, report.action, part.character.id, key))


def _restraint(report: Report, part: Part, whose: str) -> Iterator[Item]:
    held, origin = part.character.restraint, (report.campaign, report.action, part.character.id)
    about_it = any(
        isinstance(event, ev.Struggled) or (isinstance(event, ev.ConditionEvent) and event.condition.level)
        for event in part.events
    )
    if held and about_it:
        if held.level < len(report.rules.holds):
            yield button(f"Tighten{whose}", controls.Hold(*origin, tighten=True))
        yield button(f"Loosen{whose}", controls.Hold(*origin, tighten=False))
        yield button(f"Break free{whose}", controls.BreakFree(*origin), ButtonStyle.primary)
