"""Draws any live card: a message that the bot edits as the game changes."""

from bot.play.views.live import ChaseCard, DowntimeCard, GatheredCard, LiveCard, OfferCard, SceneCard, TurnCard
from bot.play.views.sheets import Lineup
from bot.ui import boards, chases, downtime, gathered, harm_offers, scenes, turns
from bot.ui.cards import Card


def draw(shown: LiveCard, number: int = 0) -> tuple[Card, bool]:
    """Return page `number` of the card, and True if the card is still open (can still change)."""
    match shown:
        case Lineup():
            return boards.draw(shown), True
        case TurnCard():
            return turns.draw(shown), bool(shown.character or shown.vacant)
        case OfferCard():
            return harm_offers.draw(shown), bool(shown.offer and not shown.offer.ended)
        case ChaseCard():
            return chases.draw(shown), bool(shown.chase and not shown.chase.ended)
        case SceneCard():
            return scenes.draw(shown), bool(shown.scene and shown.scene.is_open)
        case DowntimeCard():
            return downtime.draw(shown, number), bool(shown.rested or any(map(shown.has_actions, shown.members)))
        case GatheredCard():
            return gathered.draw(shown, number), any(member.prompts for member in shown.members)


def is_spent(shown: LiveCard) -> bool:
    """Return True if a closed card has nothing left to show, so that its copies should be deleted."""
    if isinstance(shown, GatheredCard):
        return not gathered.has_story(shown)
    return isinstance(shown, TurnCard)
