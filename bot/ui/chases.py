"""Draws a Chase, with both tracks and whose roll is due."""

from discord import ButtonStyle

from bot.engine.chases import Chase, End
from bot.engine.names import listed
from bot.engine.terms import Approach
from bot.play import chases
from bot.play.live import Race
from bot.text import wording
from bot.ui import cards, controls, gathered, markdown, tracks
from bot.ui.cards import Card, Item, button
from bot.ui.markdown import bold, escape

_LAST_ROLLS = 4
_TICKS = {"ours+": "+1 runners", "theirs+": "+1 opposition", "ours-": "-1 runners", "theirs-": "-1 opposition"}


def draw(race: Race) -> Card:
    """Draw a Chase as it stands."""
    chase = race.chase
    if chase is None:
        return Card("That Chase was taken back.")
    runners = listed(each.name for each in race.runners) or "The runners"
    held = [] if chase.ended else [each for each in race.runners if each.restraint]
    lines = [
        f"{bold(runners)} {tracks.segments(chase.ours, chase.length)}",
        f"{bold(chase.against or 'The opposition')} {tracks.segments(chase.theirs, chase.length)}",
        *([f"Each roll is at +{chase.threat}t."] if chase.threat else []),
        *(escape(f"{each.name} is Restrained, and may not be able to run.") for each in held),
        "",
        *map(gathered.result, race.lines[-_LAST_ROLLS:]),
    ]
    title = f"Chase: {chase.note}" if chase.note else "Chase"
    embed = cards.embed(title, markdown.fitted(lines, markdown.PAGE), cards.PLAIN if chase.ended else cards.WARNING)
    if chase.ended:
        return Card(escape(wording.chase_result(chase)), embed)
    card = Card(embed=embed, items=_buttons(race.campaign, chase), is_open=True)
    if chase.is_tied:
        card.content = "both tracks are full, so you decide."
        return gathered.addressed(card, (), for_gm=True)
    due = [each for each in race.runners if each.id in race.due]
    card.content = escape(f"the Chase is on. Due to roll: {listed(each.name for each in due) or 'nobody'}.")
    return gathered.addressed(card, (each.player for each in due))


def _buttons(campaign: int, chase: Chase) -> list[Item]:
    def press(label: str, choice: str, row: int, style: ButtonStyle = ButtonStyle.secondary) -> Item:
        return button(label, controls.ChasePress(campaign, chase.id, choice), style, row)

    if chase.is_tied:
        first = [press("Runners win (GM)", End.RUNNERS, 0), press("Opposition wins (GM)", End.OPPOSITION, 0)]
    else:
        first = [press(f"Roll {each.label}", each, at // 2, ButtonStyle.primary) for at, each in enumerate(Approach)]
    return [
        *first,
        *(press(f"{label} (GM)", choice, 3) for choice, label in _TICKS.items()),
        press("Next round (GM)", chases.NEXT_ROUND, 4),
        press("End it (GM)", End.STOPPED, 4),
    ]
