"""Draws a Chase, with both tracks and whose roll is due."""

from discord import ButtonStyle

from bot.engine.chases import Chase, End, can_run
from bot.engine.names import listed
from bot.engine.sheet import Character
from bot.engine.terms import Approach
from bot.play.state.records import NEXT_ROUND
from bot.play.views.live import ChaseCard
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.ui import cards, controls, gathered, tracks
from bot.ui.cards import Address, Card, Item, button

_LAST_ROLLS = 4
_TICKS = {"ours+": "+1 runners", "theirs+": "+1 opposition", "ours-": "-1 runners", "theirs-": "-1 opposition"}


def draw(shown: ChaseCard) -> Card:
    chase = shown.chase
    if chase is None:
        return Card("That Chase was taken back.")
    runners = listed(each.name for each in shown.runners) or "The runners"
    held = [] if chase.ended else [each for each in shown.runners if each.restraint]
    lines = [
        f"{bold(runners)} {tracks.segments(chase.ours, chase.length)}",
        f"{bold(chase.against or 'The opposition')} {tracks.segments(chase.theirs, chase.length)}",
        *([f"Each roll is at +{chase.threat}t."] if chase.threat else []),
        *(escape(f"{each.name} is Restrained, and {_running(each)}.") for each in held),
        "",
        *map(gathered.result, shown.lines[-_LAST_ROLLS:]),
    ]
    title = f"Chase: {chase.note}" if chase.note else "Chase"
    embed = cards.embed(title, markdown.fitted(lines), cards.PLAIN if chase.ended else cards.WARNING)
    if chase.ended:
        return Card(escape(f"{wording.chase_end(chase, [each.name for each in shown.runners])}."), embed)
    items, due = _buttons(shown, chase), [each for each in shown.runners if each.id in shown.due]
    if chase.is_tied:
        return Card("both tracks are full, so you decide.", embed, items, to=Address(pings_gm=True))
    content = escape(f"the Chase is on. Due to roll: {listed(each.name for each in due) or 'nobody'}.")
    return Card(content, embed, items, to=Address(cards.players(each.player for each in due)))


def _buttons(card: ChaseCard, chase: Chase) -> list[Item]:
    def press(label: str, choice: str, row: int, style: ButtonStyle = ButtonStyle.secondary) -> Item:
        shown = controls.of_lines(card.lines) if choice in tuple(Approach) else controls.of_chase(chase)
        return button(label, controls.ChasePress(card.campaign, chase.id, choice, shown=shown), style, row)

    if chase.is_tied:
        first = [press("Runners win (GM)", End.RUNNERS, 0), press("Opposition wins (GM)", End.OPPOSITION, 0)]
    else:
        first = [press(f"Roll {each.label}", each, at // 2, ButtonStyle.primary) for at, each in enumerate(Approach)]
    items = [
        *first,
        press("Next round (GM)", NEXT_ROUND, 3),
        press("End it (GM)", End.STOPPED, 3),
        *(press(f"{label} (GM)", choice, 4) for choice, label in _TICKS.items()),
    ]
    return cards.few(card.campaign, items, most=len(items) - len(_TICKS))


def _running(held: Character) -> str:
    return "may not be able to run" if can_run(held) else "cannot run"
