"""Notices who is at the table: a player who is back, and a GM who has stepped away and is to be pinged, once."""

from dataclasses import replace

from bot.engine.events import Outcome
from bot.play.state.table import Table
from bot.store.history import UNDOABLE
from bot.text import deeds

AWAY_SECONDS = 600
_PINGED = 0
_CHANNELS = 25


def welcome_back(table: Table) -> None:
    """Count a character as back once their player acts for them."""
    for part in list(table.report.parts.values()) if table.log.kind in UNDOABLE else ():
        if (
            part.character.away
            and table.owns(part.character)
            and part.deed not in (None, deeds.GOES_AWAY, deeds.IS_IMPORTED)
            and not table.report.is_private
        ):
            table.apply(Outcome(replace(part.character, away=False)))
            table.say(f"{part.character.name} is no longer away.")


def note(table: Table) -> None:
    """Record a GM's action, or decide whether a player's should ping the GM."""
    report, caller = table.report, table.caller
    if not ((report.audience & report.whole.audience).is_public and table.log.kept):  # No ping may hint at it.
        return
    seen = dict(table.campaign.gm_seen)
    last = seen.pop(caller.channel, None)
    if table.is_gm:
        seen[caller.channel] = caller.at
    elif _has_news(table) and last != _PINGED and (last is None or caller.at - last >= AWAY_SECONDS):
        seen[caller.channel], report.cards.wake_gm = _PINGED, True
    else:
        return
    table.campaign = replace(table.campaign, gm_seen=tuple(seen.items())[-_CHANNELS:])


def _has_news(table: Table) -> bool:
    """Tell whether there is an answer or an offer of harm, or the turn has gone to an NPC."""
    report = table.report
    npcs_turn = any(part.character.turn_in and not part.character.player for part in report.parts.values())
    return bool(table.answered or report.cards.offers or npcs_turn)
